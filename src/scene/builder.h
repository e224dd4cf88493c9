/* Fills a description. The builder gives each thing its defaults, finds things by name, and holds the rules
 * and limits that apply whoever describes the scene. Its caller sets the other members directly.
 *
 * Strings and arrays are borrowed, so they must live as long as the description. */
#ifndef XR_SCENE_BUILDER_H
#define XR_SCENE_BUILDER_H

#include <xrast/builder.h>

#include "base/map.h"
#include "base/text.h"
#include "scene/description.h"

#define XR_DEFAULT_LAYER "Default"

enum { XR_LAST_QUEUE = INT16_MAX, XR_MAX_FURTHER_LIGHTS = 256 };

/* Things by name, with the names in order, to suggest one for a misspelling. */
typedef struct xr_name_table {
    xr_map map;
    xr_strings names;
} xr_name_table;

typedef struct xr_scene_builder xr_scene_builder;

/* Reads Unity's own files into a description. The layer above supplies it. Paths are as they are opened. */
typedef struct xr_importer {
    void *state;
    void (*add_scene)(xr_scene_builder *builder, xr_placed_text path);
    xr_object_desc *(*add_prefab)(xr_scene_builder *builder, xr_placed_text path, const char *name);
    void (*fill_material)(xr_scene_builder *builder, xr_placed_text path, xr_material_desc *material);
} xr_importer;

struct xr_scene_builder {
    xr_task *task;
    xr_description *description;
    const xr_importer *importer;   /* or NULL */
    xr_place place;                /* The scene's own, for what no line of a file gives. */
    xr_camera_desc default_camera; /* An imported scene's pipeline adds its renderer's features to this. */
    struct {
        size_t materials, objects, cameras; /* The first so many of each are that scene's. */
        size_t visits;                      /* How many of them changes have gone through. */
    } imported;
    xr_name_table models, materials, objects, layers, render_textures, cameras;

    /* The objects that these name may come later, so finishing looks them up. */
    XR_LIST(struct xr_named_layer) seen_layers;
    xr_placed_texts replaced_parents; /* Each was an object's `parent_name` until another took its place. */
};

/* builder.c */

/* Keeps the first item of each name. */
void xr_name_table_add(xr_task *task, xr_name_table *table, const char *name, void *item);

/* Gives the description the defaults of an empty scene, which has the main light. */
xr_scene_builder xr_describe_start(xr_task *task, xr_description *description, xr_place place,
                                   const xr_importer *importer);

/* Resolves the names, and checks what depends on the whole. Only expectations and edits may follow. */
void xr_describe_finish(xr_scene_builder *builder);

/* Adds all of a .unity scene, before anything else.  This and the next two need the importer. */
void xr_describe_unity_scene(xr_scene_builder *builder, xr_placed_text path);

/* Returns the prefab's root, which gets the name unless that is NULL. Its other objects follow it in the
 * list. As in Unity, an FBX or OBJ file is a prefab too. */
xr_object_desc *xr_describe_prefab(xr_scene_builder *builder, xr_placed_text path, const char *name);
void xr_describe_saved_material(xr_scene_builder *builder, xr_placed_text path, xr_material_desc *material);

/* Fails with "unknown-KIND", naming the nearest, if the table lacks the name. */
void *xr_describe_find(const xr_scene_builder *builder, const xr_name_table *table, xr_placed_text name,
                       const char *kind);

void xr_describe_silence(xr_scene_builder *builder, xr_placed_text id);

/* The caller gives it its mesh or its model. One that an importer has read cannot be found by its name. */
xr_model_desc *xr_describe_new_model(xr_scene_builder *builder, xr_model_kind kind, xr_placed_text name);

/* A mesh that was added, or else a primitive, or else a path. */
const xr_model_desc *xr_describe_model(xr_scene_builder *builder, xr_placed_text name);

/* So many, for the caller to fill. */
xr_material_uses xr_material_uses_create(xr_task *task, size_t count);

/* One that is in place cannot be found by its name. */
xr_material_desc *xr_describe_material(xr_scene_builder *builder, const char *name, bool in_place,
                                       xr_place place);

/* The model, the name and the layer may each be NULL. */
xr_object_desc *xr_describe_object(xr_scene_builder *builder, const xr_model_desc *model, const char *name,
                                   const char *layer, xr_place place);

xr_light_desc *xr_describe_light(xr_scene_builder *builder, xr_place place);

/* The name may be NULL. Unless `places.clear` is set, finishing chooses how it clears. */
xr_camera_desc *xr_describe_camera(xr_scene_builder *builder, const char *name, xr_place place);

/* What a render texture of that name holds by default, or has been given by an earlier camera. */
xr_buffers_desc xr_describe_buffers(const xr_scene_builder *builder, const char *name, xr_place place);

/* The render texture of that name, made on first use. What `buffers` gives must agree with earlier uses. */
xr_render_texture_desc *xr_describe_render_texture(xr_scene_builder *builder, const char *name,
                                                   xr_buffers_desc buffers);

/* The bit of the layer, which is added if it is new. */
uint64_t xr_describe_layer(xr_scene_builder *builder, const char *name, xr_place place);

/* Finishing adds the layer's bit to the mask, which must not move before then. */
void xr_describe_seen_layer(xr_scene_builder *builder, uint64_t *mask, xr_placed_text layer);

/* value.c */

/* Returns the number, or fails unless it is above 0. */
double xr_require_positive(xr_task *task, double number, const char *name, xr_place place);

/* Returns the path, or fails as xr_refuse_escapes does. */
xr_placed_text xr_require_path(xr_task *task, xr_placed_text path);

/* Whether it is a whole number from 0 to 255. */
bool xr_is_byte(double number);

/* Fails if the colour was typed as bytes. */
void xr_check_color(xr_task *task, const double rgba[4], const char *name, xr_place place);

/* Reads "#rrggbb" or "#rrggbbaa". */
void xr_parse_color(xr_task *task, xr_placed_text text, const char *name, double rgba[4]);

/* Adds each word of a text that has spaces or line ends between them. Accepts no text. */
void xr_add_words(xr_task *task, xr_placed_texts *words, xr_placed_text text);

/* A number, or a list of them. They are copied. */
xr_value_desc xr_value_of_numbers(xr_task *task, const double *numbers, size_t count, xr_place place);

/* A colour if it starts with '#'. */
xr_value_desc xr_value_of_text(xr_task *task, xr_placed_text text, const char *name);

/* With the default options, and with the file unless that has no text. */
xr_texture_desc *xr_texture_desc_create(xr_task *task, xr_placed_text file);

/* set.c */

/* JSON, or its shorter forms: a list without brackets, a string without quotes. */
xr_value_desc xr_parse_value(xr_task *task, xr_placed_text text, const char *name);

/* A number, or a name such as "Geometry+1". */
xr_queue_desc xr_queue_of_value(xr_task *task, xr_value_desc value);

/* public_builder.c */

/* As xrast_builder_add_object and xrast_builder_add_camera. */
void xr_add_public_object(xr_scene_builder *builder, const xrast_object_desc *desc);
xr_camera_desc *xr_add_public_camera(xr_scene_builder *builder, const xrast_camera_desc *desc);

/* Finishes the description, adds an edit for each --set argument, and hands over the arena that holds it all.
 * NULL if that fails or an earlier call did. Accepts a NULL builder. */
const xr_description *xr_public_builder_take(xrast_builder *builder, const char *const *arguments,
                                             size_t count, xr_arena **arena, xrast_diagnostics *diagnostics);

/* These check and copy what a caller gave, and put it at `place`. */
xr_transform xr_transform_from_public(xr_task *task, const xrast_transform *given, xr_place place);
xr_property_desc xr_property_from_public(xr_task *task, const xrast_property *given, xr_place place);

#endif

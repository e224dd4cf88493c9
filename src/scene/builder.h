/* Fills a description. The builder gives each thing its defaults, finds things by name, and holds the rules
 * and limits that apply whoever describes the scene. Its caller sets the other members directly.
 *
 * Strings and arrays are borrowed, so they must live as long as the description. */
#ifndef XR_SCENE_BUILDER_H
#define XR_SCENE_BUILDER_H

#include "base/map.h"
#include "scene/description.h"

#define XR_DEFAULT_LAYER "Default"

enum { XR_LAST_QUEUE = INT16_MAX, XR_MAX_FURTHER_LIGHTS = 256, XR_MAX_TEXTURE_FILES = 2048 };

/* Things by name, with the names in order, to suggest one for a misspelling. */
typedef struct xr_name_table {
    xr_map map;
    XR_LIST(const char *) names;
} xr_name_table;

typedef struct xr_scene_builder xr_scene_builder;

/* Reads Unity's own files into a description. The layer above supplies it. Paths are as they are opened. */
typedef struct xr_importer {
    void *state;
    void (*add_scene)(void *state, xr_scene_builder *builder, xr_placed_text path);

    /* Returns the prefab's root, which has that name if it is not NULL. The rest are the objects after it. */
    xr_object_desc *(*add_prefab)(void *state, xr_scene_builder *builder, xr_placed_text path,
                                  const char *name);
    void (*fill_material)(void *state, xr_scene_builder *builder, xr_placed_text path,
                          xr_material_desc *material);
} xr_importer;

struct xr_scene_builder {
    xr_task *task;
    xr_description *description;
    const xr_importer *importer;

    /* From an imported scene: what its pipeline gives to each camera that is added later. Otherwise NULL. */
    const xr_camera_desc *pipeline_camera;
    struct {
        size_t materials, objects, cameras; /* The first so many of each are that scene's. */
        size_t visits;                      /* How many of them changes have gone through. */
    } imported;
    xr_name_table models, materials, objects, layers, render_textures, cameras;

    /* Names of things that may be added later. xr_describe_finish looks them up. */
    XR_LIST(struct xr_named_parent) parents;
    XR_LIST(struct xr_named_layer) seen_layers;
};

/* builder.c */

/* Gives the description the defaults of an empty scene, which has the main light. */
xr_scene_builder xr_describe_start(xr_task *task, xr_description *description, xr_place place);

/* Resolves the names, and checks what depends on the whole. Only expectations and edits may follow. */
void xr_describe_finish(xr_scene_builder *builder);

/* Adds all of a .unity scene, before anything else. Without an importer, this and the next two fail. */
void xr_describe_unity_scene(xr_scene_builder *builder, xr_placed_text path);

/* Returns the prefab's root. As in Unity, an FBX or OBJ file is a prefab too. The name may be NULL. */
xr_object_desc *xr_describe_prefab(xr_scene_builder *builder, xr_placed_text path, const char *name);
void xr_describe_saved_material(xr_scene_builder *builder, xr_placed_text path, xr_material_desc *material);

/* Fails with "unknown-KIND", naming the nearest, if the table lacks the name. */
void *xr_describe_find(const xr_scene_builder *builder, const xr_name_table *table, xr_placed_text name,
                       const char *kind);

void xr_describe_silence(xr_scene_builder *builder, xr_placed_text id);
void xr_describe_mesh(xr_scene_builder *builder, xr_placed_text name, const xrast_mesh_desc *mesh);

/* It cannot be found by its name. */
const xr_model_desc *xr_describe_read_model(xr_scene_builder *builder, xr_placed_text name,
                                            const struct xr_model *model);

/* A mesh that was added, or else a primitive, or else a path. */
const xr_model_desc *xr_describe_model(xr_scene_builder *builder, xr_placed_text name);

/* One that is in place cannot be found by its name. */
xr_material_desc *xr_describe_material(xr_scene_builder *builder, const char *name, bool in_place,
                                       xr_place place);

/* The model, the name and the layer may each be NULL. */
xr_object_desc *xr_describe_object(xr_scene_builder *builder, const xr_model_desc *model, const char *name,
                                   const char *layer, xr_place place);
void xr_describe_parent(xr_scene_builder *builder, xr_object_desc *object, xr_placed_text parent);

xr_light_desc *xr_describe_light(xr_scene_builder *builder, xr_place place);

/* The name may be NULL. Unless `places.clear` is set, finishing chooses how it clears. */
xr_camera_desc *xr_describe_camera(xr_scene_builder *builder, const char *name, xr_place place);

/* What a render texture of that name holds by default, or has been given by an earlier camera. */
xr_buffers_desc xr_describe_buffers(const xr_scene_builder *builder, const char *name, xr_place place);

/* The render texture of that name, made on first use. What `buffers` gives must agree with earlier uses. */
const xr_render_texture_desc *xr_describe_render_texture(xr_scene_builder *builder, const char *name,
                                                         xr_buffers_desc buffers);

/* The bit of the layer, which is added if it is new. */
uint64_t xr_describe_layer(xr_scene_builder *builder, const char *name, xr_place place);

/* Finishing adds the layer's bit to the mask, which must not move before then. */
void xr_describe_seen_layer(xr_scene_builder *builder, uint64_t *mask, xr_placed_text layer);

/* value.c */

/* Returns the number, or fails unless it is above 0. */
double xr_require_positive(xr_task *task, double number, const char *name, xr_place place);

/* Fails if the text holds what a backslash between folders becomes in a string, as in "art\new.png". */
xr_placed_text xr_require_path(xr_task *task, xr_placed_text path);

/* Whether it is a whole number from 0 to 255. */
bool xr_is_byte(double number);

/* Fails if the colour was typed as bytes. */
void xr_check_color(xr_task *task, const double rgba[4], const char *name, xr_place place);

/* Reads "#rrggbb" or "#rrggbbaa". */
void xr_parse_color(xr_task *task, xr_placed_text text, const char *name, double rgba[4]);

/* The numbers are copied. */
xr_value_desc xr_value_of_numbers(xr_task *task, xr_value_form form, const double *numbers, size_t count,
                                  xr_place place);

/* A colour if it starts with '#'. */
xr_value_desc xr_value_of_text(xr_task *task, xr_placed_text text, const char *name);

/* With the default options, and no files yet. */
xr_texture_desc *xr_texture_desc_create(xr_task *task);

/* set.c */

/* JSON, or its shorter forms: a list without brackets, a string without quotes. */
xr_value_desc xr_parse_value(xr_task *task, xr_placed_text text, const char *name);

/* A number, or a name such as "Geometry+1". */
xr_queue_desc xr_queue_of_value(xr_task *task, xr_value_desc value);

#endif

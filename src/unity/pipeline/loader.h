/* What the files that load a scene share. load.c calls them in order. */
#ifndef XR_UNITY_PIPELINE_LOADER_H
#define XR_UNITY_PIPELINE_LOADER_H

#include "assets/image/image.h"
#include "base/jobs.h"
#include "scene/json/keys.h"
#include "unity/pipeline/scene.h"

/* The totals that a small file could otherwise multiply into huge memory or time. */
typedef enum xr_budget {
    XR_BUDGET_OBJECTS,
    XR_BUDGET_PARTS,
    XR_BUDGET_MATERIALS,
    XR_BUDGET_NUMBERS,
    XR_BUDGET_CAMERAS,
    XR_BUDGET_LIGHTS,
    XR_BUDGET_LAYERS,
    XR_BUDGET_SILENCES,
    XR_BUDGET_VISITS,
    XR_BUDGET_SHADINGS,
    XR_BUDGET_UNIFORMS,
    XR_BUDGET_DRAWS,
    XR_BUDGET_POSED_VERTICES,
    XR_BUDGET_OFFSCREEN_PIXELS,
} xr_budget;

enum { XR_BUDGET_COUNT = XR_BUDGET_OFFSCREEN_PIXELS + 1 };

/* A map that remembers its names, to suggest one for a misspelling. All zeros is empty. */
typedef struct xr_catalog {
    xr_map map;
    xr_strings names;
} xr_catalog;

/* A mesh file, a primitive, or an entry of "meshes". */
typedef struct xr_model_asset {
    const char *name, *path;
    xr_place place;
    struct xr_loader *loader;
    xr_arena *arena; /* Holds the model. NULL once something needs that for as long as the scene. */
    const xr_model *model;
    bool verbatim;           /* It gets no tangents. */
    xr_material **materials; /* Its own, by submesh, made on first use. */
} xr_model_asset;

typedef struct xr_loader {
    xr_task *task;
    xrast_scene *scene;
    const xrast_scene_desc *desc;
    xr_jobs jobs;
    uint64_t spent[XR_BUDGET_COUNT];
    xr_pixel_allowance pixel_allowance;
    _Atomic uint64_t unearned_bytes; /* of all the models */
    int32_t file_width, file_height;
    double duration; /* When all motion has played once. */
    bool wants_urp;
    xr_strings keywords; /* the scene's */

    xr_catalog meshes, materials, objects, layers, cameras, render_textures;
    xr_map shaders, models, geometries, images, image_files, captures, defaults, binders, offscreen;
    XR_LIST(xr_model_asset *) model_list;
    XR_LIST(xr_geometry *) geometry_list;
    XR_LIST(xr_material *) material_list;
    XR_LIST(struct xr_unlisted_property) unlisted;
    XR_LIST(struct xr_override) overrides;
    xr_strings variant_keywords; /* working memory */
} xr_loader;

/* loader.c */

void xr_spend(xr_loader *loader, xr_budget budget, uint64_t amount, xr_place place);

/* Keeps the first item of each name. */
void xr_catalog_add(xr_task *task, xr_catalog *catalog, const char *name, void *item);

/* Fails with "unknown-KIND", naming the nearest, if the string is not in the catalog. */
void *xr_catalog_require(xr_task *task, const xr_catalog *catalog, const xr_json *name, const char *kind);

/* "; did you mean "NAME"?", or "" if none is near. */
const char *xr_suggestion(xr_task *task, const char *word, const char *const *names, size_t count);

/* The existing file that the string names, from the folder of the file that holds the string. */
const char *xr_find_file(xr_loader *loader, const xr_json *name, const char *kind);
void xr_note_file(const xr_loader *loader, const char *path);

/* One spelling for all the paths to a file. */
const char *xr_file_identity(xr_task *task, const char *path);

/* Something that may be one item or a list of them, as a list. NULL gives none. */
typedef struct xr_items {
    const xr_json *items;
    size_t count;
} xr_items;

xr_items xr_one_or_more(const xr_json *value);

/* The list under a key, which may be absent. */
xr_items xr_read_list(xr_task *task, const xr_json *object, const char *key);
void xr_read_strings(xr_task *task, const xr_json *object, const char *key, xr_strings *strings);

/* A number above 0, or the fallback if the key is absent. */
double xr_read_positive(xr_task *task, const xr_json *object, const char *key, double fallback);

/* Three or four numbers, "#rrggbb" or "#rrggbbaa". NULL leaves `rgba` alone. */
void xr_read_color(xr_task *task, const xr_json *value, const char *name, double rgba[4]);

/* A pass's index or name, as xr_pass_is_named takes it. */
const char *xr_read_pass_name(xr_task *task, const xr_json *value, const char *name);

/* read_value.c */

xr_scene_value xr_numbers_value(xr_task *task, const double *numbers, size_t count);

/* `material` is NULL for a global. */
xr_scene_value *xr_read_value(xr_loader *loader, const xr_json *json, const char *name,
                              const xr_material *material);

/* The values under `key`, in the object and in its keyframes, which must have been checked. */
void xr_read_values(xr_loader *loader, const xr_json *object, const char *key, xr_material *material);

/* Four numbers as the property takes them, given in sRGB if it is a colour. */
xr_scene_value *xr_property_numbers(xr_loader *loader, const xr_property *property, const double numbers[4]);
void xr_warn_of_misspelt_properties(xr_loader *loader);

/* textures.c. Files are only queued: their texels are there after the jobs have run. */

xr_scene_value *xr_read_texture(xr_loader *loader, const xr_json *json, const char *name,
                                const xr_property *property);
bool xr_is_texture_name(const xr_loader *loader, const char *name);

/* Grey if there is no such stock texture. */
xr_scene_value *xr_stock_texture_value(xr_loader *loader, const char *name);
xr_scene_value *xr_model_texture_value(xr_loader *loader, const xr_model_texture *texture, xr_place place);
xr_scene_value *xr_texture_value(xr_task *task, xr_texels *texels, xrast_sampler sampler);
xr_texels *xr_texels_create(xr_task *task, const char *name);

/* Makes a texture that goes with the task's arena. */
xrast_texture *xr_make_texture(xr_task *task, const xrast_texture_desc *desc);

/* captures.c */

/* The capture of that name as a value, made on first use. */
xr_scene_value *xr_capture(xr_loader *loader, const char *name);

/* For copying the area into the capture. Snapshots of one capture and one size share their memory. */
const xr_texture_copy *xr_texture_copy_create(xr_loader *loader, const char *name, xrast_rect area,
                                              xr_place place);
xr_render_texture *xr_render_texture_create(xr_loader *loader, const char *name, xrast_rect area,
                                            xr_place place);

/* The same, shared by the cameras of one size, for drawing what a texture copy then takes. */
const xr_render_texture *xr_render_texture_shared(xr_loader *loader, const char *name, xrast_rect area,
                                                  xr_place place);

/* models.c */

void xr_read_meshes(xr_loader *loader);

/* A file is only queued: its model is there after the jobs have run. */
xr_model_asset *xr_request_model(xr_loader *loader, const xr_json *name);
void xr_note_model_files(const xr_loader *loader);
xr_geometry *xr_read_geometry(xr_loader *loader, xr_model_asset *asset, const xr_json *animation);

/* One triangle that covers clip space, or else the square from (0, 0) to (1, 1), which are its UVs. */
xr_geometry *xr_screen_geometry(xr_loader *loader, bool in_clip_space);

/* Makes the meshes that stay still, and frees the models that they came from. */
void xr_finish_geometries(xr_loader *loader);

/* read_mesh.c */

xrast_mesh_desc xr_read_mesh(xr_task *task, const xr_json *json);

/* read_material.c */

const xr_shader *xr_read_shader(xr_loader *loader, const xr_json *name);

/* name -> xr_scene_value, from its Properties */
const xr_map *xr_shader_defaults(xr_loader *loader, const xr_shader *shader);
void xr_read_materials(xr_loader *loader);

/* The name of a material, or one written in place, which is then called `owner`. */
xr_material *xr_read_material_use(xr_loader *loader, const xr_json *json, const char *owner);
xr_material *xr_material_create(xr_loader *loader, const char *name, const xr_shader *shader, xr_place place);
xr_material *xr_material_derive(xr_loader *loader, const xr_material *base, xr_place place);
void xr_material_set_numbers(xr_loader *loader, xr_material *material, const char *listed,
                             const double numbers[4]);
xr_material *xr_model_material_at(xr_loader *loader, xr_model_asset *asset, size_t submesh);
void xr_read_queue(xr_task *task, const xr_json *json, xr_material *material);

/* Its errors and its settings are placed at `place`. */
xr_state_edit *xr_parse_state_edit(xr_task *task, const char *commands, xr_place place);
void xr_read_state(xr_task *task, const xr_json *object, xr_state_edits *edits);

/* read_node.c */

/* Fails unless the object's keyframes have those keys and are in order. */
void xr_check_keyframes(xr_loader *loader, const xr_json *object, xr_key_set keys);

/* The time and the ease of a checked keyframe. */
xr_key xr_read_key(xr_task *task, const xr_json *keyframe);
xr_transform xr_transform_default(void);

/* Reads the transform over `defaults`, and any checked keyframes. `fit` may be NULL. */
void xr_read_node(xr_loader *loader, const xr_json *json, xr_transform defaults, const xr_mat4 *fit,
                  xr_scene_node *node);

/* Adds it to the moving nodes if it has a motion. */
void xr_keep_if_moving(xr_loader *loader, xr_scene_node *node);

/* Its motion, made if it had none. */
xr_motion *xr_node_motion(xr_task *task, xr_scene_node *node);

/* read_object.c */

#define XR_ALL_LAYERS UINT64_MAX

void xr_request_object_models(xr_loader *loader);
void xr_read_objects(xr_loader *loader);

/* The bits of the object's "layers"; all without that key. */
uint64_t xr_read_layers(xr_loader *loader, const xr_json *object);

/* read_camera.c */

/* Comes before any value is read, since a value may name a camera's target. */
void xr_read_targets(xr_loader *loader);
void xr_read_cameras(xr_loader *loader);
xr_render_pass *xr_render_pass_add(xr_loader *loader, xr_camera *camera, xrast_draw_role role,
                                   xr_pass_event event);

/* read_light.c */

void xr_read_lights(xr_loader *loader);

/* read_expect.c */

void xr_read_silences(xr_loader *loader);
void xr_read_expectations(xr_loader *loader);

/* override.c */

void xr_apply_overrides(xr_loader *loader);

/* Once every shader is compiled, fails for an override that nothing reads. */
void xr_check_overrides(xr_loader *loader);

/* plan.c */

void xr_plan_cameras(xr_loader *loader);

/* look.c */

/* Adds an entry for each of the parts that is in the render pass's layers and queues. */
void xr_render_pass_fill(xr_loader *loader, xr_render_pass *render_pass, const xr_part *parts, size_t count);

#endif

/* What the files that load and plan a scene share. load.c calls them in order. */
#ifndef XR_UNITY_PIPELINE_LOADER_H
#define XR_UNITY_PIPELINE_LOADER_H

#include "assets/image/image.h"
#include "base/pool.h"
#include "unity/pipeline/frame.h"

/* The totals that a small file could otherwise multiply into huge memory or time. */
typedef enum xr_budget {
    XR_BUDGET_PARTS,
    XR_BUDGET_MATERIALS,
    XR_BUDGET_NUMBERS,
    XR_BUDGET_VISITS,
    XR_BUDGET_SHADINGS,
    XR_BUDGET_UNIFORMS,
    XR_BUDGET_DRAWS,
    XR_BUDGET_POSED_VERTICES,
    XR_BUDGET_OFFSCREEN_PIXELS,
} xr_budget;

enum { XR_BUDGET_COUNT = XR_BUDGET_OFFSCREEN_PIXELS + 1 };

/* A mesh file, a primitive, or a mesh that the description holds. */
typedef struct xr_model_asset {
    const char *name, *path;
    xr_place place;
    struct xr_assets *assets;
    xr_arena *arena;         /* Holds a file's model. NULL once that is freed, or if it must stay. */
    const xr_model *model;   /* NULL once it is freed. */
    xr_model_paths paths;    /* Until the caller is told of them. */
    bool verbatim;           /* It was written out in the scene, and gets no tangents added. */
    xr_material **materials; /* Its own, by submesh, made on first use. */
} xr_model_asset;

/* What has been read from files or made once. It outlasts any one plan. */
typedef struct xr_assets {
    xr_arena *arena;
    xr_place place;           /* of the scene */
    uint32_t threads;         /* for reading files */
    xrast_scene_cache *cache; /* or NULL */
    xr_pixel_allowance pixel_allowance;
    _Atomic uint64_t unearned_bytes; /* of all the models */
    xr_map names_read;               /* Each that a program or render state has asked a material for. */
    xr_map listings;                 /* of folders, for xr_path_find */
    xr_map render_textures;          /* name -> xr_render_texture_desc */
    xr_map own_shaders;              /* path -> xr_shader, for those under embedded/ */
    xr_map named_shaders;            /* the source that names one -> (that name -> xr_shader) */
    xr_map defaults;                 /* xr_shader -> what xr_shader_defaults gives */
    xr_map models;                   /* resolved path -> xr_model_asset */
    xr_map geometries;               /* a model and its animation -> xr_geometry */
    xr_map images;      /* image_key -> xr_texels; and a stock or engine texture's name -> xr_scene_value */
    xr_map image_files; /* The set of those that have added to the pixel allowance. */
    xr_map captures;    /* name -> xr_scene_value */
    XR_LIST(xr_model_asset *) model_list;
    XR_LIST(xr_geometry *) still_geometries;
    xr_geometry *screens[2], *sky_dome, *sky_cube;
} xr_assets;

/* Something that the user gave, which ought to have an effect. */
typedef struct xr_usage {
    const xr_property_desc *given; /* NULL for render state */
    const xr_material *material;   /* The first that has it; NULL for a global. */
    bool read;
    bool decides; /* Render state or a keyword depends on it. */
    bool hidden;  /* For a global: a material's own value was read in its place. */
} xr_usage;

/* What planning finds out about a material. */
typedef struct xr_material_plan {
    /* Each is by whether the object ignores shadows. */
    const xr_pass_list *own_passes[2];         /* Shared by the ordinary render passes of all cameras. */
    const xr_render_pass *last_render_pass[2]; /* The last other one that asked, and its answer. */
    const xr_pass_list *last_passes[2];
    bool has_failed; /* A plain material stands in for it. */
    bool seen;       /* It, or a copy of it, is in the layers of some render pass. */
    bool drawn;      /* Some program takes its values. */
    bool shaded;     /* One of its own shader's does. */
} xr_material_plan;

typedef struct xr_loader {
    xr_task *task;   /* Allocates in the scene's arena, and while planning in the plan's. */
    xr_task *keeper; /* The same task, allocating in the assets' arena. */
    xrast_scene *scene;
    xr_assets *assets;
    const xrast_scene_desc *options; /* NULL once the scene has been loaded */
    xr_jobs jobs;
    xr_map queued_images; /* Those that the jobs will read. */
    uint64_t spent[XR_BUDGET_COUNT];

    /* For loading. */
    xr_model_asset **models; /* by the description's index */
    double duration;         /* When all motion has played once. */
    bool wants_urp;
    XR_LIST(xr_usage *) usages;
    XR_LIST(struct xr_applied_edit) edits;

    /* For planning. */
    xr_material_plan *material_plans; /* by the material's index */
    xr_map programs, offscreen;
    xr_map read_keywords; /* by the address of their text */
    xr_strings keywords;  /* working memory */
} xr_loader;

/* limits.c */

/* Runs the waiting jobs. */
void xr_read_files(xr_loader *loader);

void xr_spend(xr_loader *loader, xr_budget budget, uint64_t amount, xr_place place);

/* The existing file that the text names, from the folder of the file that holds the text. */
const char *xr_find_file(xr_loader *loader, xr_placed_text name, const char *kind);

/* Tells the caller of a file that was read, or looked for. Accepts NULL options. */
void xr_note_file(const xrast_scene_desc *options, const char *path);

/* cache.c: what scenes that are loaded with one xrast_scene_cache share. */

/* Makes something that never changes afterwards in the task's arena, and says roughly how large it is. */
typedef const void *xr_cache_maker(xr_task *task, void *data, uint64_t *bytes);

/* Adds to a key what tells this file, as it is now, from any other. */
void xr_cache_key_add_file(xr_task *task, xr_text *key, const char *path);

/* What the cache has under the key, or else what `make` gives. That is kept unless making it gave a message,
 * which every scene must get for itself, or the cache is full or NULL; then it belongs to the task. */
const void *xr_cache_get(xr_task *task, xrast_scene_cache *cache, const char *key, xr_cache_maker *make,
                         void *data);

/* stock_textures.c */

typedef struct xr_stock_texture {
    const char *name;
    int32_t side;
    bool is_color;    /* sRGB in a linear scene */
    uint8_t plain[4]; /* Every texel, before any painting. */

    void (*paint)(int32_t x, int32_t y, uint8_t rgba[4]); /* y is from the top. NULL for a plain one. */
} xr_stock_texture;

extern const xr_stock_texture xr_stock_textures[];
extern const size_t xr_stock_texture_count;

/* In any letter case; NULL if there is none. */
const xr_stock_texture *xr_stock_texture_find(const char *name);

xr_image xr_stock_texture_paint(xr_task *task, const xr_stock_texture *stock);

/* textures.c. Files are only queued: their texels are there after the jobs have run. */

/* `property` is NULL if the shader does not list it. */
xr_scene_value *xr_load_texture(xr_loader *loader, const xr_texture_desc *given, const xr_property *property);
xr_scene_value *xr_model_texture_value(xr_loader *loader, const xr_model_texture *texture);

/* Grey if there is no such stock texture. */
xr_scene_value *xr_stock_texture_value(xr_loader *loader, const char *name);

/* The capture of that name as a value, made on first use. */
xr_scene_value *xr_capture(xr_loader *loader, const char *name);

/* The cube map that surfaces reflect: one colour, until the sky is drawn into it. */
const xr_scene_value *xr_ambient_texture(xr_loader *loader);

/* For a texture that nothing in the scene gives. What the engine does not supply either is a capture, which
 * some GrabPass or camera may turn out to fill. */
const xr_scene_value *xr_engine_texture(xr_loader *loader, const xr_shading *shading, const char *name);

/* properties.c */

/* Whether it is a colour without [HDR], and so runs from 0 to 1. Accepts NULL. */
bool xr_is_plain_color(const xr_property *property);

/* Four numbers as the property, which may be NULL, takes them. They are given in sRGB if it is a colour. */
xr_scene_value *xr_property_numbers(xr_task *task, bool linear, const xr_property *property,
                                    const double numbers[4]);

/* A new record, not yet read, of a property of the material or, for NULL, of a global. */
xr_usage *xr_usage_create(xr_loader *loader, const xr_property_desc *given, const xr_material *material);

/* What a property of the material or, for NULL, a global comes to. */
xr_scene_value *xr_make_value(xr_loader *loader, const xr_material *material, const xr_property_desc *given,
                              xr_usage *usage);

/* Where the material, or for NULL the scene, keeps the values that it was given itself. */
static inline xr_map *xr_own_values(xrast_scene *scene, xr_material *material)
{
    return material ? &material->values.map : &scene->globals.map;
}

/* Gives the material the property or, for NULL, the scene the global. */
void xr_set_property(xr_loader *loader, xr_material *material, const xr_property_desc *given,
                     xr_usage *usage);
void xr_set_properties(xr_loader *loader, xr_material *material, const xr_property_descs *given);

/* After planning. */
void xr_warn_of_unread(const xr_loader *loader);

/* The end of a message, if the name misspells a uniform or a property of the shader, which may be NULL. */
const char *xr_suggest_property(const xr_loader *loader, const char *name, const xr_shader *shader);

/* materials.c */

/* One of the shaders under embedded/. */
const xr_shader *xr_own_shader(xr_loader *loader, const char *file);

/* A material of one, which belongs to the plan and is not among the scene's. */
xr_material *xr_own_material(xr_loader *loader, const char *name, const char *file);

/* A plain grey one, or the default sky, with the name and the queue of a material that cannot be drawn. */
const xr_material *xr_stand_in_material(xr_loader *loader, const xr_material *failed, bool is_sky);

const xr_shader *xr_load_shader(xr_loader *loader, xr_placed_text name);

/* name -> xr_scene_value, from its Properties */
const xr_map *xr_shader_defaults(xr_loader *loader, const xr_shader *shader);
void xr_load_materials(xr_loader *loader);

/* A copy for one object, to which it may give values of its own. */
xr_material *xr_material_derive(xr_loader *loader, const xr_material *base, const xr_object *owner);
xr_material *xr_model_material_at(xr_loader *loader, xr_model_asset *asset, size_t submesh);

/* The numbers are sRGB if its shader lists the name as a colour. */
void xr_material_set_numbers(xr_loader *loader, xr_material *material, const char *name,
                             const double numbers[4]);
void xr_material_set_queue(xr_task *task, xr_material *material, const xr_queue_desc *queue);

/* The settings that the commands make, each placed at the text. */
const xr_pass_state *xr_parse_state(xr_task *task, xr_placed_text commands);

/* Lays the commands over the earlier edits, if there are any commands. */
const xr_state_edit *xr_state_edit_add(xr_task *task, const xr_state_edit *earlier, xr_placed_text commands);

/* models.c */

/* Files are only queued: their models are there after the jobs have run. */
void xr_request_models(xr_loader *loader);

/* Tells the caller of the files that the models read or looked for, also after a failure. Accepts NULL
 * assets. */
void xr_note_model_files(const xr_assets *assets, const xrast_scene_desc *options);
xr_geometry *xr_load_geometry(xr_loader *loader, xr_model_asset *asset, const xr_animation_desc *animation);

/* Makes the meshes that stay still, and frees the models that they came from. */
void xr_finish_geometries(xr_loader *loader);

/* objects.c */

/* Takes the place of its transform and its motion, but not of its parent or its fit. */
void xr_node_move(xr_scene_node *node, const xr_transform *transform);

/* The copy of a redraw's material that has the object's own properties; NULL if the object has none. */
const xr_material *xr_redraw_copy(const xrast_scene *scene, const xr_material *material,
                                  const xr_object *object);

/* Not yet placed or planned. */
xr_camera xr_camera_from(const xr_camera_desc *given);

void xr_load_objects(xr_loader *loader);
void xr_load_cameras(xr_loader *loader);
void xr_load_lights(xr_loader *loader);

/* edits.c */

void xr_apply_edits(xr_loader *loader, const xr_description *description);

/* After planning: fails for an edit that changed nothing. */
void xr_check_edits(const xr_loader *loader);

/* cameras.c */

/* A side of 0 takes the picture's. */
xrast_target_desc xr_target_desc_from(const xrast_scene *scene, const xr_buffers_desc *given);

void xr_plan_cameras(xr_loader *loader);

/* After those, for a camera that is not the scene's. It gets a square target of half floats. */
xr_camera *xr_plan_probe_camera(xr_loader *loader, const xr_camera_desc *given, int32_t side);

/* screen.c */

/* Gives a render pass, which has its material, one draw over the whole screen. */
void xr_plan_screen(xr_loader *loader, xr_render_pass *render_pass);

/* Gives a render pass, whose role is the sky, its material and its items. */
void xr_plan_sky(xr_loader *loader, xr_render_pass *render_pass);

/* ambient.c */

void xr_load_ambient(xr_loader *loader);

/* The sky and the probes light the scene as it is when loaded. They are planned after its cameras, and drawn
 * once the meshes and textures are there. The cameras are the sky's or NULL, and then each probe's. */
xr_camera *const *xr_plan_surroundings(xr_loader *loader);
void xr_bake_surroundings(xr_loader *loader, xr_camera *const *cameras);

/* passes.c */

/* Adds an item for each of the scene's parts that is in the render pass's layers and queues. */
void xr_plan_objects(xr_loader *loader, xr_render_pass *render_pass);

/* The passes of the render pass's own material. */
xr_pass_list *xr_plan_material(xr_loader *loader, const xr_render_pass *render_pass);

/* shading.c: completes a shading that has its pass, index, light type and material, and will not move. */
void xr_plan_shading(xr_loader *loader, const xr_render_pass *render_pass, xr_shading *shading);

#endif

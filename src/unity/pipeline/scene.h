/* A scene that is ready to draw, made from a description in two stages. Loading reads the files, and makes
 * the objects, materials, lights and cameras. Planning decides all else that does not depend on time: which
 * cameras draw which objects, with which programs, and where each uniform comes from. frame.h then turns the
 * plan into the commands for one time.
 *
 * The layers above only read these structures. */
#ifndef XR_UNITY_PIPELINE_SCENE_H
#define XR_UNITY_PIPELINE_SCENE_H

#include <xrast/scene.h>

#include "assets/model/model.h"
#include "base/text.h"
#include "scene/description.h"
#include "unity/shaderlab/shader.h"

/* The captures that the engine fills. */
#define XR_DEPTH_TEXTURE "_CameraDepthTexture"
#define XR_DEPTH_NORMALS_TEXTURE "_CameraDepthNormalsTexture"
#define XR_NORMALS_TEXTURE "_CameraNormalsTexture"
#define XR_SHADOW_MAP "_MainLightShadowmapTexture"
#define XR_SCREEN_SHADOWS "_ShadowMapTexture"
#define XR_OPAQUE_TEXTURE "_CameraOpaqueTexture"
#define XR_GRAB_TEXTURE "_GrabTexture"
#define XR_EFFECT_TEXTURE "_BlitTexture"

/* Later queues are transparent: drawn after the sky, far to near. */
enum { XR_LAST_OPAQUE_QUEUE = 2500 };

/* Values: what uniforms and render state are given. */

typedef enum xr_value_kind {
    XR_VALUE_NUMBERS,
    XR_VALUE_WORD, /* such as "NotEqual" */
    XR_VALUE_TEXTURE,
} xr_value_kind;

/* Where a value's numbers are. Those that change are kept by each frame, at the value's offset. */
typedef enum xr_value_scope {
    XR_SCOPE_SCENE,    /* In the value itself. */
    XR_SCOPE_ANIMATED, /* They follow keyframes. The value itself has those of the scene's own time. */
    XR_SCOPE_FRAME,    /* This and the next three are the engine's; see builtins.h. */
    XR_SCOPE_VIEW,
    XR_SCOPE_LIGHT,
    XR_SCOPE_OBJECT, /* For a texture: an object's own reflections take its place. */
    XR_SCOPE_TEXELS, /* They are the size of a texture. */
} xr_value_scope;

typedef struct xr_scene_value {
    xr_value_kind kind;
    xr_value_scope scope;
    uint32_t count, offset; /* of numbers */
    union {
        float *numbers;
        const char *word;
        const struct xr_texture_use *texture;
        const struct xr_texels *texels;
    };
    xr_place place;         /* Where the user gave it. Nowhere for a default or a built-in. */
    struct xr_usage *usage; /* loader.h: whether anything reads it. NULL unless the user gave it. */
    bool rows;              /* Given as a list of lists, each now padded to four numbers. */
} xr_scene_value;

/* `numbers` may be NULL, for zeros. */
xr_scene_value *xr_numbers_value(xr_task *task, const double *numbers, size_t count);

typedef struct xr_animated_value {
    xr_scene_value value;
    const xr_track *track;
    bool decode; /* Keys are sRGB, and the value is linear. */
} xr_animated_value;

/* From sRGB to linear, as the engine does it: above 1, by the power 2.2. */
double xr_decode_color(double channel);

/* Values by name, laid over others. All zeros is empty. */
typedef struct xr_values {
    xr_map map;
    const struct xr_values *under;
} xr_values;

/* NULL if no layer has it. */
xr_scene_value *xr_values_find(const xr_values *values, const char *name);

/* Texels that any number of values share. They come from a file, or else are a capture: a named texture that
 * copies fill during the frame. */
typedef struct xr_texels {
    const char *name;
    const xrast_texture *texture;        /* For a capture, the blank that it holds until its first copy. */
    uint32_t capture;                    /* Which capture it is, from 1; otherwise 0. */
    const xrast_texture *reversed_blank; /* For a capture of depth: the far plane under reversed Z. */
    bool filled;                         /* For a capture: some command of each frame copies into it. */
    xr_scene_value texel_size;           /* The uniform NAME_TexelSize. */
} xr_texels;

typedef struct xr_texture_use {
    xr_texels *texels;
    xrast_sampler sampler;
    xr_scene_value tiling; /* The uniform NAME_ST. */
} xr_texture_use;

/* Objects. */

/* Where an object, a camera or a light is. xr_pose_matrix gives its place in the world. */
typedef struct xr_scene_node {
    xr_mat4 to_parent;        /* without any keyframes */
    const xr_mat4 *fit;       /* Applied before its transform, and part of to_parent; or NULL. */
    struct xr_motion *motion; /* NULL if it has no parent and stays still. */
} xr_scene_node;

typedef struct xr_motion {
    size_t index; /* in the scene's moving nodes */
    const xr_scene_node *parent;
    const xr_node_desc *keyed;   /* NULL without keyframes */
    const xr_camera_desc *orbit; /* NULL without one */
} xr_motion;

/* A model in one pose, shared by the objects that show it so. */
typedef struct xr_geometry {
    const char *name;
    xrast_mesh **meshes; /* One for each submesh. If it is animated, each frame has its own. */
    size_t mesh_count;
    xr_bounds bounds;
    bool tangents;                      /* A program reads them, so work them out where they are absent. */
    bool has_tangents;                  /* If it stays still: its meshes were made with them. */
    const struct xr_model_asset *asset; /* loader.h; NULL for the sky and the screen */
    const xr_model *model;              /* After loading, NULL unless it is animated. */
    uint32_t animated; /* Which of the scene's animated geometries it is, from 1; otherwise 0. */
    size_t clip;
    double speed, start; /* The clip is at start + speed * time. */
    bool loop;
} xr_geometry;

typedef struct xr_object {
    xr_scene_node node;
    const xr_object_desc *given; /* NULL for the sky and the screen */
    const char *name;
    xr_place place;
    xr_geometry *geometry;            /* NULL for a group */
    const xrast_texture *reflections; /* A probe's cube map, which takes the place of the sky's; or NULL. */
} xr_object;

/* Render state laid over a pass's own: by a "state" key, or by an edit. */
typedef struct xr_state_edit {
    const char *pass;             /* An index or a name; NULL for every pass. */
    const xr_pass_state *changes; /* The settings that have a place. */
    struct xr_usage *usage;       /* loader.h; or NULL */
    const struct xr_state_edit *earlier;
} xr_state_edit;

typedef struct xr_material {
    const char *name;
    xr_place place;
    const xr_material_desc *given; /* NULL for a model's own, and for the sky's */
    size_t index;                  /* in the scene's materials */
    const xr_shader *shader;
    const struct xr_material *base; /* For one object's own copy: what it starts from. */
    const xr_object *owner;         /* and that object */
    xr_values values;               /* Use xr_material_value. */
    const xr_map *defaults;         /* name -> xr_scene_value, from its shader's Properties */
    xr_placed_texts keywords;
    const xr_state_edit *edits; /* the latest */
    int32_t queue;
    bool has_queue; /* Otherwise it leaves the queue to its base or its shader. */
    xr_place queue_place;
} xr_material;

/* One material on some of an object's submeshes: the unit of sorting. */
typedef struct xr_part {
    const xr_object *object;
    xr_material *material;
    uint32_t first_mesh, mesh_count;
} xr_part;

/* Shading. */

/* The share of a spot light's radius that has its full strength. */
#define XR_SPOT_CORE (46.0 / 64)

typedef struct xr_light {
    xr_scene_node node;
    const xr_light_desc *given;
    xr_light_type type;
    double color[3]; /* As shaders get it: times the intensity, in the scene's colour space. */
    double range;
    int32_t shadow_map_side;
} xr_light;

/* The light that comes from all sides. */
typedef struct xr_environment {
    /* For red, green and blue, the factors of a normal's x, y, z, 1, xy, yz, zz, zx and xx - yy, whose sum is
     * the light that a surface gets: Unity's way of packing spherical harmonics. */
    double harmonics[3][9];
    double average[3]; /* What a surface reflects, in the scene's colour space. */
} xr_environment;

/* One pass with one material's values. */
typedef struct xr_shading {
    const xr_pass *pass;
    uint32_t pass_index;
    xr_light_type light_type; /* A ForwardAdd pass has a shading for each type of further light. */
    const xr_material *material;
    const xr_map *last_resort;     /* For a pass from a Fallback or a UsePass, its own shader's defaults. */
    const xr_pass_state *settings; /* The pass's state after any edits, each field with its place. */
    xrast_draw_role role;
    xrast_state state;      /* The settings resolved, at the scene's own time. */
    uint32_t animated;      /* Which of the scene's animated shadings it is, from 1; otherwise 0. */
    uint32_t program_index; /* in the frame's resources */
    bool reads_tangents;
    bool receives_shadows;
    bool flipped;                 /* Its clip space has y down, as Unity's has under Direct3D. */
    const xrast_program *program; /* NULL for a GrabPass */
    /* By the index of xrast_program_uniform. NULL where nothing gives a number, so that it is zero. A texture
     * that nothing gives is a capture that is never filled. xr_shading_lacks tells both. */
    const xr_scene_value **values;
    const xr_texels *grab; /* What a GrabPass fills. */
} xr_shading;

typedef enum xr_absence {
    XR_ABSENCE_NONE,
    XR_ABSENCE_NO_TAG,        /* Its shader and its material lack the replacement's tag. */
    XR_ABSENCE_TAG_UNMATCHED, /* No SubShader of the replacement has its value of the tag. */
    XR_ABSENCE_TRANSPARENT,   /* Its queue is too late for a depth texture. */
    XR_ABSENCE_NO_DEPTH_PASS, /* It has no ShadowCaster pass, or in URP no DepthOnly pass. */
} xr_absence;

/* The passes with which a render pass draws a material. */
typedef struct xr_pass_list {
    xr_shading *shadings; /* in drawing order */
    size_t shading_count;
    const xr_technique *technique; /* That of the shadings; NULL if it is absent. */
    int32_t queue;
    xr_absence absence;   /* Why it is not drawn. */
    xr_place queue_place; /* The material's key, an edit or a Queue tag; nowhere for the default. */
} xr_pass_list;

/* Render textures. */

/* A target other than the picture. */
typedef struct xr_render_texture {
    const char *name;
    uint32_t index; /* in the frame's resources */
    xrast_target_desc desc;
} xr_render_texture;

/* A capture, and a texture of one size to hold it. */
typedef struct xr_texture_copy {
    const xr_texels *capture;
    uint32_t texture; /* in the frame's resources */
} xr_texture_copy;

/* What must be made before a frame can run. All the frames of one plan need the same. */
typedef struct xr_frame_resources {
    XR_LIST(const xr_render_texture *) render_textures;
    XR_LIST(xrast_texture_desc) textures; /* for copies */
    XR_LIST(const xrast_program *) programs;
    uint32_t capture_count;
} xr_frame_resources;

/* Cameras. */

/* When, within its camera's turn, a render pass is drawn. */
typedef enum xr_pass_event {
    XR_EVENT_DEPTH, /* Into the textures of depth, normals and shadows; or depth priming. */
    XR_EVENT_AFTER_CLEAR,
    XR_EVENT_MAIN, /* The opaque queues, and later the transparent ones. */
    XR_EVENT_AFTER_OPAQUE,
    XR_EVENT_SKY,
    XR_EVENT_AFTER_SKY,
    XR_EVENT_AFTER_TRANSPARENT,
    XR_EVENT_EFFECT,
} xr_pass_event;

typedef struct xr_draw_item {
    const xr_part *part;
    const xr_pass_list *passes;
} xr_draw_item;

/* One trip of a camera through the objects. */
typedef struct xr_render_pass {
    xrast_draw_role role;
    xr_pass_event event;
    xr_place place;                      /* The "replacement" or the entry of "redraw"; or nowhere. */
    const xr_redraw_desc *redraw;        /* or NULL */
    uint64_t layers, transparent_layers; /* for the queues up to 2500, and for the rest */
    const xr_shader *replacement;
    const char *keyword;             /* One that it turns on, or NULL. */
    const char *tag;                 /* of the replacement; "" for every object */
    xr_material *material;           /* In place of the objects' own, or NULL. */
    const xr_state_edit *edits;      /* the latest */
    XR_LIST(xr_draw_item) items;     /* In file order, with those that are absent. */
    const xr_render_texture *target; /* Of one that makes a texture; NULL for the camera's own. */
    const xr_texture_copy *copy;     /* Takes that texture afterwards, or an effect's picture beforehand. */
} xr_render_pass;

typedef struct xr_lens {
    bool orthographic;
    double fov, orthographic_size; /* Vertical degrees, and half the height. */
    double near_plane, far_plane;
} xr_lens;

typedef struct xr_camera {
    xr_scene_node node;
    const xr_camera_desc *given;
    size_t index;
    const char *name;
    xr_place place;
    xr_lens lens;
    xr_clear_mode clear;
    bool first_on_target;
    const xr_shader *replacement;
    const xr_state_edit *replacement_edits;

    /* From planning. */
    const xr_render_texture *render_texture; /* NULL for the picture */
    xrast_rect viewport;
    bool is_probe; /* It is not among the scene's cameras, and draws only while the scene is loaded. */
    bool primes_depth;
    const xr_render_pass *casters;           /* The one that draws its shadow map, or NULL. */
    xr_depth_mode depth_mode;                /* never XR_DEPTH_AUTO */
    XR_LIST(xr_render_pass *) render_passes; /* The first is the main one. */
    const xr_texture_copy *depth_copy, *opaque_copy, *target_copy; /* Each may be NULL. */
    xr_map grabs;                                                  /* capture's name -> xr_texture_copy */
} xr_camera;

struct xrast_scene {
    xr_arena *arena;
    xr_arena *given_arena; /* Holds the description, and is destroyed after the scene's own; or NULL. */
    const xr_description *given;
    xr_place place;
    const char *description; /* The author's own words, or NULL. */
    xrast_scene_info info;
    bool linear;
    xr_pipeline pipeline;
    xr_shader_library *shaders;
    struct xr_assets *assets; /* loader.h */

    /* From loading. Where the description has a list of the same name, the indices agree. */
    double ambient[3][3]; /* Above, at the horizon and below, in the scene's colour space. */
    xr_environment environment;
    xr_values globals;
    XR_LIST(xr_light) lights; /* The main one first. */
    XR_LIST(xr_camera) cameras;
    XR_LIST(xr_object) objects;
    XR_LIST(xr_part) parts; /* in the order of their objects */
    XR_LIST(xr_material *) materials;
    XR_LIST(const xr_scene_node *) moving_nodes; /* Parents come before their children. */
    XR_LIST(const xr_animated_value *) animated_values;
    XR_LIST(const xr_geometry *) animated_geometries;
    xr_map redraw_copies; /* objects.c */
    bool is_named;
    xr_map named; /* edits.c: what each name stands for, listed on first use */

    /* From planning. */
    xr_arena *plan_arena;
    bool plan_is_stale; /* A property has changed in a way that the plan does not follow by itself. */
    XR_LIST(const xr_shading *) animated_shadings;
    xr_frame_resources resources;
    size_t draw_count; /* of a frame */

    /* Kept by xrast_scene_render. */
    struct xr_runner *runner;
    xrast_target *own_target; /* For a caller whose target has other formats; or NULL. */
    xr_arena *frame_arena;
    const struct xr_frame *frame; /* The one rendered last, or NULL. */
    xrast_draw_stats *stats;      /* Of its draws, by number - 1. NULL unless they were asked for. */
};

/* load.c */

/* Loads and plans a description, which it borrows, as it does `shaders` unless that is NULL. The options'
 * overrides are ignored: edits are part of the description. */
xrast_scene *xr_scene_compile(const xr_description *description, const xrast_scene_desc *options,
                              xr_shader_library *shaders, xrast_diagnostics *diagnostics);

/* The scene with further edits, in the form of --set, or under another graphics API, planned afresh. It
 * shares the shaders, meshes and textures with the original, which must outlast it unchanged; its objects,
 * materials and cameras keep their indices. Making one uses the original, so only one thread at a time may.
 */
xrast_scene *xr_scene_variant(const xrast_scene *original, const char *const *edits, size_t count,
                              xrast_graphics_api graphics_api, xrast_diagnostics *diagnostics);

bool xr_scene_plan_again(xrast_scene *scene, xrast_diagnostics *diagnostics);

static inline bool xr_scene_silences(const xrast_scene *scene, const char *id)
{
    return xr_description_silences(scene->given, id);
}

/* motion.c */

/* All that moves in a scene, at one time. Each array is in the order of the scene's list of that kind. */
typedef struct xr_pose {
    double time;
    xr_mat4 *matrices;
    float *numbers; /* four for each animated value */
    xr_geometry *geometries;
} xr_pose;

xr_pose xr_scene_pose(xr_task *task, const xrast_scene *scene, double time);

/* The same with the matrices alone. */
xr_pose xr_pose_nodes(xr_task *task, const xrast_scene *scene, double time);

static inline const xr_mat4 *xr_pose_matrix(const xr_pose *pose, const xr_scene_node *node)
{
    return node->motion ? &pose->matrices[node->motion->index] : &node->to_parent;
}

static inline const xr_geometry *xr_pose_geometry(const xr_pose *pose, const xr_geometry *geometry)
{
    return geometry->animated ? &pose->geometries[geometry->animated - 1] : geometry;
}

static inline xr_vec3 xr_mat4_position(const xr_mat4 *to_world)
{
    return (xr_vec3){to_world->m[0][3], to_world->m[1][3], to_world->m[2][3]};
}

static inline xr_vec3 xr_mat4_forward(const xr_mat4 *to_world)
{
    return (xr_vec3){to_world->m[0][2], to_world->m[1][2], to_world->m[2][2]};
}

/* Makes its meshes, in the task's arena, and its bounds. */
void xr_geometry_pose(xr_task *task, xr_geometry *geometry, double time);
void xr_value_animate(const xr_animated_value *animated, double time, float numbers[4]);

/* Materials and shadings. */

/* Its own value, its base's, or its shader's default; NULL if it has none. Globals are not searched. */
xr_scene_value *xr_material_value(const xr_material *material, const char *name);

/* The material's value, or else the global one, or the shading's last resort. May be NULL. */
const xr_scene_value *xr_given_value(const xrast_scene *scene, const xr_shading *shading, const char *name);

/* Whether nothing gives this uniform of its program a value, so that it reads as zero or grey. */
bool xr_shading_lacks(const xr_shading *shading, size_t uniform);

/* Whether its program reads the capture of that name, or its size. */
bool xr_shading_samples(const xr_shading *shading, const char *capture);

/* Its state with the values of that pose. */
xrast_state xr_shading_state(xr_task *task, const xrast_scene *scene, const xr_shading *shading,
                             const xr_pose *pose);

/* Whether it is drawn for that light of the scene: a ForwardAdd pass for each further one, others for the
 * first. */
bool xr_shading_takes_light(const xrast_scene *scene, const xr_shading *shading, size_t light);

/* Whether any of their programs has the uniform. */
bool xr_passes_read(const xr_pass_list *passes, const char *uniform);

/* Whether `name` is the pass's index in decimal or, in any letter case, its name. */
bool xr_pass_is_named(const xr_pass *pass, uint32_t index, const char *name);

/* Targets. */

/* The whole of the render texture, or for NULL of the picture. */
static inline xrast_rect xr_render_texture_area(const xrast_scene *scene, const xr_render_texture *texture)
{
    return texture ? (xrast_rect){0, 0, texture->desc.width, texture->desc.height}
                   : (xrast_rect){0, 0, scene->info.width, scene->info.height};
}

static inline const xrast_target_desc *xr_target_desc_of(const xrast_scene *scene,
                                                         const xr_render_texture *texture)
{
    return texture ? &texture->desc : &scene->info.target;
}

static inline bool xr_is_direct3d(const xrast_scene *scene)
{
    return scene->info.graphics_api == XRAST_GRAPHICS_DIRECT3D;
}

static inline xr_platform xr_scene_platform(const xrast_scene *scene)
{
    return (xr_platform){scene->pipeline, xr_is_direct3d(scene)};
}

/* How many texels from a point the filter of shadows reaches, as in xrast/ShadowMap.hlsl. */
static inline int32_t xr_shadow_reach(const xrast_scene *scene)
{
    return scene->lights.items->given->shadows != XR_SHADOWS_SOFT ? 1
           : scene->pipeline == XR_PIPELINE_URP                   ? 2
                                                                  : 3;
}

/* Whether its draws use the pass that a shader has for depth alone. */
static inline bool xr_role_is_depth_only(xrast_draw_role role)
{
    return role == XRAST_ROLE_DEPTH || role == XRAST_ROLE_DEPTH_PRIMING || role == XRAST_ROLE_SHADOW;
}

/* Whether its viewport has no pixels, so that it is left out of every frame. */
static inline bool xr_camera_is_blind(const xr_camera *camera)
{
    return camera->viewport.width == 0 || camera->viewport.height == 0;
}

#endif

/* A loaded scene. Loading decides all that does not depend on time: which cameras draw which objects, with
 * which programs, and where each uniform comes from. frame.h turns that into the steps of a frame.
 *
 * The layers above only read these structures. */
#ifndef XR_UNITY_PIPELINE_SCENE_H
#define XR_UNITY_PIPELINE_SCENE_H

#include <xrast/scene.h>

#include "assets/model/model.h"
#include "base/json.h"
#include "unity/pipeline/motion.h"
#include "unity/shaderlab/shader.h"

/* The captures that the engine fills. */
#define XR_DEPTH_TEXTURE "_CameraDepthTexture"
#define XR_DEPTH_NORMALS_TEXTURE "_CameraDepthNormalsTexture"
#define XR_OPAQUE_TEXTURE "_CameraOpaqueTexture"
#define XR_GRAB_TEXTURE "_GrabTexture"
#define XR_EFFECT_TEXTURE "_BlitTexture"

/* Later queues are transparent: drawn after the sky, far to near. */
enum { XR_LAST_OPAQUE_QUEUE = 2500 };

typedef XR_LIST(const char *) xr_strings;

/* Objects. */

/* A mesh in one pose, shared by the objects that show it so. */
typedef struct xr_geometry {
    const char *name;
    xrast_mesh **meshes; /* one for each submesh */
    size_t mesh_count;
    xr_bounds bounds;
    bool verbatim;         /* It was written out in the scene, and gets nothing added. */
    bool tangents;         /* A program reads them, so work them out where they are absent. */
    const xr_model *model; /* After loading, NULL unless it is animated. */
    uint32_t animated;     /* Which of the scene's animated geometries it is, from 1; otherwise 0. */
    size_t clip;
    double speed, start; /* The clip is at start + speed * time. */
    bool loop;
} xr_geometry;

typedef struct xr_object {
    xr_scene_node node;
    const char *name;
    xr_geometry *geometry; /* NULL for a group */
    const xr_json *json;   /* for places; NULL for the sky and the screen */
    xr_place place;
    uint64_t layer; /* one bit */
} xr_object;

/* Render state laid over a pass's own: by a "state" key, or by an override. */
typedef struct xr_state_edit {
    const char *pass;      /* An index or a name; NULL for every pass. */
    xr_pass_state changes; /* The settings that have a place. */
    bool used;
} xr_state_edit;

typedef XR_LIST(xr_state_edit *) xr_state_edits;

typedef struct xr_material {
    const char *name;
    const xr_json *json; /* for places, tags and passes; may be NULL */
    xr_place place;
    const xr_shader *shader;
    const struct xr_material *base; /* For one object's own copy: what it starts from. */
    xr_map values;                  /* name -> xr_scene_value; use xr_material_value */
    const xr_map *defaults;         /* the same, from its shader's Properties */
    xr_strings keywords;
    xr_state_edits edits;
    int32_t queue;
    xr_place queue_place; /* Nowhere if it leaves the queue to its base or its shader. */
    /* While loading: its look in the last render pass that asked, and the look that ordinary render passes
     * share. */
    const struct xr_render_pass *last_render_pass;
    const struct xr_pass_list *last_look, *own_look;
} xr_material;

/* One material on some of an object's submeshes: the unit of sorting. */
typedef struct xr_part {
    const xr_object *object;
    xr_material *material;
    uint32_t first_mesh, mesh_count;
} xr_part;

/* Shading. */

typedef enum xr_light_type { XR_LIGHT_DIRECTIONAL, XR_LIGHT_POINT } xr_light_type;

typedef struct xr_light {
    xr_scene_node node;
    xr_light_type type;
    double color[3]; /* As shaders get it: times the intensity, in the scene's colour space. */
    double range;
} xr_light;

/* One pass with one material's values. */
typedef struct xr_shading {
    const xr_pass *pass;
    uint32_t pass_index;
    xr_light_type light_type; /* A ForwardAdd pass has a shading for each type of further light. */
    const xr_material *material;
    const xr_map *last_resort;     /* For a pass from a Fallback or a UsePass, its own shader's defaults. */
    const xr_pass_state *settings; /* The pass's state after any edits, each field with its place. */
    xrast_draw_role role;
    xrast_state state;            /* The same resolved, at the scene's own time. */
    uint32_t animated;            /* Which of the scene's animated shadings it is, from 1; otherwise 0. */
    uint32_t program_index;       /* in the frame's resources */
    const xrast_program *program; /* NULL for a GrabPass */
    /* By the index of xrast_program_uniform. NULL where nothing gives a number, so that it is zero. A texture
     * that nothing gives is a capture that is never filled. xr_shading_lacks tells both. */
    const xr_scene_value **values;
    xr_texels *grab; /* What a GrabPass fills. */
} xr_shading;

typedef enum xr_absence {
    XR_ABSENCE_NONE,
    XR_ABSENCE_NO_TAG,        /* Its shader and its material lack the replacement's tag. */
    XR_ABSENCE_TAG_UNMATCHED, /* No SubShader of the replacement has its value of the tag. */
    XR_ABSENCE_TRANSPARENT,   /* Its queue is too late for a depth texture. */
    XR_ABSENCE_NO_DEPTH_PASS, /* It has no ShadowCaster pass, or in URP no DepthOnly pass. */
} xr_absence;

/* How a render pass draws a material. */
typedef struct xr_pass_list {
    xr_shading *shadings; /* in drawing order */
    size_t shading_count;
    const xr_technique *technique; /* That of the shadings; NULL if it is absent. */
    int32_t queue;
    xr_place queue_place; /* The material's key, an override or a Queue tag; nowhere for the default. */
    xr_absence absence;   /* Why it is not drawn. */
} xr_pass_list;

/* Cameras. */

/* When, within its camera's turn, a render pass is drawn. */
typedef enum xr_pass_event {
    XR_EVENT_DEPTH, /* into the depth or the depth-normals texture */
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
    union {
        const xr_pass_list *passes, *look;
    };
} xr_draw_item;

typedef XR_LIST(xr_draw_item) xr_draw_items;

/* One trip of a camera through the objects. */
typedef struct xr_render_pass {
    xrast_draw_role role;
    xr_pass_event event;
    const xr_json *json; /* The "replacement" or the entry of "redraw"; or NULL. */
    uint64_t layers;
    int32_t first_queue, last_queue;
    const xr_shader *replacement;
    const char *tag;       /* of the replacement; "" for every object */
    xr_material *material; /* In place of the objects' own, or NULL. */
    xr_state_edits edits;
    xr_place place;
    union {
        xr_draw_items items, entries; /* In file order, with those that are absent. */
    };
    const struct xr_render_texture *target; /* Of one that makes a texture; NULL for the camera's own. */
    const struct xr_texture_copy
        *copy; /* Takes that texture afterwards, or an effect's picture beforehand. */
} xr_render_pass;

/* A target other than the picture. */
typedef struct xr_render_texture {
    const char *name;
    uint32_t index; /* in the frame's resources */
    int32_t width, height;
    xrast_target *target; /* Until its users have moved to xr_runner_target. */
} xr_render_texture;

/* A capture, and a texture of one size to hold it. */
typedef struct xr_texture_copy {
    const xr_texels *capture;
    uint32_t texture; /* in the frame's resources */
} xr_texture_copy;

/* What must be made before a frame can run. All the frames of a scene need the same. */
typedef struct xr_frame_resources {
    XR_LIST(const xr_render_texture *) render_textures;
    XR_LIST(xrast_texture_desc) textures; /* for copies */
    XR_LIST(const xrast_program *) programs;
    uint32_t capture_count;
} xr_frame_resources;

typedef struct xr_lens {
    bool orthographic;
    double fov, orthographic_size; /* Vertical degrees, and half the height. */
    double near_plane, far_plane;
} xr_lens;

typedef enum xr_clear_mode { XR_CLEAR_COLOR, XR_CLEAR_DEPTH, XR_CLEAR_NONE, XR_CLEAR_SKY } xr_clear_mode;

typedef enum xr_depth_mode {
    XR_DEPTH_AUTO, /* Gone after loading. */
    XR_DEPTH_PREPASS,
    XR_DEPTH_COPY,
    XR_DEPTH_NONE,
} xr_depth_mode;

typedef struct xr_camera {
    xr_scene_node node;
    size_t index;
    const char *name;
    const xr_json *json; /* for places; NULL for the default camera */
    xr_place place;
    union {
        xr_lens lens;
        struct {
            bool orthographic;
            double fov, orthographic_size, near_plane, far_plane;
        };
    };
    xrast_rect viewport;
    xr_clear_mode clear;
    float background[4];
    xr_depth_mode depth_mode;
    const xr_render_texture *render_texture;                       /* NULL for the picture */
    XR_LIST(xr_render_pass *) render_passes;                       /* The first is the main one. */
    const xr_texture_copy *depth_copy, *opaque_copy, *target_copy; /* Each may be NULL. */
    xr_map grabs;                                                  /* capture's name -> xr_texture_copy */
    bool first_on_target;
} xr_camera;

/* What the scene says about its own result. */

typedef enum xr_expectation_kind { XR_EXPECT_PIXEL, XR_EXPECT_WRITTEN } xr_expectation_kind;

typedef struct xr_expectation {
    xr_expectation_kind kind;
    xr_place place;
    const char *description; /* or NULL */
    bool has_time;           /* Otherwise it holds for the time that is being drawn. */
    double time;

    /* The pixel is inside the size that the file gives, which the loader's caller may have changed. */
    int32_t x, y;
    uint32_t buffers;  /* xrast_buffer bits: those that it names */
    uint32_t channels; /* 3 or 4 */
    xrast_pixel pixel;
    uint32_t tolerance; /* For colour levels and depth steps. Stencil is exact. */

    /* The fragments that the objects of this name wrote, over all their draws but those into depth textures.
     */
    const char *object;
    const char *pass;        /* For xr_pass_is_named; NULL for all. */
    const xr_camera *camera; /* NULL for all. */
    uint64_t least, most;
} xr_expectation;

typedef struct xr_silence {
    const char *id; /* Not checked here. Loading drops its own notes and warnings that have it. */
    xr_place place;
} xr_silence;

struct xrast_scene {
    xr_arena *arena;
    const xr_json *json;
    xr_place place;
    const char *description; /* or NULL */
    xrast_scene_info info;
    bool linear;
    xr_pipeline pipeline;
    double ambient[3]; /* in the scene's colour space */
    xr_map globals;    /* name -> xr_scene_value */
    xr_shader_library *shaders;

    XR_LIST(xr_light) lights; /* The main one first. */
    XR_LIST(xr_camera) cameras;
    XR_LIST(xr_object) objects;
    XR_LIST(xr_part) parts; /* in the order of their objects */
    XR_LIST(xr_expectation) expectations;
    XR_LIST(xr_silence) silences;

    /* What each frame works out afresh. */
    XR_LIST(xr_scene_node *) moving_nodes; /* Parents come before their children. */
    XR_LIST(xr_animated_value *) animated_values;
    XR_LIST(xr_shading *) animated_shadings;
    XR_LIST(xr_geometry *) animated_geometries;
    xr_frame_resources resources;
    size_t draw_count; /* of a frame */

    /* Kept by xrast_scene_render. */
    struct xr_runner *runner;
    xr_arena *frame_arena;
    const struct xr_frame *frame; /* The one rendered last, or NULL. */
    xrast_draw_stats *stats;      /* Of its draws, by number - 1. NULL unless they were asked for. */
};

/* Its own value, its base's, or its shader's default; NULL if it has none. Globals are not searched. */
xr_scene_value *xr_material_value(const xr_material *material, const char *name);

/* Whether nothing gives this uniform of its program a value, so that it reads as zero or grey. */
bool xr_shading_lacks(const xr_shading *shading, size_t uniform);

/* Whether its program reads the capture of that name, or its size. */
bool xr_shading_samples(const xr_shading *shading, const char *capture);

/* Its state with the values of that pose; for NULL, with those of the scene's own time. */
xrast_state xr_shading_state(xr_task *task, const xrast_scene *scene, const xr_shading *shading,
                             const xr_pose *pose);

/* Whether any of their programs has the uniform. */
bool xr_passes_read(const xr_pass_list *passes, const char *uniform);

/* Whether `name` is the pass's index in decimal or, in any letter case, its name. */
bool xr_pass_is_named(const xr_pass *pass, uint32_t index, const char *name);

/* Whether it is drawn for that light of the scene: a ForwardAdd pass for each further one, others for the
 * first. */
bool xr_shading_takes_light(const xrast_scene *scene, const xr_shading *shading, size_t light);

/* The whole of the render texture, or for NULL of the picture. */
static inline xrast_rect xr_render_texture_area(const xrast_scene *scene, const xr_render_texture *texture)
{
    return texture ? (xrast_rect){0, 0, texture->width, texture->height}
                   : (xrast_rect){0, 0, scene->info.width, scene->info.height};
}

xr_pose xr_scene_pose(xr_task *task, const xrast_scene *scene, double time);

/* The same with the matrices alone. */
xr_pose xr_pose_nodes(xr_task *task, const xrast_scene *scene, double time);

static inline const xr_geometry *xr_pose_geometry(const xr_pose *pose, const xr_geometry *geometry)
{
    return geometry->animated ? &pose->geometries[geometry->animated - 1] : geometry;
}

/* Makes its meshes, in the task's arena, and its bounds. */
void xr_geometry_pose(xr_task *task, xr_geometry *geometry, double time);

/* Whether its viewport has no pixels, so that it is left out of every frame. */
static inline bool xr_camera_is_blind(const xr_camera *camera)
{
    return camera->viewport.width == 0 || camera->viewport.height == 0;
}

bool xr_scene_silences(const xrast_scene *scene, const char *id);

#endif

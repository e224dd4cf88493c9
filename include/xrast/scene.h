/* Scenes: cameras, objects and materials, from a JSON file (docs/scenes.md) or a builder, drawn as Unity
 * would.
 *
 *     xrast_scene *scene = xrast_scene_load("scene.json", NULL, diagnostics);
 *     const xrast_scene_info info = xrast_scene_describe(scene);
 *     xrast_target *target = xrast_target_create_from(&info.target, diagnostics);
 *     xrast_scene_render(scene, context, target, NULL, diagnostics);
 *
 * One thread at a time may use a scene. Passing on the NULL of a call that failed is an error, not a crash.
 */
#ifndef XRAST_SCENE_H
#define XRAST_SCENE_H

#include <xrast/builder.h>
#include <xrast/raster.h>

XRAST_BEGIN_DECLS

/* The platform that shaders see. Direct3D has reversed float depth. */
typedef enum xrast_graphics_api {
    XRAST_GRAPHICS_DEFAULT, /* The scene's own. */
    XRAST_GRAPHICS_OPENGL,
    XRAST_GRAPHICS_DIRECT3D,
} xrast_graphics_api;

/* Lets scenes share the models and textures that they read from the same files, up to 128 MiB. Any threads
 * may load with one cache at once, and it must outlast their scenes. It notices that such a file has changed,
 * but not that a model's MTL file or buffer has, so make one for each batch of scenes. */
typedef struct xrast_scene_cache xrast_scene_cache;

XRAST_API xrast_scene_cache *xrast_scene_cache_create(xrast_diagnostics *diagnostics);
XRAST_API void xrast_scene_cache_destroy(xrast_scene_cache *cache);

typedef struct xrast_scene_desc {
    int32_t width, height; /* 0 keeps the scene's own. */
    uint32_t threads;      /* For reading files; 0 for the cores that this process may use. */

    /* Searched for shaders' #include files. */
    const char *const *include_folders;
    size_t include_folder_count;

    /* Changes to make while loading, in order. One that matches nothing is an error. NAME is a material, an
     * object, "replacement" or "*"; PASS is an index or a name.
     *     _Global=0.5    NAME._Color=#ff8000    NAME.queue=Geometry+1
     *     NAME.ZWrite=Off    NAME.PASS.Blend=One One    NAME.PASS.Stencil.Ref=2 */
    const char *const *overrides;
    size_t override_count;

    /* If not NULL, is told of the files that loading read, even when it then fails. A path may repeat. */
    void (*file_read)(void *user, const char *path);
    void *user;

    uint32_t samples; /* Of the picture: 1, 2, 4 or 8. 0 keeps the scene's own. */
    xrast_graphics_api graphics_api;
    xrast_scene_cache *cache; /* or NULL */
} xrast_scene_desc;

typedef struct xrast_scene xrast_scene;

XRAST_API xrast_scene_desc xrast_scene_desc_default(void);

/* Reads the scene and its meshes and textures, and compiles its shaders. A NULL desc takes the defaults. */
XRAST_API xrast_scene *xrast_scene_load(const char *path, const xrast_scene_desc *desc,
                                        xrast_diagnostics *diagnostics);

/* The same from memory. `path` need not exist: it names the text in diagnostics, and the scene's own paths
 * are relative to it. */
XRAST_API xrast_scene *xrast_scene_load_text(const char *path, const char *text, size_t size,
                                             const xrast_scene_desc *desc, xrast_diagnostics *diagnostics);

/* The same from a builder, which is empty afterwards. */
XRAST_API xrast_scene *xrast_scene_build(xrast_builder *builder, const xrast_scene_desc *desc,
                                         xrast_diagnostics *diagnostics);
XRAST_API void xrast_scene_destroy(xrast_scene *scene);

/* Changing a scene between frames. Nothing is loaded again, and a call that fails changes nothing. */

/* Each takes the place of the transform and of any keyframes or orbit; children follow. All the objects of
 * that name move. Cameras count from 0, and light 0 is the main one. */
XRAST_API bool xrast_scene_move_object(xrast_scene *scene, const char *name, const xrast_transform *transform,
                                       xrast_diagnostics *diagnostics);
XRAST_API bool xrast_scene_move_camera(xrast_scene *scene, size_t index, const xrast_transform *transform,
                                       xrast_diagnostics *diagnostics);
XRAST_API bool xrast_scene_move_light(xrast_scene *scene, size_t index, const xrast_transform *transform,
                                      xrast_diagnostics *diagnostics);

/* `owner` is a material, an object or "*", as in an override; NULL sets a global. A name that no shader lists
 * or reads is an error. The property may drive render state or a keyword; if its value does not suit them, it
 * is the next frame that fails. */
XRAST_API bool xrast_scene_set_property(xrast_scene *scene, const char *owner, const xrast_property *property,
                                        xrast_diagnostics *diagnostics);

typedef struct xrast_scene_info {
    int32_t width, height;
    double time; /* seconds, of a still picture and of frame 0 */
    double fps;
    int32_t first_frame, last_frame; /* The scene's "frames", or else enough to play its motion once. */
    size_t camera_count, object_count;
    xrast_graphics_api graphics_api; /* never XRAST_GRAPHICS_DEFAULT */
    xrast_target_desc target;        /* The size and the formats of its picture. */
} xrast_scene_info;

XRAST_API xrast_scene_info xrast_scene_describe(const xrast_scene *scene);

/* The time of a frame: start + frame / fps. */
XRAST_API double xrast_frame_time(double start, int32_t frame, double fps);

#define XRAST_ALL_DRAWS SIZE_MAX

typedef struct xrast_render_desc {
    double time;      /* seconds */
    size_t last_draw; /* Stop after the draw with this number; 0 draws them all. */
    bool stats;       /* Count each draw's triangles and fragments. */
    bool zero_stops;  /* A last_draw of 0 stops before the first draw instead. */
} xrast_render_desc;

/* The scene's own time, XRAST_ALL_DRAWS, no stats, and zero_stops. */
XRAST_API xrast_render_desc xrast_render_desc_default(const xrast_scene *scene);

/* Draws one whole frame, and finishes it. The result depends on the desc alone: not on what the target held,
 * nor on earlier frames. A NULL desc takes the defaults. A last_draw past the frame's draws is an error.
 *
 * The target is one made from the info's `target`. A plain one of the scene's size, from xrast_target_create,
 * also serves: the frame is then drawn in the scene's own formats and converted, at some cost. */
XRAST_API bool xrast_scene_render(xrast_scene *scene, xrast_context *context, xrast_target *target,
                                  const xrast_render_desc *desc, xrast_diagnostics *diagnostics);

typedef enum xrast_draw_role {
    XRAST_ROLE_OBJECT,
    XRAST_ROLE_REDRAW, /* An object again, by a camera's "redraw". */
    XRAST_ROLE_SKY,
    XRAST_ROLE_EFFECT,         /* A full-screen material. */
    XRAST_ROLE_DEPTH,          /* An object into _CameraDepthTexture. */
    XRAST_ROLE_DEPTH_NORMALS,  /* An object into _CameraDepthNormalsTexture or _CameraNormalsTexture. */
    XRAST_ROLE_DEPTH_PRIMING,  /* An object's depth alone, into its camera's own target. */
    XRAST_ROLE_SHADOW,         /* An object into the main light's shadow map. */
    XRAST_ROLE_SCREEN_SHADOWS, /* The full-screen draw that looks up each pixel in that map. */
} xrast_draw_role;

/* "object", "redraw", "sky", "effect", "depth", "depth-normals", "depth-priming", "shadow" or
 * "screen-shadows". */
XRAST_API const char *xrast_draw_role_name(xrast_draw_role role);

/* The strings live as long as the scene. */
typedef struct xrast_scene_draw {
    size_t number; /* From 1, in the order drawn. Every command uses this numbering. */
    xrast_draw_role role;
    size_t camera; /* index, from 0 */
    const char *camera_name;
    const char *object; /* "sky" and "screen" for the sky and for effects */
    const char *material;
    const char *shader;
    size_t pass;           /* index in the SubShader, from 0 */
    const char *pass_name; /* "" if it has none */
    int32_t queue;
    const char *texture;    /* The texture that it draws into, or NULL for the picture. */
    xrast_draw_stats stats; /* Zeros unless they were asked for and the draw ran. */
} xrast_scene_draw;

/* The draws of the frame rendered last, including any after its last_draw. */
XRAST_API size_t xrast_scene_draw_count(const xrast_scene *scene);

/* By number, from 1 to the count. All zeros for any other. */
XRAST_API xrast_scene_draw xrast_scene_get_draw(const xrast_scene *scene, size_t number);

XRAST_END_DECLS

#endif

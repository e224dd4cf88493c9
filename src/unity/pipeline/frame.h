/* A frame: the clears, draws and copies of a scene at one time, in order. It never changes once it is built,
 * and running it changes neither it nor the scene. So any number of threads may run it at once, each with a
 * runner of its own, and a tool may run an edited copy of its commands, or compare two frames.
 *
 *     const xr_frame *frame = xr_frame_build(task, scene, time);
 *     xr_runner *runner = xr_runner_create(task, frame, context, picture);
 *     xr_runner_run(task, runner, frame->commands.items, frame->commands.count, NULL); */
#ifndef XR_UNITY_PIPELINE_FRAME_H
#define XR_UNITY_PIPELINE_FRAME_H

#include "unity/pipeline/scene.h"

/* Views: where commands draw, and from what point of view. A view may be a camera's or a light's. */

typedef struct xr_sphere {
    xr_vec3 center;
    double radius;
} xr_sphere;

typedef struct xr_view {
    const xr_render_texture *target; /* NULL for the picture */
    xrast_rect area;                 /* The viewport of a draw; what a clear or a copy covers. */

    /* The rest is zero for a clear that resets a target as the frame begins, and in a recorded frame. */
    const xr_camera *camera;           /* The one whose turn it is. */
    const xr_light *light;             /* The one whose shadow map this is; NULL for the camera's own view. */
    const xr_render_pass *render_pass; /* Has the role of a draw, and any replacement. Never NULL for one. */
    const struct xr_view *shadow_view; /* The light's, if the camera has a shadow map; otherwise NULL. */
    /* For a light's view of the whole map: the views through which it is drawn, each into its own part. */
    const struct xr_view *cascades;
    uint32_t cascade_count;
    xr_sphere served; /* For one of those: it serves the points in here that no earlier one does. */
    xr_lens lens;
    xr_mat4 to_world; /* of the eye, which looks down +z */
    xr_mat4 to_view;
    xr_mat4 lens_projection; /* In OpenGL's form, with any oblique near plane. */
    xr_mat4 projection;      /* The same for the target's depth convention. Its y is always up. */
    const float *uniforms;   /* builtins.h */
} xr_view;

/* These three leave the uniforms to be filled in, and a camera's render pass. */

xr_view xr_camera_view(const xrast_scene *scene, const xr_pose *pose, const xr_camera *camera);

/* One cascade of the main light's map, with the casters that can darken that part of the camera's view. */
xr_view xr_cascade_view(const xrast_scene *scene, const xr_pose *pose, const xr_view *camera,
                        uint32_t cascade);

/* For a skybox: the view's directions from the world's origin, with everything on the far plane. */
xr_view xr_sky_view(const xrast_scene *scene, xr_view view);

enum { XR_CUBE_FACES = 6 };

/* The rotation of an eye that looks at a face of a cube map: +x, -x, +y, -y, +z or -z. */
xr_mat4 xr_cube_face(size_t face);

/* The box along the world's axes that holds the object. */
xr_bounds xr_world_bounds(const xr_pose *pose, const xr_object *object);

/* 0 for a point inside them. */
double xr_distance_to_bounds(xr_vec3 point, xr_bounds bounds);

/* Left, right, bottom, top, near or far: the points inside have dot(normal, point) + offset >= 0. */
typedef struct xr_half_space {
    xr_vec3 normal; /* of length 1 */
    double offset;
} xr_half_space;

enum { XR_NEAR_PLANE = 4, XR_VIEW_PLANES = 6 };

void xr_view_planes(const xr_view *view, xr_half_space planes[XR_VIEW_PLANES]);

/* False if the box lies wholly outside one of them. */
bool xr_planes_may_hold(const xr_half_space planes[XR_VIEW_PLANES], xr_bounds bounds);

/* The cascade of a light's view that serves the point. Past them all, that is the last. */
const xr_view *xr_cascade_at(const xr_view *shadow_view, xr_vec3 point);

/* From the world to the whole shadow map's u and v, and the depth that it stores. */
xr_mat4 xr_world_to_shadow(const xrast_scene *scene, const xr_view *cascade);

/* Commands. */

typedef enum xr_command_kind { XR_COMMAND_CLEAR, XR_COMMAND_DRAW, XR_COMMAND_COPY } xr_command_kind;

typedef struct xr_draw_command {
    const xrast_mesh *mesh;
    const xrast_state *state; /* As its shader has it. See xr_command_state. */

    /* The rest is zero in a recorded frame. */
    const xr_mat4 *to_world;
    const xr_draw_item *item;  /* Has its object and queue. The draws of one item are sorted as one. */
    const xr_shading *shading; /* Has its pass, program and material. */
    float distance;            /* From the eye to the centre of the object's bounds. */
    uint32_t light;            /* In the scene's lights: 0 except in a ForwardAdd pass. */
    const float *uniforms;     /* The frame's, or a copy with the object's own lights. */
} xr_draw_command;

typedef struct xr_command {
    xr_command_kind kind;
    uint32_t number; /* Of a draw, from 1. Otherwise 0. */
    const xr_view *view;
    union {
        xr_draw_command draw;
        const xrast_clear_desc *clear;
        const xr_texture_copy *copy; /* Later draws that sample its capture get the view's area. */
    };
} xr_command;

typedef struct xr_frame {
    xrast_target_desc picture;
    XR_LIST(xr_command) commands;
    XR_LIST(uint32_t) draws;             /* The index in `commands` of each draw, by its number - 1. */
    const xr_frame_resources *resources; /* The render textures and so on that a runner must make. */

    /* For a scene's frame. */
    const xrast_scene *scene;
    double time;
    const float *animated_numbers;                 /* of xr_pose */
    const float *uniforms, *const *light_uniforms; /* builtins.h */

    /* For a frame that was recorded from the raster API instead: each draw as it was given, by its number
     * - 1. The command's mesh and state take the place of those in here. */
    const xrast_draw_desc *recorded;
} xr_frame;

/* The draw with that number, from 1. */
static inline const xr_command *xr_frame_draw(const xr_frame *frame, size_t number)
{
    return &frame->commands.items[frame->draws.items[number - 1]];
}

/* Lives in the task's arena, and borrows from the scene until that is changed or destroyed. If the scene has
 * been changed, this first brings its plan up to date; otherwise it only reads the scene. */
const xr_frame *xr_frame_build(xr_task *task, xrast_scene *scene, double time);

/* The turns of the scene's cameras, or of a reflection probe's. The plan must be up to date. */
const xr_frame *xr_frame_of_cameras(xr_task *task, const xrast_scene *scene, double time,
                                    const xr_camera *cameras, size_t count);

/* How many commands lead up to the desc's last_draw. Fails if there is no such draw. */
size_t xr_frame_commands_until(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc);

/* Whether depth priming replaces the draw's own ZTest and ZWrite with Equal and Off. */
bool xr_command_is_primed(const xr_command *command);

/* The state of a draw, exactly as the rasterizer is given it: with what its object's transform and its camera
 * add. */
xrast_state xr_command_state(const xr_command *command);

/* For a draw of a scene. */
xrast_scene_draw xr_command_describe(const xr_command *command);

/* One uniform of a scene's draw. */
typedef struct xr_uniform_value {
    const float *numbers; /* Those that it lacks are zero. */
    size_t count;
    const xr_texture_use *texture; /* Instead of numbers; otherwise NULL. */
} xr_uniform_value;

/* By the index of xrast_program_uniform. The numbers may lie in `spare`. The size of a capture is that
 * of its blank, whatever copies come before the draw. */
xr_uniform_value xr_command_uniform(const xr_frame *frame, const xr_command *command, size_t uniform,
                                    float spare[16]);

/* Running. */

/* All that changes as a frame runs: the render textures, the copies of them, and the programs' bindings. */
typedef struct xr_runner xr_runner;

/* Lives in the task's arena. `picture` has the frame's description. */
xr_runner *xr_runner_create(xr_task *task, const xr_frame *frame, xrast_context *context,
                            xrast_target *picture);

/* Makes it serve another frame with the same resources, context or picture. */
void xr_runner_reuse(xr_runner *runner, const xr_frame *frame, xrast_context *context, xrast_target *picture);

/* The runner's own target for a render texture, or for NULL the picture. */
xrast_target *xr_runner_target(const xr_runner *runner, const xr_render_texture *target);

/* Starts a run: forgets what earlier copies captured. */
void xr_runner_rewind(xr_runner *runner);

/* Gives the context one command: any of the frame's or an edited copy of one, in any order. A draw adds its
 * counts to `stats`, unless that is NULL. It does not finish the context. */
bool xr_runner_submit(xr_runner *runner, const xr_command *command, xrast_draw_stats *stats,
                      xrast_diagnostics *diagnostics);

/* In place of a copy whose texture still holds what an earlier run copied: later draws sample that. */
void xr_runner_recall(xr_runner *runner, const xr_command *copy);

/* What xr_runner_submit would now give xrast_draw. The bindings last until the runner's next draw. */
xrast_draw_desc xr_runner_describe(xr_runner *runner, const xr_command *draw);

/* The texture that a copy fills. */
const xrast_texture *xr_runner_copy_texture(const xr_runner *runner, const xr_command *copy);

/* Rewinds, submits each command, and finishes. `stats` is NULL, or has an entry for each draw's number - 1.
 */
void xr_runner_run(xr_task *task, xr_runner *runner, const xr_command *commands, size_t count,
                   xrast_draw_stats *stats);

#endif

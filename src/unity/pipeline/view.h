/* Views: where commands draw, and from what point of view. A view may be a camera's or a light's. */
#ifndef XR_UNITY_PIPELINE_VIEW_H
#define XR_UNITY_PIPELINE_VIEW_H

#include "unity/pipeline/scene.h"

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

#endif

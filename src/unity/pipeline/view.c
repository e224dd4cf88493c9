/* The matrices of cameras, of the light that casts shadows, and of the sky. */
#include <math.h>

#include "unity/pipeline/frame.h"

/* Cameras. */

/* Tilts the near plane onto the camera's clip plane (Lengyel's method). With the plane as c in view space,
 * the z row becomes k c minus the w row, so that z = -w on the plane; k puts the far corner of the view on
 * the far plane. A camera that is not behind the plane has nothing to clip by it. */
static void make_oblique(xr_mat4 *projection, const xr_mat4 *to_view, const xr_camera_desc *given)
{
    const xr_vec3 normal = xr_affine_direction(to_view, given->clip_normal);
    const double plane[] = {normal.x, normal.y, normal.z,
                            -xr_vec3_dot(normal, xr_affine_point(to_view, given->clip_point))};
    const xr_mat4 inverse = xr_mat4_inverse(projection);
    double at_corner = 0;
    for (size_t row = 0; row < 4; row++) {
        const double *m = inverse.m[row];
        at_corner += plane[row] * (copysign(1, normal.x) * m[0] + copysign(1, normal.y) * m[1] + m[2] + m[3]);
    }
    for (size_t column = 0; plane[3] < 0 && column < 4; column++) {
        projection->m[2][column] = plane[column] * 2 / fabs(at_corner) - projection->m[3][column];
    }
}

/* Works out the matrices from the lens and the eye. `camera` is NULL unless it may have a clip plane. */
static void aim(const xrast_scene *scene, xr_view *view, const xr_camera_desc *camera)
{
    const xr_lens *lens = &view->lens;
    const double aspect = (double)view->area.width / view->area.height;
    view->to_view = xr_mat4_view(&view->to_world);
    view->lens_projection =
        lens->orthographic
            ? xr_mat4_orthographic(lens->orthographic_size, aspect, lens->near_plane, lens->far_plane)
            : xr_mat4_perspective(lens->fov, aspect, lens->near_plane, lens->far_plane);
    if (camera && camera->is_oblique) {
        make_oblique(&view->lens_projection, &view->to_view, camera);
    }
    view->projection =
        xr_is_direct3d(scene) ? xr_mat4_reverse_z(&view->lens_projection) : view->lens_projection;
}

xr_view xr_camera_view(const xrast_scene *scene, const xr_pose *pose, const xr_camera *camera)
{
    xr_view view = {camera->render_texture, camera->viewport, camera, .lens = camera->lens,
                    .to_world = *xr_pose_matrix(pose, &camera->node)};
    aim(scene, &view, camera->given);
    return view;
}

/* Parallel rays would give one flat colour, so an orthographic camera sees 90 degrees of sky. */
xr_view xr_sky_view(const xrast_scene *scene, xr_view view)
{
    view.lens = (xr_lens){false, view.lens.orthographic ? 90 : view.lens.fov, 0, 1, 2};
    for (size_t row = 0; row < 3; row++) {
        view.to_world.m[row][3] = 0;
    }
    aim(scene, &view, NULL);
    for (size_t column = 0; column < 4; column++) {
        /* The far plane is where z = w, or under reversed depth where z = 0. */
        view.projection.m[2][column] = xr_is_direct3d(scene) ? 0 : view.projection.m[3][column];
    }
    return view;
}

xr_mat4 xr_cube_face(size_t face)
{
    static const xr_vec3 turns[XR_CUBE_FACES] = {{0, 90, 0}, {0, -90, 0}, {-90, 0, 0},
                                                 {90, 0, 0}, {0, 0, 0},   {0, 180, 0}};
    return xr_mat4_from_euler(turns[face]);
}

/* Bounds. */

xr_bounds xr_world_bounds(const xr_pose *pose, const xr_object *object)
{
    return xr_affine_bounds(xr_pose_matrix(pose, &object->node),
                            xr_pose_geometry(pose, object->geometry)->bounds);
}

double xr_distance_to_bounds(xr_vec3 point, xr_bounds bounds)
{
    const xr_vec3 nearest = {fmin(fmax(point.x, bounds.min.x), bounds.max.x),
                             fmin(fmax(point.y, bounds.min.y), bounds.max.y),
                             fmin(fmax(point.z, bounds.min.z), bounds.max.z)};
    return xr_vec3_length(xr_vec3_subtract(point, nearest));
}

/* Clip space keeps -w <= x <= w, and likewise y and z. So each plane is the matrix's w row plus or minus
 * another row. */
void xr_view_planes(const xr_view *view, xr_half_space planes[XR_VIEW_PLANES])
{
    const xr_mat4 to_clip = xr_mat4_multiply(&view->lens_projection, &view->to_view);
    const double *w = to_clip.m[3];
    for (size_t i = 0; i < XR_VIEW_PLANES; i++) {
        const double *row = to_clip.m[i / 2];
        const double sign = i % 2 ? -1 : 1;
        const xr_vec3 normal = {w[0] + sign * row[0], w[1] + sign * row[1], w[2] + sign * row[2]};
        const double scale = 1 / xr_vec3_length(normal);
        planes[i] = (xr_half_space){xr_vec3_scale(normal, scale), (w[3] + sign * row[3]) * scale};
    }
}

/* It is enough to test the corner that lies farthest along each plane's normal. */
bool xr_planes_may_hold(const xr_half_space planes[XR_VIEW_PLANES], xr_bounds bounds)
{
    for (size_t i = 0; i < XR_VIEW_PLANES; i++) {
        const xr_vec3 normal = planes[i].normal;
        const xr_vec3 innermost =
            xr_bounds_corner(bounds, (normal.x > 0) | (normal.y > 0) << 1 | (normal.z > 0) << 2);
        if (xr_vec3_dot(normal, innermost) + planes[i].offset < 0) {
            return false;
        }
    }
    return true;
}

/* Shadows. Both boxes are in the light's space, where it shines down +z. */

static const xr_bounds nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* What the camera sees, as far as shadows reach. */
static xr_bounds seen_bounds(const xr_view *camera, const xr_mat4 *to_light, double distance)
{
    const xr_mat4 matrix = xr_affine_multiply(to_light, &camera->to_world);
    const xr_bounds unit = {{-1, -1, camera->lens.near_plane},
                            {1, 1, fmin(camera->lens.far_plane, distance)}};
    xr_bounds seen = nothing;
    for (int corner = 0; corner < 8; corner++) {
        const xr_vec3 at = xr_bounds_corner(unit, corner);
        /* Under perspective the view widens with distance. The projection's diagonal is 1 over its half
         * sides. */
        const double spread = camera->lens.orthographic ? 1 : at.z;
        const xr_vec3 point = {at.x * spread / camera->lens_projection.m[0][0],
                               at.y * spread / camera->lens_projection.m[1][1], at.z};
        const xr_vec3 moved = xr_affine_point(&matrix, point);
        seen = xr_bounds_union((xr_bounds){moved, moved}, seen);
    }
    return seen;
}

/* The casters that lie between that and the light, clipped to its sides. */
static xr_bounds caster_bounds(const xr_pose *pose, const xr_render_pass *casters, const xr_mat4 *to_light,
                               xr_bounds seen)
{
    xr_bounds all = nothing;
    for (size_t i = 0; i < casters->items.count; i++) {
        const xr_object *object = casters->items.items[i].part->object;
        const xr_mat4 matrix = xr_affine_multiply(to_light, xr_pose_matrix(pose, &object->node));
        const xr_bounds own = xr_affine_bounds(&matrix, xr_pose_geometry(pose, object->geometry)->bounds);
        const xr_bounds clipped = {{fmax(own.min.x, seen.min.x), fmax(own.min.y, seen.min.y), own.min.z},
                                   {fmin(own.max.x, seen.max.x), fmin(own.max.y, seen.max.y), seen.max.z}};
        if (casters->items.items[i].passes->shading_count > 0 && clipped.min.x < clipped.max.x &&
            clipped.min.y < clipped.max.y && clipped.min.z < clipped.max.z) {
            all = xr_bounds_union(all, clipped);
        }
    }
    return all.min.x < all.max.x ? all : seen;
}

/* The smallest sphere around one cascade's slice of the camera's view. Unlike a box, it keeps its size as
 * the camera turns. The splits are shares of the way from the near plane to where shadows end. */
static xr_sphere slice_sphere(const xr_view *camera, const xr_light_desc *light, uint32_t cascade)
{
    static const double usual_splits[XR_MAX_CASCADES][XR_MAX_CASCADES - 1] = {
        {0}, {1.0 / 3}, {0.1, 0.3}, {1.0 / 15, 3.0 / 15, 7.0 / 15}};
    const double *splits =
        light->shadow_splits[0] > 0 ? light->shadow_splits : usual_splits[light->shadow_cascades - 1];
    const xr_lens *lens = &camera->lens;
    const double span = fmax(fmin(lens->far_plane, light->shadow_distance) - lens->near_plane, 0);
    const double from = lens->near_plane + (cascade ? splits[cascade - 1] * span : 0);
    const double to =
        lens->near_plane + ((int32_t)cascade + 1 < light->shadow_cascades ? splits[cascade] : 1) * span;

    /* From the axis to a corner, one unit away. The centre is equally far from the near corners and the far
     * ones. */
    const double corner = xr_vec3_length(
        (xr_vec3){1 / camera->lens_projection.m[0][0], 1 / camera->lens_projection.m[1][1], 0});
    const double along =
        lens->orthographic ? (from + to) / 2 : fmin((from + to) / 2 * (1 + corner * corner), to);
    return (xr_sphere){xr_affine_point(&camera->to_world, (xr_vec3){0, 0, along}),
                       xr_vec3_length((xr_vec3){lens->orthographic ? corner : corner * to, 0, to - along})};
}

/* A lone cascade fits the casters tightly. Several each hold a sphere, as Unity's do, in a quarter of the
 * map. The margin is for filtering and for vertices that a shader moves. */
xr_view xr_cascade_view(const xrast_scene *scene, const xr_pose *pose, const xr_view *camera,
                        uint32_t cascade)
{
    const double margin = 1.1;
    const xr_light *light = scene->lights.items;
    const xr_render_pass *casters = camera->camera->casters;
    const xr_mat4 turn = xr_mat4_look(xr_mat4_forward(xr_pose_matrix(pose, &light->node)));
    const xr_mat4 to_light = xr_mat4_transpose(&turn);
    xr_view view = {casters->target, xr_render_texture_area(scene, casters->target), camera->camera, light,
                    .render_pass = casters};
    xr_bounds box;
    if (light->given->shadow_cascades == 1) {
        box = caster_bounds(pose, casters, &to_light,
                            seen_bounds(camera, &to_light, light->given->shadow_distance));
    } else {
        const int32_t half = view.area.width / 2;
        view.area = (xrast_rect){(int32_t)(cascade % 2) * half, (int32_t)(cascade / 2) * half, half, half};
        view.served = slice_sphere(camera, light->given, cascade);
        const xr_vec3 center = xr_affine_point(&to_light, view.served.center);
        const xr_vec3 reach = {view.served.radius, view.served.radius, view.served.radius};
        box = (xr_bounds){xr_vec3_subtract(center, reach), xr_vec3_add(center, reach)};
    }
    const xr_vec3 sides = xr_vec3_scale(xr_vec3_subtract(box.max, box.min), margin);
    /* The eye stands back by the box's depth, so that the near and far planes fall on its two ends. */
    const xr_vec3 eye = xr_vec3_subtract(xr_bounds_center(box), (xr_vec3){0, 0, sides.z});
    view.lens = (xr_lens){true, 0, fmax(sides.x, sides.y) / 2, sides.z / 2, sides.z * 3 / 2};
    view.to_world = xr_mat4_trs(xr_affine_direction(&turn, eye), &turn, (xr_vec3){1, 1, 1});
    aim(scene, &view, NULL);
    return view;
}

const xr_view *xr_cascade_at(const xr_view *shadow_view, xr_vec3 point)
{
    const xr_view *cascade = shadow_view->cascades;
    const xr_view *last = cascade + shadow_view->cascade_count - 1;
    while (cascade < last &&
           xr_vec3_length(xr_vec3_subtract(point, cascade->served.center)) >= cascade->served.radius) {
        cascade++;
    }
    return cascade;
}

/* Clip x and y go to the cascade's square of the map. Under OpenGL, z also goes from [-1, 1] to [0, 1]. */
xr_mat4 xr_world_to_shadow(const xrast_scene *scene, const xr_view *cascade)
{
    const double side = cascade->target->desc.width;
    const double half = cascade->area.width / side / 2;
    const double z_scale = xr_is_direct3d(scene) ? 1 : 0.5;
    const xr_vec3 middle = {cascade->area.x / side + half, 1 - cascade->area.y / side - half, 1 - z_scale};
    const xr_mat4 to_texture = xr_mat4_trs(middle, &XR_MAT4_IDENTITY, (xr_vec3){half, half, z_scale});
    const xr_mat4 to_clip = xr_mat4_multiply(&cascade->projection, &cascade->to_view);
    return xr_mat4_multiply(&to_texture, &to_clip);
}

#include "unity/pipeline/pose.h"

#include "base/trig.h"
#include "unity/pipeline/geometry.h"
#include "unity/pipeline/shading.h"

/* View space looks down -z. */
static xr_mat4 view_matrix(const xr_camera *camera)
{
    xr_mat4 view = xr_affine_inverse(&camera->node.to_world);
    for (int column = 0; column < 4; column++) {
        view.m[2][column] = -view.m[2][column];
    }
    return view;
}

static xr_mat4 projection_matrix(const xr_camera *camera)
{
    const double n = camera->near_plane;
    const double f = camera->far_plane;
    const double aspect = (double)camera->viewport.width / camera->viewport.height;
    if (camera->orthographic) {
        const double k = 1 / camera->orthographic_size;
        return (xr_mat4){
            {{k / aspect, 0, 0, 0}, {0, k, 0, 0}, {0, 0, 2 / (n - f), (f + n) / (n - f)}, {0, 0, 0, 1}}};
    }
    const double k = 1 / xr_tan_degrees(camera->fov / 2);
    return (xr_mat4){
        {{k / aspect, 0, 0, 0}, {0, k, 0, 0}, {0, 0, (f + n) / (n - f), 2 * f * n / (n - f)}, {0, 0, -1, 0}}};
}

static void pose_geometries(const xr_task *task, xrast_scene *scene, double time)
{
    xr_arena_destroy(scene->poses);
    scene->poses = xr_arena_create(task->diagnostics);
    xr_task posing = {scene->poses, task->diagnostics, task->escape};
    if (!scene->poses) {
        xr_abandon(&posing);
    }
    for (size_t i = 0; i < scene->animated_geometries.count; i++) {
        xr_geometry_pose(&posing, scene->animated_geometries.items[i], time);
    }
}

void xr_scene_pose(xr_task *task, xrast_scene *scene, double time)
{
    for (size_t i = 0; i < scene->moving_nodes.count; i++) {
        xr_node_move(scene->moving_nodes.items[i], time);
    }
    for (size_t i = 0; i < scene->animated_values.count; i++) {
        xr_value_animate(scene->animated_values.items[i], time);
    }
    for (size_t i = 0; i < scene->animated_shadings.count; i++) {
        xr_shading_resolve(task, scene, scene->animated_shadings.items[i]);
    }
    if (scene->animated_geometries.count > 0) {
        pose_geometries(task, scene, time);
    }
    for (size_t i = 0; i < scene->cameras.count; i++) {
        xr_camera *camera = &scene->cameras.items[i];
        camera->view = view_matrix(camera);
        camera->projection = projection_matrix(camera);
    }
}

#include "unity/pipeline/geometry.h"

static void release_mesh(void *mesh)
{
    xrast_mesh_destroy(mesh);
}

void xr_geometry_pose(xr_task *task, xr_geometry *geometry, double time)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_model *model = geometry->model;
    if (geometry->animated) {
        model = xr_model_pose(&scratch, model, geometry->clip, geometry->start + geometry->speed * time,
                              geometry->loop);
    }
    geometry->bounds = model->bounds;
    for (size_t i = 0; i < geometry->mesh_count; i++) {
        const xrast_mesh_desc *plain = &model->submeshes[i].desc;
        const xrast_mesh_desc desc = geometry->tangents ? xr_mesh_with_tangents(&scratch, plain) : *plain;
        geometry->meshes[i] = xrast_mesh_create(&desc, task->diagnostics);
        if (!geometry->meshes[i]) {
            xr_abandon(task);
        }
        xr_defer(task, release_mesh, geometry->meshes[i]);
    }
    xr_arena_destroy(scratch.arena);
}

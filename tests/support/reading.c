/* Running a reader on bytes in memory, for the fuzzers. */
#include "support/reading.h"

#include <stdlib.h>

#include "assets/model/reader.h"
#include "base/path.h"

typedef struct reading {
    const char *name, *bytes;
    size_t size;
    void (*read)(xr_task *task, const xr_source *source);
} reading;

static void run_reading(xr_task *task, void *data)
{
    const reading *job = data;
    const char *path = xr_path_join(task, "no such folder", job->name);
    job->read(task, xr_path_has_extension(path, ".glb") || xr_path_has_extension(path, ".fbx")
                        ? xr_source_from_binary(task, path, job->bytes, job->size)
                        : xr_source_from_text(task, path, job->bytes, job->size));
}

void read_as_file(const char *name, const uint8_t *data, size_t size,
                  void (*read)(xr_task *task, const xr_source *source))
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xr_arena *arena = xr_arena_create(diagnostics);
    const bool done =
        xr_task_run(arena, diagnostics, run_reading, &(reading){name, (const char *)data, size, read});
    if (!done && diagnostics && xrast_diagnostics_count(diagnostics) == 0) {
        abort();
    }
    xr_arena_destroy(arena);
    xrast_diagnostics_destroy(diagnostics);
}

static void check_model(xr_task *task, const xr_model *model)
{
    for (size_t s = 0; s < model->submesh_count; s++) {
        const xrast_mesh_desc *desc = &model->submeshes[s].desc;
        for (size_t i = 0; i < xr_mesh_index_count(desc); i++) {
            if (desc->indices[i] >= desc->vertex_count) {
                abort();
            }
        }
        xr_mesh_with_tangents(task, desc);
    }
}

void exercise_model(xr_task *task, const xr_source *source)
{
    const xr_model *model = xr_model_parse(task, source, NULL, NULL);
    check_model(task, model);
    if (model->part_count > 0) {
        check_model(task,
                    xr_model_part_mesh(task, model, 0, &(xr_deformation){NULL, (const double[]){0.5}, 1}));
    }
    if (model->clip_count > 0) {
        check_model(task, xr_model_pose(task, model, model->clip_count - 1, 0.75, true));
    }
}

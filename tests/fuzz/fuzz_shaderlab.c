/* The ShaderLab parser, the choice of passes, their state and their programs. */
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "unity/shaderlab/shader.h"

typedef struct input {
    const char *text;
    size_t size;
    xr_pipeline pipeline;
} input;

static void read_shader(xr_task *task, void *data)
{
    const input *given = data;
    /* No folder can have this name, so the search for includes and shaders finds none of the machine's. */
    const xr_shader *shader =
        xr_shader_load_text(task, xr_shader_library_create(task, NULL, 0), "/dev/null/fuzz.shader",
                            xr_string_slice(task, given->text, given->size));
    xr_choose_depth_pass(task, shader, (xr_platform){.pipeline = given->pipeline}, false);
    const xr_technique *technique =
        xr_choose_technique(task, shader, (xr_platform){.pipeline = given->pipeline});
    for (size_t i = 0; i < technique->passes.count; i++) {
        const xr_pass *pass = technique->passes.items[i].pass;
        xr_state_resolve(task, &pass->state, (xr_property_lookup){0});
        if (pass->kind != XR_PASS_GRAB) {
            xr_pass_program(task, pass, &(xr_variant){0});
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xr_arena *arena = xr_arena_create(diagnostics);
    input given = {(const char *)data, size, size % 2 ? XR_PIPELINE_URP : XR_PIPELINE_BUILT_IN};
    xr_task_run(arena, diagnostics, read_shader, &given);
    xr_arena_destroy(arena);
    xrast_diagnostics_destroy(diagnostics);
    return 0;
}

/* Loading and drawing a scene. What follows a 0 byte is an override. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/fuzz.h"
#include "unity/pipeline/scene.h"

enum { WIDTH = 12, HEIGHT = 8, MOST_PIXELS = 1 << 12, MOST_DRAWS = 256 };

static bool has_error(const xrast_diagnostics *diagnostics)
{
    const size_t count = xrast_diagnostics_count(diagnostics);
    return count > 0 && xrast_diagnostics_get(diagnostics, count - 1)->severity == XRAST_SEVERITY_ERROR;
}

/* A scene may rightly ask for a frame that takes longer than the fuzzer waits. */
static bool is_quick(const xrast_scene *scene)
{
    for (size_t i = 0; i < scene->cameras.count; i++) {
        const xrast_rect area = xr_render_texture_area(scene, scene->cameras.items[i].render_texture);
        if (area.width * area.height > MOST_PIXELS) {
            return false;
        }
    }
    return scene->draw_count <= MOST_DRAWS;
}

static void draw(xrast_scene *scene, xrast_diagnostics *diagnostics)
{
    xrast_context *context = xrast_context_create(&(xrast_context_desc){.threads = 1}, diagnostics);
    xrast_target *target = xrast_target_create(WIDTH, HEIGHT, diagnostics);
    xrast_render_desc render = xrast_render_desc_default(scene);
    render.stats = true;
    if (!xrast_scene_render(scene, context, target, &render, diagnostics) && !has_error(diagnostics)) {
        abort();
    }
    for (size_t number = 1; number <= xrast_scene_draw_count(scene); number++) {
        const xrast_scene_draw drawn = xrast_scene_get_draw(scene, number);
        if (drawn.number != number || drawn.stats.fragments_written > drawn.stats.fragments) {
            abort();
        }
    }
    xrast_context_destroy(context);
    xrast_target_destroy(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    const size_t length = size ? strlen(memcpy(text, data, size)) : 0;
    const char *override = length < size ? text + length + 1 : NULL;
    const xrast_scene_desc desc = {.width = WIDTH,
                                   .height = HEIGHT,
                                   .threads = 1,
                                   .overrides = &override,
                                   .override_count = override != NULL};
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene *scene =
        xrast_scene_load_text("tests/fuzz/assets/input.json", text, length, &desc, diagnostics);
    if (!scene && !has_error(diagnostics)) {
        abort();
    }
    if (scene && is_quick(scene)) {
        draw(scene, diagnostics);
    }
    xrast_scene_destroy(scene);
    xrast_diagnostics_destroy(diagnostics);
    free(text);
    return 0;
}

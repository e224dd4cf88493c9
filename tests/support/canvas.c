#include "support/canvas.h"

#include <string.h>

#include "core/adopt.h"

canvas canvas_create(xr_task *task, int backend, int32_t width, int32_t height)
{
    return canvas_in(task, backend, (xrast_target_desc){.width = width, .height = height});
}

canvas canvas_in(xr_task *task, int backend, xrast_target_desc format)
{
    canvas made = {.task = task,
                   .backend = xrast_backend_name((size_t)backend),
                   .context = rig_context(task, backend, 1),
                   .target = xr_adopt_target(task, xrast_target_create_from(&format, task->diagnostics)),
                   .width = format.width,
                   .height = format.height,
                   .draw = xrast_draw_desc_default()};
    made.draw.mesh = rig_cover(task, format.reversed_z ? 0.5F : 0);
    use_bindings(&made, rig_flat_color(task, (const float[]){1, 1, 1, 1}));
    return made;
}

void use_bindings(canvas *on, xrast_bindings *bindings)
{
    on->draw.bindings = on->bindings = bindings;
}

void use_hlsl(canvas *on, const char *source)
{
    use_bindings(on, rig_hlsl(on->task, source));
}

void set_numbers(const canvas *on, const char *name, const float *values, size_t count)
{
    expect(xrast_bindings_set(on->bindings, name, values, count), "there is no uniform '%s'", name);
}

void set_color(const canvas *on, float red, float green, float blue, float alpha)
{
    set_numbers(on, "color", (const float[]){red, green, blue, alpha}, 4);
}

void set_texture(const canvas *on, const char *name, const xrast_texture *texture, xrast_sampler sampler)
{
    expect(xrast_bindings_set_texture(on->bindings, name, texture, sampler), "there is no texture '%s'",
           name);
}

void use_pixel_triangles(canvas *on, const float *corners, size_t triangle_count)
{
    float *positions = XR_NEW_ARRAY(on->task, float, 12 * triangle_count);
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        positions[4 * i] = (float)(2.0 * corners[2 * i] / on->width - 1);
        positions[4 * i + 1] = (float)(1 - 2.0 * corners[2 * i + 1] / on->height);
        positions[4 * i + 3] = 1;
    }
    on->draw.mesh = rig_triangles(on->task, positions, triangle_count);
}

void count_in_stencil(canvas *on)
{
    xrast_state *state = &on->draw.state;
    state->cull = XRAST_CULL_OFF;
    state->depth.compare = XRAST_COMPARE_ALWAYS;
    state->stencil.front.pass = state->stencil.back.pass = XRAST_STENCIL_INCR_WRAP;
}

void queue_draw(const canvas *on)
{
    require(on->task, xrast_draw(on->context, on->target, &on->draw, on->task->diagnostics));
}

void queue_clear(const canvas *on, const xrast_clear_desc *clear)
{
    require(on->task, xrast_clear(on->context, on->target, clear, on->task->diagnostics));
}

void finish(const canvas *on)
{
    require(on->task, xrast_finish(on->context, on->task->diagnostics));
}

void draw_now(const canvas *on)
{
    queue_draw(on);
    finish(on);
}

void clear_now(const canvas *on)
{
    const xrast_clear_desc clear = xrast_clear_desc_default();
    queue_clear(on, &clear);
    finish(on);
}

void assert_stencil_picture(const canvas *on, const char *picture)
{
    const int32_t count = on->width * on->height;
    char *drawn = XR_NEW_ARRAY(on->task, char, (size_t)count + 1);
    for (int32_t i = 0; i < count; i++) {
        const uint8_t stencil = xrast_target_pixel(on->target, i % on->width, i / on->width).stencil;
        drawn[i] = ".123456789+"[stencil < 10 ? stencil : 10];
    }
    ck_assert_msg(strcmp(drawn, picture) == 0, "%s drew\n%s, not\n%s", on->backend, drawn, picture);
}

void assert_color(const canvas *on, int32_t x, int32_t y, int red, int green, int blue, int alpha)
{
    const xrast_pixel pixel = xrast_target_pixel(on->target, x, y);
    const uint8_t *is = pixel.color;
    expect(is[0] == red && is[1] == green && is[2] == blue && is[3] == alpha,
           "%s: pixel (%d, %d) has %s, not the colour (%d, %d, %d, %d)", on->backend, x, y,
           pixel_text(on->task, pixel), red, green, blue, alpha);
}

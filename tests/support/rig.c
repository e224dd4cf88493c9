#include "support/rig.h"

#include <string.h>
#include <xrast/hlsl.h>

#include "base/text.h"

int backend_count(void)
{
    size_t count = 0;
    while (xrast_backend_name(count)) {
        count++;
    }
    return (int)count;
}

void add_backend_test(TCase *tests, const TTest *test)
{
    tcase_add_loop_test(tests, test, 0, backend_count());
}

void require(xr_task *task, bool succeeded)
{
    if (!succeeded) {
        xr_abandon(task);
    }
}

void assert_refused(xr_task *task, bool succeeded, const char *id, const char *part)
{
    const xrast_diagnostic *found = xrast_diagnostics_find(task->diagnostics, id);
    const xrast_diagnostic *first = xrast_diagnostics_get(task->diagnostics, 0);
    ck_assert_msg(!succeeded && found && strstr(found->message, part), "expected %s with \"%s\", but got: %s",
                  id, part, first ? first->message : "no error");
    xrast_diagnostics_clear(task->diagnostics);
}

#define RELEASER(kind)                       \
    static void release_##kind(void *object) \
    {                                        \
        xrast_##kind##_destroy(object);      \
    }

RELEASER(context)
RELEASER(target)
RELEASER(texture)
RELEASER(mesh)
RELEASER(program)
RELEASER(bindings)

static void *own(xr_task *task, void (*release)(void *object), void *object)
{
    require(task, object != NULL);
    xr_defer(task, release, object);
    return object;
}

xrast_context *rig_context(xr_task *task, int backend, uint32_t threads)
{
    xrast_context_desc desc = xrast_context_desc_default();
    desc.backend = xrast_backend_name((size_t)backend);
    desc.threads = threads;
    return own(task, release_context, xrast_context_create(&desc, task->diagnostics));
}

xrast_target *rig_target(xr_task *task, int32_t width, int32_t height)
{
    return own(task, release_target, xrast_target_create(width, height, task->diagnostics));
}

xrast_texture *rig_texture(xr_task *task, const xrast_texture_desc *desc)
{
    return own(task, release_texture, xrast_texture_create(desc, task->diagnostics));
}

xrast_mesh *rig_mesh(xr_task *task, const xrast_mesh_desc *desc)
{
    return own(task, release_mesh, xrast_mesh_create(desc, task->diagnostics));
}

xrast_mesh *rig_triangles(xr_task *task, const float *positions, size_t triangle_count)
{
    const xrast_mesh_desc desc = {
        .vertex_count = 3 * triangle_count, .attributes = {{positions, 4}}, .triangle_count = triangle_count};
    return rig_mesh(task, &desc);
}

xrast_mesh *rig_cover(xr_task *task, float z)
{
    return rig_triangles(task, (const float[]){-1, -1, z, 1, -1, 3, z, 1, 3, -1, z, 1}, 1);
}

xrast_bindings *rig_bindings(xr_task *task, xrast_program *program)
{
    own(task, release_program, program);
    return own(task, release_bindings, xrast_bindings_create(program, task->diagnostics));
}

xrast_bindings *rig_hlsl(xr_task *task, const char *source)
{
    xrast_hlsl_desc desc = xrast_hlsl_desc_default();
    desc.source = source;
    desc.vertex = "vert";
    desc.fragment = "frag";
    return rig_bindings(task, xrast_hlsl_compile(&desc, task->diagnostics));
}

xrast_bindings *rig_flat_color(xr_task *task, const float color[4])
{
    xrast_bindings *bindings = rig_hlsl(task, "float4 color;\n"
                                              "float4 vert(float4 p : POSITION) : SV_Position { return p; }\n"
                                              "float4 frag() : SV_Target { return color; }\n");
    ck_assert(xrast_bindings_set(bindings, "color", color, 4));
    return bindings;
}

xr_builder *rig_fragment_builder(xr_task *task)
{
    xr_builder *builder = xr_builder_create(task);
    xr_value position[4];
    for (uint32_t i = 0; i < 4; i++) {
        position[i] = xr_input(builder, 4 * XRAST_ATTRIBUTE_POSITION + i);
    }
    xr_output(builder, XR_OUTPUT_POSITION, position, 4);
    xr_builder_begin_fragment(builder);
    return builder;
}

void output_word(xr_builder *builder, xr_value word)
{
    xr_value color[4];
    for (uint32_t i = 0; i < 4; i++) {
        xr_value byte = xr_emit2(builder, XR_OP_UINT_SHIFT_RIGHT, word, xr_constant_bits(builder, 8 * i));
        byte = xr_emit2(builder, XR_OP_AND, byte, xr_constant_bits(builder, 255));
        byte = xr_emit1(builder, XR_OP_INT_TO_FLOAT, byte);
        color[i] = xr_emit2(builder, XR_OP_DIV, byte, xr_constant(builder, 255));
    }
    xr_output(builder, XR_OUTPUT_COLOR, color, 4);
}

uint32_t pixel_word(const xrast_target *target, int32_t x, int32_t y)
{
    const uint8_t *color =
        xrast_target_color(target) + 4 * ((size_t)y * (size_t)xrast_target_width(target) + (size_t)x);
    return color[0] | (uint32_t)color[1] << 8 | (uint32_t)color[2] << 16 | (uint32_t)color[3] << 24;
}

void rig_draw(xr_task *task, xrast_context *context, xrast_target *target, const xrast_draw_desc *draw)
{
    require(task, xrast_draw(context, target, draw, task->diagnostics));
    require(task, xrast_finish(context, task->diagnostics));
}

bool same_pixel(xrast_pixel a, xrast_pixel b)
{
    return memcmp(a.color, b.color, sizeof a.color) == 0 && memcmp(a.half, b.half, sizeof a.half) == 0 &&
           a.depth == b.depth && a.stencil == b.stencil;
}

const char *pixel_text(xr_task *task, xrast_pixel pixel)
{
    const uint16_t *half = pixel.half;
    return xr_format(
        task, "colour (%u, %u, %u, %u)%s, depth %u, stencil %u", pixel.color[0], pixel.color[1],
        pixel.color[2], pixel.color[3],
        half[0] | half[1] | half[2] | half[3]
            ? xr_format(task, " from halves %04X %04X %04X %04X", half[0], half[1], half[2], half[3])
            : "",
        pixel.depth, pixel.stencil);
}

/* Each sample, and then the pixel that they resolve to. */
static xrast_pixel sample_or_pixel(const xrast_target *target, int32_t x, int32_t y, uint32_t sample,
                                   uint32_t samples)
{
    xrast_pixel value =
        sample < samples ? xrast_target_sample(target, x, y, sample) : xrast_target_pixel(target, x, y);
    if (sample == samples && xrast_target_color(target)) {
        memcpy(value.color, xrast_target_color(target) + 4 * (size_t)(y * xrast_target_width(target) + x), 4);
    }
    return value;
}

const char *first_difference(xr_task *task, const xrast_target *actual, const xrast_target *expected)
{
    const xrast_target_desc desc = xrast_target_describe(expected);
    const uint32_t count = desc.samples + (desc.samples > 1 || desc.color == XRAST_COLOR_RGBA16F);
    for (int32_t y = 0; y < desc.height; y++) {
        for (int32_t x = 0; x < desc.width; x++) {
            for (uint32_t sample = 0; sample < count; sample++) {
                const xrast_pixel is = sample_or_pixel(actual, x, y, sample, desc.samples);
                const xrast_pixel wanted = sample_or_pixel(expected, x, y, sample, desc.samples);
                if (!same_pixel(is, wanted)) {
                    return xr_format(task, "pixel (%d, %d), sample %u of %u, in %dx%d %s %s%s has %s, not %s",
                                     x, y, sample, desc.samples, desc.width, desc.height,
                                     xrast_color_format_name(desc.color), xrast_depth_format_name(desc.depth),
                                     desc.reversed_z ? " reversed" : "", pixel_text(task, is),
                                     pixel_text(task, wanted));
                }
            }
        }
    }
    return NULL;
}

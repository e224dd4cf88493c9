/* Multisampling, the depth formats, depth-only targets, and copies from each, by values worked out by hand.
 */
#include "support/canvas.h"

const char suite_name[] = "formats and samples";

static uint32_t samples_with_stencil(const canvas *on, int32_t x, int32_t y)
{
    uint32_t bits = 0;
    for (uint32_t sample = 0; sample < XRAST_MAX_SAMPLES; sample++) {
        bits |= (uint32_t)(xrast_target_sample(on->target, x, y, sample).stencil != 0) << sample;
    }
    return bits;
}

/* All of one pixel that is left of an edge at x. */
static void cover_left_of(canvas *on, float x)
{
    use_pixel_triangles(on, (const float[]){x, -4, x, 4, -6, 0}, 1);
}

TASK_TEST(an_edge_is_resolved_from_the_samples_inside_it)
{
    static const struct {
        uint32_t samples, covered;
    } halves[] = {{2, 0x2}, {4, 0x5}, {8, 0x3A}};
    for (size_t i = 0; i < XR_COUNT(halves); i++) {
        canvas on =
            canvas_in(task, _i, (xrast_target_desc){.width = 1, .height = 1, .samples = halves[i].samples});
        xrast_draw_stats stats = {0};
        on.draw.stats = &stats;
        count_in_stencil(&on);
        cover_left_of(&on, 0.5F);
        draw_now(&on);
        ck_assert_uint_eq(samples_with_stencil(&on, 0, 0), halves[i].covered);
        ck_assert_uint_eq(xrast_target_color(on.target)[0], 127);
        ck_assert(xrast_target_pixel(on.target, 0, 0).stencil == 1 && stats.fragments == 1 &&
                  stats.fragments_written == 1);
    }
}

/* Half the light is byte 188, not 128. */
TASK_TEST(srgb_and_shown_halves_are_resolved_as_light)
{
    static const xrast_target_desc formats[] = {
        {.width = 1, .height = 1, .samples = 4, .color = XRAST_COLOR_SRGB8_A8},
        {.width = 1, .height = 1, .samples = 4, .color = XRAST_COLOR_RGBA16F, .shows_srgb = true}};
    for (size_t i = 0; i < XR_COUNT(formats); i++) {
        canvas on = canvas_in(task, _i, formats[i]);
        cover_left_of(&on, 0.5F);
        draw_now(&on);
        ck_assert_uint_eq(xrast_target_color(on.target)[0], 188);
    }
}

TASK_TEST(alpha_keeps_the_samples_whose_thresholds_it_reaches)
{
    static const uint8_t thresholds[][4][8] = {
        {{1, 5}, {7, 3}, {8, 4}, {2, 6}},
        {{5, 9, 13, 1}, {7, 11, 15, 3}, {8, 12, 16, 4}, {6, 10, 14, 2}},
        {{25, 17, 21, 13, 5, 29, 1, 9},
         {19, 31, 27, 7, 15, 23, 11, 3},
         {32, 20, 24, 12, 4, 28, 8, 16},
         {18, 26, 30, 2, 10, 22, 14, 6}}};
    for (uint32_t i = 0; i < XR_COUNT(thresholds); i++) {
        const uint32_t samples = 2U << i;
        canvas on = canvas_in(task, _i, (xrast_target_desc){.width = 512, .height = 2, .samples = samples});
        use_hlsl(&on, PLAIN_VERTEX
                 "float4 frag(float4 p : SV_Position) : SV_Target { return floor(p.x / 2) / 255; }");
        count_in_stencil(&on);
        on.draw.state.alpha_to_coverage = true;
        on.draw.state.blend.write_mask = 0;
        draw_now(&on);
        for (uint32_t k = 0; k < 1024 * samples; k++) {
            const uint32_t x = k % 512, y = k / 512 % 2, sample = k / 1024;
            const bool kept = (x / 2 * 4 * samples + 128) / 256 >= thresholds[i][2 * y + x % 2][sample];
            expect(xrast_target_sample(on.target, (int32_t)x, (int32_t)y, sample).stencil == kept,
                   "%s: alpha %u, sample %u of %u", on.backend, x / 2, sample, samples);
        }
    }
}

/* As a plain byte this alpha is 183, which is level 11 of 16. As an sRGB target's it is 184, and level 12. */
TASK_TEST(alpha_to_coverage_takes_alpha_as_the_target_stores_it)
{
    for (int srgb = 0; srgb < 2; srgb++) {
        canvas on = canvas_in(task, _i, (xrast_target_desc){.width = 2, .height = 2, .samples = 4});
        count_in_stencil(&on);
        set_color(&on, 1, 1, 1, 0.7196F);
        on.draw.state.alpha_to_coverage = true;
        on.draw.state.blend.srgb = srgb;
        draw_now(&on);
        ck_assert_int_eq(xrast_target_sample(on.target, 0, 1, 1).stencil, srgb);
    }
}

TASK_TEST(with_one_sample_alpha_to_coverage_cuts_at_one_half)
{
    canvas on = canvas_create(task, _i, 2, 1);
    use_hlsl(&on, PLAIN_VERTEX
             "float4 frag(float4 p : SV_Position) : SV_Target { return p.x < 1 ? 0.499 : 0.5; }");
    count_in_stencil(&on);
    on.draw.state.alpha_to_coverage = true;
    draw_now(&on);
    assert_stencil_picture(&on, ".1");
}

/* Samples 0 and 2 are covered. The first fails the depth test, but still counts, and is at x = 6/16. */
TASK_TEST(a_shader_sees_its_coverage_and_centroid_and_can_drop_samples)
{
    canvas on = canvas_in(task, _i, (xrast_target_desc){.width = 1, .height = 1, .samples = 4});
    use_hlsl(&on,
             "float4 vert(float4 p : POSITION, out float a : A, out centroid float b : B) : SV_Position {\n"
             "    a = b = p.x * 0.5 + 0.5;\n"
             "    return p;\n"
             "}\n"
             "float4 frag(float a : A, centroid float b : B, uint covered : SV_Coverage) : SV_Target {\n"
             "    return float4(round(a * 16), round(b * 16), covered, 0) / 255;\n"
             "}\n");
    xrast_target_set_sample(on.target, 0, 0, 0, (xrast_pixel){0});
    cover_left_of(&on, 0.45F);
    draw_now(&on);
    ck_assert_mem_eq(xrast_target_sample(on.target, 0, 0, 2).color, ((const uint8_t[]){8, 6, 5, 0}), 4);

    use_hlsl(&on,
             PLAIN_VERTEX "float4 frag(out uint kept : SV_Coverage) : SV_Target { kept = 6; return 1; }");
    count_in_stencil(&on);
    draw_now(&on);
    ck_assert_uint_eq(samples_with_stencil(&on, 0, 0), 4);
}

/* Each draws at a depth of 0.5, and then again with an offset of four units. */
TASK_TEST(each_depth_format_stores_offsets_and_clears_in_its_own_terms)
{
    static const struct {
        xrast_depth_format format;
        bool reversed;
        uint32_t farthest, half, offset;
    } cases[] = {
        {XRAST_DEPTH_24_STENCIL_8, true, 0, 0x800000, 0x7FFFF8},
        {XRAST_DEPTH_16, false, 0xFFFF, 0x8000, 0x8008},
        {XRAST_DEPTH_16, true, 0, 0x8000, 0x7FF8},
        {XRAST_DEPTH_FLOAT_STENCIL_8, false, 0x3F800000, 0x3F000000, 0x3F000008},
        {XRAST_DEPTH_FLOAT_STENCIL_8, true, 0, 0x3F000000, 0x3EFFFFF0},
    };
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        const xrast_target_desc format = {
            .width = 1, .height = 1, .depth = cases[i].format, .reversed_z = cases[i].reversed};
        canvas on = canvas_in(task, _i, format);
        draw_now(&on);
        ck_assert_uint_eq(xrast_target_pixel(on.target, 0, 0).depth, cases[i].half);
        on.draw.state.depth.compare = XRAST_COMPARE_GREATER;
        on.draw.state.depth.offset_units = 4;
        draw_now(&on);
        ck_assert_uint_eq(xrast_target_pixel(on.target, 0, 0).depth, cases[i].offset);
        ck_assert(xrast_depth_is_nearer(&format, cases[i].half, cases[i].offset));
        clear_now(&on);
        ck_assert(xrast_target_pixel(on.target, 0, 0).depth == cases[i].farthest &&
                  xrast_depth_far(&format) == cases[i].farthest);
    }
}

TASK_TEST(without_a_stencil_buffer_its_test_always_passes)
{
    canvas on = canvas_in(task, _i, (xrast_target_desc){.width = 1, .height = 1, .depth = XRAST_DEPTH_16});
    queue_clear(&on, &(xrast_clear_desc){.stencil = 9});
    on.draw.state.stencil.front = (xrast_stencil_face){XRAST_COMPARE_NEVER, XRAST_STENCIL_INVERT,
                                                       XRAST_STENCIL_INVERT, XRAST_STENCIL_INVERT};
    draw_now(&on);
    assert_color(&on, 0, 0, 255, 255, 255, 255);
    assert_stencil_picture(&on, ".");
}

/* Copies the one pixel to a texture, and draws that to halves. */
static void assert_copy(const canvas *from, int backend, xrast_texel_format format, float red)
{
    xrast_texture *texture = rig_texture(
        from->task, &(xrast_texture_desc){.width = 1, .height = 1, .layers = 1, .format = format});
    require(from->task, xrast_copy(from->context, from->target, 0, 0, texture, from->task->diagnostics));
    canvas on = canvas_in(from->task, backend,
                          (xrast_target_desc){.width = 1, .height = 1, .color = XRAST_COLOR_RGBA16F});
    use_hlsl(&on, PLAIN_VERTEX "sampler2D image; float4 frag() : SV_Target { return tex2D(image, 0.5); }");
    set_texture(&on, "image", texture, xrast_sampler_default());
    draw_now(&on);
    uint16_t halves[4];
    xrast_target_read_half(on.target, halves);
    ck_assert_float_eq_tol(xrast_half_to_float(halves[0]), red, red / 100);
}

TASK_TEST(copies_convert_between_formats)
{
    static const struct {
        xrast_color_format from;
        xrast_texel_format to;
        float drawn, read;
    } copies[] = {
        {XRAST_COLOR_RGBA16F, XRAST_TEXEL_RGBA16F, 300, 300},
        {XRAST_COLOR_RGBA16F, XRAST_TEXEL_RGBA8, 300, 1},
        {XRAST_COLOR_RGBA16F, XRAST_TEXEL_SRGB8_A8, 0.2F, 0.2F},
        {XRAST_COLOR_SRGB8_A8, XRAST_TEXEL_RGBA16F, 0.2F, 0.2F},
        {XRAST_COLOR_SRGB8_A8, XRAST_TEXEL_RGBA8, 0.2F, 0.485F},
        {XRAST_COLOR_RGBA8, XRAST_TEXEL_RGBA16F, 0.2F, 0.2F},
        {XRAST_COLOR_NONE, XRAST_TEXEL_FLOAT, 1, 0.5F},
    };
    for (size_t i = 0; i < XR_COUNT(copies); i++) {
        const canvas on = canvas_in(
            task, _i, (xrast_target_desc){.width = 1, .height = 1, .color = copies[i].from, .samples = 2});
        set_color(&on, copies[i].drawn, 0, 0, 1);
        queue_draw(&on);
        assert_copy(&on, _i, copies[i].to, copies[i].read);
    }
}

TASK_TEST(a_copy_of_depth_takes_the_farthest_sample)
{
    canvas on = canvas_in(task, _i,
                          (xrast_target_desc){.width = 1,
                                              .height = 1,
                                              .color = XRAST_COLOR_NONE,
                                              .depth = XRAST_DEPTH_FLOAT_STENCIL_8,
                                              .reversed_z = true,
                                              .samples = 4});
    draw_now(&on);
    xrast_target_set_sample(on.target, 0, 0, 3, (xrast_pixel){.depth = 0x3E800000});
    assert_copy(&on, _i, XRAST_TEXEL_FLOAT, 0.25F);
    ck_assert_ptr_null(xrast_target_color(on.target));
    xrast_texture *color = rig_texture(task, &(xrast_texture_desc){.width = 1, .height = 1, .layers = 1});
    assert_refused(task, xrast_copy(on.context, on.target, 0, 0, color, task->diagnostics), "bad-argument",
                   "depth-only");
}

TASK_TEST(a_target_that_cannot_be_is_refused_by_name)
{
    static const struct {
        xrast_target_desc desc;
        const char *id, *part;
    } refused[] = {
        {{.width = 16384, .height = 8192, .samples = 8},
         "bad-size",
         "16384x8192 with 8 samples of rgba8 and d24s8 needs 8712 MiB"},
        {{.width = 1, .height = 1, .samples = 3}, "bad-argument", "1, 2, 4 or 8 samples, not 3"},
        {{.width = 1, .height = 1, .samples = 16}, "bad-argument", "not 16"},
        {{.width = 1, .height = 1, .color = (xrast_color_format)4}, "bad-argument", "colour format"},
        {{.width = 1, .height = 1, .depth = (xrast_depth_format)3}, "bad-argument", "depth format"},
    };
    for (size_t i = 0; i < XR_COUNT(refused); i++) {
        assert_refused(task, xrast_target_create_from(&refused[i].desc, task->diagnostics), refused[i].id,
                       refused[i].part);
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, an_edge_is_resolved_from_the_samples_inside_it);
    add_backend_test(tests, srgb_and_shown_halves_are_resolved_as_light);
    add_backend_test(tests, alpha_keeps_the_samples_whose_thresholds_it_reaches);
    add_backend_test(tests, alpha_to_coverage_takes_alpha_as_the_target_stores_it);
    add_backend_test(tests, with_one_sample_alpha_to_coverage_cuts_at_one_half);
    add_backend_test(tests, a_shader_sees_its_coverage_and_centroid_and_can_drop_samples);
    add_backend_test(tests, each_depth_format_stores_offsets_and_clears_in_its_own_terms);
    add_backend_test(tests, without_a_stencil_buffer_its_test_always_passes);
    add_backend_test(tests, copies_convert_between_formats);
    add_backend_test(tests, a_copy_of_depth_takes_the_farthest_sample);
    tcase_add_test(tests, a_target_that_cannot_be_is_refused_by_name);
}

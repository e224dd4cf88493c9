/* Textures of each kind and format, and copies into them. */
#include <math.h>

#include "base/text.h"
#include "core/adopt.h"
#include "support/canvas.h"

const char suite_name[] = "textures";

static const xrast_sampler point = {XRAST_FILTER_POINT, XRAST_WRAP_REPEAT};

/* Red tells a texel's place in memory: 10, 20, 30 and so on. */
static xrast_texture *numbered(xr_task *task, int32_t width, int32_t height, int32_t layers)
{
    uint8_t *texels = XR_NEW_ARRAY(task, uint8_t, (size_t)(4 * width * height * layers));
    for (int32_t i = 0; i < width * height * layers; i++) {
        texels[4 * i] = (uint8_t)(10 * i + 10);
    }
    return rig_texture(task, &(xrast_texture_desc){width, height, layers, XRAST_TEXEL_RGBA8, true, texels});
}

/* The expression reads `picture` at `at`. The pixel's own place keeps that from being known beforehand. */
static void use_lookup(canvas *on, const char *type, const char *expression)
{
    use_hlsl(on, xr_format(on->task,
                           PLAIN_VERTEX "%s picture; SamplerState samplerpicture; float4 place;\n"
                                        "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                                        "    float4 at = p.x > 0 ? place : 0;\n"
                                        "    return %s;\n"
                                        "}\n",
                           type, expression));
}

static int red_at(const canvas *on, float u, float v, float w)
{
    set_numbers(on, "place", (const float[]){u, v, w}, 3);
    draw_now(on);
    return xrast_target_pixel(on->target, 0, 0).color[0];
}

TASK_TEST(the_first_row_in_memory_is_the_top)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "sampler2D", "tex2D(picture, at.xy)");
    set_texture(&on, "picture", numbered(task, 2, 2, 1), point);
    ck_assert_int_eq(red_at(&on, 0.25F, 0.75F, 0), 10);
    ck_assert_int_eq(red_at(&on, 0.75F, 0.75F, 0), 20);
    ck_assert_int_eq(red_at(&on, 0.25F, 0.25F, 0), 30);
    set_texture(&on, "picture", numbered(task, 2, 2, 1), xrast_sampler_default());
    ck_assert_int_eq(red_at(&on, 0.5F, 0.5F, 0), 25);
}

TASK_TEST(coordinates_that_are_not_finite_or_huge_read_an_edge)
{
    static const float places[] = {NAN, -INFINITY, INFINITY, 1e30F};
    static const int reds[2][3][4] = {{{10, 10, 10, 10}, {10, 10, 30, 30}, {10, 10, 10, 10}},
                                      {{20, 20, 20, 20}, {10, 10, 30, 30}, {10, 10, 10, 10}}};
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "sampler2D", "tex2Dlod(picture, at)");
    for (int i = 0; i < 2 * 3 * 4; i++) {
        set_texture(&on, "picture", numbered(task, 3, 1, 1),
                    (xrast_sampler){(xrast_filter)(i / 12), (xrast_wrap)(i / 4 % 3)});
        ck_assert_int_eq(red_at(&on, places[i % 4], 0.5F, 0), reds[i / 12][i / 4 % 3][i % 4]);
    }
}

TASK_TEST(the_longest_textures_reach_their_last_texel)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "sampler2D", "tex2Dlod(picture, at)");
    const float last = 1 - 0.5F / XRAST_MAX_SIDE;
    set_texture(&on, "picture", numbered(task, XRAST_MAX_SIDE, 1, 1), xrast_sampler_default());
    ck_assert_int_eq(red_at(&on, last - 1.0F / XRAST_MAX_SIDE, 0, 0), 246);
    set_texture(&on, "picture", numbered(task, 1, XRAST_MAX_SIDE, 1), xrast_sampler_default());
    ck_assert_int_eq(red_at(&on, 0, last, 0), 10);
}

TASK_TEST(an_array_takes_the_nearest_layer_that_it_has)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "Texture2DArray", "picture.Sample(samplerpicture, at.xyz)");
    set_texture(&on, "picture", numbered(task, 1, 1, 4), xrast_sampler_default());
    ck_assert_int_eq(red_at(&on, 0, 0, -5), 10);
    ck_assert_int_eq(red_at(&on, 0, 0, 0.6F), 20);
    ck_assert_int_eq(red_at(&on, 0, 0, 2.5F), 30);
    ck_assert_int_eq(red_at(&on, 0, 0, 99), 40);
}

TASK_TEST(a_volume_filters_and_wraps_between_its_slices)
{
    static const struct {
        xrast_sampler sampler;
        float w;
        int red;
    } cases[] = {
        {{XRAST_FILTER_POINT, XRAST_WRAP_REPEAT}, 0.49F, 20},
        {{XRAST_FILTER_POINT, XRAST_WRAP_REPEAT}, -0.1F, 40},
        {{XRAST_FILTER_POINT, XRAST_WRAP_MIRROR}, 1.3F, 30},
        {{XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT}, 0.425F, 22},
        {{XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT}, 0, 25},
        {{XRAST_FILTER_BILINEAR, XRAST_WRAP_CLAMP}, 0, 10},
        {{XRAST_FILTER_BILINEAR, XRAST_WRAP_MIRROR}, -0.25F, 15},
    };
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "sampler3D", "tex3D(picture, at.xyz)");
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        set_texture(&on, "picture", numbered(task, 1, 1, 4), cases[i].sampler);
        ck_assert_int_eq(red_at(&on, 0, 0, cases[i].w), cases[i].red);
    }
}

/* Direct3D's layout: toward each face in turn, the direction of its top right texel. */
TASK_TEST(a_cube_has_its_faces_in_the_customary_order_and_way_up)
{
    static const float directions[6][3] = {{1, 0.9F, -0.9F}, {-1, 0.9F, 0.9F}, {0.9F, 1, -0.9F},
                                           {0.9F, -1, 0.9F}, {0.9F, 0.9F, 1},  {-0.9F, 0.9F, -1}};
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "samplerCUBE", "texCUBE(picture, at.xyz)");
    set_texture(&on, "picture", numbered(task, 2, 2, 6), xrast_sampler_default());
    for (int face = 0; face < 6; face++) {
        const float *to = directions[face];
        ck_assert_int_eq(red_at(&on, 3 * to[0], 3 * to[1], 3 * to[2]), 40 * face + 20);
    }
    ck_assert_int_eq(red_at(&on, 1, 1, 1), 40 * 4 + 20);
    ck_assert_int_eq(red_at(&on, 1, 1, -0.9F), 40 * 2 + 20);
}

/* On the face +Z, a change of 1 in x is one of the two texels. Its top right texel is 180, and its mean 185.
 */
TASK_TEST(a_cube_takes_its_level_from_the_change_on_the_face)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "samplerCUBE", "texCUBE(picture, float3(0.5, 0.5, 1) + at.xyz * (p.x - 0.5))");
    set_texture(&on, "picture", numbered(task, 2, 2, 6), point);
    ck_assert_int_eq(red_at(&on, 1.3F, 0, 0), 180);
    ck_assert_int_eq(red_at(&on, 1.5F, 0, 0), 185);
    ck_assert_int_eq(red_at(&on, 5, 5, 10), 180);
}

TASK_TEST(a_float_texture_is_never_filtered)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "sampler2D", "tex2Dlod(picture, float4(at.xy, 0, 1)) * float4(0.001, 1, 1, 1)");
    const xrast_texture_desc desc = {2, 1, 1, XRAST_TEXEL_FLOAT, true, (const float[]){200, 800}};
    set_texture(&on, "picture", rig_texture(task, &desc),
                (xrast_sampler){XRAST_FILTER_TRILINEAR, XRAST_WRAP_CLAMP});
    ck_assert_int_eq(red_at(&on, 0.49F, 0, 0), 51);
    ck_assert_int_eq(red_at(&on, 0.5F, 0, 0), 204);
    assert_color(&on, 0, 0, 204, 0, 0, 255);
}

TASK_TEST(no_texture_is_grey_and_no_texels_are_zeros)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_lookup(&on, "sampler2D", "tex2D(picture, at.xy)");
    draw_now(&on);
    assert_color(&on, 0, 0, 128, 128, 128, 255);
    xrast_texture_desc desc = xrast_texture_desc_default();
    desc.width = desc.height = 3;
    set_texture(&on, "picture", rig_texture(task, &desc), xrast_sampler_default());
    draw_now(&on);
    assert_color(&on, 0, 0, 0, 0, 0, 0);
    set_texture(&on, "picture", NULL, point);
    ck_assert_int_eq(red_at(&on, 0, 0, 0), 128);
}

/* The draw before the second copy must still see the first. */
TASK_TEST(a_copy_takes_its_area_as_it_is_at_that_command)
{
    canvas on = canvas_create(task, _i, 4, 3);
    xrast_texture *copy = numbered(task, 2, 2, 1);
    queue_clear(&on,
                &(xrast_clear_desc){.buffers = XRAST_BUFFER_COLOR, .area = {3, 1, 1, 1}, .color = {0.8F}});
    ck_assert(xrast_copy(on.context, on.target, 2, 1, copy, NULL));
    use_lookup(&on, "sampler2D", "tex2Dlod(picture, at.xyzz)");
    set_texture(&on, "picture", copy, point);
    set_numbers(&on, "place", (const float[]){0.75F, 0.75F}, 2);
    on.draw.viewport = (xrast_rect){0, 0, 1, 1};
    queue_draw(&on);
    ck_assert(xrast_copy(on.context, on.target, 0, 0, copy, NULL));
    finish(&on);
    assert_color(&on, 0, 0, 204, 0, 0, 0);
    ck_assert_int_eq(red_at(&on, 0.75F, 0.75F, 0), 0);
    ck_assert_int_eq(red_at(&on, 0.75F, 0.75F, 1), 51);
}

TASK_TEST(an_update_changes_later_draws_but_no_earlier_one_and_no_clone)
{
    canvas on = canvas_create(task, _i, 1, 1);
    xrast_texture *texture = numbered(task, 2, 2, 1);
    const xrast_texture *clone = xr_adopt_texture(task, xrast_texture_clone(texture, NULL));
    use_lookup(&on, "sampler2D", "tex2Dlod(picture, at.xyzz)");
    set_texture(&on, "picture", texture, point);
    set_numbers(&on, "place", (const float[]){0.75F, 0.25F}, 2);
    queue_draw(&on);
    ck_assert(xrast_texture_update(on.context, texture, 0, (xrast_rect){1, 1, 1, 1}, (const uint8_t[4]){200},
                                   NULL));
    assert_color(&on, 0, 0, 40, 0, 0, 0);
    ck_assert_int_eq(red_at(&on, 0.75F, 0.25F, 0), 200);
    ck_assert_int_eq(red_at(&on, 0.25F, 0.25F, 0), 30);
    ck_assert_int_eq(red_at(&on, 0.25F, 0.25F, 1), (10 + 20 + 30 + 200) / 4);
    ck_assert(
        xrast_texture_update(on.context, texture, 0, (xrast_rect){0}, (const uint8_t[16]){[8] = 7}, NULL));
    ck_assert_int_eq(red_at(&on, 0.25F, 0.25F, 0), 7);
    set_texture(&on, "picture", clone, point);
    ck_assert_int_eq(red_at(&on, 0.75F, 0.25F, 0), 40);
}

TASK_TEST(an_update_that_does_not_fit_is_refused)
{
    static const xrast_rect areas[] = {
        {-1, 0, 1, 1}, {0, 2, 1, 1}, {1, 0, 2, 1}, {0, 1, 1, INT32_MAX}, {1, 1, 0, 0}};
    const canvas on = canvas_create(task, 0, 1, 1);
    xrast_texture *texture = numbered(task, 2, 2, 1);
    for (size_t i = 0; i < XR_COUNT(areas); i++) {
        assert_refused(task, xrast_texture_update(on.context, texture, 0, areas[i], "", task->diagnostics),
                       "bad-argument", "does not fit");
    }
    assert_refused(task, xrast_texture_update(on.context, texture, 1, (xrast_rect){0}, "", task->diagnostics),
                   "bad-argument", "layer 1");
    assert_refused(task, xrast_texture_update(on.context, NULL, 0, (xrast_rect){0}, "", task->diagnostics),
                   "null-argument", "texture");
}

TASK_TEST(a_copy_to_a_float_texture_takes_depth)
{
    canvas on = canvas_create(task, _i, 1, 2);
    xrast_texture *copy = rig_texture(task, &(xrast_texture_desc){1, 2, 1, XRAST_TEXEL_FLOAT, false, NULL});
    xrast_target_set_pixel(on.target, 0, 1, (xrast_pixel){.depth = XRAST_DEPTH_MAX / 5, .stencil = 255});
    ck_assert(xrast_copy(on.context, on.target, 0, 0, copy, NULL));
    use_lookup(&on, "sampler2D", "tex2D(picture, at.xy).r == at.z");
    set_texture(&on, "picture", copy, point);
    ck_assert_int_eq(red_at(&on, 0, 0.25F, 0.2F), 255);
    ck_assert_int_eq(red_at(&on, 0, 0.75F, 1), 255);
}

TASK_TEST(a_copy_that_does_not_fit_is_refused)
{
    static const int32_t cases[][3] = {{-1, 0, 1}, {0, -1, 1},        {2, 0, 1},
                                       {0, 2, 1},  {INT32_MAX, 0, 1}, {0, 0, 2}};
    const canvas on = canvas_create(task, _i, 3, 3);
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        xrast_texture *texture = numbered(task, 2, 2, cases[i][2]);
        assert_refused(
            task, xrast_copy(on.context, on.target, cases[i][0], cases[i][1], texture, task->diagnostics),
            "bad-argument", "fits the target");
    }
}

TASK_TEST(a_texture_out_of_range_is_refused)
{
    static const int32_t shapes[][3] = {
        {0, 1, 1},  {1, -1, 1},   {XRAST_MAX_SIDE + 1, 1, 1},         {1, XRAST_MAX_SIDE + 1, 1},
        {1, 1, -1}, {1, 1, 2049}, {XRAST_MAX_SIDE, XRAST_MAX_SIDE, 2}};
    for (size_t i = 0; i < XR_COUNT(shapes); i++) {
        const xrast_texture_desc desc = {shapes[i][0],      shapes[i][1], shapes[i][2],
                                         XRAST_TEXEL_RGBA8, true,         NULL};
        assert_refused(task, xrast_texture_create(&desc, task->diagnostics), "bad-size", "the limits are");
    }
    const xrast_texture_desc desc = {1, 1, 1, (xrast_texel_format)9, true, NULL};
    assert_refused(task, xrast_texture_create(&desc, task->diagnostics), "bad-argument", "texel format");
    assert_refused(task, xrast_texture_create(NULL, task->diagnostics), "null-argument", "desc");
    assert_refused(task, xrast_texture_clone(NULL, task->diagnostics), "null-argument", "texture");
    ck_assert_int_eq(xrast_texture_describe(NULL).width, 0);
    xrast_texture_destroy(NULL);
}

TASK_TEST(a_texture_describes_itself_without_its_texels)
{
    const xrast_texture_desc desc = xrast_texture_describe(numbered(task, 3, 2, 4));
    ck_assert(desc.width == 3 && desc.height == 2 && desc.layers == 4 && desc.mipmaps && !desc.texels);
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, the_first_row_in_memory_is_the_top);
    add_backend_test(tests, coordinates_that_are_not_finite_or_huge_read_an_edge);
    add_backend_test(tests, the_longest_textures_reach_their_last_texel);
    add_backend_test(tests, an_array_takes_the_nearest_layer_that_it_has);
    add_backend_test(tests, a_volume_filters_and_wraps_between_its_slices);
    add_backend_test(tests, a_cube_has_its_faces_in_the_customary_order_and_way_up);
    add_backend_test(tests, a_cube_takes_its_level_from_the_change_on_the_face);
    add_backend_test(tests, a_float_texture_is_never_filtered);
    add_backend_test(tests, no_texture_is_grey_and_no_texels_are_zeros);
    add_backend_test(tests, a_copy_takes_its_area_as_it_is_at_that_command);
    add_backend_test(tests, an_update_changes_later_draws_but_no_earlier_one_and_no_clone);
    tcase_add_test(tests, an_update_that_does_not_fit_is_refused);
    add_backend_test(tests, a_copy_to_a_float_texture_takes_depth);
    add_backend_test(tests, a_copy_that_does_not_fit_is_refused);
    tcase_add_test(tests, a_texture_out_of_range_is_refused);
    tcase_add_test(tests, a_texture_describes_itself_without_its_texels);
}

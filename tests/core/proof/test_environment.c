/* The bytes depend on neither the calling program's floating-point mode nor its locale. */
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>
#include <xrast/scene.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "base/text.h"
#include "core/adopt.h"
#include "core/texture/texture.h"
#include "support/command.h"
#include "support/lanes.h"
#include "support/random_frame.h"
#include "support/scratch.h"

const char suite_name[] = "the caller's environment";

typedef enum float_mode { UPWARD, DOWNWARD, TOWARD_ZERO, FLUSHING, TRAPPING, MODE_COUNT } float_mode;

static void flush_denormals(void)
{
#if defined(__SSE__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#endif
}

static void enter(float_mode mode)
{
    static const int roundings[MODE_COUNT] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST,
                                              FE_TONEAREST};
    fesetround(roundings[mode]);
    if (mode == FLUSHING) {
        flush_denormals();
    }
#ifdef __GLIBC__
    if (mode == TRAPPING) {
        feclearexcept(FE_ALL_EXCEPT);
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    }
#endif
}

/* Differs between the rounding modes, and when denormals are flushed. */
static double probe_mode(void)
{
    volatile float one = 1;
    volatile float least = FLT_MIN;
    volatile float parts[] = {one / 3, -one / 3, one / 7, least / 2 * 0x1p126F};
    return (double)parts[0] + 2.0 * parts[1] + 8.0 * parts[2] + parts[3];
}

static void destroy_scene(void *scene)
{
    xrast_scene_destroy(scene);
}

static xrast_target *draw_scene(xr_task *task, const char *path)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = 96;
    desc.height = 54;
    xrast_scene *scene = xrast_scene_load(path, &desc, task->diagnostics);
    require(task, scene != NULL);
    xr_defer(task, destroy_scene, scene);
    xrast_target *target = rig_target(task, desc.width, desc.height);
    require(task, xrast_scene_render(scene, rig_context(task, backend_count() - 1, 2), target, NULL,
                                     task->diagnostics));
    return target;
}

static void assert_same(xr_task *task, const xrast_target *actual, const xrast_target *expected)
{
    const char *difference = first_difference(task, actual, expected);
    ck_assert_msg(!difference, "%s", difference);
}

TASK_TEST(a_scene_ignores_the_float_mode_and_leaves_it_as_it_was)
{
    const char *path = "scenes/xray/two-pass.json";
    const xrast_target *expected = draw_scene(task, path);
    enter((float_mode)_i);
    const double mode = probe_mode();
    const xrast_target *actual = draw_scene(task, path);
    ck_assert(probe_mode() == mode);
    assert_same(task, actual, expected);
}

TASK_TEST(random_frames_ignore_the_float_mode)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        fesetenv(FE_DFL_ENV);
        const frame played = seed % 2 ? roll_program_frame(task, seed) : roll_scene_frame(task, seed);
        const frame_result expected = play_frame(task, &played, played.steps.count, rig_context(task, 0, 1));
        enter((float_mode)_i);
        const double mode = probe_mode();
        for (int backend = 0; xrast_backend_name((size_t)backend); backend++) {
            xrast_context *context = rig_context(task, backend, 1 + seed / 3);
            const frame_result actual = play_frame(task, &played, played.steps.count, context);
            const char *difference = frame_difference(task, &played, &actual, &expected);
            ck_assert_msg(!difference, "%s, seed %u: %s", xrast_backend_name((size_t)backend), seed,
                          difference);
            ck_assert(probe_mode() == mode);
        }
    }
}

TASK_TEST(constants_and_clears_ignore_the_float_mode)
{
    enter((float_mode)_i);
    for (int backend = 0; xrast_backend_name((size_t)backend); backend++) {
        canvas on = canvas_create(task, backend, 1, 1);
        use_expression(&on, "0.1 + 1.0 / 3 + 1e-40 * 1e38");
        draw_now(&on);
        ck_assert_uint_eq(lane_result(&on, 0), 0x3EE2FC94);

        const xrast_clear_desc clear = {.buffers = XRAST_BUFFER_COLOR,
                                        .area = {0, 0, 1, 1},
                                        .color = {__builtin_nanf(""), 0.5F, 1e-40F, 1e38F}};
        queue_clear(&on, &clear);
        finish(&on);
        assert_color(&on, 0, 0, 0, 127, 0, 255);
    }
}

START_TEST(depths_convert_alike_in_every_float_mode)
{
    static const xrast_target_desc steps = {.depth = XRAST_DEPTH_16},
                                   floats = {.depth = XRAST_DEPTH_FLOAT_STENCIL_8};
    enter((float_mode)_i);
    const double mode = probe_mode();
    /* 16383.75, 32767.5 and 49151.25 steps. */
    const uint32_t stored[] = {xrast_depth_from_number(&steps, 0.25F), xrast_depth_from_number(&steps, 0.5F),
                               xrast_depth_from_number(&steps, 0.75F),
                               xrast_depth_from_number(&steps, __builtin_nanf("")),
                               xrast_depth_from_number(&floats, 0x1p-149F)};
    /* The nearest double is below a third, and above a fifth. */
    const double numbers[] = {xrast_depth_to_number(&steps, 65535 / 3),
                              xrast_depth_to_number(&steps, 65535 / 5), xrast_depth_to_number(&floats, 1)};
    ck_assert(probe_mode() == mode);
    fesetenv(FE_DFL_ENV);
    static const uint32_t expected[] = {16384, 32768, 49151, 0, 1};
    for (size_t i = 0; i < XR_COUNT(expected); i++) {
        ck_assert_uint_eq(stored[i], expected[i]);
    }
    ck_assert(numbers[0] == 0x1.5555555555555p-2 && numbers[1] == 0x1.999999999999Ap-3 &&
              numbers[2] == 0x1p-149);
}
END_TEST

/* The bits of some halves. */
enum { ONE = 0x3C00, MINUS_ONE = 0xBC00, PLUS_INF = 0x7C00, MINUS_INF = 0xFC00, NOT_A_NUMBER = 0x7E00 };

TASK_TEST(pixels_are_written_and_read_alike_in_every_float_mode)
{
    const xrast_target_desc desc = {3, 1, XRAST_COLOR_RGBA16F, XRAST_DEPTH_FLOAT_STENCIL_8, .samples = 2};
    xrast_target *target = xr_adopt_target(task, xrast_target_create_from(&desc, task->diagnostics));
    enter((float_mode)_i);
    const double mode = probe_mode();
    xrast_target_set_pixel(target, 0, 0,
                           (xrast_pixel){.half = {ONE, PLUS_INF, NOT_A_NUMBER, ONE}, .depth = 1});
    const xrast_pixel whole = xrast_target_sample(target, 0, 0, 0);
    xrast_target_set_sample(target, 0, 0, 1, (xrast_pixel){.half = {MINUS_ONE, MINUS_INF, ONE, ONE}});
    /* The least denormal, a NaN, and 2. */
    xrast_target_write_depth(target, (const uint32_t[]){1, 0x7FC00000, 0x40000000});
    xrast_target_write_stencil(target, (const uint8_t[]){7, 8, 9});
    const xrast_pixel mean = xrast_target_pixel(target, 0, 0);
    uint16_t halves[3][4];
    uint32_t depths[3];
    xrast_target_read_half(target, (uint16_t *)halves);
    xrast_target_read_depth(target, depths);
    ck_assert(probe_mode() == mode);

    ck_assert_uint_eq(whole.depth, 1);
    ck_assert_mem_eq(whole.color, ((const uint8_t[]){255, 255, 0, 255}), sizeof whole.color);
    /* Rounding downward would make 1 - 1 a negative zero. */
    ck_assert_mem_eq(mean.half, ((const uint16_t[]){0, NOT_A_NUMBER, NOT_A_NUMBER, ONE}), sizeof mean.half);
    ck_assert_mem_eq(halves[0], mean.half, sizeof mean.half);
    ck_assert_mem_eq(depths, ((const uint32_t[]){1, 0, 0x3F800000}), sizeof depths);
}

/* The mean of red is a zero with no sign, and that of green is a NaN. */
TASK_TEST(mip_levels_ignore_the_float_mode)
{
    static const uint16_t texels[4][4] = {{ONE, PLUS_INF}, {MINUS_ONE, MINUS_INF}};
    xrast_context *context = rig_context(task, 0, 1);
    enter((float_mode)_i);
    const double mode = probe_mode();
    xrast_texture *texture =
        rig_texture(task, &(xrast_texture_desc){2, 2, 1, XRAST_TEXEL_RGBA16F, true, texels});
    ck_assert_uint_eq(texture->pairs[texture->levels[1].origin].texel, 0x7E000000);
    require(task, xrast_texture_update(context, texture, 0, (xrast_rect){0}, texels, task->diagnostics));
    ck_assert_uint_eq(texture->pairs[texture->levels[1].origin].texel, 0x7E000000);
    ck_assert(probe_mode() == mode);
}

/* musl has no locale that writes numbers in another way. */
#ifdef __GLIBC__
/* Decimal commas, and the Turkish I. It is made here, as a system need have no locale but C. */
static void enter_awkward_locale(xr_task *task)
{
    xr_text map = {0};
    xr_text_add(task, &map, "<code_set_name> ISO-8859-1\n<escape_char> /\nCHARMAP\n");
    for (int byte = 0; byte < 256; byte++) {
        xr_text_add(task, &map, xr_format(task, "<U%04X> /x%02x\n", byte, byte));
    }
    put_file("map", xr_format(task, "%sEND CHARMAP\n", map.items));
    put_file("rules", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n"
                      "LC_CTYPE\nupper <U0049>;<U00DD>\nlower <U0069>;<U00FD>\n"
                      "toupper (<U0069>,<U00DD>);(<U00FD>,<U0049>)\nEND LC_CTYPE\n");
    /* It complains of the categories that are left out. */
    run_command("localedef -c --%s-endian -f ./map -i ./rules ./awkward",
                __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little");
    char folder[4096];
    ck_assert(getcwd(folder, sizeof folder) && setenv("LOCPATH", folder, 1) == 0);
    ck_assert(setlocale(LC_NUMERIC, "awkward") && setlocale(LC_CTYPE, "awkward"));
    ck_assert_str_eq(xr_format(task, "%g", 0.5), "0,5");
}

TASK_TEST(scenes_ignore_the_locale)
{
    static const char *const names[] = {"first", "xray/replacement"};
    const char *paths[XR_COUNT(names)];
    const xrast_target *expected[XR_COUNT(names)];
    char root[4096];
    ck_assert(getcwd(root, sizeof root));
    for (size_t i = 0; i < XR_COUNT(names); i++) {
        paths[i] = xr_format(task, "%s/scenes/%s.json", root, names[i]);
        expected[i] = draw_scene(task, paths[i]);
    }
    enter_scratch_folder();
    enter_awkward_locale(task);
    for (size_t i = 0; i < XR_COUNT(names); i++) {
        assert_same(task, draw_scene(task, paths[i]), expected[i]);
    }
    setlocale(LC_ALL, "C");
    leave_scratch_folder();
}
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scene_ignores_the_float_mode_and_leaves_it_as_it_was, 0, MODE_COUNT);
    tcase_add_loop_test(tests, random_frames_ignore_the_float_mode, 0, MODE_COUNT);
    tcase_add_loop_test(tests, constants_and_clears_ignore_the_float_mode, 0, MODE_COUNT);
    tcase_add_loop_test(tests, depths_convert_alike_in_every_float_mode, 0, MODE_COUNT);
    tcase_add_loop_test(tests, pixels_are_written_and_read_alike_in_every_float_mode, 0, MODE_COUNT);
    tcase_add_loop_test(tests, mip_levels_ignore_the_float_mode, 0, MODE_COUNT);
#ifdef __GLIBC__
    tcase_add_test(tests, scenes_ignore_the_locale);
#endif
}

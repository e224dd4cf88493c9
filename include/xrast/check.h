/* Assertions for the Check test library. See docs/testing.md.
 *
 *     ck_assert_xrast_scene("xray.shader", "golden");
 *     ck_assert_xrast_stencil(target, 30, 20, 1);
 *
 * With XRAST_UPDATE=1 in the environment, the assertions about goldens write them instead. Each argument is
 * evaluated once. All of this lives in the header, so libxrast itself does not depend on Check. */
#ifndef XRAST_CHECK_H
#define XRAST_CHECK_H

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/golden.h>

/* A finished target's colour, depth and stencil are those in the folder GOLDEN/NAME. */
#define ck_assert_xrast_golden(target, golden, name) \
    XRAST_CK_ASSERT(xrast_ck_golden(xrast_ck_message, target, name, golden))

/* As `xrast test PATH --golden GOLDEN`: the path is a scene, a shader, a mesh or a folder of scenes. A NULL
 * golden checks only their expectations. */
#define ck_assert_xrast_scene(path, golden) XRAST_CK_ASSERT(xrast_ck_scene(xrast_ck_message, path, golden))

/* One pixel. The tolerance is in levels of colour or steps of depth. */
#define ck_assert_xrast_color(target, x, y, r, g, b, a) ck_assert_xrast_color_tol(target, x, y, r, g, b, a, 0)
#define ck_assert_xrast_color_tol(target, x, y, r, g, b, a, tolerance) \
    XRAST_CK_ASSERT(xrast_ck_color(xrast_ck_message, target, x, y, r, g, b, a, tolerance))
#define ck_assert_xrast_depth(target, x, y, depth) ck_assert_xrast_depth_tol(target, x, y, depth, 0)
#define ck_assert_xrast_depth_tol(target, x, y, depth, tolerance) \
    XRAST_CK_ASSERT(xrast_ck_number(xrast_ck_message, target, x, y, XRAST_BUFFER_DEPTH, depth, tolerance))
#define ck_assert_xrast_stencil(target, x, y, stencil) \
    XRAST_CK_ASSERT(xrast_ck_number(xrast_ck_message, target, x, y, XRAST_BUFFER_STENCIL, stencil, 0))

/* A call of the library gave true or a pointer. If not, the failure shows the last of these diagnostics. */
#define ck_assert_xrast_ok(result, diagnostics) \
    XRAST_CK_ASSERT((result) || xrast_ck_blame(xrast_ck_message, diagnostics))

/* The rest serves the macros. A function returns whether all is well, and otherwise fills in the message. */

/* Check's own limit on a message is 4096 bytes. */
enum { XRAST_CK_MESSAGE_SIZE = 3500 };

#define XRAST_CK_ASSERT(condition)                        \
    do {                                                  \
        char xrast_ck_message[XRAST_CK_MESSAGE_SIZE];     \
        ck_assert_msg(condition, "%s", xrast_ck_message); \
    } while (0)

static inline bool xrast_ck_blame(char *message, const xrast_diagnostics *diagnostics)
{
    /* The last of the gravest entries. */
    const xrast_diagnostic *blamed = NULL;
    for (size_t i = 0; diagnostics && i < xrast_diagnostics_count(diagnostics); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(diagnostics, i);
        blamed = !blamed || entry->severity >= blamed->severity ? entry : blamed;
    }
    char *text = blamed ? xrast_diagnostic_format(blamed) : NULL;
    snprintf(message, XRAST_CK_MESSAGE_SIZE, "%s", text ? text : "a call of xrast failed");
    free(text);
    return false;
}

static inline xrast_test_desc xrast_ck_desc(const char *golden)
{
    const char *update = getenv("XRAST_UPDATE");
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = golden;
    desc.update = golden && update && strcmp(update, "1") == 0;
    return desc;
}

/* Releases both. */
static inline bool xrast_ck_judge(char *message, xrast_test_run *run, xrast_diagnostics *diagnostics)
{
    const xrast_test_status status = xrast_test_run_status(run);
    if (status == XRAST_TEST_ERROR) {
        xrast_ck_blame(message, diagnostics);
    } else if (status == XRAST_TEST_FAILED) {
        snprintf(message, XRAST_CK_MESSAGE_SIZE, "to write the goldens instead, set XRAST_UPDATE=1\n%s",
                 xrast_test_report(run, XRAST_REPORT_TEXT));
    }
    xrast_test_run_destroy(run);
    xrast_diagnostics_destroy(diagnostics);
    return status < XRAST_TEST_FAILED;
}

static inline bool xrast_ck_golden(char *message, const xrast_target *target, const char *name,
                                   const char *golden)
{
    const xrast_test_desc desc = xrast_ck_desc(golden);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    return xrast_ck_judge(message, xrast_test_target(target, name, &desc, diagnostics), diagnostics);
}

static inline bool xrast_ck_scene(char *message, const char *path, const char *golden)
{
    const xrast_test_desc desc = xrast_ck_desc(golden);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    return xrast_ck_judge(message, xrast_test_scenes(path, &desc, diagnostics), diagnostics);
}

static inline bool xrast_ck_readable(char *message, const xrast_target *target, int32_t x, int32_t y)
{
    if (!target || xrast_target_is_unfinished(target)) {
        snprintf(message, XRAST_CK_MESSAGE_SIZE, "the target %s",
                 target ? "has unfinished commands; call xrast_finish first" : "is NULL");
        return false;
    }
    const int32_t width = xrast_target_width(target);
    const int32_t height = xrast_target_height(target);
    snprintf(message, XRAST_CK_MESSAGE_SIZE, "(%d, %d) is outside the target of %dx%d", x, y, width, height);
    return x >= 0 && y >= 0 && x < width && y < height;
}

static inline bool xrast_ck_color(char *message, const xrast_target *target, int32_t x, int32_t y, int r,
                                  int g, int b, int a, int tolerance)
{
    if (!xrast_ck_readable(message, target, x, y)) {
        return false;
    }
    const xrast_pixel pixel = xrast_target_pixel(target, x, y);
    const uint8_t *color = pixel.color;
    snprintf(message, XRAST_CK_MESSAGE_SIZE,
             "the color at (%d, %d) is (%d, %d, %d, %d), not (%d, %d, %d, %d); tolerance %d", x, y, color[0],
             color[1], color[2], color[3], r, g, b, a, tolerance);
    return abs(color[0] - r) <= tolerance && abs(color[1] - g) <= tolerance &&
           abs(color[2] - b) <= tolerance && abs(color[3] - a) <= tolerance;
}

static inline bool xrast_ck_number(char *message, const xrast_target *target, int32_t x, int32_t y,
                                   xrast_buffer buffer, long long expected, long long tolerance)
{
    if (!xrast_ck_readable(message, target, x, y)) {
        return false;
    }
    const xrast_pixel pixel = xrast_target_pixel(target, x, y);
    const long long actual = buffer == XRAST_BUFFER_DEPTH ? pixel.depth : pixel.stencil;
    snprintf(message, XRAST_CK_MESSAGE_SIZE, "the %s at (%d, %d) is %lld, not %lld; tolerance %lld",
             buffer == XRAST_BUFFER_DEPTH ? "depth" : "stencil", x, y, actual, expected, tolerance);
    return llabs(actual - expected) <= tolerance;
}

#endif

/* Whichever allocation or thread fails, a scene gives a clean error or its right picture. */
#include <pthread.h>
#include <string.h>
#include <xrast/scene.h>

#include "support/faults.h"
#include "support/suite.h"

#define SCENE "tests/scene/files/everything.json"

enum { SIDE = 8, PICTURE_BYTES = SIDE * SIDE * 4 };

typedef struct trial {
    const char *backend;
    xrast_scene *scene;
    uint8_t expected[PICTURE_BYTES];
    size_t wrong_pictures;
} trial;

static xrast_scene *load(xrast_diagnostics *diagnostics)
{
    static const char *const overrides[] = {"plain.Stencil.Ref=1", "parent._Color=1,1,0"};
    const xrast_scene_desc desc = {.threads = 2, .overrides = overrides, .override_count = 2};
    return xrast_scene_load(SCENE, &desc, diagnostics);
}

static bool draw(xrast_scene *scene, const char *backend, uint8_t *picture, xrast_diagnostics *diagnostics)
{
    const xrast_render_desc render = {.time = 0.5, .last_draw = XRAST_ALL_DRAWS, .stats = true};
    xrast_context *context = xrast_context_create(&(xrast_context_desc){backend, 3}, diagnostics);
    xrast_target *target = context ? xrast_target_create(SIDE, SIDE, diagnostics) : NULL;
    const bool drawn = target && xrast_scene_render(scene, context, target, &render, diagnostics);
    if (drawn) {
        memcpy(picture, xrast_target_color(target), PICTURE_BYTES);
    }
    xrast_context_destroy(context);
    xrast_target_destroy(target);
    return drawn;
}

static trial trial_create(const char *backend)
{
    static const uint8_t nothing[PICTURE_BYTES];
    trial made = {.backend = backend, .scene = load(NULL)};
    ck_assert(made.scene && draw(made.scene, "reference", made.expected, NULL));
    ck_assert_mem_ne(made.expected, nothing, PICTURE_BYTES);
    return made;
}

static bool attempt_drawing(void *data, xrast_diagnostics *diagnostics)
{
    trial *running = data;
    uint8_t picture[PICTURE_BYTES];
    const bool drawn = draw(running->scene, running->backend, picture, diagnostics);
    running->wrong_pictures += drawn && memcmp(picture, running->expected, PICTURE_BYTES) != 0;
    return drawn;
}

static bool attempt_loading(void *data, xrast_diagnostics *diagnostics)
{
    trial *running = data;
    running->scene = load(diagnostics);
    const bool drawn = running->scene && attempt_drawing(running, diagnostics);
    xrast_scene_destroy(running->scene);
    return drawn;
}

START_TEST(loading_survives_each_fault)
{
    trial running = trial_create(NULL);
    xrast_scene_destroy(running.scene);
    ck_assert_uint_gt(fail_each_allocation(attempt_loading, &running), 100);
    ck_assert_uint_eq(running.wrong_pictures, 0);
}
END_TEST

/* One scene throughout, so that no failure may spoil it for the next frame. */
START_TEST(drawing_survives_each_fault)
{
    for (size_t i = 0; xrast_backend_name(i); i++) {
        trial running = trial_create(xrast_backend_name(i));
        ck_assert_uint_gt(fail_each_allocation(attempt_drawing, &running), 5);
        ck_assert_uint_eq(running.wrong_pictures, 0);
        xrast_scene_destroy(running.scene);
    }
}
END_TEST

static void *load_and_draw_often(void *data)
{
    trial *running = data;
    for (int round = 0; round < 5; round++) {
        running->wrong_pictures += !attempt_loading(running, NULL);
    }
    return NULL;
}

START_TEST(two_threads_load_and_draw_at_once)
{
    trial mine = trial_create(NULL);
    xrast_scene_destroy(mine.scene);
    trial theirs = mine;
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, load_and_draw_often, &theirs), 0);
    load_and_draw_often(&mine);
    pthread_join(thread, NULL);
    ck_assert_uint_eq(mine.wrong_pictures + theirs.wrong_pictures, 0);
}
END_TEST

const char suite_name[] = "pipeline/faults";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, loading_survives_each_fault);
    tcase_add_test(tests, drawing_survives_each_fault);
    tcase_add_test(tests, two_threads_load_and_draw_at_once);
}

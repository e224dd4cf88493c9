/* Two threads, each with a context of its own. */
#include <pthread.h>
#include <xrast/scene.h>

#include "support/canvas.h"
#include "support/random_mesh.h"

const char suite_name[] = "contexts in threads";

typedef struct painter {
    const char *backend;
    const xrast_draw_desc *draw; /* NULL to load and draw a scene instead. */
    pthread_barrier_t *start;
    xrast_target *target;
    bool done;
} painter;

static bool paint_scene(xrast_context *context, xrast_target *target)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = xrast_target_width(target);
    desc.height = xrast_target_height(target);
    xrast_scene *scene = xrast_scene_load("scenes/first.json", &desc, NULL);
    const bool done = scene && xrast_scene_render(scene, context, target, NULL, NULL);
    xrast_scene_destroy(scene);
    return done;
}

static void *paint(void *data)
{
    painter *by = data;
    if (by->start) {
        pthread_barrier_wait(by->start);
    }
    xrast_context *context = xrast_context_create(&(xrast_context_desc){by->backend, 2}, NULL);
    by->done = context && (by->draw || paint_scene(context, by->target));
    for (int i = 0; i < 10 && by->draw && by->done; i++) {
        by->done = xrast_draw(context, by->target, by->draw, NULL) && xrast_finish(context, NULL);
    }
    xrast_context_destroy(context);
    return NULL;
}

static void assert_two_paint_as_one(xr_task *task, int backend, const xrast_draw_desc *draw)
{
    pthread_barrier_t start;
    pthread_t threads[2];
    painter painters[3];
    pthread_barrier_init(&start, NULL, 2);
    for (int i = 0; i < 3; i++) {
        painters[i] = (painter){xrast_backend_name((size_t)backend), draw, i < 2 ? &start : NULL,
                                rig_target(task, 130, 70), false};
    }
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, paint, &painters[i]), 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    paint(&painters[2]);
    ck_assert(painters[0].done && painters[1].done && painters[2].done);
    ck_assert_ptr_nonnull(first_difference(task, painters[2].target, rig_target(task, 130, 70)));
    ck_assert_pstr_eq(first_difference(task, painters[0].target, painters[2].target), NULL);
    ck_assert_pstr_eq(first_difference(task, painters[1].target, painters[2].target), NULL);
    pthread_barrier_destroy(&start);
}

TASK_TEST(they_may_share_a_mesh_a_texture_and_bindings)
{
    canvas on = canvas_create(task, 0, 1, 1);
    use_hlsl(&on, PLAIN_VERTEX
             "sampler2D picture;\n"
             "float4 frag(float4 p : SV_Position) : SV_Target { return tex2D(picture, p.xy / 40); }");
    const xrast_texture_desc desc = {2, 2, 1, XRAST_TEXEL_RGBA8, true, "sixteen bytes of it"};
    set_texture(&on, "picture", rig_texture(task, &desc), xrast_sampler_default());
    count_in_stencil(&on);
    on.draw.mesh = roll_mesh(task, &(dice){1}, MESH_TAME, 130, 70);
    assert_two_paint_as_one(task, _i, &on.draw);
}

TASK_TEST(each_may_load_and_draw_a_scene)
{
    assert_two_paint_as_one(task, _i, NULL);
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, they_may_share_a_mesh_a_texture_and_bindings);
    add_backend_test(tests, each_may_load_and_draw_a_scene);
}

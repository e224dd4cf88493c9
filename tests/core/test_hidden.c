/* The wide path does not shade what a later draw hides, and nothing else can tell. */
#include "core/context.h"
#include "core/wide/wide.h"
#include "support/canvas.h"

const char suite_name[] = "hidden surfaces";

enum { SIDE = XR_TILE_SIDE, PIXELS = SIDE * SIDE };

/* The colour varies, as far as the compiler can tell, so each pixel needs the shader. */
#define TINTED(statements)                                                             \
    PLAIN_VERTEX "float4 color;\n"                                                     \
                 "float4 frag(float4 p : SV_Position) : SV_Target {\n" statements "\n" \
                 "    return color * saturate(p.x + 1);\n"                             \
                 "}\n"

static canvas tinted_canvas(xr_task *task, int backend, uint32_t samples)
{
    canvas on =
        canvas_in(task, backend, (xrast_target_desc){.width = SIDE, .height = SIDE, .samples = samples});
    use_hlsl(&on, TINTED(""));
    return on;
}

static void queue_layer(canvas *on, float z, float red, float alpha)
{
    on->draw.mesh = rig_cover(on->task, z);
    set_color(on, red, 0, 0, alpha);
    queue_draw(on);
}

/* The reference does not count. */
static void assert_shaded(const canvas *on, uint64_t pixels)
{
    finish(on);
    ck_assert_uint_eq(xr_queue_describe(on->context->queue).shaded_pixels,
                      strcmp(on->backend, "reference") == 0 ? 0 : pixels);
}

TASK_TEST(layers_from_back_to_front_are_shaded_once_and_all_counted)
{
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        canvas on = tinted_canvas(task, _i, samples);
        xrast_draw_stats stats = {0};
        on.draw.stats = &stats;
        on.draw.state.stencil.front.pass = XRAST_STENCIL_INCR_SAT;
        for (int layer = 1; layer <= 4; layer++) {
            queue_layer(&on, 0.5F - 0.2F * (float)layer, 0.2F * (float)layer, 1);
        }
        assert_shaded(&on, PIXELS);
        assert_color(&on, 9, 9, 204, 0, 0, 255);
        ck_assert_uint_eq(stats.fragments_written, 4 * PIXELS);
        ck_assert_uint_eq(xrast_target_pixel(on.target, 9, 9).stencil, 4);
    }
}

TASK_TEST(a_blended_draw_hides_nothing_but_can_be_hidden)
{
    canvas on = tinted_canvas(task, _i, 1);
    queue_layer(&on, 0.5F, 0.2F, 1);
    on.draw.state.blend.color.destination = XRAST_FACTOR_ONE;
    queue_layer(&on, 0.4F, 0.4F, 1);
    on.draw.state = xrast_state_default();
    on.draw.scissor = (xrast_rect){0, 0, SIDE / 2, SIDE};
    queue_layer(&on, 0.3F, 1, 1);
    assert_shaded(&on, 3 * PIXELS / 2);
    assert_color(&on, 0, 0, 255, 0, 0, 255);
    assert_color(&on, SIDE - 1, 0, 153, 0, 0, 255);
}

TASK_TEST(a_draw_that_leaves_a_channel_hides_nothing)
{
    canvas on = tinted_canvas(task, _i, 1);
    queue_layer(&on, 0.5F, 0.2F, 0.4F);
    on.draw.state.blend.write_mask = XRAST_CHANNEL_ALL & ~XRAST_CHANNEL_A;
    queue_layer(&on, 0.4F, 0.6F, 1);
    assert_shaded(&on, 2 * PIXELS);
    assert_color(&on, 0, 0, 153, 0, 0, 102);
}

/* The second draw's edge runs between the samples of column 32. */
TASK_TEST(a_pixel_is_shaded_while_any_of_its_samples_shows)
{
    canvas on = tinted_canvas(task, _i, 4);
    queue_layer(&on, 0.5F, 0.8F, 1);
    use_pixel_triangles(&on, (const float[]){32.5F, -200, 32.5F, 300, -200, 50}, 1);
    on.draw.state.depth.compare = XRAST_COMPARE_ALWAYS;
    set_color(&on, 0, 0, 0, 1);
    queue_draw(&on);
    assert_shaded(&on, PIXELS + 2 * SIDE);
    assert_color(&on, 32, 7, 102, 0, 0, 255);
}

TASK_TEST(a_draw_that_discards_hides_just_where_it_does_not)
{
    canvas on = tinted_canvas(task, _i, 1);
    queue_layer(&on, 0.5F, 0.2F, 1);
    use_hlsl(&on, TINTED("clip(p.x - 16);"));
    queue_layer(&on, 0.4F, 0.6F, 1);
    assert_shaded(&on, PIXELS + 16 * SIDE);
    assert_color(&on, 15, 0, 51, 0, 0, 255);
    assert_color(&on, 16, 0, 153, 0, 0, 255);
}

TASK_TEST(a_draw_that_discards_and_blends_comes_after_those_that_wait)
{
    canvas on = tinted_canvas(task, _i, 1);
    queue_layer(&on, 0.5F, 0.2F, 1);
    use_hlsl(&on, TINTED("clip(p.x - 16);"));
    on.draw.state.blend.color.destination = XRAST_FACTOR_ONE;
    queue_layer(&on, 0.4F, 0.6F, 1);
    assert_shaded(&on, 2 * PIXELS);
    assert_color(&on, 16, 0, 204, 0, 0, 255);
}

TASK_TEST(a_clear_of_colour_hides_what_it_covers)
{
    canvas on = tinted_canvas(task, _i, 1);
    queue_layer(&on, 0.5F, 0.2F, 1);
    queue_clear(&on, &(xrast_clear_desc){.color = {0, 1, 0, 1}});
    assert_shaded(&on, 0);
    queue_layer(&on, 0.5F, 0.2F, 1);
    queue_clear(&on, &(xrast_clear_desc){.buffers = XRAST_BUFFER_DEPTH});
    queue_clear(
        &on, &(xrast_clear_desc){.buffers = XRAST_BUFFER_COLOR, .area = {1, 0, 9, 9}, .color = {0, 0, 1, 1}});
    assert_shaded(&on, PIXELS);
    assert_color(&on, 0, 0, 51, 0, 0, 255);
    assert_color(&on, 1, 0, 0, 0, 255, 255);
}

TASK_TEST(a_loop_that_does_not_end_fails_the_frame_even_if_it_is_hidden)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_hlsl(&on, TINTED("float x = p.x; while (x > 0) x += color.a; p.x = x;"));
    set_color(&on, 1, 1, 1, 1);
    bool done = xrast_draw(on.context, on.target, &on.draw, task->diagnostics);
    use_hlsl(&on, TINTED(""));
    on.draw.mesh = rig_cover(task, -0.5F);
    done = done && xrast_draw(on.context, on.target, &on.draw, task->diagnostics) &&
           xrast_finish(on.context, task->diagnostics);
    assert_refused(task, done, "loop-limit", "did not end");
}

/* Each layer adds one level, so a layer that was lost or shaded twice would show. Whole layers use up the
 * records, and layers of one pixel the runs. */
TASK_TEST(more_layers_than_can_wait_keep_their_order)
{
    static const struct {
        int32_t side;
        int layers;
    } piles[] = {{SIDE, XR_MAX_PENDING_RECORDS / XR_TILE_STAMPS + 9}, {1, XR_MAX_PENDING_RUNS + 9}};
    for (size_t i = 0; i < XR_COUNT(piles); i++) {
        canvas on = tinted_canvas(task, _i, 1);
        on.draw.scissor = (xrast_rect){0, 0, piles[i].side, piles[i].side};
        for (int layer = 0; layer < piles[i].layers; layer++) {
            const bool starts_afresh = layer == 5 || layer == piles[i].layers - 20;
            on.draw.state.blend.color.destination = starts_afresh ? XRAST_FACTOR_ZERO : XRAST_FACTOR_ONE;
            set_color(&on, 1.0F / 255, 0, 0, 1);
            queue_draw(&on);
        }
        finish(&on);
        assert_color(&on, 0, 0, 20, 0, 0, 255);
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, layers_from_back_to_front_are_shaded_once_and_all_counted);
    add_backend_test(tests, a_blended_draw_hides_nothing_but_can_be_hidden);
    add_backend_test(tests, a_draw_that_leaves_a_channel_hides_nothing);
    add_backend_test(tests, a_pixel_is_shaded_while_any_of_its_samples_shows);
    add_backend_test(tests, a_draw_that_discards_hides_just_where_it_does_not);
    add_backend_test(tests, a_draw_that_discards_and_blends_comes_after_those_that_wait);
    add_backend_test(tests, a_clear_of_colour_hides_what_it_covers);
    add_backend_test(tests, a_loop_that_does_not_end_fails_the_frame_even_if_it_is_hidden);
    add_backend_test(tests, more_layers_than_can_wait_keep_their_order);
}

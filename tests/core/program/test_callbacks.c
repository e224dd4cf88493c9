/* Shaders that are C functions, on every back end. */
#include <string.h>
#include <xrast/shader.h>

#include "support/canvas.h"

const char suite_name[] = "shaders in C";

static void use_callbacks(canvas *on, xrast_program_desc desc)
{
    use_bindings(on, rig_bindings(on->task, xrast_program_create(&desc, on->task->diagnostics)));
}

/* Passes on (u, v), which run from 0 at the bottom left of the target to 1 at its top right. */
static void place(xrast_vertex *vertex)
{
    vertex->varyings[0] = vertex->position[0] * 0.5F + 0.5F;
    vertex->varyings[1] = vertex->position[1] * 0.5F + 0.5F;
}

static void show_varyings(xrast_fragment *pixel)
{
    pixel->color[0] = pixel->varyings[0];
    pixel->color[1] = pixel->varyings[1];
    pixel->color[2] = pixel->ddx[0] + pixel->ddy[1];
}

TASK_TEST(varyings_and_their_derivatives_arrive)
{
    canvas on = canvas_create(task, _i, 5, 5);
    use_callbacks(&on, (xrast_program_desc){.vertex = place, .fragment = show_varyings, .varying_count = 2});
    draw_now(&on);
    assert_color(&on, 0, 0, 25, 229, 102, 255);
    assert_color(&on, 3, 3, 178, 76, 102, 255);
}

/* The third corner is four times as far away as the others. */
static void place_in_depth(xrast_vertex *vertex)
{
    static const float corners[3][4] = {{-1, -1, 0, 1}, {-1, 3, 0, 1}, {12, -4, 0, 4}};
    memcpy(vertex->clip_position, corners[vertex->index], sizeof *corners);
    vertex->varyings[0] = vertex->varyings[1] = vertex->index == 2 ? 1.6F : 0;
    vertex->varyings[2] = 0.2F + (float)vertex->index;
}

static void show_three(xrast_fragment *pixel)
{
    memcpy(pixel->color, pixel->varyings, 3 * sizeof(float));
    pixel->color[3] = pixel->w * 0.65F;
}

/* On the screen the third corner's weight is 1/4; in space it is (1/16) / (13/16), and w is 16/13. */
TASK_TEST(each_kind_of_interpolation_is_obeyed)
{
    static const xrast_interpolation kinds[] = {XRAST_INTERPOLATE_PERSPECTIVE, XRAST_INTERPOLATE_SCREEN,
                                                XRAST_INTERPOLATE_FLAT};
    canvas on = canvas_create(task, _i, 1, 1);
    use_callbacks(&on, (xrast_program_desc){.vertex = place_in_depth,
                                            .fragment = show_three,
                                            .varying_count = 3,
                                            .interpolation = kinds});
    draw_now(&on);
    assert_color(&on, 0, 0, 31, 102, 51, 204);
}

typedef struct tint {
    double red;
    const float *green;
    char blue;
} tint;

static void place_with_tint(xrast_vertex *vertex)
{
    vertex->varyings[0] = (float)((const tint *)vertex->uniforms)->red * vertex->color[0];
}

static void show_tint(xrast_fragment *pixel)
{
    const tint *given = pixel->uniforms;
    memcpy(pixel->color, (const float[]){pixel->varyings[0], *given->green, given->blue}, 3 * sizeof(float));
}

TASK_TEST(each_draw_keeps_its_own_uniforms)
{
    static const float green = 0.4F;
    canvas on = canvas_create(task, _i, 2, 1);
    use_callbacks(&on, (xrast_program_desc){.vertex = place_with_tint,
                                            .fragment = show_tint,
                                            .varying_count = 1,
                                            .uniform_size = sizeof(tint)});
    for (int32_t x = 0; x < 2; x++) {
        const tint given = {0.2 + 0.6 * x, &green, (char)x};
        ck_assert(xrast_bindings_set_uniforms(on.bindings, &given, sizeof given));
        ck_assert(!xrast_bindings_set_uniforms(on.bindings, &given, sizeof given - 1));
        on.draw.viewport = (xrast_rect){x, 0, 1, 1};
        queue_draw(&on);
    }
    finish(&on);
    assert_color(&on, 0, 0, 51, 102, 0, 255);
    assert_color(&on, 1, 0, 204, 102, 255, 255);
}

static void discard_or_move(xrast_fragment *pixel)
{
    pixel->discard = pixel->x < 1 && pixel->y > 1 && pixel->front_facing;
    pixel->depth *= 0.4F;
}

TASK_TEST(a_fragment_can_be_discarded_or_given_a_depth)
{
    for (int writes_depth = 0; writes_depth < 2; writes_depth++) {
        canvas on = canvas_create(task, _i, 2, 2);
        use_callbacks(&on, (xrast_program_desc){
                               .vertex = place, .fragment = discard_or_move, .writes_depth = writes_depth});
        on.draw.state.stencil.front.pass = XRAST_STENCIL_INCR_SAT;
        draw_now(&on);
        assert_stencil_picture(&on, ".111");
        ck_assert_uint_eq(xrast_target_pixel(on.target, 0, 0).depth, XRAST_DEPTH_MAX);
        ck_assert_uint_eq(xrast_target_pixel(on.target, 1, 1).depth, writes_depth ? 0x333333 : 0x800000);
    }
}

/* Each instance is two pixels further right. */
static void place_instance(xrast_vertex *vertex)
{
    vertex->clip_position[0] += (float)vertex->instance;
    vertex->varyings[0] = (float)vertex->instance;
}

static void show_numbers(xrast_fragment *pixel)
{
    pixel->color[0] = pixel->varyings[0];
    pixel->color[1] = (float)pixel->primitive;
}

TASK_TEST(instances_and_triangles_are_numbered)
{
    canvas on = canvas_create(task, _i, 4, 1);
    use_callbacks(
        &on, (xrast_program_desc){.vertex = place_instance, .fragment = show_numbers, .varying_count = 1});
    use_pixel_triangles(&on, (const float[]){0, 0, 1.2F, 0, 0, 2, 1, 0, 2.2F, 0, 1, 2}, 2);
    on.draw.instances = 2;
    draw_now(&on);
    for (int32_t x = 0; x < 4; x++) {
        assert_color(&on, x, 0, 255 * (x / 2), 255 * (x % 2), 0, 255);
    }
}

static void show_texture(xrast_fragment *pixel)
{
    float nearest[4], absent[4];
    xrast_sample(pixel, 1, 0, pixel->color);
    xrast_sample_level(pixel->textures, 1, 0.25F, 0.75F, 0, 0, nearest);
    xrast_sample(pixel, 2, 0, absent);
    pixel->color[1] = nearest[0];
    pixel->color[3] = absent[3];
}

/* One pixel spans the whole texture, so it gets the smaller mip level, which is the mean. */
TASK_TEST(textures_are_sampled_at_the_right_level)
{
    static const uint8_t texels[] = {204, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    xrast_texture_desc desc = xrast_texture_desc_default();
    desc.width = desc.height = 2;
    desc.texels = texels;
    canvas on = canvas_create(task, _i, 1, 1);
    use_callbacks(&on,
                  (xrast_program_desc){
                      .vertex = place, .fragment = show_texture, .varying_count = 2, .texture_count = 2});
    ck_assert(xrast_bindings_set_texture_at(on.bindings, 1, rig_texture(task, &desc),
                                            (xrast_sampler){.filter = XRAST_FILTER_POINT}));
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 204, 0, 0);
}

/* As when a program tests its shader on a fragment of its own. */
START_TEST(no_textures_give_transparent_black)
{
    xrast_fragment pixel = {.color = {1, 1, 1, 1}};
    float absent[] = {1, 1, 1, 1};
    show_texture(&pixel);
    xrast_sample(NULL, 0, 0, absent);
    for (size_t i = 0; i < 4; i++) {
        ck_assert(pixel.color[i] == 0 && absent[i] == 0);
    }
}
END_TEST

static const struct {
    xrast_program_desc desc;
    const char *part;
} refusals[] = {
    {{.vertex = place}, "fragment function"},
    {{.vertex = place, .fragment = show_three, .varying_count = XRAST_MAX_VARYINGS + 1}, "varying_count"},
    {{.vertex = place, .fragment = show_three, .texture_count = 65}, "texture_count"},
    {{.vertex = place, .fragment = show_three, .uniform_size = SIZE_MAX}, "uniform_size"},
};

TASK_TEST(a_bad_description_is_refused_by_name)
{
    assert_refused(task, xrast_program_create(&refusals[_i].desc, task->diagnostics) != NULL, "bad-argument",
                   refusals[_i].part);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_textures_give_transparent_black);
    add_backend_test(tests, varyings_and_their_derivatives_arrive);
    add_backend_test(tests, each_kind_of_interpolation_is_obeyed);
    add_backend_test(tests, each_draw_keeps_its_own_uniforms);
    add_backend_test(tests, a_fragment_can_be_discarded_or_given_a_depth);
    add_backend_test(tests, instances_and_triangles_are_numbered);
    add_backend_test(tests, textures_are_sampled_at_the_right_level);
    tcase_add_loop_test(tests, a_bad_description_is_refused_by_name, 0, XR_COUNT(refusals));
}

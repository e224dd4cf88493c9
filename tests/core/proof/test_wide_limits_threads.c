/* Frames aimed at the seams and limits of the wide path, which must give the reference's bytes there too. */
#include <math.h>

#include "base/text.h"
#include "core/wide/wide.h"
#include "support/canvas.h"
#include "support/random.h"
#include "support/random_frame.h"
#include "support/random_mesh.h"

const char suite_name[] = "the wide path's limits";

typedef struct soup {
    xr_task *task;
    dice from;
    xrast_rect viewport;
    XR_LIST(float) positions;
} soup;

/* In pixels of the target. A power of two for w keeps the corner where it is put. */
static void add_corner(soup *to, double x, double y, double z)
{
    const xrast_rect *view = &to->viewport;
    const double clip[] = {2 * (x - view->x) / view->width - 1, 1 - 2 * (y - view->y) / view->height, z, 1};
    const int doublings = roll_int(&to->from, -2, 2);
    for (int i = 0; i < 4; i++) {
        XR_PUSH(to->task, to->positions, (float)ldexp(clip[i], doublings));
    }
}

static void add_point(soup *to, const double at[2])
{
    add_corner(to, at[0], at[1], roll_float(&to->from, -1, 1));
}

static void assert_soup_agrees(const soup *made, int seed, int32_t width, int32_t height)
{
    frame played = roll_empty_frame(made->task, (uint32_t)seed, width, height);
    add_random_draws(made->task, &played,
                     rig_triangles(made->task, made->positions.items, made->positions.count / 12),
                     made->viewport);
    assert_backends_agree(made->task, &played);
}

/* On a pixel's centre or corner beside a multiple of the spacing, or a 256th from it. */
static double near_a_seam(dice *from, int32_t spacing, int32_t side)
{
    const int32_t seam = spacing * roll_int(from, 0, side / spacing);
    const double half_pixels = roll_int(from, -1, 1);
    return seam + half_pixels / 2 + roll_int(from, -1, 1) / 256.0;
}

TASK_TEST(slivers_between_the_corners_of_tiles)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {0, 0, 256, 256}};
    for (int i = 0; i < 24; i++) {
        double ends[2][2];
        for (int k = 0; k < 4; k++) {
            ends[k / 2][k % 2] = near_a_seam(&made.from, XR_TILE_SIDE, 256);
        }
        add_point(&made, ends[0]);
        add_point(&made, ends[1]);
        ends[1][i % 2] += ldexp(i % 4 < 2 ? 1 : -1, roll_int(&made.from, -8, 3));
        add_point(&made, ends[1]);
    }
    assert_soup_agrees(&made, _i, 250 + _i % 8, 193);
}

/* The right angle is at a seam, and the other corners are beyond the guard band. */
TASK_TEST(clipped_triangles_that_end_at_a_seam)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {0, 0, 128, 128}};
    for (int i = 0; i < 12; i++) {
        const double x = XR_TILE_SIDE + near_a_seam(&made.from, 1, 0);
        const double y = XR_TILE_SIDE + near_a_seam(&made.from, 1, 0);
        add_corner(&made, x, y, 0);
        add_corner(&made, i % 2 ? 4096 : -4096, y, 0);
        add_corner(&made, x, i % 4 < 2 ? 4096 : -4096, 0);
    }
    assert_soup_agrees(&made, _i, 68, 68);
}

/* Triangles of up to four pixels have their own code, and a tile takes triangles, stamps and quads a few
 * hundred at a time. The viewport cuts through stamps. */
TASK_TEST(piles_of_small_triangles_where_four_tiles_meet)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {50 + _i % 7, 52 + _i % 5, 23, 19}};
    const int32_t count = (16 << _i % 6) + roll_int(&made.from, -1, 1);
    for (int32_t i = 0; i < count; i++) {
        const int32_t side = _i % 2 && one_in(&made.from, 3) ? roll_int(&made.from, 4, 14) : 4;
        const double corner[] = {52 + near_a_seam(&made.from, 1, 16), 52 + near_a_seam(&made.from, 1, 16)};
        for (int k = 0; k < 3; k++) {
            add_point(&made, (const double[]){corner[0] + near_a_seam(&made.from, side - 1, side),
                                              corner[1] + near_a_seam(&made.from, side - 1, side)});
        }
    }
    assert_soup_agrees(&made, _i, 75, 73);
}

/* Only a corner of each is on the target, so its box is small, but its functions may not fit in 16 bits. */
TASK_TEST(triangles_that_just_reach_the_target)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {-64, -64, 128, 128}};
    for (int i = 0; i < 64; i++) {
        const float reach = roll_float(&made.from, 2, _i % 2 ? 12 : 40);
        const double corner[] = {roll_float(&made.from, 0, 4), roll_float(&made.from, 0, 4)};
        add_point(&made, corner);
        add_point(&made,
                  (const double[]){corner[0] - reach, corner[1] - reach * roll_float(&made.from, 0, 0.3F)});
        add_point(&made,
                  (const double[]){corner[0] - reach * roll_float(&made.from, 0, 0.3F), corner[1] - reach});
    }
    assert_soup_agrees(&made, _i, 8, 8);
}

/* Corners up to 56 pixels from a tile are set up in 32 bits. These span as much of that square as can be, or
 * of a slightly larger one, around the middle tile. */
TASK_TEST(the_largest_triangles_that_fit_32_bits)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {0, 0, 256, 256}};
    const double margin = 55.5 + _i % 8, ends[] = {XR_TILE_SIDE - margin, 2 * XR_TILE_SIDE + margin};
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 3; k++) {
            const int corner = (i + k) % 4;
            add_point(&made, (const double[]){ends[corner == 1 || corner == 2], ends[corner / 2]});
        }
    }
    assert_soup_agrees(&made, _i, 130, 130);
}

/* Every slot of a packet, the last too, has a triangle in the tile's last stamp, which has no neighbours. */
TASK_TEST(a_full_packet_in_the_last_stamp_of_a_tile)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {0, 0, XR_TILE_SIDE, XR_TILE_SIDE}};
    for (int i = 0; i < 600; i++) {
        add_point(&made, (const double[]){61, 61});
        add_point(&made, (const double[]){64, 61});
        add_point(&made, (const double[]){61, 64});
    }
    assert_soup_agrees(&made, _i, XR_TILE_SIDE, XR_TILE_SIDE);
}

/* The target shows a little of the largest viewport, whose guard band is 32768 pixels across. An edge runs
 * through a pixel's centre, or just beside it, from one end of the band to the other. */
TASK_TEST(the_longest_edges_through_pixel_centres)
{
    soup made = {.task = task, .from = {(uint64_t)_i}};
    const int32_t left = _i % 2 ? 40 - XRAST_MAX_SIDE / 2 : -roll_int(&made.from, 0, XRAST_MAX_SIDE - 140);
    made.viewport = (xrast_rect){left, _i % 4 < 2 ? left : 0, XRAST_MAX_SIDE, XRAST_MAX_SIDE};
    for (int i = 0; i < 4; i++) {
        const double through[] = {near_a_seam(&made.from, 1, 70), near_a_seam(&made.from, 1, 70)};
        const int32_t reach = one_in(&made.from, 2) ? 8000 : 16300;
        const int32_t along[] = {reach, one_in(&made.from, 2) ? reach : roll_int(&made.from, -reach, reach)};
        const double way[] = {along[i % 2], i < 2 ? along[1 - i % 2] : -along[1 - i % 2]};
        add_point(&made, (const double[]){through[0] + way[0], through[1] + way[1]});
        add_point(&made, (const double[]){through[0] - way[0], through[1] - way[1]});
        const double width = one_in(&made.from, 2) ? 1 : 0x1p-12;
        add_point(&made, (const double[]){through[0] - way[1] * width, through[1] + way[0] * width});
    }
    assert_soup_agrees(&made, _i, 70, 70);
}

/* Each triangle is clipped by the near and far planes and by the guard band, to as many as nine corners. */
TASK_TEST(a_whole_chunk_of_triangles_clipped_many_times)
{
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {62, 0, 3, 2}};
    for (int i = 0; i < XR_CHUNK_PRIMITIVES; i++) {
        const double start = roll_float(&made.from, 0, 7);
        const double tilt = roll_float(&made.from, 0, 7);
        for (int k = 0; k < 3; k++) {
            const double angle = start + k * 2 * M_PI / 3;
            add_corner(&made, 63.5 + 54 * cos(angle), 1 + 36 * sin(angle), 2 * cos(angle + tilt));
        }
    }
    assert_soup_agrees(&made, _i, 66, 2);
}

/* Each sliver lies along a seam between two rows of tiles. */
TASK_TEST(more_pairs_of_tile_and_triangle_than_a_job_can_list)
{
    const int tall = _i % 2;
    const int32_t sides[] = {XRAST_MAX_SIDE, XR_TILE_SIDE + 1};
    soup made = {.task = task, .from = {(uint64_t)_i}, .viewport = {0, 0, sides[tall], sides[!tall]}};
    for (int i = 0; i < XR_MAX_PAIRS / (XRAST_MAX_SIDE / XR_TILE_SIDE); i++) {
        const double across = roll_float(&made.from, 63.1F, 63.4F);
        const double corners[][2] = {
            {0, across}, {XRAST_MAX_SIDE, across + 1.5}, {XRAST_MAX_SIDE, across + 1.51}};
        for (int k = 0; k < 3; k++) {
            add_point(&made, (const double[]){corners[k][tall], corners[k][!tall]});
        }
    }
    frame played = {.starts = {rig_target(task, sides[tall], sides[!tall]), rig_target(task, 1, 1)}};
    add_random_draws(task, &played, rig_triangles(task, made.positions.items, made.positions.count / 12),
                     made.viewport);
    played.steps.items[0] = played.steps.items[--played.steps.count];
    assert_fastest_agrees(task, &played, 2);
}

static frame_step blended_draw(xr_task *task, xrast_bindings *bindings, const xrast_mesh *mesh, float number)
{
    frame_step step = {.draw = xrast_draw_desc_default(), .bindings = bindings, .counts = true};
    step.settings = xr_copy(task, &(uniform_setting){.numbers = {number}}, sizeof(uniform_setting));
    step.draw.mesh = mesh;
    step.draw.state.cull = XRAST_CULL_OFF;
    step.draw.state.depth.compare = XRAST_COMPARE_ALWAYS;
    step.draw.state.stencil.front.pass = XRAST_STENCIL_INCR_WRAP;
    step.draw.state.blend.color = (xrast_blend_equation){XRAST_FACTOR_ONE_MINUS_DST_COLOR,
                                                         XRAST_FACTOR_ONE_MINUS_SRC_COLOR, XRAST_BLEND_ADD};
    return step;
}

/* The vertices of each chunk take megabytes, so that one draw lasts several rounds. */
TASK_TEST(more_varyings_than_a_round_can_hold)
{
    soup made = {.task = task, .from = {1}, .viewport = {0, 0, 70, 20}};
    for (int i = 0; i < 5 * XR_CHUNK_PRIMITIVES; i++) {
        const double at[] = {roll_float(&made.from, 0, 69), roll_float(&made.from, 0, 19)};
        add_corner(&made, at[0], at[1], i % 100 ? 0 : -2);
        add_corner(&made, at[0] + 0.5, at[1], 0);
        add_corner(&made, at[0], at[1] + 0.5, 0);
    }
    xrast_bindings *bindings =
        rig_hlsl(task, xr_format(task,
                                 "struct v2f { float4 p : SV_Position; float4 v[%d] : V; };\n"
                                 "v2f vert(float4 p : POSITION) {\n"
                                 "    v2f o;\n"
                                 "    for (int i = 0; i < %d; i++) o.v[i] = p + i;\n"
                                 "    o.p = p;\n"
                                 "    return o;\n"
                                 "}\n"
                                 "float4 frag(v2f o) : SV_Target {\n"
                                 "    float4 sum = 0;\n"
                                 "    for (int i = 0; i < %d; i++) sum = frac(sum * 1.1 + o.v[i]);\n"
                                 "    return sum;\n"
                                 "}\n",
                                 XR_MAX_VARYINGS / 4, XR_MAX_VARYINGS / 4, XR_MAX_VARYINGS / 4));
    frame played = roll_empty_frame(task, 1, 70, 20);
    const xrast_mesh *mesh = rig_triangles(task, made.positions.items, made.positions.count / 12);
    XR_PUSH(task, played.steps, blended_draw(task, bindings, mesh, 0));
    assert_backends_agree(task, &played);
}

/* First many draws with few uniforms, then a few with as many as a program may have. */
TASK_TEST(more_commands_and_uniforms_than_the_queue_holds)
{
    xrast_bindings *bindings = rig_hlsl(
        task, xr_format(task,
                        PLAIN_VERTEX
                        "float values[%d];\n"
                        "float4 frag(float4 p : SV_Position) : SV_Target { return frac(p * values[0]); }\n",
                        _i ? XR_MAX_UNIFORM_SLOTS : 1));
    const xrast_mesh *cover = rig_cover(task, 0);
    dice from = {1};
    frame played = roll_empty_frame(task, 1, 130, 66);
    for (int i = 0; i < (_i ? 40 : 9000); i++) {
        frame_step step = blended_draw(task, bindings, cover, roll_float(&from, 0, 1));
        step.draw.viewport = (xrast_rect){roll_int(&from, 0, 129), roll_int(&from, 0, 65), 2, 2};
        step.kind = i % 16 ? STEP_DRAW : STEP_CLEAR;
        step.clear = (xrast_clear_desc){
            .buffers = XRAST_BUFFER_ALL, .area = step.draw.viewport, .color = {1}, .depth = 5, .stencil = 6};
        XR_PUSH(task, played.steps, step);
    }
    assert_backends_agree(task, &played);
}

TASK_TEST(the_most_threads_share_one_tile)
{
    dice from = {1};
    frame played = roll_empty_frame(task, 1, 40, 30);
    for (int i = 0; i < 8; i++) {
        add_random_draws(task, &played, roll_mesh(task, &from, MESH_DUST, 40, 30), (xrast_rect){0});
    }
    assert_fastest_agrees(task, &played, XRAST_MAX_THREADS);
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, slivers_between_the_corners_of_tiles, 8);
    add_seeded_test(tests, clipped_triangles_that_end_at_a_seam, 6);
    add_seeded_test(tests, piles_of_small_triangles_where_four_tiles_meet, 24);
    add_seeded_test(tests, triangles_that_just_reach_the_target, 6);
    add_seeded_test(tests, the_largest_triangles_that_fit_32_bits, 8);
    add_seeded_test(tests, a_full_packet_in_the_last_stamp_of_a_tile, 2);
    add_seeded_test(tests, the_longest_edges_through_pixel_centres, 12);
    add_seeded_test(tests, a_whole_chunk_of_triangles_clipped_many_times, 1);
    add_seeded_test(tests, more_pairs_of_tile_and_triangle_than_a_job_can_list, 2);
    tcase_add_test(tests, more_varyings_than_a_round_can_hold);
    tcase_add_loop_test(tests, more_commands_and_uniforms_than_the_queue_holds, 0, 2);
    tcase_add_test(tests, the_most_threads_share_one_tile);
}

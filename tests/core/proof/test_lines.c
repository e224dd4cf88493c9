/* Lines, points and wireframes. The model walks along each line as docs/arithmetic.md words the rule, where
 * the library asks of each pixel whether it is covered. */
#include <math.h>

#include "support/canvas.h"
#include "support/random.h"

const char suite_name[] = "lines and points";

/* A power of two, so that positions in 256ths of a pixel survive the viewport exactly. */
enum { SIDE = 128, LINES = 24 };

typedef struct place {
    double at[2]; /* in pixels */
} place;

typedef struct counts {
    uint8_t of[SIDE][SIDE][XRAST_MAX_SAMPLES];
} counts;

static xrast_mesh *mesh_through(const canvas *on, const place *places, size_t count, xrast_topology topology)
{
    float *positions = XR_NEW_ARRAY(on->task, float, 2 * count);
    for (size_t i = 0; i < count; i++) {
        positions[2 * i] = (float)(2 * places[i].at[0] / on->width - 1);
        positions[2 * i + 1] = (float)(1 - 2 * places[i].at[1] / on->height);
    }
    return rig_mesh(on->task, &(xrast_mesh_desc){.vertex_count = count,
                                                 .attributes = {{positions, 2}},
                                                 .index_count = count,
                                                 .topology = topology});
}

static void mark(bool drawn[SIDE][SIDE], double x, double y, bool value)
{
    if (x >= 0 && x < SIDE && y >= 0 && y < SIDE) {
        drawn[(int)y][(int)x] = value;
    }
}

static void mark_diamond(bool drawn[SIDE][SIDE], place end, int major, bool value)
{
    for (int i = 0; i < 4; i++) {
        const double x = floor(end.at[0]) - i % 2, y = floor(end.at[1]) - (i >= 2);
        const double u = end.at[0] - x - 0.5, v = end.at[1] - y - 0.5;
        if (fabs(u) + fabs(v) < 0.5 || (fabs(u) + fabs(v) == 0.5 && (v > 0 || (u == 0.5 && major == 1)))) {
            mark(drawn, x, y, value);
        }
    }
}

static void model_thin_line(counts *expected, place start, place end)
{
    const double d[] = {end.at[0] - start.at[0], end.at[1] - start.at[1]};
    const int major = fabs(d[0]) < fabs(d[1]);
    bool drawn[SIDE][SIDE] = {{0}};
    for (int i = 0; i < SIDE && d[major] != 0; i++) {
        const double centre = i + 0.5;
        if (centre >= fmin(start.at[major], end.at[major]) &&
            centre <= fmax(start.at[major], end.at[major])) {
            const double minor =
                ceil(start.at[!major] + (centre - start.at[major]) * d[!major] / d[major]) - 1;
            mark(drawn, major ? minor : i, major ? i : minor, true);
        }
    }
    mark_diamond(drawn, start, major, true);
    mark_diamond(drawn, end, major, false);
    for (int i = 0; i < SIDE * SIDE; i++) {
        expected->of[i / SIDE][i % SIDE][0] += drawn[i / SIDE][i % SIDE];
    }
}

/* For a side of the rectangle that faces inward along (x, y). */
static bool is_within(double distance, double x, double y)
{
    return distance > 0 || (distance == 0 && (x > 0 || (x == 0 && y > 0)));
}

static void model_wide_line(counts *expected, place start, place end, uint32_t samples)
{
    const double dx = end.at[0] - start.at[0], dy = end.at[1] - start.at[1],
                 half = sqrt(dx * dx + dy * dy) / 2;
    for (uint32_t i = 0; i < SIDE * SIDE * samples; i++) {
        const uint32_t column = i % SIDE, row = i / SIDE % SIDE, sample = i / SIDE / SIDE;
        const xrast_sample_offset offset = xrast_sample_position(samples, sample);
        const double x = column + offset.x / 16.0 - start.at[0], y = row + offset.y / 16.0 - start.at[1];
        const double along = x * dx + y * dy, across = y * dx - x * dy;
        if (is_within(half + across, -dy, dx) && is_within(half - across, dy, -dx) &&
            is_within(along, dx, dy) && is_within(dx * dx + dy * dy - along, -dx, -dy)) {
            expected->of[row][column][sample]++;
        }
    }
}

/* Often on a grid coarse enough to meet the corners of diamonds, and often short, level or upright. */
static place roll_place(dice *from, const place *last)
{
    const double steps = one_in(from, 3) ? 256 : one_in(from, 2) ? 4 : 16;
    const bool is_near = last && one_in(from, 2);
    place made;
    for (int axis = 0; axis < 2; axis++) {
        const double anywhere =
            is_near ? last->at[axis] + roll_float(from, -2, 2) : roll_float(from, -20, SIDE + 20);
        made.at[axis] = last && one_in(from, 6) ? last->at[axis] : round(anywhere * steps) / steps;
    }
    return made;
}

TASK_TEST(random_strips_cover_the_modelled_samples)
{
    dice from = {(uint64_t)_i};
    const uint32_t samples = _i % 4 ? 1 : 2U << _i / 4 % 3;
    place places[LINES + 1];
    counts *expected = XR_NEW(task, counts);
    for (size_t i = 0; i <= LINES; i++) {
        places[i] = roll_place(&from, i ? &places[i - 1] : NULL);
        if (i && samples == 1) {
            model_thin_line(expected, places[i - 1], places[i]);
        } else if (i) {
            model_wide_line(expected, places[i - 1], places[i], samples);
        }
    }
    for (int backend = 0; backend < backend_count(); backend++) {
        canvas on =
            canvas_in(task, backend, (xrast_target_desc){.width = SIDE, .height = SIDE, .samples = samples});
        count_in_stencil(&on);
        on.draw.mesh = mesh_through(&on, places, XR_COUNT(places), XRAST_TOPOLOGY_LINE_STRIP);
        draw_now(&on);
        for (uint32_t i = 0; i < SIDE * SIDE * samples; i++) {
            const uint32_t x = i % SIDE, y = i / SIDE % SIDE, sample = i / SIDE / SIDE;
            const uint8_t count = xrast_target_sample(on.target, (int32_t)x, (int32_t)y, sample).stencil;
            expect(count == expected->of[y][x][sample], "%s: sample %u of (%u, %u) is drawn %u times",
                   on.backend, sample, x, y, count);
        }
    }
}

TASK_TEST(a_point_on_a_border_belongs_to_the_pixel_before_it_and_is_never_culled)
{
    canvas on = canvas_create(task, _i, 4, 2);
    on.draw.state.cull = XRAST_CULL_FRONT;
    on.draw.state.stencil.front.pass = XRAST_STENCIL_INCR_SAT;
    const place places[] = {{{1, 1}}, {{2 + 1.0 / 256, 1 + 1.0 / 256}}, {{0, 0}}, {{4, 2}}};
    on.draw.mesh = mesh_through(&on, places, XR_COUNT(places), XRAST_TOPOLOGY_POINTS);
    draw_now(&on);
    assert_stencil_picture(&on, "1..."
                                "..11");
}

/* The line runs from behind the near plane, which it meets at the centre of the first pixel. */
TASK_TEST(a_line_is_clipped_and_interpolated_with_no_offset)
{
    static const float ends[] = {-2.25F, 0, -2, 1, 0.75F, 0, 0, 1};
    canvas on = canvas_create(task, _i, 4, 1);
    use_hlsl(&on,
             "float4 vert(float4 p : POSITION, out float v : V) : SV_Position { v = p.x + 0.75; return p; }\n"
             "float4 frag(float v : V) : SV_Target { return v * 0.4; }\n");
    on.draw.mesh = rig_mesh(
        task,
        &(xrast_mesh_desc){.vertex_count = 2, .attributes = {{ends, 4}}, .topology = XRAST_TOPOLOGY_LINES});
    on.draw.state.depth.offset_units = 1000;
    count_in_stencil(&on);
    draw_now(&on);
    assert_stencil_picture(&on, "111.");
    assert_color(&on, 2, 0, 102, 102, 102, 102);
    ck_assert_uint_eq(xrast_target_pixel(on.target, 0, 0).depth, 0);
    ck_assert_double_eq_tol(xrast_target_pixel(on.target, 2, 0).depth, XRAST_DEPTH_MAX / 3.0, 2);
}

TASK_TEST(a_wireframe_draws_each_corner_once_and_keeps_its_facing)
{
    canvas on = canvas_create(task, _i, 4, 4);
    use_pixel_triangles(&on, (const float[]){0.5F, 0.5F, 0.5F, 3.5F, 3.5F, 0.5F}, 1);
    on.draw.state.fill = XRAST_FILL_WIREFRAME;
    on.draw.state.stencil.back.pass = XRAST_STENCIL_INCR_SAT;
    draw_now(&on);
    on.draw.state.cull = XRAST_CULL_FRONT;
    draw_now(&on);
    assert_stencil_picture(&on, "1111"
                                "1.1."
                                "11.."
                                "1...");
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, random_strips_cover_the_modelled_samples, 24);
    add_backend_test(tests, a_point_on_a_border_belongs_to_the_pixel_before_it_and_is_never_culled);
    add_backend_test(tests, a_line_is_clipped_and_interpolated_with_no_offset);
    add_backend_test(tests, a_wireframe_draws_each_corner_once_and_keeps_its_facing);
}

/* Clipping, snapping, coverage, depth and a varying, to the last bit, against a model that follows
 * docs/arithmetic.md line by line. */
#include <math.h>

#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "geometry to the bit";

enum { WIDTH = 100, HEIGHT = 72, X = 0, Y, Z, W, VARYING, FIELDS };

typedef struct corner {
    float fields[FIELDS];
} corner;

typedef struct polygon {
    int count;
    corner corners[12];
} polygon;

typedef struct placed {
    int64_t x, y;
    float z, r, varying;
} placed;

typedef struct model {
    xrast_target_desc format;
    xrast_rect viewport;
    xrast_depth_state depth;
    float guard;
    uint32_t words[XRAST_MAX_SAMPLES][HEIGHT][WIDTH], depths[XRAST_MAX_SAMPLES][HEIGHT][WIDTH];
} model;

static float within(float value, float low, float high)
{
    return fminf(fmaxf(value, low), high);
}

static float distance(const model *of, int plane, corner at)
{
    const float *p = at.fields;
    const float band = of->guard * p[W];
    const float distances[] = {of->depth.clip ? p[W] + (of->format.reversed_z ? -p[Z] : p[Z])
                                              : p[W] - 0x1p-16F,
                               !of->depth.clip         ? 1
                               : of->format.reversed_z ? p[Z]
                                                       : p[W] - p[Z],
                               band + p[X],
                               band - p[X],
                               band + p[Y],
                               band - p[Y]};
    return distances[plane];
}

static polygon cut_by(const model *of, int plane, const polygon *whole)
{
    polygon kept = {0};
    for (int i = 0; i < whole->count; i++) {
        const corner ends[] = {whole->corners[i], whole->corners[(i + 1) % whole->count]};
        const float d[] = {distance(of, plane, ends[0]), distance(of, plane, ends[1])};
        const int in = d[0] < 0;
        if (d[0] >= 0) {
            kept.corners[kept.count++] = ends[0];
        }
        if ((d[0] < 0) != (d[1] < 0)) {
            const float t = d[in] / (d[in] - d[!in]);
            for (int k = 0; k < FIELDS; k++) {
                kept.corners[kept.count].fields[k] =
                    ends[in].fields[k] + t * (ends[!in].fields[k] - ends[in].fields[k]);
            }
            kept.count++;
        }
    }
    return kept;
}

static placed place(const model *of, corner at)
{
    const float r = 1 / at.fields[W];
    const float half[] = {(float)of->viewport.width / 2, (float)of->viewport.height / 2};
    const float x =
        within(at.fields[X] * r, -of->guard, of->guard) * half[0] + ((float)of->viewport.x + half[0]);
    const float y =
        within(at.fields[Y] * r, -of->guard, of->guard) * -half[1] + ((float)of->viewport.y + half[1]);
    const float z = of->format.reversed_z ? at.fields[Z] * r : at.fields[Z] * r * 0.5F + 0.5F;
    return (placed){lrintf(256 * x), lrintf(256 * y), z, r, at.fields[VARYING]};
}

typedef struct edge_values {
    int64_t of[3];
} edge_values;

static edge_values edges_at_sample(const placed v[3], int64_t column, int64_t row, xrast_sample_offset at)
{
    edge_values found;
    for (int k = 0; k < 3; k++) {
        const placed a = v[(k + 1) % 3];
        const placed b = v[(k + 2) % 3];
        found.of[k] = (b.x - a.x) * (256 * row + 16 * (int64_t)at.y - a.y) -
                      (b.y - a.y) * (256 * column + 16 * (int64_t)at.x - a.x);
    }
    const int64_t sign = found.of[0] + found.of[1] + found.of[2] < 0 ? -1 : 1;
    return (edge_values){{sign * found.of[0], sign * found.of[1], sign * found.of[2]}};
}

static edge_values edges_at(const placed v[3], int64_t column, int64_t row)
{
    return edges_at_sample(v, column, row, (xrast_sample_offset){8, 8});
}

static edge_values gains(const placed v[3], int columns, int rows)
{
    const edge_values from = edges_at(v, 0, 0);
    const edge_values to = edges_at(v, columns, rows);
    return (edge_values){{to.of[0] - from.of[0], to.of[1] - from.of[1], to.of[2] - from.of[2]}};
}

static double change(const placed v[3], edge_values e, int64_t area)
{
    return (((double)v[1].z - v[0].z) * (double)e.of[1] + ((double)v[2].z - v[0].z) * (double)e.of[2]) *
           (1 / (double)area);
}

/* The three are the edge functions at the block's first pixel, and their gains for a column and for a row. */
static uint32_t depth_at(const model *of, const placed v[3], const edge_values three[3], int i, int j,
                         xrast_sample_offset at)
{
    const int64_t area = three[0].of[0] + three[0].of[1] + three[0].of[2];
    const double gx = change(v, three[1], area);
    const double gy = change(v, three[2], area);
    const float largest = fmaxf(v[0].z, fmaxf(v[1].z, v[2].z));
    const float units[] = {0x1p-23F, fmaxf(largest == 0 ? 0 : ldexpf(1, ilogbf(largest) - 22), 0x1p-124F),
                           0x1p-15F};
    const float offset = of->depth.offset_factor * (float)fmax(fabs(gx), fabs(gy)) +
                         of->depth.offset_units * units[of->format.depth];
    const double block = v[0].z + change(v, three[0], area) + (of->format.reversed_z ? -offset : offset);
    const float cell = (float)(block + gx * (i & ~3) + gy * (j & ~3));
    const float z = cell + ((float)gx * (float)((i & 3) + at.x / 16.0 - 0.5) +
                            (float)gy * (float)((j & 3) + at.y / 16.0 - 0.5));
    return of->format.depth == XRAST_DEPTH_FLOAT_STENCIL_8
               ? xr_bits_of(within(z, 0, 1) + 0)
               : (uint32_t)lrintf(within(z, 0, 1) * (of->format.depth == XRAST_DEPTH_16 ? 65535 : 16777215));
}

static float varying_at(const placed v[3], const edge_values three[3], int i, int j)
{
    float planes[4][3];
    float values[4];
    for (int n = 0; n < 3; n++) {
        for (int k = 0; k < 3; k++) {
            planes[k][n] = (float)three[n].of[k] * v[k].r;
        }
        planes[3][n] = planes[0][n] + planes[1][n] + planes[2][n];
    }
    for (int k = 0; k < 4; k++) {
        values[k] = planes[k][0] + (planes[k][1] * (float)i + planes[k][2] * (float)j);
    }
    const float s = 1 / values[3];
    return v[0].varying +
           (values[1] * s * (v[1].varying - v[0].varying) + values[2] * s * (v[2].varying - v[0].varying));
}

static void fill(model *of, const placed v[3], uint32_t sample)
{
    const xrast_sample_offset at = xrast_sample_position(of->format.samples, sample);
    const xrast_rect view = of->viewport;
    edge_values three[] = {{{0}}, gains(v, 1, 0), gains(v, 0, 1)};
    for (int y = xr_max_int(view.y, 0); y < HEIGHT && y < view.y + view.height; y++) {
        for (int x = xr_max_int(view.x, 0); x < WIDTH && x < view.x + view.width; x++) {
            const edge_values here = edges_at_sample(v, x, y, at);
            bool covered = here.of[0] || here.of[1] || here.of[2];
            for (int k = 0; k < 3; k++) {
                covered &= (here.of[k] ? here.of[k] : three[1].of[k] ? three[1].of[k] : three[2].of[k]) > 0;
            }
            if (covered) {
                three[0] = edges_at(v, x & ~63, y & ~63);
                const float varying = varying_at(v, three, x & 63, y & 63);
                of->words[sample][y][x] = isnan(varying) ? 0x7FC00000 : xr_bits_of(varying);
                of->depths[sample][y][x] = depth_at(of, v, three, x & 63, y & 63, at);
            }
        }
    }
}

static void model_triangle(model *of, const corner three[3])
{
    polygon shape = {3, {three[0], three[1], three[2]}};
    for (int plane = 0; plane < 6; plane++) {
        shape = cut_by(of, plane, &shape);
    }
    for (int i = 2; i < shape.count; i++) {
        const placed piece[] = {place(of, shape.corners[0]), place(of, shape.corners[i - 1]),
                                place(of, shape.corners[i])};
        for (uint32_t sample = 0; sample < of->format.samples; sample++) {
            fill(of, piece, sample);
        }
    }
}

/* The larger viewports have narrower guard bands. Later seeds have other formats. */
static model *roll_setting(xr_task *task, dice *from, int seed)
{
    static const int32_t sides[] = {101, 2048, 90, 2049, 77, 4097, 111, 8193};
    static const float guards[] = {16, 16, 16, 8, 16, 4, 16, 2};
    const int32_t side = sides[seed % 8];
    model *made = XR_NEW(task, model);
    made->viewport = (xrast_rect){(WIDTH - side) / 2, -roll_int(from, -3, 9), side, 75};
    made->format = (xrast_target_desc){.width = WIDTH, .height = HEIGHT, .samples = 1};
    if (seed > 32) {
        made->format.depth = (xrast_depth_format)(seed / 3 % 3);
        made->format.reversed_z = one_in(from, 2);
        made->format.samples = 1U << roll_below(from, 4);
    }
    made->guard = guards[seed % 8];
    made->depth = (xrast_depth_state){XRAST_COMPARE_ALWAYS, true, seed % 5 != 0, 0, 0};
    if (seed % 3 == 0) {
        made->depth.offset_factor = roll_float(from, -2, 2);
        made->depth.offset_units = roll_float(from, -9, 9);
    }
    return made;
}

static corner roll_corner(dice *from, const model *of)
{
    const float w = one_in(from, 6) ? roll_float(from, -1, 0) : roll_float(from, 0.1F, 5);
    const float reach = one_in(from, 4) ? 40 * (float)of->viewport.width : 60;
    return (corner){{roll_float(from, -reach, reach) * 2 / (float)of->viewport.width * w,
                     roll_float(from, -reach, reach) * 2 / (float)of->viewport.height * w,
                     roll_float(from, -1.2F, 1.2F) * w, w, roll_float(from, -3, 3)}};
}

static void assert_modelled(xr_task *task, int backend, const model *of, const xrast_mesh *mesh)
{
    canvas on = canvas_in(task, backend, of->format);
    use_hlsl(&on, "float4 vert(float4 p : POSITION, float u : TEXCOORD0, out float v : V) : SV_Position {\n"
                  "    v = u;\n"
                  "    return p;\n"
                  "}\n"
                  "float4 frag(float v : V) : SV_Target { return (asuint(v) >> uint4(0, 8, 16, 24) & 255) / "
                  "255.0; }\n");
    on.draw.mesh = mesh;
    on.draw.viewport = of->viewport;
    on.draw.state.cull = XRAST_CULL_OFF;
    on.draw.state.depth = of->depth;
    queue_clear(&on, &(xrast_clear_desc){.buffers = XRAST_BUFFER_DEPTH,
                                         .area = {0, 0, WIDTH, HEIGHT},
                                         .depth = of->format.reversed_z ? XRAST_DEPTH_MAX : 0});
    draw_now(&on);
    for (int32_t i = 0; i < WIDTH * HEIGHT * (int32_t)of->format.samples; i++) {
        const int32_t x = i % WIDTH, y = i / WIDTH % HEIGHT, sample = i / WIDTH / HEIGHT;
        const xrast_pixel is = xrast_target_sample(on.target, x, y, (uint32_t)sample);
        const uint32_t word = is.color[0] | (uint32_t)is.color[1] << 8 | (uint32_t)is.color[2] << 16 |
                              (uint32_t)is.color[3] << 24;
        expect(word == of->words[sample][y][x] && is.depth == of->depths[sample][y][x],
               "%s: sample %d of (%d, %d) has %a at depth %u, not %a at %u", on.backend, sample, x, y,
               xr_float_of(word), is.depth, xr_float_of(of->words[sample][y][x]), of->depths[sample][y][x]);
    }
}

TASK_TEST(random_triangles_give_the_modelled_bits)
{
    enum { CORNERS = 12 };
    dice from = {(uint64_t)_i};
    model *expected = roll_setting(task, &from, _i);
    corner corners[CORNERS];
    float positions[CORNERS][4];
    float varyings[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        corners[i] = roll_corner(&from, expected);
        memcpy(positions[i], corners[i].fields, sizeof positions[i]);
        varyings[i] = corners[i].fields[VARYING];
    }
    for (int i = 0; i < CORNERS; i += 3) {
        model_triangle(expected, corners + i);
    }
    const xrast_mesh_desc desc = {
        .vertex_count = CORNERS,
        .attributes = {{positions[0], 4}, [XRAST_ATTRIBUTE_TEXCOORD0] = {varyings, 1}},
        .triangle_count = CORNERS / 3};
    for (int backend = 0; backend < backend_count(); backend++) {
        assert_modelled(task, backend, expected, rig_mesh(task, &desc));
    }
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, random_triangles_give_the_modelled_bits, 56);
}

/* Every stencil state with every depth function, against a model written from docs/arithmetic.md. */
#include "support/canvas.h"
#include "support/random.h"
#include "support/thin.h"

const char suite_name[] = "every stencil state";

/* Clip z = 0 is at 16777215 / 2, a tie that goes to the even step. */
enum { DRAWN_DEPTH = 0x800000, FACE_STATES = 4096 };

static const uint8_t edge_values[] = {0, 1, 2, 0x55, 127, 128, 254, 255};

static bool holds(xrast_compare compare, int64_t incoming, int64_t stored)
{
    static const char *const orders[] = {"   ", "<  ", " = ", "<= ", "  >", "< >", " =>", "<=>"};
    return orders[compare][1 + (incoming > stored) - (incoming < stored)] != ' ';
}

static xrast_pixel modelled(const xrast_state *state, bool is_front, uint32_t depth, xrast_pixel pixel)
{
    const xrast_stencil_state *stencil = &state->stencil;
    const xrast_stencil_face face = is_front ? stencil->front : stencil->back;
    const int old = pixel.stencil;
    const int results[] = {old,
                           0,
                           stencil->reference,
                           old + (old < 255),
                           old - (old > 0),
                           255 - old,
                           (old + 1) % 256,
                           (old + 255) % 256};
    const bool stencil_passes =
        holds(face.compare, stencil->reference & stencil->read_mask, old & stencil->read_mask);
    const bool both_pass = stencil_passes && holds(state->depth.compare, depth, pixel.depth);
    const int changed_bits = old ^ results[both_pass        ? face.pass
                                           : stencil_passes ? face.depth_fail
                                                            : face.fail];
    pixel.stencil = (uint8_t)(old ^ (changed_bits & stencil->write_mask));
    if (both_pass) {
        pixel.depth = state->depth.write ? depth : pixel.depth;
        pixel.color[0] = pixel.color[1] = pixel.color[2] = pixel.color[3] = 255;
    }
    return pixel;
}

static void assert_modelled(const canvas *on, const xrast_state *state, bool is_front, xrast_pixel before,
                            int32_t x, int32_t y)
{
    const xrast_stencil_state *stencil = &state->stencil;
    const xrast_stencil_face face = is_front ? stencil->front : stencil->back;
    const xrast_pixel after = xrast_target_pixel(on->target, x, y);
    expect(same_pixel(after, modelled(state, is_front, DRAWN_DEPTH, before)),
           "%s: %s face, ZTest %s, write %d; Ref %u, masks %u and %u, %s, fail %s, depth fail %s, pass %s "
           "turns %s into %s",
           on->backend, is_front ? "front" : "back", xrast_compare_name(state->depth.compare),
           state->depth.write, stencil->reference, stencil->read_mask, stencil->write_mask,
           xrast_compare_name(face.compare), xrast_stencil_op_name(face.fail),
           xrast_stencil_op_name(face.depth_fail), xrast_stencil_op_name(face.pass),
           pixel_text(on->task, before), pixel_text(on->task, after));
}

static xrast_stencil_face face_numbered(uint32_t number)
{
    return (xrast_stencil_face){(xrast_compare)(number >> 9 & 7), (xrast_stencil_op)(number >> 6 & 7),
                                (xrast_stencil_op)(number >> 3 & 7), (xrast_stencil_op)(number & 7)};
}

/* Each draw has a cell: a column for each of edge_values, and a row each for nearer, equal and farther depth,
 * under a front face and then under a back face. */
enum { CELL_WIDTH = 8, CELL_HEIGHT = 6, CELLS_ACROSS = 16, CELLS = 256 };

static xrast_pixel cell_start(int32_t x, int32_t y)
{
    return (xrast_pixel){.depth = (uint32_t)(DRAWN_DEPTH - 1 + y % 3),
                         .stencil = edge_values[x % CELL_WIDTH]};
}

static void draw_cells(canvas *on, const xrast_state states[CELLS])
{
    for (int32_t i = 0; i < on->width * on->height; i++) {
        const int32_t x = i % on->width;
        const int32_t y = i / on->width;
        xrast_target_set_pixel(on->target, x, y, cell_start(x, y));
    }
    for (int32_t i = 0; i < CELLS; i++) {
        on->draw.state = states[i];
        on->draw.viewport = (xrast_rect){i % CELLS_ACROSS * CELL_WIDTH, i / CELLS_ACROSS * CELL_HEIGHT,
                                         CELL_WIDTH, CELL_HEIGHT};
        queue_draw(on);
    }
    finish(on);
    for (int32_t y = 0; y < on->height; y++) {
        for (int32_t x = 0; x < on->width; x++) {
            const xrast_state *state = &states[y / CELL_HEIGHT * CELLS_ACROSS + x / CELL_WIDTH];
            assert_modelled(on, state, y % CELL_HEIGHT < 3, cell_start(x, y), x, y);
        }
    }
}

/* The first round has full masks and like faces, which a back end may treat apart. In the second, an odd
 * multiplier takes the back face through all its states in another order. */
static xrast_state state_numbered(uint32_t number)
{
    const bool is_plain = number < 8 * FACE_STATES;
    dice from = {number};
    xrast_state state = xrast_state_default();
    state.cull = XRAST_CULL_OFF;
    state.depth.compare = (xrast_compare)(number / FACE_STATES % 8);
    state.depth.write = one_in(&from, 2);
    state.stencil.front = face_numbered(number);
    state.stencil.back = face_numbered(is_plain ? number : number * 2531 + 1234);
    state.stencil.reference = ROLL_ITEM(&from, edge_values);
    state.stencil.read_mask = is_plain ? 255 : ROLL_ITEM(&from, edge_values);
    state.stencil.write_mask = is_plain ? 255 : ROLL_ITEM(&from, edge_values);
    return state;
}

TASK_TEST(every_state_with_every_depth_function_on_both_faces)
{
    static const float halves[] = {-1, 0, 0, 1, -1, 2,  0, 1, 3, 0, 0, 1,
                                   -1, 0, 0, 1, -1, -2, 0, 1, 3, 0, 0, 1};
    canvas on = canvas_create(task, _i, CELLS_ACROSS * CELL_WIDTH, CELLS / CELLS_ACROSS * CELL_HEIGHT);
    on.draw.mesh = rig_triangles(task, halves, 2);
    xrast_state states[CELLS];
    uint32_t filled = 0;
    for (uint32_t number = 0; number < 2 * 8 * FACE_STATES; number++) {
        if (!is_thinned_out(number)) {
            states[filled++] = state_numbered(number);
        }
        if (filled == CELLS) {
            draw_cells(&on, states);
            filled = 0;
        }
    }
}

/* The model counts depth from the eye. This is what a target stores for a step either side of DRAWN_DEPTH. */
static xrast_pixel in_format(const xrast_target_desc *format, xrast_pixel pixel)
{
    static const uint32_t halves[] = {0x800000, 0x3F000000, 0x8000};
    const uint32_t further = pixel.depth - DRAWN_DEPTH;
    pixel.depth = format->reversed_z ? halves[format->depth] - further : halves[format->depth] + further;
    pixel.stencil = format->depth == XRAST_DEPTH_16 ? 0 : pixel.stencil;
    return pixel;
}

/* Each sample of a pixel starts with values of its own. */
static void draw_samples(canvas *on, const xrast_target_desc *format, bool is_front)
{
    const int32_t count = CELL_WIDTH * 3;
    const int32_t samples = (int32_t)format->samples;
    for (int32_t i = 0; i < count; i++) {
        xrast_target_set_sample(on->target, i / samples, 0, (uint32_t)(i % samples),
                                in_format(format, cell_start(i, i / CELL_WIDTH)));
    }
    on->draw.state.mirrored = !is_front;
    draw_now(on);
    xrast_state state = on->draw.state;
    state.stencil = format->depth == XRAST_DEPTH_16 ? xrast_state_default().stencil : state.stencil;
    for (int32_t i = 0; i < count; i++) {
        const xrast_pixel wanted =
            in_format(format, modelled(&state, is_front, DRAWN_DEPTH, cell_start(i, i / CELL_WIDTH)));
        const xrast_pixel is = xrast_target_sample(on->target, i / samples, 0, (uint32_t)(i % samples));
        expect(same_pixel(is, wanted), "%s, %s, reversed %d, ZTest %s: sample %d has %s, not %s", on->backend,
               xrast_depth_format_name(format->depth), format->reversed_z,
               xrast_compare_name(state.depth.compare), i, pixel_text(on->task, is),
               pixel_text(on->task, wanted));
    }
}

/* Every stencil state again, with the depth functions in turn. */
TASK_TEST(every_state_in_the_other_depth_formats_and_for_each_sample)
{
    static const xrast_target_desc formats[] = {
        {.width = 24, .height = 1, .depth = XRAST_DEPTH_FLOAT_STENCIL_8, .reversed_z = true, .samples = 1},
        {.width = 6, .height = 1, .depth = XRAST_DEPTH_FLOAT_STENCIL_8, .samples = 4},
        {.width = 3, .height = 1, .reversed_z = true, .samples = 8},
        {.width = 12, .height = 1, .depth = XRAST_DEPTH_16, .samples = 2},
    };
    for (size_t i = 0; i < XR_COUNT(formats); i++) {
        canvas on = canvas_in(task, _i, formats[i]);
        for (uint32_t number = 0; number < (formats[i].depth == XRAST_DEPTH_16 ? 64 : FACE_STATES);
             number++) {
            if (!is_thinned_out(number)) {
                on.draw.state =
                    state_numbered(number + (number + number / 8 + number / 64) % 16 * FACE_STATES);
                draw_samples(&on, &formats[i], number % 3);
            }
        }
    }
}

/* Row y is drawn with the byte y in one field of the state, over every stored value. */
static void sweep(canvas *on, uint8_t *field)
{
    for (int32_t y = 0; y < 256; y++) {
        for (int32_t x = 0; x < 256; x++) {
            xrast_target_set_pixel(on->target, x, y,
                                   (xrast_pixel){.depth = DRAWN_DEPTH, .stencil = (uint8_t)x});
        }
    }
    for (int32_t y = 0; y < 256; y++) {
        *field = (uint8_t)y;
        on->draw.viewport = (xrast_rect){0, y, 256, 1};
        queue_draw(on);
    }
    finish(on);
    for (int32_t y = 0; y < 256; y++) {
        *field = (uint8_t)y;
        for (int32_t x = 0; x < 256; x++) {
            const xrast_pixel before = {.depth = DRAWN_DEPTH, .stencil = (uint8_t)x};
            assert_modelled(on, &on->draw.state, true, before, x, y);
        }
    }
}

TASK_TEST(every_reference_and_mask_meets_every_stored_value)
{
    canvas on = canvas_create(task, _i, 256, 256);
    xrast_stencil_state *stencil = &on.draw.state.stencil;
    for (uint32_t i = 0; i < 3 * 8; i++) {
        if (is_thinned_out(i)) {
            continue;
        }
        uint8_t *fields[] = {&stencil->reference, &stencil->read_mask, &stencil->write_mask};
        const xrast_stencil_op op = (xrast_stencil_op)(i % 8);
        *stencil = (xrast_stencil_state){0x96, 255, 255, {(xrast_compare)(i % 8), op, op, op}, stencil->back};
        sweep(&on, fields[i / 8]);
    }
}

/* Front, back and front again, at two depths. A shader that may discard is run before the tests, and a back
 * end that tests early as well must not lose a fragment which an earlier one lets through. */
TASK_TEST(the_layers_of_one_draw_see_each_other)
{
    static const float layers[][12] = {{-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1},
                                       {-1, -1, -1, 1, 3, -1, -1, 1, -1, 3, -1, 1},
                                       {-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1}};
    canvas on = canvas_create(task, _i, CELL_WIDTH, 2);
    on.draw.mesh = rig_triangles(task, layers[0], 3);
    use_hlsl(&on, PLAIN_VERTEX "float4 frag(float4 p : SV_Position) : SV_Target { clip(p.x); return 1; }");
    dice from = {1};
    for (uint32_t round = 0; round < 2000 / thinning(); round++) {
        xrast_state *state = &on.draw.state;
        *state = state_numbered(roll_below(&from, 2 * 8 * FACE_STATES));
        if (round % 2) {
            state->stencil.front.fail = state->stencil.front.depth_fail = XRAST_STENCIL_KEEP;
            state->stencil.back.fail = state->stencil.back.depth_fail = XRAST_STENCIL_KEEP;
        }
        xrast_pixel pixels[2 * CELL_WIDTH];
        for (int32_t i = 0; i < 2 * CELL_WIDTH; i++) {
            pixels[i] = (xrast_pixel){.depth = i % 2 ? DRAWN_DEPTH : 0, .stencil = edge_values[i / 2]};
            xrast_target_set_pixel(on.target, i / 2, i % 2, pixels[i]);
        }
        draw_now(&on);
        for (int32_t i = 0; i < 2 * CELL_WIDTH; i++) {
            for (int layer = 0; layer < 3; layer++) {
                pixels[i] = modelled(state, layer != 1, layer != 1 ? DRAWN_DEPTH : 0, pixels[i]);
            }
            expect(same_pixel(xrast_target_pixel(on.target, i / 2, i % 2), pixels[i]),
                   "%s: round %u, pixel %d", on.backend, round, i);
        }
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, every_state_in_the_other_depth_formats_and_for_each_sample);
    add_backend_test(tests, every_state_with_every_depth_function_on_both_faces);
    add_backend_test(tests, the_layers_of_one_draw_see_each_other);
    add_backend_test(tests, every_reference_and_mask_meets_every_stored_value);
}

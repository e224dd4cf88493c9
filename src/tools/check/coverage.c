/* Tracing a fragment costs a hundred times as much as drawing it, and at most pixels there is nothing to
 * find. So check first asks where draws are, and where surfaces lie close together, by drawing them at full
 * speed into a stencil buffer of its own. */
#include "core/adopt.h"
#include "core/program/stage.h"
#include "tools/check/checker.h"

struct xr_coverage {
    xrast_target *target;
    uint8_t *bits;
};

static void clear(const xr_checker *checker, uint32_t buffers, xrast_rect area)
{
    const xrast_clear_desc desc = {buffers, area, .depth = XRAST_DEPTH_MAX};
    xr_abandon_unless(checker->task, xrast_clear(checker->replay->context, checker->coverage->target, &desc,
                                                 checker->task->diagnostics));
}

void xr_coverage_begin(xr_checker *checker)
{
    xr_task *task = checker->task;
    if (!checker->coverage) {
        xrast_target_desc format = checker->format;
        format.color = XRAST_COLOR_NONE;
        /* The marks need a stencil buffer, which 16-bit depth lacks. */
        format.depth = format.depth == XRAST_DEPTH_16 ? XRAST_DEPTH_24_STENCIL_8 : format.depth;
        format.shows_srgb = false;
        checker->coverage = XR_NEW(task, struct xr_coverage);
        checker->coverage->target =
            xr_adopt_target(task, xrast_target_create_from(&format, task->diagnostics));
        checker->coverage->bits = xr_alloc_large(task, checker->pixels);
    }
    clear(checker, XRAST_BUFFER_ALL, (xrast_rect){0});
}

/* The draw with no colour, no tests and no marks. */
static xrast_draw_desc bare_draw(const xr_replay *replay, const xr_action *draw)
{
    xrast_draw_desc desc = xr_runner_describe(replay->runner, draw->command);
    const xrast_stencil_face keeps = {XRAST_COMPARE_ALWAYS, XRAST_STENCIL_KEEP, XRAST_STENCIL_KEEP,
                                      XRAST_STENCIL_KEEP};
    desc.state.blend.write_mask = 0;
    desc.state.depth.compare = XRAST_COMPARE_ALWAYS;
    desc.state.depth.write = false;
    desc.state.stencil = (xrast_stencil_state){.front = keeps, .back = keeps};
    return desc;
}

static void submit(const xr_checker *checker, const xrast_draw_desc *desc)
{
    xr_abandon_unless(checker->task, xrast_draw(checker->replay->context, checker->coverage->target, desc,
                                                checker->task->diagnostics));
}

/* The write mask leaves the other bits alone, so the marks of several draws add up. */
static void mark(const xr_checker *checker, xrast_draw_desc desc, uint8_t bits)
{
    desc.state.stencil.reference = desc.state.stencil.write_mask = bits;
    desc.state.stencil.front.pass = desc.state.stencil.back.pass = XRAST_STENCIL_REPLACE;
    submit(checker, &desc);
}

void xr_coverage_add(const xr_checker *checker, const xr_replay *replay, const xr_action *draw, uint8_t bits)
{
    mark(checker, bare_draw(replay, draw), bits);
}

uint8_t *xr_coverage_read(const xr_checker *checker)
{
    const struct xr_coverage *coverage = checker->coverage;
    xr_replay_finish(checker->replay);
    xrast_target_read_stencil(coverage->target, coverage->bits);
    uint8_t *next = coverage->bits;
    for (int32_t y = 0; y < checker->format.height && checker->format.samples > 1; y++) {
        for (int32_t x = 0; x < checker->format.width; x++, next++) {
            for (uint32_t sample = 0; sample < checker->format.samples; sample++) {
                *next |= xrast_target_sample(coverage->target, x, y, sample).stencil;
            }
        }
    }
    return coverage->bits;
}

/* The pixels that rules must see. */

/* The lowest two bits of the stencil count the surfaces that are close to the nearest, up to 2. The next bit
 * is set wherever a draw that is not plain has a fragment. */
enum { SURFACES = 3, TWO_SURFACES = 2, UNUSUAL = 4 };

static bool may_discard(const xr_action *draw)
{
    return draw->shading->program->tests_after_shading;
}

static bool is_backdrop(const xr_action *draw)
{
    return draw->is_effect || draw->role == XRAST_ROLE_SKY;
}

/* Only a trace can tell whether fragments that were not written were discarded or hidden. */
bool xr_is_plain(const xr_checker *checker, const xr_action *draw)
{
    const unsigned traits = draw->facts->traits;
    if (traits & (XR_TRAIT_TESTS_STENCIL | XR_TRAIT_WRITES_STENCIL | XR_TRAIT_READS_DEPTH) ||
        (may_discard(draw) && xr_stats_of(checker, draw).fragments_written == 0)) {
        return false;
    }
    return is_backdrop(draw) || (traits == 0 && !draw->shading->program->writes_depth);
}

static bool is_surface(const xr_checker *checker, const xr_action *draw)
{
    return xr_is_on_target(checker, draw) && xr_is_plain(checker, draw) && !is_backdrop(draw) &&
           xr_stats_of(checker, draw).fragments > 0;
}

/* The surfaces leave their depth, and are then drawn again a little nearer: by several times what
 * z-fighting takes for a tie. The stencil test "2 > stored" then lets the count rise to 2 and no further. */
static void count_close_surfaces(const xr_checker *checker, const xr_action *first, const xr_action *end)
{
    for (int turn = 0; turn < 2; turn++) {
        for (const xr_action *draw = first; draw < end; draw++) {
            if (!is_surface(checker, draw)) {
                continue;
            }
            xrast_draw_desc desc = bare_draw(checker->replay, draw);
            const xrast_stencil_face counts = {XRAST_COMPARE_GREATER, XRAST_STENCIL_KEEP, XRAST_STENCIL_KEEP,
                                               XRAST_STENCIL_INCR_WRAP};
            desc.state.depth.compare = XRAST_COMPARE_LEQUAL;
            desc.state.depth.write = turn == 0;
            if (turn == 1) {
                /* In place of 16-bit depth this target has 24 bits, whose steps are 256 times as fine. */
                desc.state.depth.offset_factor -= 1.0F / 32;
                desc.state.depth.offset_units = checker->format.depth == XRAST_DEPTH_16
                                                    ? 256 * (desc.state.depth.offset_units - 4)
                                                    : desc.state.depth.offset_units - 32;
                desc.state.stencil = (xrast_stencil_state){TWO_SURFACES, SURFACES, SURFACES, counts, counts};
            }
            submit(checker, &desc);
        }
    }
}

/* A byte for each pixel, which is 0 where there are only plain draws and the nearest surface has no other
 * close behind it. NULL if every pixel must be inspected. */
static uint8_t *find_eventful_pixels(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (xr_is_on_target(checker, draw) && draw->facts->reads_depth_texture && may_discard(draw)) {
            return NULL; /* Its rules count the fragments that it discards too. */
        }
    }
    xr_coverage_begin(checker);
    /* Surfaces on either side of a clear of the depth never meet, so each stretch of draws is counted by
     * itself. */
    const xr_action *since_clear = checker->replay->actions;
    XR_EACH_ACTION (checker, action) {
        const xr_command *command = action->command;
        if (command->kind == XR_COMMAND_CLEAR && action->target == checker->target &&
            command->clear->buffers & XRAST_BUFFER_DEPTH) {
            count_close_surfaces(checker, since_clear, action);
            clear(checker, XRAST_BUFFER_DEPTH, command->clear->area);
            since_clear = action;
        } else if (xr_is_on_target(checker, action) && !xr_is_plain(checker, action) &&
                   xr_stats_of(checker, action).fragments > 0) {
            xr_coverage_add(checker, checker->replay, action, UNUSUAL);
        }
    }
    count_close_surfaces(checker, since_clear, checker->replay->actions + checker->replay->count);
    uint8_t *bits = xr_coverage_read(checker);
    const size_t pixels = checker->pixels;
    for (size_t i = 0; i < pixels; i++) {
        bits[i] &= TWO_SURFACES | UNUSUAL;
    }
    return bits;
}

void xr_choose_pixels(xr_checker *checker, xr_trace_desc *desc)
{
    const size_t pixels = checker->pixels;
    const uint8_t *wanted = desc->mask;
    uint8_t *eventful = find_eventful_pixels(checker);
    for (size_t i = 0; eventful && wanted && i < pixels; i++) {
        eventful[i] = wanted[i] ? eventful[i] : 0;
    }
    desc->mask = eventful ? eventful : wanted;

    /* The guess is twice the mean count of the fragments that are not plain, since some rows have more than
     * others, and 4 for plain ones. The draws that are not plain lie wholly inside the mask, whose size is
     * estimated from every seventh pixel. */
    uint64_t fragments = 0;
    size_t chosen = desc->mask ? 1 : pixels;
    XR_EACH_ACTION (checker, draw) {
        if (xr_is_on_target(checker, draw) && !xr_is_plain(checker, draw)) {
            fragments += xr_stats_of(checker, draw).fragments;
        }
    }
    for (size_t i = 0; desc->mask && i < pixels; i += 7) {
        chosen += desc->mask[i] ? 7 : 0;
    }
    desc->usual_fragments = (size_t)(4 + 2 * fragments / chosen);
}

/* Findings that hold for all of a draw's pixels. */

/* A stencil value serves four tallies at once. Each has two bits: one for all its draws, and one for the draw
 * that serves as its example. */
enum { TALLIES_AT_ONCE = 4, ANY = 1, EXAMPLE = 2 };

/* Adds each run of pixels that have the tally's bits. The finding's pixel is taken from the longest run of
 * the example, so that explain shows that very draw there. */
static void add_spans(xr_checker *checker, xr_tally *tally, const uint8_t *bits, unsigned shift)
{
    const int32_t width = checker->format.width;
    xr_span example = {0};
    for (int32_t y = 0; y < checker->format.height; y++, bits += width) {
        for (int32_t x = 0, end = 0; x < width; x = end) {
            const int kind = bits[x] >> shift & (ANY | EXAMPLE);
            for (end = x + 1; end < width && (bits[end] >> shift & (ANY | EXAMPLE)) == kind;) {
                end++;
            }
            const xr_span span = {(int16_t)x, (int16_t)y, (int16_t)(end - x), tally->draw, NULL};
            if (kind) {
                xr_tally_add(&checker->tallies, tally, span);
            }
            example = kind & EXAMPLE && span.length > example.length ? span : example;
        }
    }
    tally->longest = example.length ? example : tally->longest;
}

/* The draw with the most fragments is the example. One that has only culled faces is counted by those. */
static void mark_tally(const xr_checker *checker, xr_tally *tally, unsigned shift)
{
    XR_EACH_ACTION (checker, draw) {
        if (draw->facts->counted_in == tally &&
            xr_stats_of(checker, draw).fragments > xr_stats_of(checker, tally->draw).fragments) {
            tally->draw = draw;
        }
    }
    XR_EACH_ACTION (checker, draw) {
        if (draw->facts->counted_in == tally) {
            xrast_draw_desc desc = bare_draw(checker->replay, draw);
            desc.state.cull =
                draw->facts->outcomes == 1U << XRAST_OUTCOME_CULLED ? XRAST_CULL_OFF : desc.state.cull;
            mark(checker, desc, (uint8_t)((draw == tally->draw ? ANY | EXAMPLE : ANY) << shift));
            draw->facts->counted_in = NULL;
        }
    }
}

void xr_blame_coverage(xr_checker *checker)
{
    for (bool more = true; more;) {
        xr_tally *tallies[TALLIES_AT_ONCE];
        unsigned count = 0;
        XR_EACH_ACTION (checker, draw) {
            if (draw->facts->counted_in && count < TALLIES_AT_ONCE) {
                if (count == 0) {
                    xr_coverage_begin(checker);
                }
                tallies[count] = draw->facts->counted_in;
                mark_tally(checker, tallies[count], 2 * count);
                count++;
            }
        }
        const uint8_t *bits = count > 0 ? xr_coverage_read(checker) : NULL;
        for (unsigned i = 0; i < count; i++) {
            add_spans(checker, tallies[i], bits, 2 * i);
        }
        more = count == TALLIES_AT_ONCE;
    }
}

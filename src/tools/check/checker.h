/* What the rules of `xrast check` share: facts about each draw, the tallies in which they count what they
 * find, and the means to describe a finding and to propose fixes for it.
 *
 * A rule looks at the history of each pixel, on any thread. What it blames goes into the tallies of that band
 * of rows, which are then joined in row order, so the findings do not depend on the threads. */
#ifndef XR_TOOLS_CHECK_CHECKER_H
#define XR_TOOLS_CHECK_CHECKER_H

#include <stdatomic.h>
#include <xrast/findings.h>

#include "base/map.h"
#include "base/text.h"
#include "tools/replay/trace.h"

typedef struct xr_rule xr_rule;

/* Tallies. */

/* Pixels side by side that are blamed on the same draws. */
typedef struct xr_span {
    int16_t x, y, length;
    const xr_action *draw, *other;
} xr_span;

/* Draws of one pass and material share a finding. */
typedef struct xr_tally_key {
    const xr_rule *rule;
    const void *pass, *material, *target;
    uintptr_t variety; /* Whatever else sets findings of the rule apart. */
} xr_tally_key;

/* One finding in the making. */
typedef struct xr_tally {
    xr_tally_key key;
    XR_LIST(xr_span) spans; /* In row order. */
    bool lost_spans;        /* There were too many to keep. */
    uint64_t pixels;
    xr_span last, longest;         /* The middle of the longest serves as an example. */
    const xr_action *draw, *other; /* Those of the example, once the frame has been examined. */
    bool several_objects;
    bool is_flagged;     /* Some pixel showed what its rule's message wants to know. */
    bool is_about_draws; /* It stands whatever became of their fragments, so its pixels are just theirs. */
    bool dropped;
} xr_tally;

typedef struct xr_tallies {
    xr_task *task;
    XR_LIST(xr_tally *) list;
    xr_map by_key;
    xr_tally *latest;
    size_t span_count;
    bool of_band;
} xr_tallies;

/* Facts. */

/* An object with all that is drawn below it in the hierarchy. */
typedef struct xr_family {
    const struct xr_family *parent; /* NULL at the top */
    xr_bounds box, x_rayed_box; /* In the world. The second is around the members that have a hidden pass. */
    bool has_box, has_x_rayed_box;
} xr_family;

/* Shared by the objects that show one mesh in one place: an object and its copies. */
typedef struct xr_copies {
    bool has_hidden_pass, draws_color, draws_opaque, reads_depth_texture;
    xr_bounds box;           /* in the world */
    const xr_family *family; /* Of the first of those objects; NULL for the sky and the screen. */
    const xr_action *solid;  /* The first of their draws that writes both colour and depth; or NULL. */
} xr_copies;

/* What a draw is like. A rule looks only at the pixels that have a draw with one of the traits that it needs.
 */
typedef enum xr_trait {
    XR_TRAIT_TESTS_STENCIL = 1, /* by its state, even if the target has no stencil buffer */
    XR_TRAIT_WRITES_STENCIL = 2,
    XR_TRAIT_UNUSUAL_ZTEST = 4,
    XR_TRAIT_BLENDS = 8,
    XR_TRAIT_HIDES_UNSEEN = 16, /* It writes depth, but blends or writes no colour. */
    XR_TRAIT_LEAVES_DEPTH = 32, /* ZWrite Off */
    XR_TRAIT_READS_DEPTH = 64,  /* from a texture of depth or normals */
    XR_TRAIT_SKY = 128,
    XR_TRAIT_MISCONFIGURED = 256, /* The rules of setup.c have found fault with it. */
} xr_trait;

/* All zeros for a clear or a copy. */
typedef struct xr_draw_facts {
    xr_copies *copies;

    /* From the rules, before any pixel is looked at. */
    bool has_queue_tag, camera_is_inside, reads_depth_texture, reads_it_early, lacks_property,
        decodes_perspective;
    bool ref_is_written, ref_is_tested; /* Some draw writes, or tests for, the Ref that this one has. */
    bool follows_an_object;             /* It is a mask that goes with something that is drawn. */
    uint8_t textures_read;              /* A bit for each of the checker's depth textures. */
    const xr_tally *depth_texture_gap;  /* If its object is missing from that texture. */
    unsigned traits;                    /* xr_trait bits */
    xr_tally *counted_in;               /* For xr_blame_coverage. */
    uint32_t order_group;               /* From 1: the draws that Unity might shuffle it with. 0 for none. */

    /* From the first inspection of the pixels, on all threads. */
    atomic_uint outcomes;                /* a bit for each xrast_outcome that it met */
    atomic_int left, top, right, bottom; /* around the fragments that were traced */
    atomic_bool changed_something;
    atomic_uint idle_writes;              /* Samples that it wrote without changing them. */
    atomic_bool is_served;                /* Another draw's mark decided one of its stencil tests. */
    atomic_bool is_served_by_mask;        /* That draw was a mask, and wrote the Ref that this one has. */
    atomic_bool is_read;                  /* One of its marks decided another draw's test. */
    atomic_int first_marker, last_marker; /* The indices of the draws whose Ref decided its tests. */
    atomic_bool wants_review;             /* Its pixels are looked at again once all that is known. */
} xr_draw_facts;

typedef enum xr_extent {
    XR_WHOLE_FRAME,
    XR_EDITED_PIXELS, /* Where an edit may have changed a history. The facts hold what happened elsewhere. */
    XR_FEW_PIXELS,    /* A few pixels, which cannot show that a draw had no effect. */
} xr_extent;

typedef struct xr_checker {
    xr_task *task;
    xr_replay *replay;
    const xrast_scene *scene;
    xr_tallies tallies;
    xr_map markers; /* stencil.c */

    /* To look at only part of one target: some of the rules then stay out. The mask has a byte for each
     * pixel, which is 0 for those to leave out. */
    xr_extent extent;
    xrast_rect part;
    const uint8_t *mask;

    /* The target in hand, and what has been worked out for it; any of those may be NULL. */
    const xr_render_texture *target;
    xrast_target_desc format;
    xrast_rect whole;
    size_t pixels;
    const uint8_t *color;                            /* See xr_drawn_color. */
    const xrast_draw_stats *stats;                   /* They come with the colours. */
    struct xr_coverage *coverage;                    /* coverage.c */
    bool reviews_plain_pixels;                       /* See xr_review_view. */
    bool is_shuffled;                                /* order.c */
    uint8_t *shuffled;                               /* order.c */
    XR_LIST(struct xr_depth_texture) depth_textures; /* depth_texture.c */
} xr_checker;

/* One band's inspection of its pixels. */
typedef struct xr_inspection {
    void (*inspect)(struct xr_inspection *inspection, const xr_history *sample);
    const xr_rule *rule; /* The one that is being asked. */
    const void *user;
    bool is_review;

    /* From xr_inspect_pixels. */
    const xr_checker *checker;
    xr_tallies tallies, *totals;
    const xr_traced_pixel *pixel; /* in hand */
    bool explained; /* A rule has named the cause of this pixel, so vaguer ones leave it alone. */
} xr_inspection;

/* Rules. */

typedef struct xr_edit {
    const xr_action *draw;
    const char *name;            /* of a material or an object */
    const char *setting, *value; /* as --set spells them, such as "Stencil.Ref" */
    xr_place place;
} xr_edit;

enum { XR_MOST_EDITS = 27 };

/* A change that might mend a finding. It is offered only if it passes its trial in fixes.c. */
typedef struct xr_fix {
    xr_task *task;
    XR_LIST(xr_edit) edits;

    /* Instead of edits, what --set cannot say: leaving out a clear, or drawing one pass before another. */
    const xr_action *dropped, *moved, *moved_before;
    const char *sentence;
    xr_place place;

    bool keeps_picture; /* The picture is taken to be as it was meant, so no pixel may change. */
} xr_fix;

/* A tally as its rule describes it. */
typedef struct xr_finding {
    xr_task *task;
    const xr_checker *checker;
    const xr_tally *tally;
    const xr_action *draw, *other; /* The tally's; either may be NULL. */
    /* For the message: their names, such as `"figure" pass 0 (draw 3)`, and the count, such as `12 pixels`.
     * The culprit's name also says if others like it are to blame. */
    const char *culprit, *other_name, *pixels;

    bool is_note; /* It starts as the rule's. Otherwise it is a warning. */
    xr_place place;
    const char *message;
    XR_LIST(xr_fix *) fixes; /* the likeliest first */
} xr_finding;

struct xr_rule {
    const char *id;
    /* Each may be NULL. They are called in this order: the first once, the rest for each target, and
     * `inspect` and `review` for each sample. */
    void (*prepare)(xr_checker *checker);
    void (*begin_target)(xr_checker *checker);
    void (*inspect)(xr_inspection *inspection, const xr_history *sample);
    void (*choose_reviews)(xr_checker *checker);
    void (*review)(xr_inspection *inspection, const xr_history *sample); /* It also sees culled faces. */
    void (*end_target)(xr_checker *checker);

    void (*describe)(xr_finding *finding); /* Calls xr_say, and proposes any fixes. */
    unsigned needs;                        /* The xr_trait bits for `inspect`, or 0 for every pixel. */
    int32_t least_square; /* If not 0, a finding must fill a square of pixels with this side. */
    bool is_note;
};

/* By file: setup.c, idle.c, depth_test.c, stencil.c, color.c, depth_texture.c, order.c, graphics_api.c and
 * outline.c. */
extern const xr_rule xr_rule_queue_in_pass, xr_rule_replacement_missing_property, xr_rule_replacement_skipped,
    xr_rule_no_stencil_buffer, xr_rule_depth_priming_rejects;
extern const xr_rule xr_rule_camera_inside_volume, xr_rule_draw_has_no_effect;
extern const xr_rule xr_rule_occluder_drawn_later, xr_rule_hidden_pass_writes_depth, xr_rule_self_occlusion,
    xr_rule_z_fighting;
extern const xr_rule xr_rule_stencil_read_before_write, xr_rule_stencil_cleared, xr_rule_stencil_from_behind,
    xr_rule_stencil_cut_from_behind, xr_rule_stencil_unrelated_writer, xr_rule_stencil_shared;
extern const xr_rule xr_rule_far_over_near, xr_rule_double_blend, xr_rule_sky_overdraw,
    xr_rule_depth_without_colour, xr_rule_transparent_writes_depth, xr_rule_blended_out_of_order,
    xr_rule_opaque_over_transparent;
extern const xr_rule xr_rule_depth_texture_too_early, xr_rule_depth_texture_missing_object,
    xr_rule_depth_texture_disagrees, xr_rule_depth_texture_fringe, xr_rule_perspective_depth_decoding;
extern const xr_rule xr_rule_order_dependent;
extern const xr_rule xr_rule_differs_between_apis;
extern const xr_rule xr_rule_torn_outline;

/* order.c: fills in `shuffled`, unless `is_shuffled` says that there is no need. */
void xr_draw_shuffles(xr_checker *checker);

/* Whether the two lists have the same draws in the same places. */
bool xr_has_same_order(const xr_command *a, const xr_command *b, size_t count);

/* color.c: adds the edits that mend a finding of double-blend in that draw. False if there are none. */
bool xr_blend_once(xr_fix *fix, const xr_action *draw, bool is_unsorted);

/* examine.c */

/* Likely causes come before their effects. NULL past the last. */
const xr_rule *xr_rule_at(size_t index);

/* With the picture in hand, and the facts that need no drawing. It lives in the replay's task. */
xr_checker *xr_checker_create(xr_replay *replay);

/* Leaves what was found in the checker's tallies: those that are not dropped are findings. */
void xr_examine(xr_checker *checker);

/* fixes.c: fills in the result's fix from the first that passes its trial, in the memory of `keeper`. */
void xr_try_fixes(xr_task *keeper, xr_checker *checker, xr_finding *finding, xrast_finding *result);

/* tally.c */

/* The tally of that key, made if need be. A draw, which may be NULL, is its first unless it has one. */
xr_tally *xr_tally_for(xr_tallies *tallies, xr_tally_key key, const xr_action *draw);

/* The key of a draw's pass, material and target. */
xr_tally_key xr_key_of(const xr_rule *rule, const xr_action *draw, uintptr_t variety);

/* The spans of a tally must come in row order. */
void xr_tally_add(xr_tallies *tallies, xr_tally *tally, xr_span span);

/* Counts the pixel in hand against the draw, once however often it is blamed. `other` may be NULL. */
xr_tally *xr_blame_as(xr_inspection *inspection, xr_tally_key key, const xr_action *draw,
                      const xr_action *other);

/* The same with the usual key of the rule that is being asked. */
xr_tally *xr_blame(xr_inspection *inspection, const xr_action *draw, const xr_action *other);

/* Traces the checker's target, inspects each sample, and adds what is blamed to the checker's tallies. The
 * desc says which pixels and events. */
void xr_inspect_pixels(xr_checker *checker, xr_trace_desc desc, xr_inspection inspection);

/* NULL if the tally does not hold that pixel. */
const xr_span *xr_tally_span_at(const xr_tally *tally, int32_t x, int32_t y);

/* Whether pixels of one pair of draws fill a square, whose last pixel `meeting` holds too unless it is NULL.
 */
bool xr_tally_has_square(const xr_tally *tally, int32_t side, const xr_tally *meeting);

/* facts.c */

/* Gives each of the replay's actions the facts that need no drawing. */
void xr_gather_facts(xr_checker *checker);

/* After the rules have begun the target. */
void xr_gather_traits(const xr_checker *checker);

/* Adds what the sample shows of its draws, and returns all their traits. */
unsigned xr_note_events(const xr_history *sample);

/* Around the draw's fragments that were traced; all zeros if it has none. */
xrast_rect xr_area_of(const xr_action *draw);

/* Gives a draw what the stencil rules learnt of the same one in another copy of the frame. */
void xr_carry_facts(const xr_action *draw, const xr_action *was);

/* Asks for a review of the draw's whole view, where it may have had no fragment. */
void xr_review_view(xr_checker *checker, const xr_action *draw);

/* Makes it the target in hand, and forgets what was worked out for another. */
void xr_take_target(xr_checker *checker, const xr_render_texture *target);

/* The colours that the frame leaves in the checker's target, four bytes a pixel. They are drawn once. */
const uint8_t *xr_drawn_color(xr_checker *checker);

/* The first pixel from `from` whose colour is not the same in the two pictures, or `count`. */
size_t xr_next_difference(const uint8_t *a, const uint8_t *b, size_t from, size_t count);

/* Of the boxes around two draws' objects: the longest side, and the widest gap along an axis. */
double xr_size_of(const xr_action *draw);
double xr_gap_between(const xr_action *a, const xr_action *b);

/* Whether the middle of the first one's box is inside the second's. */
bool xr_lies_inside(const xr_action *inner, const xr_action *outer);

/* Whether `other` draws a part, or a copy, of the character that `draw` does. */
bool xr_is_same_character(const xr_action *draw, const xr_action *other);

/* Whether it is a mask that stands by itself, and not one that goes with the reader or with another object.
 */
bool xr_is_window(const xr_action *mask, const xr_action *reader);

/* coverage.c */

/* Starts with no marks, for the checker's target. */
void xr_coverage_begin(xr_checker *checker);

/* Sets these bits wherever a draw of the replay has a fragment that its shader does not discard. */
void xr_coverage_add(const xr_checker *checker, const xr_replay *replay, const xr_action *draw, uint8_t bits);

/* For each pixel, the bits of all its samples. The caller may change them, until the next xr_coverage_begin.
 */
uint8_t *xr_coverage_read(const xr_checker *checker);

/* An ordinary opaque surface, the sky or an effect, in which no rule takes an interest by itself. */
bool xr_is_plain(const xr_checker *checker, const xr_action *draw);

/* Narrows the trace to the pixels where a rule might find something, and guesses how many fragments they
 * have. Its mask lasts until the next xr_coverage_begin. */
void xr_choose_pixels(xr_checker *checker, xr_trace_desc *desc);

/* Gives each draw's `counted_in` tally the pixels that the draw covers, and forgets those tallies. */
void xr_blame_coverage(xr_checker *checker);

/* describe.c */

/* Gives the finding its message, and the place to look at. */
void xr_say(xr_finding *finding, xr_place place, const char *format, ...) XR_PRINTF(3, 4);

/* `"figure" pass 0 (draw 3)`. */
const char *xr_draw_name(const xr_finding *finding, const xr_action *draw);

/* The user's line that sets the field, or else the one nearest to where it would be set. */
xr_place xr_field_place(const xr_action *draw, xr_state_field field);
xr_place xr_pass_place(const xr_action *draw);
xr_place xr_queue_place(const xr_action *draw);
xr_place xr_material_place(const xr_action *draw);

static inline xr_place xr_place_or(xr_place wanted, xr_place otherwise)
{
    return wanted.source ? wanted : otherwise;
}

/* Adds an empty fix to the finding. */
xr_fix *xr_propose(xr_finding *finding);

/* These add edits to a fix. A queue goes to the draw's object alone if `other`, which may be NULL, shares its
 * material. Commands of state are as --set spells them, with semicolons between: "Cull=Off;ZWrite=Off". */
void xr_edit_queue(xr_fix *fix, const xr_action *draw, const xr_action *other, int32_t queue);
void xr_edit_state(xr_fix *fix, const xr_action *draw, xr_state_field field, const char *commands);

/* The fixes that put one draw before another: by either's queue, or by the order of their passes. */
void xr_propose_order(xr_finding *finding, const xr_action *first, const xr_action *second, bool moves_first);

/* The fix that gives the finding's draw the first of the transparent queues. */
void xr_propose_after_sky(xr_finding *finding);

/* A list of names, of which only the first few are spelt out. All zeros is empty. */
typedef struct xr_name_list {
    const char *text;
    size_t count;
} xr_name_list;

void xr_name_list_add(xr_task *task, xr_name_list *names, const char *name, const char *remark);
const char *xr_name_list_text(xr_task *task, const xr_name_list *names);

/* Small questions. */

/* NOLINTBEGIN(bugprone-macro-parentheses): the name is being declared. */
#define XR_EACH_ACTION(checker, name)                  \
    for (xr_action *name = (checker)->replay->actions; \
         name < (checker)->replay->actions + (checker)->replay->count; name++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline xr_copies *xr_copies_of(const xr_action *action)
{
    return action->facts->copies;
}

static inline bool xr_is_on_target(const xr_checker *checker, const xr_action *draw)
{
    return draw->is_draw && draw->target == checker->target;
}

/* After xr_drawn_color. */
static inline xrast_draw_stats xr_stats_of(const xr_checker *checker, const xr_action *draw)
{
    return checker->stats[draw->command->number - 1];
}

static inline bool xr_compare_holds(xrast_compare compare, uint32_t incoming, uint32_t stored)
{
    return (unsigned)compare & (incoming < stored ? 1U : incoming == stored ? 2U : 4U);
}

/* Threads share the flag, so it is written only once. */
static inline void xr_raise(atomic_bool *flag)
{
    if (!atomic_load_explicit(flag, memory_order_relaxed)) {
        atomic_store_explicit(flag, true, memory_order_relaxed);
    }
}

static inline void xr_lower_to(atomic_int *least, int value)
{
    int now = atomic_load_explicit(least, memory_order_relaxed);
    while (value < now && !atomic_compare_exchange_weak(least, &now, value)) {
    }
}

static inline void xr_raise_to(atomic_int *most, int value)
{
    int now = atomic_load_explicit(most, memory_order_relaxed);
    while (value > now && !atomic_compare_exchange_weak(most, &now, value)) {
    }
}

static inline bool xr_differ_by(const uint8_t a[3], const uint8_t b[3], int levels)
{
    for (int channel = 0; channel < 3; channel++) {
        if (a[channel] > b[channel] + levels || b[channel] > a[channel] + levels) {
            return true;
        }
    }
    return false;
}

/* By more than the rounding of a few blends. */
static inline bool xr_colors_differ(const uint8_t a[3], const uint8_t b[3])
{
    return xr_differ_by(a, b, 2);
}

/* A fragment that changed the colour and was not covered afterwards. */
static inline bool xr_shows(const xr_history *sample, const xr_event *event)
{
    return event >= sample->base && !event->is_clear &&
           xr_colors_differ(event->replaces ? event->color_under : event->color_before, event->color);
}

/* Whether the fragment's stencil test would pass against this value. */
static inline bool xr_stencil_accepts(const xr_event *event, uint8_t stored)
{
    const xrast_stencil_state *stencil = &event->by->state.stencil;
    return xr_compare_holds(xr_face_of(event)->compare, stencil->reference & stencil->read_mask,
                            stored & stencil->read_mask);
}

static inline bool xr_tests_stencil(const xr_event *event)
{
    return event->by->reads_stencil && xr_is_tested(event);
}

/* The event whose mark turned the fragment's stencil test from what a cleared buffer gives; or NULL. */
static inline const xr_event *xr_deciding_mark(const xr_event *event)
{
    return xr_tests_stencil(event) && event->stencil_passes != xr_stencil_accepts(event, 0)
               ? event->stencil_writer
               : NULL;
}

#endif

/* What the rules of `xrast check` share: facts about each step, the history of each pixel, and the tallies in
 * which they count what they find. */
#ifndef XR_TOOLS_CHECK_STUDY_H
#define XR_TOOLS_CHECK_STUDY_H

#include "tools/replay/replay.h"

/* A number of pixels, and the longest run of them in a row, whose middle serves as an example. */
typedef struct xr_spot {
    uint64_t pixels;
    struct xr_run {
        int32_t x, y, length;
        const struct xr_facts *draw, *other;
    } longest, last;
} xr_spot;

typedef struct xr_facts {
    const xr_step *step;

    /* The rest is for draws, and zero for other steps. */
    xrast_state state;
    struct xr_body {
        bool has_hidden_pass, draws_color, reads_depth_texture;
    } * body; /* Shared by the objects that show one mesh in one place: an object and its copies. */
    bool reads_stencil, writes_stencil;
    bool reads_depth_texture, reads_it_early, lacks_property;
    struct xr_tally *depth_texture_gap; /* If its object is missing from that texture. */
    uint32_t order_group; /* From 1: the draws that Unity might shuffle it with. 0 if there are none. */

    /* From the survey of the stencil tests. */
    bool is_served; /* Another draw's mark decided one of its tests. */
    bool is_read;   /* One of its marks decided another draw's test. */
    const struct xr_facts *first_marker,
        *second_marker; /* Of two bodies, whose equal marks decided its tests. */
    uint8_t first_mark;
    xr_spot surveyed;

    /* From the tracing. */
    uint32_t outcomes; /* a bit for each xrast_outcome that it met */
    bool changed_something;
    xr_spot covered;
} xr_facts;

/* A clear, or a fragment that was not culled. */
typedef struct xr_event {
    xr_facts *by;
    /* The events whose values it met; NULL if a clear left them. */
    const struct xr_event *depth_writer, *stencil_writer;
    uint32_t depth, stored_depth, triangle;
    uint32_t slack; /* How many steps rounding can have moved its depth. */
    uint8_t color_before[3], color[3];
    uint8_t color_under[3]; /* Before the first fragment of its draw. */
    uint8_t stored_stencil, stencil;
    uint8_t outcome; /* xrast_outcome */
    uint8_t writes;  /* xrast_buffer bits */
    bool is_clear, front_facing, stencil_passes, depth_passes;
    bool replaces; /* Nothing of the earlier colour is left. */
} xr_event;

typedef struct xr_pixel_trace {
    int32_t x, y;
    const xr_event *events, *end;
    const xr_event *base; /* The last event that replaced the colour: earlier ones do not show. */
} xr_pixel_trace;

typedef struct xr_rule xr_rule;

/* One finding in the making: a rule, and the draws of one pass and material. */
typedef struct xr_tally {
    struct xr_tally_key {
        const xr_rule *rule;
        const void *pass, *material;
        uintptr_t variety; /* Whatever else sets findings of the rule apart. */
    } key;
    size_t index;
    xr_spot spot;
    const xr_facts *draw, *other; /* Those of the example pixel, by the time that the rule words it. */
    const xr_camera *camera;      /* For the rules that blame one. */
    bool several_objects;
    bool doubtful; /* It is dropped. */
} xr_tally;

typedef struct xr_study {
    xr_task *task;
    xr_replay *replay;
    xrast_context *context;
    xr_facts *facts; /* for each of the replay's steps */
    size_t step_count;
    XR_LIST(xr_tally *) tallies;
    xr_map tallies_by_key;
    xr_map markers; /* see xr_camera_draws_marker */

    /* The target in hand. */
    const xr_render_texture *render_texture; /* NULL for the picture */
    xrast_rect area;
    uint8_t *shuffled;                 /* order.c: for each pixel, or NULL */
    struct xr_tie_column *tie_columns; /* z_fighting.c: for each column, or NULL */
} xr_study;

typedef struct xr_wording {
    xrast_severity severity;
    xr_place place;
    const char *message, *fix;
} xr_wording;

struct xr_rule {
    const char *id;
    /* Each may be NULL. They are called in this order. */
    void (*prepare)(xr_study *study);
    void (*begin_target)(xr_study *study);
    void (*inspect)(xr_study *study, const xr_pixel_trace *pixel);
    void (*conclude)(xr_study *study);

    xr_wording (*word)(const xr_study *study, const xr_tally *tally);
};

extern const xr_rule xr_rule_queue_in_pass, xr_rule_replacement_missing_property, xr_rule_replacement_skipped,
    xr_rule_draw_has_no_effect;
extern const xr_rule xr_rule_occluder_drawn_later, xr_rule_hidden_pass_writes_depth, xr_rule_self_occlusion;
extern const xr_rule xr_rule_stencil_read_before_write, xr_rule_stencil_cleared, xr_rule_stencil_from_behind,
    xr_rule_stencil_shared;
extern const xr_rule xr_rule_far_over_near, xr_rule_double_blend, xr_rule_sky_overdraw,
    xr_rule_depth_without_colour;
extern const xr_rule xr_rule_depth_texture_too_early, xr_rule_depth_texture_missing_object;
extern const xr_rule xr_rule_order_dependent, xr_rule_z_fighting;

/* study.c */

/* Fills in the facts that need no drawing. */
void xr_study_gather_facts(xr_study *study);

/* Whether the camera draws the same object with the same pass as this draw, which writes stencil. */
bool xr_camera_draws_marker(const xr_study *study, const xr_camera *camera, const xr_step *marker);

/* A pixel counts once, however often it is added. Pixels must come in row order. */
void xr_spot_add(xr_spot *spot, int32_t x, int32_t y, const xr_facts *draw, const xr_facts *other);

/* The tally of that key, made if need be. */
xr_tally *xr_tally_for(xr_study *study, struct xr_tally_key key);

/* The same for a draw's pass and material. */
xr_tally *xr_tally_draw(xr_study *study, const xr_rule *rule, const xr_facts *draw, uintptr_t variety);

/* Counts the pixel against the draw. `other` may be NULL. */
xr_tally *xr_blame(xr_study *study, const xr_rule *rule, const xr_pixel_trace *pixel, const xr_facts *draw,
                   const xr_facts *other);

/* The material that an object's own copy of it started from. */
const xr_material *xr_shared_material(const xr_material *material);

/* trace.c */

typedef struct xr_tracer xr_tracer;

/* For the study's target. It allocates from `memory`. */
xr_tracer *xr_tracer_create(xr_task *memory, xr_study *study);

/* Visits each pixel in row order. May be called again. */
void xr_trace(xr_tracer *tracer, void (*visit)(xr_study *study, const xr_pixel_trace *pixel));

/* stencil.c: fills in the survey's facts. */
void xr_survey_stencil(xr_study *study, const xr_pixel_trace *pixel);

/* Whether the fragment's stencil test would pass against this value. */
bool xr_stencil_accepts(const xr_event *event, uint8_t stored);

/* The event whose mark turned the fragment's stencil test from what a cleared buffer gives; or NULL. */
const xr_event *xr_deciding_mark(const xr_event *event);

/* words.c: for messages. */

/* `"figure" pass 0 (draw 3)`. */
const char *xr_draw_name(const xr_study *study, const xr_facts *draw);

/* The tally's draw, and whether others like it are to blame too. */
const char *xr_culprit_name(const xr_study *study, const xr_tally *tally);

/* `12 pixels`. */
const char *xr_pixel_count(const xr_study *study, const xr_tally *tally);

/* The user's line that sets the field, or else the one nearest to where it would be set. */
xr_place xr_field_place(const xr_study *study, const xr_facts *draw, xr_state_field field);
xr_place xr_pass_place(const xr_facts *draw);
xr_place xr_queue_place(const xr_facts *draw);
xr_place xr_material_place(const xr_part *part);
xr_place xr_camera_key_place(const xr_camera *camera, const char *key);

/* A list of names, of which only the first few are spelt out. All zeros is empty. */
typedef struct xr_name_list {
    const char *text;
    size_t count;
} xr_name_list;

void xr_name_list_add(xr_task *task, xr_name_list *names, const char *name, const char *remark);
const char *xr_name_list_text(xr_task *task, const xr_name_list *names);

/* Small questions. */

static inline const xr_object *xr_object_of(const xr_facts *draw)
{
    return draw->step->draw.entry->part->object;
}

static inline int32_t xr_queue_of(const xr_facts *draw)
{
    return draw->step->draw.entry->look->queue;
}

static inline xrast_draw_role xr_role_of(const xr_facts *draw)
{
    return draw->step->draw.render_pass->role;
}

/* It passes only behind something. */
static inline bool xr_is_hidden_pass(const xr_facts *draw)
{
    const xrast_compare test = draw->state.depth.compare;
    return test == XRAST_COMPARE_GREATER || test == XRAST_COMPARE_GEQUAL;
}

/* The nearer surface wins. */
static inline bool xr_has_usual_depth_test(const xr_facts *draw)
{
    const xrast_compare test = draw->state.depth.compare;
    return test == XRAST_COMPARE_LESS || test == XRAST_COMPARE_LEQUAL;
}

static inline bool xr_draws_color(const xr_facts *draw)
{
    return draw->state.blend.write_mask & (XRAST_CHANNEL_ALL - XRAST_CHANNEL_A);
}

static inline bool xr_compare_holds(xrast_compare compare, uint32_t incoming, uint32_t stored)
{
    return (unsigned)compare & (incoming < stored ? 1U : incoming == stored ? 2U : 4U);
}

static inline const xrast_stencil_face *xr_face_of(const xr_event *event)
{
    const xrast_stencil_state *stencil = &event->by->state.stencil;
    return event->front_facing ? &stencil->front : &stencil->back;
}

/* A fragment that reached the tests. */
static inline bool xr_is_tested(const xr_event *event)
{
    return !event->is_clear && event->outcome != XRAST_OUTCOME_DISCARDED;
}

static inline bool xr_is_written(const xr_event *event)
{
    return !event->is_clear && event->outcome == XRAST_OUTCOME_WRITTEN;
}

/* By more than rounding can explain. */
static inline bool xr_is_behind(const xr_event *far, const xr_event *near)
{
    return far->depth > near->depth && far->depth - near->depth > far->slack + near->slack;
}

/* By more than the rounding of a few blends. */
static inline bool xr_colors_differ(const uint8_t a[3], const uint8_t b[3])
{
    enum { LEVELS = 2 };
    for (int channel = 0; channel < 3; channel++) {
        if (a[channel] > b[channel] + LEVELS || b[channel] > a[channel] + LEVELS) {
            return true;
        }
    }
    return false;
}

/* A fragment that changed the colour and was not covered afterwards. */
static inline bool xr_shows(const xr_pixel_trace *pixel, const xr_event *event)
{
    return event >= pixel->base && !event->is_clear &&
           xr_colors_differ(event->replaces ? event->color_under : event->color_before, event->color);
}

#endif

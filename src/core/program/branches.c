/* Finds the branches that a batch may jump over. A program has no branches of its own: it computes both sides
 * of an `if`, and SELECTs choose between them. But what only the one side of some SELECTs needs is wasted on
 * a batch in which no lane takes that side. Leaving it out changes no result, not even a derivative. */
#include "core/program/selection.h"

enum {
    MAX_DEPTH = 8,   /* Branches that lie deeper count as part of the one around them. */
    LEAST_COST = 20, /* In additions. A test costs about two. */
};

/* The lanes in which a value is needed: of those that `outer` has, the ones whose mask is `truth`. NULL
 * stands for all lanes. */
typedef struct guard {
    const struct guard *outer;
    xr_value mask;
    uint32_t truth;
    /* The fields above are its key. */
    uint32_t depth;
    xr_value last_mask; /* Of this guard and the outer ones, the mask that is computed last. */
} guard;

/* What the readers of a value, so far, need it in. */
typedef struct need {
    const guard *lanes;
    bool has_reader;
} need;

typedef struct finder {
    xr_selected_stage *selection;
    need *needs; /* One for each value. */
    xr_map guards;
} finder;

static uint32_t depth_of(const guard *lanes)
{
    return lanes ? lanes->depth : 0;
}

/* Each guard exists once, so that they can be compared as pointers. */
static const guard *inner_guard(finder *job, const guard *outer, xr_value mask, bool truth)
{
    const xr_value last_mask = outer && outer->last_mask > mask ? outer->last_mask : mask;
    const guard wanted = {outer, mask, truth, depth_of(outer) + 1, last_mask};
    guard *found =
        xr_map_slot(job->selection->scratch, &job->guards, &wanted, offsetof(guard, depth), sizeof wanted);
    *found = wanted;
    return found;
}

/* The innermost guard that holds both. */
static const guard *common_guard(const guard *a, const guard *b)
{
    while (a && b && a != b) {
        const bool is_deeper = a->depth >= b->depth;
        a = is_deeper ? a->outer : a;
        b = is_deeper ? b : b->outer;
    }
    return a == b ? a : NULL;
}

static void add_need(need *value, const guard *lanes)
{
    *value = (need){value->has_reader ? common_guard(value->lanes, lanes) : lanes, true};
}

/* A mask that is computed after an operation cannot spare it. */
static const guard *guard_of_operation(const finder *job, xr_value at)
{
    const xr_selected *selected = &job->selection->selected[at];
    need all = {0};
    for (size_t k = 0; k < XR_COUNT(selected->out); k++) {
        if (selected->out[k]) {
            add_need(&all, job->needs[selected->out[k]].lanes);
        }
    }
    while (all.lanes && all.lanes->last_mask >= at) {
        all.lanes = all.lanes->outer;
    }
    return all.lanes;
}

/* The SELECTs that store a loop's variables are left out, as the loop itself tests their mask. */
static bool is_branch(const finder *job, const xr_selected *selected)
{
    return selected->op == XR_OP_SELECT && job->selection->stage->code[selected->in[0]].op != XR_OP_LOAD;
}

/* From the last operation to the first. A SELECT needs each side only in the lanes that take it. */
static void find_needs(finder *job)
{
    const xr_selected_stage *selection = job->selection;
    for (uint32_t i = 0; i < selection->output_count; i++) {
        add_need(&job->needs[selection->outputs[i]], NULL);
    }
    for (xr_value i = selection->stage->count; i-- > 0;) {
        const xr_selected *selected = &selection->selected[i];
        if (selected->op == XR_OP_CONSTANT) {
            continue;
        }
        const guard *lanes = job->needs[i].lanes = guard_of_operation(job, i);
        const bool branches = is_branch(job, selected) && depth_of(lanes) < MAX_DEPTH;
        for (uint32_t k = 0; k < selected->count; k++) {
            add_need(&job->needs[selected->in[k]],
                     branches && k > 0 ? inner_guard(job, lanes, selected->in[0], k == 1) : lanes);
        }
    }
}

static uint32_t cost_of(uint32_t op)
{
    enum { LONG_STEP = 8, SAMPLE = 24 };
    return op == XR_OP_SAMPLE ? SAMPLE : xr_uses_accumulator(op) ? 1 : LONG_STEP;
}

/* A run of operations under one guard, which is still growing. */
typedef struct run {
    xr_value first;
    uint32_t cost_before;
} run;

static void end_run(const finder *job, const guard *lanes, run ended, xr_value end, uint32_t cost)
{
    if (cost - ended.cost_before >= LEAST_COST) {
        XR_PUSH(job->selection->scratch, job->selection->branches,
                (xr_branch){ended.first, end, lanes->mask, .truth = lanes->truth});
    }
}

/* A branch is a run of operations under one guard that costs enough to be worth a test. */
void xr_find_branches(xr_selected_stage *selection)
{
    finder job = {selection, XR_NEW_ARRAY(selection->scratch, need, selection->stage->count), {0}};
    find_needs(&job);
    run runs[MAX_DEPTH + 1] = {{0}}; /* by depth */
    const guard *open = NULL;
    uint32_t cost = 0;
    for (xr_value i = 0; i < selection->stage->count; i++) {
        if (selection->selected[i].op == XR_OP_CONSTANT) {
            continue;
        }
        const guard *lanes = job.needs[i].lanes, *kept = common_guard(open, lanes);
        for (; open && open != kept; open = open->outer) {
            end_run(&job, open, runs[open->depth], i, cost);
        }
        for (uint32_t depth = depth_of(kept); depth < depth_of(lanes); depth++) {
            runs[depth + 1] = (run){i, cost};
        }
        open = lanes;
        cost += cost_of(selection->selected[i].op);
    }
}

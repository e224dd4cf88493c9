/* Hidden-surface removal. Runs that have passed their tests wait here, until the tile ends or there is no
 * more room. A walk from the last to the first then takes from each record the samples that a later one
 * replaces, so that they are never shaded. Depth, stencil and the counts of fragments are final by then. */

/* `hidden` has for each stamp the samples that later records replace, where a record has its pixels. */
XR_INLINE void hide_in_list(stamp_record *records, size_t count, uint32_t hiding_bits,
                            uint32_t hidden[XR_TILE_STAMPS])
{
    for (size_t i = count; i-- > 0;) {
        const stamp_record record = records[i];
        const uint32_t before = hidden[record_stamp(record)];
        records[i] = record & ~before;
        hidden[record_stamp(record)] = before | (record & hiding_bits);
    }
}

/* Works on the first `count` runs. */
static void remove_hidden_samples(tile *t, size_t count)
{
    for (size_t sample = 0; sample < t->samples; sample++) {
        uint32_t hidden[XR_TILE_STAMPS] = {0};
        for (size_t i = count; i-- > 0;) {
            const run *each = &t->runs[i];
            hide_in_list(each->records + sample_list(t->samples, sample), each->count,
                         each->job->call->hides_earlier ? RECORD_PIXELS : 0, hidden);
        }
    }
    for (size_t i = 0; i < count; i++) {
        merge_samples(t, t->runs[i].records, t->runs[i].count);
        drop_empty_records(&t->runs[i]);
    }
}

static void forget_pending_runs(tile *t)
{
    t->run_count = t->pending_count = t->record_count = 0;
}

/* Nothing can be hidden after the last run that hides, so the walk starts there. */
static void shade_pending_runs(tile *t)
{
    size_t affected = t->run_count;
    while (affected && !t->runs[affected - 1].job->call->hides_earlier) {
        affected--;
    }
    if (affected) {
        remove_hidden_samples(t, affected);
    }
    for (size_t i = 0; i < t->run_count; i++) {
        if (t->runs[i].count && !t->runs[i].is_shaded) {
            shade_run(t, &t->runs[i]);
        }
    }
    forget_pending_runs(t);
}

/* The run is the last in the tile's lists. */
static void add_pending_run(tile *t, const run *added)
{
    t->runs[t->run_count++] = *added;
    t->record_count = t->pending_count += (added->count + LANES - 1) / LANES * LANES;
    if (t->pending_count > XR_MAX_PENDING_RECORDS || t->run_count == XR_MAX_PENDING_RUNS) {
        shade_pending_runs(t);
    }
}

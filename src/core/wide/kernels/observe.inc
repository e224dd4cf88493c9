/* An observed draw. Vertices, coverage and shading are the wide path's. Each fragment then takes the
 * reference's own steps through the tests and the blend, straight on the target, so the events are the
 * reference's too. */

/* Where one of the 16 pixels of a record's stamp is on the target. */
XR_INLINE xr_point pixel_of(const tile *t, stamp_record record, int32_t pixel)
{
    const int32_t stamp = (int32_t)record_stamp(record);
    return (xr_point){t->left + stamp % XR_STAMPS_ACROSS * XR_STAMP_SIDE + ((pixel & 1) | (pixel >> 1 & 2)),
                      t->top + stamp / XR_STAMPS_ACROSS * XR_STAMP_SIDE +
                          ((pixel >> 1 & 1) | (pixel >> 2 & 2))};
}

/* A mask is mostly zeros, which four loads can show for a stamp that is wholly on the target. */
XR_INLINE bool may_be_watched(const xrast_target *target, const uint8_t *mask, xr_point corner)
{
    if (corner.x + XR_STAMP_SIDE > target->desc.width || corner.y + XR_STAMP_SIDE > target->desc.height) {
        return true;
    }
    uint32_t any = 0;
    EACH_OF (XR_STAMP_SIDE, row) {
        uint32_t four;
        memcpy(&four, mask + ((size_t)corner.y + row) * (size_t)target->desc.width + (size_t)corner.x,
               sizeof four);
        any |= four;
    }
    return any != 0;
}

/* Leaves in the pixels' list only what must be drawn, so that the rest is not shaded. */
static void keep_watched_pixels(const tile *t, const run *covered)
{
    const xrast_observer *observer = t->worker->observation->observer;
    for (size_t i = 0; i < covered->count && observer->only_area && observer->mask; i++) {
        if (!may_be_watched(t->target, observer->mask, pixel_of(t, covered->records[i], 0))) {
            covered->records[i] &= ~RECORD_PIXELS;
        }
        for (uint32_t left = record_pixels(covered->records[i]); left; left &= left - 1) {
            const xr_point at = pixel_of(t, covered->records[i], __builtin_ctz(left));
            if (!xr_is_watched(observer, t->target, at.x, at.y)) {
                covered->records[i] &= ~((left & -left) << 16);
            }
        }
    }
}

static uint32_t output_bits(const tile *t, size_t which, size_t lane)
{
    const lane_values output = shader_output(t, which);
    return output.words ? output.words[lane] : output.all;
}

/* For xr_draw_fragment. The shader has run already, so this only fetches its results. */
static xr_shaded shaded_in(void *data, size_t lane)
{
    const tile *t = data;
    const xrast_program *program = t->call->draw->program;
    const uint32_t overrun = output_bits(t, XR_OUTPUT_OVERRUN, lane);
    if (overrun) {
        xr_worker_overrun(t->worker, t->call, overrun);
    }
    xr_shaded shaded = {.depth =
                            program->writes_depth ? xr_float_of(output_bits(t, XR_OUTPUT_DEPTH, lane)) : 0,
                        .coverage = program->writes_coverage ? output_bits(t, XR_OUTPUT_COVERAGE, lane) : 0,
                        .discarded = output_bits(t, XR_OUTPUT_DISCARD, lane) != 0};
    for (size_t channel = 0; channel < 4; channel++) {
        shaded.color[channel] = xr_float_of(output_bits(t, XR_OUTPUT_COLOR + channel, lane));
    }
    return shaded;
}

static xrast_triangle_event event_for(const tile *t, size_t slot)
{
    const xr_draw *draw = t->worker->observation->draw;
    const uint16_t tag = t->packet.triangles[slot].tag;
    const xr_primitive primitive = primitive_of(t->job, &t->packet.triangles[slot]);
    xrast_triangle_event event = {.index = t->job->first_primitive + (tag & XR_TAG_INDEX),
                                  .front_facing = t->packet.front[slot] != 0,
                                  .instance = t->call->instance,
                                  .clipped = (tag & XR_TAG_CLIPPED) != 0};
    event.culled = draw->geometry->corner_count == 3 && xr_is_culled(&draw->state, event.front_facing);
    xr_describe_primitive(&primitive, &event);
    return event;
}

/* The records from `first` on that are of one primitive. Returns the next. */
static size_t observe_primitive(tile *t, size_t first)
{
    const batch *of = &t->shading.batch;
    const xr_draw *draw = t->worker->observation->draw;
    const xrast_observer *observer = t->worker->observation->observer;
    const size_t slot = record_slot(of->records[first]);
    const xrast_triangle_event event = event_for(t, slot);
    xr_covered_pixel pixel = {.target = t->target,
                              .draw = draw,
                              .observer = observer,
                              .stats = &t->stats,
                              .shade = shaded_in,
                              .shader = t,
                              .primitive = &event,
                              .depth = {t->packet.depth_at_corner[slot], t->packet.depth_per_column[slot],
                                        t->packet.depth_per_row[slot]}};
    bool is_announced = !observer->triangle;
    size_t i = first;
    for (; i < of->record_count && record_slot(of->records[i]) == slot; i++) {
        for (uint32_t left = record_pixels(of->records[i]); left; left &= left - 1) {
            const int32_t place = __builtin_ctz(left);
            pixel.at = pixel_of(t, of->records[i], place);
            pixel.is_watched = xr_is_watched(observer, t->target, pixel.at.x, pixel.at.y);
            if (pixel.is_watched && !is_announced) {
                observer->triangle(observer->user, &event);
                is_announced = true;
            }
            if (pixel.is_watched || !(observer->only_area || event.culled)) {
                pixel.coverage = samples_of_pixel(t, of->records + i, 1, place);
                pixel.lane = lane_of_pixel(of->spreads[i], place);
                xr_draw_fragment(&pixel);
            }
        }
    }
    return i;
}

static void observe_batch(tile *t)
{
    for (size_t i = 0; i < t->shading.batch.record_count;) {
        i = observe_primitive(t, i);
    }
}

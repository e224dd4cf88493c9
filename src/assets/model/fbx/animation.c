/* The takes of an FBX file. A take, or stack, has layers. A layer has curve nodes, each of which drives one
 * property of an object with a curve for each of its numbers. */
#include <math.h>

#include "assets/model/fbx/fbx.h"

/* A key's flags. */
enum {
    CONSTANT = 0x2,
    CUBIC = 0x8,
    CONSTANT_NEXT = 0x100,
    AUTOMATIC = 0x100, /* The same bit, for a cubic key. */
    CLAMPED = 0x4000,
    WEIGHTED_LEAVING = 0x1000000, /* The next bit is for reaching the next key. */
};

enum { NUMBERS_PER_STYLE = 4, FULL_REACH = 9999, ADDITIVE = 0 };

typedef struct take_reader {
    xr_fbx *fbx;
    double ticks_per_second;
    xr_take take;
    double first_key, last_key; /* In seconds. */
} take_reader;

/* Keys. */

/* A text file gives each float by its bits, as an integer, since some hold two 16-bit numbers. */
static uint32_t style_bits(const xr_fbx *fbx, double number)
{
    if (!fbx->document.source->binary && fbx->document.version >= 7200 && number == floor(number)) {
        return number >= INT32_MIN && number <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
    }
    const union {
        float real;
        uint32_t bits;
    } value = {(float)number};
    return value.bits;
}

/* A style is shared by a run of keys. Its numbers are two slopes, and then both of the handles' reaches. */
static xr_curve_key read_style(const xr_fbx *fbx, uint32_t flags, const double *numbers)
{
    xr_curve_key key = {.interpolation = flags & CUBIC      ? XR_CUBIC_SPLINE
                                         : flags & CONSTANT ? XR_STEP
                                                            : XR_LINEAR,
                        .steps_at_once = flags & CONSTANT_NEXT};
    for (uint32_t i = 0; i < 2; i++) {
        const union {
            uint32_t bits;
            float real;
        } slope = {style_bits(fbx, numbers[i])};
        const uint32_t reach = style_bits(fbx, numbers[2]) >> 16 * i & 0xFFFF;
        key.slopes[i] = slope.real;
        key.reaches[i] =
            flags & (uint32_t)WEIGHTED_LEAVING << i ? fminf((float)reach / FULL_REACH, 1) : 1.0F / 3;
    }
    return key;
}

/* Gives each key's flags. Keys that no style covers are linear. */
static const uint32_t *read_styles(const xr_fbx *fbx, xr_task *scratch, const xr_fbx_record *curve,
                                   xr_curve_key *keys, size_t count)
{
    const xr_fbx_array runs = xr_fbx_numbers(fbx, scratch, curve, "KeyAttrRefCount");
    const xr_fbx_array flags = xr_fbx_numbers(fbx, scratch, curve, "KeyAttrFlags");
    const xr_fbx_array numbers = xr_fbx_numbers(fbx, scratch, curve, "KeyAttrDataFloat");
    xr_fbx_need(fbx, flags, runs.count);
    xr_fbx_need(fbx, numbers, NUMBERS_PER_STYLE * runs.count);
    uint32_t *key_flags = XR_NEW_ARRAY(scratch, uint32_t, count);
    for (size_t run = 0, at = 0; run < runs.count; run++) {
        const uint32_t bits =
            fabs(flags.numbers[run]) <= INT32_MAX ? (uint32_t)(int32_t)flags.numbers[run] : 0;
        const xr_curve_key style = read_style(fbx, bits, numbers.numbers + NUMBERS_PER_STYLE * run);
        for (size_t i = 0; (double)i < runs.numbers[run] && at < count; i++, at++) {
            keys[at] = style;
            key_flags[at] = bits;
        }
    }
    return key_flags;
}

static double slope_between(const xr_curve_key *a, const xr_curve_key *b)
{
    return b->seconds > a->seconds ? ((double)b->value - a->value) / (b->seconds - a->seconds) : 0;
}

/* The file leaves an automatic key's slope to its reader: it is that from one neighbour to the other. A
 * clamped one is kept low enough that the curve overshoots neither, which makes it flat at a peak and at each
 * end. */
static void set_automatic_slope(xr_curve_key *keys, size_t count, size_t at, bool is_clamped)
{
    xr_curve_key *key = &keys[at];
    xr_curve_key *before = at > 0 ? key - 1 : key;
    const xr_curve_key *after = at + 1 < count ? key + 1 : key;
    double slope = slope_between(before, after);
    if (is_clamped) {
        const double rising = slope < 0 ? -1 : 1;
        const double most = fmin(rising * slope_between(before, key) / before->reaches[1],
                                 rising * slope_between(key, after) / key->reaches[0]);
        slope = rising * fmin(fabs(slope), fmax(most, 0));
    }
    key->slopes[0] = (float)slope;
    if (at > 0) {
        before->slopes[1] = (float)slope;
    }
}

/* The type is a letter, which a binary file gives as a number. */
static xr_curve_end read_end(const xr_fbx *fbx, const xr_fbx_record *curve, const char *name)
{
    const xr_fbx_record *type = xr_fbx_child(fbx, xr_fbx_child(fbx, curve, name), "Type");
    const xr_fbx_text text = xr_fbx_text_at(type, 0);
    const double letter = text.size ? text.bytes[0] : xr_fbx_number_at(type, 0, 0);
    return letter == 'R'   ? XR_END_REPEAT
           : letter == 'M' ? XR_END_MIRROR
           : letter == 'A' ? XR_END_ADD_ON
           : letter == 'K' ? XR_END_KEEP_SLOPE
                           : XR_END_HOLD;
}

static void read_keys(take_reader *reader, const xr_fbx_record *record, xr_take_curve *curve)
{
    xr_fbx *fbx = reader->fbx;
    xr_task scratch = xr_task_scratch(fbx->task);
    const xr_fbx_array times = xr_fbx_numbers(fbx, &scratch, record, "KeyTime");
    const xr_fbx_array values = xr_fbx_numbers(fbx, &scratch, record, "KeyValueFloat");
    xr_fbx_need(fbx, values, times.count);
    xr_fbx_spend(&fbx->document, record, sizeof(xr_curve_key) * (uint64_t)times.count);
    xr_curve_key *keys = XR_NEW_ARRAY(fbx->task, xr_curve_key, times.count);
    const uint32_t *flags = read_styles(fbx, &scratch, record, keys, times.count);
    for (size_t i = 0; i < times.count; i++) {
        if (!isfinite(times.numbers[i]) || (i > 0 && times.numbers[i] < times.numbers[i - 1])) {
            xr_fail(fbx->task, times.place, "bad-fbx",
                    "a curve's times must be finite and in rising order, but number %zu is not", i);
        }
        keys[i].seconds = times.numbers[i] / reader->ticks_per_second;
        keys[i].value = (float)values.numbers[i];
        reader->first_key = fmin(reader->first_key, keys[i].seconds);
        reader->last_key = fmax(reader->last_key, keys[i].seconds);
    }
    for (size_t i = 0; i < times.count; i++) {
        if ((flags[i] & CUBIC) && (flags[i] & AUTOMATIC)) {
            set_automatic_slope(keys, times.count, i, flags[i] & CLAMPED);
        }
    }
    curve->ends[0] = read_end(fbx, record, "Pre-Extrapolation");
    curve->ends[1] = read_end(fbx, record, "Post-Extrapolation");
    curve->keys = keys;
    curve->key_count = times.count;
    xr_arena_destroy(scratch.arena);
}

/* Layers. */

/* False for a property that moves nothing, such as a light's colour. */
static bool find_path(xr_fbx_connection driven, xr_channel_path *path)
{
    static const char *const PROPERTIES[] = {[XR_TRANSLATION] = "Lcl Translation",
                                             [XR_ROTATION] = "Lcl Rotation",
                                             [XR_SCALE] = "Lcl Scaling",
                                             [XR_WEIGHTS] = "DeformPercent"};
    for (*path = XR_TRANSLATION; driven.object && *path < XR_COUNT(PROPERTIES); (*path)++) {
        if (xr_fbx_equals(driven.property, PROPERTIES[*path])) {
            return driven.object->targets.count > 0 &&
                   xr_fbx_is(driven.object, *path == XR_WEIGHTS ? "Deformer" : "Model", NULL);
        }
    }
    return false;
}

static bool find_axis(xr_fbx_text property, xr_take_curve *curve)
{
    static const char *const AXES[] = {"d|X", "d|Y", "d|Z"};
    for (curve->axis = 0; curve->axis < XR_COUNT(AXES); curve->axis++) {
        if (curve->path == XR_WEIGHTS || xr_fbx_equals(property, AXES[curve->axis])) {
            return true;
        }
    }
    return false;
}

/* `curve` has the layer's way of blending. */
static void read_curve_node(take_reader *reader, const xr_fbx_object *node, xr_take_curve curve)
{
    xr_fbx *fbx = reader->fbx;
    size_t next = 0;
    for (const xr_fbx_object *source;
         find_path(node->driven, &curve.path) &&
         (source = xr_fbx_next_source(fbx, node, "AnimationCurve", NULL, &next));) {
        if (!find_axis(node->sources.items[next - 1].property, &curve)) {
            continue;
        }
        read_keys(reader, source->record, &curve);
        for (size_t i = 0; curve.key_count > 0 && i < node->driven.object->targets.count; i++) {
            curve.target = node->driven.object->targets.items[i];
            xr_fbx_spend(&fbx->document, source->record, 2 * sizeof curve);
            XR_PUSH(fbx->task, reader->take.curves, curve);
        }
    }
}

/* The first layer has nothing to blend with. */
static void read_layer(take_reader *reader, const xr_fbx_object *layer, bool is_first)
{
    const xr_fbx *fbx = reader->fbx;
    if (xr_fbx_number(fbx, layer, "Mute", 0) != 0) {
        return;
    }
    const xr_take_curve blending = {
        .adds = !is_first && xr_fbx_number(fbx, layer, "BlendMode", ADDITIVE) == ADDITIVE,
        .strength = is_first ? 1 : xr_fbx_number(fbx, layer, "Weight", 100) / 100};
    size_t next = 0;
    for (const xr_fbx_object *node;
         (node = xr_fbx_next_source(fbx, layer, "AnimationCurveNode", NULL, &next));) {
        read_curve_node(reader, node, blending);
    }
}

/* Takes. */

static double read_frame_rate(const xr_fbx *fbx)
{
    enum { CUSTOM = 14, USUAL = 30, FASTEST = 1000 };
    static const double NTSC = 1000.0 / 1001;
    const double by_mode[] = {
        USUAL, 120, 100,       60,        50,
        48,    30,  30,        30 * NTSC, 30 * NTSC,
        25,    24,  1000,      24 * NTSC, [CUSTOM] = xr_fbx_number(fbx, &fbx->settings, "CustomFrameRate", 0),
        96,    72,  60 * NTSC, 120 * NTSC};
    const double mode = xr_fbx_number(fbx, &fbx->settings, "TimeMode", 0);
    const size_t modes = XR_COUNT(by_mode);
    const double rate = mode >= 0 && mode < (double)modes ? by_mode[(size_t)mode] : 0;
    return rate >= 1 && rate <= FASTEST ? rate : USUAL;
}

/* Files from 2019 on may count in a coarser tick, and say so by any "TCDefinition" but 127. */
static double read_ticks_per_second(const xr_fbx *fbx)
{
    enum { CLASSIC = 127 };
    const xr_fbx_record *header = xr_fbx_child(fbx, &fbx->document.root, "FBXHeaderExtension");
    const xr_fbx_record *definition =
        xr_fbx_child(fbx, xr_fbx_child(fbx, header, "OtherFlags"), "TCDefinition");
    return xr_fbx_number_at(definition, 0, CLASSIC) == CLASSIC ? 46186158000.0 : 141120000.0;
}

/* It spans what the file says or, failing that, its keys. */
static void read_take(take_reader *reader, const xr_fbx_object *stack)
{
    const xr_fbx *fbx = reader->fbx;
    size_t next = 0;
    bool is_first = true;
    for (const xr_fbx_object *layer; (layer = xr_fbx_next_source(fbx, stack, "AnimationLayer", NULL, &next));
         is_first = false) {
        read_layer(reader, layer, is_first);
    }
    const double start = xr_fbx_number(fbx, stack, "LocalStart", 0) / reader->ticks_per_second;
    const double stop = xr_fbx_number(fbx, stack, "LocalStop", 0) / reader->ticks_per_second;
    reader->take.start = stop > start ? start : reader->first_key;
    reader->take.duration = stop > start ? stop - start : reader->last_key - reader->first_key;
}

/* As in Unity, a take that moves nothing is no clip. Most files have one. */
const xr_clip *xr_fbx_read_takes(xr_fbx *fbx, size_t *count)
{
    xr_rig *rig = &fbx->builder.rig;
    const take_reader fresh = {fbx,
                               read_ticks_per_second(fbx),
                               {.nodes = fbx->nodes,
                                .node_count = rig->node_count,
                                .weight_count = rig->weights.count,
                                .frame_rate = read_frame_rate(fbx)},
                               INFINITY,
                               -INFINITY};
    XR_LIST(xr_clip) clips = {0};
    XR_LIST(xr_rig_clip) motions = {0};
    for (size_t i = 0; i < fbx->objects.count; i++) {
        const xr_fbx_object *stack = fbx->objects.items[i];
        if (!xr_fbx_is(stack, "AnimationStack", NULL)) {
            continue;
        }
        take_reader reader = fresh;
        read_take(&reader, stack);
        if (reader.take.curves.count > 0) {
            XR_PUSH(fbx->task, clips, (xr_clip){xr_fbx_name(fbx, stack), reader.take.duration});
            XR_PUSH(fbx->task, motions,
                    (xr_rig_clip){.take = xr_copy(fbx->task, &reader.take, sizeof reader.take)});
        }
    }
    rig->clips = motions.items;
    *count = clips.count;
    return clips.items;
}

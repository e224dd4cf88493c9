/* The poses of an FBX file's nodes, and its takes, which are FBX's clips. A take, or stack, has layers. A
 * layer has curve nodes, each of which drives one property of an object with a curve for each of its numbers.
 */
#include "assets/model/fbx/fbx.h"
#include "base/trig.h"

/* A key's flags. With neither of the first two, it is linear. */
enum {
    CONSTANT = 0x2,
    CUBIC = 0x8,
    CONSTANT_NEXT = 0x100, /* A step goes to the next key's value at its start, and not at its end. */
    AUTOMATIC = 0x100,     /* The same bit, for a cubic key. */
    CLAMPED = 0x4000,
    WEIGHTED_LEAVING = 0x1000000, /* The next bit is for reaching the next key. */
};

/* What a curve does past one of its ends, by the file's letters. ADD_ON repeats it, with each lap starting
 * from where the last one ended. */
typedef enum extrapolation { HOLD, REPEAT = 'R', MIRROR = 'M', ADD_ON = 'A', KEEP_SLOPE = 'K' } extrapolation;

enum { NUMBERS_PER_ATTRIBUTE = 4, FULL_WEIGHT = 9999, ADDITIVE = 0, BISECTIONS = 24, CURVE_COST = 4 };

/* Frames and keys that are meant to coincide differ by rounding, but by less than this many seconds. */
static const double SLACK = 1e-6;

/* A key, and the stretch from it to the next. */
typedef struct fbx_key {
    double seconds;
    float value;
    uint32_t flags;
    float slopes[2];  /* Of a spline, per second: leaving this key, and reaching the next. */
    float handles[2]; /* How much of the stretch each of the spline's two handles spans: its weight. */
} fbx_key;

typedef struct fbx_curve {
    const fbx_key *keys; /* At least one, never falling in time. */
    size_t key_count;
    extrapolation ends[2]; /* Before its first key, and after its last. */
    xr_channel_path path;
    size_t target; /* A node, or one of the rig's morph weights. */
    size_t axis;
    bool adds; /* To what earlier curves gave, rather than taking its place. */
    double strength;
} fbx_curve;

typedef struct fbx_take {
    const xr_fbx_transform *nodes; /* All of the rig's, at rest. */
    size_t node_count, weight_count;
    XR_LIST(fbx_curve) curves; /* Layer after layer. */
    double frame_rate, ticks_per_second;
    double start, first_key, last_key; /* In seconds. */
} fbx_take;

static xr_vec3 rotate(xr_quat rotation, xr_vec3 v)
{
    const xr_mat4 matrix = xr_mat4_from_quat(rotation);
    return xr_affine_direction(&matrix, v);
}

/* A turn by the angle a about an axis is the quaternion (axis sin(a/2), cos(a/2)). */
xr_quat xr_fbx_rotation(xr_vec3 degrees, xr_fbx_order order)
{
    static const uint8_t AXES[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    const xr_vec3 half = xr_vec3_scale(degrees, 0.5);
    const xr_quat turns[] = {{xr_sin_degrees(half.x), 0, 0, xr_cos_degrees(half.x)},
                             {0, xr_sin_degrees(half.y), 0, xr_cos_degrees(half.y)},
                             {0, 0, xr_sin_degrees(half.z), xr_cos_degrees(half.z)}};
    const uint8_t *axes = AXES[order];
    return xr_quat_multiply(turns[axes[2]], xr_quat_multiply(turns[axes[1]], turns[axes[0]]));
}

static xr_vec3 vector_of(const xr_fbx_transform *node, xr_channel_path path)
{
    return (xr_vec3){node->values[path][0], node->values[path][1], node->values[path][2]};
}

/* FBX's matrix for a node is, with offsets O and pivots P for rotation and for scaling,
 *
 *     T Or Pr (Rpre R Rpost^-1) Pr^-1 Os Ps S Ps^-1
 *
 * The position is where that puts the rotation pivot, as seen from the parent's. */
xr_part_pose xr_fbx_pose(const xr_fbx_transform *node)
{
    const xr_quat post = node->post_rotation;
    const xr_quat rotation = xr_quat_multiply(
        xr_quat_multiply(node->pre_rotation, xr_fbx_rotation(vector_of(node, XR_ROTATION), node->order)),
        (xr_quat){-post.x, -post.y, -post.z, post.w});
    const xr_vec3 scale = vector_of(node, XR_SCALE);
    const xr_vec3 arm = xr_vec3_subtract(node->rotation_pivot, node->scaling_pivot);
    const xr_vec3 shift = xr_vec3_add(
        node->scaling_offset, (xr_vec3){(scale.x - 1) * arm.x, (scale.y - 1) * arm.y, (scale.z - 1) * arm.z});
    xr_vec3 position = xr_vec3_add(vector_of(node, XR_TRANSLATION), node->rotation_offset);
    position = xr_vec3_add(position, xr_vec3_subtract(node->rotation_pivot, node->parents_pivot));
    position = xr_vec3_add(position, rotate(rotation, shift));
    return (xr_part_pose){.position = xr_vec3_scale(rotate(node->upright, position), node->unit),
                          .rotation = xr_quat_normalize(xr_quat_multiply(node->upright, rotation)),
                          .scale = scale};
}

/* Sampling. */

/* The cubic curve from a to d, with the handles b and c. */
static double bezier(double a, double b, double c, double d, double t)
{
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/* A key's handles may reach unequally far in time, so time too is a Bezier curve. It always rises, so the
 * parameter at which it reaches `fraction` is found by bisection. */
static double sample_spline(const fbx_key *key, double fraction)
{
    double t = 0.5;
    double step = 0.25;
    for (int i = 0; i < BISECTIONS; i++) {
        t += bezier(0, key->handles[0], 1 - key->handles[1], 1, t) < fraction ? step : -step;
        step /= 2;
    }
    const double length = key[1].seconds - key->seconds;
    return bezier(key->value, key->value + length * key->handles[0] * key->slopes[0],
                  key[1].value - length * key->handles[1] * key->slopes[1], key[1].value, t);
}

/* Outside the keys, this gives the nearer end. */
static double sample_keys(const fbx_curve *curve, double seconds)
{
    size_t before = 0;
    for (size_t after = curve->key_count; after - before > 1;) {
        const size_t middle = (before + after) / 2;
        *(curve->keys[middle].seconds <= seconds + SLACK ? &before : &after) = middle;
    }
    const fbx_key *key = &curve->keys[before];
    if (before + 1 == curve->key_count || !(seconds > key->seconds + SLACK)) {
        return key->value;
    }
    const double fraction = (seconds - key->seconds) / (key[1].seconds - key->seconds);
    if (key->flags & CUBIC) {
        return sample_spline(key, fraction);
    }
    if (key->flags & CONSTANT) {
        return key->flags & CONSTANT_NEXT ? key[1].value : key->value;
    }
    return key->value + fraction * ((double)key[1].value - key->value);
}

/* Two keys at one time are a jump, which counts as level. */
static double slope_between(const fbx_key *a, const fbx_key *b)
{
    return b->seconds > a->seconds ? ((double)b->value - a->value) / (b->seconds - a->seconds) : 0;
}

/* Of the stretch at one end of the curve. */
static double end_slope(const fbx_curve *curve, bool is_after)
{
    const fbx_key *key = &curve->keys[is_after ? curve->key_count - 2 : 0];
    if (key->flags & CUBIC) {
        return key->slopes[is_after];
    }
    return key->flags & CONSTANT ? 0 : slope_between(key, key + 1);
}

/* Past an end, the time is some whole laps of the curve and a remainder. */
static double sample_curve(const fbx_curve *curve, double seconds)
{
    const fbx_key *first = curve->keys, *last = &curve->keys[curve->key_count - 1];
    const double length = last->seconds - first->seconds;
    const bool is_after = seconds > last->seconds + SLACK;
    if (!(length > 0) || !(is_after || seconds < first->seconds - SLACK)) {
        return sample_keys(curve, seconds);
    }
    const fbx_key *end = is_after ? last : first;
    const double laps = floor((seconds - first->seconds) / length);
    const double within = seconds - first->seconds - laps * length;
    switch (curve->ends[is_after]) {
    case REPEAT: return sample_keys(curve, first->seconds + within);
    case MIRROR:
        return sample_keys(curve,
                           floor(laps / 2) * 2 == laps ? first->seconds + within : last->seconds - within);
    case ADD_ON:
        return sample_keys(curve, first->seconds + within) + laps * ((double)last->value - first->value);
    case KEEP_SLOPE: return end->value + (seconds - end->seconds) * end_slope(curve, is_after);
    case HOLD: break;
    }
    return end->value;
}

/* Blends a curve's value into what the rest pose and earlier layers gave, by its layer's strength. An
 * additive layer multiplies scales. The file's morph weights are in per cent. */
static void apply_curve(const fbx_curve *curve, double seconds, double *number)
{
    const double value = sample_curve(curve, seconds) / (curve->path == XR_WEIGHTS ? 100 : 1);
    const double full = !curve->adds ? value : curve->path == XR_SCALE ? *number * value : *number + value;
    *number = (1 - curve->strength) * *number + curve->strength * full;
}

/* Curves set single numbers of a node, such as one Euler angle, so they work on a copy of its transform. */
static void sample_frame(xr_task *task, const fbx_take *take, double seconds, xr_part_pose *poses,
                         double *weights)
{
    xr_fbx_transform *nodes = xr_copy(task, take->nodes, take->node_count * sizeof *nodes);
    for (size_t i = 0; i < take->curves.count; i++) {
        const fbx_curve *curve = &take->curves.items[i];
        apply_curve(curve, take->start + seconds,
                    curve->path == XR_WEIGHTS ? &weights[curve->target]
                                              : &nodes[curve->target].values[curve->path][curve->axis]);
    }
    for (size_t i = 0; i < take->node_count; i++) {
        poses[i] = xr_fbx_pose(&nodes[i]);
    }
}

static xr_vec3 mix(xr_vec3 from, xr_vec3 to, double t)
{
    return xr_vec3_add(from, xr_vec3_scale(xr_vec3_subtract(to, from), t));
}

/* As Unity does, this reads the curves only at whole frames and blends the poses between them. A captured
 * motion's angles may jump from 179 to -179 degrees, which is a small turn and not a spin. */
static void sample_take(xr_task *task, const xr_clip *clip, double seconds, xr_part_pose *poses,
                        double *weights)
{
    const fbx_take *take = clip->keys;
    seconds = seconds > 0 ? fmin(seconds, clip->duration) : 0;
    const double frame = floor(seconds * take->frame_rate);
    const double before = frame / take->frame_rate;
    const double after = fmin((frame + 1) / take->frame_rate, clip->duration);
    double *next_weights = xr_copy(task, weights, take->weight_count * sizeof *weights);
    sample_frame(task, take, before, poses, weights);
    if (!(seconds > before && after > before)) {
        return;
    }
    xr_part_pose *next = XR_NEW_ARRAY(task, xr_part_pose, take->node_count);
    sample_frame(task, take, after, next, next_weights);
    const double t = (seconds - before) / (after - before);
    for (size_t i = 0; i < take->node_count; i++) {
        poses[i] = (xr_part_pose){.position = mix(poses[i].position, next[i].position, t),
                                  .scale = mix(poses[i].scale, next[i].scale, t),
                                  .rotation = xr_quat_slerp(poses[i].rotation, next[i].rotation, t)};
    }
    for (size_t i = 0; i < take->weight_count; i++) {
        weights[i] += t * (next_weights[i] - weights[i]);
    }
}

/* Reading keys. */

/* A text file gives each float by its bits, as an integer, since some hold two 16-bit numbers. */
static uint32_t attribute_bits(const xr_fbx *fbx, double number)
{
    if (!fbx->source->binary && fbx->version >= 7200 && number == floor(number)) {
        return number >= INT32_MIN && number <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
    }
    return (xr_fbx_word){.real = (float)number}.bits;
}

/* A key's attribute, which a run of keys shares, is its flags and four numbers: two slopes, and then both of
 * the handles' weights in one. A handle with no weight spans a third. */
static fbx_key read_key_attribute(const xr_fbx *fbx, double flags, const double *numbers)
{
    fbx_key key = {.flags = fabs(flags) <= INT32_MAX ? (uint32_t)(int32_t)flags : 0};
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t weight = attribute_bits(fbx, numbers[2]) >> 16 * i & 0xFFFF;
        key.slopes[i] = (xr_fbx_word){attribute_bits(fbx, numbers[i])}.real;
        key.handles[i] =
            key.flags & (uint32_t)WEIGHTED_LEAVING << i ? fminf((float)weight / FULL_WEIGHT, 1) : 1.0F / 3;
    }
    return key;
}

/* Keys that no attribute covers are linear. */
static void read_key_attributes(const xr_fbx *fbx, xr_task *scratch, const xr_fbx_record *curve,
                                fbx_key *keys, size_t count)
{
    const xr_fbx_array runs = xr_fbx_numbers(fbx, scratch, curve, "KeyAttrRefCount");
    const xr_fbx_array flags = xr_fbx_numbers(fbx, scratch, curve, "KeyAttrFlags");
    const xr_fbx_array numbers = xr_fbx_numbers(fbx, scratch, curve, "KeyAttrDataFloat");
    xr_fbx_need(fbx, flags, runs.count);
    xr_fbx_need(fbx, numbers, NUMBERS_PER_ATTRIBUTE * runs.count);
    for (size_t run = 0, at = 0; run < runs.count; run++) {
        const fbx_key attribute =
            read_key_attribute(fbx, flags.numbers[run], numbers.numbers + NUMBERS_PER_ATTRIBUTE * run);
        for (size_t i = 0; (double)i < runs.numbers[run] && at < count; i++, at++) {
            keys[at] = attribute;
        }
    }
}

/* The file leaves an automatic key's slope to its reader: it is that from one neighbour to the other. A
 * clamped one is kept low enough that the curve overshoots neither, which makes it flat at a peak and at each
 * end. */
static void set_automatic_slope(fbx_key *keys, size_t count, size_t at)
{
    fbx_key *key = &keys[at];
    fbx_key *before = at > 0 ? key - 1 : key;
    const fbx_key *after = at + 1 < count ? key + 1 : key;
    double slope = slope_between(before, after);
    if (key->flags & CLAMPED) {
        const double rising = slope < 0 ? -1 : 1;
        const double most = fmin(rising * slope_between(before, key) / before->handles[1],
                                 rising * slope_between(key, after) / key->handles[0]);
        slope = rising * fmin(fabs(slope), fmax(most, 0));
    }
    key->slopes[0] = (float)slope;
    if (at > 0) {
        before->slopes[1] = (float)slope;
    }
}

/* The type is a letter, which a binary file gives as a number. */
static extrapolation read_end(const xr_fbx *fbx, const xr_fbx_record *curve, const char *name)
{
    const xr_fbx_record *type = xr_fbx_child(fbx, xr_fbx_child(fbx, curve, name), "Type");
    const xr_fbx_text text = xr_fbx_text_at(type, 0);
    const double letter = text.size ? text.bytes[0] : xr_fbx_number_at(type, 0, 0);
    const bool is_known = letter == REPEAT || letter == MIRROR || letter == ADD_ON || letter == KEEP_SLOPE;
    return is_known ? (extrapolation)(int)letter : HOLD;
}

/* A curve is arrays of times, in ticks, and of values. Automatic slopes need both neighbours, so they come
 * last. */
static void read_keys(const xr_fbx *fbx, fbx_take *take, const xr_fbx_record *record, fbx_curve *curve)
{
    xr_task scratch = xr_task_scratch(fbx->task);
    const xr_fbx_array times = xr_fbx_numbers(fbx, &scratch, record, "KeyTime");
    const xr_fbx_array values = xr_fbx_numbers(fbx, &scratch, record, "KeyValueFloat");
    xr_fbx_need(fbx, values, times.count);
    xr_fbx_spend(fbx, record, sizeof(fbx_key) * (uint64_t)times.count);
    fbx_key *keys = XR_NEW_ARRAY(fbx->task, fbx_key, times.count);
    read_key_attributes(fbx, &scratch, record, keys, times.count);
    for (size_t i = 0; i < times.count; i++) {
        if (!isfinite(times.numbers[i]) || (i > 0 && times.numbers[i] < times.numbers[i - 1])) {
            xr_fail(fbx->task, times.place, "bad-fbx",
                    "a curve's times must be finite and in rising order, but number %zu is not", i);
        }
        keys[i].seconds = times.numbers[i] / take->ticks_per_second;
        keys[i].value = (float)values.numbers[i];
        take->first_key = fmin(take->first_key, keys[i].seconds);
        take->last_key = fmax(take->last_key, keys[i].seconds);
    }
    for (size_t i = 0; i < times.count; i++) {
        if ((keys[i].flags & CUBIC) && (keys[i].flags & AUTOMATIC)) {
            set_automatic_slope(keys, times.count, i);
        }
    }
    curve->ends[0] = read_end(fbx, record, "Pre-Extrapolation");
    curve->ends[1] = read_end(fbx, record, "Post-Extrapolation");
    curve->keys = keys;
    curve->key_count = times.count;
    xr_arena_destroy(scratch.arena);
}

/* Reading layers and takes. */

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

/* A morph weight is a single number, so any name will do for it. */
static bool find_axis(xr_fbx_text property, fbx_curve *curve)
{
    static const char *const AXES[] = {"d|X", "d|Y", "d|Z"};
    for (curve->axis = 0; curve->axis < XR_COUNT(AXES); curve->axis++) {
        if (curve->path == XR_WEIGHTS || xr_fbx_equals(property, AXES[curve->axis])) {
            return true;
        }
    }
    return false;
}

/* A curve node is connected to the property that it drives, and its curves to its own properties, one for
 * each axis. `curve` has the layer's way of blending. */
static void read_curve_node(const xr_fbx *fbx, fbx_take *take, const xr_fbx_object *node, fbx_curve curve)
{
    if (!find_path(node->driven, &curve.path)) {
        return;
    }
    xr_fbx_spend(fbx, node->record, sizeof(uint64_t) * (uint64_t)node->sources.count);
    for (size_t i = 0; i < node->sources.count; i++) {
        const xr_fbx_connection *source = &node->sources.items[i];
        if (!xr_fbx_is(source->object, "AnimationCurve", NULL) || !find_axis(source->property, &curve)) {
            continue;
        }
        read_keys(fbx, take, source->object->record, &curve);
        for (size_t j = 0; curve.key_count > 0 && j < node->driven.object->targets.count; j++) {
            curve.target = node->driven.object->targets.items[j];
            xr_fbx_spend(fbx, source->object->record, 2 * sizeof curve);
            XR_PUSH(fbx->task, take->curves, curve);
        }
    }
}

/* The first layer has nothing to blend with. */
static void read_layer(const xr_fbx *fbx, fbx_take *take, const xr_fbx_object *layer, bool is_first)
{
    if (xr_fbx_number(fbx, layer, "Mute", 0) != 0) {
        return;
    }
    const fbx_curve blending = {.adds =
                                    !is_first && xr_fbx_number(fbx, layer, "BlendMode", ADDITIVE) == ADDITIVE,
                                .strength = is_first ? 1 : xr_fbx_number(fbx, layer, "Weight", 100) / 100};
    const xr_fbx_objects nodes = xr_fbx_sources(fbx, layer, "AnimationCurveNode", NULL);
    for (size_t i = 0; i < nodes.count; i++) {
        read_curve_node(fbx, take, nodes.items[i], blending);
    }
}

/* "TimeMode" is a number from a list of rates. */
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
    const xr_fbx_record *header = xr_fbx_child(fbx, &fbx->top, "FBXHeaderExtension");
    const xr_fbx_record *definition =
        xr_fbx_child(fbx, xr_fbx_child(fbx, header, "OtherFlags"), "TCDefinition");
    return xr_fbx_number_at(definition, 0, CLASSIC) == CLASSIC ? 46186158000.0 : 141120000.0;
}

/* It spans what the file says or, failing that, its keys. As in Unity, a take that moves nothing is no clip;
 * most files have one. */
static void read_take(xr_fbx *fbx, fbx_take take, const xr_fbx_object *stack)
{
    const xr_fbx_objects layers = xr_fbx_sources(fbx, stack, "AnimationLayer", NULL);
    for (size_t i = 0; i < layers.count; i++) {
        read_layer(fbx, &take, layers.items[i], i == 0);
    }
    const double start = xr_fbx_number(fbx, stack, "LocalStart", 0) / take.ticks_per_second;
    const double stop = xr_fbx_number(fbx, stack, "LocalStop", 0) / take.ticks_per_second;
    take.start = stop > start ? start : take.first_key;
    if (take.curves.count > 0) {
        XR_PUSH(fbx->task, fbx->rig.clips,
                (xr_clip){xr_fbx_name(fbx, stack), (stop > start ? stop : take.last_key) - take.start,
                          sample_take, xr_copy(fbx->task, &take, sizeof take),
                          CURVE_COST * ((uint64_t)take.curves.count + take.node_count)});
    }
}

void xr_fbx_read_takes(xr_fbx *fbx)
{
    const fbx_take empty = {.nodes = fbx->transforms,
                            .node_count = fbx->rig.nodes.count,
                            .weight_count = fbx->rig.weights.count,
                            .frame_rate = read_frame_rate(fbx),
                            .ticks_per_second = read_ticks_per_second(fbx),
                            .first_key = INFINITY,
                            .last_key = -INFINITY};
    for (size_t i = 0; i < fbx->objects.count; i++) {
        if (xr_fbx_is(fbx->objects.items[i], "AnimationStack", NULL)) {
            read_take(fbx, empty, fbx->objects.items[i]);
        }
    }
}

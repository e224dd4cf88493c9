/* The animations of a glTF file: sampling them, and reading them with enough checks that sampling cannot
 * fail. */
#include "assets/model/gltf/gltf.h"

typedef enum key_interpolation { LINEAR, STEP, CUBIC_SPLINE } key_interpolation;

/* The keys of one property of one node. */
typedef struct gltf_channel {
    xr_channel_path path;
    size_t target; /* The node; or, for its weights, the first of those in the rig. */
    key_interpolation interpolation;
    const float *times;  /* At least one, never falling. */
    const float *values; /* `width` for each key, or three times that for a spline. */
    size_t key_count, width;
} gltf_channel;

typedef XR_LIST(gltf_channel) gltf_channels;

/* A time between two keys, which are one and the same outside the channel's range. */
typedef struct key_span {
    size_t before, after;
    double seconds, fraction;
} key_span;

/* By bisection. A time that is NaN gives the first key. */
static key_span find_span(const gltf_channel *channel, double seconds)
{
    const float *times = channel->times;
    size_t before = 0;
    size_t after = channel->key_count - 1;
    if (seconds >= times[after]) {
        return (key_span){after, after, 0, 0};
    }
    if (!(seconds >= times[0])) {
        return (key_span){0, 0, 0, 0};
    }
    while (after - before > 1) {
        const size_t middle = (before + after) / 2;
        *(times[middle] <= seconds ? &before : &after) = middle;
    }
    const double length = (double)times[after] - times[before];
    return (key_span){before, after, length,
                      channel->interpolation == STEP ? 0 : (seconds - times[before]) / length};
}

/* A cubic Hermite spline. Each key is its slope coming in, its value, and its slope going out. `blend` eases
 * from one value to the next. The slopes are per second, so their term is scaled by the span's length. */
static double sample_spline(const gltf_channel *channel, key_span at, size_t component)
{
    const size_t width = channel->width;
    const float *before = channel->values + 3 * width * at.before + component;
    const float *after = channel->values + 3 * width * at.after + component;
    const double t = at.fraction;
    const double blend = t * t * (3 - 2 * t);
    const double slopes = (1 - t) * before[2 * width] - t * after[0];
    return (1 - blend) * before[width] + blend * after[width] + at.seconds * t * (1 - t) * slopes;
}

static double sample(const gltf_channel *channel, key_span at, size_t component)
{
    if (channel->interpolation == CUBIC_SPLINE) {
        return sample_spline(channel, at, component);
    }
    const double before = channel->values[channel->width * at.before + component];
    const double after = channel->values[channel->width * at.after + component];
    return before + at.fraction * (after - before);
}

static xr_vec3 sample_vector(const gltf_channel *channel, key_span at)
{
    return (xr_vec3){sample(channel, at, 0), sample(channel, at, 1), sample(channel, at, 2)};
}

static xr_quat sample_components(const gltf_channel *channel, key_span at)
{
    const xr_vec3 axis = sample_vector(channel, at);
    return xr_quat_normalize((xr_quat){axis.x, axis.y, axis.z, sample(channel, at, 3)});
}

/* Between linear keys, a rotation turns at a constant speed. */
static xr_quat sample_rotation(const gltf_channel *channel, key_span at)
{
    if (channel->interpolation != LINEAR) {
        return sample_components(channel, at);
    }
    return xr_quat_slerp(sample_components(channel, (key_span){at.before, at.before, 0, 0}),
                         sample_components(channel, (key_span){at.after, at.after, 0, 0}), at.fraction);
}

static void sample_clip(xr_task *task, const xr_clip *clip, double seconds, xr_part_pose *poses,
                        double *weights)
{
    (void)task;
    const gltf_channels *channels = clip->keys;
    for (size_t i = 0; i < channels->count; i++) {
        const gltf_channel *channel = &channels->items[i];
        const key_span at = find_span(channel, seconds);
        switch (channel->path) {
        case XR_TRANSLATION: poses[channel->target].position = sample_vector(channel, at); break;
        case XR_ROTATION: poses[channel->target].rotation = sample_rotation(channel, at); break;
        case XR_SCALE: poses[channel->target].scale = sample_vector(channel, at); break;
        case XR_WEIGHTS:
            for (size_t j = 0; j < channel->width; j++) {
                weights[channel->target + j] = sample(channel, at, j);
            }
            break;
        }
    }
}

/* Many channels may share one list of times, which is checked only once. */
static const xr_gltf_array *read_times(xr_gltf *gltf, const xr_json *reference)
{
    xr_gltf_array *times = xr_gltf_accessor(gltf, reference, XR_AS_FLOATS, 1, 1);
    if (times->count == 0) {
        XR_GLTF_FAIL(gltf, reference, "an animation's sampler needs at least one time");
    }
    for (size_t i = 0; !times->never_falls && i < times->count; i++) {
        if (!isfinite(times->floats[i]) || (i > 0 && times->floats[i] < times->floats[i - 1])) {
            XR_GLTF_FAIL(gltf, reference,
                         "these times must be finite and in rising order, but number %zu is not", i);
        }
    }
    times->never_falls = true;
    return times;
}

/* The output has a vector for each key, except that weights are listed one by one. */
static void read_keys(xr_gltf *gltf, const xr_json *sampler, gltf_channel *channel)
{
    static const char *const INTERPOLATIONS[] = {
        [LINEAR] = "LINEAR", [STEP] = "STEP", [CUBIC_SPLINE] = "CUBICSPLINE"};
    const xr_json *interpolation = xr_json_get(sampler, "interpolation");
    if (interpolation) {
        channel->interpolation = (key_interpolation)xr_json_choice(gltf->task, interpolation, "interpolation",
                                                                   INTERPOLATIONS, XR_COUNT(INTERPOLATIONS));
    }
    const xr_gltf_array *times = read_times(gltf, xr_json_require(gltf->task, sampler, "input"));
    const xr_json *output = xr_json_require(gltf->task, sampler, "output");
    const uint32_t components = channel->path == XR_WEIGHTS ? 1 : (uint32_t)channel->width;
    const xr_gltf_array *values = xr_gltf_accessor(gltf, output, XR_AS_FLOATS, components, components);
    const uint64_t needed = (uint64_t)times->count * (channel->width / components) *
                            (channel->interpolation == CUBIC_SPLINE ? 3 : 1);
    if (values->count != needed) {
        XR_GLTF_FAIL(gltf, output, "this accessor has %zu elements, but the sampler's times call for %llu",
                     values->count, (unsigned long long)needed);
    }
    channel->times = times->floats;
    channel->key_count = times->count;
    channel->values = values->floats;
}

/* False for a channel that moves nothing that is drawn, such as one that an extension aims at a material. */
static bool read_target(xr_gltf *gltf, const xr_json *target, gltf_channel *channel)
{
    static const char *const PATHS[] = {[XR_TRANSLATION] = "translation",
                                        [XR_ROTATION] = "rotation",
                                        [XR_SCALE] = "scale",
                                        [XR_WEIGHTS] = "weights"};
    const xr_json *node = xr_json_get(target, "node");
    if (!node) {
        xr_gltf_report_once(gltf, XRAST_SEVERITY_NOTE, target, "unsupported-feature",
                            "only nodes are animated: channels with another target are ignored");
        return false;
    }
    const size_t index = xr_gltf_index(gltf, "nodes", node);
    channel->path = (xr_channel_path)xr_json_choice(gltf->task, xr_json_require(gltf->task, target, "path"),
                                                    "path", PATHS, XR_COUNT(PATHS));
    const xr_named_part *moved = &gltf->rig.nodes.items[index];
    if (moved->matrix && channel->path != XR_WEIGHTS) {
        XR_GLTF_FAIL(gltf, node,
                     "an animated node needs \"translation\", \"rotation\" and \"scale\", not a \"matrix\"");
    }
    channel->target = channel->path == XR_WEIGHTS ? moved->first_weight : index;
    channel->width = channel->path == XR_WEIGHTS    ? moved->blend_shape_count
                     : channel->path == XR_ROTATION ? 4
                                                    : 3;
    return channel->width > 0;
}

/* It lasts until the latest key of any channel. */
static xr_clip read_clip(xr_gltf *gltf, const xr_json *animation)
{
    xr_task *task = gltf->task;
    const xr_json *listed = xr_gltf_list(gltf, animation, "channels");
    const xr_json *samplers = xr_gltf_list(gltf, animation, "samplers");
    gltf_channels *channels = XR_NEW(task, gltf_channels);
    xr_clip clip = {.sample = sample_clip, .keys = channels};
    for (size_t i = 0; i < listed->count; i++) {
        const xr_json *json = &listed->items[i];
        gltf_channel channel = {0};
        if (read_target(gltf, xr_json_require(task, json, "target"), &channel)) {
            const int64_t sampler = xr_json_integer(task, xr_json_require(task, json, "sampler"), "sampler",
                                                    0, (int64_t)samplers->count - 1);
            read_keys(gltf, &samplers->items[sampler], &channel);
            xr_gltf_spend(gltf, json, 2 * sizeof channel + sizeof(double) * (uint64_t)channel.width);
            XR_PUSH(task, *channels, channel);
            const double end = channel.times[channel.key_count - 1];
            clip.duration = end > clip.duration ? end : clip.duration;
            clip.cost += 1 + channel.width / XR_BLENDS_PER_VERTEX;
        }
    }
    clip.name = xr_json_get_string(task, animation, "name", "");
    return clip;
}

void xr_gltf_read_clips(xr_gltf *gltf)
{
    const size_t count = xr_gltf_count(gltf, "animations");
    xr_gltf_spend(gltf, gltf->root, count * (sizeof(xr_clip) + sizeof(gltf_channels)));
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(gltf->task, gltf->rig.clips, read_clip(gltf, xr_gltf_at(gltf, "animations", i)));
    }
}

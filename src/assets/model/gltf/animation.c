/* The animations of a glTF file, checked so that posing cannot fail. */
#include <math.h>

#include "assets/model/gltf/gltf.h"

static const xr_gltf_array *read_times(xr_gltf *gltf, const xr_json *reference)
{
    xr_gltf_array *times = xr_gltf_floats(gltf, reference, 1, 1);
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

static void read_keys(xr_gltf *gltf, const xr_json *sampler, xr_rig_channel *channel)
{
    static const char *const INTERPOLATIONS[] = {
        [XR_LINEAR] = "LINEAR", [XR_STEP] = "STEP", [XR_CUBIC_SPLINE] = "CUBICSPLINE"};
    const xr_json *interpolation = xr_json_get(sampler, "interpolation");
    if (interpolation) {
        channel->interpolation = (xr_key_interpolation)xr_json_choice(
            gltf->task, interpolation, "interpolation", INTERPOLATIONS, XR_COUNT(INTERPOLATIONS));
    }
    const xr_gltf_array *times = read_times(gltf, xr_json_require(gltf->task, sampler, "input"));
    const xr_json *output = xr_json_require(gltf->task, sampler, "output");
    const uint32_t components = channel->path == XR_WEIGHTS ? 1 : (uint32_t)channel->width;
    const xr_gltf_array *values = xr_gltf_floats(gltf, output, components, components);
    const uint64_t needed = (uint64_t)times->count * (channel->width / components) *
                            (channel->interpolation == XR_CUBIC_SPLINE ? 3 : 1);
    if (values->count != needed) {
        XR_GLTF_FAIL(gltf, output, "this accessor has %zu elements, but the sampler's times call for %llu",
                     values->count, (unsigned long long)needed);
    }
    channel->times = times->floats;
    channel->key_count = times->count;
    channel->values = values->floats;
}

/* False for a channel that moves nothing that is drawn, such as one that an extension aims at a material. */
static bool read_target(xr_gltf *gltf, const xr_json *target, xr_rig_channel *channel)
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
    channel->node = xr_gltf_index(gltf, "nodes", node);
    channel->path = (xr_channel_path)xr_json_choice(gltf->task, xr_json_require(gltf->task, target, "path"),
                                                    "path", PATHS, XR_COUNT(PATHS));
    const xr_rig_node *moved = &gltf->builder.rig.nodes[channel->node];
    if (moved->matrix && channel->path != XR_WEIGHTS) {
        XR_GLTF_FAIL(gltf, node,
                     "an animated node needs \"translation\", \"rotation\" and \"scale\", not a \"matrix\"");
    }
    channel->width = channel->path == XR_WEIGHTS ? moved->weight_count : channel->path == XR_ROTATION ? 4 : 3;
    return channel->width > 0;
}

static xr_clip read_clip(xr_gltf *gltf, const xr_json *animation, xr_rig_clip *clip)
{
    xr_task *task = gltf->task;
    const xr_json *channels = xr_gltf_list(gltf, animation, "channels");
    const xr_json *samplers = xr_gltf_list(gltf, animation, "samplers");
    double duration = 0;
    for (size_t i = 0; i < channels->count; i++) {
        const xr_json *json = &channels->items[i];
        xr_rig_channel channel = {0};
        if (read_target(gltf, xr_json_require(task, json, "target"), &channel)) {
            const xr_json *sampler = xr_json_require(task, json, "sampler");
            read_keys(
                gltf,
                &samplers->items[xr_json_integer(task, sampler, "sampler", 0, (int64_t)samplers->count - 1)],
                &channel);
            xr_gltf_spend(gltf, json, 2 * sizeof channel + sizeof(double) * (uint64_t)channel.width);
            XR_PUSH(task, clip->channels, channel);
            duration = channel.times[channel.key_count - 1] > duration ? channel.times[channel.key_count - 1]
                                                                       : duration;
        }
    }
    return (xr_clip){xr_json_get_string(task, animation, "name", ""), duration};
}

const xr_clip *xr_gltf_read_clips(xr_gltf *gltf)
{
    const size_t count = xr_gltf_count(gltf, "animations");
    xr_gltf_spend(gltf, gltf->root, count * (sizeof(xr_clip) + sizeof(xr_rig_clip)));
    xr_clip *clips = XR_NEW_ARRAY(gltf->task, xr_clip, count);
    gltf->builder.rig.clips = XR_NEW_ARRAY(gltf->task, xr_rig_clip, count);
    for (size_t i = 0; i < count; i++) {
        clips[i] = read_clip(gltf, xr_gltf_at(gltf, "animations", i), &gltf->builder.rig.clips[i]);
    }
    return clips;
}

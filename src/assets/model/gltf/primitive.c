/* One glTF primitive: its vertices, indices, morph targets and joints. */
#include <stdio.h>

#include "assets/model/gltf/gltf.h"

typedef enum draw_mode {
    POINTS,
    LINES,
    LINE_LOOP,
    LINE_STRIP,
    TRIANGLES,
    TRIANGLE_STRIP,
    TRIANGLE_FAN
} draw_mode;

static const struct {
    const char *name;
    uint32_t least, most;
} ATTRIBUTES[XR_RIG_ATTRIBUTES] = {{"POSITION", 3, 3},   {"NORMAL", 3, 3},     {"TANGENT", 4, 4},
                                   {"COLOR_0", 3, 4},    {"TEXCOORD_0", 2, 2}, {"TEXCOORD_1", 2, 2},
                                   {"TEXCOORD_2", 2, 2}, {"TEXCOORD_3", 2, 2}, {"TEXCOORD_4", 2, 2},
                                   {"TEXCOORD_5", 2, 2}, {"TEXCOORD_6", 2, 2}, {"TEXCOORD_7", 2, 2}};

/* An accessor that must have an element for each vertex. */
static const xr_gltf_array *vertex_array(xr_gltf *gltf, const xr_json *reference, xr_gltf_numbers as,
                                         uint32_t least, uint32_t most, const xrast_mesh_desc *desc)
{
    const xr_gltf_array *array = xr_gltf_accessor(gltf, reference, as, least, most);
    if (array->count != desc->vertex_count) {
        XR_GLTF_FAIL(gltf, reference, "this accessor has %zu elements, but POSITION has %zu", array->count,
                     desc->vertex_count);
    }
    return array;
}

static void read_attributes(xr_gltf *gltf, const xr_json *attributes, xrast_mesh_desc *desc)
{
    desc->vertex_count =
        xr_gltf_accessor(gltf, xr_json_get(attributes, "POSITION"), XR_AS_FLOATS, 3, 3)->count;
    xr_model_check_limit(gltf->task, xr_json_place(attributes), desc->vertex_count, XR_MODEL_MAX_VERTICES,
                         "vertices");
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        const xr_json *reference = xr_json_get(attributes, ATTRIBUTES[i].name);
        if (reference) {
            const xr_gltf_array *array =
                vertex_array(gltf, reference, XR_AS_FLOATS, ATTRIBUTES[i].least, ATTRIBUTES[i].most, desc);
            desc->attributes[i] = (xrast_attribute_data){array->floats, array->components};
        }
    }
}

/* How many indices a plain list of points, lines or triangles needs, for `count` that are listed. */
static size_t unrolled_count(draw_mode mode, size_t count)
{
    switch (mode) {
    case LINE_LOOP: return count >= 2 ? 2 * count : 0;
    case LINE_STRIP: return count >= 2 ? 2 * (count - 1) : 0;
    case TRIANGLE_STRIP:
    case TRIANGLE_FAN: return count >= 3 ? 3 * (count - 2) : 0;
    default: return count;
    }
}

/* Which of the listed indices stands at place `i` of that list. Every other triangle of a strip has two
 * corners swapped, so that all face one way. */
static size_t unrolled_source(draw_mode mode, size_t count, size_t i)
{
    const size_t triangle = i / 3, corner = i % 3;
    switch (mode) {
    case LINE_LOOP:
    case LINE_STRIP: return (i + 1) / 2 % count;
    case TRIANGLE_STRIP: return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    case TRIANGLE_FAN: return corner == 2 ? 0 : triangle + 1 + corner;
    default: return i;
    }
}

/* With no "indices", the vertices come in order. Strips, fans and loops become plain lists. */
static void read_indices(xr_gltf *gltf, const xr_json *primitive, draw_mode mode, xrast_mesh_desc *desc)
{
    const xr_json *reference = xr_json_get(primitive, "indices");
    const xr_gltf_array *listed = reference ? xr_gltf_accessor(gltf, reference, XR_AS_INTEGERS, 1, 1) : NULL;
    const size_t count = listed ? listed->count : desc->vertex_count;
    if ((mode == TRIANGLES && count % 3 != 0) || (mode == LINES && count % 2 != 0)) {
        XR_GLTF_FAIL(gltf, primitive, "a list of %s cannot have %zu corners",
                     mode == LINES ? "lines" : "triangles", count);
    }
    const size_t total = unrolled_count(mode, count);
    xr_gltf_spend(gltf, primitive, sizeof(uint32_t) * (uint64_t)total);
    uint32_t *indices = XR_NEW_ARRAY(gltf->task, uint32_t, total);
    for (size_t i = 0; i < total; i++) {
        const size_t source = unrolled_source(mode, count, i);
        indices[i] = listed ? listed->integers[source] : (uint32_t)source;
        if (indices[i] >= desc->vertex_count) {
            xr_fail(gltf->task, xr_json_place(reference), "bad-index",
                    "the index %u is past the last of %zu vertices", (unsigned)indices[i],
                    desc->vertex_count);
        }
    }
    desc->topology = mode == POINTS     ? XRAST_TOPOLOGY_POINTS
                     : mode < TRIANGLES ? XRAST_TOPOLOGY_LINES
                                        : XRAST_TOPOLOGY_TRIANGLES;
    xr_mesh_set_indices(desc, indices, total);
}

/* A morph target has an offset for every vertex. Target t follows its node's weight t. */
static void read_targets(xr_gltf *gltf, const xr_json *list, xr_rig_primitive *primitive)
{
    xr_gltf_spend(gltf, list, list->count * sizeof(xr_morph_target));
    for (size_t t = 0; t < list->count; t++) {
        xr_morph_target target = {.weight = t, .ramp = XR_PLAIN_RAMP, .count = primitive->desc.vertex_count};
        for (size_t i = 0; i < XR_MORPHED_ATTRIBUTES; i++) {
            const xr_json *reference = xr_json_get(&list->items[t], ATTRIBUTES[i].name);
            target.offsets[i] =
                reference ? vertex_array(gltf, reference, XR_AS_FLOATS, 3, 3, &primitive->desc)->floats
                          : NULL;
        }
        XR_PUSH(gltf->task, primitive->targets, target);
    }
}

/* JOINTS_n and WEIGHTS_n give each vertex four more joints. False if there is no further set. A joint with no
 * weight is never read, so it may be any number. */
static bool read_joint_set(xr_gltf *gltf, const xr_json *attributes, xr_rig_primitive *primitive)
{
    const xrast_mesh_desc *desc = &primitive->desc;
    char name[32];
    snprintf(name, sizeof name, "JOINTS_%zu", primitive->joint_sets.count);
    const xr_json *joints = xr_json_get(attributes, name);
    if (!joints) {
        return false;
    }
    snprintf(name, sizeof name, "WEIGHTS_%zu", primitive->joint_sets.count);
    const xr_json *weights = xr_json_require(gltf->task, attributes, name);
    xr_joint_set set;
    set.joints =
        vertex_array(gltf, joints, XR_AS_INTEGERS, XR_JOINTS_PER_SET, XR_JOINTS_PER_SET, desc)->integers;
    set.weights =
        vertex_array(gltf, weights, XR_AS_FLOATS, XR_JOINTS_PER_SET, XR_JOINTS_PER_SET, desc)->floats;
    xr_gltf_spend(gltf, joints, XR_JOINTS_PER_SET * (uint64_t)desc->vertex_count);
    for (size_t i = 0; i < XR_JOINTS_PER_SET * desc->vertex_count; i++) {
        if (set.weights[i] > 0 && set.joints[i] >= primitive->joints_needed) {
            primitive->joints_needed = (uint64_t)set.joints[i] + 1;
        }
    }
    XR_PUSH(gltf->task, primitive->joint_sets, set);
    return true;
}

static xr_rig_primitive read_primitive(xr_gltf *gltf, const xr_json *json)
{
    xr_rig_primitive primitive = {0};
    const xr_json *attributes = xr_json_require(gltf->task, json, "attributes");
    const draw_mode mode =
        (draw_mode)xr_json_get_integer(gltf->task, json, "mode", POINTS, TRIANGLE_FAN, TRIANGLES);
    if (!xr_json_get(attributes, "POSITION")) {
        return primitive;
    }
    read_attributes(gltf, attributes, &primitive.desc);
    read_indices(gltf, json, mode, &primitive.desc);
    read_targets(gltf, xr_gltf_list(gltf, json, "targets"), &primitive);
    while (read_joint_set(gltf, attributes, &primitive)) {
    }
    /* glTF says to ignore the tangents of a flat-shaded primitive. */
    if (xr_rig_is_flat(&primitive)) {
        primitive.desc.attributes[XRAST_ATTRIBUTE_TANGENT].values = NULL;
    }
    return primitive;
}

/* It is read once, however many nodes show its mesh. */
const xr_rig_primitive *xr_gltf_primitive(xr_gltf *gltf, const xr_json *primitive)
{
    const xr_rig_primitive *made = xr_gltf_recall(gltf, primitive);
    if (!made) {
        const xr_rig_primitive fresh = read_primitive(gltf, primitive);
        made = xr_gltf_remember(gltf, primitive, &fresh, sizeof fresh);
    }
    return xr_mesh_index_count(&made->desc) ? made : NULL;
}

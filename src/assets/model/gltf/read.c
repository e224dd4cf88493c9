/* A glTF document as a whole: its version and extensions, its nodes, and the meshes that its scene shows. */
#include <string.h>

#include "assets/model/gltf/gltf.h"

enum { MATRIX_NUMBERS = 16 };

/* Any 2.x can be read as 2.0, unless it gives a later "minVersion". */
static void check_version(const xr_gltf *gltf)
{
    const xr_json *asset = xr_json_get(gltf->root, "asset");
    if (!asset) {
        XR_GLTF_FAIL(gltf, gltf->root, "this JSON is not glTF: it has no \"asset\"");
    }
    const xr_json *least = xr_json_get(asset, "minVersion");
    const xr_json *version = least ? least : xr_json_require(gltf->task, asset, "version");
    const char *text = xr_json_string(gltf->task, version, "version");
    if (least ? strcmp(text, "2.0") != 0 : !xr_starts_with(text, "2.")) {
        xr_fail(gltf->task, xr_json_place(version), "unsupported-format",
                "glTF %s is not supported; export the model as glTF 2.0", text);
    }
}

/* A file lists the extensions that it cannot be drawn without. Any others that it uses are safe to ignore. */
static void check_extensions(const xr_gltf *gltf)
{
    /* A model's lights are never used, and its materials' variants never chosen. */
    static const char *const SUPPORTED[] = {"EXT_mesh_gpu_instancing",
                                            "KHR_lights_punctual",
                                            "KHR_materials_emissive_strength",
                                            "KHR_materials_pbrSpecularGlossiness",
                                            "KHR_materials_unlit",
                                            "KHR_materials_variants",
                                            "KHR_mesh_quantization",
                                            "KHR_node_visibility",
                                            "KHR_texture_transform"};
    const xr_json *required = xr_gltf_list(gltf, gltf->root, "extensionsRequired");
    xr_text lacking = {0};
    for (size_t i = 0; i < required->count; i++) {
        const char *name = xr_json_string(gltf->task, &required->items[i], "extensionsRequired");
        if (xr_index_of(name, XR_WORDS(SUPPORTED)) == XR_COUNT(SUPPORTED)) {
            xr_text_format(gltf->task, &lacking, "%s%s", lacking.items ? ", " : "", name);
        }
    }
    if (lacking.items) {
        xr_fail(gltf->task, xr_json_place(required), "unsupported-extension",
                "the model requires %s, which xrast lacks; export it again with no compression or "
                "extensions, and with PNG or JPEG textures",
                lacking.items);
    }
}

/* Nodes. */

static xr_vec3 read_vector(xr_task *task, const xr_json *node, const char *key, double fallback)
{
    double v[3] = {fallback, fallback, fallback};
    xr_json_get_numbers(task, node, key, v, 3);
    return (xr_vec3){v[0], v[1], v[2]};
}

/* The columns are the turned axes. Sums and differences of their components give each product of two of the
 * quaternion's, and the row with the largest square is the most exact. */
static xr_quat rotation_of_axes(xr_vec3 x, xr_vec3 y, xr_vec3 z)
{
    const xr_quat rows[] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                            {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                            {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                            {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const double squares[] = {rows[0].x, rows[1].y, rows[2].z, rows[3].w};
    size_t largest = 3;
    for (size_t i = 0; i < 3; i++) {
        largest = squares[i] > squares[largest] ? i : largest;
    }
    return xr_quat_normalize(rows[largest]);
}

/* The nearest pose, for a matrix that may shear. A mirror goes into the scale of x. */
static xr_part_pose pose_of_matrix(const xr_mat4 *matrix)
{
    const xr_vec3 x = xr_mat4_column(matrix, 0), y = xr_mat4_column(matrix, 1), z = xr_mat4_column(matrix, 2);
    const double sign = xr_affine_determinant(matrix) < 0 ? -1 : 1;
    return (xr_part_pose){.position = xr_mat4_column(matrix, 3),
                          .scale = {sign * xr_vec3_length(x), xr_vec3_length(y), xr_vec3_length(z)},
                          .rotation =
                              rotation_of_axes(xr_vec3_normalize(xr_vec3_scale(x, sign), (xr_vec3){1, 0, 0}),
                                               xr_vec3_normalize(y, (xr_vec3){0, 1, 0}),
                                               xr_vec3_normalize(z, (xr_vec3){0, 0, 1}))};
}

/* A node has either a matrix, listed by columns, or a translation, a rotation and a scale. */
static xr_named_part read_node(xr_task *task, const xr_json *json)
{
    double q[4] = {0, 0, 0, 1};
    xr_json_get_numbers(task, json, "rotation", q, 4);
    xr_named_part node = {.name = xr_json_get_string(task, json, "name", ""),
                          .parent = XR_NO_PARENT,
                          .pose.rotation = xr_quat_normalize((xr_quat){q[0], q[1], q[2], q[3]})};
    node.pose.position = read_vector(task, json, "translation", 0);
    node.pose.scale = read_vector(task, json, "scale", 1);
    double by_columns[MATRIX_NUMBERS];
    if (xr_json_get_numbers(task, json, "matrix", by_columns, MATRIX_NUMBERS)) {
        xr_mat4 *matrix = XR_NEW(task, xr_mat4);
        for (int i = 0; i < MATRIX_NUMBERS; i++) {
            matrix->m[i % 4][i / 4] = by_columns[i];
        }
        node.matrix = matrix;
        node.pose = pose_of_matrix(matrix);
    }
    node.pose = xr_pose_mirrored(node.pose);
    return node;
}

/* With at most one parent each, the nodes are trees, or else circles that no root leads to. */
static void link_children(xr_gltf *gltf, uint32_t parent)
{
    const xr_json *children = xr_gltf_list(gltf, xr_gltf_at(gltf, "nodes", parent), "children");
    for (size_t i = 0; i < children->count; i++) {
        xr_named_part *child = &gltf->rig.nodes.items[xr_gltf_index(gltf, "nodes", &children->items[i])];
        if (child->parent != XR_NO_PARENT) {
            XR_GLTF_FAIL(gltf, &children->items[i], "this node is already a child of node %u",
                         (unsigned)child->parent);
        }
        child->parent = parent;
    }
}

static void read_nodes(xr_gltf *gltf)
{
    const size_t count = xr_gltf_count(gltf, "nodes");
    /* Posing gives each node another pose, and a matrix. */
    xr_gltf_spend(gltf, gltf->root,
                  (uint64_t)count * (sizeof(xr_named_part) + sizeof(xr_part_pose) + sizeof(xr_mat4)));
    XR_RESERVE(gltf->task, gltf->rig.nodes, count);
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(gltf->task, gltf->rig.nodes, read_node(gltf->task, xr_gltf_at(gltf, "nodes", i)));
    }
    for (uint32_t i = 0; i < count; i++) {
        link_children(gltf, i);
    }
}

/* Meshes and skins. */

/* Where a skin's joints are in the rig. Many nodes may share them. */
typedef struct gltf_skin {
    const uint32_t *bones;
    size_t first_joint, count;
} gltf_skin;

/* A skin lists the nodes that are its joints. With no inverse bind matrices, each is the identity. */
static const gltf_skin *read_skin(xr_gltf *gltf, const xr_json *json)
{
    const gltf_skin *made = xr_gltf_recall(gltf, json);
    if (made) {
        return made;
    }
    const xr_json *joints = xr_gltf_list(gltf, json, "joints");
    const size_t count = joints->count;
    xr_gltf_spend(gltf, json, 2 * sizeof(xr_mat4) * (uint64_t)count);
    uint32_t *bones = XR_NEW_ARRAY(gltf->task, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        bones[i] = (uint32_t)xr_gltf_index(gltf, "nodes", &joints->items[i]);
    }
    const xr_json *reference = xr_json_get(json, "inverseBindMatrices");
    const xr_gltf_array *binds =
        reference ? xr_gltf_accessor(gltf, reference, XR_AS_FLOATS, MATRIX_NUMBERS, MATRIX_NUMBERS) : NULL;
    if (binds && binds->count < count) {
        XR_GLTF_FAIL(gltf, reference, "the skin has %zu joints, but only %zu matrices", count, binds->count);
    }
    for (size_t i = 0; i < count; i++) {
        xr_joint joint = {bones[i], XR_MAT4_IDENTITY};
        for (size_t j = 0; binds && j < MATRIX_NUMBERS; j++) {
            joint.inverse_bind.m[j % 4][j / 4] = binds->floats[MATRIX_NUMBERS * i + j];
        }
        XR_PUSH(gltf->task, gltf->rig.joints, joint);
    }
    return xr_gltf_remember(gltf, json, &(gltf_skin){bones, gltf->rig.joints.count - count, count},
                            sizeof(gltf_skin));
}

static void use_skin(xr_gltf *gltf, const xr_json *reference, xr_named_part *node, uint64_t joints_needed)
{
    const gltf_skin *skin = read_skin(gltf, xr_gltf_follow(gltf, "skins", reference));
    if (joints_needed > skin->count) {
        xr_fail(gltf->task, xr_json_place(reference), "bad-index",
                "the mesh uses joint %u, but this skin has only %zu", (unsigned)(joints_needed - 1),
                skin->count);
    }
    node->bones = skin->bones;
    node->bone_count = skin->count;
    node->first_joint = skin->first_joint;
}

/* `owner` is the node if it has weights, and otherwise its mesh. Any that it leaves out are 0. */
static void add_weights(xr_gltf *gltf, xr_named_part *node, const xr_json *owner)
{
    const xr_json *given = xr_gltf_list(gltf, owner, "weights");
    xr_gltf_spend(gltf, owner, 3 * sizeof(double) * (uint64_t)node->blend_shape_count);
    node->first_weight = gltf->rig.weights.count;
    for (size_t i = 0; i < node->blend_shape_count; i++) {
        XR_PUSH(gltf->task, gltf->rig.weights,
                i < given->count ? xr_json_number(gltf->task, &given->items[i], "weights") : 0);
    }
}

/* NULL if the copies have no such attribute. Sets or checks their count. */
static const float *read_copy_attribute(xr_gltf *gltf, const xr_json *attributes, const char *name,
                                        uint32_t components, size_t *count)
{
    const xr_json *reference = xr_json_get(attributes, name);
    if (!reference) {
        return NULL;
    }
    const xr_gltf_array *array = xr_gltf_accessor(gltf, reference, XR_AS_FLOATS, components, components);
    if (*count && array->count != *count) {
        XR_GLTF_FAIL(gltf, reference, "this accessor has %zu elements, but there are %zu instances",
                     array->count, *count);
    }
    *count = array->count;
    return array->count ? array->floats : NULL;
}

/* Where the copies of a node's mesh are, from the node; or NULL, with a count of 0, for a plain node. */
static const xr_mat4 *read_copies(xr_gltf *gltf, const xr_json *node, size_t *count)
{
    const xr_json *attributes = xr_json_get(xr_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    const float *t = read_copy_attribute(gltf, attributes, "TRANSLATION", 3, count);
    const float *r = read_copy_attribute(gltf, attributes, "ROTATION", 4, count);
    const float *s = read_copy_attribute(gltf, attributes, "SCALE", 3, count);
    if (*count == 0) {
        return NULL;
    }
    xr_gltf_spend(gltf, attributes, sizeof(xr_mat4) * (uint64_t)*count);
    xr_mat4 *offsets = XR_NEW_ARRAY(gltf->task, xr_mat4, *count);
    for (size_t i = 0; i < *count; i++) {
        const xr_quat turn =
            r ? (xr_quat){r[4 * i], r[4 * i + 1], r[4 * i + 2], r[4 * i + 3]} : XR_QUAT_IDENTITY;
        const xr_mat4 rotation = xr_mat4_from_quat(xr_quat_normalize(turn));
        offsets[i] = xr_mat4_trs(t ? xr_vec3_load(t + 3 * i) : (xr_vec3){0, 0, 0}, &rotation,
                                 s ? xr_vec3_load(s + 3 * i) : (xr_vec3){1, 1, 1});
    }
    return offsets;
}

/* Adds an instance of each of the mesh's primitives, for each copy. The node gets as many morph weights as
 * the primitive with the most targets needs. */
static void add_mesh(xr_gltf *gltf, size_t index, const xr_json *json, const xr_json *mesh)
{
    const xr_json *primitives = xr_gltf_list(gltf, mesh, "primitives");
    xr_named_part *node = &gltf->rig.nodes.items[index];
    size_t copies = 0;
    const xr_mat4 *offsets = read_copies(gltf, json, &copies);
    xr_gltf_spend(gltf, json, sizeof(xr_json) * (uint64_t)primitives->count);
    for (size_t i = 0; i < primitives->count; i++) {
        const xr_rig_primitive *primitive = xr_gltf_primitive(gltf, &primitives->items[i]);
        if (!primitive) {
            continue;
        }
        xr_rig_instance instance = {primitive, xr_gltf_material(gltf, &primitives->items[i]), .node = index};
        /* glTF multiplies a material's colour by that of any vertices that have one. */
        instance.colors =
            primitive->desc.attributes[XRAST_ATTRIBUTE_COLOR].values ? XR_COLORS_LINEAR : XR_COLORS_UNUSED;
        if (xr_json_get(json, "skin") && primitive->joint_sets.count > 0) {
            use_skin(gltf, xr_json_get(json, "skin"), node, primitive->joints_needed);
        }
        for (size_t copy = 0; copy < (offsets ? copies : 1); copy++) {
            instance.offset = offsets ? &offsets[copy] : NULL;
            xr_rig_add_instance(gltf->reader, &gltf->rig, xr_json_place(json), instance);
        }
        if (primitive->targets.count > node->blend_shape_count) {
            node->blend_shape_count = primitive->targets.count;
        }
    }
    add_weights(gltf, node, xr_json_get(json, "weights") ? json : mesh);
}

/* The scene. */

typedef enum node_state { UNVISITED, SHOWN, NOT_SHOWN } node_state;

/* Depth first, with a stack of its own, so that no depth is too great. Hiding a node hides its children. */
static void visit_tree(xr_gltf *gltf, node_state *states, size_t root, bool in_scene)
{
    XR_LIST(uint32_t) stack = {0};
    XR_PUSH(gltf->task, stack, (uint32_t)root);
    while (stack.count > 0) {
        const uint32_t index = stack.items[--stack.count];
        const xr_json *json = xr_gltf_at(gltf, "nodes", index);
        const bool shown = in_scene &&
                           xr_json_get_boolean(gltf->task, xr_gltf_extension(json, "KHR_node_visibility"),
                                               "visible", true) &&
                           (index == root || states[gltf->rig.nodes.items[index].parent] == SHOWN);
        states[index] = shown ? SHOWN : NOT_SHOWN;
        XR_PUSH(gltf->task, gltf->rig.order, index);
        if (shown && xr_json_get(json, "mesh")) {
            add_mesh(gltf, index, json, xr_gltf_follow(gltf, "meshes", xr_json_get(json, "mesh")));
        }
        const xr_json *children = xr_gltf_list(gltf, json, "children");
        for (size_t i = children->count; i-- > 0;) {
            XR_PUSH(gltf->task, stack, (uint32_t)children->items[i].number);
        }
    }
}

/* Shows the scene that the file chooses, or else its first. A node that no root leads to is in a circle. */
static void read_scene(xr_gltf *gltf)
{
    const xr_named_part *nodes = gltf->rig.nodes.items;
    node_state *states = XR_NEW_ARRAY(gltf->task, node_state, gltf->rig.nodes.count);
    const xr_json *scene = xr_gltf_follow(gltf, "scenes", xr_json_get(gltf->root, "scene"));
    if (!scene && xr_gltf_count(gltf, "scenes") > 0) {
        scene = xr_gltf_at(gltf, "scenes", 0);
    }
    const xr_json *roots = xr_gltf_list(gltf, scene, "nodes");
    for (size_t i = 0; i < roots->count; i++) {
        const size_t root = xr_gltf_index(gltf, "nodes", &roots->items[i]);
        if (nodes[root].parent != XR_NO_PARENT) {
            XR_GLTF_FAIL(gltf, &roots->items[i], "a scene lists root nodes, but this one has a parent");
        }
        if (states[root] == UNVISITED) {
            visit_tree(gltf, states, root, true);
        }
    }
    /* Nodes outside the scene may still be joints. With no scene at all, every node is shown. */
    for (size_t i = 0; i < gltf->rig.nodes.count; i++) {
        if (nodes[i].parent == XR_NO_PARENT && states[i] == UNVISITED) {
            visit_tree(gltf, states, i, !scene);
        }
    }
    for (size_t i = 0; i < gltf->rig.nodes.count; i++) {
        if (states[i] == UNVISITED) {
            XR_GLTF_FAIL(gltf, xr_gltf_at(gltf, "nodes", i), "this node's parents go round in a circle");
        }
    }
}

xr_model *xr_gltf_read(xr_model_reader *reader)
{
    xr_gltf gltf = {.task = reader->task, .reader = reader, .rig.v_runs_down = true};
    xr_gltf_open(&gltf);
    check_version(&gltf);
    check_extensions(&gltf);
    read_nodes(&gltf);
    xr_gltf_count(&gltf, "skins"); /* Fails if it is no list. */
    read_scene(&gltf);
    xr_gltf_read_clips(&gltf);
    return xr_rig_finish(gltf.task, &gltf.rig);
}

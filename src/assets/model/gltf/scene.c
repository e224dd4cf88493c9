/* The node hierarchy of a glTF file, its skins, and the meshes that its scene shows. */
#include "assets/model/gltf/gltf.h"

enum { MATRIX_NUMBERS = 16 };

typedef struct scene_reader {
    xr_gltf *gltf;
    bool *visited, *hidden; /* by node */
    XR_LIST(uint32_t) stack;
} scene_reader;

static xr_vec3 read_vector(xr_task *task, const xr_json *node, const char *key, double fallback)
{
    double v[3] = {fallback, fallback, fallback};
    xr_json_get_numbers(task, node, key, v, 3);
    return (xr_vec3){v[0], v[1], v[2]};
}

static xr_rig_node read_node(xr_task *task, const xr_json *json)
{
    double q[4] = {0, 0, 0, 1};
    xr_json_get_numbers(task, json, "rotation", q, 4);
    xr_rig_node node = {.name = xr_json_get_string(task, json, "name", ""),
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
        node.pose = xr_pose_of_matrix(matrix);
    }
    return node;
}

static void link_children(xr_gltf *gltf, uint32_t parent)
{
    const xr_json *children = xr_gltf_list(gltf, xr_gltf_at(gltf, "nodes", parent), "children");
    for (size_t i = 0; i < children->count; i++) {
        xr_rig_node *child = &gltf->builder.rig.nodes[xr_gltf_index(gltf, "nodes", &children->items[i])];
        if (child->parent != XR_NO_PARENT) {
            XR_GLTF_FAIL(gltf, &children->items[i], "this node is already a child of node %u",
                         (unsigned)child->parent);
        }
        child->parent = parent;
    }
}

static void read_nodes(xr_gltf *gltf)
{
    xr_rig *rig = &gltf->builder.rig;
    rig->node_count = xr_gltf_count(gltf, "nodes");
    /* Posing copies each node, and gives it a matrix. */
    xr_gltf_spend(gltf, gltf->root, (uint64_t)rig->node_count * (2 * sizeof(xr_rig_node) + sizeof(xr_mat4)));
    rig->nodes = XR_NEW_ARRAY(gltf->task, xr_rig_node, rig->node_count);
    for (size_t i = 0; i < rig->node_count; i++) {
        rig->nodes[i] = read_node(gltf->task, xr_gltf_at(gltf, "nodes", i));
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        link_children(gltf, i);
    }
}

static const xr_mat4 *read_inverse_binds(xr_gltf *gltf, const xr_json *reference, size_t count)
{
    const xr_gltf_array *array =
        reference ? xr_gltf_floats(gltf, reference, MATRIX_NUMBERS, MATRIX_NUMBERS) : NULL;
    if (array && array->count < count) {
        XR_GLTF_FAIL(gltf, reference, "the skin has %zu joints, but only %zu matrices", count, array->count);
    }
    xr_mat4 *matrices = XR_NEW_ARRAY(gltf->task, xr_mat4, count);
    for (size_t joint = 0; joint < count; joint++) {
        matrices[joint] = XR_MAT4_IDENTITY;
        for (size_t i = 0; array && i < MATRIX_NUMBERS; i++) {
            matrices[joint].m[i % 4][i / 4] = array->floats[MATRIX_NUMBERS * joint + i];
        }
    }
    return matrices;
}

static const xr_rig_skin *read_skin(xr_gltf *gltf, size_t index)
{
    xr_rig_skin *skin = &gltf->builder.rig.skins[index];
    if (skin->nodes) {
        return skin;
    }
    const xr_json *json = xr_gltf_at(gltf, "skins", index);
    const xr_json *joints = xr_gltf_list(gltf, json, "joints");
    xr_gltf_spend(gltf, json, 2 * sizeof(xr_mat4) * (uint64_t)joints->count);
    uint32_t *nodes = XR_NEW_ARRAY(gltf->task, uint32_t, joints->count);
    for (size_t i = 0; i < joints->count; i++) {
        nodes[i] = (uint32_t)xr_gltf_index(gltf, "nodes", &joints->items[i]);
    }
    *skin = (xr_rig_skin){nodes,
                          read_inverse_binds(gltf, xr_json_get(json, "inverseBindMatrices"), joints->count),
                          joints->count, gltf->builder.rig.joint_count};
    gltf->builder.rig.joint_count += joints->count;
    return skin;
}

static void add_instance(xr_gltf *gltf, xr_rig_instance instance)
{
    const xr_json *node = xr_gltf_at(gltf, "nodes", instance.node);
    const xr_json *skin = xr_json_get(node, "skin");
    if (skin && instance.primitive->joint_set_count) {
        instance.skin = read_skin(gltf, xr_gltf_index(gltf, "skins", skin));
        if (instance.primitive->joints_needed > instance.skin->joint_count) {
            xr_fail(gltf->task, xr_json_place(skin), "bad-index",
                    "the mesh uses joint %u, but this skin has only %zu",
                    (unsigned)(instance.primitive->joints_needed - 1), instance.skin->joint_count);
        }
    }
    xr_rig_add_instance(&gltf->builder, xr_json_place(node), instance);
}

static void add_weights(xr_gltf *gltf, xr_rig_node *node, const xr_json *owner)
{
    const xr_json *given = xr_gltf_list(gltf, owner, "weights");
    xr_gltf_spend(gltf, owner, 3 * sizeof(double) * (uint64_t)node->weight_count);
    node->first_weight = gltf->builder.rig.weights.count;
    for (size_t i = 0; i < node->weight_count; i++) {
        XR_PUSH(gltf->task, gltf->builder.rig.weights,
                i < given->count ? xr_json_number(gltf->task, &given->items[i], "weights") : 0);
    }
}

/* Where a node's mesh is drawn. With no offsets, it is once, at the node. */
typedef struct copies {
    const xr_mat4 *offsets;
    size_t count;
} copies;

/* NULL if the copies have no such attribute. Sets or checks their count. */
static const float *read_copy_attribute(xr_gltf *gltf, const xr_json *attributes, const char *name,
                                        uint32_t components, size_t *count)
{
    const xr_json *reference = xr_json_get(attributes, name);
    if (!reference) {
        return NULL;
    }
    const xr_gltf_array *array = xr_gltf_floats(gltf, reference, components, components);
    if (*count && array->count != *count) {
        XR_GLTF_FAIL(gltf, reference, "this accessor has %zu elements, but there are %zu instances",
                     array->count, *count);
    }
    *count = array->count;
    return array->count ? array->floats : NULL;
}

static copies read_copies(xr_gltf *gltf, const xr_json *node)
{
    const xr_json *attributes = xr_json_get(xr_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    size_t count = 0;
    const float *t = read_copy_attribute(gltf, attributes, "TRANSLATION", 3, &count);
    const float *r = read_copy_attribute(gltf, attributes, "ROTATION", 4, &count);
    const float *s = read_copy_attribute(gltf, attributes, "SCALE", 3, &count);
    if (count == 0) {
        return (copies){NULL, 1};
    }
    xr_gltf_spend(gltf, attributes, sizeof(xr_mat4) * (uint64_t)count);
    xr_mat4 *offsets = XR_NEW_ARRAY(gltf->task, xr_mat4, count);
    for (size_t i = 0; i < count; i++) {
        const xr_quat turn =
            r ? (xr_quat){r[4 * i], r[4 * i + 1], r[4 * i + 2], r[4 * i + 3]} : XR_QUAT_IDENTITY;
        const xr_mat4 rotation = xr_mat4_from_quat(xr_quat_normalize(turn));
        offsets[i] = xr_mat4_trs(t ? xr_vec3_load(t + 3 * i) : (xr_vec3){0, 0, 0}, &rotation,
                                 s ? xr_vec3_load(s + 3 * i) : (xr_vec3){1, 1, 1});
    }
    return (copies){offsets, count};
}

static void show_node(xr_gltf *gltf, size_t index)
{
    const xr_json *json = xr_gltf_at(gltf, "nodes", index);
    if (!xr_json_get(json, "mesh")) {
        return;
    }
    const xr_json *mesh = xr_gltf_follow(gltf, "meshes", xr_json_get(json, "mesh"));
    const xr_json *primitives = xr_gltf_list(gltf, mesh, "primitives");
    xr_rig_node *node = &gltf->builder.rig.nodes[index];
    const copies placed = read_copies(gltf, json);
    xr_gltf_spend(gltf, json, sizeof(xr_json) * (uint64_t)primitives->count);
    for (size_t i = 0; i < primitives->count; i++) {
        const xr_rig_primitive *primitive = xr_gltf_primitive(gltf, &primitives->items[i]);
        for (size_t copy = 0; primitive && copy < placed.count; copy++) {
            const xr_mat4 *offset = placed.offsets ? &placed.offsets[copy] : NULL;
            add_instance(gltf, (xr_rig_instance){.primitive = primitive,
                                                 .offset = offset,
                                                 .material = xr_gltf_material(gltf, &primitives->items[i]),
                                                 .node = index});
            node->weight_count =
                primitive->target_count > node->weight_count ? primitive->target_count : node->weight_count;
        }
    }
    add_weights(gltf, node, xr_json_get(json, "weights") ? json : mesh);
}

/* Call it for a node's parent first, since hiding a node hides its children. */
static bool is_visible(scene_reader *reader, uint32_t index)
{
    const xr_gltf *gltf = reader->gltf;
    const xr_json *visibility = xr_gltf_extension(xr_gltf_at(gltf, "nodes", index), "KHR_node_visibility");
    const uint32_t parent = gltf->builder.rig.nodes[index].parent;
    reader->hidden[index] = !xr_json_get_boolean(gltf->task, visibility, "visible", true) ||
                            (parent != XR_NO_PARENT && reader->hidden[parent]);
    return !reader->hidden[index];
}

/* Depth first, with a stack of its own, so that no depth is too great. */
static void visit_tree(scene_reader *reader, size_t root, bool shown)
{
    xr_gltf *gltf = reader->gltf;
    XR_PUSH(gltf->task, reader->stack, (uint32_t)root);
    while (reader->stack.count > 0) {
        const uint32_t index = reader->stack.items[--reader->stack.count];
        reader->visited[index] = true;
        XR_PUSH(gltf->task, gltf->builder.rig.order, index);
        if (shown && is_visible(reader, index)) {
            show_node(gltf, index);
        }
        const xr_json *children = xr_gltf_list(gltf, xr_gltf_at(gltf, "nodes", index), "children");
        for (size_t i = children->count; i-- > 0;) {
            XR_PUSH(gltf->task, reader->stack, (uint32_t)children->items[i].number);
        }
    }
}

static void visit_scene(scene_reader *reader, const xr_json *scene)
{
    xr_gltf *gltf = reader->gltf;
    const xr_json *roots = xr_gltf_list(gltf, scene, "nodes");
    for (size_t i = 0; i < roots->count; i++) {
        const size_t root = xr_gltf_index(gltf, "nodes", &roots->items[i]);
        if (gltf->builder.rig.nodes[root].parent != XR_NO_PARENT) {
            XR_GLTF_FAIL(gltf, &roots->items[i], "a scene lists root nodes, but this one has a parent");
        }
        if (!reader->visited[root]) {
            visit_tree(reader, root, true);
        }
    }
}

/* Nodes outside the scene may still be joints. With no scene at all, every node is shown. */
static void visit_others(scene_reader *reader, bool shown)
{
    const xr_gltf *gltf = reader->gltf;
    for (size_t i = 0; i < gltf->builder.rig.node_count; i++) {
        if (gltf->builder.rig.nodes[i].parent == XR_NO_PARENT && !reader->visited[i]) {
            visit_tree(reader, i, shown);
        }
    }
    for (size_t i = 0; i < gltf->builder.rig.node_count; i++) {
        if (!reader->visited[i]) {
            XR_GLTF_FAIL(gltf, xr_gltf_at(gltf, "nodes", i), "this node's parents go round in a circle");
        }
    }
}

void xr_gltf_read_scene(xr_gltf *gltf)
{
    read_nodes(gltf);
    gltf->builder.rig.skin_count = xr_gltf_count(gltf, "skins");
    xr_gltf_spend(gltf, gltf->root, gltf->builder.rig.skin_count * sizeof(xr_rig_skin));
    gltf->builder.rig.skins = XR_NEW_ARRAY(gltf->task, xr_rig_skin, gltf->builder.rig.skin_count);
    scene_reader reader = {.gltf = gltf};
    reader.visited = XR_NEW_ARRAY(gltf->task, bool, gltf->builder.rig.node_count);
    reader.hidden = XR_NEW_ARRAY(gltf->task, bool, gltf->builder.rig.node_count);

    const xr_json *chosen = xr_json_get(gltf->root, "scene");
    const bool has_scene = chosen || xr_gltf_count(gltf, "scenes") > 0;
    if (has_scene) {
        visit_scene(&reader, chosen ? xr_gltf_follow(gltf, "scenes", chosen) : xr_gltf_at(gltf, "scenes", 0));
    }
    visit_others(&reader, !has_scene);
}

/* An FBX file as a whole: its version, units and axes, its hierarchy, and the meshes at its nodes. */
#include <string.h>

#include "assets/model/fbx/fbx.h"
#include "base/text.h"

enum { FIRST_VERSION = 7000, PAST_LAST_VERSION = 8000, CENTIMETRES_PER_METRE = 100 };

/* A binary file has its version in its first bytes, and a text file only in a record. */
static void check_version(xr_fbx *fbx)
{
    const xr_fbx_record *stated =
        xr_fbx_child(fbx, xr_fbx_child(fbx, &fbx->top, "FBXHeaderExtension"), "FBXVersion");
    const xr_place place = xr_fbx_place(fbx, stated ? stated : &fbx->top);
    if (fbx->version == 0) {
        fbx->version = (uint32_t)fmin(fmax(xr_fbx_number_at(stated, 0, 0), 0), UINT16_MAX);
    }
    if (fbx->version == 0) {
        xr_fail(fbx->task, place, "bad-fbx", "this is no FBX file: it has no 'FBXVersion'");
    }
    if (fbx->version < FIRST_VERSION || fbx->version >= PAST_LAST_VERSION) {
        xr_fail(fbx->task, place, "unsupported-format",
                "FBX %u.%u is not supported; export the model as FBX 7, which is from 2011 on, or as glTF",
                (unsigned)fbx->version / 1000, (unsigned)fbx->version / 100 % 10);
    }
    /* Objects come before their connections, so a text file that ends between records can lack only those. */
    if (!xr_fbx_child(fbx, &fbx->top, "Connections")) {
        xr_fail(fbx->task, place, "bad-fbx",
                "this FBX file has no 'Connections', so it is probably cut short");
    }
}

/* Nodes. */

/* One of the file's units, in the model's. The file gives it in centimetres. */
static double read_unit(const xr_fbx *fbx)
{
    const xr_model_import *import = &fbx->reader->import;
    const double centimetres = xr_fbx_number(fbx, &fbx->settings, "UnitScaleFactor", 1);
    return import->scale *
           (import->use_file_scale ? (centimetres > 0 ? centimetres : 1) / CENTIMETRES_PER_METRE : 1);
}

/* Unity turns the file's up axis to y, and takes no notice of its front axis. */
static xr_quat read_upright(const xr_fbx *fbx)
{
    const double axis = xr_fbx_number(fbx, &fbx->settings, "UpAxis", 1);
    const double sign = xr_fbx_number(fbx, &fbx->settings, "UpAxisSign", 1) < 0 ? -1 : 1;
    return xr_fbx_rotation(axis == 0   ? (xr_vec3){0, 0, 90 * sign}
                           : axis == 2 ? (xr_vec3){-90 * sign, 0, 0}
                                       : (xr_vec3){sign < 0 ? 180 : 0, 0, 0},
                           XR_FBX_XYZ);
}

static xr_fbx_transform read_transform(const xr_fbx *fbx, const xr_fbx_object *model)
{
    const xr_vec3 t = xr_fbx_vector(fbx, model, "Lcl Translation", 0);
    const xr_vec3 r = xr_fbx_vector(fbx, model, "Lcl Rotation", 0);
    const xr_vec3 s = xr_fbx_vector(fbx, model, "Lcl Scaling", 1);
    xr_fbx_transform node = {.values = {{t.x, t.y, t.z}, {r.x, r.y, r.z}, {s.x, s.y, s.z}},
                             .pre_rotation = XR_QUAT_IDENTITY,
                             .post_rotation = XR_QUAT_IDENTITY,
                             .rotation_offset = xr_fbx_vector(fbx, model, "RotationOffset", 0),
                             .rotation_pivot = xr_fbx_vector(fbx, model, "RotationPivot", 0),
                             .scaling_offset = xr_fbx_vector(fbx, model, "ScalingOffset", 0),
                             .scaling_pivot = xr_fbx_vector(fbx, model, "ScalingPivot", 0),
                             .upright = XR_QUAT_IDENTITY};
    /* The order and the two fixed rotations count only if they are switched on. */
    if (xr_fbx_number(fbx, model, "RotationActive", 0) != 0 &&
        xr_fbx_number(fbx, model, "RotationSpaceForLimitOnly", 0) == 0) {
        const double order = xr_fbx_number(fbx, model, "RotationOrder", XR_FBX_XYZ);
        node.order = order > 0 && order <= XR_FBX_ZYX ? (xr_fbx_order)(int)order : XR_FBX_XYZ;
        node.pre_rotation = xr_fbx_rotation(xr_fbx_vector(fbx, model, "PreRotation", 0), XR_FBX_XYZ);
        node.post_rotation = xr_fbx_rotation(xr_fbx_vector(fbx, model, "PostRotation", 0), XR_FBX_XYZ);
    }
    return node;
}

/* FBX calls a node a model. They are listed depth first, with a stack of its own, so that no depth is too
 * great. Each one's number becomes its first target. One that the root does not lead to is in a circle. */
static xr_fbx_objects list_models(xr_fbx *fbx)
{
    xr_fbx_objects models = {0}, stack = {0};
    XR_PUSH(fbx->scratch, stack, &fbx->root);
    while (stack.count > 0) {
        xr_fbx_object *model = stack.items[--stack.count];
        XR_PUSH(fbx->scratch, model->targets, model->parent ? (uint32_t)models.count : XR_NO_PARENT);
        if (model->parent) {
            XR_PUSH(fbx->scratch, models, model);
        }
        const xr_fbx_objects children = xr_fbx_sources(fbx, model, "Model", NULL);
        for (size_t i = children.count; i-- > 0;) {
            XR_PUSH(fbx->scratch, stack, children.items[i]);
        }
    }
    for (size_t i = 0; i < fbx->objects.count; i++) {
        const xr_fbx_object *object = fbx->objects.items[i];
        if (xr_fbx_is(object, "Model", NULL) && object->targets.count == 0) {
            xr_fail(fbx->task, xr_fbx_place(fbx, object->record), "bad-fbx",
                    "the parents of the node '%s' go round in a circle", xr_fbx_name(fbx, object));
        }
    }
    return models;
}

/* The models come with parents first, so a node can take its parent's pivot and visibility. */
static void read_nodes(xr_fbx *fbx, xr_fbx_objects models)
{
    xr_rig *rig = &fbx->rig;
    xr_fbx_spend(fbx, &fbx->top,
                 (uint64_t)models.count * (sizeof(xr_named_part) + 2 * sizeof(xr_fbx_transform)));
    xr_fbx_transform *nodes = fbx->transforms = XR_NEW_ARRAY(fbx->task, xr_fbx_transform, models.count);
    XR_RESERVE(fbx->task, rig->nodes, models.count);
    const double unit = read_unit(fbx);
    const xr_quat upright = read_upright(fbx);
    for (uint32_t i = 0; i < models.count; i++) {
        const xr_fbx_object *model = models.items[i];
        const uint32_t parent = model->parent->targets.items[0];
        bool hidden = xr_fbx_number(fbx, model, "Visibility", 1) == 0;
        nodes[i] = read_transform(fbx, model);
        nodes[i].unit = unit;
        if (parent == XR_NO_PARENT) {
            nodes[i].upright = upright;
        } else {
            nodes[i].parents_pivot = nodes[parent].rotation_pivot;
            hidden = hidden || (rig->nodes.items[parent].hidden &&
                                xr_fbx_number(fbx, model, "Visibility Inheritance", 1) != 0);
        }
        XR_PUSH(fbx->task, rig->nodes,
                (xr_named_part){xr_fbx_name(fbx, model), parent, xr_pose_mirrored(xr_fbx_pose(&nodes[i])),
                                .hidden = hidden});
        XR_PUSH(fbx->task, rig->order, i);
    }
}

/* The digit of a name that ends as "Tree_LOD1" does, or -1. */
static int level_of_detail(const char *name)
{
    const size_t length = strlen(name);
    const char *end = name + (length > 5 ? length - 5 : 0);
    return strncmp(end, "_LOD", 4) == 0 && xr_is_digit(end[4]) ? end[4] - '0' : -1;
}

/* Unity takes such names for levels of detail, of which it shows one at a time. */
static void hide_coarser_levels(xr_rig *rig)
{
    bool has_finest = false;
    for (size_t i = 0; i < rig->nodes.count; i++) {
        has_finest = has_finest || level_of_detail(rig->nodes.items[i].name) == 0;
    }
    for (size_t i = 0; has_finest && i < rig->nodes.count; i++) {
        rig->nodes.items[i].hidden =
            rig->nodes.items[i].hidden || level_of_detail(rig->nodes.items[i].name) > 0;
    }
}

/* Meshes. */

/* What moves a node's mesh, and not its children. */
static xr_mat4 read_geometric(const xr_fbx *fbx, const xr_fbx_object *model)
{
    const xr_mat4 rotation =
        xr_mat4_from_quat(xr_fbx_rotation(xr_fbx_vector(fbx, model, "GeometricRotation", 0), XR_FBX_XYZ));
    return xr_mat4_trs(xr_fbx_vector(fbx, model, "GeometricTranslation", 0), &rotation,
                       xr_fbx_vector(fbx, model, "GeometricScaling", 1));
}

/* Each node that shows the mesh has weights of its own. A channel notes them all, since its curves drive
 * each. */
static void add_weights(xr_fbx *fbx, xr_named_part *node, const xr_fbx_mesh *mesh)
{
    xr_rig *rig = &fbx->rig;
    node->first_weight = rig->weights.count;
    node->blend_shape_count = mesh->channels.count;
    for (size_t i = 0; i < mesh->channels.count; i++) {
        xr_fbx_object *channel = mesh->channels.items[i];
        xr_fbx_spend(fbx, channel->record, 4 * sizeof(double));
        XR_PUSH(fbx->scratch, channel->targets, (uint32_t)rig->weights.count);
        XR_PUSH(fbx->task, rig->weights,
                xr_fbx_number_at(xr_fbx_child(fbx, channel->record, "DeformPercent"), 0, 0) / 100);
    }
}

/* From a node's space in the file to its space in the rig, whose origin is the rotation pivot. */
static xr_mat4 to_rig(const xr_fbx_transform *node, const xr_mat4 *matrix)
{
    const xr_mat4 change = xr_mat4_trs(xr_vec3_scale(node->rotation_pivot, -node->unit), &XR_MAT4_IDENTITY,
                                       (xr_vec3){node->unit, node->unit, node->unit});
    return xr_affine_multiply(&change, matrix);
}

/* Each node that shows the mesh has joints of its own, since they include its geometric transform. */
static void add_joints(xr_fbx *fbx, xr_named_part *node, const xr_fbx_mesh *mesh, const xr_mat4 *geometric)
{
    node->bones = mesh->bones.items;
    node->bone_count = mesh->bones.count;
    node->first_joint = fbx->rig.joints.count;
    for (size_t i = 0; i < node->bone_count; i++) {
        const xr_mat4 to_bone = xr_affine_multiply(&mesh->binds.items[i], geometric);
        XR_PUSH(fbx->task, fbx->rig.joints,
                (xr_joint){node->bones[i], to_rig(&fbx->transforms[node->bones[i]], &to_bone)});
    }
}

/* Maya leaves sets of colours that are all black, from sculpting. */
static bool is_painted(const xrast_mesh_desc *desc)
{
    const float *colors = desc->attributes[XRAST_ATTRIBUTE_COLOR].values;
    for (size_t i = 0; colors && i < 4 * desc->vertex_count; i += 4) {
        if (colors[i] > 0 || colors[i + 1] > 0 || colors[i + 2] > 0) {
            return true;
        }
    }
    return false;
}

/* Nodes may share a geometry, which is read once. Its polygons give only a slot for their material: the
 * materials are those connected to the node, in order, so each node may have different ones. */
static void add_mesh(xr_fbx *fbx, const xr_fbx_object *model, xr_fbx_object *geometry)
{
    const xr_fbx_mesh *mesh = geometry->mesh =
        geometry->mesh ? geometry->mesh : xr_fbx_read_mesh(fbx, geometry);
    const xr_fbx_objects materials = xr_fbx_sources(fbx, model, "Material", NULL);
    const uint32_t node = model->targets.items[0];
    const xr_mat4 geometric = read_geometric(fbx, model);
    const xr_mat4 offset = to_rig(&fbx->transforms[node], &geometric);
    xr_fbx_spend(fbx, model->record, 3 * sizeof(xr_mat4) * (uint64_t)mesh->bones.count);
    if (mesh->submeshes.count > 0) {
        add_joints(fbx, &fbx->rig.nodes.items[node], mesh, &geometric);
    }
    add_weights(fbx, &fbx->rig.nodes.items[node], mesh);
    xr_rig_instance instance = {.offset = xr_copy(fbx->task, &offset, sizeof offset), .node = node};
    for (size_t i = 0; i < mesh->submeshes.count; i++) {
        const uint32_t slot = mesh->submeshes.items[i].slot;
        instance.primitive = mesh->submeshes.items[i].primitive;
        instance.material = slot < materials.count ? xr_fbx_material(fbx, materials.items[slot], geometry)
                                                   : &xr_plain_material;
        /* Beside a texture, vertex colours are usually masks for some shader. Alone, they are paint. */
        instance.colors = !instance.material->texture_name && is_painted(&instance.primitive->desc)
                              ? XR_COLORS_SRGB
                              : XR_COLORS_UNUSED;
        xr_rig_add_instance(fbx->reader, &fbx->rig, xr_fbx_place(fbx, model->record), instance);
    }
}

/* Curves are left out in silence, since they are a rig's handles. */
static void add_meshes(xr_fbx *fbx, xr_fbx_objects models)
{
    bool noted = false;
    for (size_t i = 0; i < models.count; i++) {
        const xr_fbx_object *model = models.items[i];
        xr_fbx_object *geometry = xr_fbx_source(fbx, model, "Geometry", "Mesh");
        if (geometry) {
            add_mesh(fbx, model, geometry);
        } else if (!noted &&
                   (xr_fbx_is(model, "Model", "NurbsSurface") ||
                    xr_fbx_is(model, "Model", "TrimNurbsSurface") || xr_fbx_is(model, "Model", "Patch"))) {
            xr_report(fbx->task->diagnostics, XRAST_SEVERITY_NOTE, xr_fbx_place(fbx, model->record),
                      "unsupported-feature",
                      "free-form surfaces, such as '%s', are not drawn; convert them to polygons",
                      fbx->rig.nodes.items[i].name);
            noted = true;
        }
    }
}

/* Joins each pair of these nodes by a line. Each end is a vertex at the origin of a joint of its own. */
static void add_lines(xr_fbx *fbx, const uint32_t *ends, size_t count)
{
    xr_task *task = fbx->task;
    xr_fbx_spend(fbx, &fbx->top, 2 * sizeof(xr_mat4) * (uint64_t)count);
    xr_named_part *owner = &fbx->rig.nodes.items[ends[0]];
    owner->hidden = false;
    owner->bones = ends;
    owner->bone_count = count;
    uint32_t *indices = XR_NEW_ARRAY(task, uint32_t, count);
    uint32_t *joints = XR_NEW_ARRAY(task, uint32_t, XR_JOINTS_PER_SET * count);
    float *weights = xr_alloc(task, count, sizeof(float[XR_JOINTS_PER_SET]));
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(task, fbx->rig.joints, (xr_joint){ends[i], XR_MAT4_IDENTITY});
        indices[i] = joints[XR_JOINTS_PER_SET * i] = (uint32_t)i;
        weights[XR_JOINTS_PER_SET * i] = 1;
    }
    xr_rig_primitive *lines = XR_NEW(task, xr_rig_primitive);
    lines->desc =
        (xrast_mesh_desc){count, .indices = indices, .index_count = count, .topology = XRAST_TOPOLOGY_LINES};
    lines->desc.attributes[XRAST_ATTRIBUTE_POSITION] =
        (xrast_attribute_data){XR_NEW_ARRAY(task, float, 3 * count), 3};
    XR_PUSH(task, lines->joint_sets, (xr_joint_set){joints, weights});
    xr_rig_add_instance(fbx->reader, &fbx->rig, xr_fbx_place(fbx, &fbx->top),
                        (xr_rig_instance){lines, &xr_plain_material, .node = ends[0]});
}

/* A file of animation alone has bones and no mesh. Each becomes a line from its parent, so that it shows. */
static void add_skeleton(xr_fbx *fbx, xr_fbx_objects models)
{
    XR_LIST(uint32_t) ends = {0};
    for (uint32_t i = 0; i < models.count; i++) {
        if (xr_fbx_is(models.items[i], "Model", "LimbNode") &&
            xr_fbx_is(models.items[i]->parent, "Model", "LimbNode")) {
            XR_PUSH(fbx->task, ends, fbx->rig.nodes.items[i].parent);
            XR_PUSH(fbx->task, ends, i);
        }
    }
    if (ends.count > 0) {
        add_lines(fbx, ends.items, ends.count);
        xr_report(fbx->task->diagnostics, XRAST_SEVERITY_NOTE, xr_fbx_place(fbx, &fbx->top), "empty-model",
                  "the model has no mesh, so its skeleton is drawn, as lines");
    }
}

/* The content decides between the two forms. The source is made again if it was read as the other, since only
 * a text one has lines for its messages. */
xr_model *xr_fbx_read(xr_model_reader *reader)
{
    xr_task *task = reader->task;
    const xr_source *source = reader->source;
    const bool is_binary = xr_starts_with(source->text, "Kaydara FBX Binary");
    if (is_binary != source->binary) {
        source = is_binary ? xr_source_from_binary(task, source->path, source->text, source->size)
                           : xr_source_from_text(task, source->path, source->text, source->size);
    }
    xr_task scratch = xr_task_scratch(task);
    xr_fbx fbx = {
        task, &scratch, reader, source, .top.name = {source->text, 0}, .triangulator.task = &scratch};
    (is_binary ? xr_fbx_parse_binary : xr_fbx_parse_text)(&fbx);
    check_version(&fbx);
    xr_fbx_connect_objects(&fbx);
    xr_fbx_find_embedded_files(&fbx);
    const xr_fbx_objects models = list_models(&fbx);
    read_nodes(&fbx, models);
    hide_coarser_levels(&fbx.rig);
    add_meshes(&fbx, models);
    if (fbx.rig.instances.count == 0 && reader->may_draw_skeleton) {
        add_skeleton(&fbx, models);
    }
    xr_fbx_read_takes(&fbx);
    xr_arena_destroy(scratch.arena);
    return xr_rig_finish(task, &fbx.rig);
}

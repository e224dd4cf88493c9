/* An FBX file as a whole: its version, units and axes, its hierarchy, and the meshes at its nodes. */
#include <math.h>
#include <string.h>

#include "assets/model/fbx/fbx.h"
#include "base/ascii.h"

enum { FIRST_VERSION = 7000, PAST_LAST_VERSION = 8000, CENTIMETRES_PER_METRE = 100 };

static void check_version(xr_fbx *fbx)
{
    xr_fbx_document *document = &fbx->document;
    const xr_fbx_record *stated =
        xr_fbx_child(fbx, xr_fbx_child(fbx, &document->root, "FBXHeaderExtension"), "FBXVersion");
    const xr_place place = xr_fbx_place(document, stated ? stated : &document->root);
    if (document->version == 0) {
        document->version = (uint32_t)fmin(fmax(xr_fbx_number_at(stated, 0, 0), 0), UINT16_MAX);
    }
    if (document->version == 0) {
        xr_fail(fbx->task, place, "bad-fbx", "this is no FBX file: it has no 'FBXVersion'");
    }
    if (document->version < FIRST_VERSION || document->version >= PAST_LAST_VERSION) {
        xr_fail(fbx->task, place, "unsupported-format",
                "FBX %u.%u is not supported; export the model as FBX 7, which is from 2011 on, or as glTF",
                (unsigned)document->version / 1000, (unsigned)document->version / 100 % 10);
    }
    /* Objects come before their connections, so a text file that ends between records can lack only those. */
    if (!xr_fbx_child(fbx, &document->root, "Connections")) {
        xr_fail(fbx->task, place, "bad-fbx",
                "this FBX file has no 'Connections', so it is probably cut short");
    }
}

/* Nodes. */

/* One of the file's units, in the model's. The file gives it in centimetres. */
static double read_unit(const xr_fbx *fbx)
{
    const xr_model_import *import = &fbx->files->import;
    const double centimetres = xr_fbx_number(fbx, &fbx->settings, "UnitScaleFactor", 1);
    return import->scale *
           (import->use_file_scale ? (centimetres > 0 ? centimetres : 1) / CENTIMETRES_PER_METRE : 1);
}

/* Unity turns the file's up axis to y, and takes no notice of its front axis. */
static xr_quat read_upright(const xr_fbx *fbx)
{
    const double axis = xr_fbx_number(fbx, &fbx->settings, "UpAxis", 1);
    const double sign = xr_fbx_number(fbx, &fbx->settings, "UpAxisSign", 1) < 0 ? -1 : 1;
    return xr_euler_rotation(axis == 0   ? (xr_vec3){0, 0, 90 * sign}
                             : axis == 2 ? (xr_vec3){-90 * sign, 0, 0}
                                         : (xr_vec3){sign < 0 ? 180 : 0, 0, 0},
                             XR_XYZ);
}

static xr_pivoted_node read_transform(const xr_fbx *fbx, const xr_fbx_object *model)
{
    const xr_vec3 t = xr_fbx_vector(fbx, model, "Lcl Translation", 0);
    const xr_vec3 r = xr_fbx_vector(fbx, model, "Lcl Rotation", 0);
    const xr_vec3 s = xr_fbx_vector(fbx, model, "Lcl Scaling", 1);
    xr_pivoted_node node = {.rest = {{{t.x, t.y, t.z}, {r.x, r.y, r.z}, {s.x, s.y, s.z}}},
                            .pre_rotation = XR_QUAT_IDENTITY,
                            .post_rotation = XR_QUAT_IDENTITY,
                            .rotation_offset = xr_fbx_vector(fbx, model, "RotationOffset", 0),
                            .rotation_pivot = xr_fbx_vector(fbx, model, "RotationPivot", 0),
                            .scaling_offset = xr_fbx_vector(fbx, model, "ScalingOffset", 0),
                            .scaling_pivot = xr_fbx_vector(fbx, model, "ScalingPivot", 0),
                            .upright = XR_QUAT_IDENTITY};
    if (xr_fbx_number(fbx, model, "RotationActive", 0) != 0 &&
        xr_fbx_number(fbx, model, "RotationSpaceForLimitOnly", 0) == 0) {
        const double order = xr_fbx_number(fbx, model, "RotationOrder", XR_XYZ);
        node.order = order > 0 && order < XR_EULER_ORDERS ? (xr_euler_order)(int)order : XR_XYZ;
        node.pre_rotation = xr_euler_rotation(xr_fbx_vector(fbx, model, "PreRotation", 0), XR_XYZ);
        node.post_rotation = xr_euler_rotation(xr_fbx_vector(fbx, model, "PostRotation", 0), XR_XYZ);
    }
    return node;
}

/* A model, and the number of its parent. */
typedef struct placed_model {
    xr_fbx_object *object;
    uint32_t parent;
} placed_model;

typedef XR_LIST(placed_model) model_list;

/* Last first, since the list is a stack. */
static void push_children(xr_fbx *fbx, model_list *stack, const xr_fbx_object *object, uint32_t number)
{
    for (size_t i = object->sources.count; i-- > 0;) {
        if (xr_fbx_is(object->sources.items[i].object, "Model", NULL)) {
            XR_PUSH(fbx->document.scratch, *stack, (placed_model){object->sources.items[i].object, number});
        }
    }
}

/* Numbers the models depth first. One that is connected to no parent counts as a top node. */
static model_list list_models(xr_fbx *fbx)
{
    xr_task *scratch = fbx->document.scratch;
    for (size_t i = 0; i < fbx->objects.count; i++) {
        if (xr_fbx_is(fbx->objects.items[i], "Model", NULL) && !fbx->objects.items[i]->has_parent) {
            XR_PUSH(scratch, fbx->root.sources, (xr_fbx_connection){fbx->objects.items[i], {"", 0}});
        }
    }
    model_list models = {0};
    model_list stack = {0};
    push_children(fbx, &stack, &fbx->root, XR_NO_PARENT);
    while (stack.count > 0) {
        const placed_model model = stack.items[--stack.count];
        XR_PUSH(scratch, model.object->targets, (uint32_t)models.count);
        push_children(fbx, &stack, model.object, (uint32_t)models.count);
        XR_PUSH(scratch, models, model);
    }
    for (size_t i = 0; i < fbx->objects.count; i++) {
        const xr_fbx_object *object = fbx->objects.items[i];
        if (xr_fbx_is(object, "Model", NULL) && object->targets.count == 0) {
            xr_fail(fbx->task, xr_fbx_place(&fbx->document, object->record), "bad-fbx",
                    "the parents of the node '%s' go round in a circle", xr_fbx_name(fbx, object));
        }
    }
    return models;
}

static void read_nodes(xr_fbx *fbx, model_list models)
{
    xr_rig *rig = &fbx->builder.rig;
    xr_fbx_spend(&fbx->document, &fbx->document.root,
                 (uint64_t)models.count * (2 * sizeof(xr_rig_node) + 2 * sizeof(xr_pivoted_node)));
    xr_pivoted_node *nodes = XR_NEW_ARRAY(fbx->task, xr_pivoted_node, models.count);
    rig->nodes = XR_NEW_ARRAY(fbx->task, xr_rig_node, models.count);
    rig->skins = XR_NEW_ARRAY(fbx->task, xr_rig_skin, models.count + 1);
    rig->node_count = models.count;
    fbx->nodes = nodes;
    const double unit = read_unit(fbx);
    const xr_quat upright = read_upright(fbx);
    for (uint32_t i = 0; i < models.count; i++) {
        const xr_fbx_object *model = models.items[i].object;
        const uint32_t parent = models.items[i].parent;
        bool hidden = xr_fbx_number(fbx, model, "Visibility", 1) == 0;
        nodes[i] = read_transform(fbx, model);
        nodes[i].unit = unit;
        if (parent == XR_NO_PARENT) {
            nodes[i].upright = upright;
        } else {
            nodes[i].parents_pivot = nodes[parent].rotation_pivot;
            hidden = hidden || (rig->nodes[parent].hidden &&
                                xr_fbx_number(fbx, model, "Visibility Inheritance", 1) != 0);
        }
        rig->nodes[i] = (xr_rig_node){.name = xr_fbx_name(fbx, model),
                                      .parent = parent,
                                      .pose = xr_pivoted_pose(&nodes[i], &nodes[i].rest),
                                      .hidden = hidden};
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
    for (size_t i = 0; i < rig->node_count; i++) {
        has_finest = has_finest || level_of_detail(rig->nodes[i].name) == 0;
    }
    for (size_t i = 0; has_finest && i < rig->node_count; i++) {
        rig->nodes[i].hidden = rig->nodes[i].hidden || level_of_detail(rig->nodes[i].name) > 0;
    }
}

/* Meshes. */

/* What moves a node's mesh, and not its children. */
static xr_mat4 read_geometric(const xr_fbx *fbx, const xr_fbx_object *model)
{
    const xr_mat4 rotation =
        xr_mat4_from_quat(xr_euler_rotation(xr_fbx_vector(fbx, model, "GeometricRotation", 0), XR_XYZ));
    return xr_mat4_trs(xr_fbx_vector(fbx, model, "GeometricTranslation", 0), &rotation,
                       xr_fbx_vector(fbx, model, "GeometricScaling", 1));
}

static void add_weights(xr_fbx *fbx, xr_rig_node *node, const xr_fbx_mesh *mesh)
{
    xr_rig *rig = &fbx->builder.rig;
    node->first_weight = rig->weights.count;
    node->weight_count = mesh->channels.count;
    for (size_t i = 0; i < mesh->channels.count; i++) {
        xr_fbx_object *channel = mesh->channels.items[i];
        xr_fbx_spend(&fbx->document, channel->record, 4 * sizeof(double));
        XR_PUSH(fbx->document.scratch, channel->targets, (uint32_t)rig->weights.count);
        XR_PUSH(fbx->task, rig->weights,
                xr_fbx_number_at(xr_fbx_child(fbx, channel->record, "DeformPercent"), 0, 0) / 100);
    }
}

static void add_mesh(xr_fbx *fbx, const xr_fbx_object *model, xr_fbx_object *geometry,
                     const xr_model_material *plain)
{
    if (!geometry->mesh) {
        xr_fbx_mesh *made = xr_fbx_read_mesh(fbx, geometry);
        xr_fbx_add_deformers(fbx, geometry, made);
        geometry->mesh = made;
    }
    XR_LIST(xr_fbx_object *) slots = {0};
    size_t next = 0;
    for (xr_fbx_object *material; (material = xr_fbx_next_source(fbx, model, "Material", NULL, &next));) {
        XR_PUSH(fbx->document.scratch, slots, material);
    }
    const xr_fbx_mesh *mesh = geometry->mesh;
    const uint32_t node = model->targets.items[0];
    const xr_mat4 geometric = read_geometric(fbx, model);
    const xr_mat4 offset = xr_fbx_to_rig(&fbx->nodes[node], &geometric);
    xr_rig_instance instance = {.skin = xr_fbx_skin(fbx, mesh, &geometric),
                                .offset = xr_copy(fbx->task, &offset, sizeof offset),
                                .node = node};
    add_weights(fbx, &fbx->builder.rig.nodes[node], mesh);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        instance.primitive = &mesh->primitives[i];
        instance.material = mesh->slots[i] < slots.count
                                ? xr_fbx_material(fbx, slots.items[mesh->slots[i]], geometry)
                                : plain;
        xr_rig_add_instance(&fbx->builder, xr_fbx_place(&fbx->document, model->record), instance);
    }
}

/* Curves are left out in silence, since they are a rig's handles. */
static void add_meshes(xr_fbx *fbx, model_list models)
{
    xr_model_material *plain = XR_NEW(fbx->task, xr_model_material);
    *plain = xr_model_material_default("");
    bool noted = false;
    for (size_t i = 0; i < models.count; i++) {
        const xr_fbx_object *model = models.items[i].object;
        xr_fbx_object *geometry = xr_fbx_next_source(fbx, model, "Geometry", "Mesh", &(size_t){0});
        if (geometry) {
            add_mesh(fbx, model, geometry, plain);
        } else if (!noted &&
                   (xr_fbx_is(model, "Model", "NurbsSurface") ||
                    xr_fbx_is(model, "Model", "TrimNurbsSurface") || xr_fbx_is(model, "Model", "Patch"))) {
            xr_report(fbx->task->diagnostics, XRAST_SEVERITY_NOTE,
                      xr_fbx_place(&fbx->document, model->record), "unsupported-feature",
                      "free-form surfaces, such as '%s', are not drawn; convert them to polygons",
                      fbx->builder.rig.nodes[i].name);
            noted = true;
        }
    }
}

/* A file of animation alone has bones and no mesh. Each becomes a line from its parent, so that it shows. */
static void add_skeleton(xr_fbx *fbx, model_list models)
{
    XR_LIST(uint32_t) ends = {0};
    for (uint32_t i = 0; i < models.count; i++) {
        const uint32_t parent = models.items[i].parent;
        if (parent != XR_NO_PARENT && xr_fbx_is(models.items[i].object, "Model", "LimbNode") &&
            xr_fbx_is(models.items[parent].object, "Model", "LimbNode")) {
            XR_PUSH(fbx->task, ends, parent);
            XR_PUSH(fbx->task, ends, i);
        }
    }
    if (ends.count > 0) {
        const xr_place start = {fbx->document.source, 0};
        xr_rig_add_lines(&fbx->builder, start, ends.items, ends.count);
        xr_report(fbx->task->diagnostics, XRAST_SEVERITY_NOTE, start, "empty-model",
                  "the model has no mesh, so its skeleton is drawn, as lines");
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

/* Beside a texture, vertex colours are usually masks for some shader. Alone, they are the model's paint. */
static void use_vertex_colors(xr_rig *rig)
{
    for (size_t i = 0; i < rig->instances.count; i++) {
        const xr_rig_instance *instance = &rig->instances.items[i];
        if (!rig->nodes[instance->node].hidden && !instance->material->texture_name &&
            is_painted(&instance->primitive->desc)) {
            rig->submeshes.items[instance->submesh].material->vertex_colors = XR_COLORS_SRGB;
        }
    }
}

xr_model xr_fbx_read(xr_task *task, const xr_source *source, xr_model_files *files)
{
    const bool is_binary = xr_fbx_is_binary(source);
    if (is_binary != source->binary) {
        source = is_binary ? xr_source_from_binary(task, source->path, source->text, source->size)
                           : xr_source_from_text(task, source->path, source->text, source->size);
    }
    xr_task scratch = xr_task_scratch(task);
    xr_fbx fbx = {.task = task,
                  .files = files,
                  .builder = {.task = task, .bytes_read = source->size},
                  .triangulator.task = &scratch};
    fbx.document = (xr_fbx_document){&scratch, source, &fbx.builder, .root.name = {source->text, 0}};
    (is_binary ? xr_fbx_parse_binary : xr_fbx_parse_text)(&fbx.document);
    check_version(&fbx);
    xr_fbx_connect_objects(&fbx);
    xr_fbx_find_embedded_files(&fbx);
    const model_list models = list_models(&fbx);
    read_nodes(&fbx, models);
    hide_coarser_levels(&fbx.builder.rig);
    add_meshes(&fbx, models);
    if (fbx.builder.rig.instances.count == 0 && files->may_draw_skeleton) {
        add_skeleton(&fbx, models);
    }
    use_vertex_colors(&fbx.builder.rig);
    size_t clip_count = 0;
    const xr_clip *clips = xr_fbx_read_takes(&fbx, &clip_count);
    xr_arena_destroy(scratch.arena);
    return xr_rig_finish(&fbx.builder, clips, clip_count);
}

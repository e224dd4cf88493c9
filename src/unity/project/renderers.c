/* Makes an object of each active GameObject, with the mesh and the materials of its renderer. */
#include "unity/project/reader.h"

/* Meshes. */

typedef struct mesh_asset {
    xr_placed_text name;
    const xr_model *model;
    const xr_model *whole; /* The model that it is a part of, or NULL. */
    size_t part;
    const xr_model_desc **by_count; /* For each number of its submeshes, made on first use. */
} mesh_asset;

static void *load_mesh(xr_unity_reader *reader, xr_file_reference reference)
{
    mesh_asset *mesh = XR_NEW(&reader->scratch, mesh_asset);
    mesh->name = (xr_placed_text){xr_built_in_mesh(reference), reference.place};
    if (mesh->name.text) {
        mesh->model = xr_model_primitive(&reader->task, mesh->name.text);
    } else {
        xr_unity_object *object = xr_referenced_object(reader, reference, XR_CLASS_MESH);
        const xr_yaml *fields = xr_object_fields(reader, object);
        mesh->name.text = xr_keep_text(reader, fields, "m_Name", "Mesh").text;
        mesh->whole = object->file->model;
        mesh->part = mesh->whole ? (size_t)xr_yaml_integer(&reader->task, fields, "part", 0) : 0;
        mesh->model = mesh->whole ? object->file->meshes[mesh->part] : xr_inline_mesh(reader, fields);
    }
    mesh->by_count = XR_NEW_ARRAY(&reader->scratch, const xr_model_desc *, mesh->model->submesh_count + 1);
    return mesh;
}

/* With only its first `count` submeshes, since Unity draws none that lacks a material. */
static const xr_model_desc *add_model(xr_unity_reader *reader, xr_placed_text name, const xr_model *model,
                                      size_t count)
{
    xr_model *shown = xr_copy(&reader->task, model, sizeof *model);
    shown->submesh_count = count;
    xr_model_desc *added = xr_describe_new_model(reader->builder, XR_MODEL_READ, name);
    added->model = shown;
    return added;
}

/* From each bone's space to the renderer's. NULL unless the renderer has all the bones that the mesh needs.
 */
static const xr_mat4 *bone_matrices(xr_unity_reader *reader, const xr_hierarchy *hierarchy,
                                    const xr_game_object *object, size_t needed)
{
    const xr_yaml_items bones = xr_yaml_list(&object->renderer->fields, "m_Bones");
    if (needed == 0 || bones.count != needed) {
        return NULL;
    }
    xr_unity_spend(reader, XR_SPEND_VALUES, 4 * needed, object->renderer->fields.place);
    const xr_mat4 to_renderer = xr_affine_inverse(&object->to_world);
    xr_mat4 *matrices = XR_NEW_ARRAY(&reader->scratch, xr_mat4, needed);
    for (size_t i = 0; i < needed; i++) {
        const xr_game_object *bone = xr_hierarchy_find(hierarchy, object->renderer, &bones.items[i]);
        matrices[i] = bone ? xr_affine_multiply(&to_renderer, &bone->to_world) : XR_MAT4_IDENTITY;
    }
    return matrices;
}

/* The mesh as the saved bones and blend shapes bend it, or NULL if nothing does. */
static const xr_model *deform(xr_unity_reader *reader, const xr_hierarchy *hierarchy,
                              const xr_game_object *object, const mesh_asset *mesh)
{
    const xr_yaml *fields = &object->renderer->fields;
    const xr_yaml_items percentages = xr_yaml_list(fields, "m_BlendShapeWeights");
    xr_unity_spend(reader, XR_SPEND_VALUES, percentages.count, fields->place);
    double *weights = XR_NEW_ARRAY(&reader->scratch, double, percentages.count);
    for (size_t i = 0; i < percentages.count; i++) {
        weights[i] = xr_yaml_number(&reader->task, &percentages.items[i], "", 0) / 100;
    }
    const xr_deformation deformation = {
        bone_matrices(reader, hierarchy, object, mesh->whole->parts[mesh->part].bone_count), weights,
        percentages.count};
    if (!deformation.bones && percentages.count == 0) {
        return NULL;
    }
    for (size_t i = 0; i < mesh->model->submesh_count; i++) {
        const xrast_mesh_desc *desc = &mesh->model->submeshes[i].desc;
        xr_unity_spend(reader, XR_SPEND_VERTICES, sizeof *desc + desc->vertex_count + desc->triangle_count,
                       fields->place);
    }
    return xr_model_part_mesh(&reader->task, mesh->whole, mesh->part, &deformation);
}

static const xr_model_desc *model_of(xr_unity_reader *reader, const xr_hierarchy *hierarchy,
                                     const xr_game_object *object, size_t materials)
{
    const bool is_skinned = object->renderer->class_id == XR_CLASS_SKINNED_RENDERER;
    const xr_instance *holder = is_skinned ? object->renderer : object->filter;
    const xr_file_reference reference = xr_reference_at(reader, holder ? &holder->fields : NULL, "m_Mesh");
    const xr_loaded found = xr_load_once(reader, "mesh", reference, load_mesh);
    if (found.cause && xr_map_add_name(&reader->scratch, &reader->warned, found.cause)) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, reference.place, XR_MISSING_ASSET,
                  "the mesh of \"%s\", and of any others like it, is left out: %s", object->name,
                  found.cause);
    }
    const mesh_asset *mesh = found.asset;
    if (!mesh) {
        return NULL;
    }
    const size_t count = materials < mesh->model->submesh_count ? materials : mesh->model->submesh_count;
    const xr_model *deformed = is_skinned && mesh->whole ? deform(reader, hierarchy, object, mesh) : NULL;
    if (deformed) {
        return add_model(reader, mesh->name, deformed, count);
    }
    if (!mesh->by_count[count]) {
        mesh->by_count[count] = add_model(reader, mesh->name, mesh->model, count);
    }
    return mesh->by_count[count];
}

/* Objects. */

static void read_renderer(xr_unity_reader *reader, const xr_yaml *fields, xr_object_desc *object)
{
    static const xr_casting castings[] = {XR_CASTING_OFF, XR_CASTING_ON, XR_CASTING_TWO_SIDED,
                                          XR_CASTING_SHADOWS_ONLY};
    xr_task *task = &reader->task;
    const xr_yaml_items materials = xr_yaml_list(fields, "m_Materials");
    xr_unity_spend(reader, XR_SPEND_VALUES, 4 * materials.count, fields->place);
    object->materials = xr_material_uses_create(task, materials.count);
    for (size_t i = 0; i < materials.count; i++) {
        object->materials.items[i].material =
            xr_unity_material(reader, xr_reference_at(reader, &materials.items[i], ""), object->name);
    }
    object->casting = castings[xr_yaml_integer(task, fields, "m_CastShadows", 1) & 3];
    object->ignores_shadows = !xr_yaml_flag(task, fields, "m_ReceiveShadows", true);
    object->is_culled = true;
    /* The sorting layer counts before the order within it. */
    const int32_t layer = (int32_t)xr_yaml_clamped(task, fields, "m_SortingLayer", -INT16_MAX, INT16_MAX, 0);
    const int32_t order = (int32_t)xr_yaml_clamped(task, fields, "m_SortingOrder", -INT16_MAX, INT16_MAX, 0);
    object->sorting_order = layer * (UINT16_MAX + 1) + order;
}

static void add_game_object(xr_unity_reader *reader, const xr_hierarchy *hierarchy, xr_game_object *object)
{
    const xr_yaml *own = &object->self->fields;
    const xr_yaml *renderer = object->renderer && !object->is_lesser_lod ? &object->renderer->fields : NULL;
    const size_t materials = xr_yaml_list(renderer, "m_Materials").count;
    const xr_model_desc *model =
        renderer && materials > 0 ? model_of(reader, hierarchy, object, materials) : NULL;
    const char *layer =
        xr_layer_name(reader, hierarchy->settings, xr_yaml_integer(&reader->task, own, "m_Layer", 0));
    object->described =
        xr_describe_object(reader->builder, model, xr_string_copy(&reader->task, object->name), layer,
                           xr_yaml_place(own, "m_Name"));
    object->described->node.rest = object->local;
    object->described->parent = object->parent ? object->parent->described : NULL;
    if (model) {
        read_renderer(reader, renderer, object->described);
    }
}

void xr_add_game_objects(xr_unity_reader *reader, const xr_hierarchy *hierarchy)
{
    for (size_t i = 0; i < hierarchy->order.count; i++) {
        add_game_object(reader, hierarchy, hierarchy->order.items[i]);
    }
}

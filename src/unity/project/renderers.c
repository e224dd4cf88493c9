/* Makes an object of each active GameObject, with the mesh and the materials of its renderer. */
#include <string.h>

#include "base/text.h"
#include "unity/project/reader.h"

/* Meshes. */

typedef struct mesh_asset {
    xr_file_reference reference;
    const char *name;
    const xr_model *model; /* NULL if it is missing. */
    const xr_model *whole; /* The model that it is a part of, or NULL. */
    size_t part;
    const xr_model_desc **by_count; /* For each number of its submeshes, made on first use. */
} mesh_asset;

static void read_mesh(xr_unity_reader *reader, void *data)
{
    mesh_asset *mesh = data;
    mesh->name = xr_built_in_mesh(mesh->reference);
    if (mesh->name) {
        mesh->model = xr_model_primitive(&reader->task, mesh->name);
        return;
    }
    xr_unity_object *object = xr_referenced_object(reader, mesh->reference, XR_CLASS_MESH);
    const xr_yaml *fields = xr_object_fields(reader, object);
    mesh->name = xr_keep_text(reader, fields, "m_Name", "Mesh").text;
    mesh->whole = object->file->model;
    mesh->part = mesh->whole ? (size_t)xr_yaml_integer(&reader->task, fields, "part", 0) : 0;
    mesh->model = mesh->whole ? object->mesh : xr_inline_mesh(reader, fields);
}

static mesh_asset *mesh_of(xr_unity_reader *reader, xr_file_reference reference, const char *user)
{
    xr_task *task = &reader->scratch;
    const char *key = xr_format(task, "mesh %s", xr_reference_key(reader, reference));
    mesh_asset *mesh = xr_map_get_name(&reader->made, key);
    if (mesh) {
        return mesh;
    }
    mesh = xr_copy(task, &(mesh_asset){.reference = reference}, sizeof *mesh);
    xr_map_put_name(task, &reader->made, key, mesh);
    const char *cause = xr_unity_try(reader, read_mesh, mesh);
    if (!cause) {
        mesh->by_count = XR_NEW_ARRAY(task, const xr_model_desc *, mesh->model->submesh_count + 1);
    } else if (xr_is_first_time(reader, xr_format(task, "said %s", cause))) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, reference.place, XR_MISSING_ASSET,
                  "the mesh of \"%s\", and of any others like it, is left out: %s", user, cause);
    }
    return mesh;
}

/* Unity draws no submesh that lacks a material. */
static const xr_model_desc *add_model(xr_unity_reader *reader, const mesh_asset *mesh, const xr_model *model,
                                      size_t count)
{
    xr_model *shown = xr_copy(&reader->task, model, sizeof *model);
    shown->submesh_count = count;
    return xr_describe_read_model(reader->builder, (xr_placed_text){mesh->name, mesh->reference.place},
                                  shown);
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
    mesh_asset *mesh = reference.id ? mesh_of(reader, reference, object->name) : NULL;
    if (!mesh || !mesh->model) {
        return NULL;
    }
    const size_t count = materials < mesh->model->submesh_count ? materials : mesh->model->submesh_count;
    const xr_model *deformed = is_skinned && mesh->whole ? deform(reader, hierarchy, object, mesh) : NULL;
    if (deformed) {
        return add_model(reader, mesh, deformed, count);
    }
    if (!mesh->by_count[count]) {
        mesh->by_count[count] = add_model(reader, mesh, mesh->model, count);
    }
    return mesh->by_count[count];
}

/* Objects. */

static int32_t short_number(xr_task *task, const xr_yaml *fields, const char *key)
{
    const int64_t number = xr_yaml_integer(task, fields, key, 0);
    return number < -INT16_MAX ? -INT16_MAX : number > INT16_MAX ? INT16_MAX : (int32_t)number;
}

static void read_renderer(xr_unity_reader *reader, const xr_yaml *fields, xr_object_desc *object)
{
    static const xr_casting castings[] = {XR_CASTING_OFF, XR_CASTING_ON, XR_CASTING_TWO_SIDED,
                                          XR_CASTING_SHADOWS_ONLY};
    xr_task *task = &reader->task;
    const xr_yaml_items materials = xr_yaml_list(fields, "m_Materials");
    xr_unity_spend(reader, XR_SPEND_VALUES, 4 * materials.count, fields->place);
    object->materials = (xr_material_uses){XR_NEW_ARRAY(task, xr_material_use, materials.count),
                                           materials.count, materials.count};
    for (size_t i = 0; i < materials.count; i++) {
        object->materials.items[i].material =
            xr_unity_material(reader, xr_reference_at(reader, &materials.items[i], ""), object->name);
    }
    object->casting = castings[xr_yaml_integer(task, fields, "m_CastShadows", 1) & 3];
    object->ignores_shadows = !xr_yaml_flag(task, fields, "m_ReceiveShadows", true);
    object->is_culled = true;
    object->sorting_order = short_number(task, fields, "m_SortingLayer") * (UINT16_MAX + 1) +
                            short_number(task, fields, "m_SortingOrder");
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

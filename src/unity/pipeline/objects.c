/* What stands in the scene: objects, with a material for each of their parts, and cameras and lights. */
#include <math.h>

#include "base/trig.h"
#include "unity/pipeline/loader.h"

/* Nodes. */

void xr_node_move(xr_scene_node *node, const xr_transform *transform)
{
    node->to_parent = xr_transform_matrix(transform);
    if (node->fit) {
        node->to_parent = xr_affine_multiply(&node->to_parent, node->fit);
    }
    if (node->motion) {
        node->motion->keyed = NULL;
        node->motion->orbit = NULL;
    }
}

/* `motion` has any parent and orbit. Parents must come first. */
static void place_node(xr_loader *loader, xr_scene_node *node, const xr_node_desc *given, xr_motion motion)
{
    xr_node_move(node, &given->rest);
    if (given->tracks || motion.parent || motion.orbit) {
        motion.index = loader->scene->moving_nodes.count;
        motion.keyed = given->tracks ? given : NULL;
        node->motion = xr_copy(loader->task, &motion, sizeof motion);
        XR_PUSH(loader->task, loader->scene->moving_nodes, node);
    }
}

/* A fit centres the bounds, and scales their longest side to the given length. */
static void place_object(xr_loader *loader, const xr_object_desc *given)
{
    xr_object *objects = loader->scene->objects.items;
    xr_object *object = &objects[given->index];
    if (given->fit > 0) {
        const xr_bounds bounds = object->geometry->bounds;
        const double longest = xr_bounds_longest_side(bounds);
        const double scale = longest > 0 ? given->fit / longest : 1;
        const xr_mat4 fit = xr_mat4_trs(xr_vec3_scale(xr_bounds_center(bounds), -scale), &XR_MAT4_IDENTITY,
                                        (xr_vec3){scale, scale, scale});
        object->node.fit = xr_copy(loader->task, &fit, sizeof fit);
    }
    place_node(loader, &object->node, &given->node,
               (xr_motion){.parent = given->parent ? &objects[given->parent->index].node : NULL});
}

/* Parts. */

static xr_material *material_of(const xr_loader *loader, const xr_material_use *use)
{
    return loader->scene->materials.items[use->material->index];
}

static void add_part(xr_loader *loader, const xr_object *object, xr_material *material, size_t first,
                     size_t count)
{
    if (count > 0) {
        xr_spend(loader, XR_BUDGET_PARTS, 1, object->place);
        XR_PUSH(loader->task, loader->scene->parts,
                (xr_part){object, material, (uint32_t)first, (uint32_t)count});
    }
}

/* As in Unity, materials go to the submeshes in turn, and those left over draw the last submesh again. Where
 * they run out, the last one covers the rest. */
static void add_listed_parts(xr_loader *loader, const xr_object *object, const xr_material_uses *uses)
{
    const size_t meshes = object->geometry->mesh_count;
    for (size_t i = 0; meshes > 0 && i < uses->count; i++) {
        const size_t first = i < meshes ? i : meshes - 1;
        add_part(loader, object, material_of(loader, &uses->items[i]), first,
                 i + 1 < uses->count ? 1 : meshes - first);
    }
}

/* The model's name for a material -> the xr_material_use that replaces it. */
static xr_map uses_by_submesh(xr_task *task, const xr_model *model, const xr_material_uses *uses)
{
    xr_map by_name = {0};
    xr_map present = {0};
    const char **names = XR_NEW_ARRAY(task, const char *, model->submesh_count);
    for (size_t i = 0; i < model->submesh_count; i++) {
        names[i] = model->submeshes[i].material->name;
        xr_map_add_name(task, &present, names[i]);
    }
    for (size_t i = 0; i < uses->count; i++) {
        const xr_placed_text name = uses->items[i].submesh;
        if (!xr_map_get_name(&present, name.text)) {
            xr_fail(task, name.place, "unknown-submesh", "the scene has no submesh named \"%s\"%s", name.text,
                    xr_did_you_mean(task, name.text, names, model->submesh_count, sizeof *names));
        }
        xr_map_put_name(task, &by_name, name.text, &uses->items[i]);
    }
    return by_name;
}

/* Submeshes that no use names keep the model's own material. */
static void add_named_parts(xr_loader *loader, const xr_object *object, xr_model_asset *asset)
{
    const xr_material_uses *uses = &object->given->materials;
    xr_task scratch = uses->count ? xr_task_scratch(loader->task) : (xr_task){0};
    const xr_map by_name = uses->count ? uses_by_submesh(&scratch, asset->model, uses) : (xr_map){0};
    for (size_t i = 0; i < asset->model->submesh_count; i++) {
        const xr_material_use *use = xr_map_get_name(&by_name, asset->model->submeshes[i].material->name);
        add_part(loader, object, use ? material_of(loader, use) : xr_model_material_at(loader, asset, i), i,
                 1);
    }
    xr_arena_destroy(scratch.arena);
}

/* Gives the parts from `first` on their own copies of their materials, with the object's properties. */
static void apply_own_properties(xr_loader *loader, const xr_object *object, size_t first)
{
    const xr_property_descs *properties = &object->given->properties;
    xr_part *parts = loader->scene->parts.items;
    const size_t end = properties->count ? loader->scene->parts.count : first;
    for (size_t i = first; i < end; i++) {
        parts[i].material = xr_material_derive(loader, parts[i].material, object);
    }
    for (size_t each = 0; first < end && each < properties->count; each++) {
        xr_usage *usage = xr_usage_create(loader, &properties->items[each], parts[first].material);
        for (size_t i = first; i < end; i++) {
            xr_set_property(loader, parts[i].material, &properties->items[each], usage);
        }
    }
}

/* An overlay draws the whole model once more, after its own materials. */
static void add_parts(xr_loader *loader, const xr_object *object, xr_model_asset *asset)
{
    const xr_object_desc *given = object->given;
    const size_t first = loader->scene->parts.count;
    if (given->materials.count > 0 && !given->materials.items->submesh.text) {
        add_listed_parts(loader, object, &given->materials);
    } else {
        add_named_parts(loader, object, asset);
    }
    for (size_t i = 0; i < given->overlays.count; i++) {
        add_part(loader, object, material_of(loader, &given->overlays.items[i]), 0,
                 object->geometry->mesh_count);
    }
    apply_own_properties(loader, object, first);
}

void xr_load_objects(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    scene->objects.count = scene->given->objects.count;
    XR_RESERVE(loader->task, scene->objects, scene->objects.count);
    XR_RESERVE(loader->task, scene->parts, scene->objects.count);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const xr_object_desc *given = scene->given->objects.items[i];
        xr_object *object = &scene->objects.items[i];
        *object = (xr_object){.given = given, given->name, given->place, NULL};
        if (given->model) {
            xr_model_asset *asset = loader->models[given->model->index];
            object->geometry = xr_load_geometry(loader, asset, given->animation);
            add_parts(loader, object, asset);
        }
    }
    for (size_t i = 0; i < scene->given->hierarchy.count; i++) {
        place_object(loader, scene->given->hierarchy.items[i]);
    }
}

/* Cameras. */

/* Of all that is drawn, at the scene's own time but with room for the whole of each model's clip, so that the
 * camera can stand still while that plays. All zeros if nothing is drawn. */
static xr_bounds world_bounds(xr_task *task, const xrast_scene *scene)
{
    xr_pose pose = xr_pose_nodes(task, scene, scene->info.time);
    pose.geometries = XR_NEW_ARRAY(task, xr_geometry, scene->animated_geometries.count);
    for (size_t i = 0; i < scene->animated_geometries.count; i++) {
        const xr_geometry *geometry = scene->animated_geometries.items[i];
        pose.geometries[i].bounds = xr_model_clip_bounds(task, geometry->model, geometry->clip);
    }
    xr_bounds all = {0};
    for (size_t i = 0; i < scene->parts.count; i++) {
        const xr_bounds own = xr_world_bounds(&pose, scene->parts.items[i].object);
        all = i == 0 ? own : xr_bounds_union(all, own);
    }
    return all;
}

/* Looks from the front and a little above, from where the sphere around the objects fills the view. */
static void frame_objects(xr_loader *loader, xr_camera *camera)
{
    const xrast_scene *scene = loader->scene;
    xr_task scratch = xr_task_scratch(loader->task);
    const xr_bounds bounds = world_bounds(&scratch, scene);
    xr_arena_destroy(scratch.arena);
    const double half_diagonal = xr_vec3_length(xr_vec3_subtract(bounds.max, bounds.min)) / 2;
    const double radius = half_diagonal > 0 && isfinite(half_diagonal) ? half_diagonal : 1;
    camera->lens.fov = 40;
    /* The tangent of half the narrower angle of view, which in an upright picture is the horizontal one. */
    const double slope =
        xr_tan_degrees(camera->lens.fov / 2) * fmin(1, (double)scene->info.width / scene->info.height);
    /* The sphere touches the sides of the view at radius / sin(half angle). */
    const double distance = radius * sqrt(1 + slope * slope) / slope;
    const xr_mat4 rotation = xr_mat4_from_euler((xr_vec3){15, -15, 0});
    const xr_vec3 back = xr_affine_direction(&rotation, (xr_vec3){0, 0, -distance});
    camera->node.to_parent =
        xr_mat4_trs(xr_vec3_add(xr_bounds_center(bounds), back), &rotation, (xr_vec3){1, 1, 1});
    camera->lens.near_plane = distance / 16;
    camera->lens.far_plane = distance * 16;
}

/* The copy is looked up again by its index, because a variant of the scene has materials of its own. */
const xr_material *xr_redraw_copy(const xrast_scene *scene, const xr_material *material,
                                  const xr_object *object)
{
    const size_t key[] = {material->index, object->given->index};
    const xr_material *copy = xr_map_get(&scene->redraw_copies, key, sizeof key);
    return copy ? scene->materials.items[copy->index] : NULL;
}

/* A renderer's own values still apply under a material that overrides its own. So each object that has
 * properties gets a copy of the redraw's material with them. */
static void copy_for_objects(xr_loader *loader, const xr_redraw_desc *redraw)
{
    xrast_scene *scene = loader->scene;
    const xr_material *material = scene->materials.items[redraw->material->index];
    xr_spend(loader, XR_BUDGET_VISITS, scene->parts.count, redraw->place);
    for (size_t i = 0; i < scene->parts.count; i++) {
        const xr_part *part = &scene->parts.items[i];
        const xr_object_desc *given = part->object->given;
        if (given->properties.count == 0 || !(given->layer & redraw->layers) ||
            xr_redraw_copy(scene, material, part->object)) {
            continue;
        }
        xr_material *copy = xr_material_derive(loader, material, part->object);
        const size_t key[] = {material->index, given->index};
        xr_map_put_copy(loader->task, &scene->redraw_copies, key, sizeof key, copy);
        for (size_t each = 0; each < given->properties.count; each++) {
            const xr_property_desc *property = &given->properties.items[each];
            xr_set_property(loader, copy, property,
                            xr_material_value(part->material, property->name.text)->usage);
        }
    }
}

xr_camera xr_camera_from(const xr_camera_desc *given)
{
    return (xr_camera){.given = given,
                       .index = given->index,
                       .name = given->name,
                       .place = given->place,
                       .lens = {given->orthographic, given->fov, given->orthographic_size, given->near_plane,
                                given->far_plane},
                       .clear = given->clear,
                       .first_on_target = given->first_on_target};
}

static void load_camera(xr_loader *loader, const xr_camera_desc *given, xr_camera *camera)
{
    *camera = xr_camera_from(given);
    place_node(loader, &camera->node, &given->node,
               (xr_motion){.orbit = given->orbit_seconds != 0 ? given : NULL});
    if (given->replacement.shader.text) {
        camera->replacement = xr_load_shader(loader, given->replacement.shader);
        camera->replacement_edits = xr_state_edit_add(loader->task, NULL, given->replacement.state);
    }
    for (size_t i = 0; i < given->redraws.count; i++) {
        if (given->redraws.items[i].material) {
            copy_for_objects(loader, &given->redraws.items[i]);
        }
    }
    if (given->frames_objects) {
        frame_objects(loader, camera);
    }
}

void xr_load_cameras(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    scene->cameras.count = scene->given->cameras.count;
    XR_RESERVE(loader->task, scene->cameras, scene->cameras.count);
    for (size_t i = 0; i < scene->cameras.count; i++) {
        load_camera(loader, scene->given->cameras.items[i], &scene->cameras.items[i]);
    }
}

/* Lights. */

/* By default the built-in pipeline decodes the product of colour and intensity, and URP the colour alone. */
static void light_color(const xrast_scene *scene, const xr_color_desc *given, double intensity,
                        double color[3])
{
    for (size_t i = 0; i < 3; i++) {
        const double channel = given->rgba[i];
        color[i] = !scene->linear ? channel * intensity
                   : scene->pipeline == XR_PIPELINE_URP || scene->given->linear_intensity
                       ? xr_decode_color(channel) * intensity
                       : xr_decode_color(channel * intensity);
    }
}

/* A side that follows the picture's is rounded up to a power of two. */
static int32_t shadow_map_side(const xrast_scene *scene, const xr_light_desc *light)
{
    enum { SMALLEST = 64, LARGEST = 4096 };
    const double wanted = light->shadow_resolution_scale * fmax(scene->info.width, scene->info.height);
    int32_t side = SMALLEST;
    while (side < wanted && side < LARGEST) {
        side *= 2;
    }
    return wanted > 0 ? side : light->shadow_resolution;
}

void xr_load_lights(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    scene->lights.count = scene->given->lights.count;
    XR_RESERVE(loader->task, scene->lights, scene->lights.count);
    for (size_t i = 0; i < scene->lights.count; i++) {
        const xr_light_desc *given = scene->given->lights.items[i];
        xr_light *light = &scene->lights.items[i];
        *light = (xr_light){.given = given,
                            .type = given->type,
                            .range = given->range,
                            .shadow_map_side = shadow_map_side(scene, given)};
        light_color(scene, &given->color, given->intensity, light->color);
        place_node(loader, &light->node, &given->node, (xr_motion){0});
    }
}

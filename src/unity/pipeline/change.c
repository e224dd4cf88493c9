/* The public calls that change a loaded scene. A move, or new numbers for a uniform, only overwrites what the
 * next frame will read. Anything more marks the plan as stale, and the next frame makes it again. */
#include "scene/builder.h"
#include "unity/pipeline/loader.h"

typedef struct request {
    xrast_scene *scene;
    const char *name;
    size_t index;
    const xrast_transform *transform;
    const xrast_property *property;
} request;

/* A loader whose two tasks allocate for as long as the scene lasts. The call's own task is for the rest. */
typedef struct changer {
    xr_task lasting;
    xrast_scene_desc options;
    xr_loader loader;
} changer;

static xr_loader *open_loader(changer *room, const xr_task *task, xrast_scene *scene)
{
    room->lasting = (xr_task){scene->arena, task->diagnostics, task->escape};
    room->options = (xrast_scene_desc){0};
    room->loader =
        (xr_loader){&room->lasting, &room->lasting, scene, scene->assets, .options = &room->options};
    return &room->loader;
}

/* Moving. */

static void move_object(xr_task *task, void *data)
{
    const request *asked = data;
    const xr_transform transform = xr_transform_from_public(task, asked->transform, XR_NOWHERE);
    changer room;
    const xr_indices found = xr_objects_named(open_loader(&room, task, asked->scene), asked->name);
    for (size_t i = 0; i < found.count; i++) {
        xr_object *object = &asked->scene->objects.items[found.items[i]];
        xr_node_move(&object->node, &transform, object);
    }
}

/* Cameras and lights are not scaled. */
static xr_transform indexed_transform(xr_task *task, const request *asked, size_t count, const char *kind)
{
    if (asked->index >= count) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "there is no %s %zu: the scene has %zu, which count from 0",
                kind, asked->index, count);
    }
    xr_transform transform = xr_transform_from_public(task, asked->transform, XR_NOWHERE);
    transform.parts[XR_TRANSFORM_SCALE] = (xr_vec3){1, 1, 1};
    return transform;
}

static void move_camera(xr_task *task, void *data)
{
    const request *asked = data;
    const xr_transform transform = indexed_transform(task, asked, asked->scene->cameras.count, "camera");
    xr_node_move(&asked->scene->cameras.items[asked->index].node, &transform, NULL);
}

static void move_light(xr_task *task, void *data)
{
    const request *asked = data;
    const xr_transform transform = indexed_transform(task, asked, asked->scene->lights.count, "light");
    xr_node_move(&asked->scene->lights.items[asked->index].node, &transform, NULL);
}

static bool move(request asked, void (*body)(xr_task *task, void *data), xrast_diagnostics *diagnostics)
{
    return xr_require(asked.scene, "scene", diagnostics) &&
           xr_require(asked.transform, "transform", diagnostics) &&
           xr_task_run_once(diagnostics, body, &asked);
}

bool xrast_scene_move_object(xrast_scene *scene, const char *name, const xrast_transform *transform,
                             xrast_diagnostics *diagnostics)
{
    return xr_require(name, "name", diagnostics) &&
           move((request){scene, name, .transform = transform}, move_object, diagnostics);
}

bool xrast_scene_move_camera(xrast_scene *scene, size_t index, const xrast_transform *transform,
                             xrast_diagnostics *diagnostics)
{
    return move((request){scene, .index = index, .transform = transform}, move_camera, diagnostics);
}

bool xrast_scene_move_light(xrast_scene *scene, size_t index, const xrast_transform *transform,
                            xrast_diagnostics *diagnostics)
{
    return move((request){scene, .index = index, .transform = transform}, move_light, diagnostics);
}

/* Properties. A NULL material stands for the globals. */

static void check_name(xr_loader *loader, xr_materials owners, const char *name)
{
    const xrast_scene *scene = loader->scene;
    for (size_t i = 0; i < owners.count; i++) {
        if (owners.items[i] ? xr_material_value(owners.items[i], name)
                            : xr_values_find(&scene->globals, name)) {
            return;
        }
    }
    if (!xr_map_get_name(&scene->assets->names_read, name)) {
        xr_fail(loader->task, XR_NOWHERE, "unknown-property",
                "no shader of the scene lists or reads \"%s\"%s", name,
                xr_suggest_property(loader, name, owners.items[0] ? owners.items[0]->shader : NULL));
    }
}

/* Makes every value, and reads any texture, before it installs one. */
static void add_values(xr_task *task, xr_loader *loader, xr_materials owners, const xrast_property *property)
{
    const xr_property_desc given = xr_property_from_public(loader->task, property, XR_NOWHERE);
    xr_usage *usage = XR_NEW(loader->task, xr_usage);
    usage->given = xr_copy(loader->task, &given, sizeof given);
    xr_scene_value **values = XR_NEW_ARRAY(task, xr_scene_value *, owners.count);
    for (size_t i = 0; i < owners.count; i++) {
        values[i] = xr_make_value(loader, owners.items[i], usage->given, usage);
    }
    xr_read_files(loader);
    loader->scene->plan_is_stale = true;
    for (size_t i = 0; i < owners.count; i++) {
        xr_values *own = owners.items[i] ? &owners.items[i]->values : &loader->scene->globals;
        xr_map_put_name(loader->task, &own->map, given.name.text, values[i]);
    }
}

static void set_property(xr_task *task, void *data)
{
    const request *asked = data;
    changer room;
    xr_loader *loader = open_loader(&room, task, asked->scene);
    const xr_property_desc given = xr_property_from_public(task, asked->property, XR_NOWHERE);
    const xr_materials owners = asked->name ? xr_materials_named(loader, task, asked->name, given.name.text)
                                            : (xr_materials){&(xr_material *){NULL}, 1, 1};
    check_name(loader, owners, given.name.text);
    size_t overwritten = 0;
    while (overwritten < owners.count &&
           xr_overwrite_value(task, asked->scene, owners.items[overwritten], &given)) {
        overwritten++;
    }
    if (overwritten < owners.count) {
        add_values(task, loader, owners, asked->property);
    }
}

bool xrast_scene_set_property(xrast_scene *scene, const char *owner, const xrast_property *property,
                              xrast_diagnostics *diagnostics)
{
    return xr_require(scene, "scene", diagnostics) && xr_require(property, "property", diagnostics) &&
           xr_task_run_once(diagnostics, set_property, &(request){scene, owner, .property = property});
}

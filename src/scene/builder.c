/* Adds things to a description, and finishes it.
 *
 * Each xr_describe_ call adds one thing with its defaults and checks its limit. A scene may name a parent or
 * a layer before the object that has it, so those names are looked up only by xr_describe_finish. That also
 * makes the checks that need the whole scene, and picks the defaults that depend on it. */
#include "scene/builder.h"

#include <string.h>

#include "assets/model/model.h"
#include "base/path.h"

/* A layer mask has 64 bits. The other limits bound the memory and the time that a scene can ask for. */
enum {
    MAX_OBJECTS = 1 << 20,
    MAX_MATERIALS = 1 << 18,
    MAX_RENDER_PASSES = 1024,
    MAX_LAYERS = 64,
    MAX_SILENCES = 256,
};

struct xr_named_layer {
    uint64_t *mask;
    xr_placed_text name;
};

static void check_count(const xr_scene_builder *builder, size_t count, size_t limit, const char *what,
                        xr_place place)
{
    if (count > limit) {
        xr_fail(builder->task, place, "limit-exceeded", "the scene has more than %zu %s", limit, what);
    }
}

/* Names. */

void xr_name_table_add(xr_task *task, xr_name_table *table, const char *name, void *item)
{
    if (!xr_map_get_name(&table->map, name)) {
        xr_map_put_name(task, &table->map, name, item);
        XR_PUSH(task, table->names, name);
    }
}

/* The end of a message that offers the table's nearest name, or "". */
static const char *suggest(xr_task *task, const xr_name_table *table, const char *name)
{
    return xr_did_you_mean(task, name, table->names.items, table->names.count, sizeof name);
}

void *xr_describe_find(const xr_scene_builder *builder, const xr_name_table *table, xr_placed_text name,
                       const char *kind)
{
    xr_task *task = builder->task;
    void *item = xr_map_get_name(&table->map, name.text);
    if (!item) {
        xr_fail(task, name.place, xr_format(task, "unknown-%s", kind), "the scene has no %s named \"%s\"%s",
                kind, name.text, suggest(task, table, name.text));
    }
    return item;
}

/* The scene's own settings. */

uint64_t xr_describe_layer(xr_scene_builder *builder, const char *name, xr_place place)
{
    const uint64_t *found = xr_map_get_name(&builder->layers.map, name);
    if (found) {
        return *found;
    }
    xr_description *description = builder->description;
    check_count(builder, description->layers.count + 1, MAX_LAYERS, "layers", place);
    const uint64_t bit = (uint64_t)1 << description->layers.count;
    XR_PUSH(builder->task, description->layers, name);
    xr_name_table_add(builder->task, &builder->layers, name, xr_copy(builder->task, &bit, sizeof bit));
    return bit;
}

/* The defaults of fog and of a camera are those that Unity gives a new one. */
xr_scene_builder xr_describe_start(xr_task *task, xr_description *description, xr_place place,
                                   const xr_importer *importer)
{
    *description = (xr_description){.place = place,
                                    .picture = {.width = 960, .height = 540, .samples = 1, .depth_bits = 24},
                                    .fps = 30,
                                    .pipeline = XR_PIPELINE_CHOICE_BY_SHADERS,
                                    .ambient.rgba = {0.2, 0.2, 0.2, 1},
                                    .ambient_intensity = 1,
                                    .reflection_intensity = 1,
                                    .fog = {.color.rgba = {0.5, 0.5, 0.5, 1}, .density = 0.01, .end = 300}};
    xr_scene_builder builder = {task, description, importer, place,
                                .default_camera = {.node.rest = xr_transform_default(),
                                                   .fov = 60,
                                                   .orthographic_size = 5,
                                                   .near_plane = 0.3,
                                                   .far_plane = 1000,
                                                   .viewport = {0, 0, 1, 1},
                                                   .background.rgba = {0, 0, 0, 1},
                                                   .layers = XR_ALL_LAYERS,
                                                   .opaque_layers = XR_ALL_LAYERS,
                                                   .transparent_layers = XR_ALL_LAYERS,
                                                   .replacement.tag = ""}};
    xr_describe_layer(&builder, XR_DEFAULT_LAYER, place);
    xr_describe_light(&builder, XR_NOWHERE);
    return builder;
}

void xr_describe_silence(xr_scene_builder *builder, xr_placed_text id)
{
    check_count(builder, builder->description->silences.count + 1, MAX_SILENCES, "silenced ids", id.place);
    XR_PUSH(builder->task, builder->description->silences, id);
}

bool xr_description_silences(const xr_description *description, const char *id)
{
    const xr_placed_texts ids = description->silences;
    return ids.count > 0 && xr_index_of(id, &ids.items->text, ids.count, sizeof *ids.items) < ids.count;
}

/* Models, materials and objects. */

xr_model_desc *xr_describe_new_model(xr_scene_builder *builder, xr_model_kind kind, xr_placed_text name)
{
    xr_model_desc *model = XR_NEW(builder->task, xr_model_desc);
    *model = (xr_model_desc){.index = builder->description->models.count, .kind = kind, .name = name};
    XR_PUSH(builder->task, builder->description->models, model);
    if (kind != XR_MODEL_READ) {
        xr_name_table_add(builder->task, &builder->models, name.text, model);
    }
    return model;
}

const xr_model_desc *xr_describe_model(xr_scene_builder *builder, xr_placed_text name)
{
    xr_task *task = builder->task;
    xr_name_table *models = &builder->models;
    const xr_model_desc *found = xr_map_get_name(&models->map, name.text);
    if (found) {
        return found;
    }
    /* No primitive has a dot in its name, and a model's file needs one for its extension. */
    if (strchr(name.text, '.')) {
        return xr_describe_new_model(builder, XR_MODEL_FILE, xr_require_path(task, name));
    }
    if (xr_index_of_ignoring_case(name.text, XR_WORDS(xr_primitive_names)) < XR_PRIMITIVE_COUNT) {
        return xr_describe_new_model(builder, XR_MODEL_PRIMITIVE, name);
    }
    /* The scene is lost by now, so the primitives can join its names to be suggested. */
    for (size_t i = 0; i < XR_PRIMITIVE_COUNT; i++) {
        XR_PUSH(task, models->names, xr_primitive_names[i]);
    }
    xr_fail(task, name.place, "unknown-mesh", "\"%s\" is no key of \"meshes\", primitive or mesh file%s",
            name.text, suggest(task, models, name.text));
}

xr_material_uses xr_material_uses_create(xr_task *task, size_t count)
{
    return (xr_material_uses){count ? XR_NEW_ARRAY(task, xr_material_use, count) : NULL, count, count};
}

xr_material_desc *xr_describe_material(xr_scene_builder *builder, const char *name, bool in_place,
                                       xr_place place)
{
    xr_description *description = builder->description;
    check_count(builder, description->materials.count + 1, MAX_MATERIALS, "materials", place);
    xr_material_desc *material = XR_NEW(builder->task, xr_material_desc);
    *material = (xr_material_desc){.index = description->materials.count,
                                   .name = name,
                                   .place = place,
                                   .shader = {"lit", place},
                                   .queue.number = -1};
    XR_PUSH(builder->task, description->materials, material);
    if (!in_place) {
        xr_name_table_add(builder->task, &builder->materials, name, material);
    }
    return material;
}

xr_object_desc *xr_describe_object(xr_scene_builder *builder, const xr_model_desc *model, const char *name,
                                   const char *layer, xr_place place)
{
    xr_description *description = builder->description;
    check_count(builder, description->objects.count + 1, MAX_OBJECTS, "objects", place);
    const char *usual_name = model ? model->name.text : "group";
    xr_object_desc *object = XR_NEW(builder->task, xr_object_desc);
    *object = (xr_object_desc){.index = description->objects.count,
                               .name = name ? name : usual_name,
                               .place = place,
                               .node.rest = xr_transform_default(),
                               .layer = xr_describe_layer(builder, layer ? layer : XR_DEFAULT_LAYER, place),
                               .model = model};
    XR_PUSH(builder->task, description->objects, object);
    /* Names need not be unique, and in Unity's scenes they seldom are. The table keeps the first object. */
    xr_object_desc *namesake = xr_map_get_name(&builder->objects.map, object->name);
    if (namesake) {
        namesake->shares_name = true;
    } else {
        xr_name_table_add(builder->task, &builder->objects, object->name, object);
    }
    return object;
}

/* Lights and cameras. */

xr_light_desc *xr_describe_light(xr_scene_builder *builder, xr_place place)
{
    /* The main light, which is there from the start, does not count. */
    check_count(builder, builder->description->lights.count, XR_MAX_FURTHER_LIGHTS, "lights", place);
    xr_light_desc *light = XR_NEW(builder->task, xr_light_desc);
    *light = (xr_light_desc){.place = place,
                             .node.rest = xr_transform_default(),
                             .color.rgba = {1, 1, 1, 1},
                             .intensity = 1,
                             .range = 10,
                             .spot_angle = 30,
                             .shadow_strength = 1,
                             .shadow_distance = 150,
                             .shadow_bias = 1,
                             .shadow_normal_bias = 1,
                             .shadow_resolution = 2048,
                             .shadow_cascades = 1};
    light->node.rest.parts[XR_TRANSFORM_ROTATION] = (xr_vec3){50, -30, 0}; /* as in a new scene of Unity's */
    XR_PUSH(builder->task, builder->description->lights, light);
    return light;
}

xr_camera_desc *xr_describe_camera(xr_scene_builder *builder, const char *name, xr_place place)
{
    xr_task *task = builder->task;
    const size_t index = builder->description->cameras.count;
    check_count(builder, index + 1, MAX_RENDER_PASSES, "cameras, redraws and effects", place);
    xr_camera_desc *camera = xr_copy(task, &builder->default_camera, sizeof *camera);
    camera->index = index;
    camera->name = name ? name : xr_format(task, "camera %zu", index);
    camera->place = place;
    /* The caller may add redraws of its own, which must not reach the default camera's list. */
    XR_COPY_LIST(task, camera->redraws);
    XR_PUSH(task, builder->description->cameras, camera);
    xr_name_table_add(task, &builder->cameras, camera->name, camera);
    return camera;
}

static void check_buffers(xr_task *task, const xr_buffers_desc *buffers)
{
    const uint32_t samples = buffers->samples;
    if (samples != 1 && samples != 2 && samples != 4 && samples != 8) {
        xr_fail(task, buffers->samples_place, "out-of-range", "\"samples\" must be 1, 2, 4 or 8");
    }
    if (buffers->depth_bits != 16 && buffers->depth_bits != 24 && buffers->depth_bits != 32) {
        xr_fail(task, buffers->depth_place, "out-of-range", "\"depth_bits\" must be 16, 24 or 32");
    }
    if (buffers->hdr && buffers->depth_only) {
        xr_fail(task, buffers->place, "conflicting-keys",
                "a \"depth_only\" target has no colour to be \"hdr\"");
    }
}

xr_buffers_desc xr_describe_buffers(const xr_scene_builder *builder, const char *name, xr_place place)
{
    const xr_render_texture_desc *found = xr_map_get_name(&builder->render_textures.map, name);
    xr_buffers_desc buffers = found ? found->buffers : (xr_buffers_desc){.samples = 1, .depth_bits = 24};
    buffers.place = place;
    return buffers;
}

/* A later camera may leave out the size and the format of a render texture, but not give others. A size of 0
 * stands for the picture's, so it agrees with a camera that spells that size out. */
static void check_same_buffers(const xr_scene_builder *builder, const xr_render_texture_desc *found,
                               xr_buffers_desc wanted)
{
    const xr_buffers_desc *picture = &builder->description->picture;
    const int32_t width = found->buffers.width ? found->buffers.width : picture->width;
    const int32_t height = found->buffers.height ? found->buffers.height : picture->height;
    if ((wanted.width && wanted.width != width) || (wanted.height && wanted.height != height)) {
        xr_fail(builder->task, wanted.place, "conflicting-keys", "an earlier camera makes \"%s\" %dx%d",
                found->name, width, height);
    }
    if (wanted.samples != found->buffers.samples || wanted.depth_bits != found->buffers.depth_bits ||
        wanted.hdr != found->buffers.hdr || wanted.depth_only != found->buffers.depth_only) {
        xr_fail(builder->task, wanted.place, "conflicting-keys",
                "an earlier camera gives \"%s\" another format; give the format only there", found->name);
    }
}

xr_render_texture_desc *xr_describe_render_texture(xr_scene_builder *builder, const char *name,
                                                   xr_buffers_desc buffers)
{
    xr_render_texture_desc *texture = xr_map_get_name(&builder->render_textures.map, name);
    if (texture) {
        check_same_buffers(builder, texture, buffers);
        return texture;
    }
    check_buffers(builder->task, &buffers);
    texture = XR_NEW(builder->task, xr_render_texture_desc);
    *texture = (xr_render_texture_desc){builder->description->render_textures.count, name, buffers};
    XR_PUSH(builder->task, builder->description->render_textures, texture);
    xr_name_table_add(builder->task, &builder->render_textures, name, texture);
    return texture;
}

void xr_describe_seen_layer(xr_scene_builder *builder, uint64_t *mask, xr_placed_text layer)
{
    struct xr_named_layer seen = {.name = layer};
    seen.mask = mask;
    XR_PUSH(builder->task, builder->seen_layers, seen);
}

/* Unity's files. */

/* The path as it is opened. It must have that extension. */
static xr_placed_text imported_path(const xr_scene_builder *builder, xr_placed_text path,
                                    const char *extension)
{
    xr_task *task = builder->task;
    if (!xr_path_has_extension(xr_require_path(task, path).text, extension)) {
        xr_fail(task, path.place, "wrong-type", "\"%s\" must be the path of a %s file", path.text, extension);
    }
    return (xr_placed_text){xr_path_beside(task, path.place.source ? path.place.source->path : "", path.text),
                            path.place};
}

void xr_describe_unity_scene(xr_scene_builder *builder, xr_placed_text path)
{
    path = imported_path(builder, path, ".unity");
    builder->importer->add_scene(builder, path);
    /* Everything so far is Unity's. The JSON reader changes those by name, where it would otherwise add
     * more. */
    builder->imported.materials = builder->description->materials.count;
    builder->imported.objects = builder->description->objects.count;
    builder->imported.cameras = builder->description->cameras.count;
}

xr_object_desc *xr_describe_prefab(xr_scene_builder *builder, xr_placed_text path, const char *name)
{
    /* The path may end in .fbx, .obj or .prefab. For any other, the error asks for the last of these. */
    const char *model = xr_path_has_extension(path.text, ".fbx") ? ".fbx" : ".obj";
    path = imported_path(builder, path, xr_path_has_extension(path.text, model) ? model : ".prefab");
    return builder->importer->add_prefab(builder, path, name);
}

void xr_describe_saved_material(xr_scene_builder *builder, xr_placed_text path, xr_material_desc *material)
{
    path = imported_path(builder, path, ".mat");
    builder->importer->fill_material(builder, path, material);
}

/* Finishing. */

static const xr_object_desc *find_parent(const xr_scene_builder *builder, xr_placed_text name)
{
    const xr_object_desc *parent = xr_describe_find(builder, &builder->objects, name, "object");
    if (parent->shares_name) {
        xr_fail(builder->task, name.place, "ambiguous-name",
                "several objects are named \"%s\"; give the parent a name of its own", name.text);
    }
    return parent;
}

/* A name that was replaced has no effect, but a misspelling in it is still an error. */
static void resolve_parents(const xr_scene_builder *builder)
{
    for (size_t i = 0; i < builder->replaced_parents.count; i++) {
        find_parent(builder, builder->replaced_parents.items[i]);
    }
    for (size_t i = 0; i < builder->description->objects.count; i++) {
        xr_object_desc *child = builder->description->objects.items[i];
        child->parent = child->parent_name.text ? find_parent(builder, child->parent_name) : child->parent;
    }
}

/* Climbs from each object to the first ancestor that is in order already, then adds that path from the top.
 * A chain of parents may be a million long, so this does not recurse. */
static void order_hierarchy(const xr_scene_builder *builder)
{
    typedef enum mark { UNSEEN, ON_PATH, IN_ORDER } mark;
    xr_description *description = builder->description;
    xr_task scratch = xr_task_scratch(builder->task);
    mark *marks = XR_NEW_ARRAY(&scratch, mark, description->objects.count);
    XR_LIST(const xr_object_desc *) path = {0};
    XR_RESERVE(builder->task, description->hierarchy, description->objects.count);
    for (size_t i = 0; i < description->objects.count; i++) {
        const xr_object_desc *object = description->objects.items[i];
        for (; object && marks[object->index] == UNSEEN; object = object->parent) {
            marks[object->index] = ON_PATH;
            XR_PUSH(&scratch, path, object);
        }
        /* The climb has come back to an object that it passed. */
        if (object && marks[object->index] == ON_PATH) {
            xr_fail(builder->task, object->parent_name.place, "parent-cycle", "\"%s\" is its own ancestor",
                    object->name);
        }
        while (path.count > 0) {
            object = path.items[--path.count];
            marks[object->index] = IN_ORDER;
            XR_PUSH(builder->task, description->hierarchy, object);
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* A layer without objects is worth a warning only if its name is near to that of another. */
static void resolve_layer(const xr_scene_builder *builder, struct xr_named_layer seen)
{
    const uint64_t *bit = xr_map_get_name(&builder->layers.map, seen.name.text);
    if (bit) {
        *seen.mask |= *bit;
    } else if (!xr_description_silences(builder->description, "empty-layer")) {
        const char *advice = suggest(builder->task, &builder->layers, seen.name.text);
        xr_report(builder->task->diagnostics, *advice ? XRAST_SEVERITY_WARNING : XRAST_SEVERITY_NOTE,
                  seen.name.place, "empty-layer", "no object is on the layer \"%s\"%s", seen.name.text,
                  advice);
    }
}

/* Only a colour in the scene's own file can have been typed as bytes. One that Unity saved is meant, however
 * bright it is. */
static void check_typed_color(const xr_scene_builder *builder, const xr_color_desc *color, const char *name)
{
    if (color->place.source == builder->place.source) {
        xr_check_color(builder->task, color->rgba, name, color->place);
    }
}

static void check_camera(const xr_scene_builder *builder, xr_camera_desc *camera)
{
    xr_task *task = builder->task;
    if (xr_require_positive(task, camera->fov, "fov", camera->places.fov) >= 180) {
        xr_fail(task, camera->places.fov, "out-of-range", "\"fov\" is in degrees, and must be below 180");
    }
    /* Only perspective divides by the distance, so an orthographic view may start at or behind the camera. */
    if (!camera->orthographic) {
        xr_require_positive(task, camera->near_plane, "near", camera->places.near_plane);
    }
    if (camera->near_plane >= camera->far_plane) {
        xr_fail(task, camera->places.far_plane.source ? camera->places.far_plane : camera->places.near_plane,
                "near-beyond-far", "\"near\" (0.3 by default) must be less than \"far\" (1000 by default)");
    }
    camera->clip_normal = xr_vec3_normalize(camera->clip_normal, (xr_vec3){0, 0, 0});
    if (camera->is_oblique && xr_vec3_length(camera->clip_normal) == 0) {
        xr_fail(task, camera->places.clip_plane, "out-of-range",
                "the \"normal\" of a clip plane cannot be zero");
    }
    /* Half floats can hold a background of any brightness. */
    if (!(camera->target ? camera->target->buffers.hdr : builder->description->picture.hdr)) {
        check_typed_color(builder, &camera->background, "background");
    }
}

/* A NULL target is the picture. Returns NULL if no camera draws to it. */
static const xr_camera_desc *first_camera_on(const xr_description *description,
                                             const xr_render_texture_desc *target)
{
    for (size_t i = 0; i < description->cameras.count; i++) {
        if (description->cameras.items[i]->target == target) {
            return description->cameras.items[i];
        }
    }
    return NULL;
}

/* An imported scene may well rely on a script to bring its camera. */
static void add_framing_camera(xr_scene_builder *builder)
{
    const xr_description *description = builder->description;
    xr_camera_desc *camera = xr_describe_camera(builder, NULL, XR_NOWHERE);
    camera->frames_objects = true;
    if (description->saved) {
        camera->clear = description->sky_material ? XR_CLEAR_SKY : XR_CLEAR_COLOR;
        camera->places.clear = description->place;
        xr_report(builder->task->diagnostics, XRAST_SEVERITY_NOTE, description->place, "no-camera",
                  "no active camera draws to the screen, so the picture frames all the objects");
    }
}

/* By default, the first camera on each target clears it, and later ones draw over that. */
static void finish_cameras(xr_scene_builder *builder)
{
    const xr_description *description = builder->description;
    /* Unity's scenes need a camera on the picture. Any other gets one only if it has no camera at all. */
    if (description->saved ? !first_camera_on(description, NULL) : description->cameras.count == 0) {
        add_framing_camera(builder);
    }
    size_t render_passes = description->cameras.count;
    for (size_t i = 0; i < description->cameras.count; i++) {
        xr_camera_desc *camera = description->cameras.items[i];
        render_passes += camera->redraws.count + camera->effects.count;
        check_count(builder, render_passes, MAX_RENDER_PASSES, "cameras, redraws and effects", camera->place);
        for (size_t each = 0; each < camera->redraws.count; each++) {
            xr_redraw_desc *redraw = &camera->redraws.items[each];
            /* URP's features draw only what the camera sees. Its layers are final only now. */
            redraw->layers &= redraw->within_camera_layers ? camera->layers : XR_ALL_LAYERS;
        }
        check_camera(builder, camera);
        camera->first_on_target = first_camera_on(description, camera->target) == camera;
        if (!camera->places.clear.source) {
            camera->clear = camera->first_on_target ? XR_CLEAR_COLOR : XR_CLEAR_NONE;
        }
    }
}

static void check_lighting(const xr_scene_builder *builder)
{
    const xr_description *description = builder->description;
    check_typed_color(builder, &description->ambient, "ambient");
    check_typed_color(builder, &description->ambient_horizon, "horizon");
    check_typed_color(builder, &description->ambient_bottom, "bottom");
    check_typed_color(builder, &description->fog.color, "color");
    check_typed_color(builder, &description->sky_top, "top");
    check_typed_color(builder, &description->sky_horizon, "horizon");
    check_typed_color(builder, &description->sky_bottom, "bottom");
    for (size_t i = 0; i < description->lights.count; i++) {
        check_typed_color(builder, &description->lights.items[i]->color, "color");
    }
}

void xr_describe_finish(xr_scene_builder *builder)
{
    check_buffers(builder->task, &builder->description->picture);
    resolve_parents(builder);
    order_hierarchy(builder);
    for (size_t i = 0; i < builder->seen_layers.count; i++) {
        resolve_layer(builder, builder->seen_layers.items[i]);
    }
    finish_cameras(builder);
    check_lighting(builder);
}

/* The public builder: copies a C program's structures into a description, checking what JSON's grammar would
 * have checked.
 *
 * In those structures zero means "the default", so that a caller can leave members out. Each string and array
 * is copied into the builder's arena, which the scene takes over when it is built. A call that fails may
 * leave the description half changed, so the builder refuses every call after it. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "core/texture/texture.h"
#include "scene/builder.h"

struct xrast_builder {
    xr_arena *arena; /* NULL once it has been handed over. */
    xr_scene_builder inner;
    bool has_failed;
};

/* Checks. */

static void require_finite(xr_task *task, const double *numbers, size_t count, const char *name,
                           xr_place place)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            xr_fail(task, place, "out-of-range", "\"%s\" must be finite", name);
        }
    }
}

static bool is_all_zeros(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] != 0) {
            return false;
        }
    }
    return true;
}

static const void *require_given(xr_task *task, const void *pointer, const char *name)
{
    xr_abandon_unless(task, xr_require(pointer, name, task->diagnostics));
    return pointer;
}

/* Small things. Having no lines, they are all placed at the scene's path. */

static xr_placed_text copy_text(xr_task *task, const char *text, xr_place place)
{
    return text ? (xr_placed_text){xr_string_copy(task, text), place} : (xr_placed_text){0};
}

static xr_placed_text text_of(const xr_scene_builder *builder, const char *text)
{
    return copy_text(builder->task, text, builder->place);
}

/* The given number, which must be above 0; or `usual` if it was left at 0. */
static double positive_or(const xr_scene_builder *builder, double given, const char *name, double usual)
{
    require_finite(builder->task, &given, 1, name, builder->place);
    return given == 0 ? usual : xr_require_positive(builder->task, given, name, builder->place);
}

/* Keeps the default if there is no text. One or two numbers would make a valid vector, but no colour. */
static void take_color(const xr_scene_builder *builder, const char *text, const char *name,
                       xr_color_desc *color)
{
    xr_task *task = builder->task;
    if (!text) {
        return;
    }
    const xr_value_desc value = xr_parse_value(task, text_of(builder, text), name);
    if (value.form != XR_FORM_TEXT && value.count < 3) {
        xr_fail(task, builder->place, "bad-color", "\"%s\" needs three or four numbers", name);
    }
    xr_value_vector(task, &value, name, color->rgba);
    color->place = builder->place;
}

static xr_vec3 vec3_of(xr_task *task, const double v[3], const char *name, xr_place place)
{
    require_finite(task, v, 3, name, place);
    return (xr_vec3){v[0], v[1], v[2]};
}

xr_transform xr_transform_from_public(xr_task *task, const xrast_transform *given, xr_place place)
{
    const double *q = given->quaternion;
    if (!is_all_zeros(given->rotation, 3) + !is_all_zeros(q, 4) + (given->look_at != NULL) > 1) {
        xr_fail(task, place, "conflicting-keys", "give only one of rotation, quaternion and look_at");
    }
    xr_transform transform = xr_transform_default();
    transform.parts[XR_TRANSFORM_POSITION] = vec3_of(task, given->position, "position", place);
    transform.parts[XR_TRANSFORM_ROTATION] = vec3_of(task, given->rotation, "rotation", place);
    if (!is_all_zeros(given->scale, 3)) {
        transform.parts[XR_TRANSFORM_SCALE] = vec3_of(task, given->scale, "scale", place);
    }
    if (given->look_at) {
        transform.parts[XR_TRANSFORM_LOOK_AT] = vec3_of(task, given->look_at, "look_at", place);
        transform.orientation = XR_ORIENTATION_LOOK_AT;
    } else if (!is_all_zeros(q, 4)) {
        require_finite(task, q, 4, "quaternion", place);
        transform.quaternion = xr_quat_normalize((xr_quat){q[0], q[1], q[2], q[3]});
        transform.orientation = XR_ORIENTATION_QUATERNION;
    }
    return transform;
}

/* Properties. */

static xr_value_desc value_of_floats(xr_task *task, const xrast_property *given, xr_place place)
{
    enum { MOST_NUMBERS = 1 << 23 };
    if (given->count == 0 || given->count > MOST_NUMBERS) {
        xr_fail(task, place, "out-of-range", "the count of \"%s\" must be from 1 to %d", given->name,
                MOST_NUMBERS);
    }
    double *numbers = XR_NEW_ARRAY(task, double, given->count);
    for (size_t i = 0; i < given->count; i++) {
        numbers[i] = given->numbers[i];
    }
    return (xr_value_desc){.form = given->count == 1 ? XR_FORM_NUMBER : XR_FORM_LIST,
                           .count = (uint32_t)given->count,
                           .numbers = numbers,
                           .place = place};
}

/* The texture stays the caller's. The public sampler has one enum for the wraps of both axes. */
static xr_value_desc value_of_texture(xr_task *task, const xrast_property *given, xr_place place)
{
    const xrast_sampler sampler = given->sampler ? *given->sampler : xrast_sampler_default();
    if ((unsigned)sampler.filter > XRAST_FILTER_TRILINEAR || (unsigned)sampler.wrap >= XR_WRAP_COUNT) {
        xr_fail(task, place, "out-of-range", "the sampler of \"%s\" has no such filter or wrap", given->name);
    }
    xr_texture_desc *texture = xr_texture_desc_create(task, (xr_placed_text){0});
    texture->made = given->texture;
    texture->filter = sampler.filter;
    texture->has_wrap = true;
    texture->wrap_u = xr_wrap_u(sampler.wrap);
    texture->wrap_v = xr_wrap_v(sampler.wrap);
    return (xr_value_desc){.form = XR_FORM_TEXTURE, .texture = texture, .place = place};
}

xr_property_desc xr_property_from_public(xr_task *task, const xrast_property *given, xr_place place)
{
    xr_property_desc property = {.name = copy_text(task, require_given(task, given->name, "name"), place)};
    if ((given->text != NULL) + (given->numbers != NULL) + (given->texture != NULL) != 1) {
        xr_fail(task, place, "value-type", "give \"%s\" one of text, numbers and texture", given->name);
    }
    property.value = given->text      ? xr_parse_value(task, copy_text(task, given->text, place), given->name)
                     : given->numbers ? value_of_floats(task, given, place)
                                      : value_of_texture(task, given, place);
    return property;
}

static xr_property_descs properties_of(const xr_scene_builder *builder, const xrast_property *given,
                                       size_t count)
{
    xr_task *task = builder->task;
    xr_property_descs properties = {0};
    for (size_t i = 0; i < count; i++) {
        require_given(task, given, "properties");
        XR_PUSH(task, properties, xr_property_from_public(task, &given[i], builder->place));
    }
    return properties;
}

static xr_material_uses materials_named(const xr_scene_builder *builder, const char *const *names,
                                        size_t count)
{
    const xr_material_uses uses = xr_material_uses_create(builder->task, count);
    for (size_t i = 0; i < count; i++) {
        require_given(builder->task, names, "materials");
        const xr_placed_text name = text_of(builder, require_given(builder->task, names[i], "material"));
        uses.items[i].material = xr_describe_find(builder, &builder->materials, name, "material");
    }
    return uses;
}

/* The things of a scene. A member of a desc that is zero keeps the default. */

static int32_t side_or(const xr_scene_builder *builder, int32_t given, int32_t usual)
{
    if (given < 0 || given > XRAST_MAX_SIDE) {
        xr_fail(builder->task, builder->place, "out-of-range",
                "a side of the picture must be from 1 to %d, not %d", XRAST_MAX_SIDE, given);
    }
    return given ? given : usual;
}

static void start(xr_scene_builder *builder, const xrast_builder_desc *desc)
{
    xr_task *task = builder->task;
    xr_description *description = XR_NEW(task, xr_description);
    *builder = xr_describe_start(task, description,
                                 xr_place_in_file(task, desc->path ? desc->path : "<scene>"), NULL);
    xr_buffers_desc *picture = &description->picture;
    picture->width = side_or(builder, desc->width, picture->width);
    picture->height = side_or(builder, desc->height, picture->height);
    picture->samples = desc->samples ? desc->samples : picture->samples;
    picture->depth_bits = desc->depth_bits ? desc->depth_bits : picture->depth_bits;
    picture->hdr = desc->hdr;
    require_finite(task, &desc->time, 1, "time", builder->place);
    description->time = desc->time;
    description->direct3d = desc->direct3d;
    description->linear = desc->linear;
    take_color(builder, desc->ambient, "ambient", &description->ambient);
    description->globals = properties_of(builder, desc->globals, desc->global_count);
    xr_add_words(task, &description->keywords, (xr_placed_text){desc->keywords, builder->place});
}

/* A copy of the name, which nothing in the table may have yet. */
static xr_placed_text new_name(const xr_scene_builder *builder, const xr_name_table *table, const char *name,
                               const char *kind)
{
    if (xr_map_get_name(&table->map, require_given(builder->task, name, "name"))) {
        xr_fail(builder->task, builder->place, "duplicate-name", "the scene has a %s named \"%s\" already",
                kind, name);
    }
    return text_of(builder, name);
}

/* Making a mesh and destroying it again has the rasterizer check the desc, with its usual messages. The copy
 * is packed, with no gaps between its vertices. */
static void add_mesh(xr_scene_builder *builder, const char *name, const xrast_mesh_desc *given)
{
    xr_task *task = builder->task;
    const xr_placed_text placed = new_name(builder, &builder->models, name, "mesh");
    xrast_mesh *checked = xrast_mesh_create(given, task->diagnostics);
    xr_abandon_unless(task, checked != NULL);
    xrast_mesh_destroy(checked);
    xrast_mesh_desc mesh = *given;
    for (size_t i = 0; i < XRAST_MAX_ATTRIBUTES; i++) {
        const xrast_attribute_data from = given->attributes[i];
        const size_t size = from.components * sizeof(float);
        const size_t stride = given->strides[i] ? given->strides[i] : size;
        float *to = from.values ? xr_alloc(task, mesh.vertex_count, size) : NULL;
        for (size_t vertex = 0; to && vertex < mesh.vertex_count; vertex++) {
            memcpy(to + vertex * from.components, (const char *)from.values + vertex * stride, size);
        }
        mesh.attributes[i].values = to;
        mesh.strides[i] = 0;
    }
    /* The caller may count indices or triangles or, without indices, neither. The copy gives both counts. */
    const size_t counted = mesh.index_count ? mesh.index_count : 3 * mesh.triangle_count;
    mesh.index_count = counted || mesh.indices ? counted : mesh.vertex_count;
    mesh.triangle_count = mesh.topology == XRAST_TOPOLOGY_TRIANGLES ? mesh.index_count / 3 : 0;
    mesh.indices = mesh.indices ? xr_copy(task, mesh.indices, mesh.index_count * sizeof *mesh.indices) : NULL;
    xr_describe_new_model(builder, XR_MODEL_INLINE, placed)->mesh = mesh;
}

static void add_material(xr_scene_builder *builder, const xrast_material_desc *desc)
{
    xr_task *task = builder->task;
    const char *name = new_name(builder, &builder->materials, desc->name, "material").text;
    xr_material_desc *material = xr_describe_material(builder, name, false, builder->place);
    if (desc->shader || desc->shader_text) {
        /* Source text without a path is called "<NAME>" in diagnostics. */
        material->shader = text_of(builder, desc->shader ? desc->shader : xr_format(task, "<%s>", name));
        material->shader_text = text_of(builder, desc->shader_text).text;
    }
    if (desc->queue) {
        material->queue =
            xr_queue_of_value(task, xr_parse_value(task, text_of(builder, desc->queue), "queue"));
    }
    material->state = text_of(builder, desc->state);
    xr_add_words(task, &material->keywords, (xr_placed_text){desc->keywords, builder->place});
    material->properties = properties_of(builder, desc->properties, desc->property_count);
}

void xr_add_public_object(xr_scene_builder *builder, const xrast_object_desc *desc)
{
    xr_task *task = builder->task;
    const xr_model_desc *model = desc->mesh ? xr_describe_model(builder, text_of(builder, desc->mesh)) : NULL;
    xr_object_desc *object = xr_describe_object(builder, model, text_of(builder, desc->name).text,
                                                text_of(builder, desc->layer).text, builder->place);
    object->node.rest = xr_transform_from_public(task, &desc->transform, builder->place);
    object->parent_name = text_of(builder, desc->parent);
    if (desc->material && desc->material_count > 0) {
        xr_fail(task, builder->place, "conflicting-keys", "give \"%s\" a material or materials, not both",
                object->name);
    }
    object->materials = desc->material ? materials_named(builder, &desc->material, 1)
                                       : materials_named(builder, desc->materials, desc->material_count);
    object->overlays = materials_named(builder, &desc->overlay, desc->overlay != NULL);
    object->properties = properties_of(builder, desc->properties, desc->property_count);
    object->fit = positive_or(builder, desc->fit, "fit", 0);
    if (!model &&
        (object->materials.count || object->overlays.count || object->properties.count || object->fit > 0)) {
        xr_fail(task, builder->place, "missing-key", "\"%s\" needs a mesh", object->name);
    }
}

/* The main light has no place until a directional one has been given for it. */
static void add_light(xr_scene_builder *builder, const xrast_light_desc *desc)
{
    xr_light_desc *light = builder->description->lights.items[0];
    if (desc->point || light->place.source) {
        light = xr_describe_light(builder, builder->place);
    }
    light->place = builder->place;
    light->type = desc->point ? XR_LIGHT_POINT : XR_LIGHT_DIRECTIONAL;
    light->node.rest = xr_transform_from_public(builder->task, &desc->transform, builder->place);
    take_color(builder, desc->color, "color", &light->color);
    light->intensity = positive_or(builder, desc->intensity, "intensity", light->intensity);
    light->range = positive_or(builder, desc->range, "range", light->range);
}

static void take_lens(const xr_scene_builder *builder, const xrast_camera_desc *desc, xr_camera_desc *camera)
{
    /* An orthographic camera's near plane may be negative, so its sign is checked when the scene is
     * finished. */
    require_finite(builder->task, &desc->near_plane, 1, "near", builder->place);
    camera->orthographic = desc->orthographic_size != 0;
    camera->orthographic_size =
        positive_or(builder, desc->orthographic_size, "orthographic_size", camera->orthographic_size);
    camera->fov = positive_or(builder, desc->fov, "fov", camera->fov);
    camera->near_plane = desc->near_plane != 0 ? desc->near_plane : camera->near_plane;
    camera->far_plane = positive_or(builder, desc->far_plane, "far", camera->far_plane);
    camera->places.fov = camera->places.near_plane = builder->place;
}

static void take_output(xr_scene_builder *builder, const xrast_camera_desc *desc, xr_camera_desc *camera)
{
    static const xr_clear_mode modes[] = {[XRAST_CAMERA_CLEAR_COLOR] = XR_CLEAR_COLOR,
                                          [XRAST_CAMERA_CLEAR_DEPTH] = XR_CLEAR_DEPTH,
                                          [XRAST_CAMERA_CLEAR_NONE] = XR_CLEAR_NONE,
                                          [XRAST_CAMERA_CLEAR_SKY] = XR_CLEAR_SKY};
    if ((unsigned)desc->clear >= XR_COUNT(modes)) {
        xr_fail(builder->task, builder->place, "out-of-range", "\"clear\" is no xrast_camera_clear");
    }
    camera->clear = modes[desc->clear];
    /* Without a place, finishing chooses how the camera clears. */
    camera->places.clear = desc->clear == XRAST_CAMERA_CLEAR_DEFAULT ? XR_NOWHERE : builder->place;
    take_color(builder, desc->background, "background", &camera->background);
    if (!is_all_zeros(desc->viewport, XR_COUNT(desc->viewport))) {
        require_finite(builder->task, desc->viewport, XR_COUNT(desc->viewport), "viewport", builder->place);
        memcpy(camera->viewport, desc->viewport, sizeof camera->viewport);
    }
    if (desc->target) {
        const char *name = text_of(builder, desc->target).text;
        camera->target =
            xr_describe_render_texture(builder, name, xr_describe_buffers(builder, name, builder->place));
    }
}

xr_camera_desc *xr_add_public_camera(xr_scene_builder *builder, const xrast_camera_desc *desc)
{
    xr_camera_desc *camera = xr_describe_camera(builder, text_of(builder, desc->name).text, builder->place);
    camera->node.rest = xr_transform_from_public(builder->task, &desc->transform, builder->place);
    take_lens(builder, desc, camera);
    take_output(builder, desc, camera);
    camera->layers = desc->layer_count > 0 ? 0 : XR_ALL_LAYERS;
    for (size_t i = 0; i < desc->layer_count; i++) {
        require_given(builder->task, desc->layers, "layers");
        const char *layer = require_given(builder->task, desc->layers[i], "layer");
        xr_describe_seen_layer(builder, &camera->layers, text_of(builder, layer));
    }
    if (desc->replacement) {
        const char *tag = text_of(builder, desc->replacement_tag).text;
        camera->replacement = (xr_replacement_desc){
            .place = builder->place, .shader = text_of(builder, desc->replacement), .tag = tag ? tag : ""};
    }
    camera->effects = materials_named(builder, desc->effects, desc->effect_count);
    return camera;
}

/* The public calls. Each is a task of its own in the builder's arena. */

typedef enum call_kind { START, ADD_MESH, ADD_MATERIAL, ADD_OBJECT, ADD_CAMERA, ADD_LIGHT, FINISH } call_kind;

typedef struct call {
    xrast_builder *builder;
    call_kind kind;
    const void *desc;
    const char *const *texts; /* A mesh's name, or the arguments of --set. */
    size_t count;
} call;

static void run_call(xr_task *task, void *data)
{
    const call *asked = data;
    xr_scene_builder *builder = &asked->builder->inner;
    const void *desc = asked->kind == FINISH ? NULL : require_given(task, asked->desc, "desc");
    /* The task of the call before this one has ended. */
    builder->task = task;
    switch (asked->kind) {
    case START: start(builder, desc); break;
    case ADD_MESH: add_mesh(builder, *asked->texts, desc); break;
    case ADD_MATERIAL: add_material(builder, desc); break;
    case ADD_OBJECT: xr_add_public_object(builder, desc); break;
    case ADD_CAMERA: xr_add_public_camera(builder, desc); break;
    case ADD_LIGHT: add_light(builder, desc); break;
    case FINISH:
        xr_describe_finish(builder);
        xr_description_set(task, builder->description, asked->texts, asked->count);
        break;
    }
}

static bool run(call asked, xrast_diagnostics *diagnostics)
{
    xrast_builder *builder = asked.builder;
    if (!xr_require(builder, "builder", diagnostics)) {
        return false;
    }
    if (builder->has_failed || !builder->arena) {
        return XR_REFUSE(diagnostics, "bad-builder", "%s",
                         builder->has_failed ? "an earlier call on this builder failed"
                                             : "this builder's scene has been built already");
    }
    builder->has_failed = !xr_task_run(builder->arena, diagnostics, run_call, &asked);
    return !builder->has_failed;
}

xrast_builder *xrast_builder_create(const xrast_builder_desc *desc, xrast_diagnostics *diagnostics)
{
    xrast_builder *builder = xr_allocated(xr_calloc(1, sizeof *builder), diagnostics);
    if (!builder) {
        return NULL;
    }
    builder->arena = xr_arena_create(diagnostics);
    if (!builder->arena ||
        !run((call){builder, START, .desc = desc ? desc : &(xrast_builder_desc){0}}, diagnostics)) {
        xrast_builder_destroy(builder);
        return NULL;
    }
    return builder;
}

void xrast_builder_destroy(xrast_builder *builder)
{
    if (builder) {
        xr_arena_destroy(builder->arena);
        xr_free(builder);
    }
}

bool xrast_builder_add_mesh(xrast_builder *builder, const char *name, const xrast_mesh_desc *desc,
                            xrast_diagnostics *diagnostics)
{
    return run((call){builder, ADD_MESH, desc, &name, 1}, diagnostics);
}

bool xrast_builder_add_material(xrast_builder *builder, const xrast_material_desc *desc,
                                xrast_diagnostics *diagnostics)
{
    return run((call){builder, ADD_MATERIAL, .desc = desc}, diagnostics);
}

bool xrast_builder_add_object(xrast_builder *builder, const xrast_object_desc *desc,
                              xrast_diagnostics *diagnostics)
{
    return run((call){builder, ADD_OBJECT, .desc = desc}, diagnostics);
}

bool xrast_builder_add_camera(xrast_builder *builder, const xrast_camera_desc *desc,
                              xrast_diagnostics *diagnostics)
{
    return run((call){builder, ADD_CAMERA, .desc = desc}, diagnostics);
}

bool xrast_builder_add_light(xrast_builder *builder, const xrast_light_desc *desc,
                             xrast_diagnostics *diagnostics)
{
    return run((call){builder, ADD_LIGHT, .desc = desc}, diagnostics);
}

const xr_description *xr_public_builder_take(xrast_builder *builder, const char *const *arguments,
                                             size_t count, xr_arena **arena, xrast_diagnostics *diagnostics)
{
    if (!run((call){builder, FINISH, NULL, arguments, count}, diagnostics)) {
        return NULL;
    }
    *arena = builder->arena;
    builder->arena = NULL;
    return builder->inner.description;
}

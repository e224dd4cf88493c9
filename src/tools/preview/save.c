/* Writes a preview's description as a scene file, laid out for a person to edit. It has the members that
 * describe.c fills, less those that are at their defaults. It is no writer for any description: it relies on
 * a preview having, for example, one material to an object and no keyframes. The file must draw the same
 * picture as the preview. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/json_writer.h"
#include "base/path.h"
#include "base/trig.h"
#include "tools/preview/preview.h"

typedef struct writer {
    xr_json_writer json;
    const xr_preview *preview;
    const char *scene_path;
} writer;

/* Paths. */

/* Only the folders are resolved, so a file that is a link keeps its name. */
static const char *path_from(xr_task *task, const char *scene_path, const char *path)
{
    const char *from = xr_path_resolve(task, xr_path_folder(task, scene_path));
    const char *way = xr_path_between(task, from, xr_path_resolve(task, xr_path_folder(task, path)));
    return xr_path_in(task, strcmp(way, ".") == 0 ? "" : way, xr_path_name(path));
}

/* The names of stock shaders and of meshes have no dot, and stay as they are. */
static void put_name_or_path(writer *w, const char *key, const char *text)
{
    const bool moves = w->scene_path && strchr(text, '.');
    xr_json_put_string(&w->json, key, moves ? path_from(w->json.task, w->scene_path, text) : text);
}

/* Small things. */

/* Starts an object that is written on one line. */
static void begin_line(xr_json_writer *json, const char *key)
{
    xr_json_begin_object(json, key);
    xr_json_one_line(json);
}

static void put_hex_color(xr_json_writer *json, const char *key, const double rgba[4])
{
    xr_json_put_string(json, key,
                       xr_format(json->task, "#%02x%02x%02x", (unsigned)rint(255 * rgba[0]),
                                 (unsigned)rint(255 * rgba[1]), (unsigned)rint(255 * rgba[2])));
}

/* Writes the parts that are not at their defaults. No preview has a quaternion, or looks at the origin. */
static void put_transform(xr_json_writer *json, const xr_transform *transform)
{
    static const char *const keys[XR_TRANSFORM_PART_COUNT] = {"position", "rotation", "scale", "look_at"};
    const xr_transform usual = xr_transform_default();
    for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
        const xr_vec3 v = transform->parts[part];
        if (xr_vec3_length(xr_vec3_subtract(v, usual.parts[part])) > 0) {
            xr_json_put_doubles(json, keys[part], (const double[]){v.x, v.y, v.z}, 3);
        }
    }
}

/* A colour or a texture. */
static void put_property(xr_json_writer *json, const xr_property_desc *property)
{
    const char *name = property->name.text;
    if (property->value.form == XR_FORM_COLOR) {
        put_hex_color(json, name, property->value.numbers);
        return;
    }
    const xr_texture_desc *texture = property->value.texture;
    if (texture->scale[0] == 1 && texture->scale[1] == 1) {
        xr_json_put_string(json, name, texture->files.items->text);
        return;
    }
    xr_json_begin_object(json, name);
    xr_json_put_string(json, "file", texture->files.items->text);
    xr_json_put_doubles(json, "scale", texture->scale, XR_COUNT(texture->scale));
    xr_json_end_object(json);
}

/* The parts of a scene. */

/* A project may apply a light's intensity after its colour is decoded, and a scene file has no key for that.
 * The preview's light is white, so an intensity that is encoded as sRGB comes to the same. */
static double saved_intensity(const xrast_scene *scene)
{
    const double intensity = scene->given->lights.items[0]->intensity;
    const bool differs =
        scene->linear && scene->given->linear_intensity && scene->pipeline != XR_PIPELINE_URP;
    return differs ? xr_linear_to_srgb(intensity) : intensity;
}

static void put_settings(xr_json_writer *json, const xrast_scene *scene)
{
    const xr_description *description = scene->given;
    xr_json_put_integer(json, "version", 1);
    xr_json_put_integer(json, "width", description->picture.width);
    xr_json_put_integer(json, "height", description->picture.height);
    xr_json_put_double(json, "time", description->time);
    if (description->direct3d) {
        xr_json_put_string(json, "graphics_api", "direct3d");
    }
    if (description->linear) {
        xr_json_put_string(json, "color_space", "linear");
    }
    if (description->pipeline != XR_PIPELINE_CHOICE_BY_SHADERS) {
        xr_json_put_string(json, "pipeline",
                           description->pipeline == XR_PIPELINE_CHOICE_URP ? "urp" : "builtin");
    }
    if (description->sky_material) {
        begin_line(json, "sky");
        xr_json_put_string(json, "material", description->sky_material->name);
        xr_json_end_object(json);
    }
    xr_json_put_doubles(json, "ambient", description->ambient.rgba, 3);
    begin_line(json, "light");
    put_transform(json, &description->lights.items[0]->node.rest);
    xr_json_put_double(json, "intensity", saved_intensity(scene));
    xr_json_end_object(json);
}

static void put_camera(writer *w, const xr_camera_desc *camera)
{
    xr_json_writer *json = &w->json;
    begin_line(json, NULL);
    put_transform(json, &camera->node.rest);
    xr_json_put_double(json, "fov", camera->fov);
    xr_json_put_double(json, "near", camera->near_plane);
    xr_json_put_double(json, "far", camera->far_plane);
    if (camera->clear == XR_CLEAR_SKY) {
        xr_json_put_string(json, "clear", "sky");
    }
    if (camera->background.place.source) {
        put_hex_color(json, "background", camera->background.rgba);
    }
    if (camera->depth_mode == XR_DEPTH_PREPASS) {
        xr_json_put_string(json, "depth_texture", "prepass");
    }
    if (camera->effects.count > 0) {
        xr_json_begin_array(json, "effects");
        xr_json_put_string(json, NULL, camera->effects.items->material->name);
        xr_json_end_array(json);
    }
    if (camera->replacement.shader.text) {
        xr_json_begin_object(json, "replacement");
        put_name_or_path(w, "shader", camera->replacement.shader.text);
        xr_json_put_string(json, "tag", camera->replacement.tag);
        xr_json_end_object(json);
    }
    xr_json_end_object(json);
}

/* A saved material is written as the path of its .mat file. The description does not keep that path, so it
 * comes from the preview: the subject is the first material, and the other two go by their names. */
static void put_material(writer *w, const xr_material_desc *material)
{
    xr_json_writer *json = &w->json;
    if (material->saved) {
        const char *partner =
            strcmp(material->name, "wall") == 0 ? w->preview->wall.path : w->preview->mask.path;
        put_name_or_path(w, material->name, material->index == 0 ? w->preview->subject.path : partner);
        return;
    }
    begin_line(json, material->name);
    put_name_or_path(w, "shader", material->shader.text);
    if (material->queue.number >= 0) {
        xr_json_put_integer(json, "queue", material->queue.number);
    }
    if (material->state.text) {
        xr_json_put_string(json, "state", material->state.text);
    }
    xr_json_begin_object(json, "properties");
    for (size_t i = 0; i < material->properties.count; i++) {
        put_property(json, &material->properties.items[i]);
    }
    xr_json_end_object(json);
    xr_json_end_object(json);
}

static void put_object(writer *w, const xr_object_desc *object)
{
    xr_json_writer *json = &w->json;
    begin_line(json, NULL);
    xr_json_put_string(json, "name", object->name);
    if (object->model) {
        put_name_or_path(w, "mesh", object->model->name.text);
    }
    if (object->materials.count > 0) {
        xr_json_put_string(json, "material", object->materials.items->material->name);
    }
    if (object->fit > 0) {
        xr_json_put_double(json, "fit", object->fit);
    }
    put_transform(json, &object->node.rest);
    xr_json_end_object(json);
}

/* A prefab's own objects are left to the entry that names it. */
static void put_objects(writer *w, const xr_description *description)
{
    const char *prefab = w->preview->prefab;
    xr_json_begin_array(&w->json, "objects");
    for (size_t i = 0; i < (prefab ? 1 : description->objects.count); i++) {
        put_object(w, description->objects.items[i]);
    }
    if (prefab) {
        begin_line(&w->json, NULL);
        put_name_or_path(w, "prefab", prefab);
        xr_json_put_string(&w->json, "parent", description->objects.items[0]->name);
        xr_json_end_object(&w->json);
    }
    xr_json_end_array(&w->json);
}

static void put_rows(xr_json_writer *json, const char *key, const xrast_mesh_desc *mesh,
                     xrast_attribute attribute)
{
    const xrast_attribute_data data = mesh->attributes[attribute];
    if (data.values) {
        xr_json_begin_array(json, key);
        xr_json_one_line(json);
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            xr_json_put_floats(json, NULL, data.values + i * data.components, data.components);
        }
        xr_json_end_array(json);
    }
}

/* A preview has at most one mesh of its own. */
static void put_mesh(xr_json_writer *json, const xr_model_desc *model)
{
    const xrast_mesh_desc *mesh = &model->mesh;
    xr_json_begin_object(json, "meshes");
    xr_json_begin_object(json, model->name.text);
    put_rows(json, "positions", mesh, XRAST_ATTRIBUTE_POSITION);
    put_rows(json, "normals", mesh, XRAST_ATTRIBUTE_NORMAL);
    put_rows(json, "uvs", mesh, XRAST_ATTRIBUTE_TEXCOORD0);
    put_rows(json, "uvs2", mesh, XRAST_ATTRIBUTE_TEXCOORD1);
    xr_json_begin_array(json, "indices");
    xr_json_one_line(json);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        xr_json_put_integer(json, NULL, mesh->indices[i]);
    }
    xr_json_end_array(json);
    xr_json_end_object(json);
    xr_json_end_object(json);
}

const char *xr_preview_json(xr_task *task, const xr_preview *preview, const xrast_scene *scene,
                            const char *scene_path)
{
    const xr_description *description = scene->given;
    writer w = {.json.task = task, .preview = preview, .scene_path = scene_path};
    xr_json_begin_object(&w.json, NULL);
    put_settings(&w.json, scene);
    /* A lone model has its own materials, and the camera that a scene gets by default. */
    if (!description->cameras.items[0]->frames_objects) {
        xr_json_begin_array(&w.json, "cameras");
        for (size_t i = 0; i < description->cameras.count; i++) {
            put_camera(&w, description->cameras.items[i]);
        }
        xr_json_end_array(&w.json);
        xr_json_begin_object(&w.json, "materials");
        for (size_t i = 0; i < description->materials.count; i++) {
            put_material(&w, description->materials.items[i]);
        }
        xr_json_end_object(&w.json);
    }
    put_objects(&w, description);
    for (size_t i = 0; i < description->models.count; i++) {
        if (description->models.items[i]->kind == XR_MODEL_INLINE) {
            put_mesh(&w.json, description->models.items[i]);
        }
    }
    xr_json_end_object(&w.json);
    return w.json.text.items;
}

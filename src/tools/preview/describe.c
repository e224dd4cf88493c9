/* Describes the scene of a preview: a figure whose left half is behind a wall, on a floor.
 *
 * Nothing touches anything else unless that is the point, so
 * no pixel depends on which of two surfaces came first. */
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "tools/preview/preview.h"
#include "unity/project/project.h"

/* What diagnostics call the scene. It is in the working folder, so paths appear as the user gave them. */
#define PREVIEW_PATH "<preview>"

/* The height that the camera looks at, and how steeply it looks down. The picture holds the figure from the
 * thighs up, since a whole one is too thin to show much of a shader. */
#define FOCUS 1.4
enum { PITCH = 16 };

typedef struct stage {
    xr_task *task;
    xr_scene_builder builder;
    const xr_preview *preview;
    xr_place place;
} stage;

static xr_placed_text placed(const stage *s, const char *text)
{
    return (xr_placed_text){text, text ? s->place : XR_NOWHERE};
}

static void set_color(const stage *s, xr_color_desc *color, const char *hex)
{
    xr_parse_color(s->task, placed(s, hex), "color", color->rgba);
    color->place = s->place;
}

/* Materials. */

static void add_property(const stage *s, xr_material_desc *material, const char *name, xr_value_desc value)
{
    XR_PUSH(s->task, material->properties, (xr_property_desc){.name = placed(s, name), .value = value});
}

static void add_texture(const stage *s, xr_material_desc *material, const char *property, const char *stock,
                        double across, double up)
{
    if (!property || material->saved || s->preview->shape == XR_SHAPE_PROBE) {
        return;
    }
    xr_texture_desc *texture = xr_texture_desc_create(s->task);
    XR_PUSH(s->task, texture->files, placed(s, stock));
    texture->scale[0] = across;
    texture->scale[1] = up;
    add_property(s, material, property,
                 (xr_value_desc){.form = XR_FORM_TEXTURE, .texture = texture, .place = s->place});
}

static xr_material_desc *add_users_material(stage *s, const char *name, const xr_preview_shader *shader)
{
    xr_material_desc *material = xr_describe_material(&s->builder, name, false, s->place);
    if (xr_path_has_extension(shader->path, ".mat")) {
        xr_describe_saved_material(&s->builder, (xr_placed_text){.text = shader->path}, material);
    } else {
        material->shader = placed(s, shader->path);
    }
    return material;
}

static xr_material_desc *add_lit_material(stage *s, const char *name, int32_t queue, const char *state)
{
    xr_material_desc *material = xr_describe_material(&s->builder, name, false, s->place);
    material->queue = (xr_queue_desc){.number = queue, .place = s->place};
    material->state = placed(s, state);
    return material;
}

/* A sky may have a texture for each side, or a cube map. */
static void add_sky_textures(const stage *s, xr_material_desc *material, const xr_shader *shader)
{
    for (size_t i = 0; i < shader->properties.count; i++) {
        const xr_property *property = &shader->properties.items[i];
        if (property->type == XR_PROPERTY_TEXTURE_CUBE || xr_preview_takes_picture(property, NULL)) {
            add_texture(s, material, property->name, "pattern", 1, 1);
        }
    }
}

static const xr_material_desc *add_subject(stage *s)
{
    static const char *const pictures[] = {[XR_SHAPE_FIGURE] = "pattern",
                                           [XR_SHAPE_SPRITE] = "sprite",
                                           [XR_SHAPE_TEXT] = "letters",
                                           [XR_SHAPE_DISTANCE_TEXT] = "letterDistances"};
    const xr_preview *preview = s->preview;
    xr_material_desc *material = add_users_material(s, "subject", &preview->subject);
    if (preview->shape == XR_SHAPE_SKY) {
        add_sky_textures(s, material, preview->subject.shader);
    } else if (preview->shape != XR_SHAPE_SCREEN) {
        add_texture(s, material, preview->subject.main_texture, pictures[preview->shape], 1, 1);
    }
    return material;
}

/* Meshes. */

static const float *copy_floats(const stage *s, const float *values, size_t size)
{
    return xr_copy(s->task, values, size);
}

/* TextMesh Pro gives its shaders the size of a texel of the atlas, in the second UV set or, in later
 * versions, in the first set's w. */
static const char *add_text_mesh(stage *s)
{
    static const float texel = 0.01F;
    static const float positions[] = {-0.5F, -0.5F, 0, -0.5F, 0.5F, 0, 0.5F, 0.5F, 0, 0.5F, -0.5F, 0};
    static const float normals[] = {0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const float uvs[] = {0, 0, 0, texel, 0, 1, 0, texel, 1, 1, 0, texel, 1, 0, 0, texel};
    const float sizes[] = {0, texel, 0, texel, 0, texel, 0, texel};
    const xrast_mesh_desc mesh = {
        .vertex_count = 4,
        .attributes = {[XRAST_ATTRIBUTE_POSITION] = {positions, 3},
                       [XRAST_ATTRIBUTE_NORMAL] = {normals, 3},
                       [XRAST_ATTRIBUTE_TEXCOORD0] = {copy_floats(s, uvs, sizeof uvs), 4},
                       [XRAST_ATTRIBUTE_TEXCOORD1] = {copy_floats(s, sizes, sizeof sizes), 2}},
        .triangle_count = 2,
        .indices = indices};
    xr_describe_mesh(&s->builder, placed(s, "text"), &mesh);
    return "text";
}

/* Objects. */

typedef struct pose {
    xr_vec3 position, rotation, scale;
} pose;

static xr_object_desc *add_object(stage *s, const char *name, const char *mesh,
                                  const xr_material_desc *material, pose where)
{
    const bool is_probe = s->preview->shape == XR_SHAPE_PROBE;
    const xr_model_desc *model = xr_describe_model(&s->builder, placed(s, is_probe ? "quad" : mesh));
    xr_object_desc *object = xr_describe_object(&s->builder, model, name, NULL, s->place);
    object->node.rest.parts[XR_TRANSFORM_POSITION] = where.position;
    object->node.rest.parts[XR_TRANSFORM_ROTATION] = where.rotation;
    object->node.rest.parts[XR_TRANSFORM_SCALE] = where.scale;
    if (material) {
        XR_PUSH(s->task, object->materials, (xr_material_use){.material = material});
    }
    return object;
}

static bool has_own_figure(const xr_preview *preview)
{
    return !preview->mesh && (preview->shape == XR_SHAPE_FIGURE || preview->shape == XR_SHAPE_SCREEN);
}

static void add_floor(stage *s)
{
    const xr_preview *preview = s->preview;
    xr_material_desc *material = add_lit_material(s, "floor", preview->floor_queue, preview->floor_state);
    add_property(s, material, "_Color", xr_value_of_text(s->task, placed(s, "#666e80"), "_Color"));
    add_texture(s, material, "_MainTex", "checker", 12, 12);
    const double clear_of_figure = has_own_figure(preview) ? -0.005 : 0.6;
    const double height = preview->floor_cuts ? 1.1 : clear_of_figure;
    add_object(s, "floor", "quad", material, (pose){{0, height, 12}, {90, 0, 0}, {40, 40, 40}});
}

/* Unlike a figure, a sprite or a text is not the same on both sides, so the wall hides less of it. */
static bool is_flat(xr_preview_shape shape)
{
    return shape == XR_SHAPE_SPRITE || shape == XR_SHAPE_TEXT || shape == XR_SHAPE_DISTANCE_TEXT;
}

static void add_wall(stage *s)
{
    const xr_preview *preview = s->preview;
    xr_material_desc *material = preview->wall.path
                                     ? add_users_material(s, "wall", &preview->wall)
                                     : add_lit_material(s, "wall", preview->wall_queue, preview->wall_state);
    add_texture(s, material, preview->wall.path ? preview->wall.main_texture : "_MainTex", "bricks", 2, 7);
    const double edge = is_flat(preview->shape) ? -0.25 : 0;
    add_object(s, "wall", "cube", material,
               (pose){.position = {edge - 0.35, 1.15, -0.7}, .scale = {0.7, 2.3, 0.06}});
    if (preview->mask.path) {
        add_object(s, "mask", "sphere", add_users_material(s, "mask", &preview->mask),
                   (pose){.position = {edge, 1.78, -0.9}, .scale = {0.55, 0.55, 0.1}});
    }
}

/* Models face +z and primitives the camera. Each is turned a little, to show a side as well. */
static void add_users_mesh(stage *s, const xr_material_desc *material)
{
    const char *mesh = s->preview->mesh;
    const pose where = {{0, FOCUS - 0.05, 0.25}, {0, strchr(mesh, '.') ? 150 : -30, 0}, {1, 1, 1}};
    const bool is_bulky = xr_equal_ignoring_case(mesh, "cube");
    add_object(s, XR_PREVIEW_FIGURE, mesh, material, where)->fit = is_bulky ? 0.95 : 1.3;
}

static void add_figure(stage *s, const xr_material_desc *material)
{
    const xr_preview_shape shape = s->preview->shape;
    const pose facing_camera = {{0, FOCUS, 0}, {PITCH, 0, 0}, {1.3, 1.3, 1.3}};
    if (s->preview->mesh) {
        add_users_mesh(s, material);
    } else if (shape == XR_SHAPE_SPRITE) {
        add_object(s, XR_PREVIEW_FIGURE, "quad", material, facing_camera);
    } else if (shape == XR_SHAPE_TEXT || shape == XR_SHAPE_DISTANCE_TEXT) {
        add_object(s, XR_PREVIEW_FIGURE, add_text_mesh(s), material, facing_camera);
    } else {
        add_object(s, XR_PREVIEW_FIGURE, "figure", material, (pose){{0, 1, 0}, {0, -12, 0}, {1, 1, 1}});
    }
}

/* Cameras and light. */

/* In a picture that is taller than it is wide, the view grows until the figure's arms fit. */
static xr_camera_desc *add_camera(stage *s)
{
    const xr_buffers_desc *picture = &s->builder.description->picture;
    xr_camera_desc *camera = xr_describe_camera(&s->builder, NULL, s->place);
    camera->node.rest.parts[XR_TRANSFORM_POSITION] = (xr_vec3){0, 2.25, -2.96};
    camera->node.rest.parts[XR_TRANSFORM_LOOK_AT] = (xr_vec3){0, FOCUS, 0};
    camera->node.rest.orientation = XR_ORIENTATION_LOOK_AT;
    camera->fov = fmin(rint(26 * fmax((double)picture->height / picture->width, 1)), 60);
    camera->near_plane = 0.5;
    camera->far_plane = 50;
    return camera;
}

static void add_cameras(stage *s, const xr_material_desc *effect)
{
    const xr_preview *preview = s->preview;
    xr_camera_desc *camera = add_camera(s);
    set_color(s, &camera->background, "#1b2030");
    camera->depth_mode = preview->depth_prepass ? XR_DEPTH_PREPASS : XR_DEPTH_AUTO;
    if (effect) {
        XR_PUSH(s->task, camera->effects, (xr_material_use){.material = effect});
    }
    if (preview->replacement.path) {
        add_camera(s)->replacement = (xr_replacement_desc){.place = s->place,
                                                           .shader = placed(s, preview->replacement.path),
                                                           .tag = preview->replacement_tag};
    }
}

static void set_light(const stage *s, xr_vec3 rotation, double intensity)
{
    xr_description *description = s->builder.description;
    description->ambient = (xr_color_desc){{0.32, 0.33, 0.38, 1}, s->place};
    description->lights.items[0]->node.rest.parts[XR_TRANSFORM_ROTATION] = rotation;
    description->lights.items[0]->intensity = intensity;
}

/* The whole. */

static void describe_set(stage *s)
{
    const xr_material_desc *subject = add_subject(s);
    const bool is_effect = s->preview->shape == XR_SHAPE_SCREEN;
    xr_material_desc *plain = is_effect ? add_lit_material(s, "plain", XR_PREVIEW_WALL_QUEUE, NULL) : NULL;
    if (plain) {
        add_texture(s, plain, "_MainTex", "pattern", 1, 1);
    }
    add_floor(s);
    add_wall(s);
    add_figure(s, plain ? plain : subject);
    add_cameras(s, is_effect ? subject : NULL);
}

/* The camera has the horizon and the sun in view. */
static void describe_sky(stage *s)
{
    s->builder.description->sky_material = add_subject(s);
    xr_camera_desc *camera = xr_describe_camera(&s->builder, NULL, s->place);
    camera->clear = XR_CLEAR_SKY;
    camera->places.clear = s->place;
    camera->node.rest.parts[XR_TRANSFORM_ROTATION] = (xr_vec3){-15, 0, 0};
    camera->fov = 70;
    set_light(s, (xr_vec3){30, -160, 0}, 1);
}

/* With no camera, a scene frames its objects. Models face +z, so this one is turned to show its front. */
static void describe_lone_mesh(stage *s)
{
    add_object(s, XR_PREVIEW_FIGURE, s->preview->mesh, NULL,
               (pose){.rotation = {0, 180, 0}, .scale = {1, 1, 1}})
        ->fit = 2;
}

static void describe_prefab(stage *s)
{
    xr_object_desc *group = xr_describe_object(&s->builder, NULL, XR_PREVIEW_FIGURE, NULL, s->place);
    group->node.rest.parts[XR_TRANSFORM_ROTATION].y = 180;
    xr_describe_prefab(&s->builder, (xr_placed_text){.text = s->preview->prefab}, NULL)->parent = group;
}

static stage start_stage(xr_task *task, const xr_preview *preview)
{
    stage s = {
        .task = task, .preview = preview, .place = {xr_source_from_binary(task, PREVIEW_PATH, "", 0), 0}};
    s.builder = xr_describe_start(task, XR_NEW(task, xr_description), s.place);
    s.builder.importer = &preview->importer;
    return s;
}

xr_placed_text xr_preview_material_shader(xr_task *task, const xr_preview *preview, const char *path)
{
    stage s = start_stage(task, preview);
    return add_users_material(&s, "subject", &(xr_preview_shader){.path = path})->shader;
}

xr_description *xr_preview_describe(xr_task *task, const xr_preview *preview)
{
    stage s = start_stage(task, preview);
    xr_description *description = s.builder.description;
    const char *input = preview->prefab ? preview->prefab : preview->subject.path;
    if (preview->prefab || (input && xr_path_has_extension(input, ".mat"))) {
        xr_unity_take_settings(preview->importer, &s.builder, input);
    }
    description->direct3d = preview->direct3d;
    description->picture.width = preview->width > 0 ? preview->width : description->picture.width;
    description->picture.height = preview->height > 0 ? preview->height : description->picture.height;
    description->time = preview->time;
    set_light(&s, (xr_vec3){42, -32, 0}, 0.8);
    if (preview->prefab) {
        describe_prefab(&s);
    } else if (!preview->subject.path) {
        describe_lone_mesh(&s);
    } else if (preview->shape == XR_SHAPE_SKY) {
        describe_sky(&s);
    } else {
        describe_set(&s);
    }
    xr_describe_finish(&s.builder);
    return description;
}

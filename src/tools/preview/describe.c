/* Describes the scene of a preview: a figure whose left half is behind a wall, on a floor. So one picture
 * shows the shader both hidden and in the open. The wall and the floor together are called the set.
 *
 * Nothing touches anything else unless that is the point, so no pixel depends on which of two surfaces came
 * first. save.c writes only the members that are filled here, so a new one must be added there too. */
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "tools/preview/preview.h"
#include "unity/project/project.h"

/* What diagnostics call the scene. It is in the working folder, so paths appear as the user gave them. */
#define PREVIEW_PATH "<preview>"

/* The height that the camera looks at, and how steeply it looks down. The picture holds the figure from the
 * thighs up, since a whole one is too thin to show much of a shader. */
#define FOCUS 1.4
enum { PITCH = 16 };

typedef struct stage {
    xr_scene_builder builder;
    const xr_preview *preview;
} stage;

static xr_placed_text placed(const stage *s, const char *text)
{
    return (xr_placed_text){text, text ? s->builder.place : XR_NOWHERE};
}

/* Materials. */

static void add_property(const stage *s, xr_material_desc *material, const char *name, xr_value_desc value)
{
    XR_PUSH(s->builder.task, material->properties,
            (xr_property_desc){.name = placed(s, name), .value = value});
}

/* A saved material has its own textures, and the probe needs none. */
static void add_texture(const stage *s, xr_material_desc *material, const char *property, const char *stock,
                        double across, double up)
{
    if (!property || material->saved || s->preview->shape == XR_SHAPE_PROBE) {
        return;
    }
    xr_texture_desc *texture = xr_texture_desc_create(s->builder.task, placed(s, stock));
    texture->scale[0] = across;
    texture->scale[1] = up;
    add_property(s, material, property,
                 (xr_value_desc){.form = XR_FORM_TEXTURE, .texture = texture, .place = s->builder.place});
}

/* From the path of a .shader or a .mat. */
static xr_material_desc *add_users_material(stage *s, const char *name, const char *path)
{
    xr_material_desc *material = xr_describe_material(&s->builder, name, false, s->builder.place);
    if (xr_path_has_extension(path, ".mat")) {
        xr_describe_saved_material(&s->builder, (xr_placed_text){.text = path}, material);
    } else {
        material->shader = placed(s, path);
    }
    return material;
}

static xr_material_desc *add_lit_material(stage *s, const char *name, int32_t queue, const char *state)
{
    xr_material_desc *material = xr_describe_material(&s->builder, name, false, s->builder.place);
    material->queue = (xr_queue_desc){.number = queue, .place = s->builder.place};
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
    xr_material_desc *material = add_users_material(s, "subject", preview->subject.path);
    if (preview->shape == XR_SHAPE_SKY) {
        add_sky_textures(s, material, preview->subject.shader);
    } else if (preview->shape != XR_SHAPE_SCREEN) {
        add_texture(s, material, preview->subject.main_texture, pictures[preview->shape], 1, 1);
    }
    return material;
}

/* Objects. */

/* TextMesh Pro gives its shaders the size of a texel of the atlas, here 0.01: in the second UV set or, in
 * later versions, in the first set's w. */
static const char *add_text_mesh(stage *s)
{
    static const float positions[] = {-0.5F, -0.5F, 0, -0.5F, 0.5F, 0, 0.5F, 0.5F, 0, 0.5F, -0.5F, 0};
    static const float normals[] = {0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1};
    static const float uvs[] = {0, 0, 0, 0.01F, 0, 1, 0, 0.01F, 1, 1, 0, 0.01F, 1, 0, 0, 0.01F};
    static const float sizes[] = {0, 0.01F, 0, 0.01F, 0, 0.01F, 0, 0.01F};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    xr_describe_new_model(&s->builder, XR_MODEL_INLINE, placed(s, "text"))->mesh =
        (xrast_mesh_desc){.vertex_count = 4,
                          .attributes = {[XRAST_ATTRIBUTE_POSITION] = {positions, 3},
                                         [XRAST_ATTRIBUTE_NORMAL] = {normals, 3},
                                         [XRAST_ATTRIBUTE_TEXCOORD0] = {uvs, 4},
                                         [XRAST_ATTRIBUTE_TEXCOORD1] = {sizes, 2}},
                          .triangle_count = 2,
                          .indices = indices};
    return "text";
}

/* The probe has a quad for every mesh, which is the quickest to load. */
static void add_object(stage *s, xrast_object_desc object)
{
    object.mesh = s->preview->shape == XR_SHAPE_PROBE ? "quad" : object.mesh;
    xr_add_public_object(&s->builder, &object);
}

/* Unlike a figure, a sprite or a text is not the same on both sides, so the wall hides less of it. */
static bool is_flat(xr_preview_shape shape)
{
    return shape == XR_SHAPE_SPRITE || shape == XR_SHAPE_TEXT || shape == XR_SHAPE_DISTANCE_TEXT;
}

/* It is just under the feet of our own figure, and well under anything else, which floats. */
static void add_floor(stage *s)
{
    const xr_preview *preview = s->preview;
    xr_material_desc *material = add_lit_material(s, "floor", preview->floor_queue, preview->floor_state);
    add_property(s, material, "_Color", xr_value_of_text(s->builder.task, placed(s, "#666e80"), "_Color"));
    add_texture(s, material, "_MainTex", "checker", 12, 12);
    const bool has_own_figure =
        !preview->mesh && (preview->shape == XR_SHAPE_FIGURE || preview->shape == XR_SHAPE_SCREEN);
    const double clear_of_figure = has_own_figure ? -0.005 : 0.6;
    const double height = preview->floor_intersects ? 1.1 : clear_of_figure;
    add_object(s, (xrast_object_desc){"floor", "quad", "floor",
                                      .transform = {{0, height, 12}, {90, 0, 0}, .scale = {40, 40, 40}}});
}

/* Its right edge is at `edge`. A mask is a flattened sphere just in front of that edge, so it covers some of
 * the figure on both sides. */
static void add_wall(stage *s)
{
    const xr_preview *preview = s->preview;
    xr_material_desc *material = preview->wall.path
                                     ? add_users_material(s, "wall", preview->wall.path)
                                     : add_lit_material(s, "wall", preview->wall_queue, preview->wall_state);
    add_texture(s, material, preview->wall.path ? preview->wall.main_texture : "_MainTex", "bricks", 2, 7);
    const double edge = is_flat(preview->shape) ? -0.25 : 0;
    add_object(s, (xrast_object_desc){"wall", "cube", "wall",
                                      .transform = {{edge - 0.35, 1.15, -0.7}, .scale = {0.7, 2.3, 0.06}}});
    if (preview->mask.path) {
        add_users_material(s, "mask", preview->mask.path);
        add_object(s, (xrast_object_desc){"mask", "sphere", "mask",
                                          .transform = {{edge, 1.78, -0.9}, .scale = {0.55, 0.55, 0.1}}});
    }
}

static void add_figure(stage *s, const char *material)
{
    const xr_preview *preview = s->preview;
    xrast_object_desc figure = {XR_PREVIEW_FIGURE, "figure", material,
                                .transform = {{0, 1, 0}, .rotation = {0, -12, 0}}};
    if (preview->mesh) {
        /* Models face +z and primitives the camera. Each is turned a little, to show a side as well. */
        figure.mesh = preview->mesh;
        figure.transform = (xrast_transform){{0, FOCUS - 0.05, 0.25},
                                             .rotation = {0, strchr(figure.mesh, '.') ? 150 : -30, 0}};
        figure.fit = xr_equal_ignoring_case(figure.mesh, "cube") ? 0.95 : 1.3; /* A cube is bulky. */
    } else if (is_flat(preview->shape)) {
        figure.mesh = preview->shape == XR_SHAPE_SPRITE ? "quad" : add_text_mesh(s);
        figure.transform = (xrast_transform){{0, FOCUS, 0}, {PITCH, 0, 0}, .scale = {1.3, 1.3, 1.3}};
    }
    add_object(s, figure);
}

/* Cameras and light. */

/* In a picture that is taller than it is wide, the view grows until the figure's arms fit. */
static void add_cameras(stage *s)
{
    const xr_preview *preview = s->preview;
    const xr_buffers_desc *picture = &s->builder.description->picture;
    const xrast_camera_desc view = {
        .transform = {{0, 2.25, -2.96}, .look_at = (const double[]){0, FOCUS, 0}},
        .fov = fmin(rint(26 * fmax((double)picture->height / picture->width, 1)), 60),
        .near_plane = 0.5,
        .far_plane = 50};
    xrast_camera_desc camera = view;
    camera.background = "#1b2030";
    camera.effects = (const char *const[]){"subject"};
    camera.effect_count = preview->shape == XR_SHAPE_SCREEN;
    xr_add_public_camera(&s->builder, &camera)->depth_mode =
        preview->depth_prepass ? XR_DEPTH_PREPASS : XR_DEPTH_AUTO;
    /* As in a game, a second camera draws the same view over the first, and clears nothing. */
    if (preview->replacement.path) {
        camera = view;
        camera.replacement = preview->replacement.path;
        camera.replacement_tag = preview->replacement_tag;
        xr_add_public_camera(&s->builder, &camera);
    }
}

static void set_light(const stage *s, xr_vec3 rotation, double intensity)
{
    xr_description *description = s->builder.description;
    description->ambient = (xr_color_desc){{0.32, 0.33, 0.38, 1}, s->builder.place};
    description->lights.items[0]->node.rest.parts[XR_TRANSFORM_ROTATION] = rotation;
    description->lights.items[0]->intensity = intensity;
}

/* The whole. */

static void describe_set(stage *s)
{
    const bool is_effect = s->preview->shape == XR_SHAPE_SCREEN;
    add_subject(s);
    /* An image effect is applied to the picture, so the figure needs an ordinary material. */
    if (is_effect) {
        add_texture(s, add_lit_material(s, "plain", XR_PREVIEW_WALL_QUEUE, NULL), "_MainTex", "pattern", 1,
                    1);
    }
    add_floor(s);
    add_wall(s);
    add_figure(s, is_effect ? "plain" : "subject");
    add_cameras(s);
}

/* The camera has the horizon and the sun in view. */
static void describe_sky(stage *s)
{
    s->builder.description->sky_material = add_subject(s);
    xr_add_public_camera(
        &s->builder,
        &(xrast_camera_desc){.transform.rotation = {-15, 0, 0}, .fov = 70, .clear = XRAST_CAMERA_CLEAR_SKY});
    set_light(s, (xr_vec3){30, -160, 0}, 1);
}

/* With no camera, a scene frames its objects. Models face +z, so this one is turned to show its front. A
 * prefab hangs from a group that is turned. */
static void describe_lone_model(stage *s)
{
    const char *mesh = s->preview->mesh;
    add_object(s, (xrast_object_desc){XR_PREVIEW_FIGURE, mesh, .transform.rotation = {0, 180, 0},
                                      .fit = mesh ? 2 : 0});
    if (s->preview->prefab) {
        xr_object_desc *root =
            xr_describe_prefab(&s->builder, (xr_placed_text){.text = s->preview->prefab}, NULL);
        xr_object_desc *group = s->builder.description->objects.items[0];
        root->parent = group;
        /* A saved scene names the group as the parent, so no object of the prefab may have its name. */
        while (group->shares_name) {
            group->name = xr_format(s->builder.task, "%s group", group->name);
            group->shares_name = xr_map_get_name(&s->builder.objects.map, group->name) != NULL;
        }
    }
}

static stage start_stage(xr_task *task, const xr_preview *preview)
{
    const xr_place place = xr_place_in_file(task, PREVIEW_PATH);
    return (stage){xr_describe_start(task, XR_NEW(task, xr_description), place, &preview->importer), preview};
}

/* The importer reads a material only into a description, so this starts one that is never finished. */
xr_placed_text xr_preview_material_shader(xr_task *task, const xr_preview *preview, const char *path)
{
    stage s = start_stage(task, preview);
    return add_users_material(&s, "subject", path)->shader;
}

xr_description *xr_preview_describe(xr_task *task, const xr_preview *preview)
{
    stage s = start_stage(task, preview);
    xr_description *description = s.builder.description;
    const char *input = preview->prefab ? preview->prefab : preview->subject.path;
    if (preview->prefab || (input && xr_path_has_extension(input, ".mat"))) {
        xr_unity_take_settings(&s.builder, input);
    }
    /* This comes after the project's settings, since the user may have asked for OpenGL. */
    description->direct3d = preview->direct3d;
    description->picture.width = preview->width > 0 ? preview->width : description->picture.width;
    description->picture.height = preview->height > 0 ? preview->height : description->picture.height;
    description->time = preview->time;
    set_light(&s, (xr_vec3){42, -32, 0}, 0.8);
    if (!preview->subject.path) {
        describe_lone_model(&s);
    } else if (preview->shape == XR_SHAPE_SKY) {
        describe_sky(&s);
    } else {
        describe_set(&s);
    }
    xr_describe_finish(&s.builder);
    return description;
}

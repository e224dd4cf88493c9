/* Puts a frame into words: the facts of its scene, its cameras and its draws. */
#include "tools/golden/record.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "core/texture/texture.h"
#include "tools/golden/digest.h"
#include "tools/output/dump.h"
#include "tools/replay/words.h"
#include "unity/pipeline/builtins.h"

enum { MOST_NUMBERS_LISTED = 16 };

typedef struct recorder {
    xr_task *task;
    const xr_frame *frame;
    const xrast_draw_stats *stats; /* or NULL */
    xr_record record;
    xr_map digests;  /* By the address of a mesh or a texture, since many draws share one. */
    xr_map shadings; /* The same for the facts of an xr_shading. */
} recorder;

/* Values. */

/* Adding zero turns -0 into 0. */
static const char *floats_text(xr_task *task, const float *numbers, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        xr_text_add(task, &text, i > 0 ? ", " : count > 1 ? "(" : "");
        xr_text_add_float(task, &text, numbers[i] + 0.0F);
    }
    xr_text_add(task, &text, count > 1 ? ")" : "");
    return text.items;
}

static const char *doubles_text(xr_task *task, const double *numbers, size_t count)
{
    float narrowed[MOST_NUMBERS_LISTED];
    for (size_t i = 0; i < count; i++) {
        narrowed[i] = (float)numbers[i];
    }
    return floats_text(task, narrowed, count);
}

static const char *vector_text(xr_task *task, xr_vec3 v)
{
    return doubles_text(task, (double[]){v.x, v.y, v.z}, 3);
}

/* As a scene would give it, if that is exact. */
static const char *color_text(xr_task *task, const float *channels, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        const double byte = round(channels[i] * 255.0);
        if (count < 3 || count > 4 || !(byte >= 0 && byte <= 255) || (float)(byte / 255) != channels[i]) {
            return floats_text(task, channels, count);
        }
        if (i < 3 || byte < 255) {
            xr_text_format(task, &text, "%s%02x", i == 0 ? "#" : "", (unsigned)byte);
        }
    }
    return text.items;
}

static const char *named_digest(xr_task *task, const char *name, uint32_t digest)
{
    return xr_format(task, "%s [%08" PRIx32 "]", xr_short_name(task, name), digest);
}

/* Where the digest of an object is kept. It is 0 until it has been worked out. */
static uint32_t *kept_digest(recorder *writer, const void *object)
{
    uint32_t *digest = xr_map_get(&writer->digests, &object, sizeof object);
    if (!digest) {
        digest = XR_NEW(writer->task, uint32_t);
        xr_map_put(writer->task, &writer->digests, xr_copy(writer->task, &object, sizeof object),
                   sizeof object, digest);
    }
    return digest;
}

static void add_fact(xr_task *task, xr_facts *facts, xr_fact fact, xr_place place)
{
    fact.value = xr_printable(task, fact.value);
    fact.origin = place.source ? xr_place_label(task, place) : fact.origin;
    XR_PUSH(task, *facts, fact);
}

static xr_vec3 column(const xr_mat4 *matrix, int index)
{
    return (xr_vec3){matrix->m[0][index], matrix->m[1][index], matrix->m[2][index]};
}

/* Rounded, so that a change of scale is not also one of rotation. */
static const char *direction_text(xr_task *task, xr_vec3 v)
{
    v = xr_vec3_normalize(v, v);
    return vector_text(task,
                       (xr_vec3){round(v.x * 1e5) / 1e5, round(v.y * 1e5) / 1e5, round(v.z * 1e5) / 1e5});
}

/* A rotation is given by two axes, since angles would need functions that differ between C libraries. */
static void add_transform(xr_task *task, xr_facts *facts, const xr_mat4 *to_world, xr_reach reach,
                          xr_place place)
{
    const double mirror = xr_affine_determinant(to_world) < 0 ? -1 : 1;
    const xr_vec3 scale = {mirror * xr_vec3_length(column(to_world, 0)), xr_vec3_length(column(to_world, 1)),
                           xr_vec3_length(column(to_world, 2))};
    const char *rotation = xr_format(task, "forward %s, up %s", direction_text(task, column(to_world, 2)),
                                     direction_text(task, column(to_world, 1)));
    add_fact(task, facts,
             (xr_fact){"position", vector_text(task, column(to_world, 3)), reach, .usual = "(0, 0, 0)"},
             place);
    add_fact(task, facts, (xr_fact){"rotation", rotation, reach, .usual = "forward (0, 0, 1), up (0, 1, 0)"},
             place);
    add_fact(task, facts, (xr_fact){"scale", vector_text(task, scale), reach, .usual = "(1, 1, 1)"}, place);
}

/* The scene and its cameras. */

static void add_light(xr_task *task, xr_facts *facts, const xr_light *light, size_t index,
                      const xr_pose *pose)
{
    const xr_mat4 *to_world = xr_pose_matrix(pose, &light->node);
    const char *where = light->type == XR_LIGHT_DIRECTIONAL
                            ? xr_format(task, "towards %s", direction_text(task, column(to_world, 2)))
                            : xr_format(task, "at %s with range %s", vector_text(task, column(to_world, 3)),
                                        doubles_text(task, &light->range, 1));
    const char *value = xr_format(task, "%s %s", doubles_text(task, light->color, 3), where);
    add_fact(task, facts, (xr_fact){xr_format(task, "light %zu", index), value, .reach = XR_REACH_LIGHTING},
             light->given ? light->given->place : XR_NOWHERE);
}

static void add_scene(recorder *writer)
{
    xr_task *task = writer->task;
    const xr_frame *frame = writer->frame;
    const xrast_scene *scene = frame->scene;
    xr_record_entry entry = {XR_ENTRY_SCENE, .label = ""};
    add_fact(task, &entry.own,
             (xr_fact){"size", xr_format(task, "%dx%d", frame->picture.width, frame->picture.height),
                       .reach = XR_REACH_ALL},
             XR_NOWHERE);
    const xrast_target_desc usual = xrast_target_desc_default();
    add_fact(task, &entry.own,
             (xr_fact){"graphics_api",
                       scene->info.graphics_api == XRAST_GRAPHICS_DIRECT3D ? "direct3d" : "opengl",
                       XR_REACH_ALL, .usual = "opengl"},
             XR_NOWHERE);
    add_fact(task, &entry.own,
             (xr_fact){"the format", xr_format_text(task, &frame->picture), XR_REACH_ALL,
                       .usual = xr_format_text(task, &usual)},
             XR_NOWHERE);
    add_fact(task, &entry.own,
             (xr_fact){"color_space", scene->linear ? "linear" : "gamma", XR_REACH_ALL, .usual = "gamma"},
             XR_NOWHERE);
    add_fact(task, &entry.own,
             (xr_fact){"time", doubles_text(task, &frame->time, 1), XR_REACH_TIME, .usual = "0"}, XR_NOWHERE);
    add_fact(task, &entry.own,
             (xr_fact){"ambient", doubles_text(task, scene->ambient[0], 3), .reach = XR_REACH_LIGHTING},
             scene->given->ambient.place);
    add_fact(task, &entry.own,
             (xr_fact){"the number of lights", xr_format(task, "%zu", scene->lights.count), XR_REACH_LIGHTING,
                       .usual = "1"},
             XR_NOWHERE);
    const xr_pose pose = xr_pose_nodes(task, scene, frame->time);
    for (size_t i = 0; i < scene->lights.count; i++) {
        add_light(task, &entry.own, &scene->lights.items[i], i, &pose);
    }
    XR_PUSH(task, writer->record, entry);
}

static void add_lens(xr_task *task, xr_facts *facts, const xr_camera *camera)
{
    const xr_lens *lens = &camera->lens;
    const xr_camera_desc *given = camera->given;
    const char *projection =
        xr_format(task, "%s %s", lens->orthographic ? "orthographic_size" : "fov",
                  doubles_text(task, lens->orthographic ? &lens->orthographic_size : &lens->fov, 1));
    const char *plane = given->is_oblique
                            ? xr_format(task, "through %s towards %s", vector_text(task, given->clip_point),
                                        direction_text(task, given->clip_normal))
                            : "none";
    add_fact(task, facts, (xr_fact){"projection", projection, .reach = XR_REACH_ALL},
             given->places.fov.source ? given->places.fov : camera->place);
    add_fact(task, facts, (xr_fact){"near", doubles_text(task, &lens->near_plane, 1), .reach = XR_REACH_ALL},
             given->places.near_plane);
    add_fact(task, facts, (xr_fact){"far", doubles_text(task, &lens->far_plane, 1), .reach = XR_REACH_ALL},
             given->places.far_plane);
    add_fact(task, facts, (xr_fact){"clip_plane", plane, XR_REACH_ALL, .usual = "none"},
             given->places.clip_plane);
    add_fact(
        task, facts,
        (xr_fact){"viewport", doubles_text(task, given->viewport, 4), XR_REACH_ALL, .usual = "(0, 0, 1, 1)"},
        given->places.viewport);
}

static void add_camera(recorder *writer, const xr_camera *camera, const xr_pose *pose)
{
    static const char *const clears[] = {[XR_CLEAR_COLOR] = "color",
                                         [XR_CLEAR_DEPTH] = "depth",
                                         [XR_CLEAR_NONE] = "none",
                                         [XR_CLEAR_SKY] = "sky"};
    xr_task *task = writer->task;
    const xr_camera_desc *given = camera->given;
    xr_record_entry entry = {XR_ENTRY_CAMERA,
                             .label = xr_printable(task, strchr(xr_camera_label(task, camera), ' ') + 1)};
    add_transform(task, &entry.own, xr_pose_matrix(pose, &camera->node), XR_REACH_ALL, camera->place);
    add_lens(task, &entry.own, camera);
    add_fact(
        task, &entry.own,
        (xr_fact){"depth_priming", given->depth_priming ? "true" : "false", XR_REACH_ALL, .usual = "false"},
        given->places.depth_priming);
    add_fact(task, &entry.own,
             (xr_fact){"wireframe", given->wireframe ? "true" : "false", XR_REACH_ALL, .usual = "false"},
             camera->place);
    add_fact(task, &entry.own, (xr_fact){"clear", clears[camera->clear], .reach = XR_REACH_ALL},
             given->places.clear);
    if (camera->clear == XR_CLEAR_COLOR) {
        const double *rgba = given->background.rgba;
        const char *color =
            color_text(task, (float[]){(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3]}, 4);
        add_fact(task, &entry.own, (xr_fact){"background", color, .reach = XR_REACH_CLEAR},
                 given->background.place);
    }
    XR_PUSH(task, writer->record, entry);
}

/* Draws. */

static void add_setting(xr_task *task, xr_facts *facts, const xrast_setting *setting)
{
    static const struct {
        const char *name, *usual;
        xr_reach reach;
    } known[] = {
        {"Cull", "Back", XR_REACH_CULLING},          {"ZClip", "On", XR_REACH_SHAPE},
        {"Offset", "0, 0", XR_REACH_TESTS},          {"Blend", "Off", XR_REACH_COLOR},
        {"BlendOp", "Add", XR_REACH_COLOR},          {"ColorMask", "RGBA", XR_REACH_COLOR},
        {"AlphaToMask", "Off", XR_REACH_TESTS},      {"Stencil Ref", "0", XR_REACH_TESTS},
        {"Stencil Comp", "Always", XR_REACH_TESTS},  {"Stencil Pass", "Keep", XR_REACH_TESTS},
        {"Stencil Fail", "Keep", XR_REACH_TESTS},    {"Stencil ZFail", "Keep", XR_REACH_TESTS},
        {"Stencil ReadMask", "255", XR_REACH_TESTS}, {"Stencil WriteMask", "255", XR_REACH_TESTS},
    };
    xr_fact fact = {setting->name, setting->value, XR_REACH_TESTS, .origin = setting->origin};
    for (size_t i = 0; i < XR_COUNT(known); i++) {
        if (strcmp(known[i].name, setting->name) == 0) {
            fact.usual = known[i].usual;
            fact.reach = known[i].reach;
        }
    }
    XR_PUSH(task, *facts, fact);
}

static void add_texture(recorder *writer, xr_facts *facts, xr_fact fact, const xr_texture_use *use,
                        xr_place place)
{
    static const char *const filters[] = {"point", "bilinear", "trilinear"}, *const wraps[] = {
                                                                                 "repeat", "clamp", "mirror"};
    xr_task *task = writer->task;
    const xr_texels *texels = use->texels;
    const char *name = xr_path_name(texels->name ? texels->name : "");
    uint32_t *digest = kept_digest(writer, texels);
    *digest = *digest || texels->capture ? *digest : xr_texture_digest(texels->texture);
    fact.value = texels->capture ? xr_short_name(task, name) : named_digest(task, name, *digest);
    add_fact(task, facts, fact, place);
    fact.name = xr_format(task, "%s's sampler", fact.name);
    fact.value = xr_format(task, "%s %s %s", filters[use->sampler.filter],
                           wraps[xr_wrap_u(use->sampler.wrap)], wraps[xr_wrap_v(use->sampler.wrap)]);
    fact.usual = "bilinear repeat repeat";
    add_fact(task, facts, fact, place);
}

static const char *uniform_text(xr_task *task, const xrast_uniform *uniform, xr_uniform_value value)
{
    const size_t size = (size_t)uniform->rows * uniform->columns * uniform->elements;
    const size_t count = value.count < size ? value.count : size;
    if (size > MOST_NUMBERS_LISTED) {
        return named_digest(task, xr_format(task, "%zu numbers", size),
                            xr_numbers_digest(value.numbers, count));
    }
    float numbers[MOST_NUMBERS_LISTED] = {0};
    memcpy(numbers, value.numbers, count * sizeof *numbers);
    return (strstr(uniform->name, "Color") || strstr(uniform->name, "Tint") ? color_text : floats_text)(
        task, numbers, size);
}

/* What the engine fills follows from the scene, the camera and the transform, which are recorded instead. */
static void add_uniform(recorder *writer, xr_facts *facts, const xr_command *draw, size_t index)
{
    const xrast_program *program = draw->draw.shading->program;
    const xrast_uniform *uniform = xrast_program_uniform(program, index);
    const xr_scene_value *given = draw->draw.shading->values[index];
    if (given && (given->scope > XR_SCOPE_ANIMATED || given == xr_builtin_find(uniform->name))) {
        return;
    }
    float spare[16];
    const xr_uniform_value value = xr_command_uniform(writer->frame, draw, index, spare);
    const xr_place place = given ? given->place : XR_NOWHERE;
    xr_fact fact = {xr_short_name(writer->task, uniform->name),
                    .reach = xr_uniform_may_move_pixels(program, index) ? XR_REACH_SHAPE : XR_REACH_COLOR};
    if (value.texture) {
        add_texture(writer, facts, fact, value.texture, place);
    } else {
        fact.value = uniform_text(writer->task, uniform, value);
        fact.usual = xr_path_has_extension(uniform->name, "_ST") ? "(1, 1, 0, 0)" : NULL;
        add_fact(writer->task, facts, fact, place);
    }
}

static const char *program_name(xr_task *task, const xr_command *draw)
{
    const xr_placed_texts *keywords = &draw->draw.shading->material->keywords;
    xr_text name = {0};
    xr_text_format(task, &name, "\"%s\"", xr_command_describe(draw).shader);
    for (size_t i = 0; i < keywords->count; i++) {
        xr_text_format(task, &name, " %s%s", i == 0 ? "with " : "", keywords->items[i].text);
    }
    return name.items;
}

static xr_facts shading_facts(recorder *writer, const xr_command *draw)
{
    xr_task *task = writer->task;
    const xr_shading *shading = draw->draw.shading;
    const xrast_history_step *step = xr_command_explain(task, writer->frame, draw);
    xr_facts facts = {0};
    uint32_t *digest = kept_digest(writer, shading->program);
    *digest = *digest ? *digest : xr_program_digest(shading->program);
    add_fact(task, &facts,
             (xr_fact){"the program", named_digest(task, program_name(task, draw), *digest),
                       .reach = XR_REACH_SHAPE},
             shading->pass->shader->stock ? shading->material->place : shading->pass->place);
    for (size_t i = 0; i < step->setting_count; i++) {
        add_setting(task, &facts, &step->settings[i]);
    }
    for (size_t i = 0; i < xrast_program_uniform_count(shading->program); i++) {
        add_uniform(writer, &facts, draw, i);
    }
    return facts;
}

/* Mirroring is the one thing that a draw adds to its shading's state. */
static xr_facts shared_shading_facts(recorder *writer, const xr_command *draw)
{
    const uintptr_t key[] = {(uintptr_t)draw->draw.shading, (uintptr_t)draw->draw.item->passes,
                             (uintptr_t)draw->draw.state, xr_affine_determinant(draw->draw.to_world) < 0};
    xr_facts *facts = xr_map_get(&writer->shadings, key, sizeof key);
    if (!facts) {
        facts = XR_NEW(writer->task, xr_facts);
        *facts = shading_facts(writer, draw);
        xr_map_put(writer->task, &writer->shadings, xr_copy(writer->task, key, sizeof key), sizeof key,
                   facts);
    }
    return *facts;
}

static int32_t pixel_between(double position, int32_t first, int32_t size)
{
    return first + (int32_t)(fmax(0, fmin(1, position)) * size);
}

/* Around the corners of the object's bounds. If one is behind the eye, it is the whole viewport. */
static xrast_rect projected_bounds(const xr_command *draw)
{
    const xr_view *view = draw->view;
    const xr_geometry *geometry = draw->draw.item->part->object->geometry;
    const xr_mat4 to_eye = xr_mat4_multiply(&view->to_view, draw->draw.to_world);
    const xr_mat4 to_clip = xr_mat4_multiply(&view->projection, &to_eye);
    double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const xr_bounds *box = &geometry->bounds;
        const xr_vec3 point = {corner & 1 ? box->max.x : box->min.x, corner & 2 ? box->max.y : box->min.y,
                               corner & 4 ? box->max.z : box->min.z};
        const double *row = to_clip.m[3], w = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
        if (!(w > 0) || view->render_pass->role == XRAST_ROLE_SKY ||
            view->render_pass->role == XRAST_ROLE_EFFECT) {
            return view->area;
        }
        const xr_vec3 clip = xr_affine_point(&to_clip, point);
        left = fmin(left, 0.5 + 0.5 * clip.x / w);
        right = fmax(right, 0.5 + 0.5 * clip.x / w);
        top = fmin(top, 0.5 - 0.5 * clip.y / w);
        bottom = fmax(bottom, 0.5 - 0.5 * clip.y / w);
    }
    const xrast_rect area = view->area;
    const int32_t x = pixel_between(left, area.x, area.width), y = pixel_between(top, area.y, area.height);
    return (xrast_rect){x, y, pixel_between(right + 0.5 / area.width, area.x, area.width) - x,
                        pixel_between(bottom + 0.5 / area.height, area.y, area.height) - y};
}

bool xr_marks_where_it_fails(const xr_command *draw)
{
    const xrast_stencil_state *stencil = &draw->draw.state->stencil;
    return stencil->front.fail != XRAST_STENCIL_KEEP || stencil->front.depth_fail != XRAST_STENCIL_KEEP ||
           stencil->back.fail != XRAST_STENCIL_KEEP || stencil->back.depth_fail != XRAST_STENCIL_KEEP;
}

static void add_draw(recorder *writer, const xr_command *draw, const char *camera)
{
    xr_task *task = writer->task;
    const xrast_scene_draw names = xr_draw_names(task, writer->frame, draw);
    const xr_object *object = draw->draw.item->part->object;
    const char *name = xr_path_is_absolute(names.object) ? xr_path_name(names.object) : names.object;
    const char *role =
        names.role == XRAST_ROLE_OBJECT ? "" : xr_format(task, " (%s)", xrast_draw_role_name(names.role));
    xr_record_entry entry = {XR_ENTRY_DRAW,
                             xr_printable(task, xr_format(task, "\"%s\"%s pass %zu", name, role, names.pass)),
                             camera, .command = draw};
    uint32_t *digest = kept_digest(writer, draw->draw.mesh);
    *digest = *digest ? *digest : xr_mesh_digest(draw->draw.mesh);
    const xrast_rect area = writer->stats && writer->stats[draw->number - 1].fragments_written == 0 &&
                                    !xr_marks_where_it_fails(draw)
                                ? (xrast_rect){0}
                                : projected_bounds(draw);
    add_fact(task, &entry.own, (xr_fact){"pass name", names.pass_name, .usual = ""}, XR_NOWHERE);
    add_fact(task, &entry.own,
             (xr_fact){"the mesh",
                       named_digest(task, xr_path_name(object->geometry->name ? object->geometry->name : ""),
                                    *digest),
                       .reach = XR_REACH_SHAPE},
             object->place);
    add_transform(task, &entry.own, draw->draw.to_world, XR_REACH_SHAPE, object->place);
    add_fact(task, &entry.own,
             (xr_fact){"target", names.texture ? names.texture : "the picture", XR_REACH_SHAPE,
                       .usual = "the picture"},
             XR_NOWHERE);
    add_fact(
        task, &entry.own,
        (xr_fact){"area", .value = xr_format(task, "%d %d %d %d", area.x, area.y, area.width, area.height)},
        XR_NOWHERE);
    entry.shading = shared_shading_facts(writer, draw);
    XR_PUSH(task, writer->record, entry);
}

xr_record xr_record_of_frame(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc)
{
    recorder writer = {.task = task, .frame = frame, .stats = desc->stats ? frame->scene->stats : NULL};
    const xr_pose pose = xr_pose_nodes(task, frame->scene, frame->time);
    const xr_camera *camera = NULL;
    const char *camera_label = "";
    add_scene(&writer);
    for (size_t i = 0, count = xr_frame_commands_until(task, frame, desc); i < count; i++) {
        const xr_command *command = &frame->commands.items[i];
        if (command->view->camera && command->view->camera != camera) {
            camera = command->view->camera;
            add_camera(&writer, camera, &pose);
            camera_label = writer.record.items[writer.record.count - 1].label;
        }
        if (command->kind == XR_COMMAND_DRAW) {
            add_draw(&writer, command, camera_label);
        }
    }
    return writer.record;
}

/* By its shader, since which object a finding names depends on the pixels that were looked at. */
const char *xr_finding_label(xr_task *task, const xr_frame *frame, const xrast_finding *finding)
{
    if (finding->draw == 0) {
        return finding->diagnostic.id;
    }
    const xr_command *draw = &frame->commands.items[frame->draws.items[finding->draw - 1]];
    return xr_printable(task, xr_format(task, "%s in \"%s\"", finding->diagnostic.id,
                                        xr_draw_names(task, frame, draw).shader));
}

void xr_record_add_findings(xr_task *task, xr_record *record, const xr_frame *frame,
                            const xrast_findings *findings)
{
    xr_map listed = {0};
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        const char *label = xr_finding_label(task, frame, xrast_findings_get(findings, i));
        if (!xr_map_get_name(&listed, label)) {
            xr_map_put_name(task, &listed, label, &listed);
            XR_PUSH(task, *record, (xr_record_entry){XR_ENTRY_FINDING, .label = label});
        }
    }
}

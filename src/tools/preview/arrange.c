/* Fits a preview to its shader, by the shader's resolved state and by what its programs read. The shader's
 * own queue and state are never changed: only the wall, the floor and the figure's place are. */
#include <string.h>

#include "base/text.h"
#include "tools/preview/preview.h"
#include "unity/pipeline/shading.h"

enum { STENCIL_VALUES = 256, PLAIN_QUEUE = 2000, LAST_QUEUE = 5000 };

const xr_draw_item *xr_preview_figure(const xrast_scene *scene, size_t camera)
{
    const xr_draw_item *entry = scene->cameras.items[camera].render_passes.items[0]->entries.items;
    while (strcmp(entry->part->object->name, XR_PREVIEW_FIGURE) != 0) {
        entry++;
    }
    return entry;
}

bool xr_state_writes_color(const xrast_state *state)
{
    const xrast_blend_equation *color = &state->blend.color;
    const bool keeps = color->source == XRAST_FACTOR_ZERO && color->destination == XRAST_FACTOR_ONE &&
                       color->op == XRAST_BLEND_ADD;
    return (state->blend.write_mask & ~XRAST_CHANNEL_A) != 0 && !keeps;
}

static const xrast_stencil_face *drawn_face(const xrast_state *state)
{
    return state->cull == XRAST_CULL_FRONT ? &state->stencil.back : &state->stencil.front;
}

bool xr_state_writes_stencil(const xrast_state *state)
{
    const xrast_stencil_face *face = drawn_face(state);
    return state->stencil.write_mask != 0 &&
           (face->pass != XRAST_STENCIL_KEEP || face->fail != XRAST_STENCIL_KEEP ||
            face->depth_fail != XRAST_STENCIL_KEEP);
}

static bool passes_when_hidden(const xrast_state *state)
{
    return (state->depth.compare & XRAST_COMPARE_GREATER) != 0;
}

static bool needs_occluder(const xrast_state *state)
{
    return (passes_when_hidden(state) && (state->depth.compare & XRAST_COMPARE_LESS) == 0) ||
           drawn_face(state)->depth_fail != XRAST_STENCIL_KEEP;
}

static bool any_pass(const xr_pass_list *look, bool (*holds)(const xrast_state *state))
{
    for (size_t i = 0; i < look->shading_count; i++) {
        if (look->shadings[i].program && holds(&look->shadings[i].state)) {
            return true;
        }
    }
    return false;
}

static bool reads_scene_depth(const xr_pass_list *look)
{
    return xr_look_reads(look, XR_DEPTH_TEXTURE) || xr_look_reads(look, XR_DEPTH_NORMALS_TEXTURE);
}

/* The main texture. */

static bool is_picture(const xr_property *property, const xr_pass_list *look)
{
    return property && property->type == XR_PROPERTY_TEXTURE_2D &&
           !xr_property_attribute(property, "Normal") && !xr_equal_ignoring_case(property->texture, "bump") &&
           (!look || xr_look_reads(look, property->name));
}

const char *xr_preview_main_texture(const xr_shader *shader, const xr_pass_list *look)
{
    static const char *const usual_names[] = {"_MainTex", "_BaseMap"};
    const xr_property *first = NULL;
    for (size_t i = 0; i < shader->properties.count; i++) {
        const xr_property *property = &shader->properties.items[i];
        if (is_picture(property, look) && xr_property_attribute(property, "MainTexture")) {
            return property->name;
        }
        first = !first && is_picture(property, look) ? property : first;
    }
    for (size_t i = 0; i < XR_COUNT(usual_names); i++) {
        const xr_property *listed = xr_shader_property(shader, usual_names[i]);
        if (listed ? is_picture(listed, look) : look && xr_look_reads(look, usual_names[i])) {
            return usual_names[i];
        }
    }
    return first ? first->name : NULL;
}

/* Image effects. */

static bool tests_depth(const xrast_state *state)
{
    return state->depth.compare != XRAST_COMPARE_ALWAYS;
}

static bool tests_stencil(const xrast_state *state)
{
    return drawn_face(state)->compare != XRAST_COMPARE_ALWAYS;
}

static bool is_unlike_blit(const xrast_state *state)
{
    return state->cull != XRAST_CULL_OFF || state->depth.write ||
           state->blend.color.destination != XRAST_FACTOR_ZERO;
}

/* Its vertices go straight to clip space, where a figure makes no sense. */
static bool ignores_camera(const xr_pass_list *look)
{
    return any_pass(look, xr_state_writes_color) && !any_pass(look, tests_stencil) &&
           !xr_look_reads(look, "unity_MatrixVP") && !xr_look_reads(look, "glstate_matrix_projection");
}

/* Nothing marks a shader as one for Graphics.Blit, but custom does: the state of Unity's template, or a name
 * that hides it from the menu of materials. One that reads normals or lights is for a surface. */
static bool is_image_effect(const xr_pass_list *look, const xr_shader *shader)
{
    static const char hidden[] = "Hidden/";
    if (xr_look_reads(look, "_BlitTexture") || ignores_camera(look)) {
        return true;
    }
    if (any_pass(look, tests_depth) || any_pass(look, tests_stencil) || look->queue != PLAIN_QUEUE ||
        !(xr_look_reads(look, "_MainTex") || reads_scene_depth(look)) ||
        xr_look_reads(look, "unity_WorldToObject") || xr_look_reads(look, "_WorldSpaceLightPos0")) {
        return false;
    }
    return strncmp(shader->name, hidden, strlen(hidden)) == 0 ||
           (!any_pass(look, is_unlike_blit) && !xr_look_reads(look, "_MainTex_ST"));
}

/* Stencil readers. */

static bool stencil_passes(const xrast_state *state, uint32_t stored)
{
    const uint32_t reference = state->stencil.reference & state->stencil.read_mask;
    const uint32_t value = stored & state->stencil.read_mask;
    const xrast_compare relation = reference < value    ? XRAST_COMPARE_LESS
                                   : reference == value ? XRAST_COMPARE_EQUAL
                                                        : XRAST_COMPARE_GREATER;
    return (drawn_face(state)->compare & relation) != 0;
}

/* The values that the passes so far could have left in a cleared buffer. */
typedef struct stencil_values {
    bool possible[STENCIL_VALUES];
} stencil_values;

static bool can_pass(const xrast_state *state, const stencil_values *values)
{
    for (uint32_t value = 0; value < STENCIL_VALUES; value++) {
        if (values->possible[value] && stencil_passes(state, value)) {
            return true;
        }
    }
    return false;
}

static void add_results(stencil_values *values, const xrast_state *state, xrast_stencil_op op)
{
    if (op == XRAST_STENCIL_REPLACE) {
        values->possible[state->stencil.reference & state->stencil.write_mask] = true;
    } else if (op != XRAST_STENCIL_KEEP && op != XRAST_STENCIL_ZERO) {
        memset(values->possible, true, sizeof values->possible);
    }
}

/* The first pass whose stencil test nothing of the figure's own can satisfy, or NULL. */
static const xr_shading *find_lone_reader(const xrast_scene *scene)
{
    stencil_values values = {.possible[0] = true};
    for (size_t camera = 0; camera < scene->cameras.count; camera++) {
        const xr_pass_list *look = xr_preview_figure(scene, camera)->look;
        for (size_t i = 0; i < look->shading_count; i++) {
            const xrast_state *state = &look->shadings[i].state;
            const xrast_stencil_face *face = drawn_face(state);
            if (!look->shadings[i].program) {
                continue;
            }
            if (face->compare != XRAST_COMPARE_NEVER && !can_pass(state, &values)) {
                return &look->shadings[i];
            }
            add_results(&values, state, face->fail);
            add_results(&values, state, face->depth_fail);
            add_results(&values, state, face->pass);
        }
    }
    return NULL;
}

/* The first from the reference upward; 0 if there is none. */
static uint32_t passing_value(const xrast_state *state)
{
    for (uint32_t step = 0; step < STENCIL_VALUES; step++) {
        const uint32_t value = (state->stencil.reference + step) % STENCIL_VALUES;
        if (stencil_passes(state, value)) {
            return value;
        }
    }
    return 0;
}

static int32_t queue_before(int32_t queue, int32_t usual)
{
    return usual < queue ? usual : queue > 0 ? queue - 1 : 0;
}

/* A reader that would fail the depth test behind the wall gets a wall that writes no depth, like a portal. */
static void feed_reader(xr_task *task, xr_preview *preview, const xr_pass_list *look,
                        const xr_shading *reader)
{
    const uint32_t value = passing_value(&reader->state);
    if (value == 0) {
        return;
    }
    const bool as_portal = !passes_when_hidden(&reader->state) && !any_pass(look, needs_occluder);
    preview->wall_queue = queue_before(look->queue, preview->wall_queue);
    preview->wall_state =
        xr_format(task, "Stencil { Ref %u Pass Replace }%s", value, as_portal ? " ZWrite Off" : "");
    xr_report(
        task->diagnostics, XRAST_SEVERITY_NOTE, reader->pass->place, "preview-stencil",
        "this pass tests for a stencil value that another shader must write, so the preview's wall writes "
        "%u%s; --wall FILE or --mask FILE uses your own writer",
        value, as_portal ? " and no depth" : "");
}

/* The other kinds. */

static void put_wall_first(xr_task *task, xr_preview *preview, const xr_pass_list *look)
{
    preview->wall_queue = queue_before(look->queue, preview->wall_queue);
    xr_report(
        task->diagnostics, XRAST_SEVERITY_NOTE, look->queue_place, "preview-queue",
        "queue %d is before the Geometry queue, where walls usually are, but the shader needs what hides it "
        "to be drawn first; the preview's wall is in queue %d",
        look->queue, preview->wall_queue);
}

/* Drawn after a mask, the set shows its shape as a hole. */
static void show_mask(xr_preview *preview, const xr_pass_list *look)
{
    const int32_t after = look->queue < LAST_QUEUE ? look->queue + 1 : LAST_QUEUE;
    preview->shows_mask = true;
    preview->floor_queue = after;
    preview->floor_state = any_pass(look, xr_state_writes_stencil) ? "Stencil { Ref 0 Comp Equal }" : NULL;
    if (!any_pass(look, needs_occluder)) {
        preview->wall_queue = after > preview->wall_queue ? after : preview->wall_queue;
    }
    preview->wall_state = preview->floor_state;
}

static void arrange_set(xr_task *task, xr_preview *preview, const xrast_scene *scene,
                        const xr_pass_list *look)
{
    const bool has_partner = preview->wall.path || preview->mask.path;
    const xr_shading *reader = has_partner ? NULL : find_lone_reader(scene);
    if (reader) {
        feed_reader(task, preview, look, reader);
    } else if (!preview->wall.path && look->queue < preview->wall_queue && any_pass(look, needs_occluder)) {
        put_wall_first(task, preview, look);
    }
    const int32_t first = look->queue < preview->wall_queue ? look->queue : preview->wall_queue;
    preview->floor_queue = queue_before(first, preview->floor_queue);
    if (!has_partner && !reader && !preview->replacement.path && look->shading_count > 0 &&
        !any_pass(look, xr_state_writes_color)) {
        show_mask(preview, look);
    }
}

void xr_preview_arrange(xr_task *task, xr_preview *preview, const xrast_scene *scene)
{
    const xr_draw_item *figure = xr_preview_figure(scene, 0);
    const xr_shader *shader = figure->part->material->shader;
    if (is_image_effect(figure->look, shader)) {
        preview->as_effect = true;
        xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, shader->place, "preview-effect",
                  "this looks like an image effect, so the preview applies it to the whole picture");
        return;
    }
    const char *read_texture = xr_preview_main_texture(shader, figure->look);
    preview->subject.main_texture = read_texture ? read_texture : preview->subject.main_texture;
    preview->depth_prepass = scene->pipeline == XR_PIPELINE_URP &&
                             figure->look->queue <= XR_LAST_OPAQUE_QUEUE &&
                             xr_look_reads(figure->look, XR_DEPTH_TEXTURE);
    preview->figure_sunk = reads_scene_depth(figure->look) && !any_pass(figure->look, passes_when_hidden);
    arrange_set(task, preview, scene, figure->look);
}

/* Fits a preview to its shader, by the shader's resolved state and by what its programs read. The shader's
 * own queue and state are never changed: only the wall, the floor and the figure's shape are.
 *
 * First the shape is chosen. Then the set supplies what the shader would find in a game. A shader that tests
 * the stencil (a reader) gets a wall that writes a value which passes. One that shows only where it is hidden
 * gets the wall drawn before it. One that writes no colour (a mask) gets the set drawn after it. */
#include <string.h>

#include "tools/preview/preview.h"

enum { STENCIL_VALUES = 256, PLAIN_QUEUE = 2000, LAST_QUEUE = 5000 };

const xr_draw_item *xr_preview_figure(const xrast_scene *scene, size_t camera)
{
    const xr_render_pass *main_pass = scene->cameras.items[camera].render_passes.items[0];
    for (size_t i = 0; i < main_pass->items.count; i++) {
        if (strcmp(main_pass->items.items[i].part->object->name, XR_PREVIEW_FIGURE) == 0) {
            return &main_pass->items.items[i];
        }
    }
    return NULL;
}

bool xr_state_writes_color(const xrast_state *state)
{
    const xrast_blend_equation *color = &state->blend.color;
    /* "Blend Zero One" is the other common way to write no colour, besides "ColorMask 0". */
    const bool keeps = color->source == XRAST_FACTOR_ZERO && color->destination == XRAST_FACTOR_ONE &&
                       color->op == XRAST_BLEND_ADD;
    return (state->blend.write_mask & ~XRAST_CHANNEL_A) != 0 && !keeps;
}

const xrast_stencil_face *xr_state_drawn_face(const xrast_state *state)
{
    return state->cull == XRAST_CULL_FRONT ? &state->stencil.back : &state->stencil.front;
}

bool xr_state_writes_stencil(const xrast_state *state)
{
    const xrast_stencil_face *face = xr_state_drawn_face(state);
    return state->stencil.write_mask != 0 &&
           (face->pass != XRAST_STENCIL_KEEP || face->fail != XRAST_STENCIL_KEEP ||
            face->depth_fail != XRAST_STENCIL_KEEP);
}

/* A hidden fragment is further away than what is stored. ShaderLab's Greater means that under either graphics
 * API. */
static bool passes_when_hidden(const xrast_state *state)
{
    return (state->depth.compare & XRAST_COMPARE_GREATER) != 0;
}

static bool passes_only_when_hidden(const xrast_state *state)
{
    return passes_when_hidden(state) && (state->depth.compare & XRAST_COMPARE_LESS) == 0;
}

/* It shows, or changes the stencil, only where something is in front of it. */
static bool needs_occluder(const xrast_state *state)
{
    return passes_only_when_hidden(state) || xr_state_drawn_face(state)->depth_fail != XRAST_STENCIL_KEEP;
}

const xr_shading *xr_preview_find_pass(const xr_pass_list *passes, bool (*holds)(const xrast_state *state))
{
    for (size_t i = 0; i < passes->shading_count; i++) {
        if (passes->shadings[i].program && (!holds || holds(&passes->shadings[i].state))) {
            return &passes->shadings[i];
        }
    }
    return NULL;
}

static bool any_pass(const xr_pass_list *passes, bool (*holds)(const xrast_state *state))
{
    return xr_preview_find_pass(passes, holds) != NULL;
}

static bool reads_scene_depth(const xr_pass_list *passes)
{
    return xr_passes_read(passes, XR_DEPTH_TEXTURE) || xr_passes_read(passes, XR_DEPTH_NORMALS_TEXTURE);
}

/* The main texture. */

/* A picture in the place of a normal map would only spoil the lighting. */
bool xr_preview_takes_picture(const xr_property *property, const xr_pass_list *passes)
{
    return property && property->type == XR_PROPERTY_TEXTURE_2D &&
           !xr_property_attribute(property, "Normal") && !xr_equal_ignoring_case(property->texture, "bump") &&
           (!passes || xr_passes_read(passes, property->name));
}

/* One that is marked [MainTexture] comes first, then one with a usual name, then the first that is listed. A
 * usual name also counts if the shader reads it without listing it. */
const char *xr_preview_main_texture(const xr_shader *shader, const xr_pass_list *passes)
{
    static const char *const usual_names[] = {"_MainTex", "_BaseMap"};
    const xr_property *first = NULL;
    for (size_t i = 0; i < shader->properties.count; i++) {
        const xr_property *property = &shader->properties.items[i];
        if (xr_preview_takes_picture(property, passes) && xr_property_attribute(property, "MainTexture")) {
            return property->name;
        }
        first = !first && xr_preview_takes_picture(property, passes) ? property : first;
    }
    for (size_t i = 0; i < XR_COUNT(usual_names); i++) {
        const xr_property *listed = xr_shader_property(shader, usual_names[i]);
        if (listed ? xr_preview_takes_picture(listed, passes)
                   : passes && xr_passes_read(passes, usual_names[i])) {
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
    return xr_state_drawn_face(state)->compare != XRAST_COMPARE_ALWAYS;
}

/* Unity's template for an image effect has "Cull Off ZWrite Off ZTest Always", and does not blend. */
static bool is_unlike_blit(const xrast_state *state)
{
    return state->cull != XRAST_CULL_OFF || state->depth.write ||
           state->blend.color.destination != XRAST_FACTOR_ZERO;
}

/* Its vertices go straight to clip space, where a figure makes no sense. */
static bool ignores_camera(const xr_pass_list *passes)
{
    return any_pass(passes, xr_state_writes_color) && !any_pass(passes, tests_stencil) &&
           !xr_passes_read(passes, "unity_MatrixVP") && !xr_passes_read(passes, "glstate_matrix_projection");
}

/* Nothing marks a shader as one for Graphics.Blit, so this goes by convention. It is taken for one if it
 * reads a texture that only effects get, or ignores the camera. It is not if it tests depth or stencil, has a
 * queue of its own, or reads the uniforms for normals or lights. Otherwise it must read the picture or its
 * depth, and have either a "Hidden/" name or the template's state and no tiling. */
static bool is_image_effect(const xr_pass_list *passes, const xr_shader *shader)
{
    if (xr_passes_read(passes, XR_EFFECT_TEXTURE) || xr_passes_read(passes, "_SourceTex") ||
        ignores_camera(passes)) {
        return true;
    }
    if (any_pass(passes, tests_depth) || any_pass(passes, tests_stencil) || passes->queue != PLAIN_QUEUE ||
        !(xr_passes_read(passes, "_MainTex") || reads_scene_depth(passes)) ||
        xr_passes_read(passes, "unity_WorldToObject") || xr_passes_read(passes, "_WorldSpaceLightPos0")) {
        return false;
    }
    return xr_starts_with(shader->name, "Hidden/") ||
           (!any_pass(passes, is_unlike_blit) && !xr_passes_read(passes, "_MainTex_ST"));
}

/* Skies, text and sprites, by the tags, names and properties that Unity's own shaders give them. */

static bool has_tag(const xr_pass_list *passes, const char *key, const char *value)
{
    const xr_tag *tag = passes->technique ? xr_tags_find(&passes->technique->subshader->tags, key) : NULL;
    return tag && xr_equal_ignoring_case(tag->value, value);
}

static bool is_sky(const xr_pass_list *passes, const char *name)
{
    return has_tag(passes, "PreviewType", "Skybox") || has_tag(passes, "RenderType", "Background") ||
           xr_starts_with(name, "skybox/");
}

static bool is_text(xr_task *task, const xr_shader *shader, const char *name)
{
    const xr_property *atlas = xr_shader_property(shader, "_MainTex");
    return atlas &&
           (strstr(xr_lower_case(task, atlas->label), "font") || xr_matches_pattern("*/text", name) ||
            xr_matches_pattern("*/text *", name) || xr_matches_pattern("* text", name));
}

static bool is_sprite(const xr_pass_list *passes, const xr_shader *shader, const char *name)
{
    const xr_property *picture = xr_shader_property(shader, "_MainTex");
    return has_tag(passes, "PreviewType", "Plane") || has_tag(passes, "CanUseSpriteAtlas", "True") ||
           (picture && xr_property_attribute(picture, "PerRendererData")) || strstr(name, "sprite") ||
           xr_starts_with(name, "ui/") || strstr(name, "spine/");
}

/* The order matters: text shaders often have "ZTest Always" like an effect, and the tags of a sprite. */
static xr_preview_shape choose_shape(xr_task *task, const xr_pass_list *passes, const xr_shader *shader)
{
    const char *name = xr_lower_case(task, shader->name);
    if (is_text(task, shader, name) && !ignores_camera(passes)) {
        const bool has_distances = xr_shader_property(shader, "_GradientScale") || strstr(name, "sdf");
        return has_distances ? XR_SHAPE_DISTANCE_TEXT : XR_SHAPE_TEXT;
    }
    if (is_image_effect(passes, shader)) {
        return XR_SHAPE_SCREEN;
    }
    if (is_sky(passes, name)) {
        return XR_SHAPE_SKY;
    }
    return is_sprite(passes, shader, name) ? XR_SHAPE_SPRITE : XR_SHAPE_FIGURE;
}

/* Stencil readers. */

/* A compare function is the set of the relations that pass it. */
static bool stencil_passes(const xrast_state *state, uint32_t stored)
{
    const uint32_t reference = state->stencil.reference & state->stencil.read_mask;
    const uint32_t value = stored & state->stencil.read_mask;
    const xrast_compare relation = reference < value    ? XRAST_COMPARE_LESS
                                   : reference == value ? XRAST_COMPARE_EQUAL
                                                        : XRAST_COMPARE_GREATER;
    return (xr_state_drawn_face(state)->compare & relation) != 0;
}

/* The first value from the reference upward that passes, among the possible ones or, for NULL, among all. -1
 * if there is none. */
static int32_t passing_value(const xrast_state *state, const bool *possible)
{
    for (uint32_t step = 0; step < STENCIL_VALUES; step++) {
        const uint32_t value = (state->stencil.reference + step) % STENCIL_VALUES;
        if ((!possible || possible[value]) && stencil_passes(state, value)) {
            return (int32_t)value;
        }
    }
    return -1;
}

/* Marks the values that the operation could write. Keeping and zeroing add none, since 0 is there from the
 * clear. Counting up or down, or inverting, is taken to reach any value. */
static void add_results(bool possible[STENCIL_VALUES], const xrast_state *state, xrast_stencil_op op)
{
    if (op == XRAST_STENCIL_REPLACE) {
        possible[state->stencil.reference & state->stencil.write_mask] = true;
    } else if (op != XRAST_STENCIL_KEEP && op != XRAST_STENCIL_ZERO) {
        memset(possible, true, STENCIL_VALUES);
    }
}

/* The first pass whose stencil test nothing of the figure's own can satisfy, or NULL. */
static const xr_shading *find_lone_reader(const xrast_scene *scene)
{
    /* The values that the passes so far could have left in a cleared buffer. */
    bool possible[STENCIL_VALUES] = {true};
    for (size_t camera = 0; camera < scene->cameras.count; camera++) {
        const xr_pass_list *passes = xr_preview_figure(scene, camera)->passes;
        for (size_t i = 0; i < passes->shading_count; i++) {
            const xrast_state *state = &passes->shadings[i].state;
            const xrast_stencil_face *face = xr_state_drawn_face(state);
            if (!passes->shadings[i].program) {
                continue;
            }
            if (face->compare != XRAST_COMPARE_NEVER && passing_value(state, possible) < 0) {
                return &passes->shadings[i];
            }
            add_results(possible, state, face->fail);
            add_results(possible, state, face->depth_fail);
            add_results(possible, state, face->pass);
        }
    }
    return NULL;
}

/* The usual queue if that comes before `queue`, or else the one just before it. */
static int32_t queue_before(int32_t queue, int32_t usual)
{
    return usual < queue ? usual : queue > 0 ? queue - 1 : 0;
}

/* Makes the wall write a value that passes the reader's test, and draws the wall first. A reader that would
 * fail the depth test behind the wall gets a wall that writes no depth, like a portal. */
static void feed_reader(xr_task *task, xr_preview *preview, const xr_pass_list *passes,
                        const xr_shading *reader)
{
    const int32_t value = passing_value(&reader->state, NULL);
    if (value <= 0) {
        return;
    }
    const bool as_portal = !passes_when_hidden(&reader->state) && !any_pass(passes, passes_only_when_hidden);
    preview->wall_queue = queue_before(passes->queue, preview->wall_queue);
    preview->wall_state =
        xr_format(task, "Stencil { Ref %d Pass Replace }%s", value, as_portal ? " ZWrite Off" : "");
    xr_report(
        task->diagnostics, XRAST_SEVERITY_NOTE, reader->pass->place, "preview-stencil",
        "this pass tests for a stencil value that another shader must write, so the preview's wall writes "
        "%d%s; --wall FILE or --mask FILE uses your own writer",
        value, as_portal ? " and no depth" : "");
}

/* The other kinds. */

static void put_wall_first(xr_task *task, xr_preview *preview, const xr_pass_list *passes)
{
    preview->wall_queue = queue_before(passes->queue, preview->wall_queue);
    xr_report(
        task->diagnostics, XRAST_SEVERITY_NOTE, passes->queue_place, "preview-queue",
        "queue %d is before the Geometry queue, where walls usually are, but the shader needs what hides it "
        "to be drawn first; the preview's wall is in queue %d",
        passes->queue, preview->wall_queue);
}

/* Drawn after a mask, the set shows its shape as a hole: it fails the depth test there or, if the mask writes
 * stencil, a test for 0. The wall keeps its queue if the mask needs something in front of it. */
static void show_mask(xr_preview *preview, const xr_pass_list *passes)
{
    const int32_t after = passes->queue < LAST_QUEUE ? passes->queue + 1 : LAST_QUEUE;
    preview->shows_mask = true;
    preview->floor_queue = after;
    preview->floor_state = any_pass(passes, xr_state_writes_stencil) ? "Stencil { Ref 0 Comp Equal }" : NULL;
    if (!any_pass(passes, needs_occluder)) {
        preview->wall_queue = after > preview->wall_queue ? after : preview->wall_queue;
    }
    preview->wall_state = preview->floor_state;
}

static bool has_partner(const xr_preview *preview)
{
    return preview->wall.path || preview->mask.path || preview->replacement.path;
}

static void arrange_set(xr_task *task, xr_preview *preview, const xrast_scene *scene,
                        const xr_pass_list *passes)
{
    const bool has_writer = preview->wall.path || preview->mask.path;
    const xr_shading *reader = has_writer ? NULL : find_lone_reader(scene);
    if (reader) {
        feed_reader(task, preview, passes, reader);
    } else if (!preview->wall.path && passes->queue < preview->wall_queue &&
               any_pass(passes, needs_occluder)) {
        put_wall_first(task, preview, passes);
    }
    /* The floor goes before both, so that it cannot paint over a shader that writes no depth. */
    const int32_t first = passes->queue < preview->wall_queue ? passes->queue : preview->wall_queue;
    preview->floor_queue = queue_before(first, preview->floor_queue);
    if (!has_partner(preview) && !reader && passes->shading_count > 0 &&
        !any_pass(passes, xr_state_writes_color)) {
        show_mask(preview, passes);
    }
}

void xr_preview_arrange(xr_task *task, xr_preview *preview, const xrast_scene *probe)
{
    const xr_pass_list *passes = xr_preview_figure(probe, 0)->passes;
    const xr_shader *shader = preview->subject.shader;
    preview->shape = preview->mesh ? XR_SHAPE_FIGURE : choose_shape(task, passes, shader);
    if (preview->shape == XR_SHAPE_SKY && has_partner(preview)) {
        preview->shape = XR_SHAPE_FIGURE; /* A sky has no set to put them in. */
    }
    if (preview->shape == XR_SHAPE_SCREEN) {
        xr_report(
            task->diagnostics, XRAST_SEVERITY_NOTE, shader->place, "preview-effect",
            "this looks like an image effect, so the preview applies it to the whole picture; --mesh figure "
            "puts it on the figure instead");
    }
    if (preview->shape == XR_SHAPE_SCREEN || preview->shape == XR_SHAPE_SKY) {
        return;
    }
    const char *read_texture = xr_preview_main_texture(shader, passes);
    preview->subject.main_texture = read_texture ? read_texture : preview->subject.main_texture;
    /* By default URP copies the depth texture after the opaque queues, which is too late for a shader in
     * them. */
    preview->depth_prepass = probe->pipeline == XR_PIPELINE_URP && passes->queue <= XR_LAST_OPAQUE_QUEUE &&
                             xr_passes_read(passes, XR_DEPTH_TEXTURE);
    /* A shader that reads depth and is not an x-ray most likely marks where surfaces meet, as water and
     * shields do. The floor is then raised to cut through the figure. */
    preview->floor_intersects = reads_scene_depth(passes) && !any_pass(passes, passes_when_hidden);
    arrange_set(task, preview, probe, passes);
}

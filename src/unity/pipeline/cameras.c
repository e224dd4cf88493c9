/* Plans each camera's turn: where it draws, its render passes, and the textures that it must make for them.
 */
#include <math.h>
#include <string.h>

#include "unity/pipeline/loader.h"

/* Render textures, and the textures that copies fill. The plan lists them, and each runner makes its own. */

xrast_target_desc xr_target_desc_from(const xrast_scene *scene, const xr_buffers_desc *given)
{
    const xrast_color_format bytes = scene->linear ? XRAST_COLOR_SRGB8_A8 : XRAST_COLOR_RGBA8;
    /* Reversed depth gains precision only in floats, which are densest near 0, where it puts the far
     * plane. */
    const bool is_float = given->depth_bits == 32 || xr_is_direct3d(scene);
    return (xrast_target_desc){
        .width = given->width ? given->width : scene->info.width,
        .height = given->height ? given->height : scene->info.height,
        .color = given->depth_only ? XRAST_COLOR_NONE
                 : given->hdr      ? XRAST_COLOR_RGBA16F
                                   : bytes,
        .depth = given->depth_bits == 16 ? XRAST_DEPTH_16
                 : is_float              ? XRAST_DEPTH_FLOAT_STENCIL_8
                                         : XRAST_DEPTH_24_STENCIL_8,
        .reversed_z = xr_is_direct3d(scene),
        .samples = given->samples,
        .shows_srgb = given->hdr && scene->linear,
    };
}

/* Where the plan keeps what the key stands for. Its samples are counted while that is still empty. */
static const void **slot_for(xr_loader *loader, const char *key, const xrast_target_desc *desc,
                             uint32_t samples, xr_place place)
{
    const void **slot = xr_map_slot_name(loader->task, &loader->offscreen, key, sizeof *slot);
    xr_spend(loader, XR_BUDGET_OFFSCREEN_PIXELS,
             *slot ? 0 : (uint64_t)desc->width * (uint64_t)desc->height * samples, place);
    return slot;
}

/* Those with one name and one description are made once. */
static const xr_render_texture *plan_render_texture(xr_loader *loader, const char *name,
                                                    const xrast_target_desc *desc, xr_place place)
{
    xr_frame_resources *resources = &loader->scene->resources;
    const char *key = xr_format(loader->task, "target %dx%d %d %d %u %s", desc->width, desc->height,
                                desc->color, desc->depth, desc->samples, name);
    const void **slot = slot_for(loader, key, desc, desc->samples, place);
    if (!*slot) {
        const xr_render_texture texture = {name, (uint32_t)resources->render_textures.count, .desc = *desc};
        *slot = xr_copy(loader->task, &texture, sizeof texture);
        XR_PUSH(loader->task, resources->render_textures, *slot);
    }
    return *slot;
}

/* A copy loses nothing: it holds what its source does. */
static xrast_texel_format format_of(const char *capture, const xrast_target_desc *source)
{
    switch (strcmp(capture, XR_DEPTH_TEXTURE) == 0 ? XRAST_COLOR_NONE : source->color) {
    case XRAST_COLOR_RGBA8: return XRAST_TEXEL_RGBA8;
    case XRAST_COLOR_SRGB8_A8: return XRAST_TEXEL_SRGB8_A8;
    case XRAST_COLOR_RGBA16F: return XRAST_TEXEL_RGBA16F;
    case XRAST_COLOR_NONE: break;
    }
    return XRAST_TEXEL_FLOAT;
}

/* `source` has the formats of the target, but the size of the area that is taken. */
static const xr_texture_copy *plan_copy(xr_loader *loader, const char *capture,
                                        const xrast_target_desc *source, xr_place place)
{
    xr_frame_resources *resources = &loader->scene->resources;
    const xrast_texture_desc desc = {source->width, source->height, 1, .format = format_of(capture, source)};
    const char *key =
        xr_format(loader->task, "copy %dx%d %d %s", desc.width, desc.height, desc.format, capture);
    const void **slot = slot_for(loader, key, source, 1, place);
    if (!*slot) {
        xr_texels *texels = xr_capture(loader, capture)->texture->texels;
        texels->filled = true;
        const xr_texture_copy copy = {texels, (uint32_t)resources->textures.count};
        *slot = xr_copy(loader->task, &copy, sizeof copy);
        XR_PUSH(loader->task, resources->textures, desc);
    }
    return *slot;
}

/* Where a camera draws. */

/* Unity's fractions start at the bottom left, and a rectangle's rows at the top. Edges are rounded, not
 * sizes, so that neighbours leave no gap. */
static xrast_rect viewport_in(xr_task *task, const xr_camera_desc *given, xrast_rect whole)
{
    const double *box = given->viewport;
    const double left = rint(box[0] * whole.width);
    const double right = rint((box[0] + box[2]) * whole.width);
    const double bottom = rint(box[1] * whole.height);
    const double top = rint((box[1] + box[3]) * whole.height);
    const double reach = fmax(fmax(fabs(left), fabs(bottom)), fmax(right - left, top - bottom));
    if (box[2] < 0 || box[3] < 0 || !(reach <= XRAST_MAX_SIDE) || left > whole.width ||
        bottom > whole.height) {
        xr_fail(
            task, given->places.viewport, "out-of-range",
            "\"viewport\" is x, y, width and height as fractions of the picture, such as [0.5, 0, 0.5, 1]");
    }
    return (xrast_rect){(int32_t)left, whole.height - (int32_t)top, (int32_t)(right - left),
                        (int32_t)(top - bottom)};
}

/* A camera's target is drawn into as a render texture, and then copied, so that later cameras can sample
 * it. */
static void plan_output(xr_loader *loader, xr_camera *camera)
{
    const xr_render_texture_desc *target = camera->given->target;
    if (target) {
        const xrast_target_desc desc = xr_target_desc_from(loader->scene, &target->buffers);
        camera->render_texture = plan_render_texture(loader, target->name, &desc, target->buffers.place);
        camera->target_copy = plan_copy(loader, target->name, &desc, target->buffers.place);
    }
    camera->viewport = viewport_in(loader->task, camera->given,
                                   xr_render_texture_area(loader->scene, camera->render_texture));
}

/* The camera's own formats, at the size of its viewport. */
static xrast_target_desc viewport_desc(const xrast_scene *scene, const xr_camera *camera)
{
    xrast_target_desc desc = *xr_target_desc_of(scene, camera->render_texture);
    desc.width = camera->viewport.width;
    desc.height = camera->viewport.height;
    return desc;
}

/* A copy of what the camera has drawn so far. */
static const xr_texture_copy *plan_viewport_copy(xr_loader *loader, const xr_camera *camera, const char *name)
{
    const xrast_rect whole = xr_render_texture_area(loader->scene, camera->render_texture);
    const xrast_rect area = camera->viewport;
    if (area.x < 0 || area.y < 0 || area.x + area.width > whole.width ||
        area.y + area.height > whole.height) {
        xr_fail(loader->task, camera->given->places.viewport, "out-of-range",
                "a camera that makes %s needs a viewport inside the picture", name);
    }
    const xrast_target_desc desc = viewport_desc(loader->scene, camera);
    return plan_copy(loader, name, &desc, camera->place);
}

/* Render passes. */

/* The order in which they are added counts only among those of one event. frame.c puts the events in
 * order. */
static xr_render_pass *add_render_pass(xr_loader *loader, xr_camera *camera, xrast_draw_role role,
                                       xr_pass_event event)
{
    xr_render_pass *render_pass = XR_NEW(loader->task, xr_render_pass);
    *render_pass =
        (xr_render_pass){role, event, .layers = camera->given->layers & camera->given->opaque_layers,
                         .transparent_layers = camera->given->layers & camera->given->transparent_layers};
    XR_PUSH(loader->task, camera->render_passes, render_pass);
    return render_pass;
}

static void add_main_pass(xr_loader *loader, xr_camera *camera)
{
    xr_render_pass *render_pass = add_render_pass(loader, camera, XRAST_ROLE_OBJECT, XR_EVENT_MAIN);
    if (camera->replacement) {
        render_pass->place = camera->given->replacement.place;
        render_pass->replacement = camera->replacement;
        render_pass->tag = camera->given->replacement.tag;
        render_pass->edits = camera->replacement_edits;
    }
    render_pass->edits = xr_state_edit_add(loader->task, render_pass->edits, camera->given->state);
}

static void add_redraw(xr_loader *loader, xr_camera *camera, const xr_redraw_desc *given)
{
    static const xr_pass_event events[] = {
        [XR_REDRAW_AFTER_CLEAR] = XR_EVENT_AFTER_CLEAR,
        [XR_REDRAW_AFTER_OPAQUE] = XR_EVENT_AFTER_OPAQUE,
        [XR_REDRAW_AFTER_SKY] = XR_EVENT_AFTER_SKY,
        [XR_REDRAW_AFTER_TRANSPARENT] = XR_EVENT_AFTER_TRANSPARENT,
    };
    xr_render_pass *render_pass = add_render_pass(loader, camera, XRAST_ROLE_REDRAW, events[given->event]);
    render_pass->place = given->place;
    render_pass->redraw = given;
    render_pass->layers = render_pass->transparent_layers = given->layers;
    render_pass->material = given->material ? loader->scene->materials.items[given->material->index] : NULL;
    render_pass->edits = xr_state_edit_add(loader->task, NULL, given->state);
    xr_plan_objects(loader, render_pass);
}

static void add_effect(xr_loader *loader, xr_camera *camera, const xr_material_desc *given)
{
    xr_render_pass *render_pass = add_render_pass(loader, camera, XRAST_ROLE_EFFECT, XR_EVENT_EFFECT);
    render_pass->copy = plan_viewport_copy(loader, camera, XR_EFFECT_TEXTURE);
    render_pass->material = loader->scene->materials.items[given->index];
    xr_plan_screen(loader, render_pass);
}

/* The textures that its shaders read. */

static bool passes_sample(const xr_pass_list *passes, const char *capture)
{
    for (size_t i = 0; i < passes->shading_count; i++) {
        if (xr_shading_samples(&passes->shadings[i], capture)) {
            return true;
        }
    }
    return false;
}

/* A capture exists once anything asks for it, which spares most cameras the search. */
static bool camera_reads(const xr_loader *loader, const xr_camera *camera, const char *capture)
{
    const bool anything_does = xr_map_get_name(&loader->assets->captures, capture) != NULL;
    for (size_t i = 0; anything_does && i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        for (size_t item = 0; item < render_pass->items.count; item++) {
            if (passes_sample(render_pass->items.items[item].passes, capture)) {
                return true;
            }
        }
    }
    return false;
}

/* As in Unity, the textures that a camera draws beforehand have one sample, whatever its own target has. */
static xr_render_pass *add_prepass(xr_loader *loader, xr_camera *camera, xrast_draw_role role,
                                   const char *name, xrast_color_format color)
{
    xr_render_pass *render_pass = add_render_pass(loader, camera, role, XR_EVENT_DEPTH);
    xrast_target_desc desc = viewport_desc(loader->scene, camera);
    desc.color = color;
    desc.samples = 1;
    desc.shows_srgb = false;
    render_pass->copy = plan_copy(loader, name, &desc, camera->place);
    render_pass->target = plan_render_texture(loader, name, &desc, camera->place);
    return render_pass;
}

/* Like Unity, this draws the objects again with a replacement shader, whose SubShaders go by RenderType. */
static void add_normals(xr_loader *loader, xr_camera *camera, const char *name, xrast_color_format color,
                        const char *keyword)
{
    if (camera_reads(loader, camera, name)) {
        xr_render_pass *render_pass = add_prepass(loader, camera, XRAST_ROLE_DEPTH_NORMALS, name, color);
        render_pass->replacement = xr_own_shader(loader, "depth-normals.shader");
        render_pass->tag = "RenderType";
        render_pass->keyword = keyword;
        xr_plan_objects(loader, render_pass);
    }
}

/* Objects that only a redraw shows cast shadows too, if it names their layer. */
static void add_shadow_map(xr_loader *loader, xr_camera *camera)
{
    const xr_light_desc *light = loader->scene->lights.items->given;
    const int32_t side = loader->scene->lights.items->shadow_map_side;
    const xr_buffers_desc buffers = {.width = side, .height = side, .samples = 1, .depth_only = true};
    const xrast_target_desc desc = xr_target_desc_from(loader->scene, &buffers);
    xr_render_pass *casters = add_render_pass(loader, camera, XRAST_ROLE_SHADOW, XR_EVENT_DEPTH);
    casters->place = light->place;
    casters->target = plan_render_texture(loader, XR_SHADOW_MAP, &desc, light->place);
    casters->copy = plan_copy(loader, XR_SHADOW_MAP, &desc, light->place);
    casters->layers = camera->given->layers;
    for (size_t i = 0; i < camera->given->redraws.count; i++) {
        const uint64_t layers = camera->given->redraws.items[i].layers;
        casters->layers |= layers == XR_ALL_LAYERS ? 0 : layers;
    }
    casters->transparent_layers = casters->layers;
    xr_plan_objects(loader, casters);
    camera->casters = casters;
}

/* In the built-in pipeline, shaders do not read the map itself. One draw looks up what the depth texture
 * holds at each pixel, and they read its result. */
static void add_screen_shadows(xr_loader *loader, xr_camera *camera)
{
    xr_render_pass *render_pass =
        add_prepass(loader, camera, XRAST_ROLE_SCREEN_SHADOWS, XR_SCREEN_SHADOWS, XRAST_COLOR_RGBA8);
    render_pass->material = xr_own_material(loader, "shadows", "screen-shadows.shader");
    xr_plan_screen(loader, render_pass);
}

/* A camera makes each only if one of its shaders reads it. Left to itself, URP copies depth after the opaque
 * queues, and the built-in pipeline draws it beforehand, as it must for screen shadows. */
static void add_camera_textures(xr_loader *loader, xr_camera *camera)
{
    const bool has_shadows = loader->scene->lights.items->given->shadows != XR_SHADOWS_OFF;
    const bool screen_shadows = has_shadows && camera_reads(loader, camera, XR_SCREEN_SHADOWS);
    if (screen_shadows || (has_shadows && camera_reads(loader, camera, XR_SHADOW_MAP))) {
        add_shadow_map(loader, camera);
    }
    if (camera->given->depth_mode == XR_DEPTH_AUTO && camera_reads(loader, camera, XR_DEPTH_TEXTURE)) {
        camera->depth_mode = loader->scene->pipeline == XR_PIPELINE_URP && !camera->primes_depth
                                 ? XR_DEPTH_COPY
                                 : XR_DEPTH_PREPASS;
    }
    camera->depth_mode = screen_shadows ? XR_DEPTH_PREPASS : camera->depth_mode;
    if (camera->depth_mode == XR_DEPTH_PREPASS) {
        xr_plan_objects(loader,
                        add_prepass(loader, camera, XRAST_ROLE_DEPTH, XR_DEPTH_TEXTURE, XRAST_COLOR_NONE));
    } else if (camera->depth_mode == XR_DEPTH_COPY) {
        camera->depth_copy = plan_viewport_copy(loader, camera, XR_DEPTH_TEXTURE);
    }
    if (screen_shadows) {
        add_screen_shadows(loader, camera);
    }
    add_normals(loader, camera, XR_DEPTH_NORMALS_TEXTURE, XRAST_COLOR_RGBA8, NULL);
    add_normals(loader, camera, XR_NORMALS_TEXTURE, XRAST_COLOR_RGBA16F, "WORLD_NORMALS");
    if (camera_reads(loader, camera, XR_OPAQUE_TEXTURE)) {
        camera->opaque_copy = plan_viewport_copy(loader, camera, XR_OPAQUE_TEXTURE);
    }
}

/* Gives the item what its passes need, and returns how many draws it takes. */
static uint64_t provide_for(xr_loader *loader, xr_camera *camera, const xr_draw_item *item)
{
    xr_geometry *geometry = item->part->object->geometry;
    uint64_t draws = 0;
    for (size_t i = 0; i < item->passes->shading_count; i++) {
        const xr_shading *shading = &item->passes->shadings[i];
        if (shading->grab && !xr_map_get_name(&camera->grabs, shading->grab->name)) {
            xr_map_put_name(loader->task, &camera->grabs, shading->grab->name,
                            (void *)plan_viewport_copy(loader, camera, shading->grab->name));
        }
        geometry->tangents |= shading->reads_tangents && geometry->asset && !geometry->asset->verbatim;
        for (size_t light = 0; light < loader->scene->lights.count; light++) {
            draws += xr_shading_takes_light(loader->scene, shading, light) ? item->part->mesh_count : 0;
        }
    }
    return draws;
}

/* The whole turn. */

/* The passes that show come first, because the textures that the camera must make depend on what their
 * programs read. A camera with no pixels gets only an empty main pass. */
static void plan_turn(xr_loader *loader, xr_camera *camera)
{
    const xr_camera_desc *given = camera->given;
    camera->depth_mode = given->depth_mode == XR_DEPTH_AUTO ? XR_DEPTH_NONE : given->depth_mode;
    add_main_pass(loader, camera);
    if (xr_camera_is_blind(camera)) {
        return;
    }
    xr_plan_objects(loader, camera->render_passes.items[0]);
    for (size_t i = 0; i < given->redraws.count; i++) {
        add_redraw(loader, camera, &given->redraws.items[i]);
    }
    for (size_t i = 0; i < given->effects.count; i++) {
        add_effect(loader, camera, given->effects.items[i].material);
    }
    if (camera->clear == XR_CLEAR_SKY) {
        xr_render_pass *sky = add_render_pass(loader, camera, XRAST_ROLE_SKY, XR_EVENT_SKY);
        sky->place = given->places.clear;
        sky->keyword = camera->is_probe ? "_SUNDISK_NONE" : NULL; /* The main light stands for the sun. */
        xr_plan_sky(loader, sky);
    }
    /* Lines would pass an equal test against triangles only by chance. */
    camera->primes_depth = given->depth_priming && !given->wireframe;
    add_camera_textures(loader, camera);
    if (camera->primes_depth) {
        xr_render_pass *priming = add_render_pass(loader, camera, XRAST_ROLE_DEPTH_PRIMING, XR_EVENT_DEPTH);
        priming->place = given->places.depth_priming;
        xr_plan_objects(loader, priming);
    }
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        const int32_t repeats =
            render_pass == camera->casters ? loader->scene->lights.items->given->shadow_cascades : 1;
        for (size_t item = 0; item < render_pass->items.count; item++) {
            xr_spend(loader, XR_BUDGET_DRAWS,
                     (uint64_t)repeats * provide_for(loader, camera, &render_pass->items.items[item]),
                     camera->place);
        }
    }
}

void xr_plan_cameras(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    loader->material_plans = XR_NEW_ARRAY(loader->task, xr_material_plan, scene->materials.count);
    for (size_t i = 0; i < scene->cameras.count; i++) {
        plan_output(loader, &scene->cameras.items[i]);
        plan_turn(loader, &scene->cameras.items[i]);
    }
    scene->draw_count = (size_t)loader->spent[XR_BUDGET_DRAWS];
}

xr_camera *xr_plan_probe_camera(xr_loader *loader, const xr_camera_desc *given, int32_t side)
{
    const xr_buffers_desc buffers = {.width = side, .height = side, .samples = 1, .hdr = true};
    const xrast_target_desc desc = xr_target_desc_from(loader->scene, &buffers);
    xr_camera *camera = XR_NEW(loader->task, xr_camera);
    *camera = xr_camera_from(given);
    camera->is_probe = true;
    camera->render_texture = plan_render_texture(loader, given->name, &desc, given->place);
    camera->viewport = xr_render_texture_area(loader->scene, camera->render_texture);
    plan_turn(loader, camera);
    return camera;
}

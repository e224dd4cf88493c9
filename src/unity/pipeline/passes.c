/* Decides which passes a render pass draws for each material, and in which queue.
 *
 * A render pass is one trip of a camera through the objects, and a pass is one of a shader's. For each
 * part that the render pass sees, xr_plan_objects gets a list of the material's passes, which shading.c
 * then completes. The list comes from the material's own shader, from its pass for depth, from a
 * replacement shader, or from a material that overrides it; choose_passes decides which. */
#include <string.h>

#include "unity/pipeline/loader.h"

/* URP leaves the skybox to the engine, which draws all its passes. */
static const xr_technique *own_technique(xr_loader *loader, const xr_material *material)
{
    xr_platform platform = xr_scene_platform(loader->scene);
    if (material->given && material->given == loader->scene->given->sky_material &&
        !xr_shader_wants_urp(material->shader)) {
        platform.pipeline = XR_PIPELINE_BUILT_IN;
    }
    return xr_choose_technique(loader->task, material->shader, platform);
}

/* That of the material, or of the one that it is a copy of, or else of its SubShader. */
static void take_queue(xr_loader *loader, const xr_material *material, xr_pass_list *list)
{
    const xr_material *setter = material;
    while (setter->base && !setter->has_queue) {
        setter = setter->base;
    }
    if (setter->has_queue) {
        list->queue = setter->queue;
        list->queue_place = setter->queue_place;
        return;
    }
    const xr_subshader *subshader = own_technique(loader, material)->subshader;
    const xr_tag *tag = xr_tags_find(&subshader->tags, "Queue");
    list->queue = subshader->queue;
    list->queue_place = tag ? tag->place : XR_NOWHERE;
}

/* Replacement shaders. */

/* NULL if neither the material nor its shader has the tag. */
static const char *tag_value(xr_loader *loader, const xr_material *material, const char *key)
{
    const size_t count = material->given ? material->given->tags.count : 0;
    xr_spend(loader, XR_BUDGET_UNIFORMS, count, material->place);
    for (size_t i = 0; i < count; i++) {
        if (xr_equal_ignoring_case(material->given->tags.items[i].name.text, key)) {
            return material->given->tags.items[i].value;
        }
    }
    const xr_tag *tag = xr_tags_find(&own_technique(loader, material)->subshader->tags, key);
    return tag ? tag->value : NULL;
}

/* As in Unity's SetReplacementShader: with no tag, the replacement draws every object. With one, it draws
 * an object by its first SubShader that has the object's value of that tag, and leaves out the rest. */
static void choose_replacement(xr_loader *loader, const xr_render_pass *render_pass,
                               const xr_material *material, xr_pass_list *list)
{
    const xr_platform platform = xr_scene_platform(loader->scene);
    if (!*render_pass->tag) {
        list->technique = xr_choose_technique(loader->task, render_pass->replacement, platform);
        return;
    }
    const char *value = tag_value(loader, material, render_pass->tag);
    list->technique = value ? xr_choose_tagged_technique(loader->task, render_pass->replacement, platform,
                                                         render_pass->tag, value)
                            : NULL;
    list->absence = list->technique ? XR_ABSENCE_NONE : value ? XR_ABSENCE_TAG_UNMATCHED : XR_ABSENCE_NO_TAG;
}

/* Passes. */

static bool has_further_light(const xrast_scene *scene, xr_light_type type)
{
    for (size_t i = 1; i < scene->lights.count; i++) {
        if (scene->lights.items[i].type == type) {
            return true;
        }
    }
    return false;
}

static bool has_light_mode(const xrast_scene *scene, const xr_pass *pass, const char *mode)
{
    const char *untagged = scene->pipeline == XR_PIPELINE_URP ? "SRPDefaultUnlit" : "Always";
    return xr_equal_ignoring_case(pass->light_mode_name ? pass->light_mode_name : untagged, mode);
}

/* As in Unity's SetShaderPassEnabled, a material disables passes by their LightMode, not by their name. */
static bool is_disabled(const xrast_scene *scene, const xr_material *material, const xr_pass *pass)
{
    for (size_t i = 0; material->given && i < material->given->disabled_passes.count; i++) {
        if (has_light_mode(scene, pass, material->given->disabled_passes.items[i].text)) {
            return true;
        }
    }
    return false;
}

/* A ForwardAdd pass gets a shading for each type of further light that the scene has. */
static void add_pass(xr_loader *loader, xr_pass_list *list, const xr_material *material,
                     struct xr_drawn_pass drawn)
{
    if (is_disabled(loader->scene, material, drawn.pass)) {
        return;
    }
    const bool per_light = drawn.pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD;
    for (xr_light_type type = XR_LIGHT_DIRECTIONAL; type <= XR_LIGHT_SPOT; type++) {
        if (per_light ? has_further_light(loader->scene, type) : type == XR_LIGHT_DIRECTIONAL) {
            list->shadings[list->shading_count++] = (xr_shading){
                .pass = drawn.pass, .pass_index = drawn.index, .light_type = type, .material = material};
        }
    }
}

static void check_pass_name(xr_task *task, xr_placed_text name, const xr_technique *technique)
{
    for (size_t i = 0; i < technique->offered.count; i++) {
        if (xr_pass_is_named(technique->offered.items[i].pass, technique->offered.items[i].index,
                             name.text)) {
            return;
        }
    }
    xr_fail(task, name.place, "unknown-pass", "the shader \"%s\" has no such pass; passes count from 0",
            technique->subshader->shader->name);
}

static bool is_among(const xr_placed_texts *names, struct xr_drawn_pass drawn)
{
    for (size_t i = 0; i < names->count; i++) {
        if (xr_pass_is_named(drawn.pass, drawn.index, names->items[i].text)) {
            return true;
        }
    }
    return false;
}

/* Those of the list's technique that `chosen` names or, for NULL, that the pipeline draws. */
static void add_passes(xr_loader *loader, const xr_material *material, const xr_placed_texts *chosen,
                       xr_pass_list *list)
{
    const xr_drawn_passes *passes = chosen ? &list->technique->offered : &list->technique->passes;
    xr_spend(loader, XR_BUDGET_UNIFORMS, chosen ? chosen->count * passes->count : 0, material->place);
    for (size_t i = 0; chosen && i < chosen->count; i++) {
        check_pass_name(loader->task, chosen->items[i], list->technique);
    }
    /* It takes two further lights for there to be more than one type of them. */
    const size_t most_per_pass = loader->scene->lights.count > 2 ? XR_LIGHT_SPOT + 1 : 1;
    list->shadings = XR_NEW_ARRAY(loader->task, xr_shading, passes->count * most_per_pass);
    for (size_t i = 0; i < passes->count; i++) {
        if (!chosen || is_among(chosen, passes->items[i])) {
            add_pass(loader, list, material, passes->items[i]);
        }
    }
}

/* NULL if the technique has none. */
static const struct xr_drawn_pass *first_with_light_mode(const xrast_scene *scene,
                                                         const xr_technique *technique, const char *mode)
{
    for (size_t i = 0; i < technique->offered.count; i++) {
        if (has_light_mode(scene, technique->offered.items[i].pass, mode)) {
            return &technique->offered.items[i];
        }
    }
    return NULL;
}

/* The first pass of each of those LightModes, in their order. */
static void add_light_modes(xr_loader *loader, const xr_material *material, const xr_placed_texts *modes,
                            xr_pass_list *list)
{
    xr_spend(loader, XR_BUDGET_UNIFORMS, modes->count * list->technique->offered.count, material->place);
    list->shadings = XR_NEW_ARRAY(loader->task, xr_shading, modes->count * (XR_LIGHT_SPOT + 1));
    for (size_t i = 0; i < modes->count; i++) {
        const struct xr_drawn_pass *drawn =
            first_with_light_mode(loader->scene, list->technique, modes->items[i].text);
        if (drawn) {
            add_pass(loader, list, material, *drawn);
        }
    }
}

/* A redraw may take only some queues, and only objects whose own shader has one of its LightModes. */
static bool is_redrawn(xr_loader *loader, const xr_redraw_desc *redraw, const xr_material *material,
                       int32_t queue)
{
    if (redraw->queues == (queue > XR_LAST_OPAQUE_QUEUE ? XR_QUEUES_OPAQUE : XR_QUEUES_TRANSPARENT)) {
        return false;
    }
    bool found = redraw->light_modes.count == 0;
    for (size_t i = 0; !found && i < redraw->light_modes.count; i++) {
        found = first_with_light_mode(loader->scene, own_technique(loader, material),
                                      redraw->light_modes.items[i].text);
    }
    return found;
}

/* URP shows magenta for a shader whose passes are all for the built-in pipeline, so it must not just vanish.
 */
static void require_urp_pass(const xr_loader *loader, const xr_technique *technique)
{
    const bool draws_nothing = loader->scene->pipeline == XR_PIPELINE_URP && technique->passes.count == 0;
    for (size_t i = 0; draws_nothing && i < technique->offered.count; i++) {
        const xr_pass *pass = technique->offered.items[i].pass;
        if (pass->light_mode == XR_LIGHT_MODE_FORWARD_BASE || pass->light_mode == XR_LIGHT_MODE_ALWAYS ||
            pass->light_mode == XR_LIGHT_MODE_VERTEX) {
            xr_fail(loader->task, pass->place, "unsupported",
                    "its shader is for the built-in pipeline, and the scene uses URP");
        }
    }
}

/* As in URP's Render Objects, a material that overrides the objects' own draws one pass: the redraw's, or
 * else the first. Only its own "passes" can ask for more. */
static void add_own_passes(xr_loader *loader, const xr_render_pass *render_pass, const xr_material *material,
                           xr_pass_list *list)
{
    const bool chooses = material->given && material->given->has_passes;
    const xr_redraw_desc *redraw = render_pass->material ? render_pass->redraw : NULL;
    if (redraw && (redraw->pass.text || !chooses)) {
        xr_placed_text pass = redraw->pass.text ? redraw->pass : (xr_placed_text){"0", redraw->place};
        add_passes(loader, material, &(xr_placed_texts){&pass, 1, 1}, list);
    } else if (!redraw && render_pass->redraw && render_pass->redraw->light_modes.count > 0) {
        add_light_modes(loader, material, &render_pass->redraw->light_modes, list);
    } else {
        if (!chooses && material->given && material->given->saved) {
            require_urp_pass(loader, list->technique);
        }
        add_passes(loader, material, chooses ? &material->given->passes : NULL, list);
    }
}

static void add_depth_pass(xr_loader *loader, const xr_render_pass *render_pass, const xr_material *material,
                           xr_pass_list *list)
{
    const xr_pass *pass =
        xr_choose_depth_pass(loader->task, material->shader, xr_scene_platform(loader->scene),
                             render_pass->role == XRAST_ROLE_SHADOW);
    if (!pass || is_disabled(loader->scene, material, pass)) {
        list->absence = XR_ABSENCE_NO_DEPTH_PASS;
        return;
    }
    list->technique = own_technique(loader, material);
    list->shadings = XR_NEW(loader->task, xr_shading);
    add_pass(loader, list, material, (struct xr_drawn_pass){pass, pass->index});
}

/* Depth textures leave out the transparent queues, but the shadow map does not. */
static void choose_passes(xr_loader *loader, const xr_render_pass *render_pass, const xr_material *material,
                          xr_pass_list *list)
{
    if (render_pass->event == XR_EVENT_DEPTH && render_pass->role != XRAST_ROLE_SHADOW &&
        list->queue > XR_LAST_OPAQUE_QUEUE) {
        list->absence = XR_ABSENCE_TRANSPARENT;
    } else if (xr_role_is_depth_only(render_pass->role)) {
        add_depth_pass(loader, render_pass, material, list);
    } else if (render_pass->replacement) {
        choose_replacement(loader, render_pass, material, list);
        if (list->technique) {
            add_passes(loader, material, NULL, list);
        }
    } else {
        list->technique = own_technique(loader, material);
        add_own_passes(loader, render_pass, material, list);
    }
}

/* Lists. */

/* The built-in pipeline's shadows belong to what is in the depth texture, so the transparent queues get none.
 */
static void add_shadings(xr_loader *loader, const xr_render_pass *render_pass, const xr_material *material,
                         bool ignores_shadows, xr_pass_list *list)
{
    const xrast_scene *scene = loader->scene;
    const bool receives = scene->lights.items->given->shadows != XR_SHADOWS_OFF && !ignores_shadows &&
                          render_pass->role <= XRAST_ROLE_REDRAW &&
                          (scene->pipeline == XR_PIPELINE_URP || list->queue <= XR_LAST_OPAQUE_QUEUE);
    choose_passes(loader, render_pass, material, list);
    for (size_t i = 0; i < list->shading_count; i++) {
        list->shadings[i].receives_shadows =
            receives && list->shadings[i].pass->light_mode != XR_LIGHT_MODE_FORWARD_ADD;
        xr_plan_shading(loader, render_pass, &list->shadings[i]);
    }
}

/* The sky's gradient and the screen's shadows have materials that are not among the scene's. */
static void mark_seen(const xr_loader *loader, const xr_material *material)
{
    if (material->index != SIZE_MAX) {
        loader->material_plans[material->index].seen = true;
    }
    for (const xr_material *base = material->base; base; base = base->base) {
        loader->material_plans[base->index].seen = true;
    }
}

/* What is to be planned: a part, or with `part` NULL the render pass's own material. */
typedef struct list_job {
    xr_loader *loader;
    const xr_render_pass *render_pass;
    const xr_part *part;
    const xr_pass_list *overriding; /* The passes of the render pass's own material, or NULL. */
    const xr_material *material;    /* The part's or the render pass's, or what stands in for that. */
    xr_pass_list *list;             /* Stays NULL if the render pass does not draw the part. */
    xr_task keeper;                 /* for try_list */
} list_job;

/* The queue is the part's, also under a material that overrides its own. The overriding material's
 * shadings are shared, unless the object has a copy of it with properties of its own. */
static void make_list(list_job *job)
{
    xr_loader *loader = job->loader;
    const xr_redraw_desc *redraw = job->render_pass->redraw;
    const xr_object *object = job->part ? job->part->object : NULL;
    xr_pass_list list = job->overriding ? *job->overriding : (xr_pass_list){0};
    take_queue(loader, job->material, &list);
    if (object && redraw && !is_redrawn(loader, redraw, job->material, list.queue)) {
        return;
    }
    const xr_material *material =
        job->overriding ? xr_redraw_copy(loader->scene, job->render_pass->material, object) : job->material;
    if (material) {
        list.shading_count = 0;
        add_shadings(loader, job->render_pass, material, object && object->given->ignores_shadows, &list);
    }
    xr_spend(loader, XR_BUDGET_UNIFORMS, sizeof list / sizeof(xr_scene_value *), job->material->place);
    job->list = xr_copy(loader->task, &list, sizeof list);
}

/* Nearly every saved material would bring these notes. */
static bool is_routine(const xrast_diagnostic *said)
{
    return said->severity == XRAST_SEVERITY_NOTE &&
           (xr_starts_with(said->id, "stand-in-") || strcmp(said->id, "pass-skipped") == 0);
}

/* An error leaves by the task that it is raised in, so both of the loader's tasks must be the inner one
 * here. */
static void make_list_in(xr_task *task, void *data)
{
    list_job *job = data;
    job->keeper = xr_task_in(task, job->loader->keeper->arena);
    job->loader->task = task;
    job->loader->keeper = &job->keeper;
    make_list(job);
}

/* make_list, but its error is returned. Running out of memory or of a budget still ends the load. */
static const xrast_diagnostic *try_list(list_job *job)
{
    xr_task *task = job->loader->task;
    xr_task *keeper = job->loader->keeper;
    xrast_diagnostics *said = xr_make_diagnostics(task);
    const xrast_diagnostic *failure = xr_task_try(task, said, make_list_in, job);
    job->loader->task = task;
    job->loader->keeper = keeper;
    if (failure && !xrast_diagnostics_find(said, "limit-exceeded")) {
        return failure;
    }
    for (size_t i = 0; i < xrast_diagnostics_count(said); i++) {
        if (!is_routine(xrast_diagnostics_get(said, i))) {
            xrast_diagnostics_add(task->diagnostics, xrast_diagnostics_get(said, i));
        }
    }
    xr_abandon_unless(task, !failure);
    return NULL;
}

/* One material that an editor saved, and that cannot be drawn, does not stop the scene. */
static xr_pass_list *plan_list(list_job job)
{
    xr_loader *loader = job.loader;
    const xr_material *material = job.material;
    mark_seen(loader, material);
    if (!material->given || !material->given->saved) {
        make_list(&job);
        return job.list;
    }
    xr_material_plan *plan = &loader->material_plans[material->index];
    const xrast_diagnostic *failure = plan->has_failed ? NULL : try_list(&job);
    if (failure || plan->has_failed) {
        job.material = xr_stand_in_material(loader, material, job.render_pass->role == XRAST_ROLE_SKY);
        make_list(&job);
    }
    if (failure) {
        /* If only its pass for depth fails, it is still drawn as itself elsewhere. */
        plan->has_failed = job.render_pass->event != XR_EVENT_DEPTH;
        xr_report(loader->task->diagnostics, XRAST_SEVERITY_WARNING, material->place, "stand-in-material",
                  "a plain material stands in for \"%s\"%s: %s:%u: %s", material->name,
                  plan->has_failed ? "" : " in shadows and depth textures",
                  failure->file ? failure->file : material->shader->name, (unsigned)failure->line,
                  failure->message);
    }
    return job.list;
}

xr_pass_list *xr_plan_material(xr_loader *loader, const xr_render_pass *render_pass)
{
    return plan_list((list_job){loader, render_pass, .material = render_pass->material});
}

/* Parts with one material share a list. That of the ordinary render pass also serves every other camera. */
static const xr_pass_list *list_of(xr_loader *loader, const xr_render_pass *render_pass, const xr_part *part,
                                   const xr_pass_list *overriding)
{
    xr_material_plan *plan = &loader->material_plans[part->material->index];
    const bool kind = part->object->given->ignores_shadows;
    const list_job job = {loader, render_pass, part, overriding, .material = part->material};
    if (render_pass->role == XRAST_ROLE_OBJECT && !render_pass->replacement && !render_pass->edits) {
        plan->own_passes[kind] = plan->own_passes[kind] ? plan->own_passes[kind] : plan_list(job);
        return plan->own_passes[kind];
    }
    if (plan->last_render_pass[kind] != render_pass) {
        plan->last_render_pass[kind] = render_pass;
        plan->last_passes[kind] = plan_list(job);
    }
    return plan->last_passes[kind];
}

/* The two masks of layers differ only under URP's renderer. Which one applies is not known until the queue
 * is. */
void xr_plan_objects(xr_loader *loader, xr_render_pass *render_pass)
{
    const xrast_scene *scene = loader->scene;
    const xr_pass_list *overriding = render_pass->material ? xr_plan_material(loader, render_pass) : NULL;
    xr_spend(loader, XR_BUDGET_VISITS, scene->parts.count, render_pass->place);
    for (size_t i = 0; i < scene->parts.count; i++) {
        const xr_part *part = &scene->parts.items[i];
        const xr_object_desc *given = part->object->given;
        const xr_casting left_out =
            render_pass->role == XRAST_ROLE_SHADOW ? XR_CASTING_OFF : XR_CASTING_SHADOWS_ONLY;
        const bool is_seen = given->layer & (render_pass->layers | render_pass->transparent_layers) &&
                             given->casting != left_out;
        const xr_pass_list *passes = is_seen ? list_of(loader, render_pass, part, overriding) : NULL;
        if (passes && given->layer & (passes->queue > XR_LAST_OPAQUE_QUEUE ? render_pass->transparent_layers
                                                                           : render_pass->layers)) {
            XR_PUSH(loader->task, render_pass->items, (xr_draw_item){part, passes});
        }
    }
}

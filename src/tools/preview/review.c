/* Finds out whether a preview's shader shows, by drawing the frame with it and without it. If it does not,
 * the reference back end tells what became of its fragments. */
#include <string.h>
#include <xrast/observer.h>

#include "base/path.h"
#include "base/text.h"
#include "tools/preview/preview.h"

typedef struct review {
    xr_task *task;
    const xr_preview *preview;
    xrast_scene *scene;
    xrast_target *target;
    size_t camera; /* 0 reviews the subject, and 1 the replacement. */
    bool leaves_out;

    /* Counted for its draws that write colour. */
    bool counting;
    uint64_t outcomes[XRAST_OUTCOME_CULLED + 1];
    uint64_t recoloured;
} review;

static bool is_reviewed(const review *r, const xr_step *step)
{
    if (step->kind != XR_STEP_DRAW || step->camera->index != r->camera) {
        return false;
    }
    if (r->camera == 0 && r->preview->as_effect) {
        return step->draw.render_pass->role == XRAST_ROLE_EFFECT;
    }
    return r->camera > 0 || step->draw.entry == xr_preview_figure(r->scene, 0);
}

static bool before_step(void *user, const xr_step *step)
{
    review *r = user;
    const bool reviewed = is_reviewed(r, step);
    r->counting = reviewed && xr_state_writes_color(&step->draw.shading->state);
    return !(reviewed && r->leaves_out);
}

static void count_fragment(void *user, const xrast_fragment_event *fragment)
{
    review *r = user;
    if (r->counting) {
        r->outcomes[fragment->outcome]++;
        r->recoloured += memcmp(fragment->before.color, fragment->after.color, 3) != 0;
    }
}

static void destroy_context(void *context)
{
    xrast_context_destroy(context);
}

static void destroy_target(void *target)
{
    xrast_target_destroy(target);
}

static xrast_context *make_context(xr_task *task, const char *backend)
{
    xrast_context_desc desc = xrast_context_desc_default();
    desc.backend = backend;
    desc.threads = 1;
    xrast_context *context = xrast_context_create(&desc, task->diagnostics);
    if (!context) {
        xr_abandon(task);
    }
    xr_defer(task, destroy_context, context);
    return context;
}

static void draw(review *r, xrast_context *context, bool leaves_out)
{
    const xr_frame *frame = xr_frame_build(r->task, r->scene, r->scene->info.time);
    r->leaves_out = leaves_out;
    xr_frame_execute(r->task, r->scene,
                     &(xr_frame_run){.context = context,
                                     .picture = r->target,
                                     .steps = frame->steps.items,
                                     .step_count = frame->steps.count,
                                     .before = before_step,
                                     .user = r});
}

static bool changes_picture(review *r, xrast_context *context)
{
    const size_t size = 4 * (size_t)r->scene->info.width * (size_t)r->scene->info.height;
    draw(r, context, true);
    const uint8_t *without = xr_copy(r->task, xrast_target_color(r->target), size);
    draw(r, context, false);
    const uint8_t *with = xrast_target_color(r->target);
    for (size_t i = 0; i < size; i += 4) {
        if (memcmp(with + i, without + i, 3) != 0) {
            return true;
        }
    }
    return false;
}

static void count_outcomes(review *r)
{
    xrast_context *context = make_context(r->task, "reference");
    const xrast_observer observer = {
        .area = {0, 0, r->scene->info.width, r->scene->info.height}, .user = r, .fragment = count_fragment};
    if (!xrast_observe(context, &observer, r->task->diagnostics)) {
        xr_abandon(r->task);
    }
    draw(r, context, false);
}

/* The name of a number that only a script would set, or NULL. */
static const char *first_unset(const xr_pass_list *look)
{
    for (size_t pass = 0; pass < look->shading_count; pass++) {
        const xr_shading *shading = &look->shadings[pass];
        for (size_t i = 0; shading->program && i < xrast_program_uniform_count(shading->program); i++) {
            const xrast_uniform *uniform = xrast_program_uniform(shading->program, i);
            if (uniform->kind == XRAST_UNIFORM_NUMBERS && xr_shading_lacks(shading, i)) {
                return uniform->name;
            }
        }
    }
    return NULL;
}

static const char *advise_on_values(const review *r, const xr_pass_list *look)
{
    const char *unset = first_unset(look);
    return unset ? xr_format(r->task, "nothing sets %s, so it is zero: try --set %s=VALUE", unset, unset)
                 : "try other values with --set subject.PROPERTY=VALUE, or another --time";
}

static const char *explain_mask(const review *r, bool writes_stencil)
{
    const xr_preview_shader *shader = r->camera == 0 ? &r->preview->subject : &r->preview->replacement;
    return xr_format(
        r->task, "it writes no colour, only %s%s; pair it with %s: xrast render OTHER.shader --mask %s",
        writes_stencil ? "stencil" : "depth at most",
        r->preview->shows_mask ? ", so the preview leaves a hole where it would mask" : "",
        writes_stencil ? "a shader that tests that value" : "a shader in a later queue", shader->path);
}

static const char *explain_fragments(review *r, const xr_pass_list *look, bool writes_stencil)
{
    if (r->camera == 0 && r->preview->as_effect && look->shading_count > 1) {
        return "its passes are drawn one over another, where a script would run them one by one; write the "
               "scene with --save-scene, and choose among them with the material's \"passes\"";
    }
    count_outcomes(r);
    if (r->recoloured > 0) {
        return "what is drawn later covers it; give it a later queue with --set subject.queue=N";
    }
    if (r->outcomes[XRAST_OUTCOME_WRITTEN] > 0 && writes_stencil) {
        return explain_mask(r, true);
    }
    if (r->outcomes[XRAST_OUTCOME_WRITTEN] > 0) {
        return xr_format(r->task, "the colour that it writes or blends leaves the picture as it was; %s",
                         advise_on_values(r, look));
    }
    if (r->outcomes[XRAST_OUTCOME_DEPTH_FAIL] > 0) {
        return "wherever it gets as far as the depth test, it fails it; pair it with a --wall or a --mask "
               "that writes the depth it needs, or none";
    }
    if (r->outcomes[XRAST_OUTCOME_STENCIL_FAIL] > 0) {
        return "it fails the stencil test everywhere; pair it with a --wall or a --mask that writes the "
               "value it tests for, in an earlier queue";
    }
    return xr_format(r->task, "%s; %s",
                     r->outcomes[XRAST_OUTCOME_DISCARDED] > 0
                         ? "its fragment program discards every fragment"
                         : "its vertex program leaves no triangle facing the camera in the picture",
                     advise_on_values(r, look));
}

static const char *explain(review *r, const xr_pass_list *look)
{
    if (look->absence == XR_ABSENCE_NO_TAG || look->absence == XR_ABSENCE_TAG_UNMATCHED) {
        return xr_format(
            r->task,
            "a replacement draws only objects whose shader has the tag \"%s\" with the value of one of "
            "its SubShaders, and %s does not",
            r->preview->replacement_tag, xr_path_name(r->preview->subject.path));
    }
    bool writes_color = false;
    bool writes_stencil = false;
    bool is_drawn = false;
    for (const xr_shading *shading = look->shadings; shading < look->shadings + look->shading_count;
         shading++) {
        is_drawn |= shading->program != NULL;
        writes_color |= shading->program && xr_state_writes_color(&shading->state);
        writes_stencil |= shading->program && xr_state_writes_stencil(&shading->state);
    }
    if (!is_drawn) {
        return "a camera with one light draws none of its passes; pair it with a shader that takes them by "
               "UsePass or Fallback, give a pass the LightMode ForwardBase (in URP, UniversalForward), or "
               "write "
               "the scene with --save-scene and name a pass in the material's \"passes\"";
    }
    return writes_color ? explain_fragments(r, look, writes_stencil) : explain_mask(r, writes_stencil);
}

/* The effect, or else the figure as this camera draws it. */
static const xr_draw_item *reviewed_entry(const review *r)
{
    const xr_camera *camera = &r->scene->cameras.items[r->camera];
    const xr_draw_item *entry = xr_preview_figure(r->scene, r->camera);
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        entry = camera->render_passes.items[i]->role == XRAST_ROLE_EFFECT
                    ? camera->render_passes.items[i]->entries.items
                    : entry;
    }
    return entry;
}

static void report(review *r, bool shows)
{
    const xr_draw_item *entry = reviewed_entry(r);
    const xr_shader *replacement = r->scene->cameras.items[r->camera].render_passes.items[0]->replacement;
    const xr_place place = (replacement ? replacement : entry->part->material->shader)->place;
    if (!shows) {
        xr_report(r->task->diagnostics, XRAST_SEVERITY_NOTE, place, "preview-shows-nothing",
                  "this shader shows nothing of its own: %s", explain(r, entry->look));
    } else if (first_unset(entry->look)) {
        xr_report(r->task->diagnostics, XRAST_SEVERITY_NOTE, place, "preview-unset",
                  "in a game, a script may give this shader values; %s", advise_on_values(r, entry->look));
    }
}

void xr_preview_review(xr_task *task, const xr_preview *preview, xrast_scene *scene)
{
    xrast_target *target = xrast_target_create(scene->info.width, scene->info.height, task->diagnostics);
    if (!target) {
        xr_abandon(task);
    }
    xr_defer(task, destroy_target, target);
    xrast_context *context = make_context(task, NULL);
    for (size_t camera = 0; camera < scene->cameras.count; camera++) {
        review r = {.task = task, .preview = preview, .scene = scene, .target = target, .camera = camera};
        report(&r, !preview->shows_mask && changes_picture(&r, context));
    }
}

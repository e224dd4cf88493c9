/* Finds out whether a preview's shader shows, by drawing the frame with it and without it. If it does not, a
 * replay tells what became of its fragments.
 *
 * Each explain_ function gives the end of a note: the reason, and a step that the user can try. The subject
 * is reviewed on the first camera, and a replacement shader on the second. */
#include <string.h>

#include "base/path.h"
#include "core/adopt.h"
#include "tools/preview/preview.h"
#include "tools/replay/replay.h"

#define NO_PASS UINT32_MAX
#define EVERY_PASS (UINT32_MAX - 1)

typedef struct review {
    xr_task *task;
    const xr_preview *preview;
    const xr_frame *frame;
    xrast_context *context;
    xrast_target *target;
    xr_runner *runner;
    size_t pixels;
    size_t camera;                   /* 0 reviews the subject, and 1 the replacement. */
    const xr_preview_shader *shader; /* The one of those. */
    const xr_draw_item *item;        /* The effect, or else the figure as this camera draws it. */
} review;

/* Drawing. */

static bool is_effect(const review *r)
{
    return r->camera == 0 && r->preview->shape == XR_SHAPE_SCREEN;
}

/* All the draws of the second camera are the replacement's, and all those of a sky's preview are the
 * sky's. */
static bool is_reviewed(const review *r, const xr_command *command)
{
    return command->kind == XR_COMMAND_DRAW && command->view->camera->index == r->camera &&
           (r->camera > 0 || r->preview->shape == XR_SHAPE_SKY || command->draw.item == r->item);
}

/* Runs the first `count` commands with one of the reviewed passes, or none, or all. The pixels are the
 * target's own, so the next call overwrites them. */
static const uint8_t *draw(const review *r, size_t count, uint32_t pass)
{
    XR_LIST(xr_command) kept = {0};
    for (const xr_command *each = r->frame->commands.items; each < r->frame->commands.items + count; each++) {
        if (!is_reviewed(r, each) || pass == EVERY_PASS || pass == each->draw.shading->pass_index) {
            XR_PUSH(r->task, kept, *each);
        }
    }
    xr_runner_run(r->task, r->runner, kept.items, kept.count, NULL);
    return xrast_target_color(r->target);
}

/* The pixels that the reviewed draws change. */
typedef struct difference {
    size_t pixels;
    uint8_t color[3]; /* of the first */
    bool is_flat;     /* They all have that colour. */
} difference;

/* Draws the first `count` commands without the reviewed draws, and with them. */
static difference find_difference(const review *r, size_t count)
{
    const uint8_t *without = xr_copy(r->task, draw(r, count, NO_PASS), 4 * r->pixels);
    const uint8_t *with = draw(r, count, EVERY_PASS);
    difference found = {.is_flat = true};
    for (size_t i = 0; i < 4 * r->pixels; i += 4) {
        if (memcmp(with + i, without + i, 3) == 0) {
            continue;
        }
        if (found.pixels++ == 0) {
            memcpy(found.color, with + i, 3);
        }
        found.is_flat &= memcmp(with + i, found.color, 3) == 0;
    }
    return found;
}

static bool is_flat(const review *r, const uint8_t *picture)
{
    for (size_t i = 1; i < r->pixels; i++) {
        if (memcmp(picture + 4 * i, picture, 3) != 0) {
            return false;
        }
    }
    return true;
}

/* Values. */

/* The first uniform of that kind that only a script would set, or NULL. */
static const char *first_unset(const xr_pass_list *passes, bool is_texture)
{
    for (size_t pass = 0; pass < passes->shading_count; pass++) {
        const xr_shading *shading = &passes->shadings[pass];
        for (size_t i = 0; shading->program && i < xrast_program_uniform_count(shading->program); i++) {
            const xrast_uniform *uniform = xrast_program_uniform(shading->program, i);
            if ((uniform->kind != XRAST_UNIFORM_NUMBERS) == is_texture && xr_shading_lacks(shading, i)) {
                return uniform->name;
            }
        }
    }
    return NULL;
}

/* NULL if every uniform has a value. */
static const char *name_unset(const review *r)
{
    const char *number = first_unset(r->item->passes, false);
    if (number) {
        return xr_format(r->task, "nothing sets %s, so it is zero: try --set %s=VALUE", number, number);
    }
    const char *texture = first_unset(r->item->passes, true);
    return texture ? xr_format(r->task, "nothing sets the texture %s, so it is blank: try --set %s=pattern",
                               texture, texture)
                   : NULL;
}

static const char *advise_on_values(const review *r)
{
    const char *unset = name_unset(r);
    return unset ? unset : "try other values with --set subject.PROPERTY=VALUE, or another --time";
}

/* A shader that shows nothing. */

static bool leaves_zero(const xrast_state *state, xrast_stencil_op op)
{
    return op == XRAST_STENCIL_KEEP || op == XRAST_STENCIL_ZERO ||
           (op == XRAST_STENCIL_REPLACE && (state->stencil.reference & state->stencil.write_mask) == 0);
}

/* Whether the pass can leave any value but 0 in a buffer that was cleared. */
static bool changes_cleared_stencil(const xrast_state *state)
{
    const xrast_stencil_face *face = xr_state_drawn_face(state);
    return xr_state_writes_stencil(state) &&
           !(leaves_zero(state, face->pass) && leaves_zero(state, face->fail) &&
             leaves_zero(state, face->depth_fail));
}

/* Many masks take their value from a property that is 0 until a material sets it. */
static const char *explain_zero_mask(const review *r, const xr_shading *writer)
{
    const xr_property_reference *property = writer->settings->settings[XR_STATE_STENCIL_REF].property;
    return xr_format(r->task,
                     "it writes no colour, and the only stencil value that it writes is 0, which the "
                     "buffer holds already; %s",
                     property ? xr_format(r->task, "give it another with --set subject.%s=1", property->name)
                              : "it can only erase the value that an earlier shader wrote");
}

static const char *explain_mask(const review *r, bool leaves_hole)
{
    const xr_shading *writer = xr_preview_find_pass(r->item->passes, xr_state_writes_stencil);
    if (writer && !leaves_hole && !xr_preview_find_pass(r->item->passes, changes_cleared_stencil)) {
        return explain_zero_mask(r, writer);
    }
    return xr_format(
        r->task, "it writes no colour, only %s%s; pair it with %s: xrast render OTHER.shader --mask %s",
        writer ? "stencil" : "depth at most",
        leaves_hole ? ", so the preview leaves a hole where it would mask" : "",
        writer ? "a shader that tests that value" : "a shader in a later queue", r->shader->path);
}

/* Its fragments were written by the first so many commands, yet the picture is the same without them. */
static const char *explain_written(const review *r, size_t commands)
{
    if (find_difference(r, commands).pixels > 0) {
        return "what is drawn later covers it; give it a later queue with --set subject.queue=N";
    }
    if (xr_preview_find_pass(r->item->passes, changes_cleared_stencil)) {
        return explain_mask(r, false);
    }
    return xr_format(r->task, "the colour that it writes or blends leaves the picture as it was; %s",
                     advise_on_values(r));
}

/* A replay counts what became of the fragments of the reviewed draws that write colour. */
static const char *explain_fragments(const review *r)
{
    const xrast_render_desc whole = xrast_render_desc_default(r->frame->scene);
    const xr_outcomes all = xr_count_outcomes(r->task, r->frame, &whole, r->context, NULL);
    size_t outcomes[XR_OUTCOME_COUNT] = {0};
    size_t commands = 0; /* up to the last of those draws */
    for (size_t i = 0; i < r->frame->commands.count; i++) {
        const xr_command *command = &r->frame->commands.items[i];
        if (is_reviewed(r, command) && xr_state_writes_color(command->draw.state)) {
            for (size_t outcome = 0; outcome < XR_OUTCOME_COUNT; outcome++) {
                outcomes[outcome] += all.pixels[command->number - 1][outcome];
            }
            commands = i + 1;
        }
    }
    /* The fragments that got furthest say the most, so the last stage of the pipeline is asked first. */
    if (outcomes[XRAST_OUTCOME_WRITTEN] > 0) {
        return explain_written(r, commands);
    }
    if (outcomes[XRAST_OUTCOME_DEPTH_FAIL] > 0) {
        return "wherever it gets as far as the depth test, it fails it; pair it with a --wall or a --mask "
               "that writes the depth it needs, or none";
    }
    if (outcomes[XRAST_OUTCOME_STENCIL_FAIL] > 0) {
        return "it fails the stencil test everywhere; pair it with a --wall or a --mask that writes the "
               "value it tests for, in an earlier queue";
    }
    return xr_format(r->task, "%s; %s",
                     outcomes[XRAST_OUTCOME_DISCARDED] > 0
                         ? "its fragment program discards every fragment"
                         : "its vertex program leaves no triangle facing the camera in the picture",
                     advise_on_values(r));
}

/* Names a pass that shows a picture on its own, if there is one. */
static const char *explain_stacked_passes(const review *r)
{
    const xr_pass_list *passes = r->item->passes;
    const char *example = "";
    for (size_t i = 0; !*example && i < passes->shading_count; i++) {
        const uint32_t pass = passes->shadings[i].pass_index;
        if (passes->shadings[i].program && !is_flat(r, draw(r, r->frame->commands.count, pass))) {
            example = xr_format(r->task, ", such as [%u]", (unsigned)pass);
        }
    }
    return xr_format(
        r->task,
        "its passes are drawn one over another, where a script would run them one by one; write the "
        "scene with --save-scene, and choose among them with the material's \"passes\"%s",
        example);
}

/* The reasons that need no more drawing come first. */
static const char *explain_absence(const review *r)
{
    const xr_pass_list *passes = r->item->passes;
    if (passes->absence == XR_ABSENCE_NO_TAG || passes->absence == XR_ABSENCE_TAG_UNMATCHED) {
        return xr_format(
            r->task,
            "a replacement draws only objects whose shader has the tag \"%s\" with the value of one "
            "of its SubShaders, and %s does not",
            r->preview->replacement_tag, xr_path_name(r->preview->subject.path));
    }
    if (!xr_preview_find_pass(passes, NULL)) {
        return "a camera with one light draws none of its passes; pair it with a shader that takes them by "
               "UsePass or Fallback, give a pass the LightMode ForwardBase (in URP, UniversalForward), or "
               "write the scene with --save-scene and name a pass in the material's \"passes\"";
    }
    if (!xr_preview_find_pass(passes, xr_state_writes_color)) {
        return explain_mask(r, false);
    }
    return is_effect(r) && passes->shading_count > 1 ? explain_stacked_passes(r) : explain_fragments(r);
}

/* A shader that shows one colour. */

static bool is_black(const uint8_t color[3])
{
    return color[0] == 0 && color[1] == 0 && color[2] == 0;
}

/* The first colour that it reads and that is black, as a tint often is until a material sets it; or NULL. One
 * that is [HDR] is usually an emission, which should be black. */
static const char *first_black_property(const review *r)
{
    const xr_material *material = r->item->part->material;
    for (size_t i = 0; i < material->shader->properties.count; i++) {
        const xr_property *property = &material->shader->properties.items[i];
        if (property->type != XR_PROPERTY_COLOR || xr_property_attribute(property, "HDR") ||
            !xr_passes_read(r->item->passes, property->name)) {
            continue;
        }
        const xr_scene_value *value = xr_material_value(material, property->name);
        if (value && value->numbers[0] == 0 && value->numbers[1] == 0 && value->numbers[2] == 0) {
            return property->name;
        }
    }
    return NULL;
}

/* A plain silhouette is what many shaders are for. It needs a reason only if the shader was meant to show a
 * picture, lacks a value, or is black. */
static bool is_oddly_flat(const review *r, difference found)
{
    const char *picture = r->preview->shape == XR_SHAPE_FIGURE ? r->preview->subject.main_texture : NULL;
    return found.is_flat && (found.pixels > r->pixels / 2 || is_black(found.color) || name_unset(r) ||
                             (picture && xr_passes_read(r->item->passes, picture)));
}

static const char *explain_flatness(const review *r, difference found)
{
    const xr_pass_list *passes = r->item->passes;
    if (is_effect(r) && passes->shading_count > 1) {
        return explain_stacked_passes(r);
    }
    const char *tint = is_black(found.color) ? first_black_property(r) : NULL;
    if (tint) {
        return xr_format(r->task, "its property %s is black: try --set subject.%s=#ffffff", tint, tint);
    }
    const bool ignores_picture = is_effect(r) && !xr_passes_read(passes, "_MainTex") &&
                                 !xr_passes_read(passes, "_SourceTex") &&
                                 !xr_passes_read(passes, XR_EFFECT_TEXTURE);
    return xr_format(r->task, "its fragment program %s that colour for every pixel; %s",
                     ignores_picture ? "never reads the picture, and returns" : "returns",
                     advise_on_values(r));
}

/* The whole. */

static const xr_draw_item *reviewed_item(const review *r)
{
    const xr_camera *camera = &r->frame->scene->cameras.items[r->camera];
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        const xrast_draw_role role = camera->render_passes.items[i]->role;
        if (role == XRAST_ROLE_EFFECT || role == XRAST_ROLE_SKY) {
            return camera->render_passes.items[i]->items.items;
        }
    }
    return xr_preview_figure(r->frame->scene, r->camera);
}

static void review_camera(const review *r)
{
    xrast_diagnostics *notes = r->task->diagnostics;
    const xr_place place = r->shader->shader->place;
    const difference found = find_difference(r, r->frame->commands.count);
    if (found.pixels == 0 || r->preview->shows_mask) {
        xr_report(notes, XRAST_SEVERITY_NOTE, place, "preview-shows-nothing",
                  "this shader shows nothing of its own: %s",
                  found.pixels > 0 ? explain_mask(r, true) : explain_absence(r));
    } else if (is_oddly_flat(r, found)) {
        xr_report(notes, XRAST_SEVERITY_NOTE, place, "preview-flat",
                  "this shader shows one flat colour, #%02x%02x%02x: %s", found.color[0], found.color[1],
                  found.color[2], explain_flatness(r, found));
    } else if (name_unset(r)) {
        xr_report(notes, XRAST_SEVERITY_NOTE, place, "preview-unset",
                  "in a game, a script may give this shader values; %s", name_unset(r));
    }
}

void xr_preview_review(xr_task *task, const xr_preview *preview, xrast_scene *scene, uint32_t threads)
{
    xr_task scratch = xr_task_scratch(task);
    xrast_context_desc desc = xrast_context_desc_default();
    desc.threads = threads < XRAST_MAX_THREADS ? threads : XRAST_MAX_THREADS;
    review r = {.task = &scratch,
                .preview = preview,
                .frame = xr_frame_build(&scratch, scene, scene->info.time),
                .pixels = (size_t)scene->info.width * (size_t)scene->info.height};
    r.target = xr_adopt_target(&scratch, xrast_target_create_from(&scene->info.target, task->diagnostics));
    r.context = xr_adopt_context(&scratch, xrast_context_create(&desc, task->diagnostics));
    r.runner = xr_runner_create(&scratch, r.frame, r.context, r.target);
    for (; r.camera < scene->cameras.count; r.camera++) {
        r.shader = r.camera == 0 ? &preview->subject : &preview->replacement;
        r.item = reviewed_item(&r);
        if (!r.item) {
            xr_fail(task, XR_NOWHERE, "empty-model", "'%s' has nothing to show the shader on", preview->mesh);
        }
        review_camera(&r);
    }
    xr_arena_destroy(scratch.arena);
}

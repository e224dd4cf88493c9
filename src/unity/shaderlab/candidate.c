/* Lists a SubShader's passes, with each UsePass resolved, and decides which of them a pipeline draws. */
#include "unity/shaderlab/candidate.h"

#include "base/path.h"
#include "base/text.h"
#include "unity/shaderlab/code.h"
#include "unity/shaderlab/library.h"

static void obstruct(xr_candidate *candidate, xr_place place, const char *id, const char *message)
{
    if (!candidate->obstacle.id) {
        candidate->obstacle = (xr_obstacle){id, message, place, false};
    }
}

static bool suits_pipeline(const xr_subshader *subshader, xr_pipeline pipeline)
{
    return !subshader->needs.hdrp.source && (pipeline == XR_PIPELINE_URP || !subshader->needs.urp.source);
}

/* UsePass. */

static void list_pass(xr_task *task, xr_candidate *candidate, xr_listed_pass pass)
{
    if (candidate->passes.count == XR_MAX_PASSES) {
        xr_fail(task, pass.place, "limit", "more than %d passes in a SubShader", XR_MAX_PASSES);
    }
    XR_PUSH(task, candidate->passes, pass);
}

/* Lists the passes with that name. If the SubShader has it only by a UsePass of its own, returns that. */
static const xr_pass *list_named(xr_task *task, xr_candidate *candidate, const xr_subshader *subshader,
                                 const char *name, xr_place used_at)
{
    const xr_pass *onward = NULL;
    for (size_t i = 0; i < subshader->passes.count; i++) {
        const xr_pass *pass = &subshader->passes.items[i];
        if (pass->kind == XR_PASS_USE) {
            onward = !onward && xr_equal_ignoring_case(xr_path_name(pass->name), name) ? pass : onward;
        } else if (pass->name && xr_equal_ignoring_case(pass->name, name)) {
            list_pass(task, candidate, (xr_listed_pass){pass, subshader, used_at, NULL});
        }
    }
    return onward;
}

/* By these names a UsePass asks for something that is not drawn to the screen, so it may go unanswered. */
static bool names_unseen_pass(const char *name)
{
    static const char *const names[] = {"ShadowCaster",     "ShadowCollector",
                                        "Caster",           "Meta",
                                        "DepthOnly",        "DepthNormals",
                                        "DepthNormalsOnly", "Deferred",
                                        "Prepass",          "GBuffer",
                                        "Universal2D",      "Picking",
                                        "Selection",        "SceneSelectionPass",
                                        "ScenePickingPass", "MotionVectors",
                                        "XRMotionVectors"};
    for (size_t i = 0; i < XR_COUNT(names); i++) {
        if (xr_equal_ignoring_case(name, names[i])) {
            return true;
        }
    }
    return false;
}

static void miss_used_pass(xr_task *task, xr_candidate *candidate, const xr_pass *use, const char *reason)
{
    if (names_unseen_pass(xr_path_name(use->name))) {
        const xr_listed_pass missing = {use, candidate->technique.subshader, use->place, reason};
        list_pass(task, candidate, missing);
    } else {
        obstruct(candidate, use->place, "unknown-pass", reason);
    }
}

/* Takes the passes from the first suitable SubShader that has the name, here or down the Fallback chain. */
static void list_used(xr_task *task, xr_candidate *candidate, const xr_pass *use, xr_pipeline pipeline)
{
    const char *name = xr_path_name(use->name);
    const char *const first_name = xr_path_folder(task, use->name);
    const size_t before = candidate->passes.count;
    const xr_shader *shader = xr_shader_find(task, use->shader, first_name, use->place);
    if (!shader) {
        miss_used_pass(
            task, candidate, use,
            xr_format(
                task,
                "no shader named \"%s\" is built in, beside this file, or in its package or Unity project",
                first_name));
        return;
    }
    for (size_t step = 0; shader && step < XR_MAX_SHADER_CHAIN; step++) {
        const xr_pass *onward = NULL;
        for (size_t i = 0; i < shader->subshaders.count && !onward; i++) {
            const xr_subshader *subshader = &shader->subshaders.items[i];
            onward = suits_pipeline(subshader, pipeline)
                         ? list_named(task, candidate, subshader, name, use->place)
                         : NULL;
            if (candidate->passes.count > before) {
                return;
            }
        }
        const char *next = onward ? xr_path_folder(task, onward->name) : shader->fallback;
        shader = next ? xr_shader_find(task, shader, next, use->place) : NULL;
    }
    miss_used_pass(task, candidate, use,
                   xr_format(task, "\"%s\" has no pass named \"%s\"", first_name, name));
}

/* Which passes are drawn. */

static void draw(xr_task *task, xr_candidate *candidate, size_t index)
{
    xr_listed_pass *listed = &candidate->passes.items[index];
    const xr_hlsl_word unsupported = xr_pass_pragmas(task, listed->pass)->unsupported;
    if (unsupported.text) {
        obstruct(candidate, unsupported.place, "unsupported", unsupported.text);
    }
    listed->skipped = NULL;
    XR_PUSH(task, candidate->technique.passes, (struct xr_drawn_pass){listed->pass, (uint32_t)index});
}

static bool has_forward_pass(const xr_candidate *candidate)
{
    for (size_t i = 0; i < candidate->passes.count; i++) {
        const xr_pass *pass = candidate->passes.items[i].pass;
        if (pass->kind != XR_PASS_GRAB && (pass->light_mode == XR_LIGHT_MODE_FORWARD_BASE ||
                                           pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD)) {
            return true;
        }
    }
    return false;
}

/* Returns why not, or NULL. */
static const char *built_in_skips(xr_light_mode mode, bool has_forward)
{
    switch (mode) {
    case XR_LIGHT_MODE_NONE:
    case XR_LIGHT_MODE_ALWAYS:
    case XR_LIGHT_MODE_FORWARD_BASE:
    case XR_LIGHT_MODE_FORWARD_ADD: return NULL;
    case XR_LIGHT_MODE_VERTEX:
        return has_forward ? "a vertex-lit pass is drawn only if there is no ForwardBase or ForwardAdd pass"
                           : NULL;
    case XR_LIGHT_MODE_SHADOW_CASTER: return "it serves only shadows and the depth texture";
    case XR_LIGHT_MODE_OTHER: return "the built-in forward renderer does not draw it";
    default: return "it is for URP, and the scene uses the built-in pipeline";
    }
}

static void choose_built_in_passes(xr_task *task, xr_candidate *candidate)
{
    const bool has_forward = has_forward_pass(candidate);
    for (size_t i = 0; i < candidate->passes.count; i++) {
        xr_listed_pass *listed = &candidate->passes.items[i];
        listed->skipped =
            listed->skipped ? listed->skipped : built_in_skips(listed->pass->light_mode, has_forward);
        if (!listed->skipped) {
            draw(task, candidate, i);
        }
    }
}

/* The stock shaders serve both pipelines. */
static xr_light_mode urp_light_mode(const xr_pass *pass)
{
    if (pass->kind == XR_PASS_GRAB || pass->kind == XR_PASS_USE) {
        return XR_LIGHT_MODE_OTHER;
    }
    if (pass->shader->stock &&
        (pass->light_mode == XR_LIGHT_MODE_FORWARD_BASE || pass->light_mode == XR_LIGHT_MODE_VERTEX ||
         pass->light_mode == XR_LIGHT_MODE_ALWAYS)) {
        return XR_LIGHT_MODE_UNIVERSAL_FORWARD;
    }
    return pass->light_mode == XR_LIGHT_MODE_NONE ? XR_LIGHT_MODE_SRP_DEFAULT_UNLIT : pass->light_mode;
}

static const char *urp_skips(const xr_pass *pass)
{
    switch (urp_light_mode(pass)) {
    case XR_LIGHT_MODE_SRP_DEFAULT_UNLIT:
    case XR_LIGHT_MODE_UNIVERSAL_FORWARD:
    case XR_LIGHT_MODE_UNIVERSAL_FORWARD_ONLY:
    case XR_LIGHT_MODE_LIGHTWEIGHT_FORWARD:
        return "URP draws only the first pass of each LightMode; tag one pass SRPDefaultUnlit and the next "
               "UniversalForward";
    case XR_LIGHT_MODE_SHADOW_CASTER: return "it serves only shadows";
    case XR_LIGHT_MODE_DEPTH_ONLY: return "it serves only the depth texture";
    case XR_LIGHT_MODE_OTHER: return "URP's forward renderer does not draw it";
    default: return "it is for the built-in pipeline, and the scene uses URP";
    }
}

static void choose_urp_passes(xr_task *task, xr_candidate *candidate)
{
    static const xr_light_mode order[] = {XR_LIGHT_MODE_SRP_DEFAULT_UNLIT, XR_LIGHT_MODE_UNIVERSAL_FORWARD,
                                          XR_LIGHT_MODE_UNIVERSAL_FORWARD_ONLY,
                                          XR_LIGHT_MODE_LIGHTWEIGHT_FORWARD};
    for (size_t i = 0; i < candidate->passes.count; i++) {
        xr_listed_pass *listed = &candidate->passes.items[i];
        listed->skipped = listed->skipped ? listed->skipped : urp_skips(listed->pass);
    }
    for (size_t turn = 0; turn < XR_COUNT(order); turn++) {
        for (size_t i = 0; i < candidate->passes.count; i++) {
            if (urp_light_mode(candidate->passes.items[i].pass) == order[turn]) {
                draw(task, candidate, i);
                break;
            }
        }
    }
}

static void list_offered(xr_task *task, xr_candidate *candidate)
{
    xr_technique *technique = &candidate->technique;
    for (size_t i = 0; i < technique->passes.count; i++) {
        XR_PUSH(task, technique->offered, technique->passes.items[i]);
    }
    for (uint32_t i = 0; i < candidate->passes.count; i++) {
        const xr_listed_pass *listed = &candidate->passes.items[i];
        if (listed->skipped && listed->pass->kind != XR_PASS_USE) {
            XR_PUSH(task, technique->offered, (struct xr_drawn_pass){listed->pass, i});
        }
    }
}

static void examine(xr_task *task, xr_candidate *candidate, xr_pipeline pipeline)
{
    const xr_subshader *subshader = candidate->technique.subshader;
    if (subshader->needs.hdrp.source) {
        obstruct(candidate, subshader->needs.hdrp, "unsupported", XR_HDRP_REFUSAL);
        return;
    }
    if (!suits_pipeline(subshader, pipeline)) {
        candidate->obstacle = (xr_obstacle){
            "wrong-pipeline", "this SubShader is for URP, and the scene uses the built-in pipeline",
            subshader->needs.urp, true};
        return;
    }
    for (size_t i = 0; i < subshader->passes.count; i++) {
        const xr_pass *pass = &subshader->passes.items[i];
        if (pass->kind == XR_PASS_USE) {
            list_used(task, candidate, pass, pipeline);
        } else {
            list_pass(task, candidate, (xr_listed_pass){pass, subshader, pass->place, NULL});
        }
    }
    if (pipeline == XR_PIPELINE_URP) {
        choose_urp_passes(task, candidate);
    } else {
        choose_built_in_passes(task, candidate);
    }
    list_offered(task, candidate);
}

xr_candidate *xr_subshader_examine(xr_task *task, const xr_subshader *subshader, xr_pipeline pipeline)
{
    xr_shader_library *library = subshader->shader->library;
    const uintptr_t key[] = {(uintptr_t)subshader, pipeline};
    xr_candidate *candidate = xr_map_get(&library->candidates, key, sizeof key);
    if (!candidate) {
        xr_task lasting = xr_library_task(task, library);
        candidate = XR_NEW(&lasting, xr_candidate);
        candidate->technique.subshader = subshader;
        examine(&lasting, candidate, pipeline);
        xr_map_put(&lasting, &library->candidates, xr_copy(&lasting, key, sizeof key), sizeof key, candidate);
    }
    return candidate;
}

/* Chooses the SubShader that a pipeline uses and the passes of it that are drawn, following UsePass and
 * Fallback, and says what that leaves out.
 *
 * There are three steps. examine works out what a pipeline would draw of one SubShader, or why it cannot.
 * choose_own picks among one shader's SubShaders by that. xr_choose_technique goes down the Fallback chain
 * until a shader has something to offer. */
#include <string.h>

#include "base/path.h"
#include "unity/shaderlab/code.h"

#define NO_SUCH_SHADER \
    "no shader named \"%s\" is built in, beside this file, or in its package or Unity project"

/* Why a SubShader cannot be used. */
typedef struct xr_obstacle {
    const char *id, *message; /* NULL if there is none */
    xr_place place;
    bool is_other_pipeline; /* It is only meant for the other pipeline, as opposed to being at fault. */
} xr_obstacle;

typedef struct listed_pass {
    const xr_pass *pass;
    xr_place place;      /* In the SubShader being examined: the pass itself, or the UsePass that names it. */
    const char *skipped; /* Why it is not drawn, or NULL. */
} listed_pass;

/* What a pipeline would make of one SubShader. */
typedef struct xr_candidate {
    xr_technique technique;
    xr_obstacle obstacle;
    XR_LIST(listed_pass) passes; /* all of them, with each UsePass replaced */
    bool announced;              /* Its notes have been given. */
} xr_candidate;

/* The shader that a Fallback or UsePass in `user` names, or NULL. The search goes through the stock
 * shaders, the user itself and those already loaded, and only then looks on disk. */
static const xr_shader *find_shader(xr_task *task, const xr_shader *user, const char *name, xr_place place)
{
    xr_shader_library *library = user->library;
    const xr_shader *shader = xr_shader_load_stock(task, library, name);
    if (!shader) {
        shader = strcmp(name, user->name) == 0 ? user : xr_map_get_name(&library->shaders_by_name, name);
    }
    const char *path = shader ? NULL : xr_library_find_shader(task, library, user->source->path, name);
    return path ? xr_shader_load(task, library, path, place) : shader;
}

/* The first obstacle is the one that is reported. */
static void obstruct(xr_candidate *candidate, xr_place place, const char *id, const char *message)
{
    if (!candidate->obstacle.id) {
        candidate->obstacle = (xr_obstacle){id, message, place, false};
    }
}

/* A SubShader that names no pipeline suits both. Its passes' LightModes then decide what is drawn. */
static bool suits_pipeline(const xr_subshader *subshader, xr_pipeline pipeline)
{
    return !subshader->needs.hdrp.source && (pipeline == XR_PIPELINE_URP || !subshader->needs.urp.source);
}

/* UsePass. */

static void list_pass(xr_task *task, xr_candidate *candidate, listed_pass pass)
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
            list_pass(task, candidate, (listed_pass){pass, used_at, NULL});
        }
    }
    return onward;
}

/* By these names a UsePass asks for something that is not drawn to the screen, so it may go unanswered. */
static const char *const unseen_passes[] = {"ShadowCaster",     "ShadowCollector",
                                            "Caster",           "Meta",
                                            "DepthOnly",        "DepthNormals",
                                            "DepthNormalsOnly", "Deferred",
                                            "Prepass",          "GBuffer",
                                            "Universal2D",      "Picking",
                                            "Selection",        "SceneSelectionPass",
                                            "ScenePickingPass", "MotionVectors",
                                            "XRMotionVectors"};

static void miss_used_pass(xr_task *task, xr_candidate *candidate, const xr_pass *use, const char *reason)
{
    if (xr_index_of_ignoring_case(xr_path_name(use->name), XR_WORDS(unseen_passes)) <
        XR_COUNT(unseen_passes)) {
        list_pass(task, candidate, (listed_pass){use, use->place, reason});
    } else {
        obstruct(candidate, use->place, "unknown-pass", reason);
    }
}

/* Takes the passes from the first suitable SubShader that has the name, here or down the Fallback chain.
 * "Shader/Name/PASS" splits like a path, into the shader's name and the pass's. The limit on steps also
 * ends any ring of shaders that name each other. */
static void list_used(xr_task *task, xr_candidate *candidate, const xr_pass *use, xr_pipeline pipeline)
{
    const char *name = xr_path_name(use->name);
    const char *const first_name = xr_path_folder(task, use->name);
    const size_t before = candidate->passes.count;
    const xr_shader *shader = find_shader(task, use->shader, first_name, use->place);
    if (!shader) {
        miss_used_pass(task, candidate, use, xr_format(task, NO_SUCH_SHADER, first_name));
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
        shader = next ? find_shader(task, shader, next, use->place) : NULL;
    }
    miss_used_pass(task, candidate, use,
                   xr_format(task, "\"%s\" has no pass named \"%s\"", first_name, name));
}

/* Which passes are drawn. */

/* A stage that xrast lacks is an obstacle only in a pass that is drawn. */
static void mark_drawn(xr_task *task, xr_candidate *candidate, size_t index)
{
    listed_pass *listed = &candidate->passes.items[index];
    const xr_hlsl_word unsupported = xr_pass_pragmas(task, listed->pass)->unsupported;
    if (unsupported.text) {
        obstruct(candidate, unsupported.place, "unsupported", unsupported.text);
    }
    listed->skipped = NULL;
    XR_PUSH(task, candidate->technique.passes, (struct xr_drawn_pass){listed->pass, (uint32_t)index});
}

/* The first that has a program and that mode. Accepts NULL. */
static const xr_pass *find_pass(const xr_candidate *candidate, xr_light_mode mode)
{
    for (size_t i = 0; candidate && i < candidate->passes.count; i++) {
        const xr_pass *pass = candidate->passes.items[i].pass;
        if (pass->light_mode == mode && pass->kind != XR_PASS_GRAB && pass->kind != XR_PASS_USE) {
            return pass;
        }
    }
    return NULL;
}

/* Returns why not, or NULL. */
static const char *built_in_skips(const xr_candidate *candidate, const xr_pass *pass)
{
    switch (pass->light_mode) {
    case XR_LIGHT_MODE_NONE:
    case XR_LIGHT_MODE_ALWAYS:
    case XR_LIGHT_MODE_FORWARD_BASE:
    case XR_LIGHT_MODE_FORWARD_ADD: return NULL;
    case XR_LIGHT_MODE_VERTEX:
        return find_pass(candidate, XR_LIGHT_MODE_FORWARD_BASE) ||
                       find_pass(candidate, XR_LIGHT_MODE_FORWARD_ADD)
                   ? "a vertex-lit pass is drawn only if there is no ForwardBase or ForwardAdd pass"
                   : NULL;
    case XR_LIGHT_MODE_SHADOW_CASTER: return "it serves only shadows and the depth texture";
    case XR_LIGHT_MODE_OTHER: return "the built-in forward renderer does not draw it";
    default: return "it is for URP, and the scene uses the built-in pipeline";
    }
}

/* The mode as URP sees it. It has no GrabPass, and takes an untagged pass for SRPDefaultUnlit. The stock
 * shaders serve both pipelines, so their main pass counts as UniversalForward. */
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

/* Every pass gets a reason here, and the few that are then drawn lose theirs. */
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

/* The built-in pipeline draws passes in the file's order. URP goes by their modes, and draws one of each. */
static void choose_passes(xr_task *task, xr_candidate *candidate, bool urp)
{
    static const xr_light_mode urp_order[] = {
        XR_LIGHT_MODE_SRP_DEFAULT_UNLIT, XR_LIGHT_MODE_UNIVERSAL_FORWARD,
        XR_LIGHT_MODE_UNIVERSAL_FORWARD_ONLY, XR_LIGHT_MODE_LIGHTWEIGHT_FORWARD};
    listed_pass *listed = candidate->passes.items;
    for (size_t i = 0; i < candidate->passes.count; i++) {
        if (!listed[i].skipped) {
            listed[i].skipped = urp ? urp_skips(listed[i].pass) : built_in_skips(candidate, listed[i].pass);
        }
        if (!listed[i].skipped) {
            mark_drawn(task, candidate, i);
        }
    }
    for (size_t turn = 0; urp && turn < XR_COUNT(urp_order); turn++) {
        for (size_t i = 0; i < candidate->passes.count; i++) {
            if (urp_light_mode(listed[i].pass) == urp_order[turn]) {
                mark_drawn(task, candidate, i);
                break;
            }
        }
    }
    xr_technique *technique = &candidate->technique;
    technique->offered = technique->passes;
    XR_COPY_LIST(task, technique->offered);
    for (uint32_t i = 0; i < candidate->passes.count; i++) {
        if (listed[i].skipped && listed[i].pass->kind != XR_PASS_USE) {
            XR_PUSH(task, technique->offered, (struct xr_drawn_pass){listed[i].pass, i});
        }
    }
}

/* Fills a candidate with its passes, or with the obstacle that rules it out. */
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
            list_pass(task, candidate, (listed_pass){pass, pass->place, NULL});
        }
    }
    choose_passes(task, candidate, pipeline == XR_PIPELINE_URP);
}

/* Which SubShader is used. */

/* Which of one shader's SubShaders may be chosen. A NULL key allows all. */
typedef struct filter {
    xr_platform platform;
    const char *key, *value;
} filter;

typedef struct choice {
    xr_candidate *chosen;        /* NULL if none can be used */
    const xr_obstacle *obstacle; /* Then the most telling reason, if there was any to choose from. */
} choice;

/* NULL if the filter rules it out, or it is empty. Reports nothing, and is worked out once. */
static xr_candidate *examine_allowed(xr_task *task, xr_subshader *subshader, filter wanted)
{
    const xr_tag *tag = wanted.key ? xr_tags_find(&subshader->tags, wanted.key) : NULL;
    if (!subshader->passes.count ||
        (wanted.key && !(tag && xr_equal_ignoring_case(tag->value, wanted.value)))) {
        return NULL;
    }
    xr_candidate **cached = &subshader->candidates[wanted.platform.pipeline];
    if (!*cached) {
        xr_task lasting = xr_task_in(task, subshader->shader->library->arena);
        xr_candidate *candidate = XR_NEW(&lasting, xr_candidate);
        candidate->technique.subshader = subshader;
        examine(&lasting, candidate, wanted.platform.pipeline);
        *cached = candidate;
    }
    return *cached;
}

/* The pragma by which one of the drawn passes rules out the graphics API; or nowhere. */
static xr_place find_exclusion(xr_task *task, const xr_technique *technique, bool direct3d)
{
    xr_place found = XR_NOWHERE;
    for (size_t i = 0; i < technique->passes.count && !found.source; i++) {
        const xr_pragmas *pragmas = xr_pass_pragmas(task, technique->passes.items[i].pass);
        found = direct3d ? pragmas->excludes_direct3d : pragmas->excludes_opengl;
    }
    return found;
}

/* A SubShader for another graphics API is taken only if there is none for this one, and one of which the
 * pipeline draws nothing only if no other has more to offer. */
static choice choose_own(xr_task *task, const xr_shader *shader, filter wanted)
{
    choice result = {0};
    xr_candidate *for_other_api = NULL;
    for (size_t i = 0; i < shader->subshaders.count; i++) {
        xr_candidate *candidate = examine_allowed(task, &shader->subshaders.items[i], wanted);
        if (!candidate) {
            continue;
        }
        if (candidate->obstacle.id) {
            const bool says_more = !result.obstacle || result.obstacle->is_other_pipeline;
            result.obstacle = says_more ? &candidate->obstacle : result.obstacle;
        } else if (find_exclusion(task, &candidate->technique, wanted.platform.direct3d).source) {
            for_other_api = for_other_api ? for_other_api : candidate;
        } else if (candidate->technique.passes.count) {
            return (choice){candidate, NULL};
        } else if (!result.chosen) {
            result.chosen = candidate;
        }
    }
    if (for_other_api) {
        return (choice){for_other_api, NULL};
    }
    /* Whatever was chosen here draws nothing, and must not hide a SubShader that xrast cannot draw. */
    if (result.obstacle && !result.obstacle->is_other_pipeline) {
        result.chosen = NULL;
    }
    return result;
}

static void note_skipped_pass(xr_task *task, const listed_pass *listed, size_t index)
{
    const xr_pass *pass = listed->pass;
    const xr_tag *mode = pass->kind == XR_PASS_USE ? NULL : pass->light_mode_tag;
    const char *meant = mode ? xr_light_mode_misspelt(mode->value) : NULL;
    const char *label = mode ? mode->value : pass->kind == XR_PASS_GRAB ? "GrabPass" : pass->name;
    xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, listed->place, "pass-skipped",
              "pass %zu%s is skipped: %s%s", index, label ? xr_format(task, " (%.80s)", label) : "",
              listed->skipped, meant ? xr_format(task, "; did you mean the LightMode '%s'?", meant) : "");
}

static void note_stand_in(xr_task *task, const xr_shader *shader, xr_place place)
{
    if (shader->stands_in) {
        xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, place, "stand-in-shader",
                  "xrast's own version of \"%s\" stands in for Unity's, with the same render state",
                  shader->name);
    }
}

static void note_passes(xr_task *task, const xr_candidate *candidate)
{
    for (size_t i = 0; i < candidate->passes.count; i++) {
        const listed_pass *listed = &candidate->passes.items[i];
        if (listed->skipped) {
            note_skipped_pass(task, listed, i);
        } else {
            note_stand_in(task, listed->pass->shader, listed->place);
        }
    }
}

/* Notes the SubShaders that were passed over for `chosen`, which is NULL if all were. */
static void note_subshaders(xr_task *task, const xr_shader *shader, filter wanted, const xr_candidate *chosen)
{
    for (size_t i = 0; i < shader->subshaders.count; i++) {
        xr_subshader *subshader = &shader->subshaders.items[i];
        const xr_candidate *candidate = examine_allowed(task, subshader, wanted);
        if (!candidate) {
            continue;
        }
        const xr_obstacle *obstacle = &candidate->obstacle;
        const xr_place exclusion = find_exclusion(task, &candidate->technique, wanted.platform.direct3d);
        if (exclusion.source && !obstacle->id) {
            xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, exclusion, "other-renderer",
                      "SubShader %zu rules out %s%s", i, wanted.platform.direct3d ? "d3d11" : "glcore",
                      candidate == chosen ? ", and is drawn only because no other can be"
                                          : ", and is skipped");
        } else if (candidate != chosen) {
            xr_report(task->diagnostics, XRAST_SEVERITY_NOTE,
                      obstacle->id ? obstacle->place : subshader->place, "subshader-skipped",
                      "SubShader %zu is skipped: %s", i,
                      obstacle->id ? obstacle->message : "this pipeline draws none of its passes");
        }
        if (candidate == chosen) {
            return;
        }
    }
}

static _Noreturn void fail_at(xr_task *task, const xr_obstacle *obstacle)
{
    xr_fail(task, obstacle->place, obstacle->id, "%s", obstacle->message);
}

/* NULL if the shader has nothing for this pipeline. What xrast cannot draw is an error even if there is a
 * Fallback, which would show something else than Unity does. */
static const xr_technique *accept_choice(xr_task *task, const xr_shader *shader, filter wanted, choice made)
{
    if (!made.chosen && made.obstacle && !made.obstacle->is_other_pipeline) {
        fail_at(task, made.obstacle);
    }
    /* Many materials share a shader, and its notes are given for the first of them only. */
    if (!shader->stock && !(made.chosen && made.chosen->announced)) {
        note_subshaders(task, shader, wanted, made.chosen);
        if (made.chosen) {
            note_passes(task, made.chosen);
            made.chosen->announced = true;
        }
    }
    return made.chosen ? &made.chosen->technique : NULL;
}

static const xr_shader *find_fallback(xr_task *task, const xr_shader *shader)
{
    const xr_shader *fallback =
        shader->fallback ? find_shader(task, shader, shader->fallback, shader->fallback_place) : NULL;
    if (shader->fallback && !fallback) {
        xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, shader->fallback_place, "unknown-fallback",
                  NO_SUCH_SHADER, shader->fallback);
    }
    return fallback;
}

const xr_technique *xr_choose_technique(xr_task *task, const xr_shader *shader, xr_platform platform)
{
    const filter wanted = {.platform = platform};
    const xr_obstacle *first_obstacle = NULL;
    const xr_shader *current = shader;
    xr_place named_at = XR_NOWHERE;
    size_t steps = 0;
    do {
        const choice made = choose_own(task, current, wanted);
        const xr_technique *technique = accept_choice(task, current, wanted, made);
        if (technique) {
            note_stand_in(task, current, named_at);
            return technique;
        }
        first_obstacle = first_obstacle ? first_obstacle : made.obstacle;
        named_at = current->fallback_place;
        current = find_fallback(task, current);
    } while (current && ++steps < XR_MAX_SHADER_CHAIN);
    if (first_obstacle) {
        fail_at(task, first_obstacle);
    }
    xr_fail(task, shader->place, "no-subshader",
            "\"%s\" has no SubShader with a pass, and no Fallback that has one", shader->name);
}

const xr_technique *xr_choose_tagged_technique(xr_task *task, const xr_shader *shader, xr_platform platform,
                                               const char *key, const char *value)
{
    const filter wanted = {platform, key, value};
    return accept_choice(task, shader, wanted, choose_own(task, shader, wanted));
}

const xr_pass *xr_choose_depth_pass(xr_task *task, const xr_shader *shader, xr_platform platform,
                                    bool for_shadows)
{
    /* The ShadowCaster passes of the built-in pipeline's stock shaders serve URP too. */
    const bool wants_depth_only = !for_shadows && platform.pipeline == XR_PIPELINE_URP &&
                                  (!shader->stock || xr_shader_wants_urp(shader));
    for (size_t step = 0; shader && step < XR_MAX_SHADER_CHAIN; step++) {
        const xr_pass *pass =
            find_pass(choose_own(task, shader, (filter){.platform = platform}).chosen,
                      wants_depth_only ? XR_LIGHT_MODE_DEPTH_ONLY : XR_LIGHT_MODE_SHADOW_CASTER);
        if (pass) {
            return pass;
        }
        shader = find_fallback(task, shader);
    }
    return NULL;
}

/* Choosing a SubShader, and saying what that leaves out. */
#include "base/text.h"
#include "unity/shaderlab/bounds.h"
#include "unity/shaderlab/candidate.h"
#include "unity/shaderlab/code.h"
#include "unity/shaderlab/library.h"
#include "unity/shaderlab/tags.h"

/* Which of one shader's SubShaders may be chosen. A NULL key allows all. */
typedef struct filter {
    xr_platform platform;
    const char *key, *value;
} filter;

typedef struct choice {
    xr_candidate *chosen; /* NULL if none can be used */
    const xr_obstacle
        *obstacle; /* Then the most telling reason, or NULL if there was nothing to choose from. */
} choice;

static xr_candidate *examine_allowed(xr_task *task, const xr_subshader *subshader, filter wanted)
{
    const xr_tag *tag = wanted.key ? xr_tags_find(&subshader->tags, wanted.key) : NULL;
    const bool allowed = !wanted.key || (tag && xr_equal_ignoring_case(tag->value, wanted.value));
    return allowed && subshader->passes.count
               ? xr_subshader_examine(task, subshader, wanted.platform.pipeline)
               : NULL;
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
    if (result.obstacle && !result.obstacle->is_other_pipeline) {
        result.chosen = NULL;
    }
    return result;
}

static void note_skipped_pass(xr_task *task, const xr_listed_pass *listed, size_t index)
{
    const xr_pass *pass = listed->pass;
    const xr_tag *mode = pass->kind == XR_PASS_USE ? NULL : xr_light_mode_tag(pass, listed->owner);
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
        const xr_listed_pass *listed = &candidate->passes.items[i];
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
        const xr_subshader *subshader = &shader->subshaders.items[i];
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
static const xr_technique *take(xr_task *task, const xr_shader *shader, filter wanted, choice made)
{
    if (!made.chosen && made.obstacle && !made.obstacle->is_other_pipeline) {
        fail_at(task, made.obstacle);
    }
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
        shader->fallback ? xr_shader_find(task, shader, shader->fallback, shader->fallback_place) : NULL;
    if (shader->fallback && !fallback) {
        xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, shader->fallback_place, "unknown-fallback",
                  "no shader named \"%s\" is built in, beside this file, or in its package or Unity project",
                  shader->fallback);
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
        const xr_technique *technique = take(task, current, wanted, made);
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
    return take(task, shader, wanted, choose_own(task, shader, wanted));
}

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

static const xr_pass *find_down_fallbacks(xr_task *task, const xr_shader *shader, xr_platform platform,
                                          xr_light_mode mode)
{
    for (size_t step = 0; shader && step < XR_MAX_SHADER_CHAIN; step++) {
        const xr_pass *pass =
            find_pass(choose_own(task, shader, (filter){.platform = platform}).chosen, mode);
        if (pass) {
            return pass;
        }
        shader = find_fallback(task, shader);
    }
    return NULL;
}

const xr_pass *xr_choose_caster_pass(xr_task *task, const xr_shader *shader, xr_platform platform)
{
    return find_down_fallbacks(task, shader, platform, XR_LIGHT_MODE_SHADOW_CASTER);
}

const xr_pass *xr_choose_depth_pass(xr_task *task, const xr_shader *shader, xr_platform platform)
{
    /* The ShadowCaster passes of the built-in pipeline's stock shaders serve URP too. */
    const bool wants_depth_only =
        platform.pipeline == XR_PIPELINE_URP && (!shader->stock || xr_shader_wants_urp(shader));
    return find_down_fallbacks(task, shader, platform,
                               wants_depth_only ? XR_LIGHT_MODE_DEPTH_ONLY : XR_LIGHT_MODE_SHADOW_CASTER);
}

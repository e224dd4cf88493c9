/* The trial of a fix. The edited frame is first drawn at full speed, which rules most wrong fixes out; the
 * rules then look at it again, but only where the edited draws are. */
#include "tools/check/fixes.h"

#include <string.h>

#include "tools/check/examine.h"

typedef struct trial {
    xr_task *task; /* lasts as long as the trial */
    xr_checker *original;
    const xr_tally *tally;
    const xr_fix *fix;
    const char *sets[XR_MOST_EDITS];
    xr_replay *replay;
    xrast_rect area; /* Outside it, every pixel has the history that it had. */
    uint64_t changed;
    const char *uncovered; /* The id of a note on what the fix has brought into view, or NULL. */
} trial;

/* Editing. */

static bool has_several_passes(const xr_action *draw)
{
    return draw->command->draw.item->passes->shading_count > 1;
}

static bool is_queue(const struct xr_edit *edit)
{
    return strcmp(edit->setting, "queue") == 0;
}

static const char *set_of(xr_task *task, const struct xr_edit *edit)
{
    const char *pass = has_several_passes(edit->draw) && !is_queue(edit)
                           ? xr_format(task, ".%u", xr_shading_of(edit->draw)->pass_index)
                           : "";
    return xr_format(task, "%s%s.%s=%s", edit->name, pass, edit->setting, edit->value);
}

/* Among the draws of each object that has the same passes, those of one pass go before those of the other. */
static void move_pass(xr_command *commands, size_t count, const xr_shading *moved, const xr_shading *before)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (size_t k = i; xr_is_draw(&commands[i]) && commands[i].draw.shading == moved && k-- > 0 &&
                           xr_is_draw(&commands[k]) && commands[k].draw.item == commands[i].draw.item;) {
            place = commands[k].draw.shading == before ? k : place;
        }
        const xr_command command = commands[i];
        memmove(commands + place + 1, commands + place, (i - place) * sizeof command);
        commands[place] = command;
    }
}

/* NULL if the scene refuses the edits. */
static xr_replay *edited_replay(trial *test)
{
    const xr_fix *fix = test->fix;
    const xr_replay *replay = test->original->replay;
    for (size_t i = 0; i < fix->edit_count; i++) {
        test->sets[i] = set_of(test->task, &fix->edits[i]);
    }
    if (fix->edit_count > 0) {
        return xr_replay_variant(test->task, test->original, test->sets, fix->edit_count, false);
    }
    xr_command *commands = xr_copy(test->task, replay->commands, replay->count * sizeof *commands);
    size_t count = replay->count;
    if (fix->dropped) {
        const size_t index = (size_t)(fix->dropped - replay->actions);
        memmove(commands + index, commands + index + 1, (--count - index) * sizeof *commands);
    } else {
        move_pass(commands, count, xr_shading_of(fix->moved), xr_shading_of(fix->moved_before));
    }
    return xr_replay_edited(test->task, replay, commands, count);
}

static bool is_edited(const xr_fix *fix, const xr_action *draw)
{
    for (size_t i = 0; i < fix->edit_count; i++) {
        if (strcmp(fix->edits[i].name, xr_object_of(draw)->name) == 0 ||
            strcmp(fix->edits[i].name, xr_shading_of(draw)->material->name) == 0 ||
            xr_shading_of(draw)->pass == xr_shading_of(fix->edits[i].draw)->pass) {
            return true;
        }
    }
    return fix->dropped || (fix->moved && xr_shading_of(draw) == xr_shading_of(fix->moved));
}

/* The pixels. */

static const xr_render_texture *same_target(const xr_replay *replay, const xr_render_texture *target)
{
    return target ? replay->frame->resources->render_textures.items[target->index] : NULL;
}

/* A change of a level or two outside the finding is rounding. */
static bool keeps_other_pixels(trial *test)
{
    xr_checker *original = test->original;
    const size_t width = (size_t)original->format.width;
    const size_t pixels = width * (size_t)original->format.height;
    const uint8_t *before = xr_drawn_color(original);
    xr_replay_draw(test->replay, test->replay->commands, test->replay->count);
    const uint8_t *after = xrast_target_color(
        xr_runner_target(test->replay->runner, same_target(test->replay, original->target)));
    for (size_t i = 0; (i = xr_next_difference(before, after, i, pixels)) < pixels; i++) {
        const xrast_rect pixel = {(int32_t)(i % width), (int32_t)(i / width), 1, 1};
        if (xr_colors_differ(before + 4 * i, after + 4 * i) &&
            (test->fix->keeps_picture || !xr_tally_holds(test->tally, pixel.x, pixel.y))) {
            return false;
        }
        test->area = xr_rect_union(test->area, pixel);
        test->changed++;
    }
    return true;
}

/* The findings. */

/* What names a draw in any copy of the scene. */
typedef struct draw_key {
    size_t camera, object, part, role, pass, light;
} draw_key;

static draw_key key_of(const xr_checker *checker, const xr_action *draw)
{
    const xr_object *object = xr_object_of(draw);
    const xr_part *part = draw->command->draw.item->part;
    return (draw_key){xr_camera_of(draw)->index,
                      object->given ? object->given->index : SIZE_MAX,
                      object->given ? (size_t)(part - checker->scene->parts.items) : 0,
                      xr_role_of(draw),
                      xr_shading_of(draw)->pass_index,
                      draw->command->draw.light};
}

/* What a draw did outside the area still holds. */
static void carry_facts_over(const trial *test, xr_checker *edited)
{
    xr_map outside = {0};
    XR_EACH_ACTION (test->original, draw) {
        const xrast_rect both = xr_rect_union(test->area, xr_area_of(draw));
        if (xr_is_draw(draw->command) && memcmp(&both, &test->area, sizeof both) != 0) {
            const draw_key key = key_of(test->original, draw);
            xr_map_put(test->task, &outside, xr_copy(test->task, &key, sizeof key), sizeof key, draw);
        }
    }
    XR_EACH_ACTION (edited, draw) {
        const draw_key key = xr_is_draw(draw->command) ? key_of(edited, draw) : (draw_key){.role = SIZE_MAX};
        const xr_action *was = xr_map_get(&outside, &key, sizeof key);
        if (was) {
            xr_carry_facts(draw, was);
        }
    }
}

/* What names a finding in any copy of the scene. */
static const char *signature_of(xr_task *task, const xr_tally *tally)
{
    if (!tally->draw) {
        return tally->key.rule->id;
    }
    const xr_shading *shading = xr_shading_of(tally->draw);
    const bool by_pass = !tally->key.material;
    return xr_format(task, "%s %u %zu %s", tally->key.rule->id, shading->pass_index,
                     by_pass ? 0 : xr_shared_material(shading->material)->index,
                     by_pass ? shading->pass->shader->source->path : "");
}

/* A warning's draw may have been invisible, so that these notes on its mesh had nothing to show them by. */
static bool is_uncovered_note(const trial *test, const xr_tally *tally)
{
    const xr_rule *rule = tally->key.rule;
    const xr_rule *mended = test->tally->key.rule;
    return (rule == &xr_rule_double_blend || rule == &xr_rule_stencil_shared) &&
           mended != &xr_rule_double_blend;
}

static bool leaves_only_old_findings(trial *test)
{
    const xr_tallies *old = &test->original->tallies;
    xr_checker *edited =
        xr_checker_create(test->task, test->replay, test->replay->scene, test->original->desc);
    edited->is_partial = true;
    edited->part = test->area;
    edited->target = same_target(test->replay, test->original->target);
    carry_facts_over(test, edited);
    xr_examine(edited);

    xr_map allowed = {0};
    for (size_t i = 0; i < old->list.count; i++) {
        if (!old->list.items[i]->dropped) {
            xr_map_put_name(test->task, &allowed, signature_of(test->task, old->list.items[i]),
                            old->list.items[i]);
        }
    }
    xr_map_put_name(test->task, &allowed, signature_of(test->task, test->tally), NULL);
    for (size_t i = 0; i < edited->tallies.list.count; i++) {
        const xr_tally *tally = edited->tallies.list.items[i];
        if (!tally->dropped && !xr_map_get_name(&allowed, signature_of(test->task, tally))) {
            if (!is_uncovered_note(test, tally)) {
                return false;
            }
            test->uncovered = tally->key.rule->id;
        }
    }
    return true;
}

static bool passes(trial *test)
{
    test->replay = edited_replay(test);
    if (!test->replay || !keeps_other_pixels(test)) {
        return false;
    }
    XR_EACH_ACTION (test->original, draw) {
        if (xr_is_draw(draw->command) && draw->command->view->target == test->original->target &&
            (draw == test->tally->draw || is_edited(test->fix, draw))) {
            test->area = xr_rect_union(test->area, xr_area_of(draw));
        }
    }
    return leaves_only_old_findings(test);
}

/* Wording. */

/* As ShaderLab has it: `Stencil { Ref 1 Comp Equal }`. */
static const char *commands_text(xr_task *task, const struct xr_edit *edits, size_t count)
{
    static const char stencil[] = "Stencil.";
    xr_text text = {0};
    bool in_block = false;
    for (const struct xr_edit *edit = edits; edit < edits + count; edit++) {
        const bool is_stencil = strncmp(edit->setting, stencil, strlen(stencil)) == 0;
        xr_text_format(task, &text, "%s%s%s %s",
                       edit == edits ? ""
                       : in_block    ? " "
                                     : " and ",
                       is_stencil && !in_block ? "Stencil { " : "",
                       edit->setting + (is_stencil ? strlen(stencil) : 0), edit->value);
        in_block = is_stencil;
    }
    xr_text_add(task, &text, in_block ? " }" : "");
    return text.items;
}

static const char *edits_text(xr_task *task, const xr_fix *fix)
{
    xr_text text = {0};
    for (const struct xr_edit *edit = fix->edits, *end = edit; edit < fix->edits + fix->edit_count;
         edit = end) {
        while (end < fix->edits + fix->edit_count && end->draw == edit->draw) {
            end++;
        }
        const char *pass = has_several_passes(edit->draw) && !is_queue(edit)
                               ? xr_format(task, "pass %u of ", xr_shading_of(edit->draw)->pass_index)
                               : "";
        xr_text_format(task, &text, "%s %s\"%s\" %s%s", edit == fix->edits ? "Give" : ", and give", pass,
                       xr_short_name(task, edit->name), commands_text(task, edit, (size_t)(end - edit)),
                       edit->place.source ? xr_format(task, " (%s)", xr_place_label(task, edit->place)) : "");
    }
    return text.items;
}

static void offer(xr_task *keeper, const trial *test, xrast_finding *finding)
{
    xr_task *task = test->task;
    const xr_fix *fix = test->fix;
    const xr_place place = fix->sentence ? fix->place : fix->edits[0].place;
    const char *what = !fix->sentence ? edits_text(task, fix)
                       : place.source ? xr_format(task, "%s (%s)", fix->sentence, xr_place_label(task, place))
                                      : fix->sentence;
    const char **sets = XR_NEW_ARRAY(keeper, const char *, fix->edit_count);
    for (size_t i = 0; i < fix->edit_count; i++) {
        sets[i] = xr_string_copy(keeper, test->sets[i]);
    }
    finding->fix = xr_format(
        keeper, "%s. That %s%s.", what,
        test->changed ? xr_format(task, "changes %s", xr_pixel_count(test->original, test->changed))
                      : "leaves the picture as it is",
        test->uncovered ? xr_format(task, ", and brings the note %s into view", test->uncovered) : "");
    finding->sets = sets;
    finding->set_count = fix->edit_count;
    finding->fix_pixels = test->changed;
    finding->fix_file = place.source ? xr_string_copy(keeper, place.source->path) : NULL;
    finding->fix_line = xr_place_line(place);
    if (fix->moved) {
        finding->move_draw = fix->moved->command->number;
        finding->move_before = fix->moved_before->command->number;
    } else if (fix->dropped) {
        finding->keeps_buffers = true;
        finding->camera = xr_camera_of(fix->dropped)->index;
    }
}

static void take_target(xr_checker *checker, const xr_render_texture *target)
{
    checker->color = checker->target == target ? checker->color : NULL;
    checker->target = target;
    checker->format = xr_replay_format(checker->replay, target);
}

void xr_try_fixes(xr_task *keeper, xr_checker *checker, const xr_tally *tally, xrast_finding *finding)
{
    xr_proposals fixes = {.checker = checker};
    if (!tally->key.rule->propose || tally->lost_spans) {
        return;
    }
    tally->key.rule->propose(&fixes, tally);
    take_target(checker, tally->draw->command->view->target);
    for (size_t i = 0; i < fixes.list.count && !*finding->fix; i++) {
        xr_task scratch = xr_task_scratch(checker->task);
        trial test = {&scratch, checker, tally, .fix = &fixes.list.items[i]};
        if (passes(&test)) {
            offer(keeper, &test, finding);
        }
        xr_arena_destroy(scratch.arena);
    }
}

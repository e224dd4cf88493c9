/* The trial of a fix, on a copy of the frame. A fix is offered only if the finding goes, no new one appears,
 * and the pixels outside the finding stay as they were. The edited frame is first drawn at full speed, which
 * rules most wrong fixes out; the rules then inspect it again, but only where a pixel's history may have
 * changed. */
#include <string.h>

#include "tools/check/checker.h"

typedef struct trial {
    xr_task *task; /* lasts as long as the trial */
    xr_checker *original;
    const xr_tally *tally;
    const xr_fix *fix;
    const char **sets; /* Its edits, as --set values. */
    xr_replay *replay;
    xr_checker *edited;
    const xr_action **was; /* For each of its actions, the same one in the original; or NULL. */
    uint64_t changed;
    xr_span longest_change;    /* of the runs of changed pixels */
    const xr_tally *objection; /* The finding in the edited frame that ruled the fix out, or NULL. */
} trial;

/* Editing. */

/* A queue is the whole material's, and a shader's only pass needs no number. */
static bool names_pass(const xr_edit *edit)
{
    return edit->draw->item->passes->shading_count > 1 && strcmp(edit->setting, "queue") != 0;
}

static const char *set_of(xr_task *task, const xr_edit *edit)
{
    const char *pass = names_pass(edit) ? xr_format(task, ".%u", edit->draw->shading->pass_index) : "";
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

/* Edits that --set can express are tried on a variant of the scene, so the trial is just what the user would
 * get. The others rearrange a copy of the commands. NULL if the scene refuses the edits. */
static xr_replay *edited_replay(trial *test)
{
    const xr_fix *fix = test->fix;
    const xr_replay *replay = test->original->replay;
    test->sets = XR_NEW_ARRAY(test->task, const char *, fix->edits.count);
    for (size_t i = 0; i < fix->edits.count; i++) {
        test->sets[i] = set_of(test->task, &fix->edits.items[i]);
    }
    if (fix->edits.count > 0) {
        return xr_replay_variant(test->task, replay, test->sets, fix->edits.count, false);
    }
    xr_command *commands = xr_copy(test->task, replay->commands, replay->count * sizeof *commands);
    size_t count = replay->count;
    if (fix->dropped) {
        const size_t index = (size_t)(fix->dropped - replay->actions);
        memmove(commands + index, commands + index + 1, (--count - index) * sizeof *commands);
    } else {
        move_pass(commands, count, fix->moved->shading, fix->moved_before->shading);
    }
    return xr_replay_edited(test->task, replay, commands, count);
}

/* The pixels. */

/* A change of a level or two outside the finding is rounding. */
static bool keeps_other_pixels(trial *test)
{
    const size_t width = (size_t)test->original->format.width;
    const size_t pixels = test->original->pixels;
    const uint8_t *before = xr_drawn_color(test->original);
    const uint8_t *after = xr_drawn_color(test->edited);
    xr_span run = {0};
    for (size_t i = 0; (i = xr_next_difference(before, after, i, pixels)) < pixels; i++) {
        const int16_t x = (int16_t)(i % width);
        const int16_t y = (int16_t)(i / width);
        if (xr_colors_differ(before + 4 * i, after + 4 * i) &&
            (test->fix->keeps_picture || !xr_tally_span_at(test->tally, x, y))) {
            return false;
        }
        run = run.y == y && run.x + run.length == x ? run : (xr_span){.x = x, .y = y};
        run.length++;
        test->longest_change = run.length > test->longest_change.length ? run : test->longest_change;
        test->changed++;
    }
    return true;
}

/* What the edit did to the commands. */

/* What names a command in any copy of the scene, where pointers and draw numbers may differ. A clear or a
 * copy has only its place among those. The sky and effects have no part, so their material stands for it, and
 * a cascade is known by its corner in the shadow map. */
typedef struct command_key {
    size_t camera, object, part, role, pass, light, cascade;
} command_key;

static command_key key_of(const xr_action *action, size_t *others)
{
    if (!action->is_draw) {
        return (command_key){.role = SIZE_MAX, .pass = (*others)++};
    }
    const xr_object_desc *given = action->object->given;
    const xrast_rect area = action->command->view->area;
    return (command_key){action->camera->index,
                         given ? given->index : SIZE_MAX,
                         given ? (size_t)(action->item->part - action->scene->parts.items)
                               : action->shading->material->index,
                         action->role,
                         action->shading->pass_index,
                         action->command->draw.light,
                         (size_t)area.y * XRAST_MAX_SIDE + (size_t)area.x};
}

static void match_commands(trial *test)
{
    xr_map originals = {0};
    size_t others = 0;
    XR_EACH_ACTION (test->original, action) {
        const command_key key = key_of(action, &others);
        xr_map_put_copy(test->task, &originals, &key, sizeof key, action);
    }
    test->was = XR_NEW_ARRAY(test->task, const xr_action *, test->replay->count);
    others = 0;
    XR_EACH_ACTION (test->edited, action) {
        const command_key key = key_of(action, &others);
        test->was[action - test->replay->actions] = xr_map_get(&originals, &key, sizeof key);
    }
}

/* Only the state that some fix edits is compared. */
static bool has_new_state(const xr_action *draw, const xr_action *was)
{
    const xrast_state *now = &draw->state;
    const xrast_state *then = &was->state;
    return now->cull != then->cull || now->depth.compare != then->depth.compare ||
           now->depth.write != then->depth.write || now->depth.offset_factor != then->depth.offset_factor ||
           now->depth.offset_units != then->depth.offset_units ||
           now->stencil.reference != then->stencil.reference ||
           now->stencil.read_mask != then->stencil.read_mask ||
           now->stencil.write_mask != then->stencil.write_mask ||
           memcmp(&now->stencil.front, &then->stencil.front, sizeof now->stencil.front) != 0;
}

/* Of two draws that changed places, one now comes EARLIER and the other LATER. */
enum { EARLIER = 1, LATER = 2, RESTATED = 4 };

/* Those bits for each action; or NULL if more has changed than the state and order of the target's draws. An
 * action comes LATER if one before it used to follow it, and EARLIER if one after it used to lead. */
static const uint8_t *find_edits(const trial *test)
{
    const size_t count = test->replay->count;
    uint8_t *edits = XR_NEW_ARRAY(test->task, uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        if (count != test->original->replay->count || !test->was[i]) {
            return NULL;
        }
    }
    const xr_action *latest = test->original->replay->actions;
    const xr_action *earliest = latest + count;
    for (size_t i = 0, k = count - 1; i < count; i++, k--) {
        edits[i] |= (test->was[i] < latest ? LATER : 0) |
                    (has_new_state(&test->replay->actions[i], test->was[i]) ? RESTATED : 0);
        edits[k] |= test->was[k] > earliest ? EARLIER : 0;
        latest = test->was[i] > latest ? test->was[i] : latest;
        earliest = test->was[k] < earliest ? test->was[k] : earliest;
    }
    for (size_t i = 0; i < count; i++) {
        if (edits[i] && !xr_is_draw(test->replay->commands + i)) {
            return NULL;
        }
    }
    return edits;
}

/* The pixels whose history the edit may have changed: where a draw has a new state, where draws that changed
 * places meet, where another order now matters, and where the colour or the finding is. */
static const uint8_t *choose_pixels(trial *test, const uint8_t *edits)
{
    xr_checker *edited = test->edited;
    const xr_checker *original = test->original;
    const size_t width = (size_t)edited->format.width;
    const size_t pixels = edited->pixels;
    xr_coverage_begin(edited);
    for (size_t i = 0; i < test->replay->count; i++) {
        const xr_action *draw = &test->replay->actions[i];
        if (edits[i] && xr_is_on_target(edited, draw)) {
            xr_coverage_add(edited, test->replay, draw, edits[i]);
            if (draw->state.cull != test->was[i]->state.cull) {
                xr_coverage_add(edited, original->replay, test->was[i], RESTATED);
            }
        }
    }
    const uint8_t *bits = xr_coverage_read(edited);
    uint8_t *mask = xr_alloc_large(test->task, pixels);
    for (size_t i = 0; i < pixels; i++) {
        mask[i] = bits[i] >= (EARLIER | LATER); /* Both of those, or else RESTATED. */
    }
    for (size_t i = 0; edited->shuffled && i < pixels; i++) {
        mask[i] |= edited->shuffled[i] && !(original->shuffled && original->shuffled[i]);
    }
    for (size_t i = 0; (i = xr_next_difference(original->color, edited->color, i, pixels)) < pixels; i++) {
        mask[i] = 1;
    }
    for (size_t i = 0; i < test->tally->spans.count && !test->tally->is_about_draws; i++) {
        const xr_span *span = &test->tally->spans.items[i];
        memset(mask + (size_t)span->y * width + (size_t)span->x, 1, (size_t)span->length);
    }
    return mask;
}

/* The findings. */

/* What a draw did outside the mask still holds, unless its state is new and so it lies wholly inside. */
static void carry_facts_over(const trial *test, const uint8_t *edits)
{
    const xr_checker *to = test->edited;
    XR_EACH_ACTION (to, draw) {
        const size_t index = (size_t)(draw - test->replay->actions);
        const xr_action *was = test->was[index];
        if (was && draw->is_draw && (to->extent == XR_FEW_PIXELS || (edits && !(edits[index] & RESTATED)))) {
            xr_carry_facts(draw, was);
            draw->facts->changed_something =
                was->facts->changed_something &&
                (draw->writes_stencil || xr_stats_of(to, draw).fragments_written > 0);
        }
    }
}

/* What names a finding in any copy of the scene: its rule, its pass, and its material or else its shader. */
static const char *signature_of(xr_task *task, const xr_tally *tally)
{
    if (!tally->draw) {
        return tally->key.rule->id;
    }
    const xr_shading *shading = tally->draw->shading;
    const bool by_pass = !tally->key.material;
    return xr_format(task, "%s %u %zu %s", tally->key.rule->id, shading->pass_index,
                     by_pass ? 0 : tally->draw->material->index,
                     by_pass ? shading->pass->shader->source->path : "");
}

/* Every finding of the original frame is allowed, except the one that the fix is for. */
static bool leaves_only_old_findings(trial *test)
{
    const xr_tallies *old = &test->original->tallies;
    xr_checker *edited = test->edited;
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
            test->objection = tally;
            return false;
        }
    }
    return true;
}

/* A checker of the edited frame, with all that the last one drew. */
static void renew_checker(trial *test, xr_extent extent, xrast_rect part)
{
    const xr_checker *last = test->edited;
    const xr_render_texture *target = test->original->target;
    xr_checker *next = test->edited = xr_checker_create(test->replay);
    xr_take_target(next,
                   target ? test->replay->frame->resources->render_textures.items[target->index] : NULL);
    next->extent = extent;
    next->part = part;
    next->coverage = test->original->coverage;
    if (last) {
        next->color = last->color;
        next->stats = last->stats;
        next->shuffled = last->shuffled;
        next->is_shuffled = last->is_shuffled && last->shuffled;
    }
}

/* Examines a small square around the span. Trying other orders takes whole frames, so that is left out here
 * unless the finding is about order. */
static bool passes_around(trial *test, xr_span example)
{
    enum { SIDE = 32 };
    renew_checker(test, XR_FEW_PIXELS,
                  (xrast_rect){example.x + (example.length - SIDE) / 2, example.y - SIDE / 2, SIDE, SIDE});
    test->edited->is_shuffled |= test->tally->key.rule != &xr_rule_order_dependent;
    carry_facts_over(test, NULL);
    return leaves_only_old_findings(test);
}

/* The cheap tests come first: the picture, then a square in the thick of the finding and one in the thick of
 * the change, which is where most wrong fixes fail. Only then is every pixel examined whose history may have
 * changed. */
static bool passes(trial *test)
{
    test->replay = edited_replay(test);
    if (!test->replay) {
        return false;
    }
    renew_checker(test, XR_FEW_PIXELS, (xrast_rect){0});
    if (!keeps_other_pixels(test)) {
        return false;
    }
    match_commands(test);
    if (!passes_around(test, test->tally->longest) ||
        (test->changed > 0 && !passes_around(test, test->longest_change))) {
        return false;
    }
    renew_checker(test, XR_EDITED_PIXELS, test->edited->whole);
    xr_draw_shuffles(test->edited);
    const uint8_t *edits = find_edits(test);
    test->edited->mask = edits ? choose_pixels(test, edits) : NULL;
    carry_facts_over(test, edits);
    return leaves_only_old_findings(test);
}

/* Wording. */

/* As ShaderLab has it: `ZWrite Off and Stencil { Ref 1 Comp Equal }`. */
static const char *commands_text(xr_task *task, const xr_edit *edits, const xr_edit *end)
{
    static const char stencil[] = "Stencil.";
    xr_text text = {0};
    bool in_block = false;
    for (const xr_edit *edit = edits; edit < end; edit++) {
        const bool is_stencil = xr_starts_with(edit->setting, stencil);
        const char *gap = in_block ? " " : " and ";
        xr_text_format(task, &text, "%s%s%s %s", edit == edits ? "" : gap,
                       is_stencil && !in_block ? "Stencil { " : "",
                       edit->setting + (is_stencil ? strlen(stencil) : 0), edit->value);
        in_block = is_stencil;
    }
    xr_text_add(task, &text, in_block ? " }" : "");
    return text.items;
}

/* An edit is tried on one material, so a line of a shader that others use too is not the one to change. */
static xr_place own_line(const xr_checker *checker, const xr_edit *edit)
{
    const xr_action *draw = edit->draw;
    const xr_shader *shader = draw->shading->pass->shader;
    XR_EACH_ACTION (checker, other) {
        if (edit->place.source == shader->source && other->is_main && !draw->render_pass->replacement &&
            other->shading->pass->shader == shader && other->material != draw->material) {
            return xr_place_or(draw->material->place, draw->object->place);
        }
    }
    return edit->place;
}

static const char *with_place(xr_task *task, const char *text, xr_place place)
{
    return place.source ? xr_format(task, "%s (%s)", text, xr_place_label(task, place)) : text;
}

/* The edits of each draw make one clause. */
static const char *edits_text(const trial *test)
{
    xr_task *task = test->task;
    const xr_edit *first = test->fix->edits.items, *last = first + test->fix->edits.count;
    xr_text text = {0};
    for (const xr_edit *edit = first, *end = first; edit < last; edit = end) {
        while (end < last && end->draw == edit->draw) {
            end++;
        }
        const char *pass =
            names_pass(edit) ? xr_format(task, "pass %u of ", edit->draw->shading->pass_index) : "";
        xr_text_format(task, &text, "%s %s\"%s\" %s", edit == first ? "Give" : ", and give", pass,
                       xr_short_name(task, edit->name),
                       with_place(task, commands_text(task, edit, end), own_line(test->original, edit)));
    }
    return text.items;
}

static void offer(xr_task *keeper, const trial *test, xrast_finding *result)
{
    xr_task *task = test->task;
    const xr_fix *fix = test->fix;
    const xr_place place = fix->sentence ? fix->place : own_line(test->original, fix->edits.items);
    const char *what = fix->sentence ? with_place(task, fix->sentence, place) : edits_text(test);
    const char **sets = XR_NEW_ARRAY(keeper, const char *, fix->edits.count);
    for (size_t i = 0; i < fix->edits.count; i++) {
        sets[i] = xr_string_copy(keeper, test->sets[i]);
    }
    result->fix = test->changed
                      ? xr_format(keeper, "%s. That changes %s.", what, xr_pixel_count(task, test->changed))
                      : xr_format(keeper, "%s. That leaves the picture as it is.", what);
    result->sets = sets;
    result->set_count = fix->edits.count;
    result->fix_pixels = test->changed;
    result->fix_file = place.source ? xr_string_copy(keeper, place.source->path) : NULL;
    result->fix_line = xr_place_line(place);
    if (fix->moved) {
        result->move_draw = fix->moved->command->number;
        result->move_before = fix->moved_before->command->number;
    } else if (fix->dropped) {
        result->keeps_buffers = true;
        result->camera = fix->dropped->camera->index;
    }
}

/* An x-ray that a fix brings into view may overlap itself. This adds the edits that mend that too, and says
 * whether the fix is then worth a second try. */
static bool add_single_blend(xr_fix *fix, const trial *test)
{
    const xr_tally *objection = test->objection;
    if (!objection || objection->key.rule != &xr_rule_double_blend || fix->edits.count == 0 ||
        test->tally->key.rule == &xr_rule_double_blend) {
        return false;
    }
    const xr_action *draw = test->was[objection->draw - test->replay->actions];
    return draw && xr_blend_once(fix, draw, objection->is_flagged) && fix->edits.count <= XR_MOST_EDITS;
}

/* A fix that gains edits goes to the end of the list, once. Without all its spans, a finding cannot say which
 * pixels a fix may change, and so gets none. */
void xr_try_fixes(xr_task *keeper, xr_checker *checker, xr_finding *finding, xrast_finding *result)
{
    const size_t first_tries = finding->fixes.count;
    for (size_t i = 0; i < finding->fixes.count && !*result->fix && !finding->tally->lost_spans; i++) {
        xr_fix *fix = finding->fixes.items[i];
        xr_take_target(checker, finding->draw->target);
        xr_task scratch = xr_task_scratch(checker->task);
        trial test = {&scratch, checker, finding->tally, .fix = fix};
        if (passes(&test)) {
            offer(keeper, &test, result);
        } else if (i < first_tries && add_single_blend(fix, &test)) {
            XR_PUSH(finding->task, finding->fixes, fix);
        }
        xr_arena_destroy(scratch.arena);
    }
}

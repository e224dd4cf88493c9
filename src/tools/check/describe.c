/* What rules describe a finding with: names and places for its message, and the edits that its fixes are made
 * of. */
#include <stdarg.h>
#include <string.h>

#include "tools/check/checker.h"

enum { MOST_NAMES = 12 };

void xr_say(xr_finding *finding, xr_place place, const char *format, ...)
{
    xr_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    xr_text_vformat(finding->task, &message, format, arguments);
    va_end(arguments);
    finding->message = message.items;
    finding->place = xr_place_or(place, finding->checker->scene->place);
}

const char *xr_draw_name(const xr_finding *finding, const xr_action *draw)
{
    return xr_command_name(finding->task, finding->checker->replay->frame, draw->command);
}

void xr_name_list_add(xr_task *task, xr_name_list *names, const char *name, const char *remark)
{
    if (++names->count <= MOST_NAMES) {
        names->text = xr_format(task, "%s%s\"%s\"%s", names->text ? names->text : "", names->text ? ", " : "",
                                xr_short_name(task, name), remark ? xr_format(task, " (%s)", remark) : "");
    }
}

const char *xr_name_list_text(xr_task *task, const xr_name_list *names)
{
    return names->count > MOST_NAMES
               ? xr_format(task, "%s and %zu more", names->text, names->count - MOST_NAMES)
               : names->text;
}

/* Places. */

/* The lines of our own shaders are not the user's to change. Their paths start with "<built-in>". */
static bool is_ours(const xr_shader *shader)
{
    return shader->stock || shader->source->path[0] == '<';
}

xr_place xr_material_place(const xr_action *draw)
{
    return xr_place_or(draw->own_material->place, draw->object->place);
}

xr_place xr_pass_place(const xr_action *draw)
{
    const xr_pass *pass = draw->shading->pass;
    return is_ours(pass->shader) ? xr_place_or(draw->material->place, xr_material_place(draw)) : pass->place;
}

/* In order: where the property that sets the field got its value, the command that sets it, and the pass. */
xr_place xr_field_place(const xr_action *draw, xr_state_field field)
{
    const xr_shading *shading = draw->shading;
    const xr_setting *setting = &shading->settings->settings[field];
    for (const xr_property_reference *property = setting->property; property;
         property = property->otherwise) {
        const xr_scene_value *value = xr_given_value(draw->scene, shading, property->name);
        if (value && value->place.source) {
            return value->place;
        }
    }
    const xr_shader *shader = shading->pass->shader;
    const bool in_ours = is_ours(shader) && setting->place.source == shader->source;
    return xr_place_or(in_ours ? XR_NOWHERE : setting->place, xr_pass_place(draw));
}

/* The line that gives the queue, or else the SubShader where a tag would go, or else the material. */
xr_place xr_queue_place(const xr_action *draw)
{
    const xr_draw_item *item = draw->item;
    const xr_shader *shader = item->part->material->shader;
    const xr_place given = item->passes->queue_place;
    if (given.source && !(is_ours(shader) && given.source == shader->source)) {
        return given;
    }
    const xr_subshader *subshader = item->passes->technique->subshader;
    return subshader->shader == shader && !is_ours(shader) ? subshader->place : xr_material_place(draw);
}

/* Fixes. */

xr_fix *xr_propose(xr_finding *finding)
{
    xr_fix *fix = xr_copy(finding->task, &(xr_fix){.task = finding->task}, sizeof *fix);
    XR_PUSH(finding->task, finding->fixes, fix);
    return fix;
}

void xr_edit_queue(xr_fix *fix, const xr_action *draw, const xr_action *other, int32_t queue)
{
    const bool shared = other && other->material == draw->material;
    XR_PUSH(fix->task, fix->edits,
            (xr_edit){draw, shared ? draw->object->name : draw->material->name, "queue",
                      xr_format(fix->task, "%d", queue),
                      shared ? draw->object->place : xr_queue_place(draw)});
}

void xr_edit_state(xr_fix *fix, const xr_action *draw, xr_state_field field, const char *commands)
{
    const char *name = draw->render_pass->replacement ? "replacement" : draw->material->name;
    for (const char *next = commands; *next; next += *next == ';') {
        const char *setting = xr_string_slice(fix->task, next, strcspn(next, "="));
        const char *value = next + strlen(setting) + 1;
        next += strcspn(next, ";");
        XR_PUSH(fix->task, fix->edits,
                (xr_edit){draw, name, setting, xr_string_slice(fix->task, value, (size_t)(next - value)),
                          xr_field_place(draw, field)});
    }
}

/* Two passes of one object have one queue, so only their order in the shader can part them. Otherwise there
 * are two fixes: `first` moves to just before `second`, or `second` to just after `first`. `moves_first` says
 * which is tried first. No queue moves a draw out of its render pass. */
void xr_propose_order(xr_finding *finding, const xr_action *first, const xr_action *second, bool moves_first)
{
    if (first->item == second->item) {
        xr_fix *fix = xr_propose(finding);
        fix->moved = first;
        fix->moved_before = second;
        fix->place = xr_pass_place(first);
        fix->sentence = xr_format(fix->task, "In the shader of \"%s\", move pass %u before pass %u",
                                  xr_short_name(fix->task, first->shading->material->name),
                                  first->shading->pass_index, second->shading->pass_index);
        return;
    }
    for (int turn = 0; turn < 2 && first->render_pass == second->render_pass; turn++) {
        if (moves_first == (turn == 0)) {
            xr_edit_queue(xr_propose(finding), first, second, second->queue - 1);
        } else {
            xr_edit_queue(xr_propose(finding), second, first, first->queue + 1);
        }
    }
}

void xr_propose_after_sky(xr_finding *finding)
{
    xr_edit_queue(xr_propose(finding), finding->draw, NULL, XR_LAST_OPAQUE_QUEUE + 1);
}

/* Names and places for the messages of findings, and the edits that fixes are made of. */
#include <inttypes.h>
#include <string.h>

#include "tools/check/checker.h"

enum { MOST_NAMES = 12 };

const char *xr_draw_name(const xr_checker *checker, const xr_action *draw)
{
    return xr_command_name(checker->task, checker->replay->frame, draw->command);
}

const char *xr_culprit_name(const xr_checker *checker, const xr_tally *tally)
{
    const char *name = xr_draw_name(checker, tally->draw);
    return tally->several_objects ? xr_format(checker->task, "%s, like others of its material,", name) : name;
}

const char *xr_pixel_count(const xr_checker *checker, uint64_t pixels)
{
    return xr_format(checker->task, "%" PRIu64 " pixel%s", pixels, pixels == 1 ? "" : "s");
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

/* The lines of our own shaders are not the user's to change. */
static bool is_ours(const xr_shader *shader)
{
    return shader->stock || shader->source->path[0] == '<';
}

static xr_place first_of(xr_place wanted, xr_place otherwise)
{
    return wanted.source ? wanted : otherwise;
}

xr_place xr_material_place(const xr_part *part)
{
    return first_of(xr_shared_material(part->material)->place, part->object->place);
}

xr_place xr_camera_key_place(const xr_camera *camera, xr_place key)
{
    return first_of(key, camera->place);
}

xr_place xr_pass_place(const xr_action *draw)
{
    const xr_shading *shading = xr_shading_of(draw);
    if (!is_ours(shading->pass->shader)) {
        return shading->pass->place;
    }
    return first_of(xr_shared_material(shading->material)->place,
                    xr_material_place(draw->command->draw.item->part));
}

xr_place xr_field_place(const xr_checker *checker, const xr_action *draw, xr_state_field field)
{
    const xr_shading *shading = xr_shading_of(draw);
    const xr_setting *setting = &shading->settings->settings[field];
    for (const xr_property_reference *property = setting->property; property;
         property = property->otherwise) {
        const xr_scene_value *value = xr_given_value(checker->scene, shading, property->name);
        if (value && value->place.source) {
            return value->place;
        }
    }
    const xr_shader *shader = shading->pass->shader;
    const bool in_ours = is_ours(shader) && setting->place.source == shader->source;
    return first_of(in_ours ? XR_NOWHERE : setting->place, xr_pass_place(draw));
}

xr_place xr_queue_place(const xr_action *draw)
{
    const xr_draw_item *item = draw->command->draw.item;
    const xr_shader *shader = item->part->material->shader;
    const xr_place given = item->passes->queue_place;
    if (given.source && !(is_ours(shader) && given.source == shader->source)) {
        return given;
    }
    const xr_subshader *subshader = item->passes->technique->subshader;
    return subshader->shader == shader && !is_ours(shader) ? subshader->place : xr_material_place(item->part);
}

/* Fixes. */

xr_fix *xr_propose(xr_proposals *fixes)
{
    XR_PUSH(fixes->checker->task, fixes->list, (xr_fix){0});
    return &fixes->list.items[fixes->list.count - 1];
}

static const xr_material *material_of(const xr_action *draw)
{
    return xr_shared_material(xr_shading_of(draw)->material);
}

/* An edit is tried on one material, so a line of a shader that others use too is not the one to change. */
static xr_place own_line(const xr_checker *checker, const xr_action *draw, xr_place place)
{
    const xr_shader *shader = xr_shading_of(draw)->pass->shader;
    XR_EACH_ACTION (checker, other) {
        if (place.source == shader->source && xr_is_main_draw(other) &&
            !xr_render_pass_of(draw)->replacement && xr_shading_of(other)->pass->shader == shader &&
            material_of(other) != material_of(draw)) {
            return first_of(material_of(draw)->place, xr_object_of(draw)->place);
        }
    }
    return place;
}

void xr_edit_queue(xr_proposals *fixes, xr_fix *fix, const xr_action *draw, const xr_action *other,
                   int32_t queue)
{
    const bool shared = other && material_of(other) == material_of(draw);
    fix->edits[fix->edit_count++] = (struct xr_edit){
        draw, shared ? xr_object_of(draw)->name : material_of(draw)->name, "queue",
        xr_format(fixes->checker->task, "%d", queue),
        shared ? xr_object_of(draw)->place : own_line(fixes->checker, draw, xr_queue_place(draw))};
}

void xr_edit_state(xr_proposals *fixes, xr_fix *fix, const xr_action *draw, xr_state_field field,
                   const char *command)
{
    const size_t length = strcspn(command, "=");
    fix->edits[fix->edit_count++] =
        (struct xr_edit){draw, xr_render_pass_of(draw)->replacement ? "replacement" : material_of(draw)->name,
                         xr_string_slice(fixes->checker->task, command, length), command + length + 1,
                         own_line(fixes->checker, draw, xr_field_place(fixes->checker, draw, field))};
}

void xr_propose_order(xr_proposals *fixes, const xr_action *first, const xr_action *second, bool moves_first)
{
    if (first->command->draw.item == second->command->draw.item) {
        const xr_shading *moved = xr_shading_of(first);
        *xr_propose(fixes) =
            (xr_fix){.moved = first,
                     .moved_before = second,
                     .place = xr_pass_place(first),
                     .sentence = xr_format(fixes->checker->task,
                                           "In the shader of \"%s\", move pass %u before pass %u",
                                           xr_short_name(fixes->checker->task, moved->material->name),
                                           moved->pass_index, xr_shading_of(second)->pass_index)};
        return;
    }
    for (int turn = 0; turn < 2 && xr_render_pass_of(first) == xr_render_pass_of(second); turn++) {
        if (moves_first == (turn == 0)) {
            xr_edit_queue(fixes, xr_propose(fixes), first, second, xr_queue_of(second) - 1);
        } else {
            xr_edit_queue(fixes, xr_propose(fixes), second, first, xr_queue_of(first) + 1);
        }
    }
}

/* Names and places for the messages of findings. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "tools/check/study.h"
#include "tools/replay/steps.h"
#include "unity/pipeline/shading.h"

enum { MOST_NAMES = 12 };

const char *xr_draw_name(const xr_study *study, const xr_facts *draw)
{
    const xrast_scene_draw told = xr_step_describe(draw->step);
    if (told.role == XRAST_ROLE_EFFECT) {
        return xr_format(study->task, "the effect \"%s\" (draw %zu)", told.material, told.number);
    }
    return draw->step->draw.entry->look->shading_count > 1
               ? xr_format(study->task, "\"%s\" pass %zu (draw %zu)", told.object, told.pass, told.number)
               : xr_format(study->task, "\"%s\" (draw %zu)", told.object, told.number);
}

const char *xr_culprit_name(const xr_study *study, const xr_tally *tally)
{
    const char *name = xr_draw_name(study, tally->draw);
    return tally->several_objects ? xr_format(study->task, "%s, like others of its material,", name) : name;
}

const char *xr_pixel_count(const xr_study *study, const xr_tally *tally)
{
    return xr_format(study->task, "%" PRIu64 " pixel%s", tally->spot.pixels,
                     tally->spot.pixels == 1 ? "" : "s");
}

void xr_name_list_add(xr_task *task, xr_name_list *names, const char *name, const char *remark)
{
    if (++names->count <= MOST_NAMES) {
        names->text = xr_format(task, "%s%s\"%s\"%s", names->text ? names->text : "", names->text ? ", " : "",
                                name, remark ? xr_format(task, " (%s)", remark) : "");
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
    return first_of(xr_json_place(xr_shared_material(part->material)->json),
                    xr_json_place(part->object->json));
}

xr_place xr_camera_key_place(const xr_camera *camera, const char *key)
{
    return first_of(xr_json_place(xr_json_get(camera->json, key)), xr_json_place(camera->json));
}

xr_place xr_pass_place(const xr_facts *draw)
{
    const xr_shading *shading = draw->step->draw.shading;
    if (!is_ours(shading->pass->shader)) {
        return shading->pass->place;
    }
    return first_of(xr_json_place(xr_shared_material(shading->material)->json),
                    xr_material_place(draw->step->draw.entry->part));
}

xr_place xr_field_place(const xr_study *study, const xr_facts *draw, xr_state_field field)
{
    const xr_shading *shading = draw->step->draw.shading;
    const xr_setting *setting = &shading->settings->settings[field];
    for (const xr_property_reference *property = setting->property; property;
         property = property->otherwise) {
        const xr_scene_value *value = xr_given_value(study->replay->scene, shading, property->name);
        if (value && value->place.source) {
            return value->place;
        }
    }
    const xr_shader *shader = shading->pass->shader;
    const bool in_ours = is_ours(shader) && setting->place.source == shader->source;
    return first_of(in_ours ? XR_NOWHERE : setting->place, xr_pass_place(draw));
}

xr_place xr_queue_place(const xr_facts *draw)
{
    const xr_draw_item *entry = draw->step->draw.entry;
    const xr_shader *shader = entry->part->material->shader;
    const xr_place given = entry->look->queue_place;
    if (given.source && !(is_ours(shader) && given.source == shader->source)) {
        return given;
    }
    const xr_subshader *subshader = entry->look->technique->subshader;
    return subshader->shader == shader && !is_ours(shader) ? subshader->place
                                                           : xr_material_place(entry->part);
}

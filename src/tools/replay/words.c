/* Names a frame's commands, and spells their state as ShaderLab does. */
#include "tools/replay/replay.h"

#include <inttypes.h>
#include <string.h>

#include "base/path.h"
#include "base/source.h"
#include "base/text.h"

enum { LONGEST_NAME = 120 };

/* The cut falls between two characters of UTF-8, never inside one. */
const char *xr_short_name(xr_task *task, const char *name)
{
    if (!name || memchr(name, 0, LONGEST_NAME + 1)) {
        return name;
    }
    size_t length = LONGEST_NAME;
    while (length > 0 && xr_utf8_continues(name[length])) {
        length--;
    }
    return xr_format(task, "%.*s...", (int)length, name);
}

const char *xr_number_text(xr_task *task, double value, int digits)
{
    xr_text text = {0};
    xr_text_add_number(task, &text, value, digits);
    return text.items;
}

const char *xr_pixel_count(xr_task *task, uint64_t pixels)
{
    return xr_format(task, "%" PRIu64 " pixel%s", pixels, pixels == 1 ? "" : "s");
}

const char *xr_format_remark(xr_task *task, const xrast_target_desc *format)
{
    static const char *const colors[] = {[XRAST_COLOR_RGBA8] = "",
                                         [XRAST_COLOR_SRGB8_A8] = ", sRGB colour",
                                         [XRAST_COLOR_RGBA16F] = ", half-float colour",
                                         [XRAST_COLOR_NONE] = ", no colour"};
    static const char *const depths[] = {[XRAST_DEPTH_24_STENCIL_8] = "",
                                         [XRAST_DEPTH_FLOAT_STENCIL_8] = ", float depth",
                                         [XRAST_DEPTH_16] = ", 16-bit depth without stencil"};
    return xr_format(task, "%s%s%s%s",
                     format->samples > 1 ? xr_format(task, ", %u samples", format->samples) : "",
                     colors[format->color], depths[format->depth], format->reversed_z ? ", reversed Z" : "");
}

xrast_scene_draw xr_draw_names(xr_task *task, const xr_frame *frame, const xr_command *draw)
{
    xrast_scene_draw described = {draw->number, .camera_name = "", .material = "", .shader = "",
                                  .pass_name = ""};
    if (frame->scene) {
        described = xr_command_describe(draw);
    } else {
        described.object = frame->recorded[draw->number - 1].name;
    }
    const char **names[] = {&described.camera_name, &described.object,    &described.material,
                            &described.shader,      &described.pass_name, &described.texture};
    for (size_t i = 0; i < XR_COUNT(names); i++) {
        *names[i] = xr_short_name(task, *names[i]);
    }
    return described;
}

const char *xr_camera_label(xr_task *task, const xr_camera *camera)
{
    const char *unnamed = xr_format(task, "camera %zu", camera->index);
    return strcmp(camera->name, unnamed) == 0
               ? unnamed
               : xr_format(task, "camera \"%s\"", xr_short_name(task, camera->name));
}

const char *xr_command_label(xr_task *task, const xr_frame *frame, const xr_command *command)
{
    const xr_camera *camera = command->view->camera;
    if (command->kind == XR_COMMAND_DRAW) {
        return xr_format(task, "draw %u \"%s\"", command->number, xr_draw_names(task, frame, command).object);
    }
    if (!frame->scene) {
        return command == frame->commands.items ? "the first clear" : "a later clear";
    }
    return camera ? xr_format(task, "the clear of %s", xr_camera_label(task, camera))
                  : "the start of the frame";
}

const char *xr_command_name(xr_task *task, const xr_frame *frame, const xr_command *command)
{
    if (command->kind != XR_COMMAND_DRAW) {
        return xr_command_label(task, frame, command);
    }
    const xrast_scene_draw draw = xr_draw_names(task, frame, command);
    switch (draw.role) {
    case XRAST_ROLE_SKY: return xr_format(task, "the sky (draw %zu)", draw.number);
    case XRAST_ROLE_EFFECT:
        return xr_format(task, "the effect \"%s\" (draw %zu)", draw.material, draw.number);
    case XRAST_ROLE_REDRAW:
        return xr_format(task, "the redraw of \"%s\" (draw %zu)", draw.object, draw.number);
    case XRAST_ROLE_DEPTH_PRIMING:
        return xr_format(task, "the depth priming of \"%s\" (draw %zu)", draw.object, draw.number);
    default: break;
    }
    return frame->scene && command->draw.item->passes->shading_count > 1
               ? xr_format(task, "\"%s\" pass %zu (draw %zu)", draw.object, draw.pass, draw.number)
               : xr_format(task, "\"%s\" (draw %zu)", draw.object, draw.number);
}

const char *xr_pass_label(xr_task *task, const xrast_scene_draw *draw)
{
    return *draw->pass_name ? xr_format(task, "pass %zu \"%s\"", draw->pass, draw->pass_name)
                            : xr_format(task, "pass %zu", draw->pass);
}

const char *xr_command_heading(xr_task *task, const xr_frame *frame, const xr_command *command)
{
    /* The index is the xrast_buffer bits. */
    static const char *const buffer_names[] = {"nothing",
                                               "colour",
                                               "depth",
                                               "colour and depth",
                                               "stencil",
                                               "colour and stencil",
                                               "depth and stencil",
                                               "colour, depth and stencil"};
    const xr_camera *camera = command->view->camera;
    if (command->kind == XR_COMMAND_DRAW) {
        const xrast_scene_draw draw = xr_draw_names(task, frame, command);
        const char *label = xr_command_label(task, frame, command);
        return camera ? xr_format(task, "%s, %s, %s", label, xr_pass_label(task, &draw),
                                  xr_camera_label(task, camera))
                      : label;
    }
    const char *buffers = buffer_names[command->clear->buffers & XRAST_BUFFER_ALL];
    if (camera) {
        return xr_format(task, "%s clears %s", xr_camera_label(task, camera), buffers);
    }
    return frame->scene ? "the frame starts with empty buffers" : xr_format(task, "a clear of %s", buffers);
}

/* Where a setting came from. */

typedef struct lister {
    xr_task *task;
    const xrast_scene *scene;
    const xr_command *command;
    xrast_state state;
    XR_LIST(xrast_setting) settings;
} lister;

/* An override's place is in its own text, which has no line worth naming. */
static uint32_t line_of(xr_place place)
{
    return strcmp(place.source->path, "--set") == 0 ? 0 : xr_place_line(place);
}

const char *xr_place_label(xr_task *task, xr_place place)
{
    const char *name = xr_path_name(place.source->path);
    return line_of(place) ? xr_format(task, "%s:%u", name, line_of(place)) : name;
}

static xrast_setting setting_at(xr_task *task, xr_place place)
{
    if (!place.source) {
        return (xrast_setting){.is_default = true, .origin = "default"};
    }
    return (xrast_setting){
        .origin = xr_place_label(task, place), .file = place.source->path, .line = line_of(place)};
}

/* For state such as `ZTest [_ZTest]`, the origin names both the shader's line and the place where the
 * property got its value. A property may have other names, and the first that has a value counts. */
static xrast_setting setting_from_property(const lister *list, const xr_setting *set)
{
    const xr_shading *shading = list->command->draw.shading;
    const xr_property_reference *property = set->property;
    const xr_scene_value *value = xr_given_value(list->scene, shading, property->name);
    while (!value && property->otherwise) {
        property = property->otherwise;
        value = xr_given_value(list->scene, shading, property->name);
    }
    const xr_place given = value ? value->place : XR_NOWHERE;
    /* A stock shader's line is not the user's to read or change. */
    const bool in_stock = shading->pass->shader->stock && set->place.source == shading->pass->shader->source;
    xrast_setting setting = setting_at(list->task, in_stock ? given : set->place);
    setting.property = xr_short_name(list->task, property->name);
    if (!in_stock && given.source) {
        setting.origin = xr_format(list->task, "%s, from %s at %s", setting.origin, setting.property,
                                   xr_place_label(list->task, given));
    } else if (!setting.is_default) {
        setting.origin = xr_format(list->task, "%s, from %s", setting.origin, setting.property);
    }
    return setting;
}

/* The pipeline decides some fields, whatever the pass says. */
static xrast_setting setting_of(const lister *list, xr_state_field field)
{
    if (!list->scene) {
        return setting_at(list->task, XR_NOWHERE);
    }
    const xrast_draw_role role = list->command->view->render_pass->role;
    if (xr_command_is_primed(list->command) && (field == XR_STATE_ZTEST || field == XR_STATE_ZWRITE)) {
        return (xrast_setting){.origin = "fixed by depth priming"};
    }
    if (role == XRAST_ROLE_EFFECT && field <= XR_STATE_OFFSET_UNITS) {
        return (xrast_setting){.origin = "fixed for an effect"};
    }
    if (xr_role_is_depth_only(role) && field == XR_STATE_COLOR_MASK) {
        return (xrast_setting){.origin = "fixed for a depth pass"};
    }
    const xr_setting *set = &list->command->draw.shading->settings->settings[field];
    return set->property ? setting_from_property(list, set) : setting_at(list->task, set->place);
}

/* One command may set several fields, from `first` to `last`: any that is not a default speaks for it. */
static void add_fields(lister *list, xr_state_field first, xr_state_field last, const char *value)
{
    xrast_setting setting = setting_of(list, first);
    for (xr_state_field field = first + 1; field <= last && setting.is_default; field++) {
        const xrast_setting next = setting_of(list, field);
        setting = next.is_default ? setting : next;
    }
    setting.name = xr_state_field_name(first);
    setting.value = value;
    XR_PUSH(list->task, list->settings, setting);
}

static void add(lister *list, xr_state_field field, const char *value)
{
    add_fields(list, field, field, value);
}

/* The values. */

static void add_depth(lister *list)
{
    const xrast_depth_state *depth = &list->state.depth;
    const char *offset = xr_format(list->task, "%s, %s", xr_number_text(list->task, depth->offset_factor, 6),
                                   xr_number_text(list->task, depth->offset_units, 6));
    add(list, XR_STATE_ZTEST, xrast_compare_name(depth->compare));
    add(list, XR_STATE_ZWRITE, depth->write ? "On" : "Off");
    add(list, XR_STATE_ZCLIP, depth->clip ? "On" : "Off");
    add_fields(list, XR_STATE_OFFSET_FACTOR, XR_STATE_OFFSET_UNITS, offset);
}

/* The alpha channel's part is left out where it repeats the colour's. */
static const char *joined(xr_task *task, const char *color, const char *alpha)
{
    return strcmp(color, alpha) == 0 ? color : xr_format(task, "%s, %s", color, alpha);
}

static const char *factors(xr_task *task, const xrast_blend_equation *equation)
{
    return xr_format(task, "%s %s", xrast_blend_factor_name(equation->source),
                     xrast_blend_factor_name(equation->destination));
}

static const char *channels(xr_task *task, uint8_t mask)
{
    xr_text letters = {0};
    for (int channel = 0; channel < 4; channel++) {
        xr_text_add_bytes(task, &letters, &"RGBA"[channel], mask >> channel & 1);
    }
    return mask ? letters.items : "0";
}

static void add_blend(lister *list)
{
    xr_task *task = list->task;
    const xrast_blend_state *blend = &list->state.blend;
    const char *both = joined(task, factors(task, &blend->color), factors(task, &blend->alpha));
    const char *ops =
        joined(task, xrast_blend_op_name(blend->color.op), xrast_blend_op_name(blend->alpha.op));
    add_fields(list, XR_STATE_BLEND_SOURCE, XR_STATE_BLEND_DESTINATION_ALPHA,
               xr_state_blends(&list->state) ? both : "Off");
    add_fields(list, XR_STATE_BLEND_OP, XR_STATE_BLEND_OP_ALPHA, ops);
    add(list, XR_STATE_COLOR_MASK, channels(task, blend->write_mask));
}

/* Both faces share one setting, such as Comp, unless their values differ. Then they are CompFront and
 * CompBack. */
static void add_faces(lister *list, xr_state_field field, const char *front, const char *back)
{
    add(list, field, front);
    if (strcmp(front, back) != 0) {
        xrast_setting *first = &list->settings.items[list->settings.count - 1];
        first->name = xr_format(list->task, "%sFront", first->name);
        add(list, field + (XR_STATE_STENCIL_COMP_BACK - XR_STATE_STENCIL_COMP_FRONT), back);
    }
}

static void add_operations(lister *list, xr_state_field field, xrast_stencil_op front, xrast_stencil_op back)
{
    add_faces(list, field, xrast_stencil_op_name(front), xrast_stencil_op_name(back));
}

static void add_stencil(lister *list)
{
    const xrast_stencil_state *stencil = &list->state.stencil;
    add(list, XR_STATE_STENCIL_REF, xr_format(list->task, "%u", stencil->reference));
    add_faces(list, XR_STATE_STENCIL_COMP_FRONT, xrast_compare_name(stencil->front.compare),
              xrast_compare_name(stencil->back.compare));
    add_operations(list, XR_STATE_STENCIL_PASS_FRONT, stencil->front.pass, stencil->back.pass);
    add_operations(list, XR_STATE_STENCIL_FAIL_FRONT, stencil->front.fail, stencil->back.fail);
    add_operations(list, XR_STATE_STENCIL_ZFAIL_FRONT, stencil->front.depth_fail, stencil->back.depth_fail);
    add(list, XR_STATE_STENCIL_READ_MASK, xr_format(list->task, "%u", stencil->read_mask));
    add(list, XR_STATE_STENCIL_WRITE_MASK, xr_format(list->task, "%u", stencil->write_mask));
}

static void add_state(lister *list)
{
    add(list, XR_STATE_CULL, xrast_cull_name(list->state.cull));
    add_depth(list);
    add_blend(list);
    add_stencil(list);
    if (list->state.alpha_to_coverage) {
        add(list, XR_STATE_ALPHA_TO_MASK, "On");
    }
}

/* A recorded draw has no lines, so a setting counts as given where its value is not the default. */
static void mark_given_settings(lister *list)
{
    lister defaults = {list->task, .state = xrast_state_default()};
    add_state(&defaults);
    for (size_t i = 0; i < list->settings.count; i++) {
        xrast_setting *setting = &list->settings.items[i];
        setting->is_default = false;
        for (size_t k = 0; k < defaults.settings.count; k++) {
            const xrast_setting *usual = &defaults.settings.items[k];
            setting->is_default |=
                strcmp(usual->name, setting->name) == 0 && strcmp(usual->value, setting->value) == 0;
        }
        setting->origin = setting->is_default ? setting->origin : "given";
    }
}

xrast_history_step *xr_command_explain(xr_task *task, const xr_frame *frame, const xr_command *command)
{
    const xr_camera *camera = command->view->camera;
    xrast_history_step *step = XR_NEW(task, xrast_history_step);
    step->label = xr_command_label(task, frame, command);
    if (command->kind != XR_COMMAND_DRAW) {
        step->cleared = command->clear->buffers;
        step->draw.camera = camera ? camera->index : 0;
        step->draw.camera_name = camera ? xr_short_name(task, camera->name) : NULL;
        return step;
    }
    lister list = {task, frame->scene, command, .state = xr_command_state(command)};
    if (frame->scene) {
        const xr_place pass = command->draw.shading->pass->place;
        xrast_setting queue = setting_at(task, command->draw.item->passes->queue_place);
        queue.name = "Queue";
        queue.value = xr_format(task, "%d", command->draw.item->passes->queue);
        XR_PUSH(task, list.settings, queue);
        step->file = pass.source ? pass.source->path : NULL;
        step->line = xr_place_line(pass);
    }
    add_state(&list);
    if (!frame->scene) {
        mark_given_settings(&list);
    }
    step->draw = xr_draw_names(task, frame, command);
    step->state = list.state;
    step->settings = list.settings.items;
    step->setting_count = list.settings.count;
    return step;
}

/* Of the Stencil block, a draw that sets nothing in it shows only Comp. */
bool xr_setting_matters(const xrast_history_step *step, const xrast_setting *setting)
{
    if (!xr_starts_with(setting->name, "Stencil ")) {
        return !setting->is_default ||
               (strcmp(setting->name, "ZClip") != 0 && strcmp(setting->name, "BlendOp") != 0);
    }
    bool matters = strcmp(setting->name, "Stencil Comp") == 0;
    for (size_t i = 0; i < step->setting_count; i++) {
        matters |= xr_starts_with(step->settings[i].name, "Stencil ") && !step->settings[i].is_default;
    }
    return matters;
}

/* From ShaderLab's settings to the rasterizer's state. */
#include "unity/shaderlab/state/state.h"

#include <string.h>

#include "unity/shaderlab/state/fields.h"

static bool find_property(xr_property_lookup properties, const char *name, xr_property_value *value)
{
    *value = (xr_property_value){0};
    if (properties.find && properties.find(properties.user, name, value)) {
        return true;
    }
    /* Unity's user interface sets this one for the shaders that draw it. */
    *value = (xr_property_value){.number = XR_UNITY_LEQUAL};
    return strcmp(name, "unity_GUIZTestMode") == 0;
}

static float property_number(xr_task *task, xr_state_field field, const xr_setting *setting,
                             xr_property_lookup properties)
{
    for (const xr_property_reference *choice = setting->property; choice; choice = choice->otherwise) {
        xr_property_value value;
        if (find_property(properties, choice->name, &value)) {
            const xr_place place = value.place.source ? value.place : setting->place;
            const float number = value.word
                                     ? xr_state_word_number(task, field, value.word, place, choice->name)
                                     : value.number;
            return xr_state_check_number(task, field, number, place, choice->name);
        }
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, setting->place, "state-property-missing",
              "%s reads %s, which neither the material nor the globals have, so it gets 0",
              xr_state_field_name(field), setting->property->name);
    return 0;
}

float xr_state_number(xr_task *task, const xr_pass_state *state, xr_state_field field,
                      xr_property_lookup properties)
{
    const xr_setting *setting = &state->settings[field];
    if (!setting->place.source) {
        return xr_state_field_default(field);
    }
    if (setting->property) {
        return property_number(task, field, setting, properties);
    }
    return xr_state_check_number(task, field, setting->number, setting->place, NULL);
}

static xrast_compare comparison(int number)
{
    return number == XR_UNITY_COMPARE_DISABLED ? XRAST_COMPARE_ALWAYS : (xrast_compare)(number - 1);
}

/* Takes a face's Comp, Pass, Fail and ZFail. A disabled test runs no operation either. */
static xrast_stencil_face stencil_face(const float numbers[4])
{
    xrast_stencil_face face = {.compare = comparison((int)numbers[0])};
    if ((int)numbers[0] != XR_UNITY_COMPARE_DISABLED) {
        face.pass = (xrast_stencil_op)(int)numbers[1];
        face.fail = (xrast_stencil_op)(int)numbers[2];
        face.depth_fail = (xrast_stencil_op)(int)numbers[3];
    }
    return face;
}

static uint8_t channels(int mask)
{
    return (uint8_t)((mask & XR_UNITY_MASK_R ? XRAST_CHANNEL_R : 0) |
                     (mask & XR_UNITY_MASK_G ? XRAST_CHANNEL_G : 0) |
                     (mask & XR_UNITY_MASK_B ? XRAST_CHANNEL_B : 0) |
                     (mask & XR_UNITY_MASK_A ? XRAST_CHANNEL_A : 0));
}

/* Takes the source and destination factors. */
static xrast_blend_equation equation(const float factors[2], float op)
{
    return (xrast_blend_equation){(xrast_blend_factor)(int)factors[0], (xrast_blend_factor)(int)factors[1],
                                  (xrast_blend_op)(int)op};
}

xrast_state xr_state_resolve(xr_task *task, const xr_pass_state *state, xr_property_lookup properties)
{
    float numbers[XR_STATE_FIELD_COUNT];
    for (int field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        numbers[field] = xr_state_number(task, state, (xr_state_field)field, properties);
    }
    const xr_setting *blend = &state->settings[XR_STATE_BLEND_SOURCE];
    if (!blend->place.source || blend->is_blend_off) {
        numbers[XR_STATE_BLEND_OP] = numbers[XR_STATE_BLEND_OP_ALPHA] = XRAST_BLEND_ADD;
    }
    return (xrast_state){
        .cull = (xrast_cull)(int)numbers[XR_STATE_CULL],
        .depth = {.compare = comparison((int)numbers[XR_STATE_ZTEST]),
                  .write = numbers[XR_STATE_ZWRITE] >= 1,
                  .clip = numbers[XR_STATE_ZCLIP] >= 1,
                  .offset_factor = numbers[XR_STATE_OFFSET_FACTOR],
                  .offset_units = numbers[XR_STATE_OFFSET_UNITS]},
        .alpha_to_coverage = numbers[XR_STATE_ALPHA_TO_MASK] >= 1,
        .stencil = {.reference = (uint8_t)numbers[XR_STATE_STENCIL_REF],
                    .read_mask = (uint8_t)numbers[XR_STATE_STENCIL_READ_MASK],
                    .write_mask = (uint8_t)numbers[XR_STATE_STENCIL_WRITE_MASK],
                    .front = stencil_face(&numbers[XR_STATE_STENCIL_COMP_FRONT]),
                    .back = stencil_face(&numbers[XR_STATE_STENCIL_COMP_BACK])},
        .blend = {.color = equation(&numbers[XR_STATE_BLEND_SOURCE], numbers[XR_STATE_BLEND_OP]),
                  .alpha = equation(&numbers[XR_STATE_BLEND_SOURCE_ALPHA], numbers[XR_STATE_BLEND_OP_ALPHA]),
                  .write_mask = channels((int)numbers[XR_STATE_COLOR_MASK])},
    };
}

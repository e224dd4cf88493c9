/* The values that each field of the render state takes. */
#ifndef XR_UNITY_SHADERLAB_STATE_FIELDS_H
#define XR_UNITY_SHADERLAB_STATE_FIELDS_H

#include "unity/shaderlab/state/state.h"

/* Unity's numbers, where they are not xrast's. */
enum {
    XR_UNITY_COMPARE_DISABLED = 0, /* Each comparison's number is one more than its xrast_compare. */
    XR_UNITY_LEQUAL = 4,
    XR_UNITY_ALWAYS = 8,
    XR_UNITY_MASK_A = 1,
    XR_UNITY_MASK_B = 2,
    XR_UNITY_MASK_G = 4,
    XR_UNITY_MASK_R = 8,
};

float xr_state_field_default(xr_state_field field);

/* These give the number to use, and fail at `place` on what the field cannot take. `property` is where the
 * value came from, or NULL. */
float xr_state_word_number(xr_task *task, xr_state_field field, const char *word, xr_place place,
                           const char *property);
float xr_state_check_number(xr_task *task, xr_state_field field, float number, xr_place place,
                            const char *property);

#endif

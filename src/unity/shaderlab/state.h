/* A pass's render state as ShaderLab writes it: each field is a literal or a [_Property], and knows its line.
 */
#ifndef XR_UNITY_SHADERLAB_STATE_H
#define XR_UNITY_SHADERLAB_STATE_H

#include <xrast/state.h>

#include "base/task.h"

typedef enum xr_state_field {
    XR_STATE_CULL,
    XR_STATE_ZTEST,
    XR_STATE_ZWRITE,
    XR_STATE_ZCLIP,
    XR_STATE_OFFSET_FACTOR,
    XR_STATE_OFFSET_UNITS,
    XR_STATE_COLOR_MASK,
    XR_STATE_BLEND_SOURCE,
    XR_STATE_BLEND_DESTINATION,
    XR_STATE_BLEND_SOURCE_ALPHA,
    XR_STATE_BLEND_DESTINATION_ALPHA,
    XR_STATE_BLEND_OP,
    XR_STATE_BLEND_OP_ALPHA,
    XR_STATE_ALPHA_TO_MASK,
    XR_STATE_STENCIL_REF,
    XR_STATE_STENCIL_READ_MASK,
    XR_STATE_STENCIL_WRITE_MASK,
    /* A plain Comp, Pass, Fail or ZFail sets the field of both faces. */
    XR_STATE_STENCIL_COMP_FRONT,
    XR_STATE_STENCIL_PASS_FRONT,
    XR_STATE_STENCIL_FAIL_FRONT,
    XR_STATE_STENCIL_ZFAIL_FRONT,
    XR_STATE_STENCIL_COMP_BACK,
    XR_STATE_STENCIL_PASS_BACK,
    XR_STATE_STENCIL_FAIL_BACK,
    XR_STATE_STENCIL_ZFAIL_BACK,
} xr_state_field;

enum { XR_STATE_FIELD_COUNT = XR_STATE_STENCIL_ZFAIL_BACK + 1 };

/* The name in [_Property]. Stock shaders may write [_First | _Second]: the first one that has a value counts.
 */
typedef struct xr_property_reference {
    const char *name;
    const struct xr_property_reference *otherwise;
} xr_property_reference;

typedef struct xr_setting {
    xr_place place; /* The command that set it. No source: the field has its default. */
    const xr_property_reference *property; /* NULL for a literal */
    float number;                          /* The literal, as Unity numbers it. */
    bool is_blend_off;                     /* Blend Off is One Zero, except that BlendOp then does nothing. */
} xr_setting;

/* All zeros is the default state. */
typedef struct xr_pass_state {
    xr_setting settings[XR_STATE_FIELD_COUNT];
} xr_pass_state;

typedef struct xr_property_value {
    const char *word; /* A value given by name, such as "NotEqual" or "RGB". NULL for a number. */
    float number;
    xr_place place; /* Where it was given, for errors; or nowhere. */
} xr_property_value;

/* Finds a property as a uniform is found: the material with its own shader's defaults, then the globals.
 * `find` returns false if there is no such property, and is handed a zeroed value. */
typedef struct xr_property_lookup {
    bool (*find)(const void *user, const char *name, xr_property_value *value);
    const void *user;
} xr_property_lookup;

/* Fails on a value that is out of range or unsupported. A missing property is zero, with a warning.
 * `mirrored` and `blend.srgb` are left false. Allocates nothing unless it has something to report. */
xrast_state xr_state_resolve(xr_task *task, const xr_pass_state *state, xr_property_lookup properties);

/* The same for one field, as Unity numbers it. */
float xr_state_number(xr_task *task, const xr_pass_state *state, xr_state_field field,
                      xr_property_lookup properties);

/* Applies commands such as "ZTest Greater Stencil { Ref 2 }" over a state. The settings that they make get
 * that place, unless it is nowhere; errors are placed in the text itself. */
void xr_state_apply_text(xr_task *task, xr_pass_state *state, const char *text, xr_place place);

/* Gives `state` the settings of `earlier` that it does not have yet. */
void xr_state_underlay(xr_pass_state *state, const xr_pass_state *earlier);

/* The command that sets it, such as "ZTest" or "Stencil CompBack". */
const char *xr_state_field_name(xr_state_field field);
float xr_state_field_default(xr_state_field field);

/* Fails at `place` if the field does not take the word. `property` is where that came from, or NULL. */
float xr_state_word_number(xr_task *task, xr_state_field field, const char *word, xr_place place,
                           const char *property);

#endif

/* What uniforms and render state are given: numbers, words and textures. */
#ifndef XR_UNITY_PIPELINE_VALUE_H
#define XR_UNITY_PIPELINE_VALUE_H

#include "base/map.h"
#include "scene/description.h"

typedef enum xr_value_kind {
    XR_VALUE_NUMBERS,
    XR_VALUE_WORD, /* such as "NotEqual" */
    XR_VALUE_TEXTURE,
} xr_value_kind;

/* Where a value's numbers are. Those that change are kept by each frame, at the value's offset. */
typedef enum xr_value_scope {
    XR_SCOPE_SCENE,    /* In the value itself. */
    XR_SCOPE_ANIMATED, /* They follow keyframes. The value itself has those of the scene's own time. */
    XR_SCOPE_FRAME,    /* This and the next three are the engine's; see builtins.h. */
    XR_SCOPE_VIEW,
    XR_SCOPE_LIGHT,
    XR_SCOPE_OBJECT, /* For a texture: an object's own reflections take its place. */
    XR_SCOPE_TEXELS, /* They are the size of a texture. */
} xr_value_scope;

typedef struct xr_scene_value {
    xr_value_kind kind;
    xr_value_scope scope;
    uint32_t count, offset; /* of numbers */
    union {
        float *numbers;
        const char *word;
        const struct xr_texture_use *texture;
        const struct xr_texels *texels;
    };
    xr_place place;         /* Where the user gave it. Nowhere for a default or a built-in. */
    struct xr_usage *usage; /* loader.h: whether anything reads it. NULL unless the user gave it. */
    bool rows;              /* Given as a list of lists, each now padded to four numbers. */
} xr_scene_value;

/* `numbers` may be NULL, for zeros. */
xr_scene_value *xr_numbers_value(xr_task *task, const double *numbers, size_t count);

typedef struct xr_animated_value {
    xr_scene_value value;
    const xr_track *track;
    bool decode; /* Keys are sRGB, and the value is linear. */
} xr_animated_value;

/* From sRGB to linear, as the engine does it: above 1, by the power 2.2. */
double xr_decode_color(double channel);

/* Values by name, laid over others. All zeros is empty. */
typedef struct xr_values {
    xr_map map;
    const struct xr_values *under;
} xr_values;

/* NULL if no layer has it. */
xr_scene_value *xr_values_find(const xr_values *values, const char *name);

/* Texels that any number of values share. They come from a file, or else are a capture: a named texture that
 * copies fill during the frame. */
typedef struct xr_texels {
    const char *name;
    const xrast_texture *texture;        /* For a capture, the blank that it holds until its first copy. */
    uint32_t capture;                    /* Which capture it is, from 1; otherwise 0. */
    const xrast_texture *reversed_blank; /* For a capture of depth: the far plane under reversed Z. */
    bool filled;                         /* For a capture: some command of each frame copies into it. */
    xr_scene_value texel_size;           /* The uniform NAME_TexelSize. */
} xr_texels;

typedef struct xr_texture_use {
    xr_texels *texels;
    xrast_sampler sampler;
    xr_scene_value tiling; /* The uniform NAME_ST. */
} xr_texture_use;

#endif

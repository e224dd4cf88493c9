/* What uniforms and render state are given: numbers, words and textures. */
#ifndef XR_UNITY_PIPELINE_VALUE_H
#define XR_UNITY_PIPELINE_VALUE_H

#include <xrast/texture.h>

#include "base/map.h"

typedef enum xr_value_kind {
    XR_VALUE_NUMBERS,
    XR_VALUE_WORD, /* such as "NotEqual" */
    XR_VALUE_TEXTURE,
} xr_value_kind;

typedef struct xr_scene_value {
    xr_value_kind kind;
    uint32_t count; /* of numbers */
    union {
        float *numbers;
        const char *word;
        const struct xr_texture_use *texture;
    };
    xr_place place; /* Where the user gave it. Nowhere for a default or a built-in. */
    bool rows;      /* Given as a list of lists, each now padded to four numbers. */
    bool used;      /* Some program or state reads it. */
    bool animated;
} xr_scene_value;

/* Texels that any number of values share. They come from a file, or else are a capture: a named texture that
 * copies fill during the frame. */
typedef struct xr_texels {
    const char *name;
    const xrast_texture *texture;
    const xrast_texture *blank; /* What a capture holds until its first copy. NULL if it is no capture. */
    bool filled;                /* For a capture: some step of each frame copies into it. */
    xr_scene_value texel_size;  /* The uniform NAME_TexelSize. */
} xr_texels;

typedef struct xr_texture_use {
    xr_texels *texels;
    xrast_sampler sampler;
    xr_scene_value tiling; /* The uniform NAME_ST. */
} xr_texture_use;

/* Makes this the texture that shaders see. */
void xr_texels_show(xr_texels *texels, const xrast_texture *texture);

#endif

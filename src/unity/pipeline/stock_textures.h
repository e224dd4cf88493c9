/* The textures that a scene can name without a file. */
#ifndef XR_UNITY_PIPELINE_STOCK_TEXTURES_H
#define XR_UNITY_PIPELINE_STOCK_TEXTURES_H

#include "base/task.h"

typedef struct xr_stock_texture {
    const char *name;
    int32_t side;
    bool is_color; /* sRGB in a linear scene */
    uint8_t plain[4];
    void (*paint)(int32_t x, int32_t y, uint8_t rgba[4]); /* y is from the top. NULL for a plain one. */
} xr_stock_texture;

extern const xr_stock_texture xr_stock_textures[];
extern const size_t xr_stock_texture_count;

/* In any letter case; NULL if there is none. */
const xr_stock_texture *xr_stock_texture_find(const char *name);

/* side * side texels, from the top row. */
uint8_t *xr_stock_texture_paint(xr_task *task, const xr_stock_texture *stock);

#endif

/* What the readers share: their models', materials' and textures' defaults, and small steps of decoding. */
#include <string.h>

#include "assets/model/reader.h"

xr_model xr_model_of(xr_submesh *submeshes, size_t count)
{
    xr_model model = {.submeshes = submeshes, .submesh_count = count};
    bool empty = true;
    for (size_t i = 0; i < count; i++) {
        submeshes[i].bounds = xr_mesh_bounds(&submeshes[i].desc);
        if (submeshes[i].desc.vertex_count > 0) {
            model.bounds = empty ? submeshes[i].bounds : xr_bounds_union(model.bounds, submeshes[i].bounds);
            empty = false;
        }
    }
    return model;
}

xr_model_material xr_model_material_default(const char *name)
{
    return (xr_model_material){.name = name, .color = {1, 1, 1, 1}, .alpha_cutoff = 0.5};
}

xr_model_texture xr_model_texture_default(xr_place place)
{
    return (xr_model_texture){.place = place,
                              .sampler = {XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT},
                              .mipmaps = true,
                              .scale = {1, 1}};
}

void xr_model_check_limit(xr_task *task, xr_place place, size_t count, size_t limit, const char *things)
{
    if (count > limit) {
        xr_fail(task, place, "limit-exceeded", "the model is over the limit of %zu %s", limit, things);
    }
}

void *xr_gather(xr_task *task, const void *items, size_t size, const uint32_t *indices, size_t count)
{
    uint8_t *picked = xr_alloc(task, count, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(picked + i * size, (const uint8_t *)items + indices[i] * size, size);
    }
    return picked;
}

/* -1 for a character of neither alphabet. */
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z') {
        return c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return c - 'a' + 26;
    }
    if (c >= '0' && c <= '9') {
        return c - '0' + 52;
    }
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool xr_decode_base64(const char *text, size_t length, uint8_t *bytes, size_t *size)
{
    uint32_t bits = 0;
    int bit_count = 0;
    *size = 0;
    for (size_t i = 0; i < length; i++) {
        const int digit = base64_digit(text[i]);
        if (digit < 0 && !strchr("= \r\n", text[i])) {
            return false;
        }
        if (digit >= 0) {
            bits = (bits & 0xFFU) << 6 | (uint32_t)digit;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return true;
}

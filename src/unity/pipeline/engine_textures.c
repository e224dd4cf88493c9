/* The textures that Unity's engine supplies by name: the shapes of lights, reflections, and a pattern for
 * dithering. */
#include <math.h>
#include <string.h>

#include "core/color.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/loader.h"

/* A point light's strength by the square of the distance, as a share of its range. */
static xrast_texture_desc paint_falloff(xr_task *task, const xrast_scene *scene)
{
    (void)scene;
    enum { WIDTH = 1024 };
    float *strengths = XR_NEW_ARRAY(task, float, WIDTH);
    for (int i = 0; i < WIDTH; i++) {
        const double u = (i + 0.5) / WIDTH;
        strengths[i] = (float)(fmin(1, (1 - u) / 0.36) / (1 + 25 * u));
    }
    return (xrast_texture_desc){WIDTH, 1, 1, XRAST_TEXEL_FLOAT, .texels = strengths};
}

/* The round spot of a spot light. */
static xrast_texture_desc paint_spot(xr_task *task, const xrast_scene *scene)
{
    (void)scene;
    enum { SIDE = 64 };
    uint8_t *bytes = xr_alloc(task, (size_t)SIDE * SIDE, 4);
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++) {
            const xr_vec3 offset = {2.0 * (double)x / (SIDE - 1) - 1, 2.0 * (double)y / (SIDE - 1) - 1, 0};
            const double inside =
                fmin(fmax((1 - xr_vec3_dot(offset, offset)) / (1 - XR_SPOT_CORE * XR_SPOT_CORE), 0), 1);
            memset(bytes + 4 * (y * SIDE + x), (int)rint(255 * inside * inside), 4);
        }
    }
    return (xrast_texture_desc){SIDE, SIDE, 1, XRAST_TEXEL_RGBA8, .texels = bytes};
}

/* Sixteen slices of Bayer's 4 x 4 pattern, from empty to full. A see-through surface casts its shadow through
 * one. */
static xrast_texture_desc paint_dither(xr_task *task, const xrast_scene *scene)
{
    (void)scene;
    enum { SLICES = 16 };
    static const uint8_t order[] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    uint8_t *bytes = xr_alloc(task, SLICES * sizeof order, 4);
    for (size_t slice = 0; slice < SLICES; slice++) {
        for (size_t i = 0; i < sizeof order; i++) {
            memset(bytes + 4 * (slice * sizeof order + i),
                   order[i] < slice + (slice >= SLICES / 2) ? UINT8_MAX : 0, 4);
        }
    }
    return (xrast_texture_desc){4, 4, SLICES, XRAST_TEXEL_RGBA8, .texels = bytes};
}

static xrast_texture_desc paint_ambient(xr_task *task, const xrast_scene *scene)
{
    uint16_t *texel = XR_NEW_ARRAY(task, uint16_t, 4);
    for (size_t i = 0; i < 4; i++) {
        texel[i] = xr_half_nearest(i < 3 ? (float)scene->environment.average[i] : 1);
    }
    return (xrast_texture_desc){1, 1, 1, XRAST_TEXEL_RGBA16F, .texels = texel};
}

const xr_scene_value *xr_ambient_texture(xr_loader *loader)
{
    xr_scene_value *value = xr_made_texture_value(loader, "ambient light", paint_ambient,
                                                  (xrast_sampler){XRAST_FILTER_TRILINEAR, XRAST_WRAP_CLAMP});
    value->scope = loader->scene->given->probes.count > 0 ? XR_SCOPE_OBJECT : XR_SCOPE_SCENE;
    return value;
}

static bool is_one_of(const char *name, const char *const *names)
{
    for (; *names && strcmp(name, *names) != 0; names++) {
    }
    return *names != NULL;
}

const xr_scene_value *xr_engine_texture(xr_loader *loader, const xr_shading *shading, const char *name)
{
    static const char *const falloffs[] = {"_LightTexture0", "_LightTextureB0", NULL};
    static const char *const reflections[] = {"unity_SpecCube0", "unity_SpecCube1",
                                              "_GlossyEnvironmentCubeMap", NULL};
    static const char *const unshadowed[] = {"unity_ShadowMask", XR_SCREEN_SHADOWS,
                                             "_ScreenSpaceShadowmapTexture", "_ScreenSpaceOcclusionTexture",
                                             NULL};
    const xrast_sampler clamped = {XRAST_FILTER_BILINEAR, XRAST_WRAP_CLAMP};
    if (shading->light_type == XR_LIGHT_SPOT && strcmp(name, "_LightTexture0") == 0) {
        return xr_made_texture_value(loader, "light spot", paint_spot, clamped);
    }
    if (shading->receives_shadows && strcmp(name, XR_SCREEN_SHADOWS) == 0) {
        return xr_capture(loader, name);
    }
    if (is_one_of(name, falloffs)) {
        return xr_made_texture_value(loader, "light falloff", paint_falloff, clamped);
    }
    if (strcmp(name, "_DitherMaskLOD") == 0) {
        return xr_made_texture_value(loader, "dither mask", paint_dither,
                                     (xrast_sampler){XRAST_FILTER_POINT, XRAST_WRAP_REPEAT});
    }
    if (is_one_of(name, reflections)) {
        return xr_ambient_texture(loader);
    }
    if (is_one_of(name, unshadowed)) {
        return xr_stock_texture_value(loader, "white");
    }
    return xr_is_unitys_name(name) ? xr_stock_texture_value(loader, "gray") : xr_capture(loader, name);
}

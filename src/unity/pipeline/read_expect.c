/* "expect" and "silence", which the layer above acts on. */
#include <math.h>
#include <string.h>

#include "unity/pipeline/loader.h"

/* The largest whole number that JSON's doubles all hold exactly. */
#define MOST_FRAGMENTS ((int64_t)1 << 53)

void xr_read_silences(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    const xr_items ids = xr_one_or_more(xr_json_get(scene->json, "silence"));
    xr_spend(loader, XR_BUDGET_SILENCES, ids.count, xr_json_place(ids.count ? ids.items : NULL));
    for (size_t i = 0; i < ids.count; i++) {
        XR_PUSH(loader->task, scene->silences,
                (xr_silence){xr_json_string(loader->task, &ids.items[i], "silence"),
                             xr_json_place(&ids.items[i])});
    }
}

bool xr_scene_silences(const xrast_scene *scene, const char *id)
{
    for (size_t i = 0; i < scene->silences.count; i++) {
        if (strcmp(scene->silences.items[i].id, id) == 0) {
            return true;
        }
    }
    return false;
}

static void read_expected_color(xr_task *task, const xr_json *json, xr_expectation *expectation)
{
    double color[4];
    xr_read_color(task, json, "color", color);
    const bool hex = xr_json_is(json, XR_JSON_STRING);
    expectation->buffers |= XRAST_BUFFER_COLOR;
    expectation->channels = hex ? json->count / 2 : json->count;
    for (size_t i = 0; i < expectation->channels; i++) {
        const double level = hex ? rint(color[i] * UINT8_MAX) : color[i];
        if (level < 0 || level > UINT8_MAX || level != floor(level)) {
            xr_fail(task, xr_json_place(&json->items[i]), "out-of-range",
                    "an expected \"color\" is in bytes: whole numbers from 0 to 255, or \"#rrggbb\"");
        }
        expectation->pixel.color[i] = (uint8_t)level;
    }
}

static void read_pixel(xr_loader *loader, const xr_json *json, xr_expectation *expectation)
{
    xr_task *task = loader->task;
    const xr_json *pixel =
        xr_json_require(task, xr_check_keys(task, json, XR_KEYS_PIXEL_EXPECTATION), "pixel");
    xr_json_numbers(task, pixel, "pixel", (double[2]){0}, 2, 2);
    expectation->kind = XR_EXPECT_PIXEL;
    expectation->x = (int32_t)xr_json_integer(task, &pixel->items[0], "pixel", 0, loader->file_width - 1);
    expectation->y = (int32_t)xr_json_integer(task, &pixel->items[1], "pixel", 0, loader->file_height - 1);
    expectation->tolerance = (uint32_t)xr_json_get_integer(task, json, "tolerance", 0, XRAST_DEPTH_MAX, 0);
    expectation->pixel.depth = (uint32_t)xr_json_get_integer(task, json, "depth", 0, XRAST_DEPTH_MAX, 0);
    expectation->pixel.stencil = (uint8_t)xr_json_get_integer(task, json, "stencil", 0, UINT8_MAX, 0);
    expectation->buffers = (xr_json_get(json, "depth") ? XRAST_BUFFER_DEPTH : 0U) |
                           (xr_json_get(json, "stencil") ? XRAST_BUFFER_STENCIL : 0U);
    const xr_json *color = xr_json_get(json, "color");
    if (color) {
        read_expected_color(task, color, expectation);
    }
    if (!expectation->buffers) {
        xr_fail(task, expectation->place, "missing-key",
                "say what the pixel should be: \"color\", \"depth\" or \"stencil\"");
    }
}

static void read_count(xr_task *task, const xr_json *json, xr_expectation *expectation)
{
    if (!xr_json_is(json, XR_JSON_OBJECT)) {
        expectation->least = expectation->most =
            (uint64_t)xr_json_integer(task, json, "written", 0, MOST_FRAGMENTS);
        return;
    }
    if (xr_check_keys(task, json, XR_KEYS_COUNT_RANGE)->count == 0) {
        xr_fail(task, xr_json_place(json), "missing-key", "\"written\" needs \"min\", \"max\" or both");
    }
    const int64_t least = xr_json_get_integer(task, json, "min", 0, MOST_FRAGMENTS, 0);
    expectation->least = (uint64_t)least;
    expectation->most = xr_json_get(json, "max")
                            ? (uint64_t)xr_json_get_integer(task, json, "max", least, MOST_FRAGMENTS, 0)
                            : UINT64_MAX;
}

static const xr_camera *read_camera_name(xr_loader *loader, const xr_json *json)
{
    const xrast_scene *scene = loader->scene;
    if (xr_json_is(json, XR_JSON_STRING)) {
        return xr_catalog_require(loader->task, &loader->cameras, json, "camera");
    }
    return &scene->cameras
                .items[xr_json_integer(loader->task, json, "camera", 0, (int64_t)scene->cameras.count - 1)];
}

static void read_written(xr_loader *loader, const xr_json *json, xr_expectation *expectation)
{
    xr_task *task = loader->task;
    xr_check_keys(task, json, XR_KEYS_WRITTEN_EXPECTATION);
    const xr_object *object =
        xr_catalog_require(task, &loader->objects, xr_json_require(task, json, "object"), "object");
    const xr_json *pass = xr_json_get(json, "pass");
    const xr_json *camera = xr_json_get(json, "camera");
    expectation->kind = XR_EXPECT_WRITTEN;
    expectation->object = object->name;
    expectation->pass = pass ? xr_read_pass_name(task, pass, "pass") : NULL;
    expectation->camera = camera ? read_camera_name(loader, camera) : NULL;
    read_count(task, xr_json_require(task, json, "written"), expectation);
}

void xr_read_expectations(xr_loader *loader)
{
    xr_task *task = loader->task;
    const xr_items list = xr_read_list(task, loader->scene->json, "expect");
    for (size_t i = 0; i < list.count; i++) {
        const xr_json *json = &list.items[i];
        xr_expectation expectation = {.place = xr_json_place(json)};
        (xr_json_get(json, "object") || xr_json_get(json, "written") ? read_written : read_pixel)(
            loader, json, &expectation);
        expectation.description = xr_json_get_string(task, json, "description", NULL);
        expectation.has_time = xr_json_get(json, "time") != NULL;
        expectation.time = xr_json_get_number(task, json, "time", 0);
        XR_PUSH(task, loader->scene->expectations, expectation);
    }
}

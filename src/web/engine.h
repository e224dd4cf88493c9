/* The calls that the playground's page makes into the library; page/engine.mjs is their other half.
 *
 * Each returns a JSON object that lasts until the next call. It has the "result", which is null if the call
 * failed, the "files" that were read, and "diagnostics" as `xrast check --json` has them. NULL means that
 * memory ran out. */
#ifndef XR_WEB_ENGINE_H
#define XR_WEB_ENGINE_H

#include "assets/image/image.h"
#include "base/json_writer.h"
#include "tools/replay/replay.h"

/* Emscripten exports the functions that are marked as used. */
#define XR_WEB_CALL __attribute__((used))

/* Holds one scene. It goes with its worker, so nothing destroys it. */
typedef struct xr_engine xr_engine;

XR_WEB_CALL xr_engine *xr_engine_create(void);

/* Takes the place of the scene, and gives its outline (outline.c). */
XR_WEB_CALL const char *xr_engine_load(xr_engine *engine, const char *path);

/* Gives the text of a scene, to be saved at `scene_path`, that shows a lone shader or model. */
XR_WEB_CALL const char *xr_engine_preview(xr_engine *engine, const char *path, const char *scene_path);

/* These change the loaded scene without reading anything again. */
XR_WEB_CALL const char *xr_engine_move_camera(xr_engine *engine, size_t index, double x, double y, double z,
                                              double target_x, double target_y, double target_z);
XR_WEB_CALL const char *xr_engine_move_object(xr_engine *engine, size_t index, double x, double y, double z);

/* Runs the frame's first commands, or all of them if it has fewer. Gives the "width", "height" and "address"
 * of three RGBA pictures: colour, depth and stencil. The last two may be reduced, down to `side_width`. */
XR_WEB_CALL const char *xr_engine_draw(xr_engine *engine, size_t command_count, int32_t side_width);

/* Draws the whole frame, and writes the file that `xrast render` would. */
XR_WEB_CALL const char *xr_engine_write_png(xr_engine *engine, const char *path);

/* Gives the scene's expectations, each with its "failure" or null. */
XR_WEB_CALL const char *xr_engine_judge(xr_engine *engine);

/* Gives the frame as the report's scripts read it, without findings. */
XR_WEB_CALL const char *xr_engine_record(xr_engine *engine);

/* Gives an object whose "diagnostics" are the findings of `xrast check`. */
XR_WEB_CALL const char *xr_engine_check(xr_engine *engine);

/* The parts that engine.c is made with. */

void xr_put_outline(xr_json_writer *json, const xr_frame *frame);

enum { XR_PICTURE_COUNT = 3 };

/* For a replay that has been drawn. The pictures are opaque, and lie in the replay's arena. Depth and stencil
 * are usually shown small, so they take only every `step`th pixel of every `step`th row. */
void xr_paint_pictures(const xr_replay *replay, int32_t step, xr_image pictures[XR_PICTURE_COUNT]);

#endif

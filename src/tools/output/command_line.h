/* Command lines for a reader to copy, such as the one that explains a pixel. */
#ifndef XR_TOOLS_OUTPUT_COMMAND_LINE_H
#define XR_TOOLS_OUTPUT_COMMAND_LINE_H

#include <xrast/scene.h>

#include "base/text.h"

/* In quotes, if a shell needs them. */
const char *xr_shell_word(xr_task *task, const char *word);

/* Adds " NAME VALUE", unless the value is NULL. */
void xr_text_add_option(xr_task *task, xr_text *text, const char *name, const char *value);

/* Adds the options that load and draw a scene so. A NULL time is the scene's own. */
void xr_text_add_scene_options(xr_task *task, xr_text *text, const xrast_scene_desc *desc, const double *time,
                               size_t last_draw);

#endif

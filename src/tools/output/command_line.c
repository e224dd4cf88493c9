/* Turns descriptions back into the options that give them. */
#include "tools/output/command_line.h"

#include <string.h>

#include "base/os.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@"

const char *xr_shell_word(xr_task *task, const char *word)
{
    if (*word && !word[strspn(word, XR_ON_WINDOWS ? PLAIN "\\" : PLAIN)]) {
        return word;
    }
    if (XR_ON_WINDOWS && !strchr(word, '"')) {
        return xr_format(task, "\"%s\"", word); /* cmd.exe knows no other quotes. */
    }
    /* Nothing is special between single quotes, so a quote itself must end them, be escaped, and start them
     * again. */
    xr_text quoted = {0};
    xr_text_add(task, &quoted, "'");
    for (; *word; word++) {
        xr_text_add_bytes(task, &quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    }
    return xr_format(task, "%s'", quoted.items);
}

void xr_text_add_option(xr_task *task, xr_text *text, const char *name, const char *value)
{
    if (value) {
        xr_text_format(task, text, " %s %s", name, xr_shell_word(task, value));
    }
}

void xr_text_add_scene_options(xr_task *task, xr_text *text, const xrast_scene_desc *desc, const double *time,
                               size_t last_draw)
{
    xr_text_add(task, text, ""); /* So that it is a string even if there are no options. */
    if (desc->width) {
        xr_text_format(task, text, " --size %dx%d", desc->width, desc->height);
    }
    if (desc->samples) {
        xr_text_format(task, text, " --samples %u", desc->samples);
    }
    if (desc->graphics_api != XRAST_GRAPHICS_DEFAULT) {
        xr_text_add_option(task, text, "--graphics-api",
                           desc->graphics_api == XRAST_GRAPHICS_OPENGL ? "opengl" : "direct3d");
    }
    if (time) {
        xr_text_add(task, text, " --time ");
        xr_text_add_double(task, text, *time);
    }
    if (last_draw != XRAST_ALL_DRAWS) {
        xr_text_format(task, text, " --until %zu", last_draw);
    }
    for (size_t i = 0; i < desc->override_count; i++) {
        xr_text_add_option(task, text, "--set", desc->overrides[i]);
    }
    for (size_t i = 0; i < desc->include_folder_count; i++) {
        xr_text_add_option(task, text, "-I", desc->include_folders[i]);
    }
}

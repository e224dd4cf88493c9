#include "cli/frame_output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <xrast/file.h>
#include <xrast/view.h>

#include "cli/frames.h"
#include "cli/messages.h"
#include "cli/names.h"

typedef enum frame_file { PICTURE, DUMP_COLOR, DUMP_STENCIL, DUMP_DEPTH, FRAME_FILE_COUNT } frame_file;

/* NULL for what was not asked for. */
typedef struct frame_paths {
    char *dump_folder;
    char *files[FRAME_FILE_COUNT];
} frame_paths;

const char *cli_picture_path(const cli_arguments *arguments)
{
    return arguments->raw && !arguments->output ? "-" : arguments->output;
}

bool cli_is_stdout(const char *path)
{
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

bool cli_pixels_use_stdout(const cli_arguments *arguments)
{
    return cli_is_stdout(cli_picture_path(arguments));
}

bool cli_is_sequence(const cli_arguments *arguments)
{
    return arguments->frames.given || cli_is_frame_pattern(arguments->output) ||
           cli_is_frame_pattern(arguments->dump);
}

static bool may_be_many_frames(const cli_arguments *arguments)
{
    const cli_range *frames = &arguments->frames;
    return frames->given ? frames->all || frames->first < frames->last : cli_is_sequence(arguments);
}

/* A pipe or a device, which takes one frame after another. */
static bool is_stream(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
}

/* PNG bytes under such a name would pass for what they are not, or replace a file of the user's own. */
static bool names_another_format(const char *path)
{
    static const char *const extensions[] = {".jpg", ".jpeg", ".gif",  ".bmp",  ".tga",    ".tif",   ".tiff",
                                             ".exr", ".webp", ".ppm",  ".mp4",  ".webm",   ".mov",   ".html",
                                             ".obj", ".glb",  ".gltf", ".json", ".shader", ".cginc", ".hlsl"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < CLI_COUNT(extensions); i++) {
        if (strcasecmp(extension, extensions[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_numbered(const char *option, const char *name, const char *example,
                           xrast_diagnostics *diagnostics)
{
    return !name || cli_is_frame_pattern(name) ||
           cli_fail(diagnostics, "bad-output", "every frame would replace '%s'; number them, as in %s %s",
                    name, option, example);
}

bool cli_check_picture_path(const char *path, xrast_diagnostics *diagnostics)
{
    if (cli_is_stdout(path) && isatty(STDOUT_FILENO)) {
        return cli_fail(diagnostics, "bad-output", "standard output is a terminal; pipe it, or name a file");
    }
    return !names_another_format(path) ||
           cli_fail(diagnostics, "bad-output", "'%s' names a format that xrast does not write; use .png",
                    path);
}

bool cli_check_outputs(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    const char *path = cli_picture_path(arguments);
    const bool to_stdout = cli_pixels_use_stdout(arguments);
    if (!path && (arguments->view || (!arguments->dump && !arguments->stats && !arguments->save_scene))) {
        return cli_fail(diagnostics, "no-output", "say where the picture goes, as in -o out.png");
    }
    if (path && !cli_check_picture_path(path, diagnostics)) {
        return false;
    }
    if (!may_be_many_frames(arguments)) {
        return true;
    }
    return (to_stdout || is_stream(path) || check_numbered("-o", path, "frame_%04d.png", diagnostics)) &&
           check_numbered("--dump", arguments->dump, "dump_%04d", diagnostics);
}

static bool name_dump(frame_paths *paths, const char *pattern, int32_t frame, xrast_diagnostics *diagnostics)
{
    static const char *const names[] = {
        [DUMP_COLOR] = "color.png", [DUMP_STENCIL] = "stencil.png", [DUMP_DEPTH] = "depth.png"};
    paths->dump_folder = cli_frame_name(pattern, frame, diagnostics);
    for (int file = DUMP_COLOR; paths->dump_folder && file < FRAME_FILE_COUNT; file++) {
        paths->files[file] = cli_join_path(paths->dump_folder, names[file], diagnostics);
        if (!paths->files[file]) {
            return false;
        }
    }
    return paths->dump_folder != NULL;
}

static bool name_files(frame_paths *paths, const cli_session *session, int32_t frame)
{
    const char *picture = cli_picture_path(session->arguments);
    const char *dump = session->arguments->dump;
    if ((picture && !(paths->files[PICTURE] = cli_frame_name(picture, frame, session->diagnostics))) ||
        (dump && !name_dump(paths, dump, frame, session->diagnostics))) {
        return false;
    }
    for (int file = 0; file < FRAME_FILE_COUNT; file++) {
        if (paths->files[file] &&
            !cli_inputs_protect(&session->inputs, paths->files[file], session->diagnostics)) {
            return false;
        }
    }
    return true;
}

static size_t pixel_count(const cli_session *session)
{
    return (size_t)session->info.width * (size_t)session->info.height;
}

/* Of the scene's size. */
static xrast_png_desc describe_png(const cli_session *session, xrast_png_format format, const void *pixels)
{
    xrast_png_desc png = xrast_png_desc_default();
    png.width = session->info.width;
    png.height = session->info.height;
    png.format = format;
    png.pixels = pixels;
    png.threads = session->arguments->threads.value;
    return png;
}

static bool write_png(const cli_session *session, const char *path, xrast_png_format format,
                      const void *pixels)
{
    const xrast_png_desc png = describe_png(session, format, pixels);
    return xrast_png_write(path, &png, session->diagnostics);
}

static bool write_raw(const cli_session *session, const char *path, const uint8_t *rgba, size_t count)
{
    if (session->arguments->alpha) {
        return xrast_file_write(path, rgba, 4 * count, session->diagnostics);
    }
    uint8_t *rgb = malloc(3 * count);
    if (!rgb) {
        return cli_fail_out_of_memory(session->diagnostics);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(rgb + 3 * i, rgba + 4 * i, 3);
    }
    const bool written = xrast_file_write(path, rgb, 3 * count, session->diagnostics);
    free(rgb);
    return written;
}

static xrast_image *draw_view(const cli_session *session, int32_t frame)
{
    const cli_frames frames = cli_frames_wanted(session);
    xrast_render_desc render = session->render;
    render.time = xrast_frame_time(frames.start_time, frame, frames.fps);
    xrast_view_desc view = xrast_view_desc_default();
    view.legend = !session->arguments->no_legend;
    for (size_t kind = 0; xrast_view_name(kind); kind++) {
        view.kind =
            strcmp(xrast_view_name(kind), session->arguments->view) == 0 ? (xrast_view_kind)kind : view.kind;
    }
    return xrast_scene_view(session->scene, &view, &render, session->diagnostics);
}

static bool write_picture(const cli_session *session, const char *path, const xrast_target *target,
                          int32_t frame)
{
    const cli_arguments *arguments = session->arguments;
    xrast_png_desc png = describe_png(session, arguments->alpha ? XRAST_PNG_RGBA : XRAST_PNG_RGB_FROM_RGBA,
                                      xrast_target_color(target));
    xrast_image *view = arguments->view ? draw_view(session, frame) : NULL;
    if (view) {
        png.width = xrast_image_width(view);
        png.height = xrast_image_height(view);
        png.pixels = xrast_image_pixels(view);
    } else if (arguments->view) {
        return false;
    }
    const bool written = arguments->raw
                             ? write_raw(session, path, png.pixels, (size_t)png.width * (size_t)png.height)
                             : xrast_png_write(path, &png, session->diagnostics);
    xrast_image_destroy(view);
    return written;
}

/* In place: each depth becomes three bytes, the high one first. */
static void pack_depth(uint32_t *depth, size_t count)
{
    uint8_t *bytes = (uint8_t *)depth;
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = depth[i];
        bytes[3 * i] = (uint8_t)(value >> 16);
        bytes[3 * i + 1] = (uint8_t)(value >> 8);
        bytes[3 * i + 2] = (uint8_t)value;
    }
}

static bool write_dump(const cli_session *session, const frame_paths *paths, const xrast_target *target)
{
    void *buffer = malloc(pixel_count(session) * sizeof(uint32_t));
    if (!buffer) {
        return cli_fail_out_of_memory(session->diagnostics);
    }
    xrast_target_read_stencil(target, buffer);
    bool written = xrast_folder_create(paths->dump_folder, session->diagnostics) &&
                   write_png(session, paths->files[DUMP_COLOR], XRAST_PNG_RGBA, xrast_target_color(target)) &&
                   write_png(session, paths->files[DUMP_STENCIL], XRAST_PNG_GREY, buffer);
    if (written) {
        xrast_target_read_depth(target, buffer);
        pack_depth(buffer, pixel_count(session));
        written = write_png(session, paths->files[DUMP_DEPTH], XRAST_PNG_RGB, buffer);
    }
    free(buffer);
    return written;
}

bool cli_write_frame(const cli_session *session, const xrast_target *target, int32_t frame)
{
    frame_paths paths = {0};
    const bool written =
        name_files(&paths, session, frame) && (!paths.dump_folder || write_dump(session, &paths, target)) &&
        (!paths.files[PICTURE] || write_picture(session, paths.files[PICTURE], target, frame));
    free(paths.dump_folder);
    for (int file = 0; file < FRAME_FILE_COUNT; file++) {
        free(paths.files[file]);
    }
    return written;
}

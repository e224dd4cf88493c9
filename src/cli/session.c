/* The options of every command that draws, and the loading of INPUT as they say. */
#include "cli/session.h"

#include <stdlib.h>
#include <string.h>
#include <xrast/preview.h>

#include "base/path.h"
#include "core/adopt.h"

XR_DEFINE_ADOPT(adopt_scene, xrast_scene, xrast_scene_destroy)

static const cli_option drawing_options[] = {
    {"--size", NULL, "WxH", CLI_SIZE, CLI_FIELD(size), "Draw at this size instead of the scene's."},
    {"--samples", NULL, "N", CLI_SAMPLES, CLI_FIELD(samples),
     "Draw with 1, 2, 4 or 8 samples in each pixel instead of the scene's number."},
    {"--graphics-api", NULL, "NAME", CLI_GRAPHICS_API, CLI_FIELD(graphics_api),
     "Draw as Unity does under opengl, or under direct3d with its reversed float depth. A scene's default is "
     "opengl, and a lone shader's is direct3d."},
    {"--time", NULL, "SECONDS", CLI_NUMBER, CLI_FIELD(time), "Draw this moment instead of the scene's."},
    {"--set", NULL, "NAME=VALUE", CLI_LIST, CLI_FIELD(overrides),
     "Change a global (_Glow=2), a property (hero._Color=#ff8000), a queue (hero.queue=2001) or a pass's "
     "state (hero.0.ZTest=Always). May be repeated."},
    {"--until", NULL, "DRAW", CLI_INTEGER, CLI_FIELD(until),
     "Stop after the draw with this number. Draws count from 1."},
    {"--include", "-I", "DIR", CLI_LIST, CLI_FIELD(include_folders),
     "Also search this folder for #include files. May be repeated."},
    {"--threads", NULL, "N", CLI_THREADS, CLI_FIELD(threads),
     "Use this many threads. The default is the cores that this process may use."},
    {"--backend", NULL, "NAME", CLI_BACKEND, CLI_FIELD(backend),
     "Use this back end instead of the fastest. All give the same bytes."},
    {"--strict", NULL, NULL, CLI_FLAG, CLI_FIELD(strict), "Exit with status 1 if there is a warning."},
};

static const cli_option preview_options[] = {
    {"--mesh", NULL, "NAME|FILE", CLI_TEXT, CLI_FIELD(mesh),
     "Show the shader on this primitive, such as sphere, or on this model file."},
    {"--wall", NULL, "FILE", CLI_TEXT, CLI_FIELD(wall), "Draw the wall with this shader."},
    {"--mask", NULL, "FILE", CLI_TEXT, CLI_FIELD(mask),
     "Put a disc with this shader before the wall's edge, as a window or a portal."},
    {"--replacement", NULL, "FILE[:TAG]", CLI_TEXT, CLI_FIELD(replacement),
     "Draw everything again with this replacement shader, matching by the tag."},
    {"--save-scene", NULL, "FILE", CLI_TEXT, CLI_FIELD(save_scene),
     "Write the preview as a scene file to edit. An existing file is never replaced."},
};

const cli_option_group cli_drawing_options = {"Drawing", drawing_options, XR_COUNT(drawing_options)};
const cli_option_group cli_preview_options = {"Previews", preview_options, XR_COUNT(preview_options)};

/* The names of outputs. */

bool cli_names_other_format(const char *path, const char *ending)
{
    static const char *const endings[] = {
        ".png",  ".jpg", ".jpeg", ".gif",    ".bmp",   ".tga",  ".tif",   ".tiff",   ".psd", ".exr",
        ".webp", ".ppm", ".mp4",  ".webm",   ".mov",   ".html", ".pdf",   ".obj",    ".mtl", ".glb",
        ".gltf", ".fbx", ".json", ".shader", ".cginc", ".hlsl", ".unity", ".prefab", ".mat"};
    return xr_path_has_any_extension(path, endings, XR_COUNT(endings)) &&
           !xr_path_has_extension(path, ending);
}

void cli_check_ending(xr_task *task, const char *path, const char *ending)
{
    if (cli_names_other_format(path, ending)) {
        xr_fail(task, XR_NOWHERE, "bad-output", "'%s' names another format than the one written; use %s",
                path, ending);
    }
}

const char *cli_picture_path(const cli_arguments *arguments)
{
    return arguments->raw && !arguments->output ? "-" : arguments->output;
}

void cli_check_picture_path(xr_task *task, const char *path, const char *ending)
{
    if (xr_is_standard_output(path) && xr_os_is_terminal(stdout)) {
        xr_fail(task, XR_NOWHERE, "bad-output", "standard output is a terminal; pipe it, or name a file");
    }
    cli_check_ending(task, path, ending);
}

/* Loading. */

/* Splits FILE[:TAG] at the last colon. That is no separator if a folder's separator follows it, as in
 * C:/a.shader, or if the whole text names a file. */
static void split_replacement(xr_task *task, const char *text, xrast_preview_desc *preview)
{
    const char *colon = strrchr(text, ':');
    preview->replacement = text;
    if (colon && xr_path_name(colon) == colon && xr_os_status(text).kind == XR_FILE_MISSING) {
        preview->replacement = xr_string_slice(task, text, (size_t)(colon - text));
        preview->replacement_tag = colon + 1;
    }
}

/* Saving may replace an empty file, or the same text from an earlier run of the command. Any other content is
 * somebody's work. */
static bool holds_other_text(xr_task *task, const char *path, const char *text)
{
    const xr_file_status status = xr_os_status(path);
    if (status.kind != XR_FILE_REGULAR || status.size == 0 || xr_is_standard_output(path)) {
        return false;
    }
    char *stored = xr_alloc(task, strlen(text) + 1, 1);
    return status.size != strlen(text) || xr_os_read(path, stored, strlen(text)) != 0 ||
           strcmp(stored, text) != 0;
}

static void save_scene(xr_task *task, const cli_session *session, const char *text)
{
    const char *path = session->arguments->save_scene;
    cli_check_ending(task, path, ".json");
    xr_refuse_same_output(task, path, cli_picture_path(session->arguments));
    xr_guard_check(task, session->guard, path);
    if (holds_other_text(task, path, text)) {
        xr_fail(task, XR_NOWHERE, "file-exists",
                "'%s' exists, so the scene was not saved; choose another name, or delete it", path);
    }
    xr_guard_write(task, session->guard, path, text, strlen(text));
}

static void load_preview(xr_task *task, cli_session *session, const char *input, const xrast_scene_desc *desc)
{
    const cli_arguments *arguments = session->arguments;
    xrast_preview_desc preview = {.wall = arguments->wall,
                                  .mask = arguments->mask,
                                  .time = arguments->time.value,
                                  .scene_path = arguments->save_scene,
                                  .mesh = arguments->mesh};
    if (arguments->replacement) {
        split_replacement(task, arguments->replacement, &preview);
    }
    /* A preview is a scene that xrast makes up. Its JSON is asked for only if it is to be saved. */
    char *text = NULL;
    session->scene =
        adopt_scene(task, xrast_preview_load(input, &preview, desc, arguments->save_scene ? &text : NULL,
                                             task->diagnostics));
    if (text) {
        save_scene(task, session, xr_adopt(task, free, text));
    }
}

/* Files that people try as INPUT, where an error about JSON would not help. */
static void refuse_other_kinds(xr_task *task, const char *input)
{
    static const struct {
        const char *extension, *advice;
    } kinds[] = {
        {".cginc", "give the .shader that includes it"},   {".hlsl", "give the .shader that includes it"},
        {".shadergraph", "Shader Graph is not supported"}, {".compute", "compute shaders are not supported"},
        {".png", "a picture to write goes after -o"},
    };
    for (size_t i = 0; i < XR_COUNT(kinds); i++) {
        if (xr_path_has_extension(input, kinds[i].extension)) {
            xr_fail(task, XR_NOWHERE, "bad-usage", "'%s' is not a scene, a .shader or a mesh; %s", input,
                    kinds[i].advice);
        }
    }
}

static void load_scene(xr_task *task, cli_session *session, const char *input, const xrast_scene_desc *desc)
{
    const cli_arguments *arguments = session->arguments;
    refuse_other_kinds(task, input);
    if (arguments->mesh || arguments->wall || arguments->mask || arguments->replacement ||
        arguments->save_scene) {
        xr_fail(
            task, XR_NOWHERE, "bad-usage",
            "--mesh, --wall, --mask, --replacement and --save-scene are for previews, and '%s' is a scene",
            input);
    }
    session->scene = adopt_scene(task, xrast_scene_load(input, desc, task->diagnostics));
}

xrast_scene_desc cli_scene_desc(const cli_arguments *arguments)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = (int32_t)arguments->size.width;
    desc.height = (int32_t)arguments->size.height;
    desc.samples = arguments->samples.value;
    if (arguments->graphics_api) {
        desc.graphics_api =
            strcmp(arguments->graphics_api, "opengl") == 0 ? XRAST_GRAPHICS_OPENGL : XRAST_GRAPHICS_DIRECT3D;
    }
    desc.threads = arguments->threads.value;
    desc.include_folders = arguments->include_folders.items;
    desc.include_folder_count = arguments->include_folders.count;
    desc.overrides = arguments->overrides.items;
    desc.override_count = arguments->overrides.count;
    return desc;
}

xrast_target *cli_session_make_target(xr_task *task, const cli_session *session)
{
    return xr_adopt_target(task, xrast_target_create_from(&session->info.target, task->diagnostics));
}

cli_session cli_session_open(xr_task *task, const cli_arguments *arguments, xr_guard *guard)
{
    const char *input = arguments->operands.items[0];
    cli_session session = {.arguments = arguments, .guard = guard};
    xrast_scene_desc desc = cli_scene_desc(arguments);
    desc.file_read = xr_guard_add_input;
    desc.user = guard;
    /* Added by hand too, so that --watch follows INPUT even if it fails before it is read. */
    xr_guard_add_input(guard, input);
    (xrast_has_preview(input) ? load_preview : load_scene)(task, &session, input, &desc);
    session.info = xrast_scene_describe(session.scene);
    session.render = xrast_render_desc_default(session.scene);
    session.render.time = arguments->time.given ? arguments->time.value : session.render.time;
    session.render.last_draw = arguments->until.given ? arguments->until.value : XRAST_ALL_DRAWS;
    session.target = cli_session_make_target(task, &session);
    const xrast_context_desc context = {.backend = arguments->backend, .threads = arguments->threads.value};
    session.context = xr_adopt_context(task, xrast_context_create(&context, task->diagnostics));
    return session;
}

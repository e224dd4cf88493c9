#include "cli/session.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <xrast/file.h>
#include <xrast/preview.h>

#include "cli/messages.h"

static void note_input(void *inputs, const char *path)
{
    cli_inputs_add(inputs, path);
}

/* FILE[:TAG]. A colon that is part of an existing file's name separates nothing. */
static void split_replacement(char *text, xrast_preview_desc *preview)
{
    struct stat status;
    char *colon = strrchr(text, ':');
    preview->replacement = text;
    if (colon && stat(text, &status) != 0) {
        *colon = '\0';
        preview->replacement_tag = colon + 1;
    }
}

static bool save_scene(const cli_session *session, const char *text)
{
    const char *path = session->arguments->save_scene;
    if (xrast_has_preview(path)) {
        return cli_fail(session->diagnostics, "bad-output", "'%s' is no name for a scene; use .json", path);
    }
    return cli_inputs_protect(&session->inputs, path, session->diagnostics) &&
           xrast_file_write(path, text, strlen(text), session->diagnostics);
}

static bool load_preview(cli_session *session, const char *input, const xrast_scene_desc *desc)
{
    const cli_arguments *arguments = session->arguments;
    xrast_preview_desc preview = xrast_preview_desc_default();
    preview.wall = arguments->wall;
    preview.mask = arguments->mask;
    preview.time = arguments->time.value;
    preview.scene_path = arguments->save_scene;
    char *replacement = arguments->replacement ? strdup(arguments->replacement) : NULL;
    if (replacement) {
        split_replacement(replacement, &preview);
    } else if (arguments->replacement) {
        return cli_fail_out_of_memory(session->diagnostics);
    }
    char *text = NULL;
    session->scene =
        xrast_preview_load(input, &preview, desc, arguments->save_scene ? &text : NULL, session->diagnostics);
    const bool loaded = session->scene && (!text || save_scene(session, text));
    free(text);
    free(replacement);
    return loaded;
}

/* Files that people try as INPUT, where an error about JSON would not help. NULL for any other. */
static const char *advise_on(const char *input)
{
    static const struct {
        const char *extension, *advice;
    } kinds[] = {
        {".cginc", "give the .shader that includes it"},
        {".hlsl", "give the .shader that includes it"},
        {".mat", "give the material's .shader, and its values with --set"},
        {".shadergraph", "Shader Graph is not supported"},
        {".compute", "compute shaders are not supported"},
        {".unity", "Unity's own scenes are not supported"},
        {".png", "a picture to write goes after -o"},
    };
    const char *extension = strrchr(input, '.');
    for (size_t i = 0; extension && i < CLI_COUNT(kinds); i++) {
        if (strcasecmp(extension, kinds[i].extension) == 0) {
            return kinds[i].advice;
        }
    }
    return NULL;
}

static bool load_scene(cli_session *session, const char *input, const xrast_scene_desc *desc)
{
    const cli_arguments *arguments = session->arguments;
    if (advise_on(input)) {
        return cli_fail(session->diagnostics, "bad-usage", "'%s' is not a scene, a .shader or a mesh; %s",
                        input, advise_on(input));
    }
    if (arguments->wall || arguments->mask || arguments->replacement || arguments->save_scene) {
        return cli_fail(
            session->diagnostics, "bad-usage",
            "--wall, --mask, --replacement and --save-scene are for previews, and '%s' is a scene", input);
    }
    cli_inputs_add(&session->inputs, input);
    session->scene = xrast_scene_load(input, desc, session->diagnostics);
    return session->scene != NULL;
}

xrast_scene_desc cli_scene_desc(const cli_arguments *arguments)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = arguments->size.width;
    desc.height = arguments->size.height;
    desc.threads = arguments->threads.value;
    desc.include_folders = arguments->include_folders.items;
    desc.include_folder_count = arguments->include_folders.count;
    desc.overrides = arguments->overrides.items;
    desc.override_count = arguments->overrides.count;
    return desc;
}

static bool load_input(cli_session *session, const char *input)
{
    xrast_scene_desc desc = cli_scene_desc(session->arguments);
    desc.file_read = note_input;
    desc.user = &session->inputs;
    return (xrast_has_preview(input) ? load_preview : load_scene)(session, input, &desc);
}

static xrast_render_desc describe_render(const xrast_scene *scene, const cli_arguments *arguments)
{
    xrast_render_desc render = xrast_render_desc_default(scene);
    if (arguments->time.given) {
        render.time = arguments->time.value;
    }
    if (arguments->until.given) {
        render.last_draw = arguments->until.value;
    }
    return render;
}

bool cli_session_open(cli_session *session, const char *input, const cli_arguments *arguments,
                      xrast_diagnostics *diagnostics)
{
    *session = (cli_session){.arguments = arguments, .diagnostics = diagnostics};
    if (!load_input(session, input)) {
        return false;
    }
    session->info = xrast_scene_describe(session->scene);
    session->render = describe_render(session->scene, arguments);

    xrast_context_desc context = xrast_context_desc_default();
    context.backend = arguments->backend;
    context.threads = arguments->threads.value;
    session->context = xrast_context_create(&context, diagnostics);
    if (session->context) {
        session->target = xrast_target_create(session->info.width, session->info.height, diagnostics);
    }
    return session->target != NULL;
}

void cli_session_close(cli_session *session)
{
    xrast_context_destroy(session->context);
    xrast_target_destroy(session->target);
    xrast_scene_destroy(session->scene);
    cli_inputs_release(&session->inputs);
}

bool cli_session_draw(cli_session *session)
{
    return xrast_scene_render(session->scene, session->context, session->target, &session->render,
                              session->diagnostics);
}

size_t cli_session_draw_count(const cli_session *session)
{
    const size_t count = xrast_scene_draw_count(session->scene);
    return count < session->render.last_draw ? count : session->render.last_draw;
}

double cli_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

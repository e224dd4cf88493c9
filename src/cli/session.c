#include "cli/session.h"

#include <time.h>

#include "cli/messages.h"

static void note_input(void *inputs, const char *path)
{
    cli_inputs_add(inputs, path);
}

static xrast_scene *load_input(cli_session *session, const char *input)
{
    const cli_arguments *arguments = session->arguments;
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = arguments->size.width;
    desc.height = arguments->size.height;
    desc.threads = arguments->threads.value;
    desc.include_folders = arguments->include_folders.items;
    desc.include_folder_count = arguments->include_folders.count;
    desc.overrides = arguments->overrides.items;
    desc.override_count = arguments->overrides.count;
    desc.file_read = note_input;
    desc.user = &session->inputs;
    cli_inputs_add(&session->inputs, input);
    return xrast_scene_load(input, &desc, session->diagnostics);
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
    session->scene = load_input(session, input);
    if (!session->scene) {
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

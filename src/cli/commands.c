/* The table of commands, and the options that several of them share. */
#include <string.h>

#include "cli/command.h"
#include "cli/messages.h"

static const cli_command *const commands[] = {
    &cli_render_command,   /**/
    &cli_explain_command,  /**/
    &cli_check_command,    /**/
    &cli_report_command,   /**/
    &cli_test_command,     /**/
    &cli_compare_command,  /**/
    &cli_bench_command,    /**/
    &cli_init_command,     /**/
    &cli_info_command,     /**/
    &cli_help_command,     /**/
    &cli_complete_command, /**/
};

static const cli_option drawing_options[] = {
    {"--size", NULL, "WxH", &cli_size_type, CLI_FIELD(size), "Draw at this size instead of the scene's."},
    {"--time", NULL, "SECONDS", &cli_number_type, CLI_FIELD(time),
     "Draw this moment instead of the scene's."},
    {"--set", NULL, "NAME=VALUE", &cli_list_type, CLI_FIELD(overrides),
     "Change a global (_Glow=2), a property (hero._Color=#ff8000), a queue (hero.queue=2001) or a pass's "
     "state "
     "(hero.0.ZTest=Always). May be repeated."},
    {"--until", NULL, "DRAW", &cli_integer_type, CLI_FIELD(until),
     "Stop after the draw with this number. Draws count from 1."},
    {"--include", "-I", "DIR", &cli_list_type, CLI_FIELD(include_folders),
     "Also search this folder for #include files. May be repeated."},
    {"--threads", NULL, "N", &cli_threads_type, CLI_FIELD(threads),
     "Use this many threads. The default is the cores that this process may use."},
    {"--backend", NULL, "NAME", &cli_backend_type, CLI_FIELD(backend),
     "Use this back end instead of the fastest. All give the same bytes."},
    {"--strict", NULL, NULL, NULL, CLI_FIELD(strict), "Exit with status 1 if there is a warning."},
};

static const cli_option preview_options[] = {
    {"--wall", NULL, "FILE", &cli_text_type, CLI_FIELD(wall), "Draw the wall with this shader."},
    {"--mask", NULL, "FILE", &cli_text_type, CLI_FIELD(mask),
     "Put a disc with this shader before the wall's edge, as a window or a portal."},
    {"--replacement", NULL, "FILE[:TAG]", &cli_text_type, CLI_FIELD(replacement),
     "Draw everything again with this replacement shader, matching by the tag."},
    {"--save-scene", NULL, "FILE", &cli_text_type, CLI_FIELD(save_scene),
     "Write the preview as a scene file to edit."},
};

static const cli_option json_options[] = {
    {"--json", NULL, NULL, NULL, CLI_FIELD(json), "Print the result as JSON."},
};

static const cli_option help_option = {"--help", "-h", NULL, NULL, CLI_FIELD(help), "Show this help."};

const cli_option_group cli_drawing_options = {"Drawing", drawing_options, CLI_COUNT(drawing_options)};
const cli_option_group cli_preview_options = {"Previews", preview_options, CLI_COUNT(preview_options)};
const cli_option_group cli_json_options = {"For scripts", json_options, CLI_COUNT(json_options)};

const cli_command *cli_command_at(size_t index)
{
    return index < CLI_COUNT(commands) ? commands[index] : NULL;
}

const cli_command *cli_command_find(const char *name, xrast_diagnostics *diagnostics)
{
    cli_words known = {0};
    for (size_t i = 0; i < CLI_COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return commands[i];
        }
        if (!commands[i]->hidden) {
            cli_words_add(&known, commands[i]->name);
        }
    }
    if (strchr(name, '.')) {
        cli_fail(diagnostics, "unknown-command", "a command comes first, as in: xrast render %s -o out.png",
                 name);
    } else {
        cli_fail_unknown(diagnostics, "unknown-command", "command", name, &known);
    }
    return NULL;
}

const cli_option *cli_option_at(const cli_command *command, size_t index)
{
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        if (index < command->groups[i]->count) {
            return &command->groups[i]->options[index];
        }
        index -= command->groups[i]->count;
    }
    return index == 0 ? &help_option : NULL;
}

static bool is_name(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

const cli_option *cli_option_find(const cli_command *command, const char *word, size_t length)
{
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (is_name(option->name, word, length) || is_name(option->short_name, word, length)) {
            break;
        }
    }
    return option;
}

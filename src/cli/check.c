#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/findings.h>

#include "cli/json.h"
#include "cli/messages.h"
#include "cli/session.h"

/* As JSON. */

static void begin_diagnostic(cli_json *json, const xrast_diagnostic *entry)
{
    cli_json_begin_object(json, NULL);
    cli_json_string(json, "id", entry->id);
    cli_json_string(json, "severity", xrast_severity_name(entry->severity));
    cli_json_string(json, "message", entry->message);
    cli_json_string(json, "file", entry->file);
    cli_json_integer(json, "line", entry->line);
    cli_json_integer(json, "column", entry->column);
}

static void print_finding_json(cli_json *json, const xrast_finding *finding)
{
    begin_diagnostic(json, &finding->diagnostic);
    cli_json_string(json, "fix", finding->fix);
    cli_json_integer(json, "pixels", (int64_t)finding->pixels);
    if (finding->pixels > 0) {
        cli_json_begin_array(json, "pixel");
        cli_json_integer(json, NULL, finding->x);
        cli_json_integer(json, NULL, finding->y);
        cli_json_end_array(json);
    }
    if (finding->texture) {
        cli_json_string(json, "texture", finding->texture);
    }
    if (finding->object) {
        cli_json_integer(json, "draw", (int64_t)finding->draw);
        cli_json_string(json, "object", finding->object);
    }
    if (finding->other_object) {
        cli_json_integer(json, "other_draw", (int64_t)finding->other_draw);
        cli_json_string(json, "other_object", finding->other_object);
    }
    cli_json_end_object(json);
}

/* What loading said comes first. The findings are NULL after an error. */
static void print_json(xrast_diagnostics *diagnostics, const xrast_findings *findings)
{
    cli_json json = {.stream = stdout, .diagnostics = diagnostics};
    const size_t count = xrast_diagnostics_count(diagnostics);
    cli_json_begin_object(&json, NULL);
    cli_json_begin_array(&json, "diagnostics");
    for (size_t i = 0; i < count; i++) {
        begin_diagnostic(&json, xrast_diagnostics_get(diagnostics, i));
        cli_json_end_object(&json);
    }
    for (size_t i = 0; findings && i < xrast_findings_count(findings); i++) {
        print_finding_json(&json, xrast_findings_get(findings, i));
    }
    cli_json_end_array(&json);
    cli_json_end_object(&json);
}

/* For people. */

/* As a shell would take it. */
static void print_word(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    printf(" %s", quote);
    for (; *word; word++) {
        cli_print_name(stdout, *word == '\'' ? "'\\''" : (const char[]){*word, '\0'});
    }
    fputs(quote, stdout);
}

static void print_option(const char *name, const char *value)
{
    if (value) {
        printf(" %s", name);
        print_word(value);
    }
}

/* With the options that decide the picture. */
static void print_explain_command(const cli_arguments *arguments, const xrast_finding *finding)
{
    fputs("  see: xrast explain", stdout);
    print_word(arguments->operands.items[0]);
    printf(" %d %d", finding->x, finding->y);
    if (arguments->size.given) {
        printf(" --size %dx%d", arguments->size.width, arguments->size.height);
    }
    if (arguments->time.given) {
        printf(" --time %.15g", arguments->time.value);
    }
    if (arguments->until.given) {
        printf(" --until %" PRIu32, arguments->until.value);
    }
    for (size_t i = 0; i < arguments->overrides.count; i++) {
        print_option("--set", arguments->overrides.items[i]);
    }
    for (size_t i = 0; i < arguments->include_folders.count; i++) {
        print_option("-I", arguments->include_folders.items[i]);
    }
    print_option("--wall", arguments->wall);
    print_option("--mask", arguments->mask);
    print_option("--replacement", arguments->replacement);
    putchar('\n');
}

static void print_finding(const cli_session *session, const xrast_finding *finding)
{
    char *text = xrast_diagnostic_format(&finding->diagnostic);
    if (!text) {
        cli_fail_out_of_memory(session->diagnostics);
        return;
    }
    printf("%s  fix: ", text);
    free(text);
    cli_print_name(stdout, finding->fix);
    putchar('\n');
    if (finding->texture) {
        printf("  see: pixel (%d, %d) of the texture ", finding->x, finding->y);
        cli_print_name(stdout, finding->texture);
        putchar('\n');
    } else if (finding->pixels > 0) {
        print_explain_command(session->arguments, finding);
    }
    putchar('\n');
}

/* With those of loading. */
static size_t count_of(xrast_severity severity, const xrast_diagnostics *diagnostics,
                       const xrast_findings *findings)
{
    size_t count = 0;
    for (size_t i = 0; i < xrast_diagnostics_count(diagnostics); i++) {
        count += xrast_diagnostics_get(diagnostics, i)->severity == severity;
    }
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        count += xrast_findings_get(findings, i)->diagnostic.severity == severity;
    }
    return count;
}

static void print_findings(const cli_session *session, const xrast_findings *findings)
{
    const size_t warnings = count_of(XRAST_SEVERITY_WARNING, session->diagnostics, findings);
    const size_t notes = count_of(XRAST_SEVERITY_NOTE, session->diagnostics, findings);
    cli_print_diagnostics(session->diagnostics);
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        print_finding(session, xrast_findings_get(findings, i));
    }
    printf("%zu warning%s, %zu note%s\n", warnings, warnings == 1 ? "" : "s", notes, notes == 1 ? "" : "s");
}

static cli_status run_check(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    cli_session session;
    xrast_findings *findings = NULL;
    cli_status status = CLI_BAD_INPUT;
    if (cli_session_open(&session, arguments->operands.items[0], arguments, diagnostics)) {
        findings = xrast_scene_check(session.scene, session.context, &session.render, diagnostics);
    }
    if (findings) {
        const bool fails = arguments->strict && count_of(XRAST_SEVERITY_WARNING, diagnostics, findings) > 0;
        status = fails ? CLI_FAILED : CLI_DONE;
    }
    if (arguments->json) {
        print_json(diagnostics, findings);
    } else if (findings) {
        print_findings(&session, findings);
    }
    cli_session_close(&session);
    xrast_findings_destroy(findings);
    return status;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find mistakes with depth, stencil and draw order",
    .description =
        "Draws INPUT and reports what went wrong, each with its pixel count, the line to change, a fix "
        "and a pixel to explain. A scene leaves an id out by listing it under \"silence\".",
    .groups = {&cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"Why does my x-ray not show?", "xrast check scene.json"},
                 {"Does this mend it?", "xrast check scene.json --set figure.queue=2001"},
                 {"Fail a build on a warning", "xrast check scene.json --strict --json"}},
    .run = run_check,
};

#include <string.h>
#include <strings.h>
#include <xrast/file.h>
#include <xrast/report.h>

#include "cli/messages.h"
#include "cli/session.h"

static bool check_output(const char *path, xrast_diagnostics *diagnostics)
{
    static const char *const others[] = {".png",    ".jpg",   ".pdf",  ".json",
                                         ".shader", ".cginc", ".hlsl", ".obj"};
    if (!path) {
        return cli_fail(diagnostics, "no-output", "say where the page goes, as in -o report.html");
    }
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < CLI_COUNT(others); i++) {
        if (strcasecmp(extension, others[i]) == 0) {
            return cli_fail(diagnostics, "bad-output",
                            "'%s' names a format that report does not write; use .html", path);
        }
    }
    return true;
}

static cli_status write_report(const cli_session *session, const xrast_report *report)
{
    const char *html = xrast_report_html(report);
    if (!xrast_file_write(session->arguments->output, html, strlen(html), session->diagnostics)) {
        return CLI_BAD_INPUT;
    }
    const xrast_finding *finding = NULL;
    for (size_t i = 0; (finding = xrast_findings_get(xrast_report_findings(report), i)); i++) {
        if (finding->diagnostic.severity == XRAST_SEVERITY_WARNING) {
            xrast_diagnostics_add(session->diagnostics, &finding->diagnostic);
        }
    }
    return CLI_DONE;
}

static cli_status run_report(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    if (!check_output(arguments->output, diagnostics)) {
        return CLI_BAD_INPUT;
    }
    cli_session session;
    xrast_report *report = NULL;
    if (cli_session_open(&session, arguments->operands.items[0], arguments, diagnostics) &&
        cli_inputs_protect(&session.inputs, arguments->output, diagnostics)) {
        report = xrast_scene_report(session.scene, session.context, &session.render, diagnostics);
    }
    const cli_status status = report ? write_report(&session, report) : CLI_BAD_INPUT;
    xrast_report_destroy(report);
    cli_session_close(&session);
    return status;
}

static const cli_option output_options[] = {
    {"--output", "-o", "FILE", &cli_text_type, CLI_FIELD(output),
     "Write the page here. A dash is standard output."},
};

static const cli_option_group output_group = {"Output", output_options, CLI_COUNT(output_options)};

const cli_command cli_report_command = {
    .name = "report",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a web page that steps through a frame",
    .description =
        "Writes one HTML file that needs no server or network: colour, depth and stencil after each "
        "draw, its state and source, the history of any pixel, and what check finds.",
    .groups = {&output_group, &cli_drawing_options, &cli_preview_options},
    .examples = {{"Step through a scene", "xrast report scene.json -o report.html"},
                 {"Study a shader", "xrast report XRay.shader -o report.html"}},
    .run = run_report,
};

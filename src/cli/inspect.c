/* The commands that look into a frame: explain, check, report and bench. */
#include <string.h>
#include <xrast/explain.h>
#include <xrast/report.h>
#include <xrast/summary.h>

#include "base/path.h"
#include "cli/session.h"
#include "tools/output/command_line.h"

XR_DEFINE_ADOPT(adopt_history, xrast_history, xrast_history_destroy)
XR_DEFINE_ADOPT(adopt_findings, xrast_findings, xrast_findings_destroy)
XR_DEFINE_ADOPT(adopt_report, xrast_report, xrast_report_destroy)

/* For a command whose result goes to standard output, where a saved scene would get in among it. */
static cli_session open_to_print(xr_task *task, const cli_arguments *arguments)
{
    if (xr_is_standard_output(arguments->save_scene)) {
        xr_fail(task, XR_NOWHERE, "output-twice", "this command prints its result; give --save-scene a file");
    }
    return cli_session_open(task, arguments, xr_guard_create(task));
}

/* xrast explain */

static int32_t read_coordinate(xr_task *task, const char *name, const char *text)
{
    uint32_t value = 0;
    if (!cli_parse_whole_number(text, &value)) {
        xr_fail(task, XR_NOWHERE, "bad-value", "%s takes a whole number from 0, not '%s'", name, text);
    }
    return (int32_t)value;
}

static cli_status run_explain(xr_task *task, const cli_arguments *arguments)
{
    const int32_t x = read_coordinate(task, "X", arguments->operands.items[1]);
    const int32_t y = read_coordinate(task, "Y", arguments->operands.items[2]);
    const cli_session session = open_to_print(task, arguments);
    const xrast_history *history =
        adopt_history(task, xrast_explain(session.scene, x, y, &session.render, task->diagnostics));
    if (arguments->json) {
        cli_print_made(task, xrast_history_json(history, task->diagnostics), stdout);
    } else if (arguments->brief) {
        puts(xr_printable(task, xrast_history_summary(history)));
    } else {
        fputs(xrast_history_text(history), stdout);
    }
    return CLI_DONE;
}

static const cli_option explain_options[] = {
    {"--brief", NULL, NULL, CLI_FLAG, CLI_FIELD(brief),
     "Print only the last sentence, which says why the pixel looks as it does."},
};

static const cli_option_group explain_group = {"Explaining", explain_options, XR_COUNT(explain_options)};

const cli_command cli_explain_command = {
    .name = "explain",
    .operands = "INPUT X Y",
    .summary = "Say why a pixel has its colour",
    .description =
        "Lists each fragment at the pixel, in order: its tests with their operands, the draw that "
        "wrote what it was tested against, its blend, and the line that set each state. Pixel (0, 0) "
        "is the top left.",
    .groups = {&explain_group, &cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"Why is this pixel so?", "xrast explain scene.json 530 330"},
                 {"What if the figure came first?",
                  "xrast explain scene.json 530 330 --set figure.queue=1999"},
                 {"For a script", "xrast explain scene.json 530 330 --json"}},
    .run = run_explain,
};

/* xrast check */

/* The options that decide the picture, as they would be typed, each after a space. */
static const char *picture_options(xr_task *task, const cli_arguments *arguments)
{
    const xrast_scene_desc desc = cli_scene_desc(arguments);
    xr_text line = {0};
    xr_text_add_scene_options(task, &line, &desc, arguments->time.given ? &arguments->time.value : NULL,
                              arguments->until.given ? arguments->until.value : XRAST_ALL_DRAWS);
    xr_text_add_option(task, &line, "--mesh", arguments->mesh);
    xr_text_add_option(task, &line, "--wall", arguments->wall);
    xr_text_add_option(task, &line, "--mask", arguments->mask);
    xr_text_add_option(task, &line, "--replacement", arguments->replacement);
    return xr_printable(task, line.items);
}

/* After the message come the edit that mends it, the same as options to try, and a pixel to look at. explain
 * knows only the picture, so a pixel of a texture gets no command. */
static void print_finding(xr_task *task, const cli_arguments *arguments, const xrast_finding *finding)
{
    xr_text text = {0};
    xr_text_add_diagnostic(task, &text, &finding->diagnostic);
    fputs(text.items, stdout);
    if (*finding->fix) {
        printf("  fix: %s\n", xr_printable(task, finding->fix));
    }
    if (finding->set_count > 0) {
        xr_text sets = {0};
        for (size_t i = 0; i < finding->set_count; i++) {
            xr_text_add_option(task, &sets, "--set", finding->sets[i]);
        }
        printf("  try:%s\n", xr_printable(task, sets.items));
    }
    if (finding->texture) {
        printf("  see: pixel (%d, %d) of the texture %s\n", finding->x, finding->y,
               xr_printable(task, finding->texture));
    } else if (finding->pixels > 0) {
        printf("  see: xrast explain %s %d %d%s\n",
               xr_printable(task, xr_shell_word(task, arguments->operands.items[0])), finding->x, finding->y,
               picture_options(task, arguments));
    }
    putchar('\n');
}

/* Counts the findings of that severity, and the messages of loading with them. */
static size_t count_of(xrast_severity severity, const xrast_diagnostics *diagnostics,
                       const xrast_findings *findings)
{
    size_t count = cli_count_diagnostics(diagnostics, severity);
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        count += xrast_findings_get(findings, i)->diagnostic.severity == severity;
    }
    return count;
}

static void print_findings(xr_task *task, const cli_arguments *arguments, const xrast_findings *findings)
{
    /* Counted first, since printing the diagnostics clears them. */
    const size_t warnings = count_of(XRAST_SEVERITY_WARNING, task->diagnostics, findings);
    const size_t notes = count_of(XRAST_SEVERITY_NOTE, task->diagnostics, findings);
    cli_print_diagnostics(task->diagnostics);
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        print_finding(task, arguments, xrast_findings_get(findings, i));
    }
    printf("%zu warning%s, %zu note%s\n", warnings, xr_plural(warnings), notes, xr_plural(notes));
}

typedef struct checking {
    const cli_arguments *arguments;
    const xrast_findings *findings;
} checking;

static void find_mistakes(xr_task *task, void *data)
{
    checking *state = data;
    const cli_session session = open_to_print(task, state->arguments);
    state->findings = adopt_findings(
        task, xrast_scene_check(session.scene, session.context, &session.render, task->diagnostics));
}

/* Under --json even an error is part of the result, so the work is a task of its own. */
static cli_status run_check(xr_task *task, const cli_arguments *arguments)
{
    checking state = {.arguments = arguments};
    const bool checked = xr_task_run(task->arena, task->diagnostics, find_mistakes, &state);
    const bool warns = checked && count_of(XRAST_SEVERITY_WARNING, task->diagnostics, state.findings) > 0;
    if (arguments->json) {
        cli_print_made(task, xrast_findings_json(state.findings, task->diagnostics, task->diagnostics),
                       stdout);
    } else if (checked) {
        print_findings(task, arguments, state.findings);
    }
    xr_abandon_unless(task, checked);
    return warns && arguments->strict ? CLI_FAILED : CLI_DONE;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "INPUT",
    .summary = "Find mistakes with depth, stencil and draw order",
    .description =
        "Draws INPUT and reports what went wrong, each with its pixel count and a pixel to explain. A fix is "
        "offered only if it mended a copy of the frame, and comes as a line to edit and as --set options to "
        "try. A scene leaves an id out by listing it under \"silence\".",
    .groups = {&cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"Why does my x-ray not show?", "xrast check scene.json"},
                 {"Does this mend it?", "xrast check scene.json --set figure.queue=2001"},
                 {"Fail a build on a warning", "xrast check scene.json --strict --json"}},
    .run = run_check,
};

/* xrast report */

static cli_status run_report(xr_task *task, const cli_arguments *arguments)
{
    if (!arguments->output) {
        xr_fail(task, XR_NOWHERE, "no-output", "say where the page goes, as in -o report.html");
    }
    cli_check_ending(task, arguments->output, ".html");
    const cli_session session = cli_session_open(task, arguments, xr_guard_create(task));
    xr_guard_check(task, session.guard, arguments->output);
    const char *input = xr_printable(task, xr_path_name(arguments->operands.items[0]));
    const xrast_report_desc desc = {.scene = session.scene,
                                    .context = session.context,
                                    .render = &session.render,
                                    .title = xr_format(task, "%s%s", input, picture_options(task, arguments)),
                                    .loading = task->diagnostics};
    const xrast_report *report = adopt_report(task, xrast_report_create(&desc, task->diagnostics));
    const char *html = xrast_report_html(report);
    xr_guard_write(task, session.guard, arguments->output, html, strlen(html));
    const xrast_finding *finding = NULL;
    for (size_t i = 0; (finding = xrast_findings_get(xrast_report_findings(report), i)); i++) {
        if (finding->diagnostic.severity == XRAST_SEVERITY_WARNING) {
            xrast_diagnostics_add(task->diagnostics, &finding->diagnostic); /* So that --strict counts it. */
        }
    }
    return CLI_DONE;
}

static const cli_option output_options[] = {
    {"--output", "-o", "FILE", CLI_TEXT, CLI_FIELD(output),
     "Write the page here. A dash is standard output."},
};

static const cli_option_group output_group = {"Output", output_options, XR_COUNT(output_options)};

const cli_command cli_report_command = {
    .name = "report",
    .operands = "INPUT",
    .summary = "Write a web page that steps through a frame",
    .description =
        "Writes one HTML file that needs no server or network: colour, depth and stencil after each "
        "draw, its state and source, the history of any pixel, and what check finds.",
    .groups = {&output_group, &cli_drawing_options, &cli_preview_options},
    .examples = {{"Step through a scene", "xrast report scene.json -o report.html"},
                 {"Study a shader", "xrast report XRay.shader -o report.html"}},
    .run = run_report,
};

/* xrast bench */

static cli_status run_bench(xr_task *task, const cli_arguments *arguments)
{
    if (arguments->runs.value > XRAST_MAX_BENCH_FRAMES) {
        xr_fail(task, XR_NOWHERE, "bad-value", "--runs takes at most %d", XRAST_MAX_BENCH_FRAMES);
    }
    const cli_session session = open_to_print(task, arguments);
    const xrast_bench_desc desc = {&session.render, arguments->runs.value, arguments->duration.value};
    xrast_bench_result result;
    xr_abandon_unless(task, xrast_scene_bench(session.scene, session.context, session.target, &desc, &result,
                                              task->diagnostics));
    if (arguments->json) {
        cli_print_made(task, xrast_bench_json(&result, task->diagnostics), stdout);
    } else {
        printf("%.3f ms a frame (median of %zu; min %.3f, max %.3f)\n", result.median_ms, result.frames,
               result.min_ms, result.max_ms);
        printf("%dx%d, draws %zu, back end %s, threads %u, serial share %.1f%%\n", result.width,
               result.height, result.draws, result.context.backend, result.context.threads,
               100 * result.serial_share);
    }
    return CLI_DONE;
}

static const cli_option bench_options[] = {
    {"--duration", NULL, "SECONDS", CLI_POSITIVE, CLI_FIELD(duration),
     "Go on for this long, and for at least 3 frames. The default is 1."},
    {"--runs", NULL, "N", CLI_COUNT, CLI_FIELD(runs), "Time exactly this many frames instead."},
};

static const cli_option_group bench_group = {"Timing", bench_options, XR_COUNT(bench_options)};

const cli_command cli_bench_command = {
    .name = "bench",
    .operands = "INPUT",
    .summary = "Time whole frames",
    .description =
        "Draws one frame to warm up, then times whole frames: culling, sorting, clears, vertices and pixels, "
        "until the colour is in row order in memory. Loading and PNG writing are left out, and no frame "
        "reuses a result of an earlier one. The serial share is the part of that time which more threads "
        "cannot shorten.",
    .groups = {&bench_group, &cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"How long does a frame take?", "xrast bench scene.json --size 1920x1080"},
                 {"One core, for a script", "xrast bench scene.json --threads 1 --json"}},
    .run = run_bench,
};

/* xrast init, which starts a project from the files in the embedded folder. */
#include <string.h>
#include <xrast/golden.h>

#include "base/file.h"
#include "base/path.h"
#include "base/source.h"
#include "cli/command.h"

#define FAILURES "golden-failures"

enum { MAX_IGNORE_SIZE = 16 << 20 };

extern const xr_memory_file xr_cli_files[];

XR_DEFINE_ADOPT(adopt_run, xrast_test_run, xrast_test_run_destroy)

/* A link counts as taken even if it leads nowhere. */
static void check_free(xr_task *task, const char *folder, const char *name)
{
    const char *path = xr_path_join(task, folder, name);
    if (xr_os_link_status(path).kind != XR_FILE_MISSING) {
        xr_fail(task, XR_NOWHERE, "file-exists", "'%s' exists, so nothing was written; choose another folder",
                path);
    }
}

static void print_written(xr_task *task, const char *folder, const char *name)
{
    printf("wrote %s\n", xr_printable(task, xr_path_join(task, folder, name)));
}

/* A project that has a .gitignore already keeps it, and gains the line. One that is a link is left alone. */
static void ignore_failures(xr_task *task, const char *folder)
{
    const char *path = xr_path_join(task, folder, ".gitignore");
    const xr_file_status status = xr_os_link_status(path);
    xr_text text = {0};
    xr_text_add(task, &text, "");
    if (status.kind == XR_FILE_REGULAR) {
        const xr_source *old = xr_source_read_binary(task, path, MAX_IGNORE_SIZE, XR_NOWHERE);
        xr_text_add_bytes(task, &text, old->text, old->size);
    }
    /* A zero byte means another encoding, such as UTF-16, to which a line of ASCII cannot be added. */
    const bool is_plain_text = status.kind == XR_FILE_MISSING ||
                               (status.kind == XR_FILE_REGULAR && strlen(text.items) == text.count);
    if (is_plain_text && !strstr(text.items, FAILURES)) {
        /* The line ends as the file's others do, and a last line that lacks its end gets one first. */
        const char *line_end = strstr(text.items, "\r\n") ? "\r\n" : "\n";
        xr_text_format(task, &text, "%s" FAILURES "/%s",
                       text.count && text.items[text.count - 1] != '\n' ? line_end : "", line_end);
        xr_write_under(task, folder, ".gitignore", text.items, text.count);
        print_written(task, folder, ".gitignore");
    }
}

/* The goldens are drawn and not embedded, so they are always of this build's arithmetic. */
static void draw_goldens(xr_task *task, const char *folder)
{
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = xr_path_join(task, folder, "golden");
    desc.update = true;
    const xrast_test_run *run = adopt_run(
        task, xrast_test_scenes(xr_path_join(task, folder, "scene.json"), &desc, task->diagnostics));
    if (xrast_test_run_status(run) != XRAST_TEST_UPDATED) {
        fputs(xrast_test_report(run, XRAST_REPORT_TEXT), stderr);
        xr_abandon(task);
    }
    print_written(task, folder, "golden/scene");
}

/* Every name is checked before anything is written, so that a refusal leaves the folder as it was. */
static cli_status run_init(xr_task *task, const cli_arguments *arguments)
{
    const char *folder = arguments->operands.items[0];
    check_free(task, folder, "golden/scene");
    xr_refuse_links_under(task, folder, "golden");
    for (const xr_memory_file *file = xr_cli_files; file->name; file++) {
        check_free(task, folder, file->name);
    }
    for (const xr_memory_file *file = xr_cli_files; file->name; file++) {
        xr_write_under(task, folder, file->name, file->bytes, file->size);
        print_written(task, folder, file->name);
    }
    ignore_failures(task, folder);
    draw_goldens(task, folder);
    printf("\nIn %s, try:\n  xrast render scene.json -o frame.png\n  xrast test . --golden golden\n",
           xr_printable(task, folder));
    return CLI_DONE;
}

const cli_command cli_init_command = {
    .name = "init",
    .operands = "DIR",
    .summary = "Start a project with a working x-ray scene",
    .description = "Writes scene.json, its shader and its golden images into DIR, which it makes if need be. "
                   "If one of the files is there already, it writes nothing. It also adds the folder of "
                   "failures to DIR/.gitignore.",
    .examples = {{"Start, and draw", "xrast init demo && xrast render demo/scene.json -o frame.png"},
                 {"Has anything changed?", "xrast test demo --golden demo/golden"}},
    .run = run_init,
};

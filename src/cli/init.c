/* Starts a project from the files in the embedded folder. */
#include <stdlib.h>
#include <sys/stat.h>
#include <xrast/file.h>
#include <xrast/golden.h>

#include "cli/messages.h"
#include "cli/names.h"

extern const xrast_memory_file xr_cli_files[];

/* A link counts as taken even if it leads nowhere. */
static bool check_free(const char *folder, const char *name, xrast_diagnostics *diagnostics)
{
    char *path = cli_join_path(folder, name, diagnostics);
    struct stat status;
    const bool is_free =
        path && (lstat(path, &status) != 0 ||
                 cli_fail(diagnostics, "file-exists",
                          "'%s' exists, so nothing was written; choose another folder", path));
    free(path);
    return is_free;
}

static bool write_file(const char *folder, const xrast_memory_file *file, xrast_diagnostics *diagnostics)
{
    char *path = cli_join_path(folder, file->name, diagnostics);
    const bool written = path && xrast_file_write(path, file->bytes, file->size, diagnostics);
    if (written) {
        printf("wrote %s\n", path);
    }
    free(path);
    return written;
}

static bool draw_goldens(const char *folder, xrast_diagnostics *diagnostics)
{
    char *scene = cli_join_path(folder, "scene.json", diagnostics);
    char *golden = cli_join_path(folder, "golden", diagnostics);
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = golden;
    desc.update = true;
    xrast_test_run *run = scene && golden ? xrast_test_scenes(scene, &desc, diagnostics) : NULL;
    const bool drawn = run && xrast_test_run_status(run) == XRAST_TEST_UPDATED;
    if (drawn) {
        printf("wrote %s/scene\n", golden);
    } else if (run) {
        fputs(xrast_test_report(run, XRAST_REPORT_TEXT), stderr);
    }
    xrast_test_run_destroy(run);
    free(golden);
    free(scene);
    return drawn;
}

static cli_status run_init(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    const char *folder = arguments->operands.items[0];
    bool going = xrast_folder_create(folder, diagnostics) && check_free(folder, "golden/scene", diagnostics);
    for (const xrast_memory_file *file = xr_cli_files; going && file->name; file++) {
        going = check_free(folder, file->name, diagnostics);
    }
    for (const xrast_memory_file *file = xr_cli_files; going && file->name; file++) {
        going = write_file(folder, file, diagnostics);
    }
    if (!going || !draw_goldens(folder, diagnostics)) {
        return CLI_BAD_INPUT;
    }
    printf("\nIn %s, try:\n  xrast render scene.json -o frame.png\n  xrast test . --golden golden\n", folder);
    return CLI_DONE;
}

const cli_command cli_init_command = {
    .name = "init",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Start a project with a working x-ray scene",
    .description = "Writes scene.json, its shader and its golden images into DIR, which it makes if need be. "
                   "If one of the files is "
                   "there already, it writes nothing.",
    .examples = {{"Start, and draw", "xrast init demo && xrast render demo/scene.json -o frame.png"},
                 {"Has anything changed?", "xrast test demo --golden demo/golden"}},
    .run = run_init,
};

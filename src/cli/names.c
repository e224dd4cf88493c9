#include "cli/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"

enum { MAX_WIDTH_DIGITS = 3 };

/* The length of the placeholder at the start of the text, or 0. */
static size_t placeholder_length(const char *text)
{
    if (text[0] != '%') {
        return 0;
    }
    const size_t digits = strspn(text + 1, "0123456789");
    return digits <= MAX_WIDTH_DIGITS && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static size_t character_length(const char *text)
{
    return text[0] == '%' && text[1] == '%' ? 2 : 1;
}

bool cli_is_frame_pattern(const char *name)
{
    for (; name && *name; name += character_length(name)) {
        if (placeholder_length(name) > 0) {
            return true;
        }
    }
    return false;
}

static void expand(FILE *out, const char *pattern, int32_t frame)
{
    while (*pattern) {
        const size_t length = placeholder_length(pattern);
        if (length > 0) {
            fprintf(out, "%0*d", (int)strtol(pattern + 1, NULL, 10), frame);
        } else {
            fputc(*pattern, out);
        }
        pattern += length > 0 ? length : character_length(pattern);
    }
}

char *cli_frame_name(const char *pattern, int32_t frame, xrast_diagnostics *diagnostics)
{
    char *name = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&name, &size);
    if (out && cli_is_frame_pattern(pattern)) {
        expand(out, pattern, frame);
    } else if (out) {
        fputs(pattern, out);
    }
    if (!out || fclose(out) != 0 || !name) {
        free(name);
        cli_fail_out_of_memory(diagnostics);
        return NULL;
    }
    return name;
}

char *cli_join_path(const char *folder, const char *name, xrast_diagnostics *diagnostics)
{
    char *path = NULL;
    const bool has_separator = *folder && folder[strlen(folder) - 1] == '/';
    if (asprintf(&path, "%s%s%s", folder, has_separator ? "" : "/", name) < 0) {
        cli_fail_out_of_memory(diagnostics);
        return NULL;
    }
    return path;
}

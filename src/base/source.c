/* Reading a file whole, and finding where its lines start. */
#include "base/source.h"

#include <string.h>

#include "base/os.h"
#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Places are offsets of 32 bits, which sets the limit. */
static xr_source *new_source(xr_task *task, const char *path, const char *bytes, size_t size)
{
    xr_source *source = XR_NEW(task, xr_source);
    *source = (xr_source){.path = xr_string_copy(task, path), .text = bytes, .size = size, .binary = true};
    if (size >= UINT32_MAX) {
        xr_fail(task, (xr_place){source, 0}, "file-too-large", "the file is over the limit of 4 GiB");
    }
    return source;
}

/* Windows programs may save text as UTF-16, which would otherwise fail with a puzzling message at its first
 * byte. Either it has a byte-order mark, or every other byte of its first two characters is 0. */
static bool looks_like_utf16(const xr_source *source)
{
    const char *text = source->text;
    if (source->size < 4) {
        return false;
    }
    const bool marked = memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0;
    return marked || (text[0] && !text[1] && text[2] && !text[3]) ||
           (!text[0] && text[1] && !text[2] && text[3]);
}

/* The search for line ends also stops at any 0 byte inside the text, and goes on after it. A CRLF counts
 * once, at its LF. */
static const xr_source *as_text(xr_task *task, xr_source *source)
{
    if (looks_like_utf16(source)) {
        xr_fail(task, (xr_place){source, 0}, "utf-16", "the file is UTF-16 (\"Unicode\"); save it as UTF-8");
    }
    if (strncmp(source->text, BYTE_ORDER_MARK, 3) == 0) {
        source->text += 3;
        source->size -= 3;
    }
    XR_LIST(uint32_t) starts = {0};
    XR_PUSH(task, starts, 0);
    const char *text = source->text;
    for (size_t at = strcspn(text, "\r\n"); at < source->size; at += 1 + strcspn(text + at + 1, "\r\n")) {
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
            XR_PUSH(task, starts, (uint32_t)at + 1);
        }
    }
    source->binary = false;
    source->line_starts = starts.items;
    source->line_count = starts.count;
    return source;
}

/* Only a regular file has a size that can be checked first, and reading a pipe could wait for ever. */
static xr_source *read_file(xr_task *task, const char *path, size_t max_size, xr_place wanted_at)
{
    const xr_file_status status = xr_os_status(path);
    if (status.kind == XR_FILE_MISSING) {
        xr_fail(task, wanted_at, "cannot-read", "cannot read '%s': %s", path, strerror(status.error));
    }
    if (status.kind != XR_FILE_REGULAR) {
        xr_fail(task, wanted_at, "cannot-read", "cannot read '%s': it is %s", path,
                status.kind == XR_FILE_FOLDER ? "a folder" : "a device or a pipe, not a file");
    }
    if (status.size > max_size) {
        xr_fail(task, wanted_at, "file-too-large", "'%s' has %llu bytes; the limit for such a file is %zu",
                path, (unsigned long long)status.size, max_size);
    }
    const size_t size = (size_t)status.size;
    char *bytes = xr_alloc(task, size + 1, 1);
    const int error = xr_os_read(path, bytes, size);
    if (error) {
        xr_fail(task, wanted_at, "cannot-read", "cannot read '%s': %s", path, strerror(error));
    }
    return new_source(task, path, bytes, size);
}

const xr_source *xr_source_read_text(xr_task *task, const char *path, size_t max_size, xr_place wanted_at)
{
    return as_text(task, read_file(task, path, max_size, wanted_at));
}

const xr_source *xr_source_read_binary(xr_task *task, const char *path, size_t max_size, xr_place wanted_at)
{
    return read_file(task, path, max_size, wanted_at);
}

const xr_source *xr_source_from_text(xr_task *task, const char *path, const char *text, size_t size)
{
    return as_text(task, new_source(task, path, xr_string_slice(task, text, size), size));
}

const xr_source *xr_source_from_binary(xr_task *task, const char *path, const void *bytes, size_t size)
{
    return new_source(task, path, xr_string_slice(task, bytes, size), size);
}

/* An empty binary source has a path and no lines. */
xr_place xr_place_in_file(xr_task *task, const char *path)
{
    return (xr_place){new_source(task, path, "", 0), 0};
}

size_t xr_blank_length(const char *text)
{
    /* The no-break, ideographic, narrow no-break and mathematical spaces, the word joiner, and U+FEFF. */
    static const char *const pasted[] = {"\xC2\xA0",     "\xE3\x80\x80", "\xE2\x80\xAF",
                                         "\xE2\x81\x9F", "\xE2\x81\xA0", BYTE_ORDER_MARK};
    if ((uint8_t)text[0] < 0x80) {
        return text[0] == ' ' || text[0] == '\t' || text[0] == '\f' || text[0] == '\v';
    }
    /* U+2000 to U+200F: the typographic spaces and the invisible joiners and direction marks. */
    if (strncmp(text, "\xE2\x80", 2) == 0 && ((uint8_t)text[2] & 0xF0) == 0x80) {
        return 3;
    }
    for (size_t i = 0; i < XR_COUNT(pasted); i++) {
        if (xr_starts_with(text, pasted[i])) {
            return strlen(pasted[i]);
        }
    }
    return 0;
}

/* The number that a line (from 0) starts with, or -1. An item of a list, such as "2," or "2.5", is none. */
static int32_t leading_number(const xr_source *source, size_t line)
{
    const char *at = source->text + source->line_starts[line];
    int32_t number = -1;
    while (xr_blank_length(at)) {
        at += xr_blank_length(at);
    }
    for (; xr_is_digit(*at) && number < INT32_MAX / 10; at++) {
        number = (number < 0 ? 0 : number * 10) + (*at - '0');
    }
    return *at == ',' || (at[0] == '.' && xr_is_digit(at[1])) ? -1 : number;
}

/* Pages often put empty lines between the numbered ones, or the numbers on lines of their own. */
void xr_refuse_pasted_line_numbers(xr_task *task, xr_place place)
{
    enum { LINES_AHEAD = 4 };
    const size_t line = xr_place_line(place) - 1;
    const int32_t number = leading_number(place.source, line);
    for (size_t later = line + 1; later <= line + LINES_AHEAD && later < place.source->line_count; later++) {
        if (number >= 0 && leading_number(place.source, later) == number + 1) {
            xr_fail(task, place, "pasted-line-numbers",
                    "these lines start with line numbers, as if pasted from a web page; remove the numbers");
        }
    }
}

const xr_memory_file *xr_memory_file_find(const xr_memory_file *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0) {
        table++;
    }
    return table->name ? table : NULL;
}

#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { MILE = 512 };

/* The first character that starts in a stretch of MILE bytes. All zeros unless its line is long. */
typedef struct xr_milestone {
    uint32_t offset, column;
} milestone;

static xr_source *new_source(xr_task *task, const char *path, const char *bytes, size_t size)
{
    xr_source *source = XR_NEW(task, xr_source);
    *source = (xr_source){.path = xr_string_copy(task, path), .text = bytes, .size = size, .binary = true};
    if (size >= UINT32_MAX) {
        xr_fail(task, (xr_place){source, 0}, "file-too-large", "the file is over the limit of 4 GiB");
    }
    return source;
}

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

static void mark_long_line(const char *text, size_t start, size_t end, milestone *stones)
{
    uint32_t column = 1;
    for (size_t at = start, next = start / MILE + 1; at < end; column++) {
        if (at >= next * MILE) {
            stones[next++] = (milestone){(uint32_t)at, column};
        }
        uint32_t code;
        const size_t length = (uint8_t)text[at] < 0x80 ? 1 : xr_utf8_decode(text + at, &code);
        at += length ? length : 1;
    }
}

static const milestone *mark_long_lines(xr_task *task, const xr_source *source)
{
    milestone *stones = XR_NEW_ARRAY(task, milestone, source->size / MILE + 1);
    for (size_t line = 0; line < source->line_count; line++) {
        const size_t end = line + 1 < source->line_count ? source->line_starts[line + 1] : source->size;
        if (end - source->line_starts[line] > MILE) {
            mark_long_line(source->text, source->line_starts[line], end, stones);
        }
    }
    return stones;
}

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
    source->milestones = mark_long_lines(task, source);
    return source;
}

/* Returns 0, or the error. */
static int read_exactly(const char *path, char *bytes, size_t size)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        const ssize_t count = read(file, bytes + done, size - done);
        if (count > 0) {
            done += (size_t)count;
        } else {
            error = count < 0 ? errno : EIO;
        }
    }
    close(file);
    return error;
}

static xr_source *read_file(xr_task *task, const char *path, size_t max_size, xr_place wanted_at)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        xr_fail(task, wanted_at, "cannot-read", "cannot read '%s': %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        xr_fail(task, wanted_at, "cannot-read", "cannot read '%s': it is %s", path,
                S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe, not a file");
    }
    if ((uint64_t)status.st_size > max_size) {
        xr_fail(task, wanted_at, "file-too-large", "'%s' has %llu bytes; the limit for such a file is %zu",
                path, (unsigned long long)status.st_size, max_size);
    }
    const size_t size = (size_t)status.st_size;
    char *bytes = xr_alloc(task, size + 1, 1);
    const int error = read_exactly(path, bytes, size);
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

uint32_t xr_place_line(xr_place place)
{
    if (!place.source || place.source->binary) {
        return 0;
    }
    size_t low = 1;
    size_t high = place.source->line_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (place.source->line_starts[middle] <= place.offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low;
}

uint32_t xr_place_column(xr_place place)
{
    const xr_source *source = place.source;
    milestone from = {source->line_starts[xr_place_line(place) - 1], 1};
    /* That of the place's own stretch may lie just past it. */
    if (place.offset >= MILE && source->milestones[place.offset / MILE - 1].offset > from.offset) {
        from = source->milestones[place.offset / MILE - 1];
    }
    return from.column + (uint32_t)xr_utf8_count(source->text + from.offset, place.offset - from.offset);
}

size_t xr_blank_length(const char *text)
{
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
        if (strncmp(text, pasted[i], strlen(pasted[i])) == 0) {
            return strlen(pasted[i]);
        }
    }
    return 0;
}

const xrast_memory_file *xr_memory_file_find(const xrast_memory_file *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0) {
        table++;
    }
    return table->name ? table : NULL;
}

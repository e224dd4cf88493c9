/* Where a glTF model's bytes are: the chunks of a GLB, data URIs, and files beside it. */
#include <string.h>

#include "assets/model/gltf/gltf.h"
#include "base/bytes.h"
#include "base/text.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

/* The first chunk of that type, or no bytes. */
static xr_bytes find_chunk(const xr_gltf *gltf, const xr_source *source, xr_bytes file, const char type[4])
{
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.size;) {
        const xr_bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, xr_load_little32(file.data + at)};
        if (chunk.size > file.size - at - CHUNK_HEADER_SIZE) {
            xr_fail(gltf->task, (xr_place){source, 0}, "bad-gltf", "the chunk at byte %zu runs past the end",
                    at);
        }
        if (memcmp(file.data + at + 4, type, 4) == 0) {
            return chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return (xr_bytes){0};
}

static xr_bytes check_glb_header(const xr_gltf *gltf, const xr_source *source)
{
    const uint8_t *data = (const uint8_t *)source->text;
    const xr_place start = {source, 0};
    if (source->size < GLB_HEADER_SIZE || xr_load_little32(data + 8) > source->size) {
        xr_fail(gltf->task, start, "bad-gltf", "the file is cut short; copy or download it again");
    }
    if (xr_load_little32(data + 4) != 2) {
        xr_fail(gltf->task, start, "unsupported-format",
                "GLB version %u is not supported; export the model as glTF 2.0",
                (unsigned)xr_load_little32(data + 4));
    }
    return (xr_bytes){data, xr_load_little32(data + 8)};
}

static xr_bytes open_glb(xr_gltf *gltf, const xr_source *source)
{
    const xr_bytes file = check_glb_header(gltf, source);
    xr_bytes json = find_chunk(gltf, source, file, "JSON");
    if (!json.data) {
        xr_fail(gltf->task, (xr_place){source, 0}, "bad-gltf", "the file has no JSON chunk");
    }
    /* Some writers pad it with zeros instead of spaces. */
    while (json.size > 0 && json.data[json.size - 1] == 0) {
        json.size--;
    }
    gltf->binary_chunk = find_chunk(gltf, source, file, "BIN");
    return json;
}

/* The content decides, since either form turns up under the other's extension. */
void xr_gltf_open(xr_gltf *gltf, const xr_source *source)
{
    if (strncmp(source->text, "glTF", 4) == 0) {
        const xr_bytes json = open_glb(gltf, source);
        source = xr_source_from_text(gltf->task, source->path, (const char *)json.data, json.size);
    } else if (source->binary) {
        if (source->text[strspn(source->text, " \t\r\n\xEF\xBB\xBF")] != '{') {
            xr_fail(gltf->task, (xr_place){source, 0}, "bad-gltf",
                    "this is no GLB file, which starts with \"glTF\"");
        }
        source = xr_source_from_text(gltf->task, source->path, source->text, source->size);
    }
    gltf->root = xr_json_parse(gltf->task, source);
}

static xr_bytes decode_base64(const xr_gltf *gltf, const xr_json *uri, const char *text)
{
    const size_t length = strlen(text);
    uint8_t *data = XR_NEW_ARRAY(gltf->task, uint8_t, length / 4 * 3 + 3);
    size_t size = 0;
    if (!xr_decode_base64(text, length, data, &size)) {
        XR_GLTF_FAIL(gltf, uri, "this data URI holds a character that is not base64");
    }
    return (xr_bytes){data, size};
}

/* 0-terminated. A % that starts no code stands for itself. */
static xr_bytes decode_percents(xr_task *task, const char *text)
{
    uint8_t *data = XR_NEW_ARRAY(task, uint8_t, strlen(text) + 1);
    size_t size = 0;
    while (*text) {
        const bool coded = text[0] == '%' && xr_hex_digit(text[1]) >= 0 && xr_hex_digit(text[2]) >= 0;
        data[size++] = (uint8_t)(coded ? 16 * xr_hex_digit(text[1]) + xr_hex_digit(text[2]) : text[0]);
        text += coded ? 3 : 1;
    }
    return (xr_bytes){data, size};
}

xr_bytes xr_gltf_embedded_bytes(xr_gltf *gltf, const xr_json *uri)
{
    static const char BASE64[] = ";base64,";
    const char *text = xr_json_string(gltf->task, uri, "uri");
    if (strncmp(text, "data:", strlen("data:")) != 0) {
        return (xr_bytes){0};
    }
    const char *comma = strchr(text, ',');
    if (!comma) {
        XR_GLTF_FAIL(gltf, uri, "a data URI needs a comma before its data");
    }
    const char *marker = strstr(text, BASE64);
    const bool is_base64 = marker && marker < comma;
    return is_base64 ? decode_base64(gltf, uri, comma + 1) : decode_percents(gltf->task, comma + 1);
}

const char *xr_gltf_file_name(xr_gltf *gltf, const xr_json *uri)
{
    const char *text = xr_json_path(gltf->task, uri, "uri");
    if (strncmp(text, "file:///", strlen("file:///")) == 0) {
        text += strlen("file://");
    } else if (strstr(text, "://") || strncmp(text, "//", 2) == 0) {
        xr_fail(gltf->task, xr_json_place(uri), "network-uri",
                "xrast does not use the network: download this file, and name it by a relative path");
    }
    return (const char *)decode_percents(gltf->task, text).data;
}

static xr_bytes read_buffer_file(xr_gltf *gltf, const xr_json *uri)
{
    const xr_place place = xr_json_place(uri);
    const char *path = xr_model_find_file(gltf->files, XR_ROLE_BUFFER, place, xr_gltf_file_name(gltf, uri));
    const xr_source *file = xr_map_get_name(&gltf->files_by_path, path);
    if (!file) {
        xr_model_check_limit(gltf->task, place, gltf->files->paths->read.count + 1, XR_MODEL_MAX_FILES,
                             "files");
        file = xr_source_read_binary(gltf->task, path, XR_MODEL_MAX_BYTES, place);
        gltf->builder.bytes_read += file->size;
        xr_model_check_limit(gltf->task, place, (size_t)gltf->builder.bytes_read, XR_MODEL_MAX_BYTES,
                             "bytes");
        xr_map_put_name(gltf->task, &gltf->files_by_path, path, xr_copy(gltf->task, file, sizeof *file));
        XR_PUSH(gltf->task, gltf->files->paths->read, path);
    }
    return (xr_bytes){(const uint8_t *)file->text, file->size};
}

static xr_bytes buffer_bytes(xr_gltf *gltf, const xr_json *buffer)
{
    const xr_bytes *known = xr_gltf_recall(gltf, buffer);
    if (known) {
        return *known;
    }
    const xr_json *uri = xr_json_get(buffer, "uri");
    xr_bytes bytes = uri ? xr_gltf_embedded_bytes(gltf, uri) : gltf->binary_chunk;
    if (!bytes.data && !uri) {
        XR_GLTF_FAIL(gltf, buffer, "this buffer has no \"uri\", and the file has no binary chunk");
    }
    bytes = bytes.data ? bytes : read_buffer_file(gltf, uri);
    const xr_json *length = xr_json_require(gltf->task, buffer, "byteLength");
    const size_t size = (size_t)xr_json_integer(gltf->task, length, "byteLength", 0, UINT32_MAX);
    if (size > bytes.size) {
        XR_GLTF_FAIL(gltf, length, "the buffer should have %zu bytes, but has only %zu", size, bytes.size);
    }
    bytes.size = size;
    xr_gltf_remember(gltf, buffer, &bytes, sizeof bytes);
    return bytes;
}

xr_bytes xr_gltf_view_bytes(xr_gltf *gltf, const xr_json *view)
{
    xr_task *task = gltf->task;
    const xr_bytes buffer =
        buffer_bytes(gltf, xr_gltf_follow(gltf, "buffers", xr_json_require(task, view, "buffer")));
    const int64_t offset = xr_json_get_integer(task, view, "byteOffset", 0, UINT32_MAX, 0);
    const int64_t size =
        xr_json_integer(task, xr_json_require(task, view, "byteLength"), "byteLength", 0, UINT32_MAX);
    if ((uint64_t)(offset + size) > buffer.size) {
        XR_GLTF_FAIL(gltf, view, "this view runs past the end of its buffer, which has %zu bytes",
                     buffer.size);
    }
    return (xr_bytes){buffer.data + offset, (size_t)size};
}

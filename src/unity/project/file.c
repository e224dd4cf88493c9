/* Splits a file of Unity's into its objects. Each is a YAML document, whose header has its class and its id:
 *
 *     --- !u!1 &963194225
 *     GameObject:
 *       m_Name: Main Camera
 *
 * Most of a scene's text is of no use to a picture, so an object is only parsed when it is asked for. */
#include <string.h>

#include "base/os.h"
#include "unity/project/reader.h"

enum { MAX_FILE_SIZE = 512 << 20, MAX_META_SIZE = 64 << 20, BINARY_HEAD = 64 };

/* Refusals. */

static _Noreturn void refuse_binary(xr_task *task, const char *path)
{
    xr_fail(task, xr_place_in_file(task, path), "binary-asset",
            "the file is in Unity's binary form: in Unity, set Edit > Project Settings > Editor > Asset "
            "Serialization to Force Text, which saves it again as text");
}

static void require_text(xr_task *task, const xr_source *source)
{
    if (xr_starts_with(source->text, "version https://git-lfs")) {
        xr_fail(task, (xr_place){source, 0}, "lfs-pointer",
                "the file is a Git LFS pointer: run 'git lfs pull' to fetch its contents");
    }
    if (memchr(source->text, 0, source->size < BINARY_HEAD ? source->size : BINARY_HEAD)) {
        refuse_binary(task, source->path);
    }
    const char *first = source->text + strspn(source->text, " \t\r\n");
    if (!xr_starts_with(first, "%YAML") && !xr_starts_with(first, "--- !u!")) {
        /* The line is not quoted, since a link may have led to any file. */
        xr_fail(task, xr_place_in_file(task, source->path), "not-unity",
                "the file is not one of Unity's, which start with %%YAML");
    }
}

const xr_source *xr_unity_source(xr_unity_reader *reader, const char *path, xr_place wanted_at)
{
    xr_unity_note_file(reader, path);
    /* A binary file starts with a big-endian size, which can look like UTF-16, and has a small version number
     * in bytes 8 to 11. */
    uint8_t head[12];
    if (xr_os_status(path).kind == XR_FILE_REGULAR && xr_os_read(path, head, sizeof head) == 0 && !head[0] &&
        !head[8] && !head[9] && !head[10]) {
        refuse_binary(&reader->task, path);
    }
    return xr_source_read_text(&reader->task, path, MAX_FILE_SIZE, wanted_at);
}

/* Objects. */

/* header := "--- !u!" CLASS " &" ID [" stripped"]
 *
 * The object is taken to run to the end of the file, until the caller finds another header. */
static xr_unity_object read_header(xr_task *task, xr_unity_file *file, uint32_t offset)
{
    const char *line = file->source->text + offset;
    const char *at = line + strlen("--- ");
    int64_t class_id = 0;
    int64_t id = 0;
    size_t length = xr_starts_with(at, "!u!") ? xr_parse_int64(at + 3, &class_id) : 0;
    if (length) {
        at += 3 + length;
        length = xr_starts_with(at, " &") ? xr_parse_int64(at + 2, &id) : 0;
    }
    if (!length || class_id <= 0 || class_id > INT32_MAX) {
        xr_fail(task, (xr_place){file->source, offset}, "yaml-syntax",
                "an object must start with '--- !u!CLASS &ID'");
    }
    return (xr_unity_object){.file = file,
                             .id = id,
                             .class_id = (int32_t)class_id,
                             .is_stripped = xr_starts_with(at + 2 + length, " stripped"),
                             .start = offset + (uint32_t)strcspn(line, "\r\n"),
                             .end = (uint32_t)file->source->size};
}

static void refuse_conflict(xr_task *task, const xr_source *source, uint32_t offset)
{
    if (xr_starts_with(source->text + offset, "<<<<<<< ")) {
        xr_fail(task, (xr_place){source, offset}, "merge-conflict",
                "the file has a merge conflict; resolve it first");
    }
}

xr_unity_file *xr_unity_file_parse(xr_unity_reader *reader, xr_unity_project *project,
                                   const xr_source *source)
{
    xr_task *task = &reader->scratch;
    require_text(task, source);
    xr_unity_file *file = XR_NEW(task, xr_unity_file);
    *file = (xr_unity_file){project, source, .model = NULL};
    for (size_t line = 0; line < source->line_count; line++) {
        const uint32_t offset = source->line_starts[line];
        refuse_conflict(task, source, offset);
        if (xr_starts_with(source->text + offset, "--- ")) {
            if (file->objects.count) {
                file->objects.items[file->objects.count - 1].end = offset;
            }
            xr_unity_spend(reader, XR_SPEND_VALUES, 1, (xr_place){source, offset});
            XR_PUSH(task, file->objects, read_header(task, file, offset));
        }
    }
    /* The map points into the list, so it is made only once the list has stopped growing. */
    for (size_t i = 0; i < file->objects.count; i++) {
        xr_unity_object *object = &file->objects.items[i];
        xr_map_put(task, &file->by_id, &object->id, sizeof object->id, object);
    }
    xr_map_put(task, &reader->files_by_source, &file->source, sizeof source, file);
    return file;
}

/* The text is a map with one key, the name of the class. The fields take that line as their place. */
xr_yaml xr_object_head(xr_unity_reader *reader, const xr_unity_object *object, const char *last_key)
{
    const xr_yaml whole = xr_yaml_parse(&reader->scratch, &reader->yaml, object->file->source, object->start,
                                        object->end, last_key);
    if (whole.kind != XR_YAML_MAP || whole.count != 1) {
        xr_fail(&reader->task, whole.place, "yaml-syntax",
                "an object must have the name of its class, then its fields");
    }
    xr_yaml fields = whole.items[0];
    fields.place = whole.place;
    return fields;
}

const xr_yaml *xr_object_fields(xr_unity_reader *reader, xr_unity_object *object)
{
    if (!object->fields) {
        const xr_yaml fields = xr_object_head(reader, object, NULL);
        object->fields = xr_copy(&reader->scratch, &fields, sizeof fields);
    }
    return object->fields;
}

xr_unity_object *xr_file_object(const xr_unity_file *file, int64_t id)
{
    return xr_map_get(&file->by_id, &id, sizeof id);
}

const xr_yaml *xr_import_settings_of(xr_unity_reader *reader, const char *path)
{
    xr_task *task = &reader->scratch;
    const char *meta = xr_format(task, "%s.meta", path);
    xr_unity_note_file(reader, meta);
    /* A link to another kind of file is not followed, since an error would quote a line of that file. */
    if (xr_os_status(meta).kind != XR_FILE_REGULAR ||
        !xr_path_has_extension(xr_path_resolve(task, meta), ".meta")) {
        return NULL;
    }
    const xr_source *source = xr_source_read_text(task, meta, MAX_META_SIZE, XR_NOWHERE);
    for (size_t line = 0; line < source->line_count; line++) {
        refuse_conflict(task, source, source->line_starts[line]);
    }
    const size_t start = xr_starts_with(source->text, "---") ? strlen("---") : 0;
    const xr_yaml root = xr_yaml_parse(task, &reader->yaml, source, start, source->size, NULL);
    if (root.kind != XR_YAML_MAP) {
        xr_fail(task, root.place, "yaml-syntax", "a .meta file must be lines of 'key: value'");
    }
    /* The settings are under the importer's name, such as TextureImporter or ModelImporter. */
    for (size_t i = 0; i < root.count; i++) {
        if (strstr(root.items[i].key, "Importer")) {
            return &root.items[i];
        }
    }
    return NULL;
}

/* Fields. */

xr_file_reference xr_reference_at(xr_unity_reader *reader, const xr_yaml *node, const char *path)
{
    const xr_yaml *value = xr_yaml_get(node, path);
    const char *guid = xr_yaml_word(&reader->task, value, "guid");
    const bool is_elsewhere = guid[strspn(guid, "0")]; /* A guid of zeros is none. */
    return (xr_file_reference){xr_yaml_integer(&reader->task, value, "fileID", 0),
                               is_elsewhere ? xr_lower_case(&reader->scratch, guid) : NULL,
                               xr_yaml_place(node, path)};
}

/* These are the guids of "unity default resources" and "unity_builtin_extra". */
bool xr_is_built_in(xr_file_reference reference)
{
    return reference.guid && (strcmp(reference.guid, "0000000000000000e000000000000000") == 0 ||
                              strcmp(reference.guid, "0000000000000000f000000000000000") == 0);
}

bool xr_is_script(const xr_yaml *fields, const char *guid)
{
    return strcmp(xr_yaml_text(fields, "m_Script.guid", ""), guid) == 0;
}

xr_placed_text xr_keep_text(xr_unity_reader *reader, const xr_yaml *node, const char *path,
                            const char *fallback)
{
    return (xr_placed_text){xr_string_copy(&reader->task, xr_yaml_text(node, path, fallback)),
                            xr_yaml_place(node, path)};
}

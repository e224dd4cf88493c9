/* Which files a model may read, and what becomes of a texture that cannot be used. */
#include <string.h>
#include <unistd.h>

#include "assets/model/reader.h"
#include "base/path.h"
#include "base/text.h"
#include "support/in_task.h"
#include "support/scratch.h"

static void put_folders(void)
{
    static const char *const FILES[] = {"model/a",   "model/deep/b",   "model/.env", "model/.git/config",
                                        "model-2/c", "private/secret", "Textures/d", "materials/wood/e"};
    for (size_t i = 0; i < XR_COUNT(FILES); i++) {
        put_file(FILES[i], "123456789");
    }
    ck_assert(symlink("../private/secret", "model/leak") == 0 && symlink("../private", "model/door") == 0 &&
              symlink("deep/b", "model/alias") == 0 && symlink("../private/secret", "Textures/leak2") == 0 &&
              symlink("model", "linked") == 0);
}

static const struct {
    const char *name;
    bool as_buffer, as_texture;
} NAMES[] = {
    {"a", true, true},
    {"deep/../a", true, true},
    {"../model/deep/b", true, true},
    {"alias", true, true},
    {"../Textures/d", false, true},
    {"..\\materials\\wood\\e", false, true},
    {"../private/secret", false, false},
    {"../PRIVATE/secret", false, false},
    {"../model-2/c", false, false},
    {"leak", false, false},
    {"door/secret", false, false},
    {"../Textures/leak2", false, false},
    {"../Textures/../private/secret", false, false},
    {".env", false, false},
    {".git/config", false, false},
};

static const char *find(xr_task *task, const char *model, xr_file_role role, const char *name)
{
    xr_model_reader reader = {task, xr_source_from_text(task, model, "", 0),
                              .paths = XR_NEW(task, xr_model_paths)};
    return xr_model_find_file(&reader, role, (xr_place){reader.source, 0}, name);
}

static void find_buffer(xr_task *task, void *name)
{
    find(task, "model/m.gltf", XR_ROLE_BUFFER, name);
}

TASK_TEST(a_model_reads_only_its_own_files)
{
    put_folders();
    const char *name = NAMES[_i].name;
    if (NAMES[_i].as_buffer) {
        ck_assert_ptr_nonnull(find(task, "linked/m.gltf", XR_ROLE_BUFFER, name));
    } else {
        assert_task_fails(find_buffer, xr_string_copy(task, name), "outside-folder", "copy it beside");
    }
    ck_assert((find(task, "model/m.obj", XR_ROLE_TEXTURE, name) != NULL) == NAMES[_i].as_texture);
    ck_assert((find(task, "model/m.obj", XR_ROLE_MTL, name) != NULL) == NAMES[_i].as_texture);
    ck_assert(!xrast_diagnostics_find(task->diagnostics, "outside-folder") == NAMES[_i].as_texture);
}

static void load_path(xr_task *task, void *path)
{
    xr_model_read(task, path, XR_NOWHERE, NULL, NULL);
}

TASK_TEST(no_spelling_of_a_uri_leads_out_of_the_folder)
{
    put_folders();
    const char *absolute = xr_path_resolve(task, "private/secret");
    const char *const uris[] = {"%2e%2e%2Fprivate%2fsecret", "..%5Cprivate%5Csecret",
                                "\\u002e./private/secret", absolute, xr_format(task, "file://%s", absolute)};
    for (size_t i = 0; i < XR_COUNT(uris); i++) {
        put_file("model/m.gltf",
                 xr_format(task,
                           "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], "
                           "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], "
                           "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"VEC3\", "
                           "\"count\": 3}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 9}], "
                           "\"buffers\": [{\"byteLength\": 9, \"uri\": \"%s\"}]}",
                           uris[i]));
        assert_task_fails(load_path, (char[]){"model/m.gltf"}, "outside-folder", "buffer");
    }
}

START_TEST(a_link_with_a_models_name_does_not_get_another_file_quoted)
{
    put_folders();
    ck_assert(symlink("../private/secret", "model/m.obj") == 0);
    assert_task_fails(load_path, (char[]){"model/m.obj"}, "unsupported-format", "is a link");
}
END_TEST

static const xr_model *load_with_texture(xr_task *task, xr_model_paths *paths)
{
    put_file("m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nf 1 1 1");
    put_file("m.mtl", "newmtl a\nmap_Kd t.png");
    return xr_model_read(task, "m.obj", XR_NOWHERE, paths, NULL);
}

TASK_TEST(lists_where_a_missing_texture_would_be)
{
    xr_model_paths paths = {0};
    load_with_texture(task, &paths);
    ck_assert_uint_gt(paths.missing.count, 0);
    ck_assert_str_eq(paths.missing.items[0], "t.png");
}

static const struct {
    const char *file, *content, *reason;
} UNREADABLE[] = {
    {"t.png", "", "empty"},
    {"t.png", "\x89PNG\r\n\x1A\n", "cut short"},
    {"t.png", "DDS ", "DDS"},
    {"t.png/inside", "", "t.png"},
};

TASK_TEST(an_unreadable_texture_is_a_warning_and_white)
{
    put_file(UNREADABLE[_i].file, UNREADABLE[_i].content);
    const xr_image image =
        xr_model_texture_decode(task, load_with_texture(task, NULL)->submeshes->material->texture, NULL);
    ck_assert(image.width == 1 && image.height == 1 && memcmp(image.pixels, "\xFF\xFF\xFF\xFF", 4) == 0);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 1);
    const xrast_diagnostic *warning = xrast_diagnostics_find(task->diagnostics, "unreadable-texture");
    ck_assert(warning->severity == XRAST_SEVERITY_WARNING && warning->line == 2);
    ck_assert_ptr_nonnull(strstr(warning->message, UNREADABLE[_i].reason));
}

const char suite_name[] = "model files";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_model_reads_only_its_own_files, 0, XR_COUNT(NAMES));
    tcase_add_test(tests, no_spelling_of_a_uri_leads_out_of_the_folder);
    tcase_add_test(tests, a_link_with_a_models_name_does_not_get_another_file_quoted);
    tcase_add_test(tests, lists_where_a_missing_texture_would_be);
    tcase_add_loop_test(tests, an_unreadable_texture_is_a_warning_and_white, 0, XR_COUNT(UNREADABLE));
}

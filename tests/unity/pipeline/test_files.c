/* The caller hears of every file that loading looked for, so that it can wait for one that is missing. */
#include <string.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

static const struct {
    const char *text;
    bool loads;
} missing[] = {
    {"{\"objects\": [{\"mesh\": \"absent.obj\"}]}", false},
    {"{\"objects\": [{\"mesh\": \"no-buffer.gltf\"}]}", false},
    {"{\"objects\": [{\"mesh\": \"no-materials.obj\"}]}", true},
    {"{\"materials\": {\"m\": {\"shader\": \"absent.shader\"}}}", false},
    {"{\"materials\": {\"m\": {\"properties\": {\"_MainTex\": \"absent.png\"}}}}", false},
};

static void note_absent(void *heard, const char *path)
{
    *(bool *)heard |= strstr(path, "pipeline/files/absent.") != NULL;
}

START_TEST(a_missing_file_is_reported)
{
    bool heard = false;
    const xrast_scene_desc desc = {.threads = 1, .file_read = note_absent, .user = &heard};
    const char *text = missing[_i].text;
    xrast_scene *scene =
        xrast_scene_load_text("tests/unity/pipeline/files/input.json", text, strlen(text), &desc, NULL);
    ck_assert((scene != NULL) == missing[_i].loads);
    ck_assert(heard);
    xrast_scene_destroy(scene);
}
END_TEST

const char suite_name[] = "pipeline/files";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_missing_file_is_reported, 0, XR_COUNT(missing));
}

/* Textures that come from inside a model, or from several files. */
#include <string.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

const char suite_name[] = "pipeline/textures";

START_TEST(a_model_is_drawn_with_its_embedded_image)
{
    assert_scene_picture((scene_case){"{" STAGE "'ambient': [1, 1, 1], 'light': {'intensity': 0},"
                                      "'objects': [{'mesh': 'green.gltf', 'position': [0, 0, 5]}]}",
                                      "GGGG GGGG GGGG GGGG"});
}
END_TEST

#define LAYERED(files) \
    "{'objects': [{'mesh': 'quad', 'material': {'properties': {'_MainTex': {'file': [" files "]}}}}]}"

static const char *const bad_layers[][2] = {
    {LAYERED(""), "must list from 1"},
    {LAYERED("'corners.png', '../../../scenes/assets/shadows.png'"), "shadows.png"},
};

START_TEST(layers_must_exist_and_have_one_size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(load_scene(bad_layers[_i][0], NULL, diagnostics));
    const xrast_diagnostic *error = xrast_diagnostics_find(diagnostics, "texture-layers");
    ck_assert(error && strstr(error->message, bad_layers[_i][1]));
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_model_is_drawn_with_its_embedded_image);
    tcase_add_loop_test(tests, layers_must_exist_and_have_one_size, 0, XR_COUNT(bad_layers));
}

/* The sky, the light and the reflections that come from it, gradient ambient light, and fog. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/scenes.h"
#include "support/suite.h"
#include "unity/pipeline/scene.h"

/* One pixel, along the camera's axis. */
static drawn_scene draw_pixel(const char *keys, const char *rotation, const char *material)
{
    char object[512] = "";
    if (material) {
        snprintf(object, sizeof object,
                 "{'name': 'turn', 'rotation': [%s]}, {'parent': 'turn', " SHEET(10) ", 'material': %s}",
                 rotation, material);
    }
    char text[2048];
    snprintf(text, sizeof text,
             "{'width': 1, 'height': 1, %s 'objects': [%s], 'cameras': [{'clear': 'sky', 'fov': 1, 'near': "
             "0.01, 'far': 100, 'rotation': [%s]}]}",
             keys, object, rotation);
    return draw_scene(text, NULL);
}

static void assert_levels(drawn_scene drawn, const double levels[3], double tolerance)
{
    const xrast_pixel pixel = xrast_target_pixel(drawn.target, 0, 0);
    for (size_t i = 0; i < 3; i++) {
        ck_assert_msg(fabs(pixel.color[i] - levels[i]) <= tolerance, "channel %zu is %d, not %.1f", i,
                      pixel.color[i], levels[i]);
    }
    release_scene(&drawn);
}

#define LINEAR "'color_space': 'linear', "
#define DIRECT3D "'graphics_api': 'direct3d', "
#define DARK "'light': {'intensity': 0}, "
#define STOCK(name) "{'shader': '" name "'}"

/* The procedural sky. */

#define DEFAULT_SKY "'sky': 'procedural', 'light': {'color': [1, 0.9569, 0.8392]}, "

/* Read from a picture that Unity drew, in Unity Technologies' Graphics-Test-Framework-Examples. */
static const struct {
    const char *rotation;
    double levels[3];
} elevations[] = {
    {"-8.76, 208, 0", {154, 185, 222}}, {"-3.98, 208, 0", {185, 215, 239}},
    {"-1.01, 208, 0", {216, 243, 251}}, {"1.86, 208, 0", {179, 194, 196}},
    {"3.91, 208, 0", {108, 104, 104}},  {"11.04, 208, 0", {105, 99, 95}},
};

START_TEST(the_default_sky_is_unitys)
{
    assert_levels(draw_pixel(LINEAR DIRECT3D DEFAULT_SKY, elevations[_i].rotation, NULL),
                  elevations[_i].levels, 3);
}
END_TEST

static const double sky_means[][3] = {{0.18028, 0.22571, 0.30692}, {0.44658, 0.49641, 0.57482}};

/* Unity saves the mean of the sky in each scene, as m_IndirectSpecularColor. These are those of a new scene.
 */
START_TEST(its_mean_is_the_one_that_unity_saves)
{
    const drawn_scene drawn = draw_pixel(_i ? DEFAULT_SKY : LINEAR DEFAULT_SKY, "0, 0, 0", NULL);
    for (size_t i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(drawn.scene->environment.average[i], sky_means[_i][i], 0.01);
    }
    release_scene(&drawn);
}
END_TEST

/* Skies of pictures. */

/* Red toward one face's direction, and black elsewhere. */
static const char *six_sided(char keys[1024], const char *more, size_t red_face)
{
    static const char *const names[] = {"_FrontTex", "_BackTex", "_LeftTex",
                                        "_RightTex", "_UpTex",   "_DownTex"};
    int length =
        snprintf(keys, 1024, "%s 'sky': {'material': {'shader': 'Skybox/6 Sided', 'properties': {", more);
    for (size_t i = 0; i < XR_COUNT(names); i++) {
        length += snprintf(keys + length, (size_t)(1024 - length), "'%s': '%s', %s", names[i],
                           i == red_face ? "red" : "black", i == 5 ? "}}}, " : "");
    }
    return keys;
}

/* Toward +z, -z, +x, -x, +y and -y. */
static const char *const looks[] = {"0, 0, 0", "0, 180, 0", "0, 90, 0", "0, -90, 0", "-90, 0, 0", "90, 0, 0"};
static const double red[3] = {255, 0, 0}, black[3] = {0};

START_TEST(each_face_is_in_its_direction)
{
    char keys[1024];
    six_sided(keys, _i % 2 ? DIRECT3D : "", (size_t)_i);
    assert_levels(draw_pixel(keys, looks[_i], NULL), red, 0);
    assert_levels(draw_pixel(keys, looks[(_i + 2) % 6], NULL), black, 0);
}
END_TEST

START_TEST(a_mirror_shows_the_face_behind_the_camera)
{
    static const char *const mirrors[] = {
        "{'shader': 'Standard', 'properties': {'_Metallic': 1, '_Glossiness': 1}}",
        "{'shader': 'Universal Render Pipeline/Lit', 'properties': {'_Metallic': 1, '_Smoothness': 1}}"};
    char keys[1024];
    assert_levels(draw_pixel(six_sided(keys, _i < 3 ? DARK : DARK DIRECT3D, (size_t)_i), looks[_i ^ 1],
                             mirrors[_i % 2]),
                  red, 1);
}
END_TEST

/* A face of a cube fills 0.5541 of the view of a surface that faces it, by the cosine. In sRGB that is 196.
 */
static const char *const diffuse[] = {STOCK("lit"), STOCK("Diffuse"),
                                      STOCK("Universal Render Pipeline/Simple Lit")};

START_TEST(the_sky_lights_what_faces_it)
{
    char keys[1024];
    six_sided(keys, LINEAR DARK "'ambient': 'sky', ", (size_t)_i);
    assert_levels(draw_pixel(keys, looks[_i ^ 1], diffuse[(size_t)_i % XR_COUNT(diffuse)]),
                  (const double[]){196, 0, 0}, 1.5);
}
END_TEST

/* Under a sky of one colour, 0.4 times 0.5 of white, roughness makes no difference to what the cube map
 * holds. */
START_TEST(blurring_keeps_an_even_sky_even)
{
    char material[256];
    snprintf(material, sizeof material,
             "{'shader': 'Universal Render Pipeline/Lit', 'properties': {'_Metallic': 1, '_Smoothness': %g}}",
             _i / 4.0);
    const double roughness = 1 - _i / 4.0;
    const double level = 255 * 0.2 / (1 + pow(roughness, 4)); /* URP's own loss at a rough surface */
    assert_levels(draw_pixel(DARK "'sky': {'material': {'shader': 'Skybox/Cubemap', 'properties': {'_Tex': "
                                  "'white', '_Exposure': 0.4, '_Tint': [0.25, 0.25, 0.25]}}}, ",
                             "30, 40, 0", material),
                  (const double[]){level, level, level}, 1.5);
}
END_TEST

static const struct {
    size_t look;
    double share;
} gradient_faces[] = {{5, 1}, {0, 3.0 / 34}, {4, 1.0 / 17}};

/* In three bands of harmonics, a ray gives 17/16 to a surface that faces it, 3/32 to one at right angles and
 * 1/16 to one that faces away. Here it comes from above. */
START_TEST(a_gradient_lights_by_direction)
{
    const double level = 255 * (0.2 + 0.6 * gradient_faces[_i].share);
    assert_levels(draw_pixel(DARK "'pipeline': 'urp', 'ambient': {'top': [0.8, 0.2, 0.2], 'horizon': [0.2, "
                                  "0.2, 0.2], 'bottom': [0.2, 0.2, 0.2]}, ",
                             looks[gradient_faces[_i].look], STOCK("lit")),
                  (const double[]){level, 51, 51}, 1);
}
END_TEST

/* Fog. */

/* The share of the colour that is left at a distance of 10. URP's exponential fog is thinner by the root of
 * ln 2. */
static const struct {
    const char *keys;
    double left, left_in_urp;
} fogs[] = {
    {"'fog': {'color': [1, 0, 0], 'start': 5, 'end': 25}, ", 0.75, 0.75},
    {"'fog': {'color': [1, 0, 0], 'mode': 'exp', 'density': 0.1}, " DIRECT3D, 0.36788, 0.43494},
    {"'fog': {'color': [1, 0, 0], 'mode': 'exp2', 'density': 0.05}, ", 0.77880, 0.77880},
};

/* Each is white without fog. */
static const char *const fogged[] = {STOCK("unlit"), STOCK("lit"), STOCK("Unlit/Color"), STOCK("Diffuse"),
                                     STOCK("Universal Render Pipeline/Simple Lit")};

START_TEST(fog_thickens_with_distance)
{
    const size_t fog = (size_t)_i % XR_COUNT(fogs);
    const char *material = fogged[(size_t)_i / XR_COUNT(fogs)];
    char keys[256];
    snprintf(keys, sizeof keys, DARK "'ambient': [1, 1, 1], %s", fogs[fog].keys);
    const double left = 255 * (strstr(material, "Universal") ? fogs[fog].left_in_urp : fogs[fog].left);
    assert_levels(draw_pixel(keys, looks[0], material), (const double[]){255, left, left}, 1);
}
END_TEST

/* The sheet's corners are at a distance of the root of 108, where the three fogs leave these shares. */
static const double left_at_corners[XR_COUNT(fogs)] = {0.73038, 0.35373, 0.76338};

/* A pass that has no fog stays white, as it would in white fog. */
static const struct {
    const char *name;
    double fog[3];
} fixed_passes[] = {
    {"Plain", {1, 0, 0}},   {"Black", {0, 0, 0}}, {"Blue", {0, 0, 1}},   {"Engine", {1, 0, 0}},
    {"Program", {1, 1, 1}}, {"Off", {1, 1, 1}},   {"Global", {1, 0, 0}},
};

START_TEST(a_fixed_function_pass_is_fogged_at_its_vertices)
{
    const size_t fog = (size_t)_i % XR_COUNT(fogs);
    const size_t pass = (size_t)_i / XR_COUNT(fogs);
    char material[256];
    snprintf(material, sizeof material, "{'shader': '" OWN_FILES "fixed-fog.shader', 'passes': ['%s']}",
             fixed_passes[pass].name);
    double levels[3];
    for (size_t i = 0; i < 3; i++) {
        levels[i] = 255 * (left_at_corners[fog] + (1 - left_at_corners[fog]) * fixed_passes[pass].fog[i]);
    }
    assert_levels(draw_pixel(fogs[fog].keys, looks[0], material), levels, 1);
}
END_TEST

const char suite_name[] = "pipeline/surroundings";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_default_sky_is_unitys, 0, XR_COUNT(elevations));
    tcase_add_loop_test(tests, its_mean_is_the_one_that_unity_saves, 0, XR_COUNT(sky_means));
    tcase_add_loop_test(tests, each_face_is_in_its_direction, 0, XR_COUNT(looks));
    tcase_add_loop_test(tests, a_mirror_shows_the_face_behind_the_camera, 0, XR_COUNT(looks));
    tcase_add_loop_test(tests, the_sky_lights_what_faces_it, 0, XR_COUNT(looks));
    tcase_add_loop_test(tests, blurring_keeps_an_even_sky_even, 0, 5);
    tcase_add_loop_test(tests, a_gradient_lights_by_direction, 0, XR_COUNT(gradient_faces));
    tcase_add_loop_test(tests, fog_thickens_with_distance, 0, XR_COUNT(fogs) * XR_COUNT(fogged));
    tcase_add_loop_test(tests, a_fixed_function_pass_is_fogged_at_its_vertices, 0,
                        XR_COUNT(fogs) * XR_COUNT(fixed_passes));
}

/* The main light's shadows, and spot lights, seen from above. The light comes from -x at 45 degrees, so the
 * shadow of what is one unit high falls one pixel to its right. It is bright enough to make all that it
 * reaches white. */
#include <stdio.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

#define OWN(file, keys) "{'shader': '" OWN_FILES file ".shader', " keys "}"
#define STOCK(name) "{'shader': '" name "'}"
#define URP_LIT STOCK("Universal Render Pipeline/Lit")
#define FROM_ABOVE "'position': [0, 5, 0], 'rotation': [90, 0, 0], " LENS

#define SHADOWED "W.WW WWWW WWWW WWWW"
#define UNSHADOWED "WWWW WWWW WWWW WWWW"

typedef struct trial {
    const char *scene, *light, *ground, *caster, *expected;
} trial;

static const char *or_else(const char *text, const char *usual)
{
    return text ? text : usual;
}

static drawn_scene draw_trial(trial given)
{
    char text[2048];
    snprintf(text, sizeof text,
             "{" SIZE "%s 'ambient': [0, 0, 0], 'cameras': [{" FROM_ABOVE "}], "
             "'light': {'rotation': [45, 90, 0], 'shadow_resolution': 256, %s}, 'objects': ["
             "{'name': 'ground', 'mesh': 'quad', 'rotation': [90, 0, 0], 'scale': 6, %s}, "
             "{'name': 'tile', 'mesh': 'quad', 'position': [-1.5, 1, 1.5], %s}]}",
             or_else(given.scene, ""), or_else(given.light, "'intensity': 4, 'shadows': 'hard'"),
             or_else(given.ground, "'material': " STOCK("lit")),
             or_else(given.caster, "'rotation': [90, 0, 0]"));
    return draw_scene(text, NULL);
}

static void assert_trial(trial given)
{
    const drawn_scene drawn = draw_trial(given);
    ck_assert_str_eq(scene_picture(&drawn), given.expected);
    release_scene(&drawn);
}

static const trial settings[] = {
    {.light = "'intensity': 4, 'shadows': 'hard'"},
    {"'graphics_api': 'direct3d', ", .light = "'intensity': 4, 'shadows': 'soft'"},
    {"'samples': 4, ", .light = "'intensity': 4, 'shadows': 'soft', 'shadow_cascades': 4"},
    {"'graphics_api': 'direct3d', ",
     .light = "'intensity': 4, 'shadows': 'hard', 'shadow_cascades': 2, 'shadow_distance': 7"},
};

static const char *const receivers[] = {
    "'material': " STOCK("lit"),
    "'material': " STOCK("Diffuse"),
    "'material': " STOCK("Standard"),
    "'material': " OWN("receiver", "'passes': ['Old']"),
    "'material': " OWN("receiver", "'passes': ['New']"),
    "'material': " URP_LIT,
    "'material': " OWN("urp-receiver", ""),
};

START_TEST(every_kind_of_shader_receives)
{
    trial given = settings[(size_t)_i % XR_COUNT(settings)];
    given.ground = receivers[(size_t)_i / XR_COUNT(settings)];
    given.expected = SHADOWED;
    assert_trial(given);
}
END_TEST

#define UNSEEN(material) "'rotation': [90, 0, 0], 'cast_shadows': 'shadows_only', 'material': " material
#define URP "'pipeline': 'urp', "

static const trial trials[] = {
    /* What casts. */
    {.caster = UNSEEN("{'shader': 'lit', 'properties': {'_Color': [1, 0, 0]}}"), .expected = SHADOWED},
    {.caster = UNSEEN(STOCK("Standard")), .expected = SHADOWED},
    {.caster = UNSEEN(URP_LIT), .expected = SHADOWED},
    {.caster = UNSEEN(OWN("receiver", "'queue': 'Transparent'")), .expected = SHADOWED},
    {.caster = UNSEEN(OWN("moved-surface", "")), .expected = "WW.W WWWW WWWW WWWW"},
    {.caster = UNSEEN(STOCK("Unlit/Color")), .expected = UNSHADOWED},
    {.caster = UNSEEN(OWN("urp-receiver", "")), .expected = UNSHADOWED},
    {.caster = UNSEEN("{'shader': 'lit-cutout', 'properties': {'_Color': [1, 1, 1, 0]}}"),
     .expected = UNSHADOWED},
    {.caster = "'rotation': [90, 0, 0], 'cast_shadows': false", .expected = UNSHADOWED},
    {.caster = "'rotation': [-90, 0, 0]", .expected = UNSHADOWED},
    {.caster = "'rotation': [-90, 0, 0], 'cast_shadows': 'two_sided'", .expected = SHADOWED},
    /* What receives. */
    {URP, .expected = SHADOWED},
    {.ground = "'receive_shadows': false", .expected = UNSHADOWED},
    {.ground = "'material': " OWN("receiver", "'passes': ['NoPragma']"), .expected = UNSHADOWED},
    {.ground = "'material': {'shader': 'lit', 'queue': 3000}", .expected = UNSHADOWED},
    {URP, .ground = "'material': {'shader': 'lit', 'queue': 3000}", .expected = SHADOWED},
    /* The light. */
    {.light = "'intensity': 4", .expected = UNSHADOWED},
    {.light = "'intensity': 4, 'shadows': true, 'shadow_distance': 4", .expected = UNSHADOWED},
    {.light = "'intensity': 4, 'shadows': true, 'shadow_bias': 100", .expected = UNSHADOWED},
};

START_TEST(passes_and_keys_decide_the_shadow)
{
    assert_trial(trials[_i]);
}
END_TEST

/* Lit ground has cos 45 of the light, which is 180 levels, and three quarters of that are left in the shadow.
 */
START_TEST(strength_sets_how_dark_it_is)
{
    const drawn_scene drawn =
        draw_trial((trial){_i ? URP : "", .light = "'shadows': true, 'shadow_strength': 0.25"});
    ck_assert_uint_eq(scene_color(&drawn, 2, 0), 0xB4B4B4FF);
    ck_assert_uint_eq(scene_color(&drawn, 1, 0), 0x878787FF);
    release_scene(&drawn);
}
END_TEST

static const double caster_alphas[] = {0, 0.27, 0.74, 1};

/* Dithering and filtering leave as much of the light as a faded surface lets through. */
START_TEST(a_faded_surface_casts_a_paler_shadow)
{
    char caster[512];
    snprintf(caster, sizeof caster,
             UNSEEN("{'shader': 'Standard', 'keywords': ['_ALPHABLEND_ON'], 'queue': 3000, 'properties': "
                    "{'_Color': [1, 1, 1, %g]}}"),
             caster_alphas[_i]);
    const drawn_scene drawn = draw_trial((trial){.light = "'shadows': 'soft'", .caster = caster});
    ck_assert_double_eq_tol(scene_color(&drawn, 1, 0) >> 24, 180 * (1 - caster_alphas[_i]), 12);
    release_scene(&drawn);
}
END_TEST

START_TEST(the_map_is_drawn_first_and_once_for_each_cascade)
{
    static const xrast_draw_role roles[] = {XRAST_ROLE_SHADOW,         XRAST_ROLE_SHADOW, XRAST_ROLE_SHADOW,
                                            XRAST_ROLE_SHADOW,         XRAST_ROLE_DEPTH,  XRAST_ROLE_DEPTH,
                                            XRAST_ROLE_SCREEN_SHADOWS, XRAST_ROLE_OBJECT, XRAST_ROLE_OBJECT};
    const drawn_scene drawn = draw_trial((trial){.light = "'shadows': true, 'shadow_cascades': 2"});
    ck_assert_uint_eq(xrast_scene_draw_count(drawn.scene), XR_COUNT(roles));
    for (size_t i = 0; i < XR_COUNT(roles); i++) {
        ck_assert_int_eq(xrast_scene_get_draw(drawn.scene, i + 1).role, roles[i]);
    }
    release_scene(&drawn);
}
END_TEST

/* From 4 above, the middle pixels' centres are 10 degrees from the axis, and the next ones 21.6. */
#define SPOT(rotation)                                                           \
    "'lights': [{'type': 'spot', 'position': [0, 4, 0], 'rotation': [" #rotation \
    ", 0, 0], 'spot_angle': 36, 'range': 20, 'intensity': 50}], "
#define CONE ".... .WW. .WW. ...."

static const trial spots[] = {
    {SPOT(90), .expected = CONE},
    {SPOT(90), .ground = "'material': " STOCK("Diffuse"), .expected = CONE},
    {SPOT(90), .ground = "'material': " STOCK("Standard"), .expected = CONE},
    {SPOT(90), .ground = "'material': " URP_LIT, .expected = CONE},
    {SPOT(90) URP, .expected = CONE},
    {SPOT(-90), .expected = ".... .... .... ...."},
    {SPOT(-90) URP, .expected = ".... .... .... ...."},
};

START_TEST(a_spot_light_fills_its_cone)
{
    trial given = spots[_i];
    given.light = "'intensity': 0";
    assert_trial(given);
}
END_TEST

#define THRICE(text) text text text
#define LAMP(x, color) "{'position': [" #x ", 0, 1.5], 'range': 0.9, 'intensity': 9, 'color': '" color "'}, "
#define TILE(x) "{'mesh': 'quad', 'position': [" #x ", 0, 2]}, "

/* Nine red lights come before the green one in the file, and none of them reaches its tile. */
START_TEST(urp_gives_each_object_its_own_lights)
{
    assert_scene_picture((scene_case){"{'width': 4, 'height': 1, 'pipeline': 'urp', 'ambient': [0, 0, 0], "
                                      "'light': {'intensity': 0}, 'cameras': [{'orthographic_size': 0.5}], "
                                      "'lights': [" THRICE(THRICE(LAMP(-1.5, "#ff0000")))
                                          LAMP(1.5, "#00ff00") "], 'objects': [" TILE(-1.5) TILE(1.5) "]}",
                                      "R..G"});
}
END_TEST

const char suite_name[] = "pipeline/shadows";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_kind_of_shader_receives, 0, XR_COUNT(receivers) * XR_COUNT(settings));
    tcase_add_loop_test(tests, passes_and_keys_decide_the_shadow, 0, XR_COUNT(trials));
    tcase_add_loop_test(tests, strength_sets_how_dark_it_is, 0, 2);
    tcase_add_loop_test(tests, a_faded_surface_casts_a_paler_shadow, 0, XR_COUNT(caster_alphas));
    tcase_add_test(tests, the_map_is_drawn_first_and_once_for_each_cascade);
    tcase_add_test(tests, urp_gives_each_object_its_own_lights);
    tcase_add_loop_test(tests, a_spot_light_fills_its_cone, 0, XR_COUNT(spots));
}

/* Where a pixel's history says that a draw's state came from, when a property gave it. */
#include <string.h>
#include <xrast/explain.h>

#include "support/cards.h"
#include "support/suite.h"

const char suite_name[] = "tools/settings";

static const xrast_setting *setting_named(const xrast_history_event *event, const char *name)
{
    for (size_t i = 0; i < event->step->setting_count; i++) {
        if (strcmp(event->step->settings[i].name, name) == 0) {
            return &event->step->settings[i];
        }
    }
    ck_abort_msg("there is no setting '%s'", name);
    return NULL;
}

START_TEST(state_from_a_property_names_it_and_the_line_that_gave_it)
{
    xrast_scene *scene =
        load_cards(CARDS("{'mesh': 'quad', 'position': [0, 0, 5], 'scale': 20, 'material': {\n"
                         "'shader': 'state', 'properties': {'_Cull': 'Off',\n"
                         "'_ZTest': 'Less',\n"
                         "'_Pass': 'IncrSat', '_PassBack': 'Invert'}}}"));
    xrast_history *history = xrast_explain(scene, 20, 22, NULL, NULL);
    const xrast_history_event *drawn = xrast_history_get(history, 1);
    const xrast_setting *test = setting_named(drawn, "ZTest");
    ck_assert_str_eq(test->value, "Less");
    ck_assert_str_eq(test->property, "_ZTest");
    ck_assert_uint_eq(test->line, 3);
    ck_assert(strstr(test->origin, "from _ZTest") && !test->is_default);
    ck_assert(setting_named(drawn, "ZWrite")->is_default);
    ck_assert_str_eq(setting_named(drawn, "Stencil PassFront")->value, "IncrSat");
    ck_assert_str_eq(setting_named(drawn, "Stencil PassBack")->value, "Invert");
    xrast_history_destroy(history);
    xrast_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, state_from_a_property_names_it_and_the_line_that_gave_it);
}

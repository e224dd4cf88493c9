#include "support/cards.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

char *cards_text(const char *text)
{
    char *json = strdup(text);
    ck_assert_ptr_nonnull(json);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return json;
}

xrast_scene *load_cards(const char *text)
{
    char *json = cards_text(text);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene *scene =
        xrast_scene_load_text("tests/tools/cards.json", json, strlen(json), NULL, diagnostics);
    ck_assert_msg(scene, "%s", xrast_diagnostics_get(diagnostics, 0)->message);
    xrast_diagnostics_destroy(diagnostics);
    free(json);
    return scene;
}

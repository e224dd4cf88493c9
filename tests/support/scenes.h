/* Scenes written in a test. Their text has ' for ", and their paths start in tests/scene/files. */
#ifndef XR_TESTS_SCENES_H
#define XR_TESTS_SCENES_H

#include <xrast/scene.h>

/* From there to the files of the tests of the pipeline. */
#define OWN_FILES "../../unity/pipeline/files/"

/* Four pixels a side, each one unit wide, with the origin in the middle. Depth runs from z = 1 to z = 9. */
#define SIZE "'width': 4, 'height': 4, "
#define LENS "'orthographic_size': 2, 'near': 1, 'far': 9"
#define STAGE SIZE "'cameras': [{" LENS "}], "

/* The unlit materials r, g and b. */
#define PAINTS                                                        \
    "'r': {'shader': 'unlit', 'properties': {'_Color': [1, 0, 0]}}, " \
    "'g': {'shader': 'unlit', 'properties': {'_Color': [0, 1, 0]}}, " \
    "'b': {'shader': 'unlit', 'properties': {'_Color': [0, 0, 1]}}"
#define PAINTED "'materials': {" PAINTS "}, "

/* The keys of an object that covers the stage. */
#define SHEET(z) "'mesh': 'quad', 'scale': 4, 'position': [0, 0, " #z "]"

typedef struct drawn_scene {
    xrast_scene *scene;
    xrast_context *context;
    xrast_target *target;
    xrast_diagnostics *diagnostics;
} drawn_scene;

/* The overrides, which may be NULL, have a newline between them. NULL if the scene is refused. */
xrast_scene *load_scene(const char *text, const char *overrides, xrast_diagnostics *diagnostics);

/* Loads it and draws it at its own time, with stats. Neither may fail. */
drawn_scene draw_scene(const char *text, const char *overrides);
void redraw_scene(const drawn_scene *drawn, double time, size_t last_draw);
void release_scene(const drawn_scene *drawn);

/* A letter for each pixel and a space between rows: R, G, B, C, M, Y, W, a dot for black, and ? for the rest.
 * Valid until the next call, as is the next. */
const char *scene_picture(const drawn_scene *drawn);

/* The names of the objects drawn, with a space between. A pass other than 0 follows as in "hero.1". */
const char *scene_order(const drawn_scene *drawn);

/* As 0xRRGGBBAA. */
uint32_t scene_color(const drawn_scene *drawn, int32_t x, int32_t y);

/* For tables. `expected` is what scene_picture or scene_order gives. */
typedef struct scene_case {
    const char *text, *expected;
} scene_case;

/* Each also asserts that there is no diagnostic. */
void assert_scene_picture(scene_case given);
void assert_scene_order(scene_case given);

#endif

/* Scenes of flat cards whose pixels can be counted by hand. The picture is 40x40, a unit is a pixel, the
 * origin is in the middle, and a card's z is its distance. In scene text, ' stands for ". */
#ifndef XR_TESTS_CARDS_H
#define XR_TESTS_CARDS_H

#include <xrast/scene.h>

#define CARD_CAMERA(more) "{'orthographic_size': 20, 'near': 1, 'far': 101" more "}"
#define CARDS_WITH(keys, cameras, objects) \
    "{'width': 40, 'height': 40, " keys "'cameras': [" cameras "], 'objects': [" objects "]}"
#define CARDS_SEEN_BY(cameras, objects) CARDS_WITH("", cameras, objects)
#define CARDS(objects) CARDS_SEEN_BY(CARD_CAMERA(""), objects)

/* A square of that side around (x, 0). */
#define CARD_WITH(more, name, x, z, side, color, queue, state)                                        \
    "{'name': '" name "', 'mesh': 'quad', 'position': [" #x ", 0, " #z "], 'scale': " #side more      \
    ", 'material': "                                                                                  \
    "{'shader': 'unlit', 'queue': " #queue ", 'state': '" state "', 'properties': {'_Color': '" color \
    "'}}},"
#define CARD(...) CARD_WITH("", __VA_ARGS__)

/* The caller frees it. */
char *cards_text(const char *text);

/* Asserts that it loads. */
xrast_scene *load_cards(const char *text);

#endif

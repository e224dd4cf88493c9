/* One line of a frame's record, such as "ZWrite = Off", and how values are put into words for it. */
#ifndef XR_TOOLS_GOLDEN_FACTS_H
#define XR_TOOLS_GOLDEN_FACTS_H

#include "base/matrix.h"
#include "base/task.h"

/* What a change in a fact can do to the picture. */
typedef enum xr_reach {
    XR_REACH_NOTHING,  /* It only helps to find the draw, or its pixels. */
    XR_REACH_COLOR,    /* It colours the fragments that are written. */
    XR_REACH_TESTS,    /* It decides which fragments are written, of this draw or of later ones. */
    XR_REACH_CULLING,  /* It decides which triangles have fragments. */
    XR_REACH_SHAPE,    /* It can move the draw to other pixels. */
    XR_REACH_LIGHTING, /* It colours the draws that are lit. */
    XR_REACH_TIME,     /* It changes whatever is animated. */
    XR_REACH_CLEAR,    /* It shows where nothing opaque is drawn. */
    XR_REACH_ALL,
} xr_reach;

typedef struct xr_fact {
    const char *name;
    const char *value; /* One that ends with a hash in brackets is compared by that alone. */

    /* These are zero in a record that was read from a file. */
    xr_reach reach;
    const char *usual;  /* If not NULL, the file leaves this value out. */
    const char *origin; /* Where it is set, such as "wall.shader:12"; or NULL. */
} xr_fact;

typedef XR_LIST(xr_fact) xr_facts;

/* NULL if there is none of that name. */
const char *xr_fact_value(const xr_facts *facts, const char *name);

/* Whether the file lists it. */
bool xr_fact_is_unusual(const xr_fact *fact);

/* The part of a value that is compared: its hash, if it has one. */
const char *xr_value_essence(const char *value);

/* Facts that are added to one list, and that have the same reach. */
typedef struct xr_fact_writer {
    xr_task *task;
    xr_facts *facts;
    xr_reach reach;
} xr_fact_writer;

/* `usual` may be NULL, and the place nowhere. */
void xr_add_fact(xr_fact_writer to, const char *name, const char *value, const char *usual, xr_place place);

/* Adds "position", "rotation" and "scale". */
void xr_add_transform(xr_fact_writer to, const xr_mat4 *matrix, xr_place place);

enum { XR_MOST_NUMBERS_LISTED = 16 };

/* `0.5` or `(1, 0, 0)`, with the digits of a float. */
const char *xr_floats_text(xr_task *task, const float *numbers, size_t count);
const char *xr_doubles_text(xr_task *task, const double *numbers, size_t count);
const char *xr_vector_text(xr_task *task, xr_vec3 vector);
const char *xr_direction_text(xr_task *task, xr_vec3 vector);

/* As "#rrggbb" if that is exact, since a scene may well give it so. */
const char *xr_channels_text(xr_task *task, const float *channels, size_t count);

/* `NAME [5be1c0de]`. */
const char *xr_hashed_text(xr_task *task, const char *name, uint32_t digest);

#endif

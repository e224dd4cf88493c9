/* The record of how a frame was drawn, which a golden keeps as frame.txt. It is a list of entries, each a
 * heading with facts under it. It holds no line number and no path, so it changes only when the frame does.
 *
 *     draw "wall" pass 0
 *       mesh = cube [5be1c0de]
 *       ZWrite = Off
 */
#ifndef XR_TOOLS_GOLDEN_RECORD_H
#define XR_TOOLS_GOLDEN_RECORD_H

#include <xrast/findings.h>

#include "unity/pipeline/frame.h"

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

typedef enum xr_record_entry_kind {
    XR_ENTRY_SCENE,
    XR_ENTRY_CAMERA,
    XR_ENTRY_DRAW,
    XR_ENTRY_FINDING
} xr_record_entry_kind;

typedef struct xr_record_entry {
    xr_record_entry_kind kind;
    const char *label;  /* The heading after its first word. */
    const char *camera; /* The label of the camera that a draw belongs to. */
    xr_facts own;
    xr_facts shading;          /* Of a draw: its program, state and uniforms, which others may share. */
    const xr_command *command; /* Of a draw of this frame; NULL in a record that was read. */
} xr_record_entry;

typedef XR_LIST(xr_record_entry) xr_record;

/* Of the frame that its scene rendered last, with this desc. */
xr_record xr_record_of_frame(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc);

/* How a record names one of check's findings. */
const char *xr_finding_label(xr_task *task, const xr_frame *frame, const xrast_finding *finding);
void xr_record_add_findings(xr_task *task, xr_record *record, const xr_frame *frame,
                            const xrast_findings *findings);

const char *xr_record_write(xr_task *task, const xr_record *record);

/* Whether the first text is the second with nothing more than findings. */
bool xr_record_adds_only_findings(const char *text, const char *start);

/* Cuts the text up. Lines that make no sense are passed over, since a record never fails a test. */
xr_record xr_record_read(xr_task *task, char *text);

/* NULL if the entry has no such fact. */
const char *xr_record_value(const xr_record_entry *entry, const char *name);

/* The pixels that a draw's bounds cover, going by its transform and its camera. There are none if it is known
 * to have left no trace. */
xrast_rect xr_record_area(const xr_record_entry *draw);

/* Whether a draw's fragments change the stencil buffer even when they fail a test. */
bool xr_marks_where_it_fails(const xr_command *draw);

#endif

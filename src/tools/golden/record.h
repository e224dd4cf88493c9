/* The record of how a frame was drawn, which a golden keeps as frame.txt. It is a list of entries, each a
 * heading with facts under it. It holds no line number and no path, so it changes only when the frame does.
 *
 *     draw "wall" pass 0
 *       the mesh = wall.obj [5be1c0de]
 *       shading = 62641ec4
 *         ZWrite = Off
 */
#ifndef XR_TOOLS_GOLDEN_RECORD_H
#define XR_TOOLS_GOLDEN_RECORD_H

#include <xrast/findings.h>

#include "tools/golden/facts.h"
#include "unity/pipeline/frame.h"

/* Facts that causes are found by. */
#define XR_PROGRAM_FACT "the program"
#define XR_KEYWORDS_FACT "the keywords"
#define XR_PARENT_FACT "the parent"

typedef enum xr_record_entry_kind {
    XR_ENTRY_SCENE,
    XR_ENTRY_CAMERA,
    XR_ENTRY_PARENT, /* An object that moves others with it. It comes before them. */
    XR_ENTRY_DRAW,
    XR_ENTRY_FINDING,
} xr_record_entry_kind;

typedef struct xr_record_entry {
    xr_record_entry_kind kind;
    const char *label;  /* The heading after its first word. */
    const char *camera; /* The label of the camera that a draw belongs to. */
    xr_facts own;

    /* Of a draw. Others may share these. */
    xr_facts shading; /* Its program, state and uniforms. */
    xr_facts source;  /* The hashes of the user's text that the program was compiled from. */

    /* These are zero in a record that was read. */
    const xr_command *command; /* of a draw */
    size_t parent;             /* The index of the entry that its transform is relative to, if any. */
} xr_record_entry;

typedef XR_LIST(xr_record_entry) xr_record;

/* Of the frame that its scene rendered last, with this desc. */
xr_record xr_record_of_frame(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc);

/* `"main"` or `0`; and `"wall"` or `"wall" (shadow)`, which is how the label of a draw starts. */
const char *xr_record_camera_label(xr_task *task, const xr_camera *camera);
const char *xr_record_object_label(xr_task *task, const xr_object *object, xrast_draw_role role);

/* How a record names one of check's findings. */
const char *xr_finding_label(xr_task *task, const xr_frame *frame, const xrast_finding *finding);
void xr_record_add_findings(xr_task *task, xr_record *record, const xr_frame *frame,
                            const xrast_findings *findings);

const char *xr_record_write(xr_task *task, const xr_record *record);

/* Whether the first text is the second with nothing more than findings. */
bool xr_record_adds_only_findings(const char *text, const char *start);

/* Cuts the text up. Lines that make no sense are passed over, since a record never fails a test. */
xr_record xr_record_read(xr_task *task, char *text);

/* The pixels that a draw's bounds cover, going by its transform and its camera. There are none if it is known
 * to have left no trace. */
xrast_rect xr_record_area(const xr_record_entry *draw);

/* Rather than into the picture. */
bool xr_draws_into_texture(const xr_record_entry *draw);

/* Whether a draw's fragments change the stencil buffer even when they fail a test. */
bool xr_marks_where_it_fails(const xr_command *draw);

#endif

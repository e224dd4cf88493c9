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

/* One line of a record, such as "ZWrite = Off". */
typedef struct xr_fact {
    const char *name;
    const char *value; /* One that ends with a hash in brackets is compared by that alone. */

    /* These are zero in a record that was read from a file. */
    xr_reach reach;
    const char *usual;  /* If not NULL, the file leaves this value out. */
    const char *origin; /* Where it is set, such as "wall.shader:12"; or NULL. */
} xr_fact;

typedef XR_LIST(xr_fact) xr_facts;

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

/* record.c */

/* Of the frame that its scene rendered last, with this desc. */
xr_record xr_record_of_frame(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc);

/* Whether a draw's fragments change the stencil buffer even when they fail a test. */
bool xr_marks_where_it_fails(const xr_command *draw);

/* record_shading.c: fills in the `shading` and the `source` of a draw from its command. The cache starts as
 * all zeros, and serves one frame. */
void xr_record_shading(xr_task *task, const xr_frame *frame, xr_map *cache, xr_record_entry *draw);

/* record_file.c */

/* Values, as text that is the same on every system. Floats are `0.5` or `(1, 0, 0)`. Channels are `#rrggbb`
 * if that is exact, since a scene may well give them so, and otherwise floats. The last is `NAME [5be1c0de]`.
 */
const char *xr_floats_text(xr_task *task, const float *numbers, size_t count);
const char *xr_channels_text(xr_task *task, const float *channels, size_t count);
const char *xr_hashed_text(xr_task *task, const char *name, uint32_t digest);

/* Facts that are added to one list, and that have the same reach. */
typedef struct xr_fact_writer {
    xr_task *task;
    xr_facts *facts;
    xr_reach reach;
} xr_fact_writer;

/* `usual` may be NULL, and the place nowhere. */
void xr_add_fact(xr_fact_writer to, const char *name, const char *value, const char *usual, xr_place place);

/* NULL if there is none of that name. */
const char *xr_fact_value(const xr_facts *facts, const char *name);

/* Whether the file lists it. */
bool xr_fact_is_unusual(const xr_fact *fact);

/* The part of a value that is compared: its hash, if it has one. */
const char *xr_compared_part(const char *value);

/* `"main"` or `0`; and `"wall"` or `"wall" (shadow)`, which is how the label of a draw starts. */
const char *xr_record_camera_label(xr_task *task, const xr_camera *camera);
const char *xr_record_object_label(xr_task *task, const xr_object *object, xrast_draw_role role);

/* A draw's label without its pass. Any other label is given whole. */
const char *xr_entry_object(xr_task *task, const xr_record_entry *draw);

const char *xr_record_write(xr_task *task, const xr_record *record);

/* Whether the first text is the second with nothing more than findings. */
bool xr_record_adds_only_findings(const char *text, const char *start);

/* The record points into the text, which this changes. Lines that make no sense are passed over, since a
 * record never fails a test. */
xr_record xr_record_read(xr_task *task, char *text);

/* The pixels that a draw's bounds cover, going by its transform and its camera. There are none if it is known
 * to have left no trace. */
xrast_rect xr_record_area(const xr_record_entry *draw);

/* Whether it draws into a texture, such as a shadow map, and not into the picture. */
bool xr_draws_into_texture(const xr_record_entry *draw);

/* digest.c: short hashes of what a draw uses, which are the same on every machine. They only say in a failure
 * what has changed: no verdict rests on them. */

/* Of what the program computes, so comments, names and unused code make no difference. */
uint32_t xr_program_digest(xr_task *task, const xrast_program *program);

/* Tangents are left out, since a mesh gains them when a program starts to read them. */
uint32_t xr_mesh_digest(const xrast_mesh *mesh);
uint32_t xr_texture_digest(const xrast_texture *texture);
uint32_t xr_text_digest(const char *text);
uint32_t xr_numbers_digest(const float *numbers, size_t count);

/* Whether a uniform can do more than change colours: the vertex stage reads it, or fragments may be discarded
 * or given a depth. */
bool xr_uniform_may_move_pixels(const xrast_program *program, size_t uniform);

/* A fact for each function, macro and initialised variable of the user's text that the program was compiled
 * from, and one for the rest of each file. Comments and blanks do not count. xrast's own shaders have none.
 */
xr_facts xr_source_digests(xr_task *task, const xr_pass *pass, const xrast_program *program);

#endif

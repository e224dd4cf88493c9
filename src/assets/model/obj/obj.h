/* The parts of the OBJ reader. parse.c turns the statements into an xr_obj, and build.c that into submeshes.
 */
#ifndef XR_ASSETS_MODEL_OBJ_OBJ_H
#define XR_ASSETS_MODEL_OBJ_OBJ_H

#include <string.h>

#include "assets/model/reader.h"

/* lines.c: the text form that OBJ and MTL share. */

/* Set the task, the source, and `next` to its text. */
typedef struct xr_lines {
    xr_task *task;
    const xr_source *source;
    const char *next;
    xr_place statement; /* Where the current one starts; nowhere before the first. */
    char word[16];      /* The latest word, in lower case, cut short if it is longer than any keyword. */
} xr_lines;

/* Drops the rest of this statement, and reads the next one's keyword into `word`. False at the end. */
bool xr_lines_next_statement(xr_lines *lines);

/* Skips blanks, and says whether the statement has another value. */
bool xr_lines_has_more(xr_lines *lines);

xr_place xr_lines_place(const xr_lines *lines);

/* Whether a word or a number may end at `at`. */
bool xr_lines_is_boundary(const xr_lines *lines, const char *at);

/* Reads the next value into `word`. */
void xr_lines_read_word(xr_lines *lines);

static inline bool xr_lines_word_is(const xr_lines *lines, const char *word)
{
    return strcmp(lines->word, word) == 0;
}

/* Reads the next value if it is a number. */
bool xr_lines_accept_number(xr_lines *lines, double *number);

/* The rest of the statement, which must be at least `least` numbers. Keeps and counts at most `most`. */
size_t xr_lines_read_numbers(xr_lines *lines, double *numbers, size_t least, size_t most);

/* The rest of the statement as a name, which may hold spaces and #. Quotes around it are dropped. */
char *xr_lines_read_name(xr_lines *lines);

/* mtl.c */

/* What all the MTL files of one model define. Set the reader and leave the rest zero. */
typedef struct xr_mtl_library {
    xr_model_reader *reader;
    xr_map definitions; /* by name */
    xr_map names_tried, paths_read;
    size_t bytes_read;
    bool incomplete; /* A file was missing, which has had its warning. */
} xr_mtl_library;

/* Reads the file or files that follow `mtllib`. */
void xr_mtl_load(xr_mtl_library *library, const char *names, xr_place place);

void xr_mtl_parse(xr_mtl_library *library, const xr_source *source);

/* A plain white material if the library has none of that name. */
xr_model_material *xr_mtl_material(const xr_mtl_library *library, const char *name, xr_place used_at);

/* build.c */

/* One vertex of the result. Indices count from 1, and 0 is absent. */
typedef struct xr_obj_vertex {
    uint32_t position, uv;
    uint32_t normal; /* An index; or, where the file gives none, its face's smoothing group. */
    uint32_t submesh;
} xr_obj_vertex;

/* Smoothing groups are above every index. The faces of one group share a calculated normal at each position.
 */
enum {
    XR_OBJ_FIRST_SMOOTHING = 1 << 30,
    XR_OBJ_BY_ANGLE = XR_OBJ_FIRST_SMOOTHING + 1, /* For faces that come before any `s`. */
};

/* Distinct vertices, numbered in order of arrival. All zeros is empty. */
typedef struct xr_obj_vertex_set {
    XR_LIST(xr_obj_vertex) vertices;
    XR_LIST(uint32_t) slots; /* A hash table of vertex numbers plus 1. */
} xr_obj_vertex_set;

/* Adds the vertex if it is new. */
uint32_t xr_obj_vertex_number(xr_task *task, xr_obj_vertex_set *set, xr_obj_vertex vertex);

/* A material has one of these for each topology. */
typedef struct xr_obj_submesh {
    const char *name;
    xrast_topology topology;
    xr_place used_at;
    uint32_t number; /* From 1, in the order of their first faces; 0 until then. */
    xr_part_ranges ranges;
    size_t index_count;
    XR_LIST(uint32_t) vertices, indices; /* Left for build.c to fill. */
} xr_obj_submesh;

/* Already mirrored into Unity's space, though not yet wound its way. A face is a polygon, a chain of lines or
 * a set of points, as its submesh says. */
typedef struct xr_obj {
    xr_model_reader *reader;
    xr_task *scratch; /* Holds all of it but the parts and the ranges. */
    XR_LIST(xr_vec3) positions;
    XR_LIST(float) uvs, normals, colors; /* 2, 3 and 4 each. Colours may stop short of the last position. */
    xr_obj_vertex_set set;
    bool has_angle_smoothing;         /* Some vertex is XR_OBJ_BY_ANGLE. */
    XR_LIST(uint32_t) corners;        /* Vertex numbers, face after face. */
    XR_LIST(uint32_t) sizes, offsets; /* By face: how many corners it has, and where it is in the source. */
    XR_LIST(xr_obj_submesh *) submeshes;
    XR_LIST(xr_named_part) parts;
    xr_mtl_library library;
} xr_obj;

xr_model *xr_obj_build(xr_obj *obj);

#endif

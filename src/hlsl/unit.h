/* What all the stages of the compiler share: names, limits and the placing of errors. */
#ifndef XR_HLSL_UNIT_H
#define XR_HLSL_UNIT_H

#include "base/map.h"
#include "hlsl/preprocess/token.h"

/* docs/limits.md lists these. */
enum {
    XR_HLSL_MAX_FILE_SIZE = 16 << 20,
    XR_HLSL_MAX_INCLUDES = 4096,
    XR_HLSL_MAX_TOKENS = 1 << 20,
    XR_HLSL_MAX_NESTING = 128, /* of includes, macro arguments, brackets and statements */
    XR_HLSL_MAX_TREE_DEPTH = 512,
    XR_HLSL_MAX_INLINED_DEPTH = 1024,
    XR_HLSL_MAX_TYPE_DEPTH = 32,
    XR_HLSL_MAX_TYPE_SIZE = 1 << 16,
    XR_HLSL_MAX_FIELDS = 256, /* members of a struct; parameters of a function or a macro */
    XR_HLSL_MAX_WORK = 1 << 26,
};

struct xr_hlsl_unit {
    xr_task *task;
    XR_LIST(xr_name *) spellings; /* Every name, in the order met. */
    xr_name **buckets;            /* The same, as a hash table. */
    size_t bucket_count;
    xr_name *characters[128];                     /* The names of one character, which need no hashing. */
    const struct xr_type *numeric_types[7][6][4]; /* By scalar, shape and columns. */
    xr_hlsl_directives directives;
    xr_tokens tokens;
    XR_LIST(struct xr_variable *) globals;
    XR_LIST(const xr_token *) unknown_names; /* The first in each function that was spared. */
    bool alpha_to_mask, spares_uncalled;
    xr_place caller;            /* The user's line that led into the built-in function at hand. */
    struct xr_lowering *folder; /* Works out constant expressions; NULL until one needs it. */
    size_t work;
    uint32_t walks; /* Numbers each walk of the call graph. */
};

xr_hlsl_unit *xr_hlsl_unit_create(xr_task *task);

/* NULL if the unit has not met that spelling. */
xr_name *xr_hlsl_find_name(const xr_hlsl_unit *unit, const char *text, size_t length);

/* The unit's one name for that spelling, which is made if it is new. */
xr_name *xr_hlsl_intern(xr_hlsl_unit *unit, const char *text, size_t length);
xr_name *xr_hlsl_name(xr_hlsl_unit *unit, const char *text);

/* The token's place or, for built-in text, the user's line that led there. */
xr_place xr_hlsl_blame(const xr_hlsl_unit *unit, const xr_token *token);

_Noreturn void xr_hlsl_fail(xr_hlsl_unit *unit, const xr_token *token, const char *id, const char *format,
                            ...) XR_PRINTF(4, 5);

/* Adds a warning or a note, at the place that xr_hlsl_blame gives. */
void xr_hlsl_remark(xr_hlsl_unit *unit, const xr_token *token, xrast_severity severity, const char *id,
                    const char *message);

/* Adds a warning, unless the token is built-in text. */
void xr_hlsl_warn(xr_hlsl_unit *unit, const xr_token *token, const char *id, const char *message);

/* One budget bounds the time and memory of whatever a short text can multiply: macros, includes, inlining
 * and unrolling. A unit of work is a few nanoseconds, or four bytes. */
void xr_hlsl_spend(xr_hlsl_unit *unit, const xr_token *token, size_t work);

/* Counts one more level of recursion. The caller takes it off again. */
void xr_hlsl_descend(xr_hlsl_unit *unit, const xr_token *token, uint32_t *depth, uint32_t limit);

#endif

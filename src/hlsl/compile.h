/* The compiler, for callers that assemble a program's text from parts:
 *
 *     xr_hlsl_scan    the #pragmas, from which to choose keywords and entry points
 *     xr_hlsl_parse   preprocesses, parses and checks
 *     xr_hlsl_lower   writes the program
 *
 * The language is that of FXC, Microsoft's compiler for Direct3D 11, which Unity uses. The folders are the
 * steps: preprocess makes one array of tokens; parse makes a typed tree of them, and asks check for each
 * node; and lower turns that tree into scalar instructions. stage.c then joins the two entry functions.
 *
 * All but the program lives in the task's arena; a scratch task (task.h) gives it back early.
 *
 * Built-in text is text that the user did not write. Its function bodies are read only if something calls
 * them, the user may declare its names again, and its errors are placed at the user's line that led there.
 * Two intrinsics are meant for it. Each acts when lowering reaches it, at the user's calling line:
 *
 *     __note("id", "text");     adds a note
 *     __unsupported("text");    fails, with the id "unsupported"
 *
 * After "#pragma rewrite_call f first g", the tokens "f(first," become "g(" before macros are expanded. */
#ifndef XR_HLSL_COMPILE_H
#define XR_HLSL_COMPILE_H

#include <xrast/hlsl.h>

#include "base/source.h"

/* Bytes begin to end of a source. A span ends its last line, and #if may not reach from one to the next. */
typedef struct xr_hlsl_span {
    const xr_source *source;
    uint32_t begin, end;
    bool built_in;
    xr_place blame; /* For built-in text: the user's line to blame when no call leads to the error. */
} xr_hlsl_span;

typedef struct xr_hlsl_include {
    const xr_source *source; /* NULL if there is no such file. Equal paths mean the same file. */
    bool built_in;
} xr_hlsl_include;

/* Finds the file that `includer` names. `place` is the user's line that led here; the resolver may fail the
 * task there. It is asked at every #include, repeated ones too, so it should keep what it has read. */
typedef xr_hlsl_include xr_hlsl_resolver(xr_task *task, void *context, const char *name,
                                         const xr_source *includer, xr_place place);

/* Every resolver calls this before it reads a file. It fails unless the path ends as a shader's source does,
 * and still does once its links are followed: an error quotes the line at fault, so a stranger's shader could
 * otherwise show what is in any file. */
void xr_hlsl_require_source_file(xr_task *task, const char *path, xr_place wanted_at);

typedef struct xr_hlsl_input {
    const xr_hlsl_span *spans;
    size_t span_count;
    const xrast_define *defines;
    size_t define_count;
    xr_hlsl_resolver *resolve;
    void *resolver_context;
    bool alpha_to_mask; /* Discard the fragments whose alpha is below one half. */
    /* An unknown name in a function that nothing calls is only a warning: the built-in text may lack it. */
    bool spares_uncalled;
} xr_hlsl_input;

typedef struct xr_hlsl_word {
    const char *text;
    xr_place place;
} xr_hlsl_word;

/* "#pragma surface surf Lambert alpha:fade" has the name "surface" and three words: blanks and comments part
 * them, and macros are not expanded. */
typedef struct xr_hlsl_pragma {
    xr_hlsl_word name;
    const xr_hlsl_word *words;
    size_t word_count;
} xr_hlsl_pragma;

/* In the order met, leaving out what #if skips. */
typedef struct xr_hlsl_directives {
    XR_LIST(xr_hlsl_pragma) pragmas;
    XR_LIST(xr_hlsl_include) includes; /* each file once */
    size_t work;                       /* See xr_hlsl_work. */
} xr_hlsl_directives;

/* Follows the directives alone, which is several times quicker than parsing. #error and missing includes are
 * passed over, as the right keywords may yet remove them. */
xr_hlsl_directives xr_hlsl_scan(xr_task *task, const xr_hlsl_input *input);

typedef struct xr_hlsl_unit xr_hlsl_unit;

/* The task must outlive the unit: later calls allocate and fail through it. */
xr_hlsl_unit *xr_hlsl_parse(xr_task *task, const xr_hlsl_input *input);

typedef struct xr_hlsl_stage {
    xr_hlsl_unit *unit;
    xr_hlsl_word entry; /* A function's name, with the place to blame if there is none. */
} xr_hlsl_stage;

/* The stages may share a unit, and must share a task. The caller destroys the program. */
xrast_program *xr_hlsl_lower(xr_hlsl_stage vertex, xr_hlsl_stage fragment);

/* The cost so far, in units of a few nanoseconds or four bytes. That of one program is bounded, but a caller
 * that compiles many must bound their sum. */
size_t xr_hlsl_work(const xr_hlsl_unit *unit);

/* What a generator of code may ask about a unit. */

/* A member of a struct, or a parameter. */
typedef struct xr_hlsl_field {
    const char *name;
    const char *type;     /* With typedefs resolved: "float3", "half4" (also for fixed4), "Input". */
    uint32_t components;  /* The scalars in it. */
    const char *semantic; /* In capitals, with any index: "COLOR0". NULL if it has none. */
    xr_place place;
} xr_hlsl_field;

typedef struct xr_hlsl_fields {
    const xr_hlsl_field *items;
    size_t count;
} xr_hlsl_fields;

/* False if no struct has that name. */
bool xr_hlsl_describe_struct(xr_hlsl_unit *unit, const char *name, xr_hlsl_fields *members);

/* Overloads count from 0, the last declared first. False past the last. */
bool xr_hlsl_describe_function(xr_hlsl_unit *unit, const char *name, size_t overload,
                               xr_hlsl_fields *parameters);

/* Whether any overload of the function, or anything it calls, writes all or part of a struct member of that
 * name, by assignment or as an out argument. */
bool xr_hlsl_assigns_member(xr_hlsl_unit *unit, const char *function, const char *member);

/* Whether the name is declared outside any function: as a variable, a function or a type. */
bool xr_hlsl_declares(xr_hlsl_unit *unit, const char *name);

#endif

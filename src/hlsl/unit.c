#include "hlsl/unit.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"

enum { MESSAGE_SIZE = 1024, REMARK_WORK = 512 };

xr_hlsl_unit *xr_hlsl_unit_create(xr_task *task)
{
    xr_hlsl_unit *unit = XR_NEW(task, xr_hlsl_unit);
    unit->task = task;
    xr_hlsl_add_keywords(unit);
    return unit;
}

static xr_place own_place(const xr_token *token)
{
    return (xr_place){token->origin->source, token->offset};
}

xr_place xr_hlsl_blame(const xr_hlsl_unit *unit, const xr_token *token)
{
    if (token->origin->built_in && unit->caller.source) {
        return unit->caller;
    }
    return token->origin->built_in && token->origin->blame.source ? token->origin->blame : own_place(token);
}

void xr_hlsl_fail(xr_hlsl_unit *unit, const xr_token *token, const char *id, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    xr_place place = xr_hlsl_blame(unit, token);
    if (place.source == token->origin->source) {
        xr_fail(unit->task, place, id, "%s", message);
    }
    xr_fail(unit->task, place, id, "%s (in the built-in %s, line %u)", message,
            xr_path_name(token->origin->source->path), (unsigned)xr_place_line(own_place(token)));
}

void xr_hlsl_remark(xr_hlsl_unit *unit, const xr_token *token, xrast_severity severity, const char *id,
                    const char *message)
{
    xr_place place = xr_hlsl_blame(unit, token);
    /* Finding the column reads the line up to there. */
    size_t bytes_before = place.offset - place.source->line_starts[xr_place_line(place) - 1];
    xr_hlsl_spend(unit, token, REMARK_WORK + bytes_before / 4);
    xr_report(unit->task->diagnostics, severity, place, id, "%s", message);
}

void xr_hlsl_warn(xr_hlsl_unit *unit, const xr_token *token, const char *id, const char *message)
{
    if (!token->origin->built_in) {
        xr_hlsl_remark(unit, token, XRAST_SEVERITY_WARNING, id, message);
    }
}

const char *xr_hlsl_suggest(xr_hlsl_unit *unit, const char *word, const char *const *candidates, size_t count,
                            size_t stride)
{
    const char *nearest = count ? xr_nearest_word(word, candidates, count, stride) : NULL;
    return nearest ? xr_format(unit->task, "; did you mean '%s'?", nearest) : "";
}

void xr_hlsl_spend(xr_hlsl_unit *unit, const xr_token *token, size_t work)
{
    unit->work += work;
    if (unit->work > XR_HLSL_MAX_WORK) {
        xr_hlsl_fail(unit, token, "shader-too-large",
                     "the shader grows too large as its includes, macros, calls and loops are expanded");
    }
}

void xr_hlsl_descend(xr_hlsl_unit *unit, const xr_token *token, uint32_t *depth, uint32_t limit)
{
    if (++*depth > limit) {
        xr_hlsl_fail(unit, token, "nesting-too-deep", "this is nested more than %u levels deep",
                     (unsigned)limit);
    }
}

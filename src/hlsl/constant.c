#include "hlsl/constant.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static _Noreturn void fail_number(xr_hlsl_unit *unit, const xr_token *number)
{
    xr_hlsl_fail(unit, number, "bad-number", "'%s' is not a valid number", number->name->text);
}

static bool has_only(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

xr_literal xr_literal_read(xr_hlsl_unit *unit, const xr_token *number)
{
    const char *text = number->name->text;
    xr_hlsl_spend(unit, number, number->name->length);
    char *suffix;
    unsigned long long integer = strtoull(text, &suffix, 0);
    if (has_only(suffix, "uUlL")) {
        if (integer > UINT32_MAX) {
            xr_hlsl_fail(unit, number, "bad-number", "%s does not fit in 32 bits; write %s.0 for a float",
                         text, text);
        }
        /* A decimal number past INT32_MAX is still an int, and so negative once it is used. */
        bool is_unsigned = strpbrk(suffix, "uU") || (integer > INT32_MAX && text[0] == '0');
        return (xr_literal){is_unsigned ? XR_SCALAR_UINT : XR_SCALAR_INT, (double)integer};
    }
    double value = 0;
    const char *rest = text + xr_parse_number(text, &value);
    if (strlen(rest) > 1 || !has_only(rest, "fFhHlL")) {
        fail_number(unit, number);
    }
    const xr_scalar written = strpbrk(rest, "hH")   ? XR_SCALAR_HALF
                              : strpbrk(rest, "lL") ? XR_SCALAR_DOUBLE
                                                    : XR_SCALAR_FLOAT;
    return (xr_literal){*rest ? written : XR_SCALAR_LITERAL, value};
}

int xr_operator_precedence(xr_token_kind kind)
{
    static const uint8_t precedence[XR_TOKEN_IDENTIFIER] = {
        [XR_TOKEN_OR] = 1,
        [XR_TOKEN_AND] = 2,
        ['|'] = 3,
        ['^'] = 4,
        ['&'] = 5,
        [XR_TOKEN_EQUAL] = 6,
        [XR_TOKEN_NOT_EQUAL] = 6,
        ['<'] = 7,
        ['>'] = 7,
        [XR_TOKEN_LESS_EQUAL] = 7,
        [XR_TOKEN_GREATER_EQUAL] = 7,
        [XR_TOKEN_SHIFT_LEFT] = 8,
        [XR_TOKEN_SHIFT_RIGHT] = 8,
        ['+'] = 9,
        ['-'] = 9,
        ['*'] = 10,
        ['/'] = 10,
        ['%'] = 10,
    };
    return kind < XR_TOKEN_IDENTIFIER ? precedence[kind] : 0;
}

/* Classes of character for the lexers. Unlike those of <ctype.h>, they do not depend on the locale. */
#ifndef XR_BASE_ASCII_H
#define XR_BASE_ASCII_H

#include <stdbool.h>

static inline bool xr_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* As in names, an underscore counts. */
static inline bool xr_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool xr_is_letter_or_digit(char c)
{
    return xr_is_letter(c) || xr_is_digit(c);
}

static inline bool xr_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

#endif

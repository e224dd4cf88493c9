/* UTF-8, in text that may hold any bytes. */
#ifndef XR_BASE_UTF8_H
#define XR_BASE_UTF8_H

#include <xrast/base.h>

#define XR_REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static inline bool xr_utf8_continues(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* The length of the character at the start of 0-terminated text, or 0 if it is not valid. */
size_t xr_utf8_decode(const char *text, uint32_t *code);

/* Writes the 1 to 4 bytes of a character, and returns their count. */
size_t xr_utf8_encode(uint32_t code, char *out);

/* Characters in the first `size` bytes of 0-terminated text. Each invalid byte counts as one. */
size_t xr_utf8_count(const char *text, size_t size);

#endif

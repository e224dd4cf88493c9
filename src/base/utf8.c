/* Decoding and encoding UTF-8. */
#include "base/utf8.h"

/* The first byte gives the length and the top bits, and each later one six bits more. A longer form than the
 * code needs is invalid. */
size_t xr_utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    *code = lead;
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC0 || lead > 0xF4) {
        return 0;
    }
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!xr_utf8_continues(text[i])) {
            return 0;
        }
        *code = *code << 6 | ((uint8_t)text[i] & 0x3FU);
    }
    /* UTF-16 uses these codes in pairs, and they are no characters themselves. */
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* The first byte of a longer form starts with as many ones as there are bytes. The others start with 10. */
size_t xr_utf8_encode(uint32_t code, char *out)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t *bytes = (uint8_t *)out;
    bytes[0] = (uint8_t)(leads[trailing] | code >> 6 * trailing);
    for (int i = 1; i <= trailing; i++) {
        bytes[i] = (uint8_t)(0x80 | (code >> 6 * (trailing - i) & 0x3F));
    }
    return 1 + (size_t)trailing;
}

size_t xr_utf8_count(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < size; count++) {
        uint32_t code;
        const size_t length = xr_utf8_decode(text + at, &code);
        at += length ? length : 1;
    }
    return count;
}

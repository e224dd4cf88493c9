/* Columns of numbers as compact text. embedded/recording.js reads them back. */
#ifndef XR_TOOLS_REPORT_PACK_H
#define XR_TOOLS_REPORT_PACK_H

#include "base/text.h"

/* What is taken from each number before it is compressed. Fragments come in quads, so four back is the same
 * corner of the last quad. */
typedef enum xr_guess {
    XR_GUESS_BYTES, /* the last number, byte by byte */
    XR_GUESS_QUAD,  /* the number four back */
    XR_GUESS_SLOPE, /* the line through the numbers four and eight back */
} xr_guess;

/* Adds a JSON string: base64 of a zlib stream of what is left of each number, all the low bytes first. */
void xr_pack(xr_task *task, xr_text *text, const uint32_t *numbers, size_t count, xr_guess guess);

#endif

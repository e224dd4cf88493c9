/* Tracing a fragment costs a hundred times as much as drawing it, and at most pixels there is nothing to
 * find. So check first asks where draws are, by drawing them at full speed into a stencil buffer of its own.
 */
#ifndef XR_TOOLS_CHECK_COVERAGE_H
#define XR_TOOLS_CHECK_COVERAGE_H

#include "tools/check/checker.h"

/* Starts with no marks, for the checker's target. */
void xr_coverage_begin(xr_checker *checker);

/* Sets these bits wherever a draw of the replay has a fragment that its shader does not discard. */
void xr_coverage_add(const xr_checker *checker, const xr_replay *replay, const xr_action *draw, uint8_t bits);

/* For each pixel, the bits of all its samples. The caller may change them, until the next xr_coverage_begin.
 */
uint8_t *xr_coverage_read(const xr_checker *checker);

/* An ordinary opaque surface, the sky or an effect, in which no rule takes an interest by itself. */
bool xr_is_plain(const xr_checker *checker, const xr_action *draw);

/* A byte for each pixel, which is 0 where there are only plain draws and the nearest surface has no other
 * close behind it. It lasts until the next xr_coverage_begin. NULL if every pixel must be looked at. */
uint8_t *xr_find_eventful_pixels(xr_checker *checker);

/* Gives each draw's `counted_in` tally the pixels that the draw covers, and forgets those tallies. */
void xr_blame_coverage(xr_checker *checker);

#endif

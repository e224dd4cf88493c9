/* What every other header needs: the version, linkage, and the conventions of the library.
 *
 * - A call that can fail returns false or NULL, and adds the reason to its last argument, a list of
 *   diagnostics (diagnostics.h). That list may be NULL.
 * - Each xrast_X_create or xrast_X_load has an xrast_X_destroy, which accepts NULL.
 * - Start a description from its xrast_X_default(), then set what you need. Later versions add fields and
 *   enumerators at the end only, with defaults that keep today's behaviour.
 * - The library has no global state but its allocator. Threads may share an object that none of them changes.
 * - Pixel (0, 0) is the top left, and images are in row order from the top. */
#ifndef XRAST_BASE_H
#define XRAST_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define XRAST_VERSION "0.2.0"

/* Rises whenever a rule that decides an output byte changes; see docs/arithmetic.md. */
#define XRAST_ARITHMETIC_VERSION 2

/* The longest side of a target, a viewport, a texture or an image. */
#define XRAST_MAX_SIDE 16384

/* Windows exports a DLL's functions by a list instead, so that one header serves it and the static library.
 */
#ifdef _WIN32
#define XRAST_API
#else
#define XRAST_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define XRAST_BEGIN_DECLS extern "C" {
#define XRAST_END_DECLS }
#else
#define XRAST_BEGIN_DECLS
#define XRAST_END_DECLS
#endif

XRAST_BEGIN_DECLS

/* Pixels from (x, y), the top left, up to but not including (x + width, y + height). */
typedef struct xrast_rect {
    int32_t x, y, width, height;
} xrast_rect;

/* XRAST_VERSION of the library that is linked. */
XRAST_API const char *xrast_version(void);

/* Where the library gets its memory. Both functions may be called from several threads at once. */
typedef struct xrast_allocator {
    /* As realloc: `memory` is NULL for a new block, and NULL says that there is no room. `size` is never 0.
     */
    void *(*reallocate)(void *user, void *memory, size_t size);
    /* As free, but `memory` is never NULL. */
    void (*release)(void *user, void *memory);
    void *user;
} xrast_allocator;

/* Copies the allocator, for the whole process; NULL goes back to libc's. Call it while none of the library's
 * objects exists. Results that you are told to release with free still come from malloc. */
XRAST_API void xrast_set_allocator(const xrast_allocator *allocator);

XRAST_END_DECLS

#endif

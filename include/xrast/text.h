/* Two things that a front end needs in order to speak as the library does. */
#ifndef XRAST_TEXT_H
#define XRAST_TEXT_H

#include <xrast/base.h>

XRAST_BEGIN_DECLS

/* The candidate that `word` most likely misspells, or NULL if none is near. */
XRAST_API const char *xrast_nearest_word(const char *word, const char *const *candidates, size_t count);

/* The text as a JSON string, with its quotes; invalid UTF-8 becomes U+FFFD. The caller frees it; NULL if
 * memory runs out. */
XRAST_API char *xrast_json_quote(const char *text);

XRAST_END_DECLS

#endif

/* The names of output files. A pattern such as frame_%04d.png is the user's, so it is never a printf format.
 */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include <xrast/diagnostics.h>

/* Whether the name holds %d, or %Nd with a width of up to three digits. False for NULL. */
bool cli_is_frame_pattern(const char *name);

/* In a pattern, each of those becomes the number padded with zeros, and %% becomes %. Any other name is
 * copied as it is. The caller frees the result. */
char *cli_frame_name(const char *pattern, int32_t frame, xrast_diagnostics *diagnostics);

/* The caller frees it. */
char *cli_join_path(const char *folder, const char *name, xrast_diagnostics *diagnostics);

#endif

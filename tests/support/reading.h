/* What the fuzz targets of the JSON and model readers share. */
#ifndef XR_TESTS_READING_H
#define XR_TESTS_READING_H

#include "assets/model/model.h"

/* Gives `read` the bytes as a file of that name, in a folder that does not exist. A .glb or .fbx is binary.
 * Aborts if it fails with no diagnostic. */
void read_as_file(const char *name, const uint8_t *data, size_t size,
                  void (*read)(xr_task *task, const xr_source *source));

/* Reads the model and poses it, and aborts if an index is out of range. */
void exercise_model(xr_task *task, const xr_source *source);

#endif

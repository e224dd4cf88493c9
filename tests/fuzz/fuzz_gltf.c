/* Reads any bytes as glTF or GLB, and poses the model. */
#include "fuzz/fuzz.h"
#include "support/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_file("input.glb", data, size, exercise_model);
    return 0;
}

/* Reads any bytes as FBX, binary or text, and poses the model. */
#include "fuzz/fuzz.h"
#include "support/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_file("input.fbx", data, size, exercise_model);
    return 0;
}

/* Reads any bytes as an OBJ file. */
#include "fuzz/fuzz.h"
#include "support/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_file("input.obj", data, size, exercise_model);
    return 0;
}

/* The content chooses the reader, so it is the inputs that keep this target on TIFF. */
#include "fuzz/fuzz.h"
#include "support/images.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_image_input(data, size);
    return 0;
}

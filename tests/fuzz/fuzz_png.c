/* Reads any bytes as an image, starting from PNG files. */
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "fuzz/fuzz.h"
#include "support/images.h"

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12 };

/* Otherwise hardly any changed input would get past the first checksum. */
static void mend_chunk_checksums(uint8_t *file, size_t size)
{
    for (size_t offset = SIGNATURE_SIZE; offset + CHUNK_OVERHEAD <= size;) {
        size_t length = xr_load_big32(file + offset);
        if (length > size - offset - CHUNK_OVERHEAD) {
            return;
        }
        put_big32(file + offset + 8 + length, plain_crc32(file + offset + 4, 4 + length));
        offset += CHUNK_OVERHEAD + length;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) {
        uint8_t *file = memcpy(malloc(size), data, size);
        mend_chunk_checksums(file, size);
        check_image_input(file, size);
        free(file);
    }
    return 0;
}

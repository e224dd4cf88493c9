/* Each fuzz_NAME.c defines this. `make fuzz` links it with libFuzzer; `make test` links it with replay.c,
 * which feeds it the files in inputs/NAME. It returns 0, and aborts if it sees a wrong result. */
#ifndef XR_TESTS_FUZZ_H
#define XR_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif

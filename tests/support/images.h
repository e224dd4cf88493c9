/* Helpers for testing the image readers and writer. */
#ifndef XR_TESTS_IMAGES_H
#define XR_TESTS_IMAGES_H

#include <xrast/image.h>

/* The next of a fixed sequence of numbers. */
uint32_t next_image_random(uint32_t *seed);

/* Decodes a copy that is exactly as long as the bytes, so that the sanitizer sees a read past their end. */
xrast_image *decode_exact_copy(const void *bytes, size_t size, xrast_diagnostics *diagnostics);

/* The test fails, with the diagnostic, if the bytes are refused. */
xrast_image *assert_image_decodes(const void *bytes, size_t size);

/* The bytes must be refused with this id, and a message that contains `part`. */
void assert_image_refused(const void *bytes, size_t size, const char *id, const char *part);

/* Every prefix that lacks more than `optional_tail` bytes must be refused. With random bits flipped, the file
 * must be decoded or refused with a reason. */
void assert_survives_damage(const uint8_t *bytes, size_t size, size_t optional_tail);

/* The file must fit. Returns its size. */
size_t read_image_file(const char *path, uint8_t *bytes, size_t capacity);

/* For the fuzzers. Aborts unless the bytes are refused with a reason, or give a sound image that comes back
 * unchanged from the PNG writer. */
void check_image_input(const uint8_t *bytes, size_t size);

/* A bit at a time, as the PNG specification defines it. */
uint32_t plain_crc32(const uint8_t *bytes, size_t size);
void put_big32(uint8_t *bytes, size_t value);

#endif

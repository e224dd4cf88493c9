/* libjpeg-turbo wrote each NAME.jpg in files/ from a generated pattern; NAME.png is what it decodes them to.
 */
#include <stdio.h>
#include <string.h>

#include "base/task.h"
#include "support/images.h"
#include "support/suite.h"

const char suite_name[] = "reading JPEG";

static const char *const names[] = {
    "444",  "420", "422-restarts", "440-scan-each", "411", "progressive", "progressive-restarts",
    "grey", "rgb", "cmyk",         "ycck"};

typedef struct fixture {
    uint8_t bytes[8192];
    size_t size;
} fixture;

static fixture read_fixture(const char *name, const char *extension)
{
    char path[100];
    snprintf(path, sizeof path, "tests/assets/image/files/%s.%s", name, extension);
    fixture file;
    file.size = read_image_file(path, file.bytes, sizeof file.bytes);
    return file;
}

static size_t find_marker(const fixture *file, uint8_t marker)
{
    const uint8_t *found = memmem(file->bytes, file->size, (const uint8_t[]){0xFF, marker}, 2);
    ck_assert_ptr_nonnull(found);
    return (size_t)(found - file->bytes);
}

static void insert(fixture *file, size_t offset, const void *bytes, size_t size)
{
    memmove(file->bytes + offset + size, file->bytes + offset, file->size - offset);
    memcpy(file->bytes + offset, bytes, size);
    file->size += size;
}

static void assert_matches_libjpeg(const fixture *file, const char *name)
{
    fixture reference = read_fixture(name, "png");
    xrast_image *expected = assert_image_decodes(reference.bytes, reference.size);
    xrast_image *actual = assert_image_decodes(file->bytes, file->size);
    ck_assert(!xrast_image_has_alpha(actual));
    xrast_comparison_desc desc = xrast_comparison_desc_default();
    desc.width = xrast_image_width(expected);
    desc.height = xrast_image_height(expected);
    ck_assert(xrast_image_width(actual) == desc.width && xrast_image_height(actual) == desc.height);
    desc.expected = xrast_image_pixels(expected);
    desc.actual = xrast_image_pixels(actual);
    xrast_difference difference = xrast_compare_pixels(&desc);
    ck_assert_uint_le(difference.largest, 2);
    ck_assert_uint_le(difference.pixel_count, 20);
    xrast_image_destroy(expected);
    xrast_image_destroy(actual);
}

START_TEST(agrees_with_libjpeg)
{
    fixture file = read_fixture(names[_i], "jpg");
    assert_matches_libjpeg(&file, names[_i]);
}
END_TEST

static const char *const damaged[] = {"422-restarts", "440-scan-each", "progressive", "ycck"};

START_TEST(damage_is_survived)
{
    fixture file = read_fixture(damaged[_i], "jpg");
    assert_survives_damage(file.bytes, file.size, 2);
}
END_TEST

START_TEST(padding_thumbnails_and_a_missing_end_change_nothing)
{
    fixture file = read_fixture("422-restarts", "jpg");
    insert(&file, find_marker(&file, 0xD0), "\xFF\xFF", 2);
    insert(&file, find_marker(&file, 0xC0), "\0\0\xFF", 3);
    insert(&file, 2, "\xFF\xE1\0\x08\xFF\xD8\xFF\xC0\xFF\xD9", 10);
    file.size -= 2;
    assert_matches_libjpeg(&file, "422-restarts");
}
END_TEST

START_TEST(rgb_is_known_by_its_names_alone)
{
    fixture file = read_fixture("rgb", "jpg");
    file.bytes[find_marker(&file, 0xEE) + 1] = 0xFE;
    assert_matches_libjpeg(&file, "rgb");
}
END_TEST

/* One byte is changed, `offset` bytes from the start of the first such marker. */
static const struct {
    const char *name;
    uint8_t marker, offset, value;
    const char *id, *message;
} faults[] = {
    {"444", 0xC0, 1, 0xC3, "unsupported-image", "lossless"},
    {"444", 0xC0, 1, 0xC5, "unsupported-image", "hierarchical"},
    {"444", 0xC0, 1, 0xC9, "unsupported-image", "arithmetic"},
    {"444", 0xC0, 4, 12, "unsupported-image", "12 bits"},
    {"444", 0xC0, 6, 0, "unsupported-image", "DNL"},
    {"444", 0xC0, 9, 2, "unsupported-image", "components"},
    {"444", 0xC0, 5, 0x40, "image-too-large", "21x16403"},
    {"444", 0xC0, 3, 9, "bad-image", "too short"},
    {"444", 0xC0, 11, 0x05, "bad-image", "component is invalid"},
    {"444", 0xC0, 12, 3, "bad-image", "quantization table is missing"},
    {"444", 0xC0, 1, 0xD9, "bad-image", "no pixel data"},
    {"444", 0xC0, 1, 0xFE, "bad-image", "component that the image lacks"},
    {"444", 0xC4, 1, 0xC0, "bad-image", "two frame headers"},
    {"444", 0xC4, 1, 0xFE, "bad-image", "lacks its Huffman table"},
    {"444", 0xC4, 5, 3, "bad-image", "Huffman table is invalid"},
    {"444", 0xDA, 7, 1, "bad-image", "component that the image lacks"},
    {"422-restarts", 0xD1, 1, 0xD2, "bad-image", "restart marker"},
    {"progressive", 0xDA, 12, 5, "bad-image", "progressive scan"},
};

START_TEST(a_fault_is_named)
{
    fixture file = read_fixture(faults[_i].name, "jpg");
    file.bytes[find_marker(&file, faults[_i].marker) + faults[_i].offset] = faults[_i].value;
    assert_image_refused(file.bytes, file.size, faults[_i].id, faults[_i].message);
}
END_TEST

START_TEST(a_small_file_cannot_demand_much)
{
    fixture file = read_fixture("progressive", "jpg");
    size_t start = find_marker(&file, 0xDA);
    size_t size =
        (size_t)((uint8_t *)memmem(file.bytes + start, file.size - start, "\xFF\xC4", 2) - file.bytes) -
        start;
    const fixture original = file;
    for (int i = 0; i < 64; i++) {
        insert(&file, start, original.bytes + start, size);
    }
    assert_image_refused(file.bytes, file.size, "image-too-large", "64 scans");
    put_big32(file.bytes + find_marker(&file, 0xC2) + 5, 8192 << 16 | 8192);
    assert_image_refused(file.bytes, file.size, "bad-image", "too little data");
}
END_TEST

START_TEST(a_component_cannot_be_scanned_over_and_over)
{
    const fixture original = read_fixture("grey", "jpg");
    fixture file = original;
    size_t start = find_marker(&file, 0xDA);
    for (int i = 0; i < 8; i++) {
        insert(&file, start, original.bytes + start, original.size - 2 - start);
    }
    assert_image_refused(file.bytes, file.size, "image-too-large", "8 times");
}
END_TEST

/* One grey block. Its DC code is a 1 and then zeros, of each length in turn, and announces four bits: 1000.
 * The block's mean is then 128 + 8 * 16 / 8, with a quantizer of 16. */
START_TEST(reads_huffman_codes_of_every_length)
{
    static const uint8_t quantizer[69] = {0xFF, 0xDB, 0, 67, 0, 16};
    uint8_t dc_code[23] = {0xFF, 0xC4, 0, 21, 0x00, 1, [21] = 0, 4};
    dc_code[4 + _i] = 1;
    static const uint8_t ac_code[22] = {0xFF, 0xC4, 0, 20, 0x10, 1};
    static const uint8_t start[] = {0xFF, 0xD8, 0xFF, 0xC0, 0, 11, 8, 0, 1, 0, 1, 1, 1, 0x11, 0};
    uint8_t scan[14] = {0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 63, 0};
    put_big32(scan + 10, 0x80000000U | 0x80000000U >> _i);
    fixture file = {.size = 0};
    insert(&file, file.size, start, sizeof start);
    insert(&file, file.size, quantizer, sizeof quantizer);
    insert(&file, file.size, dc_code, sizeof dc_code);
    insert(&file, file.size, ac_code, sizeof ac_code);
    insert(&file, file.size, scan, sizeof scan);
    xrast_image *image = assert_image_decodes(file.bytes, file.size);
    ck_assert_int_eq(xrast_image_pixels(image)[0], 144);
    xrast_image_destroy(image);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, agrees_with_libjpeg, 0, XR_COUNT(names));
    tcase_add_loop_test(tests, damage_is_survived, 0, XR_COUNT(damaged));
    tcase_add_test(tests, padding_thumbnails_and_a_missing_end_change_nothing);
    tcase_add_test(tests, rgb_is_known_by_its_names_alone);
    tcase_add_loop_test(tests, a_fault_is_named, 0, XR_COUNT(faults));
    tcase_add_test(tests, a_small_file_cannot_demand_much);
    tcase_add_test(tests, a_component_cannot_be_scanned_over_and_over);
    tcase_add_loop_test(tests, reads_huffman_codes_of_every_length, 2, 17);
}

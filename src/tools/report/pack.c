#include "tools/report/pack.h"

#include "base/zlib/deflate.h"

static uint32_t back(const uint32_t *numbers, size_t index, size_t steps)
{
    return index >= steps ? numbers[index - steps] : 0;
}

static uint32_t remainder_of(const uint32_t *numbers, size_t index, xr_guess guess)
{
    uint32_t left = 0;
    if (guess == XR_GUESS_BYTES) {
        for (int shift = 0; shift < 32; shift += 8) {
            left |= (((numbers[index] >> shift) - (back(numbers, index, 1) >> shift)) & 0xFFU) << shift;
        }
        return left;
    }
    left = numbers[index] - back(numbers, index, 4);
    left -= guess == XR_GUESS_SLOPE ? back(numbers, index, 4) - back(numbers, index, 8) : 0;
    /* The sign goes to the lowest bit, so that a small negative number has no high bytes. */
    return left << 1 ^ (0U - (left >> 31));
}

static void add_base64(xr_task *task, xr_text *text, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    enum { PADDING = 64 };
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        char four[4];
        for (size_t k = 0; k < 3; k++) {
            group = group << 8 | (i + k < size ? bytes[i + k] : 0U);
        }
        for (size_t k = 0; k < 4; k++) {
            four[k] = digits[i + k <= size ? group >> (18 - 6 * k) & 63 : PADDING];
        }
        xr_text_add_bytes(task, text, four, sizeof four);
    }
}

static void release_pool(void *pool)
{
    xr_pool_destroy(pool);
}

void xr_pack(xr_task *task, xr_text *text, const uint32_t *numbers, size_t count, xr_guess guess)
{
    xr_task scratch = xr_task_scratch(task);
    uint8_t *planes = XR_NEW_ARRAY(&scratch, uint8_t, 4 * count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t left = remainder_of(numbers, i, guess);
        for (size_t plane = 0; plane < 4; plane++) {
            planes[plane * count + i] = (uint8_t)(left >> 8 * plane);
        }
    }
    xr_pool *pool = xr_adopt(&scratch, release_pool, xr_pool_create(1, task->diagnostics));
    size_t size = 0;
    const uint8_t *stream = xr_deflate(xr_deflater_create(&scratch, pool, 4 * count, 1), planes, &size);
    xr_text_add(task, text, "\"");
    add_base64(task, text, stream, size);
    xr_text_add(task, text, "\"");
    xr_arena_destroy(scratch.arena);
}

#include <fenv.h>
#include <stdalign.h>
#include <string.h>

#include "base/text.h"
#include "support/faults.h"
#include "support/in_task.h"

const char suite_name[] = "base/task";

static bool all_bytes_are(const uint8_t *bytes, size_t size, uint8_t value)
{
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

TASK_TEST(allocations_are_zeroed_aligned_and_separate)
{
    static const size_t sizes[] = {0, 1, 15, 16, 17, 4095, 4096, 4097, 40000};
    uint8_t *made[100];
    for (size_t i = 0; i < XR_COUNT(made); i++) {
        const size_t size = sizes[i % XR_COUNT(sizes)];
        made[i] = xr_alloc(task, size, 1);
        ck_assert_uint_eq((uintptr_t)made[i] % alignof(max_align_t), 0);
        ck_assert(all_bytes_are(made[i], size, 0));
        memset(made[i], (int)i, size);
    }
    for (size_t i = 0; i < XR_COUNT(made); i++) {
        ck_assert(all_bytes_are(made[i], sizes[i % XR_COUNT(sizes)], (uint8_t)i));
    }
}

TASK_TEST(copies_bytes_or_nothing)
{
    ck_assert_mem_eq(xr_copy(task, "a\0b", 3), "a\0b", 3);
    ck_assert_ptr_nonnull(xr_copy(task, NULL, 0));
}

static void allocate_squared(xr_task *task, void *count)
{
    xr_alloc(task, *(size_t *)count, *(size_t *)count);
}

START_TEST(a_size_that_wraps_around_is_out_of_memory)
{
    size_t root = (size_t)1 << 4 * sizeof(size_t);
    assert_task_fails(allocate_squared, &root, "out-of-memory", "out of memory");
}
END_TEST

TASK_TEST(lists_keep_their_items_and_grow_with_zeros)
{
    XR_LIST(uint32_t) first = {0}, second = {0};
    for (uint32_t i = 0; i < 20000; i++) {
        XR_PUSH(task, first, i);
        XR_PUSH(task, second, ~i);
    }
    XR_RESERVE(task, first, 100000);
    uint32_t right = 0;
    for (uint32_t i = 0; i < first.count; i++) {
        right += first.items[i] == i && second.items[i] == ~i;
    }
    ck_assert_uint_eq(right, 20000);
    ck_assert(all_bytes_are((uint8_t *)&first.items[20000], 80000 * sizeof(uint32_t), 0));
}

static void append_a(void *log)
{
    strncat(log, "a", 2);
}

static void append_b(void *log)
{
    strncat(log, "b", 2);
}

static void defer_both_and_fail(xr_task *task, void *log)
{
    xr_defer(task, append_a, log);
    xr_task scratch = xr_task_scratch(task);
    xr_defer(&scratch, append_b, log);
    xr_fail(&scratch, XR_NOWHERE, "broken", "part %d", 7);
}

START_TEST(a_failure_releases_everything_newest_first)
{
    char log[8] = "";
    assert_task_fails(defer_both_and_fail, log, "broken", "xrast: error: part 7 [broken]\n");
    ck_assert_str_eq(log, "ba");
}
END_TEST

static void destroy_scratch_early(xr_task *task, void *log)
{
    xr_task scratch = xr_task_scratch(task);
    xr_defer(&scratch, append_a, log);
    xr_defer(task, append_b, log);
    xr_arena_destroy(scratch.arena);
}

START_TEST(a_scratch_arena_is_destroyed_once)
{
    char log[8] = "";
    assert_task_succeeds(destroy_scratch_early, log);
    ck_assert_str_eq(log, "ab");
}
END_TEST

static void fail_at_once(xr_task *task, void *id)
{
    xr_fail(task, XR_NOWHERE, id, "failed");
}

static void survive_an_inner_failure(xr_task *task, void *data)
{
    (void)data;
    ck_assert(!xr_task_run(task->arena, NULL, fail_at_once, (char[]){"inner"}));
    xr_fail(task, XR_NOWHERE, "outer", "went on");
}

START_TEST(tasks_nest)
{
    assert_task_fails(survive_an_inner_failure, NULL, "outer", "went on");
}
END_TEST

static void note_rounding_and_leave(xr_task *task, void *mode)
{
    *(int *)mode = fegetround();
    xr_abandon(task);
}

START_TEST(the_body_rounds_to_nearest_and_the_caller_keeps_its_mode)
{
    int inside = -1;
    fesetround(FE_UPWARD);
    const bool done = attempt_task(&(task_call){note_rounding_and_leave, &inside}, NULL);
    const int after = fegetround();
    fesetround(FE_TONEAREST);
    ck_assert(!done);
    ck_assert_int_eq(inside, FE_TONEAREST);
    ck_assert_int_eq(after, FE_UPWARD);
}
END_TEST

static void give_back(void *held)
{
    --*(int *)held;
}

static void use_every_allocator(xr_task *task, void *held)
{
    ++*(int *)held;
    xr_defer(task, give_back, held);
    xr_task scratch = xr_task_scratch(task);
    xr_text text = {0};
    for (int i = 0; i < 3000; i++) {
        xr_text_format(&scratch, &text, "%d ", i);
    }
    xr_copy(task, text.items, text.count);
}

START_TEST(each_allocation_may_fail)
{
    int held = 0;
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){use_every_allocator, &held}), 7);
    ck_assert_int_eq(held, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, allocations_are_zeroed_aligned_and_separate);
    tcase_add_test(tests, copies_bytes_or_nothing);
    tcase_add_test(tests, a_size_that_wraps_around_is_out_of_memory);
    tcase_add_test(tests, lists_keep_their_items_and_grow_with_zeros);
    tcase_add_test(tests, a_failure_releases_everything_newest_first);
    tcase_add_test(tests, a_scratch_arena_is_destroyed_once);
    tcase_add_test(tests, tasks_nest);
    tcase_add_test(tests, the_body_rounds_to_nearest_and_the_caller_keeps_its_mode);
    tcase_add_test(tests, each_allocation_may_fail);
}

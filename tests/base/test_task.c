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

static int falling(const void *a, const void *b)
{
    return XR_ORDER(*(const uint32_t *)b, *(const uint32_t *)a);
}

/* Empty, small enough to share a block, and large enough to grow in one of its own. */
static const uint32_t COPIED_COUNTS[] = {0, 3, 5000};

TASK_TEST(a_copied_list_grows_and_sorts_apart_from_the_first)
{
    const uint32_t count = COPIED_COUNTS[_i];
    XR_LIST(uint32_t) first = {0}, second;
    for (uint32_t i = 0; i < count; i++) {
        XR_PUSH(task, first, i);
    }
    second = first;
    XR_COPY_LIST(task, second);
    XR_PUSH(task, second, UINT32_MAX);
    XR_SORT(second, falling);
    bool right = second.items[0] == UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        right = right && first.items[i] == i && second.items[count - i] == i;
    }
    ck_assert(right);
}

static void *make_unless_named(xr_task *task, void *id)
{
    xr_abandon_unless(task, !id || XR_REFUSE(task->diagnostics, id, "refused"));
    return task->arena;
}

TASK_TEST(an_object_is_made_whole_or_not_at_all)
{
    xrast_diagnostics *said = xr_make_diagnostics(task);
    xr_arena *made = xr_task_make(said, make_unless_named, NULL);
    ck_assert(made && xrast_diagnostics_count(said) == 0);
    xr_arena_destroy(made);
    ck_assert_ptr_null(xr_task_make(said, make_unless_named, (char[]){"unwanted"}));
    ck_assert_int_eq(xrast_diagnostics_find(said, "unwanted")->severity, XRAST_SEVERITY_ERROR);
}

static void warn_and_fail_if_named(xr_task *task, void *id)
{
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, XR_NOWHERE, "doubt", "warned");
    if (id) {
        fail_at_once(task, id);
    }
}

TASK_TEST(trying_gives_the_error_and_goes_on)
{
    xrast_diagnostics *said = xr_make_diagnostics(task);
    ck_assert_ptr_null(xr_task_try(task, said, warn_and_fail_if_named, NULL));
    const xrast_diagnostic *error = xr_task_try(task, said, warn_and_fail_if_named, (char[]){"broken"});
    ck_assert_str_eq(error->id, "broken");
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

static void try_to_allocate_too_much(xr_task *task, void *data)
{
    (void)data;
    xr_task_try(task, xr_make_diagnostics(task), allocate_squared, &(size_t){SIZE_MAX});
}

static void adopt_a_failed_allocation(xr_task *task, void *data)
{
    xr_adopt(task, free, xr_allocated(data, task->diagnostics));
}

START_TEST(running_out_of_memory_is_never_passed_over)
{
    assert_task_fails(try_to_allocate_too_much, NULL, "out-of-memory", "out of memory");
    assert_task_fails(adopt_a_failed_allocation, NULL, "out-of-memory", "out of memory");
}
END_TEST

TASK_TEST(a_task_can_allocate_in_another_arena)
{
    char log[8] = "";
    xr_arena *other = xr_task_scratch(task).arena;
    xr_task inside = xr_task_in(task, other);
    xr_defer(&inside, append_a, log);
    xr_arena_destroy(other);
    ck_assert_str_eq(log, "a");
}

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
    tcase_add_loop_test(tests, a_copied_list_grows_and_sorts_apart_from_the_first, 0,
                        XR_COUNT(COPIED_COUNTS));
    tcase_add_test(tests, an_object_is_made_whole_or_not_at_all);
    tcase_add_test(tests, trying_gives_the_error_and_goes_on);
    tcase_add_test(tests, running_out_of_memory_is_never_passed_over);
    tcase_add_test(tests, a_task_can_allocate_in_another_arena);
}

#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/task.h"
#include "support/faults.h"
#include "support/in_task.h"
#include "support/suite.h"

const char suite_name[] = "base/pool";

enum { MOST_WORKERS = 16, ROUNDS = 50, LONG_PAUSE_MICROSECONDS = 20000 };

static const uint32_t sizes[] = {1, 2, 3, MOST_WORKERS};

static void count_call(void *calls, uint32_t worker)
{
    ((int *)calls)[worker]++;
}

START_TEST(each_round_calls_each_worker_once)
{
    int calls[MOST_WORKERS] = {0};
    xr_pool *pool = xr_pool_create(sizes[_i], NULL);
    ck_assert_uint_eq(xr_pool_size(pool), sizes[_i]);
    for (int round = 1; round <= ROUNDS; round++) {
        xr_pool_run(pool, count_call, calls);
        for (uint32_t worker = 0; worker < MOST_WORKERS; worker++) {
            ck_assert_int_eq(calls[worker], worker < sizes[_i] ? round : 0);
        }
    }
    xr_pool_destroy(pool);
}
END_TEST

static void count_call_late(void *calls, uint32_t worker)
{
    usleep(worker * LONG_PAUSE_MICROSECONDS);
    count_call(calls, worker);
}

START_TEST(sleepers_are_woken)
{
    int calls[2] = {0};
    xr_pool *pool = xr_pool_create(2, NULL);
    usleep(LONG_PAUSE_MICROSECONDS);
    xr_pool_run(pool, count_call_late, calls);
    ck_assert_int_eq(calls[1], 1);
    xr_pool_destroy(pool);
}
END_TEST

typedef struct surroundings {
    int rounding;
    bool blocks_interrupt;
} surroundings;

static void note_surroundings(void *seen, uint32_t worker)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ((surroundings *)seen)[worker] = (surroundings){fegetround(), sigismember(&blocked, SIGINT) == 1};
}

START_TEST(threads_round_to_nearest_and_leave_signals_to_the_caller)
{
    surroundings seen[2];
    fesetround(FE_DOWNWARD);
    xr_pool *pool = xr_pool_create(2, NULL);
    fesetround(FE_TONEAREST);
    xr_pool_run(pool, note_surroundings, seen);
    xr_pool_destroy(pool);
    ck_assert_int_eq(seen[1].rounding, FE_TONEAREST);
    ck_assert(seen[1].blocks_interrupt);
    ck_assert(!seen[0].blocks_interrupt);
}
END_TEST

static bool run_a_round(void *calls, xrast_diagnostics *diagnostics)
{
    xr_pool *pool = xr_pool_create(4, diagnostics);
    const bool made = pool != NULL;
    if (made) {
        xr_pool_run(pool, count_call, calls);
    }
    xr_pool_destroy(pool);
    return made;
}

/* The faults leave no pool twice, then pools of one, two and three workers; the last attempt has all four. */
START_TEST(makes_do_with_the_threads_that_start)
{
    int calls[4] = {0};
    ck_assert_uint_eq(fail_each_allocation(run_a_round, calls), 5);
    ck_assert_mem_eq(calls, ((int[]){4, 3, 2, 1}), sizeof calls);
}
END_TEST

#ifdef __linux__
START_TEST(counts_only_the_cores_that_it_may_use)
{
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_uint_eq(xr_core_count(), 1);
    ck_assert_int_eq(sched_setaffinity(0, sizeof all, &all), 0);
}
END_TEST
#endif

enum { INDICES = 1000, LAST_WANTED = 10 };

static bool mark_index(void *marks, size_t index, uint32_t worker)
{
    ((int *)marks)[index] += worker < 3;
    return true;
}

static bool mark_until_told(void *marks, size_t index, uint32_t worker)
{
    return mark_index(marks, index, worker) && index != LAST_WANTED;
}

START_TEST(a_loop_takes_each_index_once_until_it_is_stopped)
{
    int marks[INDICES] = {0};
    xr_parallel_for(3, INDICES, mark_index, marks);
    xr_parallel_for(1, INDICES, mark_until_told, marks);
    for (size_t i = 0; i < INDICES; i++) {
        ck_assert_int_eq(marks[i], i <= LAST_WANTED ? 2 : 1);
    }
}
END_TEST

typedef struct tally {
    xr_monitor *monitor;
    int total;
} tally;

static void count_up(xr_task *task, void *data)
{
    (void)task;
    tally *shared = data;
    for (int i = 0; i < 1000; i++) {
        xr_monitor_lock(shared->monitor);
        shared->total++;
        xr_monitor_unlock(shared->monitor);
    }
}

static void count_in_three_jobs(xr_task *task, void *data)
{
    tally *shared = data;
    *shared = (tally){xr_make_monitor(task), 0};
    xr_jobs jobs = {0};
    for (int i = 0; i < 3; i++) {
        xr_jobs_add(task, &jobs, count_up, shared);
    }
    xr_jobs_run(task, &jobs, 3);
}

START_TEST(jobs_share_a_lock_that_goes_with_their_task)
{
    tally shared;
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){count_in_three_jobs, &shared}), 3);
    ck_assert_int_eq(shared.total, 3000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_round_calls_each_worker_once, 0, XR_COUNT(sizes));
    tcase_add_test(tests, sleepers_are_woken);
    tcase_add_test(tests, threads_round_to_nearest_and_leave_signals_to_the_caller);
    tcase_add_test(tests, makes_do_with_the_threads_that_start);
#ifdef __linux__
    tcase_add_test(tests, counts_only_the_cores_that_it_may_use);
#endif
    tcase_add_test(tests, a_loop_takes_each_index_once_until_it_is_stopped);
    tcase_add_test(tests, jobs_share_a_lock_that_goes_with_their_task);
}

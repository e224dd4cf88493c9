/* Testing code that runs in a task. */
#ifndef XR_TESTS_IN_TASK_H
#define XR_TESTS_IN_TASK_H

#include "base/task.h"
#include "support/suite.h"

typedef void task_body(xr_task *task, void *data);

/* Runs the body in an arena of its own. This is an attempt for fail_each_allocation, given a task_call. */
typedef struct task_call {
    task_body *body;
    void *data;
} task_call;

bool attempt_task(void *call, xrast_diagnostics *diagnostics);

/* The test fails, with the first diagnostic, if the body does. */
void assert_task_succeeds(task_body *body, void *data);

/* The body must fail with this id, and the formatted diagnostic must contain `part`. */
void assert_task_fails(task_body *body, void *data, const char *id, const char *part);

/* Like START_TEST, for a test whose block has a `task` that must not fail. The block has Check's _i too. */
#define TASK_TEST(name)                                 \
    static void name##_block(xr_task *task, int _i);    \
    static void name##_body(xr_task *task, void *index) \
    {                                                   \
        name##_block(task, *(int *)index);              \
    }                                                   \
    START_TEST(name)                                    \
    {                                                   \
        assert_task_succeeds(name##_body, &_i);         \
    }                                                   \
    END_TEST                                            \
    static void name##_block(xr_task *task, __attribute__((unused)) int _i)

#endif

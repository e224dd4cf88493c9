/* Every back end, at any number of threads, gives the reference's bytes. docs/proof.md says how to run more
 * seeds. */
#include "support/random.h"
#include "support/random_frame.h"

const char suite_name[] = "random frames";

TASK_TEST(scenes_give_the_reference_bytes)
{
    const frame scene = roll_scene_frame(task, (uint32_t)_i);
    assert_backends_agree(task, &scene);
}

TASK_TEST(programs_give_the_reference_bytes)
{
    const frame programs = roll_program_frame(task, (uint32_t)_i);
    assert_backends_agree(task, &programs);
}

TASK_TEST(all_formats_and_features_give_the_reference_bytes)
{
    const frame scene = roll_format_frame(task, (uint32_t)_i);
    assert_backends_agree(task, &scene);
}

TASK_TEST(observers_hear_the_reference_events)
{
    const frame scene = roll_format_frame(task, (uint32_t)_i);
    assert_observers_agree(task, &scene);
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, all_formats_and_features_give_the_reference_bytes, 40);
    add_seeded_test(tests, observers_hear_the_reference_events, 12);
    add_seeded_test(tests, scenes_give_the_reference_bytes, 40);
    add_seeded_test(tests, programs_give_the_reference_bytes, 30);
}

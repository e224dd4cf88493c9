#include "base/map.h"
#include "base/text.h"
#include "support/faults.h"
#include "support/in_task.h"

const char suite_name[] = "base/map";

TASK_TEST(replaces_the_value_of_an_equal_key)
{
    int first, second;
    xr_map map = {0};
    ck_assert_ptr_null(xr_map_get_name(&map, "wall"));
    xr_map_put_name(task, &map, "wall", &first);
    xr_map_put_name(task, &map, xr_string_copy(task, "wall"), &second);
    ck_assert_ptr_eq(xr_map_get_name(&map, "wall"), &second);
    ck_assert_ptr_null(xr_map_get_name(&map, "Wall"));
    ck_assert_uint_eq(map.count, 1);
}

TASK_TEST(tells_runs_of_zeros_apart_by_length)
{
    static char zeros[20];
    xr_map map = {0};
    for (size_t size = 0; size < sizeof zeros; size++) {
        xr_map_put(task, &map, zeros, size, &zeros[size]);
    }
    for (size_t size = 0; size < sizeof zeros; size++) {
        ck_assert_ptr_eq(xr_map_get(&map, zeros, size), &zeros[size]);
    }
}

static void fill_and_count(xr_task *task, void *found)
{
    enum { KEYS = 3000 };
    xr_map map = {0};
    uint32_t *keys = XR_NEW_ARRAY(task, uint32_t, KEYS);
    for (uint32_t i = 0; i < KEYS; i++) {
        keys[i] = 2 * i;
        xr_map_put(task, &map, &keys[i], sizeof keys[i], &keys[i]);
    }
    size_t right = 0;
    for (uint32_t key = 0; key < 2 * KEYS; key++) {
        right += xr_map_get(&map, &key, sizeof key) == (key % 2 ? NULL : &keys[key / 2]);
    }
    *(bool *)found = right == 2 * KEYS;
}

START_TEST(keeps_every_key_as_it_grows)
{
    bool found = false;
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){fill_and_count, &found}), 5);
    ck_assert(found);
}
END_TEST

enum { KEY_SIZE = 20 };

/* Floats and packed indices often differ in their high bits alone, and the table indexes by the low ones. */
START_TEST(spreads_a_change_in_any_byte_over_the_low_bits)
{
    bool taken[1024] = {false};
    size_t slots = 0;
    uint8_t key[KEY_SIZE] = {0};
    for (int value = 0; value < 256; value++) {
        key[_i] = (uint8_t)value;
        bool *slot = &taken[xr_hash(key, sizeof key) % XR_COUNT(taken)];
        slots += !*slot;
        *slot = true;
    }
    ck_assert_uint_gt(slots, 128); /* Chance would give 227. */
}
END_TEST

TASK_TEST(slots_sets_and_copies_keep_their_own_keys)
{
    xr_map map = {0};
    char key[] = "a";
    int *slot = xr_map_slot_name(task, &map, key, sizeof *slot);
    ck_assert_int_eq(*slot, 0);
    key[0] = 'b';
    ck_assert(xr_map_add_name(task, &map, key));
    key[0] = 'c';
    xr_map_put_copy(task, &map, key, 1, &map);
    key[0] = 'd';
    ck_assert_ptr_eq(xr_map_slot(task, &map, "a", 1, sizeof *slot), slot);
    ck_assert(!xr_map_add(task, &map, "b", 1));
    ck_assert_ptr_eq(xr_map_get_name(&map, "c"), &map);
    ck_assert_uint_eq(map.count, 3);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, replaces_the_value_of_an_equal_key);
    tcase_add_test(tests, tells_runs_of_zeros_apart_by_length);
    tcase_add_test(tests, keeps_every_key_as_it_grows);
    tcase_add_loop_test(tests, spreads_a_change_in_any_byte_over_the_low_bits, 0, KEY_SIZE);
    tcase_add_test(tests, slots_sets_and_copies_keep_their_own_keys);
}

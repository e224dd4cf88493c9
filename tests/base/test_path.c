#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "support/in_task.h"
#include "support/scratch.h"

const char suite_name[] = "base/path";

static const struct {
    const char *file, *name, *path;
} neighbours[] = {
    {"scene.json", "a.obj", "a.obj"},
    {"my scenes/scene.json", "../a.obj", "my scenes/../a.obj"},
    {"/scene.json", "a.obj", "/a.obj"},
    {"scenes/scene.json", "/models/a.obj", "/models/a.obj"},
    {"scenes/scene.json", "maps\\wall\\a.png", "scenes/maps/wall/a.png"},
    {"odd\\name/scene.json", "a.obj", "odd\\name/a.obj"},
};

TASK_TEST(names_a_file_beside_another)
{
    ck_assert_str_eq(xr_path_beside(task, neighbours[_i].file, neighbours[_i].name), neighbours[_i].path);
}

TASK_TEST(splits_and_joins)
{
    ck_assert_str_eq(xr_path_folder(task, "a"), ".");
    ck_assert_str_eq(xr_path_folder(task, "/a"), "/");
    ck_assert_str_eq(xr_path_folder(task, "a/b/c"), "a/b");
    ck_assert_str_eq(xr_path_name("a/b/c.png"), "c.png");
    ck_assert_str_eq(xr_path_name("a/"), "");
    ck_assert_str_eq(xr_path_join(task, "a/", "b"), "a/b");
    ck_assert_str_eq(xr_path_join(task, "", "b"), "b");
}

START_TEST(an_extension_ignores_case)
{
    ck_assert(xr_path_has_extension("WALL.PNG", ".png"));
    ck_assert(!xr_path_has_extension("wall.png.txt", ".png"));
    ck_assert(!xr_path_has_extension("png", ".png"));
    static const char *const models[] = {".obj", ".fbx"};
    ck_assert(xr_path_has_any_extension("a.FBX", models, 2) &&
              !xr_path_has_any_extension("a.fbx", models, 1));
}
END_TEST

TASK_TEST(finds_a_file_in_another_letter_case)
{
    put_file("Assets/Maps/Wall.PNG", "");
    ck_assert_str_eq(xr_path_find(task, NULL, "assets//maps/../MAPS/wall.png"),
                     "Assets//Maps/../Maps/Wall.PNG");
    ck_assert_ptr_null(xr_path_find(task, NULL, "assets/maps/floor.png"));
    ck_assert_ptr_null(xr_path_find(task, NULL, "assets/maps/wall.png/inside"));
    ck_assert_ptr_null(xr_path_find(task, NULL, ""));
    ck_assert_ptr_null(xr_path_find(task, NULL, xr_format(task, "%09000d", 0)));
}

TASK_TEST(does_not_guess_between_two_spellings)
{
    put_file("wall.png", "");
    put_file("Wall.png", "");
    ck_assert_str_eq(xr_path_find(task, NULL, "Wall.png"), "Wall.png");
    ck_assert_ptr_null(xr_path_find(task, NULL, "WALL.png"));
}

TASK_TEST(a_dangling_link_is_no_file)
{
    ck_assert_int_eq(symlink("absent", "Link"), 0);
    ck_assert_ptr_null(xr_path_find(task, NULL, "link"));
}

TASK_TEST(lists_a_folder_once_for_all_its_misspelt_names)
{
    xr_map listings = {0};
    put_file("Maps/A.png", "");
    put_file("Maps/B.png", "");
    ck_assert_ptr_nonnull(xr_path_find(task, &listings, "maps/a.png"));
    const size_t listed = listings.count;
    ck_assert_ptr_nonnull(xr_path_find(task, &listings, "Maps/../MAPS/b.png"));
    ck_assert_uint_eq(listings.count, listed);
    ck_assert_uint_le(listed, 2);
}

TASK_TEST(resolves_paths_that_do_not_exist_yet)
{
    put_file("real/deep/file", "");
    ck_assert_int_eq(symlink("real/deep", "link"), 0);
    const char *here = xr_path_resolve(task, ".");
    ck_assert(xr_path_is_absolute(here));
    ck_assert_str_eq(xr_path_within(here, xr_path_resolve(task, "link/file")), "real/deep/file");
    ck_assert_str_eq(xr_path_within(here, xr_path_resolve(task, "new/../link/.././a//b")), "real/a/b");
    ck_assert_str_eq(xr_path_within(here, here), "");
    ck_assert_ptr_null(xr_path_within("/a/b", "/a/bc"));
    ck_assert_str_eq(xr_path_within("/", "/a"), "a");
}

static const struct {
    const char *folder, *path, *way;
} ways[] = {
    {"/a/b", "/a/b", "."},      {"/a/b", "/a/b/c/d", "c/d"},   {"/a/b", "/a", ".."},
    {"/a/b", "/a/bc", "../bc"}, {"/a/b", "/c/d", "../../c/d"}, {"/", "/a", "a"},
    {"/a", "D:/b", "D:/b"},
};

TASK_TEST(finds_the_way_between_two_paths)
{
    ck_assert_str_eq(xr_path_between(task, ways[_i].folder, ways[_i].path), ways[_i].way);
}

TASK_TEST(a_name_from_the_disk_keeps_its_backslashes)
{
    ck_assert_str_eq(xr_path_in(task, ".", "a\\b"), "./a\\b");
    ck_assert_str_eq(xr_path_in(task, "/", "a"), "/a");
    ck_assert_str_eq(xr_path_in(task, "", "a"), "a");
    ck_assert_str_eq(xr_path_in(task, "a", ""), "a");
    put_file("a/b", "");
    ck_assert(xr_file_exists("a") && xr_file_exists("a/b") && !xr_file_exists("a/c"));
}

static void check_escapes(xr_task *task, void *path)
{
    xr_refuse_escapes(task, path, XR_NOWHERE);
}

START_TEST(refuses_a_backslash_that_became_an_escape)
{
    assert_task_succeeds(check_escapes, (char[]){"art\\new one.png"});
    assert_task_fails(check_escapes, (char[]){"art\new.png"}, "backslash-in-path", "write /");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, names_a_file_beside_another, 0, XR_COUNT(neighbours));
    tcase_add_test(tests, splits_and_joins);
    tcase_add_test(tests, an_extension_ignores_case);
    tcase_add_test(tests, finds_a_file_in_another_letter_case);
    tcase_add_test(tests, does_not_guess_between_two_spellings);
    tcase_add_test(tests, a_dangling_link_is_no_file);
    tcase_add_test(tests, lists_a_folder_once_for_all_its_misspelt_names);
    tcase_add_test(tests, resolves_paths_that_do_not_exist_yet);
    tcase_add_loop_test(tests, finds_the_way_between_two_paths, 0, XR_COUNT(ways));
    tcase_add_test(tests, a_name_from_the_disk_keeps_its_backslashes);
    tcase_add_test(tests, refuses_a_backslash_that_became_an_escape);
}

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xrast/file.h>

#include "base/text.h"
#include "support/in_task.h"
#include "support/scratch.h"

const char suite_name[] = "base/file";

static void write_new(xr_task *task, void *path)
{
    if (!xrast_file_write(path, "new", 3, task->diagnostics)) {
        xr_abandon(task);
    }
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

START_TEST(replaces_a_file_and_keeps_its_permissions)
{
    put_file("out", "old and longer");
    ck_assert_int_eq(chmod("out", 0640), 0);
    ck_assert(xrast_file_write("out", "new", 3, NULL));
    assert_file_holds("out", "new");
    ck_assert_uint_eq(mode_of("out") & 0777, 0640);
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

TASK_TEST(leaves_another_writers_temporary_file_alone)
{
    const char *taken = xr_format(task, ".xrast-%ld-0.tmp", (long)getpid());
    put_file(taken, "theirs");
    ck_assert(xrast_file_write("out", NULL, 0, NULL));
    assert_file_holds("out", "");
    assert_file_holds(taken, "theirs");
}

START_TEST(writes_through_links_even_to_a_new_file)
{
    put_file("folder/other", "");
    ck_assert_int_eq(symlink("folder/second", "first"), 0);
    ck_assert_int_eq(symlink("target", "folder/second"), 0);
    ck_assert(xrast_file_write("first", "new", 3, NULL));
    assert_file_holds("folder/target", "new");
    ck_assert(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));
}
END_TEST

START_TEST(writes_into_a_pipe)
{
    char received[8] = "";
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    ck_assert(xrast_file_write("pipe", "new", 3, NULL));
    ck_assert_int_eq(read(reader, received, sizeof received - 1), 3);
    ck_assert_str_eq(received, "new");
    ck_assert(S_ISFIFO(mode_of("pipe")));
    close(reader);
}
END_TEST

/* Returns whether the write succeeded, with standard output sent to the file meanwhile. */
static bool write_to_output(int file, const char *path)
{
    const int saved = dup(STDOUT_FILENO);
    dup2(file, STDOUT_FILENO);
    const bool done = xrast_file_write(path, "new", 3, NULL);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    return done;
}

START_TEST(standard_output_is_appended_to)
{
    const int file = creat("captured", 0600);
    ck_assert(write_to_output(file, "-") && write_to_output(file, "/dev/stdout"));
    close(file);
    assert_file_holds("captured", "newnew");
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

START_TEST(a_closed_pipe_is_a_failure)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN);
    ck_assert(!write_to_output(ends[1], "-"));
    close(ends[1]);
}
END_TEST

TASK_TEST(says_why_it_cannot_write)
{
    put_file("folder/file", "");
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    assert_task_fails(write_new, (char[]){"absent/out"}, "cannot-write", "its folder does not exist");
    assert_task_fails(write_new, (char[]){"folder"}, "cannot-write", "cannot write 'folder'");
    assert_task_fails(write_new, (char[]){"loop"}, "cannot-write", "cannot write 'loop'");
    assert_task_fails(write_new, xr_format(task, "%09000d", 0), "cannot-write", "cannot write '000");
    ck_assert_uint_eq(count_folder_entries("."), 2);
}

/* A limit on file size acts as a full disk, and also raises a signal in mid-write, as Ctrl-C might. */
START_TEST(a_write_cut_short_keeps_the_old_file)
{
    const bool dies = _i;
    put_file("out", "old");
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, dies ? SIG_DFL : SIG_IGN);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, 2});
        _exit(xrast_file_write("out", "new", 3, NULL));
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(dies ? WIFSIGNALED(status) : status == 0);
    assert_file_holds("out", "old");
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

TASK_TEST(makes_nested_folders)
{
    ck_assert(xrast_folder_create("a/b c//d/", NULL));
    ck_assert(xrast_folder_create("a/b c", NULL));
    ck_assert(S_ISDIR(mode_of("a/b c/d")));
    put_file("file", "");
    ck_assert(!xrast_folder_create("file/inside", NULL));
    ck_assert(!xrast_folder_create(xr_format(task, "%09000d", 0), NULL));
    ck_assert(!xrast_folder_create("file", task->diagnostics));
    ck_assert_ptr_nonnull(
        strstr(xrast_diagnostics_find(task->diagnostics, "cannot-write")->message, "'file'"));
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, replaces_a_file_and_keeps_its_permissions);
    tcase_add_test(tests, leaves_another_writers_temporary_file_alone);
    tcase_add_test(tests, writes_through_links_even_to_a_new_file);
    tcase_add_test(tests, writes_into_a_pipe);
    tcase_add_test(tests, standard_output_is_appended_to);
    tcase_add_test(tests, a_closed_pipe_is_a_failure);
    tcase_add_test(tests, says_why_it_cannot_write);
    tcase_add_loop_test(tests, a_write_cut_short_keeps_the_old_file, 0, 2);
    tcase_add_test(tests, makes_nested_folders);
}

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pool.h"
#include "base/text.h"
#include "support/in_task.h"
#include "support/scratch.h"

const char suite_name[] = "base/file";

static void write_new(xr_task *task, void *path)
{
    if (!xr_write_file(path, "new", 3, task->diagnostics)) {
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
    ck_assert(xr_write_file("out", "new", 3, NULL));
    assert_file_holds("out", "new");
    ck_assert_uint_eq(mode_of("out") & 0777, 0640);
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

TASK_TEST(leaves_another_writers_temporary_file_alone)
{
    const char *taken = xr_format(task, ".xrast-%ld-0.tmp", (long)getpid());
    put_file(taken, "theirs");
    ck_assert(xr_write_file("out", NULL, 0, NULL));
    assert_file_holds("out", "");
    assert_file_holds(taken, "theirs");
}

START_TEST(writes_through_links_even_to_a_new_file)
{
    put_file("folder/other", "");
    ck_assert_int_eq(symlink("folder/second", "first"), 0);
    ck_assert_int_eq(symlink("target", "folder/second"), 0);
    ck_assert(xr_write_file("first", "new", 3, NULL));
    assert_file_holds("folder/target", "new");
    ck_assert(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));
}
END_TEST

START_TEST(writes_into_a_pipe)
{
    char received[8] = "";
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    ck_assert(xr_write_file("pipe", "new", 3, NULL));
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
    const bool done = xr_write_file(path, "new", 3, NULL);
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
        _exit(xr_write_file("out", "new", 3, NULL));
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
    ck_assert(xr_make_folder("a/b c//d/", NULL));
    ck_assert(xr_make_folder("a/b c", NULL));
    ck_assert(S_ISDIR(mode_of("a/b c/d")));
    put_file("file", "");
    ck_assert(!xr_make_folder("file/inside", NULL));
    ck_assert(!xr_make_folder(xr_format(task, "%09000d", 0), NULL));
    ck_assert(!xr_make_folder("file", task->diagnostics));
    ck_assert_ptr_nonnull(
        strstr(xrast_diagnostics_find(task->diagnostics, "cannot-write")->message, "'file'"));
}

static void write_under_out(xr_task *task, void *name)
{
    xr_write_under(task, "out", name, "new", 3);
}

static void remove_under_out(xr_task *task, void *name)
{
    xr_remove_under(task, "out", name);
}

START_TEST(a_name_of_our_own_is_never_written_through_a_link)
{
    put_file("private/secret", "old");
    ck_assert_int_eq(mkdir("chosen", 0777), 0);
    ck_assert_int_eq(symlink("chosen", "out"), 0);
    ck_assert_int_eq(symlink("../private", "out/folder"), 0);
    ck_assert_int_eq(symlink("../private/secret", "out/file"), 0);
    assert_task_fails(write_under_out, (char[]){"file"}, "output-is-link", "out/file");
    assert_task_fails(write_under_out, (char[]){"folder/secret"}, "output-is-link", "'out/folder'");
    assert_task_fails(remove_under_out, (char[]){"folder/secret"}, "output-is-link", "'out/folder'");
    assert_file_holds("private/secret", "old");

    assert_task_succeeds(write_under_out, (char[]){"a/b/file"});
    assert_file_holds("chosen/a/b/file", "new");
    assert_task_succeeds(remove_under_out, (char[]){"a/b/file"});
    assert_task_succeeds(remove_under_out, (char[]){"a/b/file"});
    ck_assert_uint_eq(count_folder_entries("chosen"), 2);
}
END_TEST

static xr_walk_step note_entry(xr_task *task, const xr_walk_entry *entry, void *text)
{
    xr_text_format(task, text, "%s%s ", entry->relative, entry->is_link ? "@" : "");
    return strcmp(entry->relative, "closed") == 0 ? XR_WALK_PASS_OVER : XR_WALK_ON;
}

TASK_TEST(walks_each_folder_once_and_in_order)
{
    put_file("top/b/file", "");
    put_file("top/z", "");
    put_file("top/closed/file", "");
    put_file("top/.hidden/file", "");
    ck_assert_int_eq(symlink("..", "top/b/circle"), 0);
    xr_text seen = {0};
    xr_walk_folder(task, "top", (xr_walk){.visit = note_entry, .user = &seen});
    ck_assert_str_eq(seen.items, "b closed z b/circle@ b/file ");
}

/* Worker 0 is the thread that takes the signal. The others are most likely in the middle of a file. */
static bool write_until_interrupted(void *data, size_t index, uint32_t worker)
{
    static char bytes[1 << 18];
    (void)data;
    if (worker == 0) {
        xr_os_sleep(10);
        raise(SIGINT);
        return true;
    }
    return xr_write_file(index % 2 ? "odd" : "even", bytes, sizeof bytes, NULL);
}

START_TEST(an_interrupt_waits_for_the_files_of_other_threads)
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        xr_os_start_program(NULL);
        xr_parallel_for(4, 1000000, write_until_interrupted, NULL);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    remove("odd");
    remove("even");
    ck_assert_uint_eq(count_folder_entries("."), 0);
}
END_TEST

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
    tcase_add_test(tests, a_name_of_our_own_is_never_written_through_a_link);
    tcase_add_test(tests, walks_each_folder_once_and_in_order);
    tcase_add_loop_test(tests, an_interrupt_waits_for_the_files_of_other_threads, 0, 4);
}

/* Temporary files. */
#ifndef XR_TESTS_SCRATCH_H
#define XR_TESTS_SCRATCH_H

#include <stddef.h>

/* A checked fixture: each test runs inside a new, empty folder under BUILD_FOLDER, which is removed if the
 * test passes. tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder); */
void enter_scratch_folder(void);
void leave_scratch_folder(void);

/* Makes missing folders too. */
void put_file(const char *path, const char *text);

void assert_file_holds(const char *path, const char *text);

/* Hidden ones included. */
size_t count_folder_entries(const char *folder);

#endif

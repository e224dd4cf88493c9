#include "support/scratch.h"

#include <check.h>
#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static char repository[PATH_MAX];
static char scratch[PATH_MAX];

void enter_scratch_folder(void)
{
    snprintf(scratch, sizeof scratch, "%s/tests/scratch-XXXXXX", BUILD_FOLDER);
    ck_assert_ptr_nonnull(getcwd(repository, sizeof repository));
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    ck_assert_int_eq(chdir(scratch), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void leave_scratch_folder(void)
{
    ck_assert_int_eq(chdir(repository), 0);
    ck_assert_int_eq(nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), 0);
}

void put_file(const char *path, const char *text)
{
    char folder[PATH_MAX];
    for (const char *end = path; (end = strchr(end + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(end - path), path);
        mkdir(folder, 0777);
    }
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot make %s", path);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

void assert_file_holds(const char *path, const char *text)
{
    const size_t size = strlen(text);
    char *found = calloc(size + 2, 1);
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    ck_assert_uint_eq(fread(found, 1, size + 1, file), size);
    ck_assert_str_eq(found, text);
    fclose(file);
    free(found);
}

size_t count_folder_entries(const char *folder)
{
    size_t count = 0;
    DIR *listing = opendir(folder);
    ck_assert_msg(listing, "cannot list %s", folder);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    }
    closedir(listing);
    return count;
}

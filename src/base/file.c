#include <xrast/file.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

enum { MAX_SYMLINKS = 40 };

/* The helpers here return 0, or the error. */
static int write_all(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t count = write(file, bytes, size);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        }
    }
    return 0;
}

static int write_and_close(int file, const void *bytes, size_t size)
{
    if (file < 0) {
        return errno;
    }
    const int error = write_all(file, bytes, size);
    return close(file) != 0 && !error ? errno : error;
}

/* Unlike realpath, this also follows a link whose target does not exist yet. */
static int follow_links(char path[PATH_MAX])
{
    char target[PATH_MAX];
    for (int i = 0; i < MAX_SYMLINKS; i++) {
        const ssize_t length = readlink(path, target, sizeof target - 1);
        if (length <= 0) {
            return 0;
        }
        target[length] = '\0';
        const size_t kept = target[0] == '/' ? 0 : (size_t)(xr_path_name(path) - path);
        if (kept + (size_t)length >= PATH_MAX) {
            return ENAMETOOLONG;
        }
        memcpy(path + kept, target, (size_t)length + 1);
    }
    return ELOOP;
}

static int replace(const char *path, const struct stat *existing, const void *bytes, size_t size)
{
    char temporary[PATH_MAX + 64];
    int file = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; file < 0 && errno == EEXIST; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.xrast-%ld-%u.tmp", (int)(xr_path_name(path) - path), path,
                 (long)getpid(), attempt);
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file < 0) {
        return errno;
    }
    if (existing) {
        fchmod(file, existing->st_mode & 0777);
    }
    int error = write_and_close(file, bytes, size);
    if (!error && rename(temporary, path) != 0) {
        error = errno;
    }
    if (error) {
        unlink(temporary);
    }
    return error;
}

/* A signal waits until the temporary file has been renamed or removed. */
static int replace_uninterrupted(const char *path, const struct stat *existing, const void *bytes,
                                 size_t size)
{
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const int error = replace(path, existing, bytes, size);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return error;
}

static int write_to(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size);
    }
    if (exists && access(path, W_OK) != 0) {
        return errno;
    }
    char resolved[PATH_MAX];
    if (snprintf(resolved, sizeof resolved, "%s", path) >= PATH_MAX) {
        return ENAMETOOLONG;
    }
    const int error = follow_links(resolved);
    return error ? error : replace_uninterrupted(resolved, exists ? &status : NULL, bytes, size);
}

bool xrast_file_write(const char *path, const void *bytes, size_t size, xrast_diagnostics *diagnostics)
{
    const bool to_output = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    const int error = to_output ? write_all(STDOUT_FILENO, bytes, size) : write_to(path, bytes, size);
    if (error) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "cannot-write", "cannot write '%s': %s",
                  to_output ? "standard output" : path,
                  error == ENOENT ? "its folder does not exist" : strerror(error));
    }
    return !error;
}

static int make_folders(const char *path)
{
    char part[PATH_MAX];
    struct stat status;
    const size_t length = strlen(path);
    if (length >= sizeof part) {
        return ENAMETOOLONG;
    }
    for (size_t end = 1; end <= length; end++) {
        if (path[end] == '/' || end == length) {
            memcpy(part, path, end);
            part[end] = '\0';
            if (mkdir(part, 0777) != 0 && errno != EEXIST) {
                return errno;
            }
        }
    }
    return stat(path, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
}

bool xrast_folder_create(const char *path, xrast_diagnostics *diagnostics)
{
    const int error = make_folders(path);
    if (error) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "cannot-write",
                  "cannot make the folder '%s': %s", path, strerror(error));
    }
    return !error;
}

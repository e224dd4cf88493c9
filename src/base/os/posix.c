/* os.h for Linux and macOS. */
#include "base/os.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

#include "base/memory.h"

/* Signals. */

/* For the calling thread. Returns the mask to restore. */
static sigset_t block_signals(void)
{
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    return former;
}

/* An interrupt must not leave a temporary file behind. A writer blocks signals, but another thread could
 * still take one. So the handler only notes the signal while such a file exists, and the last writer to
 * finish ends the process. */
static atomic_int temporary_files, interrupt;

/* Dying by the signal itself, and not by exit, tells a shell that its script should stop too. */
static void end_if_interrupted(void)
{
    const int number = atomic_load(&interrupt);
    if (number && atomic_load(&temporary_files) == 0) {
        signal(number, SIG_DFL);
        kill(getpid(), number);
    }
}

static void on_interrupt(int number)
{
    atomic_store(&interrupt, number);
    end_if_interrupted();
}

char **xr_os_start_program(char **arguments)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        /* nohup, and a shell's background job, ask for these to be ignored. */
        if (signal(interrupts[i], on_interrupt) == SIG_IGN) {
            signal(interrupts[i], SIG_IGN);
        }
    }
    /* A closed pipe and a limit on file size then make a write fail, instead of ending the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef M_ARENA_MAX
    /* Otherwise glibc reserves 64 MiB for each thread, and a dozen of them use up `ulimit -v`. */
    mallopt(M_ARENA_MAX, 2);
#endif
    return arguments;
}

bool xr_os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

/* Files. */

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static xr_file_status status_by(int (*call)(const char *, struct stat *), const char *path)
{
    struct stat status;
    if (call(path, &status) != 0) {
        return (xr_file_status){.kind = XR_FILE_MISSING, .error = errno};
    }
    return (xr_file_status){.kind = S_ISREG(status.st_mode)   ? XR_FILE_REGULAR
                                    : S_ISDIR(status.st_mode) ? XR_FILE_FOLDER
                                    : S_ISLNK(status.st_mode) ? XR_FILE_LINK
                                                              : XR_FILE_OTHER,
                            .id = {(uint64_t)status.st_dev, status.st_ino},
                            .size = (uint64_t)status.st_size,
                            .changed = nanoseconds(status.st_ctim)};
}

xr_file_status xr_os_status(const char *path)
{
    return status_by(stat, path);
}

xr_file_status xr_os_link_status(const char *path)
{
    return status_by(lstat, path);
}

int xr_os_real_path(const char *path, char real[XR_MAX_PATH])
{
    return realpath(path, real) ? 0 : errno;
}

/* macOS refuses to move 2 GiB in one call. */
static size_t piece(size_t size)
{
    return size < 1 << 30 ? size : 1 << 30;
}

/* A file that ends early has shrunk since its size was taken, which is an error. */
int xr_os_read(const char *path, void *bytes, size_t size)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        const ssize_t count = read(file, (char *)bytes + done, piece(size - done));
        error = count < 0 ? errno : count == 0 ? EIO : 0;
        done += (size_t)count;
    }
    close(file);
    return error;
}

/* `file` may be the result of an open that failed. Some file systems report a full disk only at close. */
static int write_and_close(int file, const char *bytes, size_t size)
{
    if (file < 0) {
        return errno;
    }
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        const ssize_t count = write(file, bytes + done, piece(size - done));
        error = count < 0 && errno != EINTR ? errno : 0;
        done += count > 0 ? (size_t)count : 0;
    }
    return close(file) != 0 && !error ? errno : error;
}

static size_t folder_length(const char *path)
{
    const char *separator = strrchr(path, '/');
    return separator ? (size_t)(separator + 1 - path) : 0;
}

/* Changes the path to that of the file that it leads to. Unlike realpath, this also follows a link whose
 * target does not exist yet. A relative target is from the link's own folder. */
static int follow_links(char path[XR_MAX_PATH])
{
    enum { MAX_LINKS = 40 };
    char target[XR_MAX_PATH];
    for (int i = 0; i < MAX_LINKS; i++) {
        const ssize_t length = readlink(path, target, sizeof target - 1);
        if (length <= 0) {
            return 0;
        }
        target[length] = '\0';
        const size_t kept = target[0] == '/' ? 0 : folder_length(path);
        if (kept + (size_t)length >= XR_MAX_PATH) {
            return ENAMETOOLONG;
        }
        memcpy(path + kept, target, (size_t)length + 1);
    }
    return ELOOP;
}

/* Writes a new file beside the path, with the permissions of the old one, and renames it into place. A rename
 * within one folder is atomic, so a reader sees all of the old file or all of the new. O_EXCL keeps threads
 * from sharing a temporary name, and refuses a link that has that name. */
static int replace(const char *path, const struct stat *existing, const void *bytes, size_t size)
{
    char temporary[XR_MAX_PATH + 64];
    int file = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; file < 0 && errno == EEXIST; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.xrast-%ld-%u.tmp", (int)folder_length(path), path,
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

static int replace_uninterrupted(const char *path, const struct stat *existing, const void *bytes,
                                 size_t size)
{
    const sigset_t former = block_signals();
    atomic_fetch_add(&temporary_files, 1);
    const int error = atomic_load(&interrupt) ? EINTR : replace(path, existing, bytes, size);
    atomic_fetch_sub(&temporary_files, 1);
    end_if_interrupted();
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return error;
}

int xr_os_write(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* A rename would put a plain file in the place of a device such as /dev/null. */
    if (exists && !S_ISREG(status.st_mode)) {
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size);
    }
    /* A rename asks only for the folder's permission, and would replace a read-only file. */
    if (exists && access(path, W_OK) != 0) {
        return errno;
    }
    char resolved[XR_MAX_PATH];
    if (snprintf(resolved, sizeof resolved, "%s", path) >= XR_MAX_PATH) {
        return ENAMETOOLONG;
    }
    const int error = follow_links(resolved);
    return error ? error : replace_uninterrupted(resolved, exists ? &status : NULL, bytes, size);
}

int xr_os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

int xr_os_remove(const char *path)
{
    return remove(path) == 0 ? 0 : errno;
}

xr_os_folder *xr_os_folder_open(const char *path)
{
    return (xr_os_folder *)opendir(path);
}

const char *xr_os_folder_next(xr_os_folder *folder)
{
    const struct dirent *entry;
    do {
        entry = readdir((DIR *)folder);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    return entry ? entry->d_name : NULL;
}

void xr_os_folder_close(xr_os_folder *folder)
{
    closedir((DIR *)folder);
}

/* Time. */

double xr_os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)nanoseconds(now) / 1e9;
}

int64_t xr_os_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

void xr_os_sleep(uint32_t milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

/* Threads. */

/* On Linux, taskset or a container may allow fewer cores than the machine has. */
uint32_t xr_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
#else
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

struct xr_thread {
    pthread_t handle;
    void (*body)(void *data);
    void *data;
};

static void *run_thread(void *data)
{
    const xr_thread *thread = data;
    thread->body(thread->data);
    return NULL;
}

/* Linux often queues a new thread behind its parent, and takes milliseconds to move it to an idle core. That
 * is as long as a frame. So the thread is pushed off this core at once, and then left free again. */
static void move_off_this_core(pthread_t thread)
{
#ifdef __linux__
    cpu_set_t allowed;
    const int core = sched_getcpu();
    if (core >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR((size_t)core, &others);
        pthread_setaffinity_np(thread, sizeof others, &others);
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    }
#else
    (void)thread;
#endif
}

xr_thread *xr_thread_start(void (*body)(void *data), void *data, size_t stack_size)
{
    xr_thread *thread = xr_malloc(sizeof *thread);
    if (!thread) {
        return NULL;
    }
    *thread = (xr_thread){.body = body, .data = data};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    const sigset_t former = block_signals();
    /* The new thread inherits this mask, and so takes no signals. */
    const bool started = pthread_create(&thread->handle, &attributes, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    pthread_attr_destroy(&attributes);
    if (!started) {
        xr_free(thread);
        return NULL;
    }
    move_off_this_core(thread->handle);
    return thread;
}

void xr_thread_join(xr_thread *thread)
{
    pthread_join(thread->handle, NULL);
    xr_free(thread);
}

void xr_thread_yield(void)
{
    sched_yield();
}

struct xr_monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

xr_monitor *xr_monitor_create(void)
{
    xr_monitor *monitor = xr_malloc(sizeof *monitor);
    if (monitor) {
        pthread_mutex_init(&monitor->lock, NULL);
        pthread_cond_init(&monitor->changed, NULL);
    }
    return monitor;
}

void xr_monitor_destroy(xr_monitor *monitor)
{
    if (monitor) {
        pthread_cond_destroy(&monitor->changed);
        pthread_mutex_destroy(&monitor->lock);
        xr_free(monitor);
    }
}

void xr_monitor_lock(xr_monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void xr_monitor_unlock(xr_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void xr_monitor_wait(xr_monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void xr_monitor_wake_all(xr_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

/* Memory. */

void xr_os_advise_huge(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
#endif

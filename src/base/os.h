/* All that xrast asks of the operating system. os/posix.c serves Linux and macOS, and os/windows.c Windows;
 * everything else is ISO C. Paths are UTF-8. A call that returns an int gives 0, or an errno value. */
#ifndef XR_BASE_OS_H
#define XR_BASE_OS_H

#include <stdio.h>
#include <xrast/base.h>

/* Files. */

#ifdef _WIN32
enum { XR_ON_WINDOWS = true };
#else
enum { XR_ON_WINDOWS = false };
#endif

static inline bool xr_is_separator(char character)
{
    return character == '/' || (XR_ON_WINDOWS && character == '\\');
}

/* Room for any path that these calls take or give. */
enum { XR_MAX_PATH = 4096 };

typedef enum xr_file_kind {
    XR_FILE_MISSING,
    XR_FILE_REGULAR,
    XR_FILE_FOLDER,
    XR_FILE_LINK,  /* A symbolic link or a junction. Only xr_os_link_status gives this. */
    XR_FILE_OTHER, /* A device or a pipe. */
} xr_file_kind;

/* Equal for all the paths to one file, hard links included. It has no padding, so it can be a map's key. */
typedef struct xr_file_id {
    uint64_t device, number;
} xr_file_id;

typedef struct xr_file_status {
    xr_file_kind kind;
    int error; /* Why it is missing. */
    xr_file_id id;
    uint64_t size;
    int64_t changed; /* When its content or its name last changed, on the clock of xr_os_now. */
} xr_file_status;

/* Of what the path leads to, and of the path itself where that is a link. */
xr_file_status xr_os_status(const char *path);
xr_file_status xr_os_link_status(const char *path);

/* The absolute path of an existing file, with no link, "." or ".." in it, and "/" between its names. */
int xr_os_real_path(const char *path, char real[XR_MAX_PATH]);

/* The first `size` bytes of a file. */
int xr_os_read(const char *path, void *bytes, size_t size);

/* Writes a file beside the path and renames it, so that a failure or an interrupt leaves no half-written file
 * and keeps an existing one. A link stays a link, and a device or a pipe is simply written to. */
int xr_os_write(const char *path, const void *bytes, size_t size);

/* These act on the last name of the path only. A folder must be empty to be removed. */
int xr_os_make_folder(const char *path);
int xr_os_remove(const char *path);

/* The names in a folder, in no order, without "." and "..". A name is valid until the next call. Opening sets
 * errno if it gives NULL. */
typedef struct xr_os_folder xr_os_folder;

xr_os_folder *xr_os_folder_open(const char *path);
const char *xr_os_folder_next(xr_os_folder *folder);
void xr_os_folder_close(xr_os_folder *folder);

/* Time. */

/* Seconds on a clock that never goes back, and nanoseconds on the clock that stamps files. */
double xr_os_seconds(void);
int64_t xr_os_now(void);
void xr_os_sleep(uint32_t milliseconds);

/* Threads. Only pool.c starts them. */

/* The cores that this process may use. */
uint32_t xr_core_count(void);

typedef struct xr_thread xr_thread;

/* NULL if it cannot start. The thread takes no signals, which are left to the program's own threads. */
xr_thread *xr_thread_start(void (*body)(void *data), void *data, size_t stack_size);
void xr_thread_join(xr_thread *thread);
void xr_thread_yield(void);

/* A lock with a condition to wait for. Creating gives NULL if memory runs out; destroying accepts NULL. */
typedef struct xr_monitor xr_monitor;

xr_monitor *xr_monitor_create(void);
void xr_monitor_destroy(xr_monitor *monitor);
void xr_monitor_lock(xr_monitor *monitor);
void xr_monitor_unlock(xr_monitor *monitor);

/* Both need the lock. A waiter may wake early, so it tests its condition again. */
void xr_monitor_wait(xr_monitor *monitor);
void xr_monitor_wake_all(xr_monitor *monitor);

/* Memory. */

/* Asks for huge pages, where the system has them. */
void xr_os_advise_huge(void *memory, size_t size);

/* The process. These are for a program's main function, never for the library. */

/* Makes the standard streams carry bytes unchanged and show UTF-8, makes a closed pipe an ordinary failure to
 * write, and makes an interrupt wait for the files that are being written. Returns the arguments in UTF-8. */
char **xr_os_start_program(char **arguments);

bool xr_os_is_terminal(FILE *stream);

#endif

/* os.h for Windows. Its own calls take UTF-16, and the C library's narrow ones use a code page that cannot
 * spell every name. So paths are converted from UTF-8 here, and go straight to the system. */
#include "base/os.h"

#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#include <shellapi.h>

#include "base/memory.h"

/* The nearest errno value, so that callers and their messages are the same on every system. */
static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_DISK_FULL: return ENOSPC;
    case ERROR_BROKEN_PIPE: return EPIPE;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    default: return EIO;
    }
}

/* The process. */

/* Ctrl-C arrives on a thread of its own, which lets the process end once no temporary file is left. */
static atomic_int temporary_files;
static atomic_bool interrupted;

/* The console outlives the program, so it gets its code page back. */
static UINT former_code_page;

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(former_code_page);
}

/* Returning FALSE passes the event on to the default handler, which ends the process. */
static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    atomic_store(&interrupted, true);
    while (atomic_load(&temporary_files) > 0) {
        Sleep(1);
    }
    SetConsoleOutputCP(former_code_page);
    return FALSE;
}

/* The arguments of main are in the system's code page, so the command line is split again from its UTF-16
 * form. One block holds the pointers and then the text, and lasts as long as the process. A unit of UTF-16
 * takes at most three bytes of UTF-8. */
static char **utf8_arguments(void)
{
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    const size_t pointers = ((size_t)count + 1) * sizeof(char *);
    const int room = 3 * (int)wcslen(GetCommandLineW()) + XR_MAX_PATH;
    char **arguments = wide ? xr_calloc(1, pointers + (size_t)room) : NULL;
    for (int i = 0, used = 0; arguments && i < count; i++) {
        arguments[i] = (char *)arguments + pointers + used;
        used += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, arguments[i], room - used, NULL, NULL);
    }
    LocalFree(wide);
    return arguments;
}

char **xr_os_start_program(char **arguments)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    former_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    char **converted = utf8_arguments();
    return converted ? converted : arguments;
}

/* A console counts as a terminal once it has agreed to obey escape codes. */
bool xr_os_is_terminal(FILE *stream)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the C library gives a handle. */
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(handle, &mode) && SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Paths. */

/* \\?\ before an absolute path lifts the limit of 260 characters, and \\server\share then becomes
 * \\?\UNC\server\share. \\.\ starts the name of a device or a pipe. */
#define LONG_PREFIX L"\\\\?\\"
#define LONG_SERVER_PREFIX L"\\\\?\\UNC"
#define DEVICE_PREFIX L"\\\\.\\"

typedef struct wide_path {
    wchar_t text[XR_MAX_PATH + 64];
} wide_path;

static bool starts_with(const wchar_t *text, const wchar_t *prefix)
{
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

/* A long prefix also stops Windows from tidying the path. So it is first made absolute, with backslashes and
 * with no "." or "..". Sets the last error if it fails. */
static bool widen(const char *path, wide_path *wide)
{
    wchar_t given[XR_MAX_PATH], full[XR_MAX_PATH];
    if (!*path || strlen(path) >= XR_MAX_PATH) {
        SetLastError(*path ? ERROR_FILENAME_EXCED_RANGE : ERROR_FILE_NOT_FOUND);
        return false;
    }
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, XR_MAX_PATH)) {
        return false;
    }
    const DWORD length = GetFullPathNameW(given, XR_MAX_PATH, full, NULL);
    if (length == 0 || length >= XR_MAX_PATH) {
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : GetLastError());
        return false;
    }
    const bool prefixed = starts_with(full, LONG_PREFIX) || starts_with(full, DEVICE_PREFIX);
    const bool on_server = !prefixed && starts_with(full, L"\\\\");
    const wchar_t *prefix = prefixed ? L"" : on_server ? LONG_SERVER_PREFIX : LONG_PREFIX;
    wmemcpy(wide->text, prefix, wcslen(prefix));
    wmemcpy(wide->text + wcslen(prefix), full + on_server, length - on_server + 1);
    return true;
}

/* Other programs may go on using the file, and even rename or remove it. */
static HANDLE open_file(const wide_path *path, DWORD access, DWORD creation, DWORD flags)
{
    return CreateFileW(path->text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       creation, flags, NULL);
}

static HANDLE open_existing(const char *path, DWORD access, DWORD flags)
{
    wide_path wide;
    return widen(path, &wide) ? open_file(&wide, access, OPEN_EXISTING, flags) : INVALID_HANDLE_VALUE;
}

/* Windows resolves links only for an open file, and FILE_FLAG_BACKUP_SEMANTICS is what lets a folder be
 * opened. The result has a long prefix, which is taken off again. */
int xr_os_real_path(const char *path, char real[XR_MAX_PATH])
{
    HANDLE file = open_existing(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    wchar_t final[XR_MAX_PATH];
    const DWORD length = GetFinalPathNameByHandleW(file, final, XR_MAX_PATH, VOLUME_NAME_DOS);
    const int error = length == 0 ? last_error() : length >= XR_MAX_PATH ? ENAMETOOLONG : 0;
    CloseHandle(file);
    if (error) {
        return error;
    }
    wchar_t *start = final + wcslen(LONG_PREFIX);
    if (starts_with(final, LONG_SERVER_PREFIX)) {
        start = final + wcslen(LONG_SERVER_PREFIX) - 1;
        *start = L'\\';
    }
    for (wchar_t *at = start; (at = wcschr(at, L'\\'));) {
        *at = L'/';
    }
    return WideCharToMultiByte(CP_UTF8, 0, start, -1, real, XR_MAX_PATH, NULL, NULL) ? 0 : ENAMETOOLONG;
}

/* Files. */

/* Windows counts in steps of 100 ns from 1601, which would overflow as nanoseconds. */
static int64_t nanoseconds(uint64_t steps)
{
    const uint64_t steps_to_1970 = 116444736000000000;
    return (int64_t)((steps - steps_to_1970) * 100);
}

/* Not every reparse point is a link: a file that OneDrive keeps is one too. */
static bool is_link(HANDLE file)
{
    FILE_ATTRIBUTE_TAG_INFO tag;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
           (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(tag.ReparseTag);
}

/* A file's identity is its volume's serial number and its index there. */
static xr_file_status status_of_open(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        return (xr_file_status){.kind = XR_FILE_OTHER};
    }
    /* FAT keeps no time of change. */
    const LARGE_INTEGER changed = times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime;
    const bool is_folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (xr_file_status){
        .kind = is_link(file) ? XR_FILE_LINK
                : is_folder   ? XR_FILE_FOLDER
                              : XR_FILE_REGULAR,
        .id = {facts.dwVolumeSerialNumber, (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow},
        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
        .changed = nanoseconds((uint64_t)changed.QuadPart)};
}

static xr_file_status status_with(const char *path, DWORD flags)
{
    wide_path wide;
    const bool widened = widen(path, &wide);
    /* Merely opening a pipe would use up its connection. */
    if (widened && starts_with(wide.text, DEVICE_PREFIX)) {
        return (xr_file_status){.kind = XR_FILE_OTHER};
    }
    HANDLE file = widened ? open_file(&wide, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags)
                          : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE) {
        return (xr_file_status){.kind = XR_FILE_MISSING, .error = last_error()};
    }
    const xr_file_status status = status_of_open(file);
    CloseHandle(file);
    return status;
}

xr_file_status xr_os_status(const char *path)
{
    return status_with(path, 0);
}

xr_file_status xr_os_link_status(const char *path)
{
    return status_with(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

/* One call takes a size of only 32 bits. */
static DWORD piece(size_t size)
{
    return size < 1 << 30 ? (DWORD)size : 1 << 30;
}

int xr_os_read(const char *path, void *bytes, size_t size)
{
    HANDLE file = open_existing(path, GENERIC_READ, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    int error = 0;
    DWORD count = 0;
    for (size_t done = 0; done < size && !error; done += count) {
        error = !ReadFile(file, (char *)bytes + done, piece(size - done), &count, NULL) ? last_error()
                : count == 0                                                            ? EIO
                                                                                        : 0;
    }
    CloseHandle(file);
    return error;
}

static int write_and_close(HANDLE file, const char *bytes, size_t size)
{
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    int error = 0;
    DWORD count = 0;
    for (size_t done = 0; done < size && !error; done += count) {
        error = WriteFile(file, bytes + done, piece(size - done), &count, NULL) ? 0 : last_error();
    }
    return !CloseHandle(file) && !error ? last_error() : error;
}

/* Writes a new file beside the path, and moves it into place. wide_path has room to spare for its name. */
static int replace(const wide_path *path, const void *bytes, size_t size)
{
    wide_path temporary = *path;
    wchar_t *name = wcsrchr(temporary.text, L'\\') + 1;
    HANDLE file;
    unsigned attempt = 0;
    do {
        swprintf(name, 48, L".xrast-%lu-%u.tmp", GetCurrentThreadId(), attempt++);
        file = open_file(&temporary, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    } while (file == INVALID_HANDLE_VALUE && last_error() == EEXIST);
    int error = write_and_close(file, bytes, size);
    if (!error && !MoveFileExW(temporary.text, path->text, MOVEFILE_REPLACE_EXISTING)) {
        error = last_error();
    }
    if (error && file != INVALID_HANDLE_VALUE) {
        DeleteFileW(temporary.text);
    }
    return error;
}

/* Replacing the real path, and not the one given, keeps a link a link. */
int xr_os_write(const char *path, const void *bytes, size_t size)
{
    const xr_file_kind kind = xr_os_status(path).kind;
    if (kind == XR_FILE_FOLDER) {
        return EISDIR;
    }
    if (kind == XR_FILE_OTHER) {
        return write_and_close(open_existing(path, GENERIC_WRITE, 0), bytes, size);
    }
    char real[XR_MAX_PATH] = "";
    wide_path wide;
    if (!widen(xr_os_real_path(path, real) == 0 ? real : path, &wide)) {
        return last_error();
    }
    atomic_fetch_add(&temporary_files, 1);
    const int error = atomic_load(&interrupted) ? EINTR : replace(&wide, bytes, size);
    atomic_fetch_sub(&temporary_files, 1);
    return error;
}

int xr_os_make_folder(const char *path)
{
    wide_path wide;
    return widen(path, &wide) && CreateDirectoryW(wide.text, NULL) ? 0 : last_error();
}

/* A folder and a file are removed by different calls. */
int xr_os_remove(const char *path)
{
    wide_path wide;
    const bool is_folder = xr_os_link_status(path).kind == XR_FILE_FOLDER;
    return widen(path, &wide) && (is_folder ? RemoveDirectoryW : DeleteFileW)(wide.text) ? 0 : last_error();
}

/* Starting a search already gives its first name, so the listing always holds one name ahead. */
struct xr_os_folder {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool has_found;
    char name[3 * MAX_PATH];
};

/* Windows lists a folder by searching it for the pattern "*". */
xr_os_folder *xr_os_folder_open(const char *path)
{
    wide_path pattern;
    if (!widen(path, &pattern)) {
        errno = last_error();
        return NULL;
    }
    xr_os_folder *folder = xr_malloc(sizeof *folder);
    if (!folder) {
        errno = ENOMEM;
        return NULL;
    }
    wchar_t *end = pattern.text + wcslen(pattern.text);
    wmemcpy(end - (end[-1] == L'\\'), L"\\*", 3);
    folder->search = FindFirstFileW(pattern.text, &folder->found);
    folder->has_found = folder->search != INVALID_HANDLE_VALUE;
    if (!folder->has_found) {
        const int error = last_error();
        xr_free(folder);
        errno = error;
        return NULL;
    }
    return folder;
}

const char *xr_os_folder_next(xr_os_folder *folder)
{
    while (folder->has_found) {
        WideCharToMultiByte(CP_UTF8, 0, folder->found.cFileName, -1, folder->name, sizeof folder->name, NULL,
                            NULL);
        folder->has_found = FindNextFileW(folder->search, &folder->found);
        if (strcmp(folder->name, ".") != 0 && strcmp(folder->name, "..") != 0) {
            return folder->name;
        }
    }
    return NULL;
}

void xr_os_folder_close(xr_os_folder *folder)
{
    FindClose(folder->search);
    xr_free(folder);
}

/* Time. */

double xr_os_seconds(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

int64_t xr_os_now(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

void xr_os_sleep(uint32_t milliseconds)
{
    Sleep(milliseconds);
}

/* Threads. */

uint32_t xr_core_count(void)
{
    DWORD_PTR allowed, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed
               ? (uint32_t)__builtin_popcountll(allowed)
               : 1;
}

struct xr_thread {
    HANDLE handle;
    void (*body)(void *data);
    void *data;
};

static DWORD WINAPI run_thread(void *data)
{
    const xr_thread *thread = data;
    thread->body(thread->data);
    return 0;
}

xr_thread *xr_thread_start(void (*body)(void *data), void *data, size_t stack_size)
{
    xr_thread *thread = xr_malloc(sizeof *thread);
    if (!thread) {
        return NULL;
    }
    *thread = (xr_thread){.body = body, .data = data};
    thread->handle =
        CreateThread(NULL, stack_size, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread->handle) {
        xr_free(thread);
        return NULL;
    }
    return thread;
}

void xr_thread_join(xr_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    xr_free(thread);
}

void xr_thread_yield(void)
{
    SwitchToThread();
}

/* Both start as all zeros, and need no destroying. */
struct xr_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

xr_monitor *xr_monitor_create(void)
{
    return xr_calloc(1, sizeof(xr_monitor));
}

void xr_monitor_destroy(xr_monitor *monitor)
{
    xr_free(monitor);
}

void xr_monitor_lock(xr_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void xr_monitor_unlock(xr_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void xr_monitor_wait(xr_monitor *monitor)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

void xr_monitor_wake_all(xr_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->changed);
}

/* Memory. */

/* Windows gives large pages only to accounts with a privilege for them. */
void xr_os_advise_huge(void *memory, size_t size)
{
    (void)memory, (void)size;
}
#endif

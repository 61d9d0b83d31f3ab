/* system.h for Windows: the program's surroundings, clocks, threads and streams. Files are in
 * windows_file.c. */
#include "system/windows.h"

#include <winternl.h>

bool windows_check(bool succeeded) {
    if (succeeded) return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_INVALID_NAME:
    case ERROR_CANT_RESOLVE_FILENAME: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED: errno = EACCES; break;
    case ERROR_WRITE_PROTECT: errno = EROFS; break;
    case ERROR_SHARING_VIOLATION: errno = EBUSY; break;
    case ERROR_LOCK_VIOLATION: errno = EAGAIN; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: errno = ENOMEM; break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: errno = EPIPE; break;
    case ERROR_INVALID_HANDLE: errno = EBADF; break;
    case ERROR_INVALID_FUNCTION:
    case ERROR_NOT_SUPPORTED: errno = EINVAL; break;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: errno = ENAMETOOLONG; break;
    default: errno = EIO;
    }
    return false;
}

/* ---- Arguments and environment ---- */

static char *environment; /* NAME=VALUE strings in UTF-8, ended by an empty string */

/* Windows shells do not expand wildcards such as `*.replay`. This variable asks MinGW's start-up
 * code to expand them. */
int _dowildcard = -1;

/* Converts `count` units of UTF-16 to UTF-8. The result is never freed. */
static char *narrow(const wchar_t *wide, size_t count) {
    char *bytes = malloc(3 * count);
    if (!bytes) abort();
    WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, bytes, (int)(3 * count), NULL, NULL);
    return bytes;
}

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide);

/* The program starts here, because it is linked with -municode. This converts the arguments and the
 * environment to UTF-8, and calls main. The usual start-up code would lose every character that the
 * local code page lacks. */
int wmain(int argc, wchar_t **wide) {
    static char **argv;
    argv = calloc((size_t)argc + 1, sizeof *argv);
    wchar_t *variables = GetEnvironmentStringsW(), *end = variables;
    if (!argv || !variables) abort();
    for (int i = 0; i < argc; i++)
        argv[i] = narrow(wide[i], wcslen(wide[i]) + 1);
    while (*end)
        end += wcslen(end) + 1;
    environment = narrow(variables, (size_t)(end - variables) + 1);
    FreeEnvironmentStringsW(variables);
    return main(argc, argv);
}

char **system_start(char **argv) {
    DWORD mode;
    HANDLE output = handle_of(STANDARD_OUTPUT);
    if (GetConsoleMode(output, &mode))
        SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING); /* for colours */
    return argv + (*argv != NULL);
}

const char *system_variable(const char *name) {
    size_t size = strlen(name);
    for (const char *entry = environment; *entry; entry += strlen(entry) + 1)
        if (_strnicmp(entry, name, size) == 0 && entry[size] == '=' && entry[size + 1])
            return entry + size + 1;
    return NULL;
}

bool system_data_folder(const char **base, const char **rest) {
    const char *folder = system_variable("LOCALAPPDATA");
    *base = folder ? folder : "LOCALAPPDATA";
    *rest = "";
    return folder != NULL;
}

uint64_t system_entropy(void) {
    unsigned high, low;
    return rand_s(&high) || rand_s(&low) ? (uint64_t)clock_now() : (uint64_t)high << 32 | low;
}

bool system_hides_avx512(void) { return false; }

/* ---- Time ---- */

Nanoseconds clock_now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * CLOCK_SECOND +
           ticks.QuadPart % rate.QuadPart * CLOCK_SECOND / rate.QuadPart;
}

void clock_sleep(Nanoseconds time) { Sleep(milliseconds_of(time)); }

/* Windows counts time in tenths of a microsecond since 1601. */
#define TICKS_IN_A_SECOND INT64_C(10000000)
#define SECONDS_BEFORE_1970 INT64_C(11644473600)

static int64_t day_number(WORD year, WORD month, WORD day) {
    FILETIME time = {0};
    SystemTimeToFileTime(&(SYSTEMTIME){.wYear = year, .wMonth = month, .wDay = day}, &time);
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / TICKS_IN_A_SECOND / 86400;
}

/* This avoids the C library's localtime, which stops at the year 3000 and misreads the TZ variable
 * that MSYS2 sets. */
LocalDate clock_local_date(int64_t seconds) {
    int64_t ticks = (seconds + SECONDS_BEFORE_1970) * TICKS_IN_A_SECOND;
    SYSTEMTIME utc = {0}, local = {0};
    FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, &utc);
    SystemTimeToTzSpecificLocalTime(NULL, &utc, &local);
    int64_t day = day_number(local.wYear, local.wMonth, local.wDay); /* day 0 was a Monday */
    return (LocalDate){local.wYear, local.wMonth, local.wDay, (int)(day % 7),
                       (int)(day - day_number(local.wYear, 1, 1))};
}

/* ---- Threads ---- */

static DWORD WINAPI run_thread(void *argument) {
    const Thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_create(Thread *thread, void (*run)(void *context), void *context) {
    *thread = (Thread){.run = run, .context = context};
    thread->handle = (uintptr_t)CreateThread(NULL, THREAD_STACK_SIZE, run_thread, thread,
                                             STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return windows_check(thread->handle);
}

void thread_join(Thread *thread) {
    WaitForSingleObject(handle_of((File)thread->handle), INFINITE);
    file_close((File)thread->handle);
}

struct Mutex {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

Mutex *mutex_create(void) { return calloc(1, sizeof(Mutex)); }
void mutex_destroy(Mutex *mutex) { free(mutex); }
void mutex_lock(Mutex *mutex) { AcquireSRWLockExclusive(&mutex->lock); }
void mutex_unlock(Mutex *mutex) { ReleaseSRWLockExclusive(&mutex->lock); }
void mutex_notify(Mutex *mutex) { WakeAllConditionVariable(&mutex->condition); }

void mutex_wait(Mutex *mutex, Nanoseconds time) {
    SleepConditionVariableSRW(&mutex->condition, &mutex->lock, milliseconds_of(time), 0);
}

/* ---- Streams. A console is read and written in UTF-16, and everything else in bytes. ---- */

enum { CONSOLE_PIECE = 4096, LARGEST_PIECE = 1 << 24, CONTROL_Z = 26 };

static Mutex reading_input; /* held while the engine waits for a command */

bool file_is_terminal(File file) {
    return GetFileType(handle_of(file)) == FILE_TYPE_CHAR &&
           GetConsoleMode(handle_of(file), &(DWORD){0});
}

static DWORD at_most(size_t size, DWORD limit) { return size < limit ? (DWORD)size : limit; }

static DWORD read_console(HANDLE console, char *bytes, DWORD *size) {
    wchar_t wide[CONSOLE_PIECE];
    DWORD count;
    if (!ReadConsoleW(console, wide, at_most(*size / 3, CONSOLE_PIECE), &count, NULL))
        return GetLastError();
    if (count > 0 && wide[0] == CONTROL_Z) count = 0; /* how a user types the end of input */
    *size = (DWORD)WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, bytes, (int)*size, NULL, NULL);
    return 0;
}

DWORD windows_read_pipe(HANDLE pipe, char *bytes, DWORD *size, DWORD milliseconds) {
    OVERLAPPED request = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    bool done = ReadFile(pipe, bytes, *size, size, &request);
    if (!done && GetLastError() == ERROR_IO_PENDING) {
        if (WaitForSingleObject(request.hEvent, milliseconds) != WAIT_OBJECT_0) CancelIo(pipe);
        done = GetOverlappedResult(pipe, &request, size, TRUE);
    }
    DWORD error = done ? 0 : GetLastError();
    CloseHandle(request.hEvent);
    return error;
}

static DWORD read_piece(File file, char *bytes, DWORD *size) {
    HANDLE handle = handle_of(file);
    if (file_is_terminal(file)) return read_console(handle, bytes, size);
    if (file != STANDARD_INPUT && GetFileType(handle) == FILE_TYPE_PIPE)
        return windows_read_pipe(handle, bytes, size, INFINITE);
    return ReadFile(handle, bytes, *size, size, NULL) ? 0 : GetLastError();
}

bool file_may_wait(File file) {
    return GetFileType(handle_of(file)) == FILE_TYPE_PIPE || file_is_terminal(file);
}

/* A read of a console returns only whole lines, so a console is ready once Enter has been
 * pressed. */
bool file_is_ready(File file) {
    HANDLE handle = handle_of(file);
    DWORD count = 0;
    if (GetFileType(handle) == FILE_TYPE_PIPE)
        return !PeekNamedPipe(handle, NULL, 0, NULL, &count, NULL) || count > 0;
    INPUT_RECORD events[128];
    if (!PeekConsoleInputW(handle, events, ARRAYSIZE(events), &count)) return true;
    for (const INPUT_RECORD *event = events; event < events + count; event++)
        if (event->EventType == KEY_EVENT && event->Event.KeyEvent.bKeyDown &&
            event->Event.KeyEvent.uChar.UnicodeChar == '\r')
            return true;
    return false;
}

ptrdiff_t file_read(File file, char *bytes, size_t capacity) {
    DWORD size = at_most(capacity, LARGEST_PIECE);
    if (file == STANDARD_INPUT) mutex_lock(&reading_input);
    DWORD error = read_piece(file, bytes, &size);
    if (file == STANDARD_INPUT) mutex_unlock(&reading_input);
    if (error == ERROR_BROKEN_PIPE || error == ERROR_HANDLE_EOF) return 0;
    SetLastError(error);
    return windows_check(!error) ? (ptrdiff_t)size : -1;
}

static bool write_console(HANDLE console, const char *bytes, size_t size, DWORD *written) {
    wchar_t wide[CONSOLE_PIECE];
    *written = at_most(size, CONSOLE_PIECE);
    while (*written<size && * written> 1 && (bytes[*written] & 0xC0) == 0x80)
        --*written; /* keeps a character whole */
    int count = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)*written, wide, CONSOLE_PIECE);
    return WriteConsoleW(console, wide, (DWORD)count, &(DWORD){0}, NULL);
}

bool file_write(File file, const char *bytes, size_t size) {
    HANDLE handle = handle_of(file);
    bool console = file_is_terminal(file);
    /* Seek to the end before each write. Files are not opened in Windows' append-only mode, because
     * such a handle cannot truncate. */
    if (file > STANDARD_ERROR && GetFileType(handle) == FILE_TYPE_DISK)
        SetFilePointer(handle, 0, &(LONG){0}, FILE_END);
    for (DWORD written; size > 0; bytes += written, size -= written)
        if (!windows_check(
                console ? write_console(handle, bytes, size, &written)
                        : WriteFile(handle, bytes, at_most(size, LARGEST_PIECE), &written, NULL)))
            return false;
    return true;
}

/* ---- Standard output ---- */

/* The status is the one that a POSIX shell reports for SIGPIPE. */
static void end_as_by_closed_pipe(void) { ExitProcess(141); }

bool output_write(const char *bytes, size_t size) {
    if (file_write(STANDARD_OUTPUT, bytes, size)) return true;
    if (errno == EPIPE) end_as_by_closed_pipe();
    return false;
}

/* The thread that output_watch starts. It polls the state of the output pipe, and ends the program
 * when the reader has gone. */
static void look_for_reader(void *context) {
    enum { PIPE_CLOSING = 4 };
    (void)context;
    for (FILE_PIPE_LOCAL_INFORMATION pipe = {0}; pipe.NamedPipeState != PIPE_CLOSING;) {
        Sleep(250);
        mutex_lock(&reading_input); /* blocks here for as long as the engine is idle */
        mutex_unlock(&reading_input);
        if (NtQueryInformationFile(handle_of(STANDARD_OUTPUT), &(IO_STATUS_BLOCK){0}, &pipe,
                                   sizeof pipe, FilePipeLocalInformation) != 0)
            return;
    }
    end_as_by_closed_pipe();
}

void system_await_command(void) {}

void output_watch(void) {
    static Thread watcher;
    if (GetFileType(handle_of(STANDARD_OUTPUT)) == FILE_TYPE_PIPE)
        thread_create(&watcher, look_for_reader, NULL);
}

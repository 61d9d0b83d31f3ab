/* The portability layer: everything that the engine asks of the operating system. The Makefile's
 * SYSTEM variable picks one implementation, which is posix*.c, windows*.c or web*.c. No other
 * folder includes an operating system's headers.
 *
 * A call that fails returns false, NULL or -1, and leaves the cause in errno. A feature that the
 * system lacks altogether fails with ENOSYS. Calls that a signal interrupts are retried, so callers
 * never see EINTR. All strings are UTF-8. */
#ifndef SYSTEM_SYSTEM_H
#define SYSTEM_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- The program and its surroundings ---- */

/* Call this first, with main's `argv`. Returns the arguments after the program's name, in an array
 * that ends with NULL. */
char **system_start(char **argv);

/* Returns an environment variable's value, or NULL if it is unset or empty. */
const char *system_variable(const char *name);

/* Finds the folder in which programs keep the user's data. Its path is `*base` followed by `*rest`,
 * such as "/home/ann" and "/.local/share".
 *
 * Returns false if there is no such folder. `*base` is then the name of the environment variable
 * that the user should set, or NULL on a system without files. */
bool system_data_folder(const char **base, const char **rest);

/* Returns 64 random bits from the system. If the system has none to give, the clock stands in. */
uint64_t system_entropy(void);

/* Returns whether the system supports AVX-512 even when the processor's XCR0 register says that it
 * does not. This is true of macOS, which enables the AVX-512 registers for a thread only when the
 * thread first uses them. */
bool system_hides_avx512(void);

/* ---- Time ---- */

typedef int64_t Nanoseconds;

#define CLOCK_MILLISECOND INT64_C(1000000)
#define CLOCK_SECOND INT64_C(1000000000)

/* Reads a monotonic clock, for deadlines and rates. It never runs backward. */
Nanoseconds clock_now(void);

void clock_sleep(Nanoseconds time);

typedef struct {
    int year, month, day; /* as people write them: 2048, 1 to 12, 1 to 31 */
    int weekday;          /* from 0 for Monday */
    int day_of_year;      /* from 0 */
} LocalDate;

/* Converts Unix time (seconds since the start of 1970 in UTC) to a date in the user's time zone. */
LocalDate clock_local_date(int64_t seconds);

/* ---- Files and streams ---- */

/* An open file, pipe or terminal. Child processes do not inherit the files that we open. */
typedef int File;

enum { NO_FILE = -1, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

typedef enum {
    OPEN_READ,
    OPEN_APPEND, /* to read, and to write at the end; a missing file is created */
    OPEN_NEW,    /* to write a new file; EEXIST if there is one */
    OPEN_STREAM, /* to write to a pipe or device that exists */
} OpenMode;

/* Opens a file, or returns NO_FILE. A folder fails with EISDIR. Opening a named pipe waits until
 * its other end is opened, so a caller that must not wait should check with path_status first. */
File file_open(const char *path, OpenMode mode);

/* Opens an empty temporary file, for reading and appending. It is deleted when it is closed. */
File file_open_temporary(void);

/* Closes the file, which also releases its lock. It accepts NO_FILE and leaves errno unchanged, so
 * it is safe to call while handling an error. */
void file_close(File file);

/* Waits for some bytes, and returns how many were read. Returns 0 at the end of input. */
ptrdiff_t file_read(File file, char *bytes, size_t capacity);

/* Writes all the bytes, waiting if it must. */
bool file_write(File file, const char *bytes, size_t size);

/* Makes the next read start at the first byte. */
bool file_rewind(File file);

bool file_truncate(File file, uint64_t size);

/* Waits until everything written is on the disk. Fails with EINVAL for a kind of file that cannot
 * be synced, such as a pipe. */
bool file_sync(File file);

/* LOCK_TRY is an exclusive lock that fails with EAGAIN instead of waiting. */
typedef enum { LOCK_SHARED, LOCK_EXCLUSIVE, LOCK_TRY } LockMode;

/* Takes an advisory lock, which keeps out only other processes that lock the file too. An exclusive
 * lock needs a file that is open for writing.
 *
 * Do not open the same file again while it is locked. On POSIX, closing either copy would release
 * the lock. */
bool file_lock(File file, LockMode mode);

bool file_is_terminal(File file);

/* Returns whether the file is a pipe, socket or terminal. Reading or writing one of those may have
 * to wait for another program, or for a person. */
bool file_may_wait(File file);

/* Returns whether file_read would return without waiting. */
bool file_is_ready(File file);

/* Writes to standard output. If the output is a pipe whose reader has gone, the program ends
 * quietly. An unfinished line may be held back until its end is written. */
bool output_write(const char *bytes, size_t size);

/* Starts a periodic check that ends the program if the reader of standard output has gone. Without
 * it, a long computation would run to its end for nobody. */
void output_watch(void);

/* Call this before reading standard input. After a large reply it may busy-wait briefly for the
 * next command, which is faster than sleeping and being woken. */
void system_await_command(void);

/* ---- Paths and folders ---- */

typedef enum { KIND_ORDINARY, KIND_FOLDER, KIND_OTHER } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t device, number; /* together these identify the file (`number` is the inode) */
} FileStatus;

/* These describe a file, by its path or once it is open. path_status follows symbolic links, and a
 * broken link fails with ENOENT or ELOOP. */
bool path_status(const char *path, FileStatus *status);
bool file_status(File file, FileStatus *status);

static inline bool file_is_same(const FileStatus *a, const FileStatus *b) {
    return a->device == b->device && a->number == b->number;
}

/* Checks that a file can be read. It does not open the file, since that would disturb a named
 * pipe. */
bool path_is_readable(const char *path);

/* Syncs the folder that holds `path`, so that a new file's name survives a crash. Errors are
 * ignored, because not every file system can do this. */
void path_sync(const char *path);

/* Creates the missing folders above a file, accessible to the user alone. It reports no error,
 * because opening the file will then fail. */
void path_make_folders(const char *path);

/* Calls `visit` with each name in a folder except "." and "..", in no particular order. */
bool folder_list(const char *path, void (*visit)(void *context, const char *name), void *context);

/* ---- Replacing a file atomically ---- */

/* A file that several processes read and replace, one at a time. Each calls locked_open, reads
 * `file`, perhaps calls locked_replace, and ends with locked_close. The time for which a process
 * holds the lock is called its turn. */
typedef struct {
    const char *path;
    File file;    /* to read the contents from, before any replacement */
    File lock;    /* holds the lock; NO_FILE if we may only read */
    bool missing; /* there was no file, and nothing has been written since */
} LockedFile;

/* Waits for the lock, and opens the file. A missing file reads as empty, and is still missing
 * afterwards unless locked_replace was called. A folder fails with EISDIR, and anything else that
 * is not an ordinary file with EINVAL. */
bool locked_open(LockedFile *held, const char *path);

/* Replaces the file's contents, and waits until they are on the disk. Fails with EACCES if we may
 * not write the file.
 *
 * The bytes go to a hidden temporary file, which is then renamed over the original. So even after a
 * crash, the file has either all of its old contents or all of the new. If a kill leaves the
 * temporary file behind, the next locked_open removes it. The file keeps its permissions and, where
 * the system allows, its owner. A symbolic link to the file stays a link. */
bool locked_replace(LockedFile *held, const char *bytes, size_t size);

void locked_close(LockedFile *held);

/* ---- Threads ---- */

typedef struct {
    void (*run)(void *context);
    void *context;
    uintptr_t handle;
} Thread;

enum { THREAD_STACK_SIZE = 2 << 20 }; /* some systems give very little by default */

/* Starts a thread that calls `run(context)`. The Thread must not be moved until it is joined. */
bool thread_create(Thread *thread, void (*run)(void *context), void *context);
void thread_join(Thread *thread);

/* A mutex together with one condition variable. */
typedef struct Mutex Mutex;

Mutex *mutex_create(void);
void mutex_destroy(Mutex *mutex); /* accepts NULL */
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

/* Unlocks the mutex, waits until mutex_notify is called or `time` has passed, and locks it again.
 * Like any wait on a condition variable, it may also return early. */
void mutex_wait(Mutex *mutex, Nanoseconds time);
void mutex_notify(Mutex *mutex);

#endif

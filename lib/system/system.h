/* Everything that the engine asks of the operating system. The Makefile's SYSTEM picks one
 * implementation: posix*.c, windows*.c or web*.c. No other folder includes a system header.
 *
 * A call that fails returns false, NULL or -1, and leaves the cause in errno. What a system lacks
 * altogether fails with ENOSYS. Interrupted calls are made again. All strings are UTF-8. */
#ifndef SYSTEM_SYSTEM_H
#define SYSTEM_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- The program and its surroundings ---- */

/* Call first, with main's arguments. Returns those after the program's name, and then NULL. */
char **system_start(char **argv);

/* An environment variable's value; NULL if it is unset or empty. */
const char *system_variable(const char *name);

/* The user's folder for programs' data is `*base` followed by `*rest`. If there is none, this is
 * false and `*base` names the variable that the user should set, or is NULL on a system without
 * files. */
bool system_data_folder(const char **base, const char **rest);

/* 64 bits that nobody can predict. */
uint64_t system_entropy(void);

/* Whether the system saves a thread's AVX-512 registers only from their first use, and until then
 * denies that it does. macOS is the one that does so. */
bool system_hides_avx512(void);

/* ---- Time ---- */

typedef int64_t Nanoseconds;

#define CLOCK_MILLISECOND INT64_C(1000000)
#define CLOCK_SECOND INT64_C(1000000000)

/* For deadlines and rates: it never runs backward. */
Nanoseconds clock_now(void);

void clock_sleep(Nanoseconds time);

typedef struct {
    int year, month, day; /* as people write them: 2048, 1 to 12, 1 to 31 */
    int weekday;          /* from 0 for Monday */
    int day_of_year;      /* from 0 */
} LocalDate;

/* The date in the user's time zone, that many seconds after the start of 1970 in UTC. */
LocalDate clock_local_date(int64_t seconds);

/* ---- Files and streams ---- */

/* An open file, pipe or terminal. Other programs that we start do not inherit it. */
typedef int File;

enum { NO_FILE = -1, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

typedef enum {
    OPEN_READ,
    OPEN_APPEND, /* to read, and to write at the end; a missing file is created */
    OPEN_NEW,    /* to write a new file; EEXIST if there is one */
    OPEN_STREAM, /* to write to a pipe or device that exists */
} OpenMode;

/* A folder is EISDIR. Opening a named pipe waits for its other end: see path_status. */
File file_open(const char *path, OpenMode mode);

/* A file with no name, to read and append to. It is gone once it is closed. */
File file_open_temporary(void);

/* Also releases its lock. Keeps errno, and takes NO_FILE. */
void file_close(File file);

/* Waits for some bytes. Returns how many, or 0 at the end of input. */
ptrdiff_t file_read(File file, char *bytes, size_t capacity);

/* Writes all the bytes, waiting if it must. */
bool file_write(File file, const char *bytes, size_t size);

/* Makes the next read start at the first byte. */
bool file_rewind(File file);

bool file_truncate(File file, uint64_t size);

/* Waits until what was written is on the disk. EINVAL if this kind of file cannot promise it. */
bool file_sync(File file);

/* LOCK_TRY is an exclusive lock that fails with EAGAIN instead of waiting. */
typedef enum { LOCK_SHARED, LOCK_EXCLUSIVE, LOCK_TRY } LockMode;

/* Keeps out other processes that lock the file. An exclusive lock needs a file open to write.
 * Do not open the file a second time meanwhile: on POSIX, closing either releases the lock. */
bool file_lock(File file, LockMode mode);

bool file_is_terminal(File file);

/* Whether reading or writing it may have to wait for another program, or for a person. */
bool file_may_wait(File file);

/* Whether file_read would return without waiting. */
bool file_is_ready(File file);

/* Writes to standard output. If its reader has gone, the program ends quietly. The start of a line
 * may be held back until its end is written. */
bool output_write(const char *bytes, size_t size);

/* From now on, a long computation also ends the program if standard output's reader has gone. */
void output_watch(void);

/* Call before a read of standard input. It may wait for a moment without going to sleep. */
void system_await_command(void);

/* ---- Paths and folders ---- */

typedef enum { KIND_ORDINARY, KIND_FOLDER, KIND_OTHER } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t device, number; /* together they tell this file from all others */
} FileStatus;

/* Follows symbolic links. A link that leads nowhere is ENOENT or ELOOP. */
bool path_status(const char *path, FileStatus *status);
bool file_status(File file, FileStatus *status);

static inline bool file_is_same(const FileStatus *a, const FileStatus *b) {
    return a->device == b->device && a->number == b->number;
}

/* Finds out without opening it, which would disturb a named pipe. */
bool path_is_readable(const char *path);

/* Puts a new file's name on the disk, as far as the file system allows. */
void path_sync(const char *path);

/* Makes the missing folders above a file, for the user alone. A failure shows when it is opened. */
void path_make_folders(const char *path);

/* Gives `visit` each name in a folder but "." and "..", in no particular order. */
bool folder_list(const char *path, void (*visit)(void *context, const char *name), void *context);

/* ---- Replacing a file whole ---- */

/* A file that processes take turns to read and replace. */
typedef struct {
    const char *path;
    File file; /* to read the contents from, before any replacement */
    File lock;
    bool missing; /* there was no file, and nothing has been written since */
} LockedFile;

/* Waits for our turn, which lasts until locked_close. A missing file reads as empty, and is left
 * missing unless it is replaced. EINVAL if the path is no ordinary file. */
bool locked_open(LockedFile *held, const char *path);

/* Gives the file new contents, on the disk. Whatever happens, it has either the old bytes or the
 * new. It keeps its owner and mode, and a symbolic link to it stays one. A file that we may not
 * write is EACCES. A kill can leave a hidden draft beside it, which the next turn removes. */
bool locked_replace(LockedFile *held, const char *bytes, size_t size);

void locked_close(LockedFile *held);

/* ---- Threads ---- */

typedef struct {
    void (*run)(void *context);
    void *context;
    uintptr_t handle;
} Thread;

enum { THREAD_STACK_SIZE = 2 << 20 }; /* some systems give very little by default */

/* The Thread must stay where it is until it is joined. */
bool thread_create(Thread *thread, void (*run)(void *context), void *context);
void thread_join(Thread *thread);

/* A mutex, with one condition to wait for. */
typedef struct Mutex Mutex;

Mutex *mutex_create(void);
void mutex_destroy(Mutex *mutex); /* takes NULL */
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

/* Unlocks the mutex until mutex_notify is called or the time is up, and locks it again. */
void mutex_wait(Mutex *mutex, Nanoseconds time);
void mutex_notify(Mutex *mutex);

#endif

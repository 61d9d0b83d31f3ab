/* Linked into the engine with --wrap, this makes libc fail as the environment variable INJECT says:
 *
 *   memory:N   allocation or thread start number N fails, and the file `fired` is made
 *   stutter    each read and write is interrupted once, and then moves at most three bytes
 *   full:N     the disk is full after N bytes to files other than the standard streams
 *   kill:N     the process is killed after N such bytes
 *   sync       fsync fails
 *   freebsd    `sh -c` takes the next word for the command, even `--`; and, as on macOS too,
 *              FIONREAD answers 0 at a pipe's write end
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRAPS(type, name, ...) type __real_##name(__VA_ARGS__), __wrap_##name(__VA_ARGS__)

void *__real_malloc(size_t), *__wrap_malloc(size_t);
void *__real_calloc(size_t, size_t), *__wrap_calloc(size_t, size_t);
void *__real_realloc(void *, size_t), *__wrap_realloc(void *, size_t);
void *__real_aligned_alloc(size_t, size_t), *__wrap_aligned_alloc(size_t, size_t);
WRAPS(int, pthread_create, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
WRAPS(ssize_t, read, int, void *, size_t);
WRAPS(ssize_t, write, int, const void *, size_t);
WRAPS(int, fsync, int);
WRAPS(int, execv, const char *, char *const *);
WRAPS(int, ioctl, int, unsigned long, ...);

/* What follows `kind` in INJECT, as a number; -1 if INJECT is of another kind. */
static long fault(const char *kind) {
    const char *setting = getenv("INJECT");
    if (!setting || strncmp(setting, kind, strlen(kind)) != 0) return -1;
    return strtol(setting + strlen(kind), NULL, 10);
}

/* What runs after main, such as a coverage count, is not the engine's. */
static atomic_bool exiting;
static void note_exit(void) { exiting = true; }

static bool runs_out(void) {
    static atomic_long allocations;
    long number = ++allocations;
    if (number == 1) atexit(note_exit);
    if (exiting || number != fault("memory:")) return false;
    close(open("fired", O_WRONLY | O_CREAT, 0666));
    errno = ENOMEM;
    return true;
}

void *__wrap_malloc(size_t size) { return runs_out() ? NULL : __real_malloc(size); }

void *__wrap_calloc(size_t count, size_t size) {
    return runs_out() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return runs_out() ? NULL : __real_realloc(block, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return runs_out() ? NULL : __real_aligned_alloc(alignment, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
    return runs_out() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}

static bool interrupted(size_t *size) {
    static _Thread_local bool was_interrupted;
    if (fault("stutter") < 0) return false;
    if (*size > 3) *size = 3;
    errno = EINTR;
    return was_interrupted = !was_interrupted;
}

ssize_t __wrap_read(int fd, void *bytes, size_t size) {
    return interrupted(&size) ? -1 : __real_read(fd, bytes, size);
}

ssize_t __wrap_write(int fd, const void *bytes, size_t size) {
    static atomic_long written;
    long room = fault("full:") >= 0 ? fault("full:") : fault("kill:");
    struct stat file;
    if (room >= 0 && fd > STDERR_FILENO && fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
        if (written == room && fault("kill:") >= 0) raise(SIGKILL);
        errno = ENOSPC;
        if (written == room) return -1;
        if (size > (size_t)(room - written)) size = (size_t)(room - written);
        written += (long)size;
    }
    return interrupted(&size) ? -1 : __real_write(fd, bytes, size);
}

int __wrap_fsync(int fd) {
    if (interrupted(&(size_t){0})) return -1;
    errno = EIO;
    return fault("sync") >= 0 ? -1 : __real_fsync(fd);
}

int __wrap_execv(const char *path, char *const *words) {
    if (fault("freebsd") < 0) return __real_execv(path, words);
    close(open("fired", O_WRONLY | O_CREAT, 0666));
    return __real_execv(path, (char *[]){words[0], words[1], (char[]){"--"}, words[2], NULL});
}

int __wrap_ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    int *answer = va_arg(arguments, int *);
    va_end(arguments);
    if (fault("freebsd") < 0 || request != FIONREAD || (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY)
        return __real_ioctl(fd, request, answer);
    return *answer = 0;
}

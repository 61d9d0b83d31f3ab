#define _GNU_SOURCE /* for F_SETPIPE_SZ */
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* After a failed call: whether to make it again, having waited if the stream was not ready. */
static bool may_retry(int fd, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    return poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0 || errno == EINTR;
}

ssize_t io_read(int fd, char *bytes, size_t capacity) {
    for (;;) {
        ssize_t size = read(fd, bytes, capacity);
        if (size >= 0 || !may_retry(fd, POLLIN)) return size;
    }
}

bool io_read_all(int fd, Buffer *buffer) {
    while (buffer_reserve(buffer, IO_CHUNK)) {
        ssize_t size = io_read(fd, buffer->bytes + buffer->size, buffer->capacity - buffer->size);
        if (size <= 0) return size == 0;
        buffer->size += (size_t)size;
    }
    errno = ENOMEM;
    return false;
}

bool io_write(int fd, Text text) {
    while (text.size > 0) {
        ssize_t size = write(fd, text.bytes, text.size);
        if (size >= 0)
            text = text_from(text, (size_t)size);
        else if (!may_retry(fd, POLLOUT))
            return false;
    }
    return true;
}

bool io_sync(int fd) {
    while (fsync(fd) != 0)
        if (errno != EINTR) return false;
    return true;
}

void io_sync_folder_of(const char *path) {
    char folder[4096] = ".";
    const char *slash = strrchr(path, '/');
    if (slash) snprintf(folder, sizeof folder, "%.*s/", (int)(slash - path), path);
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) io_sync(fd);
    io_close(fd);
}

bool io_truncate(int fd, off_t size) {
    while (ftruncate(fd, size) != 0)
        if (errno != EINTR) return false;
    return true;
}

int io_private(int fd) {
    if (fd < 0) return -1;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    io_close(fd);
    return moved;
}

int io_open(const char *path, int flags) {
    int fd;
    do
        fd = open(path, flags | O_CLOEXEC, 0666);
    while (fd < 0 && errno == EINTR);
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0 && S_ISDIR(file.st_mode)) {
        close(fd);
        errno = EISDIR;
        return -1;
    }
    return fd > STDERR_FILENO ? fd : io_private(fd);
}

bool io_pipe(int ends[2]) {
    if (pipe(ends) != 0) return false;
    ends[0] = io_private(ends[0]);
    ends[1] = io_private(ends[1]);
    return ends[0] >= 0 && ends[1] >= 0;
}

void io_close(int fd) {
    int cause = errno;
    if (fd >= 0) close(fd);
    errno = cause;
}

void io_widen_pipe(int fd) {
#ifdef F_SETPIPE_SZ
    enum { WIDE = 1 << 18 };
    if (fcntl(fd, F_GETPIPE_SZ) < WIDE) fcntl(fd, F_SETPIPE_SZ, WIDE);
#else
    (void)fd;
#endif
}

static bool print(Text text, bool bulk) {
    if (output_write(text.bytes, text.size, bulk)) return true;
    io_complain("cannot write to standard output: %s", strerror(errno));
    return false;
}

bool io_print(Text text) { return print(text, false); }
bool io_print_bulk(Text text) { return print(text, true); }

/* Needs no allocation, since running out of memory is one of the things to complain about. */
ExitStatus io_complain(const char *format, ...) {
    char message[4608], line[2 * sizeof message] = "2048-engine: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    size_t size = strlen(line);
    for (Text rest = text_of(message); rest.size > 0 && size + QUOTE_PIECE < sizeof line;)
        size += quote_next(&rest, QUOTE_TERMINAL, line + size);
    line[size++] = '\n';
    io_write(STDERR_FILENO, (Text){line, size});
    return EXIT_TROUBLE;
}

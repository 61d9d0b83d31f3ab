/* Reading and writing that survive interrupted calls, short writes and non-blocking streams,
 * which stdio does not. A failure leaves its cause in errno. */
#ifndef BASE_IO_H
#define BASE_IO_H

#include "base/buffer.h"
#include "system/system.h"

#include <sys/types.h>

/* The program's exit statuses. */
typedef enum { EXIT_FINE, EXIT_FAILED, EXIT_TROUBLE } ExitStatus;

enum { IO_CHUNK = 1 << 16 };

/* Waits for some bytes: returns how many, 0 at the end of input, or -1. */
ssize_t io_read(int fd, char *bytes, size_t capacity);

/* Adds everything up to the end of input. */
bool io_read_all(int fd, Buffer *buffer);

bool io_write(int fd, Text text);

/* Waits until what was written is on the disk. */
bool io_sync(int fd);

/* The same for a new or renamed file's name, as far as the file system allows. */
void io_sync_folder_of(const char *path);

/* Cuts a file back to that size. */
bool io_truncate(int fd, off_t size);

/* Moves a new descriptor above the standard three, where it cannot stand in for a closed stream,
 * and hides it from children. Passes -1 through. */
int io_private(int fd);

/* open() of a private descriptor; a folder is EISDIR. */
int io_open(const char *path, int flags);

/* pipe() with private ends. They start as -1, and are to be closed even if this fails. */
bool io_pipe(int ends[2]);

/* close() that keeps errno, and takes -1. */
void io_close(int fd);

/* Asks for a larger pipe where the system has them, so that its two ends take turns less often. */
void io_widen_pipe(int fd);

/* Writes to standard output, or complains. If the reader has gone, the program ends quietly. */
bool io_print(Text text);

/* The same, when megabytes more are likely to follow. */
bool io_print_bulk(Text text);

/* Writes a line to standard error, escaped, so it may hold paths and other users' text.
 * Returns EXIT_TROUBLE. */
PRINTF_LIKE(1) ExitStatus io_complain(const char *format, ...);

#endif

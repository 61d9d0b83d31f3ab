/* Reading and writing whole texts, on top of the files of system.h, and printing the program's
 * output and error messages. A function that returns false leaves the cause in errno. */
#ifndef BASE_IO_H
#define BASE_IO_H

#include "base/buffer.h"
#include "system/system.h"

/* The program's exit statuses, 0 to 2. EXIT_FAILED means that a command or a check failed.
 * EXIT_TROUBLE means that the program could not do its job, as after wrong usage or a failed
 * write. */
typedef enum { EXIT_FINE, EXIT_FAILED, EXIT_TROUBLE } ExitStatus;

/* A good size for one read or write. */
enum { IO_CHUNK = 1 << 16 };

/* Reads the file to its end, and appends the bytes to the buffer. */
bool io_read_all(File file, Buffer *buffer);

bool io_write(File file, Text text);

/* Appends the text to an append-only file, whose current size is `size`. With `sync`, it also waits
 * until the text is on the disk. On failure it truncates the file to `size`, so that no partial
 * line is left. */
bool io_append(File file, uint64_t size, Text text, bool sync);

/* Locks the file, replaces its contents atomically, and unlocks it. See locked_replace. */
bool io_replace(const char *path, Text text);

/* Rewrites a UTF-16 file as UTF-8. The engine writes only UTF-8, so it must do this before it
 * appends to a file that an editor has saved as UTF-16. The caller must close the file first, since
 * Windows cannot replace an open file. */
bool io_convert_to_utf8(const char *path);

/* Writes to standard output. On failure, prints an error and returns false. If the output is a pipe
 * whose reader has gone, the program ends quietly. */
bool io_print(Text text);

/* Prints "2048-engine: " and a message on standard error. Control characters are escaped, so the
 * message may safely include paths and other untrusted text.
 *
 * Returns EXIT_TROUBLE, which is not zero. A function that returns a status can therefore fail with
 * `return io_complain(...)`, and one that returns a bool with `return !io_complain(...)`. */
PRINTF_LIKE(1) ExitStatus io_complain(const char *format, ...);

#endif

/* Reading an input whole, and what the program prints. A failure leaves its cause in errno. */
#ifndef BASE_IO_H
#define BASE_IO_H

#include "base/buffer.h"
#include "system/system.h"

/* The program's exit statuses. */
typedef enum { EXIT_FINE, EXIT_FAILED, EXIT_TROUBLE } ExitStatus;

/* A good size for one read or write. */
enum { IO_CHUNK = 1 << 16 };

/* Adds everything up to the end of input. */
bool io_read_all(File file, Buffer *buffer);

bool io_write(File file, Text text);

/* Adds the text to a file that is only ever added to, and now has `size` bytes. With `sync`, it
 * also waits for the disk. If anything fails, the file is cut back to that size. */
bool io_append(File file, uint64_t size, Text text, bool sync);

/* Takes a turn on the file, to replace it once: see locked_replace. */
bool io_replace(const char *path, Text text);

/* We write only UTF-8, so a file that was saved as UTF-16 is converted before anything is added to
 * it. Close it first, since Windows cannot replace a file that is open. */
bool io_convert_to_utf8(const char *path);

/* Writes to standard output, or complains. If the reader has gone, the program ends quietly. */
bool io_print(Text text);

/* Writes a line to standard error, escaped, so it may hold paths and other users' text.
 * Returns EXIT_TROUBLE. */
PRINTF_LIKE(1) ExitStatus io_complain(const char *format, ...);

#endif

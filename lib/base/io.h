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

/* Writes to standard output, or complains. If the reader has gone, the program ends quietly. */
bool io_print(Text text);

/* The same, when megabytes more are likely to follow. */
bool io_print_bulk(Text text);

/* Writes a line to standard error, escaped, so it may hold paths and other users' text.
 * Returns EXIT_TROUBLE. */
PRINTF_LIKE(1) ExitStatus io_complain(const char *format, ...);

#endif

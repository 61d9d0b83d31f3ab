/* CSV as spreadsheets and data libraries write it: commas, semicolons or tabs; any line ending;
 * quotes; UTF-8 or UTF-16. Rows are read one at a time, and long cells are not kept whole. */
#ifndef ARENA_CSV_H
#define ARENA_CSV_H

#include "base/buffer.h"
#include "base/unicode.h"

enum { CSV_MAX_CELLS = 64, CSV_KEPT_SIZE = 1 << 18, CSV_MAX_ROW_SIZE = 1 << 28 };

typedef struct {
    char separator;     /* while it is 0, each of the three separates */
    const char *ending; /* of the latest line; NULL before the first has ended */
    bool utf16, big_endian;
} CsvDialect;

typedef struct {
    size_t at, size;  /* in the row's bytes */
    uint64_t dropped; /* bytes past CSV_KEPT_SIZE */
    char separator;   /* the one after it, or 0 */
} CsvCell;

typedef struct {
    CsvCell cells[CSV_MAX_CELLS + 1]; /* the last stands for all further ones */
    int count;
    Buffer bytes;
    uint64_t line, offset; /* where it starts in the input */
    bool ended;            /* by a line ending, and not by the end of input */
    bool open;             /* the input ended inside quotes, or inside a character */
} CsvRow;

/* Zeroed but for `fd`, it is ready. With an `fd` of -1, it reads `unread` instead. */
typedef struct {
    int fd;
    Text unread;
    CsvDialect dialect;
    CsvRow row;
    int error; /* an errno, once reading has failed */

    bool started;
    int next;                  /* the byte of UTF-8 that comes next, or -1 */
    uint64_t offset, consumed; /* bytes of input before and after it */
    uint64_t line;
    Utf16 decoder;
    Text decoded;
    char character[16], piece[1 << 14];
} Csv;

/* Reads a row. False at the end of input, or with `error` set. */
bool csv_next(Csv *csv);

/* A cell without its quotes and outer blanks; it is empty if the row has no such cell. */
Text csv_cell(const CsvRow *row, int index);

/* Adds a cell, in quotes if any dialect would need them. */
void csv_put(Buffer *out, Text cell);

void csv_free(Csv *csv);

#endif

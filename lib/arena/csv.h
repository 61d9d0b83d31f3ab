/* CSV as spreadsheets and data libraries write it: with commas, semicolons or tabs, any line
 * ending, quotes, and restyled numbers. Rows are read one at a time, so a file of any size needs
 * the memory of its longest row. */
#ifndef ARENA_CSV_H
#define ARENA_CSV_H

#include "base/encoding.h"
#include "system/system.h"

enum { CSV_MAX_CELLS = 64, CSV_MAX_ROW_SIZE = 1 << 28 };

typedef struct {
    char separator;     /* 0 until it is known, and then any of the three is accepted */
    const char *ending; /* of the latest line; NULL before the first has ended */
    Encoding encoding;
} CsvDialect;

typedef struct {
    size_t at, size; /* in the row's bytes */
    char separator;  /* the one after it, or 0 */
} CsvCell;

typedef struct {
    CsvCell cells[CSV_MAX_CELLS + 1]; /* any further cells are added to the last */
    int count;
    Buffer bytes;
    uint64_t line, offset; /* where it starts in the input, as UTF-8 */
    bool ended;            /* by a line ending, and not by the end of input */
    bool open;             /* the input ended inside quotes */
} CsvRow;

/* Set `input` and zero the rest. To read from memory, make it NO_FILE, and set `unread`. */
typedef struct {
    File input;
    Text unread;
    CsvDialect dialect;
    CsvRow row;
    int error; /* an errno, once reading has failed */

    /* The rest is private. */
    int next;        /* the byte of UTF-8 that comes next, or -1 */
    uint64_t offset; /* bytes before it */
    uint64_t line;   /* 0 before the first row */
    Text decoded;
    char piece[1 << 14];
} Csv;

/* Reads a row. False at the end of input, or with `error` set; then free the row's bytes. */
bool csv_next(Csv *csv);

/* A cell without its quotes and outer blanks; it is empty if the row has no such cell. */
Text csv_cell(const CsvRow *row, int index);

/* ---- What spreadsheets do to cells ---- */

/* A spreadsheet cuts a longer cell to a little more than this. */
enum { CSV_LONG_CELL = 32000 };

/* It keeps 15 digits of a number, so it may round this one or any larger. */
#define CSV_LONG_NUMBER UINT64_C(1000000000000000)

/* Adds a cell of text, in quotes if any dialect would need them. Text that a spreadsheet would run
 * as a formula gets an apostrophe in front. */
void csv_put_text(Buffer *out, Text text);

/* Takes that apostrophe off again. */
Text csv_unescape_formula(Text cell);

/* Reads 1024, 1024.0, 1,024, 1 024 or 1.024E+3. DECIMAL_PADDED is also 1.000, which may be 1. */
Decimal csv_number(Text cell, uint64_t *number);

#endif

/* Reads CSV as spreadsheets and data libraries write it. The separator may be a comma, a semicolon
 * or a tab, any line ending will do, and cells may be quoted. The last part of this header deals
 * with what spreadsheets do to text and numbers.
 *
 * Rows are read one at a time, so a file of any size needs only the memory of its longest row. */
#ifndef ARENA_CSV_H
#define ARENA_CSV_H

#include "base/encoding.h"
#include "system/system.h"

enum { CSV_MAX_CELLS = 64, CSV_MAX_ROW_SIZE = 1 << 28 };

/* How a particular file is written. */
typedef struct {
    char separator;     /* 0 while it is unknown, which accepts any of the three */
    const char *ending; /* the latest line ending, or NULL before the first */
    Encoding encoding;
} CsvDialect;

typedef struct {
    size_t at, size; /* where its text is in the row's `bytes` */
    char separator;  /* the separator after the cell, or 0 */
} CsvCell;

typedef struct {
    CsvCell cells[CSV_MAX_CELLS + 1]; /* any further cells are joined to the last one */
    int count;
    Buffer bytes;          /* the text of all the cells, without their quotes */
    uint64_t line, offset; /* where the row starts in the input; the offset counts UTF-8 bytes */
    bool has_line_ending;  /* false if the input ended before a line ending */
    bool ends_in_quotes;   /* the input ended inside quotes */
} CsvRow;

/* A reader. To read a file, set `input` and zero the rest. To read from memory, set `input` to
 * NO_FILE and `unread` to the bytes. */
typedef struct {
    File input;
    Text unread;
    CsvDialect dialect;
    CsvRow row;
    int error; /* an errno, once reading has failed */

    /* The rest is private. */
    int next;        /* one byte of lookahead, in UTF-8, or -1 at the end */
    uint64_t offset; /* how many bytes came before `next` */
    uint64_t line;   /* 0 before the first row */
    Text decoded;
    char piece[1 << 14];
} Csv;

/* Reads the next row into `csv->row`. Returns false at the end of input, or after a failure, which
 * sets `error`. When reading is over, the caller frees `csv->row.bytes`. */
bool csv_next(Csv *csv);

/* Returns a cell without its quotes and outer blanks, or an empty text if the row has no such
 * cell. */
Text csv_cell(const CsvRow *row, int index);

/* ---- What spreadsheets do to cells ---- */

/* A spreadsheet cuts a long cell to a little more than this many characters. */
enum { CSV_LONG_CELL = 32000 };

/* A spreadsheet keeps 15 digits of a number, so it may round this number or any larger one. */
#define CSV_LONG_NUMBER UINT64_C(1000000000000000)

/* Adds a cell of text, in quotes if any dialect would need them. Text that a spreadsheet would run
 * as a formula gets an apostrophe in front. */
void csv_put_text(Buffer *out, Text text);

/* Removes the apostrophe that csv_put_text puts before a formula. */
Text csv_unescape_formula(Text cell);

/* Reads a whole number in any of the forms 1024, 1024.0, 1,024, 1 024 and 1.024E+3. Returns
 * DECIMAL_PADDED if the value is uncertain. That covers 1.31E+5, which may have been rounded, and
 * 1.000, which is read as a thousand but may mean 1. */
Decimal csv_number(Text cell, uint64_t *number);

#endif

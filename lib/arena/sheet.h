/* What spreadsheets do to a cell: they run text that looks like a formula, and restyle numbers. */
#ifndef ARENA_SHEET_H
#define ARENA_SHEET_H

#include "base/text.h"

/* Spreadsheets cut a longer cell to a little more than this. */
enum { SHEET_LONG_CELL = 32000 };

/* They keep 15 digits of a number, so from here on it may come back as another. */
#define SHEET_LONG_NUMBER UINT64_C(1000000000000000)

/* Whether text must be written after an apostrophe, to stay text. */
bool sheet_needs_guard(Text text);

/* The text as it was before it was guarded. */
Text sheet_unguard(Text cell);

typedef enum {
    SHEET_EXACT,    /* 1024, 1024.0, 1,024, 1 024 or 1.024E+3 */
    SHEET_DOUBTFUL, /* 1.02E+3, which may have lost digits, or 1.000, which may be 1 */
    SHEET_TOO_LARGE,
    SHEET_NO_NUMBER,
} SheetNumber;

/* Reads a whole number. */
SheetNumber sheet_number(Text cell, uint64_t *number);

#endif

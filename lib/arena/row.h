/* One game as a row of a results file, written and read back. */
#ifndef ARENA_ROW_H
#define ARENA_ROW_H

#include "arena/csv.h"
#include "arena/tally.h"

#define ROW_HEADER "bot,seed,size,four,score,max,moves,end,play"

typedef enum {
    ROW_BOT,
    ROW_SEED,
    ROW_SIZE,
    ROW_FOUR,
    ROW_SCORE,
    ROW_MAX,
    ROW_MOVES,
    ROW_END,
    ROW_PLAY,
    ROW_COLUMNS
} RowColumn;

extern const char *const row_column_names[ROW_COLUMNS];

/* Which cell of a row holds each column. Only ROW_PLAY can be missing, as -1. */
typedef struct {
    int places[ROW_COLUMNS];
    int width; /* with the columns that someone else added */
} RowLayout;

typedef enum {
    ROW_SOUND,
    ROW_UNCONFIRMED, /* it can be read, but its moves do not lead to its figures */
    ROW_TORN,        /* the input ends before the row does */
    ROW_BAD,
} RowState;

/* Fills all of the result but its `bot`, whose name lasts as long as the row does. */
RowState row_read(const CsvRow *row, const RowLayout *layout, Text *bot, Result *result,
                  Fault *fault);

/* Adds a row in UTF-8, without its line ending. */
void row_write(const RowLayout *layout, char separator, Text bot, const Result *result, Text play,
               Buffer *out);

#endif

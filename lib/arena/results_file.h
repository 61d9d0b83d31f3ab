/* A results file: CSV with a row for each game. It is read as `match` wrote it or as another
 * program saved it again, and new rows follow the columns and the dialect that it already has. */
#ifndef ARENA_RESULTS_FILE_H
#define ARENA_RESULTS_FILE_H

#include "arena/csv.h"
#include "arena/results.h"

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

/* Set `name` and the input of `csv`, and zero the rest. */
typedef struct {
    const char *name; /* its path, or a name for messages */
    Csv csv;

    /* What reading found. */
    bool has_header;               /* false if the file is blank */
    int places[ROW_COLUMNS];       /* the cell of each column; -1 for a missing `play` */
    int width;                     /* cells in a row, with any columns that a user added */
    uint64_t torn_line;            /* of a last row that was cut short, and is left out; or 0 */
    uint64_t size;                 /* in bytes of UTF-8, without that row */
    bool lacks_ending;             /* the last line has no line ending */
    uint64_t contradicted_line;    /* of the first row that its moves contradict; or 0 */
    RowColumn contradicted_column; /* ROW_SEED if the moves cannot be played at all */

    /* For appending. */
    File output;
    bool is_regular; /* false for a pipe or a device, which is only written to */
    Buffer line;
} ResultsFile;

/* Adds the file's games to the results. Leaves nothing else to free. */
bool results_file_read(ResultsFile *file, Results *results, Fault *fault);

/* Warns on standard error about a torn row and about a contradicted one. */
void results_file_warn(const ResultsFile *file);

/* Opens the file for a match: creates it if need be, locks it, and reads its games, without
 * changing it. It must be closed even if this fails. */
bool results_file_open(ResultsFile *file, Results *results, Fault *fault);

/* Prepares an open file for new rows: drops a torn one, turns UTF-16 into UTF-8, and writes the
 * header if there is none. */
bool results_file_prepare(ResultsFile *file, Fault *fault);

/* Writes a whole row or nothing. Fails if another program has changed or replaced the file. */
bool results_file_append(ResultsFile *file, Text bot, const Result *result, Text play,
                         Fault *fault);

/* Waits until the rows are on the disk. It fails as appending does. */
bool results_file_sync(ResultsFile *file, Fault *fault);

void results_file_close(ResultsFile *file);

#endif

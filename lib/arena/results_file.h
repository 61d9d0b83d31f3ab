/* A results file is CSV with one row for each game:
 *
 *   bot,seed,size,four,score,max,moves,end,play
 *   builtin:greedy,1,2x2,10,56,16,10,over,LURLULULRU
 *
 * People open these files in spreadsheets and save them again. So the reader accepts other
 * separators, reordered or extra columns and reformatted numbers, and new rows follow the layout
 * that the file already has.
 *
 * A row is checked by replaying its moves. If they do not lead to its figures, the row is
 * contradicted. If the file ends in the middle of a row, as it may after a kill, the row is
 * truncated. Both sorts are left out of the results. */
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

/* To start, set `name` and zero the rest. For results_file_read, also set the input of `csv`. */
typedef struct {
    const char *name; /* its path, or a name for messages */
    Csv csv;

    /* What reading found. */
    bool has_header;               /* false if the file is blank */
    int places[ROW_COLUMNS];       /* each column's index in a row; -1 for a missing `play` */
    int width;                     /* cells in a row, with any columns that a user added */
    uint64_t truncated_line;       /* the line of a truncated last row, or 0 */
    uint64_t size;                 /* of the file in bytes of UTF-8, without that row */
    bool lacks_ending;             /* the last line has no line ending */
    uint64_t contradicted_line;    /* the line of the first contradicted row, or 0 */
    RowColumn contradicted_column; /* ROW_SEED if the moves cannot be played at all */

    /* For appending. */
    File output;
    bool is_regular; /* false for a pipe or a device, which is only written to */
    Buffer line;
} ResultsFile;

/* Adds the file's games to the results. It leaves nothing in `file` that needs freeing. */
bool results_file_read(ResultsFile *file, Results *results, Fault *fault);

/* Warns on standard error about a truncated row, and about the first contradicted one. */
void results_file_warn(const ResultsFile *file);

/* Opens the file for a match: creates it if need be, locks it, and reads its games. The contents
 * are not changed. Call results_file_close even if this fails. */
bool results_file_open(ResultsFile *file, Results *results, Fault *fault);

/* Prepares an open file for new rows. It prints the warnings, removes a truncated row, converts
 * UTF-16 to UTF-8, and writes the header if there is none. */
bool results_file_prepare(ResultsFile *file, Fault *fault);

/* Writes a whole row or nothing. Fails if another program has changed or replaced the file. */
bool results_file_append(ResultsFile *file, Text bot, const Result *result, Text play,
                         Fault *fault);

/* Waits until the rows are on the disk. It too fails if the file was changed or replaced. */
bool results_file_sync(ResultsFile *file, Fault *fault);

void results_file_close(ResultsFile *file);

#endif

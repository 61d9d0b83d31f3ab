/* Reads a results file into a tally, as `match` wrote it or as another program saved it again.
 *
 * From bytes to a report, with no file:
 *
 *     Results results = {.name = "bytes", .csv = {.fd = -1, .unread = bytes}};
 *     results_read(&results, &tally, &fault) && report_write(&tally, json, &out, &fault); */
#ifndef ARENA_RESULTS_H
#define ARENA_RESULTS_H

#include "arena/row.h"

/* Zeroed but for `name` and the input of `csv`, it is ready. */
typedef struct {
    const char *name; /* for messages */
    Csv csv;

    bool has_header; /* false if the file is blank */
    RowLayout layout;
    uint64_t torn_line;   /* of a last row that is not whole, which is left out; or 0 */
    uint64_t sound_size;  /* the bytes before that row, or all of them */
    bool lacks_ending;    /* those bytes end in the middle of a line */
    uint64_t unconfirmed; /* rows whose moves do not lead to their figures */
    uint64_t first_unconfirmed_line;
} Results;

/* Leaves nothing to free but the tally. */
bool results_read(Results *results, Tally *tally, Fault *fault);

/* Tells on standard error of a torn row and of unconfirmed ones. */
void results_warn(const Results *results);

#endif

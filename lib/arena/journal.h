/* The results file of a running match. It gains whole rows only, in the form that it has. */
#ifndef ARENA_JOURNAL_H
#define ARENA_JOURNAL_H

#include "arena/results.h"

typedef struct {
    int fd;
    bool is_file; /* a pipe or a device is only written to */
    Results found;
    uint64_t size;
    Buffer text, encoded;
} Journal;

/* Locks the file, which it creates if need be, and reads its games. Nothing in it changes yet.
 * Whether or not this succeeds, the journal must be closed. */
bool journal_open(Journal *journal, const char *path, Tally *tally, Fault *fault);

/* Makes it ready for rows: drops a torn one, and writes the header if there is none. */
bool journal_begin(Journal *journal, Fault *fault);

bool journal_add(Journal *journal, Text bot, const Result *result, Text play, Fault *fault);

/* Waits until the rows are on the disk. */
bool journal_sync(Journal *journal, Fault *fault);

void journal_close(Journal *journal);

#endif

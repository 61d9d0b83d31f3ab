/* Explains a failed check to a person. All that it quotes is escaped and cut short. */
#ifndef REPLAY_DIFF_H
#define REPLAY_DIFF_H

#include "replay/compare.h"
#include "replay/script.h"

typedef struct {
    const char *file;
    bool colour;
    Buffer *out;
    Text comment; /* the lines that say what this part of the file checks */
    Text before;  /* the game's previous expected reply, if it held */
} Diff;

/* Starts a line with `file:line: `, or for line 0 with `file: `. */
void diff_place(const Diff *diff, uint64_t line);

void diff_mismatch(const Diff *diff, Comparer *comparer, const Exchange *exchange, Text actual,
                   Mismatch mismatch);

/* For a command that got no whole reply, but perhaps some lines. */
void diff_no_reply(const Diff *diff, const Exchange *exchange, const char *why, Text lines);

#endif

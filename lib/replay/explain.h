/* Writes the report of what went wrong, for a person: the place, the command, both lines, the
 * fields that differ and the boards side by side. All that it quotes is escaped and cut short.
 *
 * A game's later differences usually follow from its first, so they are only counted. */
#ifndef REPLAY_EXPLAIN_H
#define REPLAY_EXPLAIN_H

#include "replay/compare.h"
#include "replay/script.h"

/* Set the first group of fields, and zero the others. */
typedef struct {
    Buffer *out;
    Comparer *comparer;
    const char *file;
    bool colour;
    bool all; /* explain every difference */

    /* The caller keeps these up to date. */
    Text comment; /* the lines that say what this part of the file checks */
    Text before;  /* the game's previous expected reply, if it held */

    uint64_t games_explained, unexplained;
    bool explained; /* a difference of the present game has been */
    uint64_t followers, first_follower;
} Explainer;

/* Starts a line with `file:line: `, or for line 0 with `file: `. */
void explain_place(const Explainer *explainer, uint64_t line);

/* Returns false if it only counted the difference. */
bool explain_difference(Explainer *explainer, const Exchange *exchange, Text actual,
                        Mismatch mismatch);

/* For a command that got no whole reply, but perhaps some lines. */
void explain_no_reply(Explainer *explainer, const Exchange *exchange, const char *why, Text lines);

/* These say how many differences were only counted. */
void explain_end_game(Explainer *explainer);
void explain_end_file(Explainer *explainer);

#endif

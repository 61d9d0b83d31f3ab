/* Decides which of a file's differences are explained, and counts the others.
 * After a game's first difference, the rest usually follow from it. */
#ifndef REPLAY_TALLY_H
#define REPLAY_TALLY_H

#include "replay/diff.h"

/* Zeroed but for `diff`, and perhaps `all`, it is ready. */
typedef struct {
    const Diff *diff;
    bool all; /* explain every difference */
    uint64_t games_explained, unexplained;

    /* About the present game. */
    bool explained;
    uint64_t followers, first_follower;
} Tally;

/* Counts a difference at that line. True if the caller is now to explain it. */
bool tally_difference(Tally *tally, uint64_t line);

void tally_end_game(Tally *tally);
void tally_end_file(Tally *tally);

#endif

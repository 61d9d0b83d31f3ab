/* Finds out whether a game has the same random numbers as the one before it. Many programs seed
 * their generator from the clock at each new game, and the audit plays dozens of games in a second.
 * Counting those spawns again and again would make any accident look like a bias.
 *
 * So when a game opens like the last one, the audit plays that game's first moves again. If the
 * boards are the same too, the game is a repeat. Its spawns count only once it has outlasted the
 * games that it repeats, since from there on its random numbers are new. */
#ifndef AUDIT_REPEATS_H
#define AUDIT_REPEATS_H

#include "core.h"

enum { REPEATS_MOVES = 16 };

/* It starts zeroed. */
typedef struct {
    /* The start of the latest game: its opening, and the board after each of these moves. */
    CoreBoard boards[1 + REPEATS_MOVES];
    CoreDirection moves[REPEATS_MOVES];
    int known;

    int played;        /* moves of the present game, counted up to REPEATS_MOVES */
    bool comparing;    /* so far it is the game before, but that is not yet proved */
    uint64_t spawns;   /* in the present game */
    uint64_t counted;  /* the most in any game that had these random numbers */
    uint64_t repeated; /* games */
} Repeats;

/* What a reply adds to the counts of chance. An opening waits until its game is known to be new. */
typedef struct {
    bool opening, spawn;
} Fresh;

Fresh repeats_open(Repeats *repeats, const CoreBoard *board);

/* While `comparing`, the move that must come next. */
static inline CoreDirection repeats_next_move(const Repeats *repeats) {
    return repeats->moves[repeats->played];
}

Fresh repeats_move(Repeats *repeats, CoreDirection move, const CoreBoard *after, bool spawned);

#endif

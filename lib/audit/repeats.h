/* Detects a game that has the same random numbers as the game before it. Many programs seed their
 * generator from the clock at each new game, and the audit plays dozens of games in a second. The
 * statistical tests assume independent spawns, so counting the same ones again and again would make
 * any accident look like a bias.
 *
 * When a game has the same opening as the previous one, the audit plays the same first moves again.
 * If the boards are the same too, the game is a repeat. Its spawns count only once it has lasted
 * longer than the games that it repeats, since from there on its random numbers are new. */
#ifndef AUDIT_REPEATS_H
#define AUDIT_REPEATS_H

#include "core.h"

enum { REPEATS_MOVES = 16 }; /* how many moves are compared */

/* To start, zero this. */
typedef struct {
    /* The start of the latest game: its opening, its first moves, and the board after each. */
    CoreBoard boards[1 + REPEATS_MOVES];
    CoreDirection moves[REPEATS_MOVES];
    int known; /* how many moves are stored */

    int played;      /* moves of the current game, counted up to REPEATS_MOVES */
    bool comparing;  /* the game matches the stored one so far, and more moves are to be compared */
    uint64_t spawns; /* spawns in the current game */
    uint64_t counted;  /* the most spawns in any game that had these random numbers */
    uint64_t repeated; /* how many games were repeats */
} Repeats;

/* Says what the caller should add to the statistics after a reply. An opening that matches the
 * previous one is held back until a later move shows that the game is new. It is in `boards[0]`. */
typedef struct {
    bool opening, spawn;
} NewSamples;

/* Call this with the opening of each game. */
NewSamples repeats_open(Repeats *repeats, const CoreBoard *board);

/* Returns the move that the audit must play next. Call it only while `comparing` is set. */
static inline CoreDirection repeats_next_move(const Repeats *repeats) {
    return repeats->moves[repeats->played];
}

/* Call this after each move. `after` is the program's board, and `spawned` is false for a null
 * move. */
NewSamples repeats_move(Repeats *repeats, CoreDirection move, const CoreBoard *after, bool spawned);

#endif

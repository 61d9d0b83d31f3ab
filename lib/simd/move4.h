/* The fast path for a single game. On a 4x4 board, these functions give the same answers as core.c
 * from a few vector instructions. The speed of a long stream of `move` commands depends on them.
 * For other sizes, and on processors without vectors, they simply call core.c. */
#ifndef SIMD_MOVE4_H
#define SIMD_MOVE4_H

#include "core.h"

/* Plays a move as core_move does, but in place. Returns false if the move changes nothing. */
bool move4_play(CoreGame *game, CoreDirection direction);

typedef struct {
    CoreDirections legal;
    CoreState state;
} Move4Status;

/* The results of core_legal and core_state, found together. */
Move4Status move4_status(const CoreGame *game);

#endif

/* The fast path of a single game. On a 4x4 board these functions give the core's answers from a few
 * vector instructions, on which the yardstick's `stream` depends. For other sizes, and on
 * processors with no vectors, they call the core. */
#ifndef SIMD_MOVE4_H
#define SIMD_MOVE4_H

#include "core.h"

/* core_move, in place. Returns whether the move took effect. */
bool move4_play(CoreGame *game, CoreDirection direction);

typedef struct {
    CoreDirections legal;
    CoreState state;
} Move4Status;

/* core_legal and core_state. */
Move4Status move4_status(const CoreGame *game);

#endif

/* One game, quickly: the core's answers from a few vector instructions when the board is 4x4.
 * Other sizes, and processors with no vectors, are passed on to the core. */
#ifndef FAST_MOVE4_H
#define FAST_MOVE4_H

#include "core.h"

/* core_move, in place. Returns whether the move took effect. */
bool move4_play(CoreGame *game, CoreDirection direction);

typedef struct {
    CoreDirections legal;
    CoreState state;
} Outlook;

/* core_legal and core_state. */
Outlook move4_outlook(const CoreGame *game);

#endif

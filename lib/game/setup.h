/* Reads the arguments of `new`, which say how a game begins. The second line of a state file holds
 * the same arguments, and is read by the same code. */
#ifndef GAME_SETUP_H
#define GAME_SETUP_H

#include "base/fault.h"
#include "core.h"

typedef struct {
    CoreGame start;
    Text seed; /* as it was typed, such as `random`; its bytes are NULL if it was left out */
    Text play; /* the moves to play from the start; its bytes are NULL if there are none */
} Setup;

/* Fills in the setup. It neither checks nor plays the moves in `play`. */
bool setup_read(Text arguments, Setup *setup, Fault *fault);

#endif

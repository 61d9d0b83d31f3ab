/* How a game begins, read from the arguments of `new`. A state file holds the same words. */
#ifndef GAME_SETUP_H
#define GAME_SETUP_H

#include "base/fault.h"
#include "core.h"

typedef struct {
    CoreGame start;
    Text seed; /* as it was typed, such as `random`; its bytes are NULL if it was left out */
    Text play; /* the moves to play from the start; its bytes are NULL if there are none */
} Setup;

bool setup_read(Text arguments, Setup *setup, Fault *fault);

#endif

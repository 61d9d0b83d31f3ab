/* Old names, until their last users have moved to protocol/notation.h. */
#include "game/game.h"
#define moves_name notation_direction_name
#define moves_direction notation_read_direction
#define moves_replay game_replay
#define MOVES_LETTERS NOTATION_LETTERS

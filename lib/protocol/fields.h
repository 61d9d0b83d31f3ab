/* Old names, until their last users have moved to reply.h. */
#include "fast/move4.h"
#include "game/moves.h"
#include "protocol/reply.h"
#define fields_number_or_none reply_number_or_none
#define fields_number reply_number
#define fields_spawn reply_spawn
#define fields_cell reply_cell
#define fields_directions reply_directions
#define fields_board reply_board
#define fields_seed reply_seed
#define fields_rules reply_rules
#define fields_setup reply_setup
#define fields_put_number reply_put_number
#define fields_state(reply, game, s) reply_state(reply, game, (s).legal, (s).state)

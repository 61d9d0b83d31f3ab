/* The built-in player, for every size, all odds and any tile.
 *
 * A hint depends on the board, the odds and the depth alone. docs/player.md has the method. */
#ifndef SEARCH_HINT_H
#define SEARCH_HINT_H

#include "base/stop.h"
#include "core.h"

/* Depth 1 weighs the boards after a move, its spawn and the best reply. Each further level adds
 * a spawn and a move. */
enum { HINT_DEFAULT_DEPTH = 0, HINT_MAX_DEPTH = 12 };

/* The caches of one thread. All of them read the same weights. */
typedef struct Hinter Hinter;

/* Values with a unit compare between positions. */
typedef enum {
    HINT_UNITLESS,
    HINT_MILLIMOVES,  /* how long the game will last, up to HINT_ENDLESS */
    HINT_MILLIPOINTS, /* the score still to come under perfect play, this move's gain included */
} HintUnit;

/* Each further move counts for 1 part in HINT_HORIZON less than the one before, so a game that
 * never ends is worth HINT_HORIZON moves. */
enum { HINT_MOVE = 1000, HINT_HORIZON = 1024, HINT_ENDLESS = HINT_MOVE * HINT_HORIZON };

typedef struct {
    CoreDirections legal; /* 0 when the game is over, and then so are the move and the depth */
    CoreDirection move;   /* the first legal move of the highest value */
    int depth;            /* of every value; less than was asked for if work or time ran out */
    HintUnit unit;
    bool makeshift; /* a small board could not be solved in time, so no depth repeats this hint */
    uint32_t values[CORE_DIRECTIONS]; /* below 2^24; 0 for a move that is not legal */
} Hint;

/* NULL when out of memory. */
Hinter *hint_create(void);

/* Takes NULL too. */
void hint_destroy(Hinter *hinter);

/* The unit on boards of this one's size. A board with outlandish tiles may still have none. */
HintUnit hint_unit(const CoreBoard *board);

const char *hint_unit_name(HintUnit unit);

/* `four` is the percent of spawns that are 4s. `depth` is 1 to HINT_MAX_DEPTH, or
 * HINT_DEFAULT_DEPTH to let it follow the position. */
Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth);

/* The same, but it gives up after `milliseconds` (0 for never) or when it is stopped, and answers
 * from the deepest level that it finished. The first level is always finished. */
Hint hint_search_until(Hinter *hinter, const CoreBoard *board, int four, int depth,
                       uint32_t milliseconds, const Stop *stop);

/* The value of the board after a spawn, less the mean over all the spawns that could have come, in
 * the unit of its size. Each is valued at a glance, and a board with no move is worth 0. */
int32_t hint_luck(Hinter *hinter, const CoreBoard *afterstate, CoreSpawn spawn, int four);

#endif

/* The built-in player: an expectimax search for every size, all odds and any tile.
 *
 * A hint depends on the board, the odds and the depth alone. README.md has the method. */
#ifndef SEARCH_HINT_H
#define SEARCH_HINT_H

#include "core.h"

/* Depth 1 weighs the boards after a move, its spawn and the best reply. Each further level adds
 * a spawn and a move. From depth 3 on, a 4x4 search cuts unlikely lines short. */
enum { HINT_DEFAULT_DEPTH = 0, HINT_MAX_DEPTH = 12 };

/* Tables and a cache. Each thread needs its own. */
typedef struct Hinter Hinter;

typedef struct {
    CoreDirections legal; /* 0 when the game is over, and then so is every other field */
    CoreDirection move;   /* the first legal move of the highest value */
    int depth;            /* less than was asked for if that would have been too much work */
    uint64_t values[CORE_DIRECTIONS]; /* below 2^53; 0 for an illegal move or a certain loss */
} Hint;

/* NULL when out of memory. */
Hinter *hint_create(void);

/* Takes NULL too. */
void hint_destroy(Hinter *hinter);

/* `four` is the percent of spawns that are 4s. `depth` is 1 to HINT_MAX_DEPTH, or
 * HINT_DEFAULT_DEPTH to let it follow the position. */
Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth);

#endif

/* The built-in player: an expectimax search for every size, all odds and any tile.
 *
 * A hint depends on the board, the odds and the depth alone. README.md has the method. */
#ifndef SEARCH_HINT_H
#define SEARCH_HINT_H

#include "core.h"

/* Depth 1 weighs the boards after a move, its spawn and the best reply. Each further level adds
 * a spawn and a move. */
enum { HINT_DEFAULT_DEPTH = 0, HINT_MAX_DEPTH = 12 };

/* A network and its caches. Each thread needs its own. */
typedef struct Hinter Hinter;

typedef struct {
    CoreDirections legal; /* 0 when the game is over, and then so are the move and the depth */
    CoreDirection move;   /* the first legal move of the highest value */
    int depth;            /* less than was asked for if work or time ran out */
    bool has_unit;        /* the values are thousandths of a move, and not from the plain formula */
    uint32_t values[CORE_DIRECTIONS]; /* below 2^24; 0 for a move that is not legal */
} Hint;

/* NULL when out of memory. */
Hinter *hint_create(void);

/* Takes NULL too. */
void hint_destroy(Hinter *hinter);

/* Whether boards of this one's size have a learnt evaluation. */
bool hint_is_learnt(const CoreBoard *board);

/* `four` is the percent of spawns that are 4s. `depth` is 1 to HINT_MAX_DEPTH, or
 * HINT_DEFAULT_DEPTH to let it follow the position. */
Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth);

/* The same, but it begins no level after `milliseconds`, and drops one that is not finished by
 * then, unless that is the first. 0 is no limit. */
Hint hint_search_for(Hinter *hinter, const CoreBoard *board, int four, int depth,
                     uint32_t milliseconds);

#endif

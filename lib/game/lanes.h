/* The games of a batch, called lanes. They all move in one step, and a lane whose game is over
 * starts its next one. Game k of lane i has the seed `seed + i + k * count`. */
#ifndef GAME_LANES_H
#define GAME_LANES_H

#include "core.h"
#include "fast/kernel.h"

#include <stddef.h>

enum { LANES_MAX_COUNT = 65536, LANES_MAX_MOVES = 60000000 };

typedef struct Lanes Lanes;

/* ASCII with no terminator, which holds until the next step. */
typedef struct {
    const char *text;
    size_t size;
} LanesField;

/* `count` is 1 to LANES_MAX_COUNT. NULL if memory ran out. */
Lanes *lanes_create(size_t count, uint64_t seed, CoreRules rules, const Kernel *kernel);

/* Takes NULL too. */
void lanes_destroy(Lanes *lanes);

size_t lanes_count(const Lanes *lanes);

/* Plays lanes_count() letters, L R U D in either case. If one is anything else, no lane moves:
 * the result is false and *bad is the index of the first such letter. */
bool lanes_step(Lanes *lanes, const char *letters, size_t *bad);

LanesField lanes_cells(const Lanes *lanes); /* a base-36 exponent a cell */
LanesField lanes_legal(const Lanes *lanes); /* a hex digit a lane */
LanesField lanes_gain(const Lanes *lanes);  /* eight hex digits a lane */

/* Lowers the limit of LANES_MAX_MOVES, to at least 1, so that tests can reach it. */
void lanes_limit_moves(Lanes *lanes, uint32_t moves);

#endif

/* Random formations: large tiles that fill a shape from the top left corner, in an order that can
 * be merged. The trainer starts games from them, and the benchmark from those that it never saw. */
#ifndef SEARCH_FORMATION_H
#define SEARCH_FORMATION_H

#include "search/packed.h"

enum { FORMATION_FEWEST = 5, FORMATION_MOST = 9 };

typedef struct {
    int count;
    CoreCell cells[FORMATION_MOST]; /* from the largest tile down */
    bool held_out;                  /* no training starts from it, with any tiles */
} Formation;

Formation formation_draw(uint64_t seed, int count);

#endif

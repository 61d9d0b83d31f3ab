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

/* A block is six tiles in two rows of three. They can merge in 16 orders: those that fall along
 * each row and column, and those in which each tile lies next to the one before and the last lies
 * next to a free cell. Order 0 is the snake from the corner, which most players use. */
enum { BLOCK_TILES = 6, BLOCK_ORDERS = 16 };

Formation formation_block(int order);

/* Adds up to `more` cells, each next to the one before. */
void formation_extend(Formation *formation, uint64_t seed, int more);

#endif

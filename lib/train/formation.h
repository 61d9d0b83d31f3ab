/* Formations for 4x4 boards. A formation is an arrangement of the large tiles: the cells that they
 * fill from the top left corner, in order of size, such that they can be merged.
 *
 * The trainer starts episodes from random formations. Some formations are held out of that draw, so
 * that tests/bench/endgames.c can measure play in unfamiliar ones. */
#ifndef TRAIN_FORMATION_H
#define TRAIN_FORMATION_H

#include "search/packed.h"

enum { FORMATION_FEWEST = 5, FORMATION_MOST = 9 };

typedef struct {
    int count;
    CoreCell cells[FORMATION_MOST]; /* from the largest tile down */
    bool held_out;                  /* the trainer skips it when it draws a random formation */
} Formation;

/* Returns a random formation of `count` cells, which depends only on the arguments. */
Formation formation_draw(uint64_t seed, int count);

/* A block is a formation of six tiles in two rows of three. Its tiles can merge in 16 orders. In
 * some, the tiles get smaller along each row and column. In the others, each tile lies next to the
 * one before, and the last lies next to a free cell. Order 0, the snake from the corner, is the one
 * that most players use. Here it is, with 1 for the largest tile:
 *
 *     1 2 3 .
 *     6 5 4 .
 */
enum { BLOCK_TILES = 6, BLOCK_ORDERS = 16 };

Formation formation_block(int order);

/* Adds up to `more` random cells, each next to the one before. It stops early at a dead end. The
 * formation must have room for them. */
void formation_extend(Formation *formation, uint64_t seed, int more);

#endif

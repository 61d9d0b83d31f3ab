/* Spawns and moves on many boards at once, for any layout. */
#ifndef SOLVE_BLOCK_H
#define SOLVE_BLOCK_H

#include "solve/layout.h"

enum { BLOCK_LANES = 256 };

/* One cell of every lane. */
typedef uint8_t Plane[BLOCK_LANES];

/* A lane for each empty cell of some afterstates. */
typedef struct {
    int lanes, afterstates;
    _Alignas(32) Plane cells[SOLVER_TABLE_CELLS];
    Plane owner;              /* which of the afterstates the lane belongs to */
    Plane spawn_cell;         /* which of its empty cells */
    Plane ninth, empty_count; /* for each afterstate */
} Block;

/* Takes as many of `count` afterstates as fit, all with the same sum. */
void block_fill(Block *block, const Geometry *geometry, const Key *keys, size_t count,
                uint32_t sum);

/* Spawns `tile` in each lane, and gives the afterstate of each move. It is KEY_WON for making the
 * goal, and KEY_LOST for a move that is not legal, shifts a held tile or misses the target. */
void block_play(const Block *block, const Geometry *geometry, CoreTile tile,
                Key next[CORE_DIRECTIONS][BLOCK_LANES]);

#endif

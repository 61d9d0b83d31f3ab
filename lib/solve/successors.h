/* Generates the successors of many afterstates at once, for any layout that a table can hold. A
 * *successor* is an afterstate that follows from another by one spawn and one move. Both passes
 * over a table use this.
 *
 * The work is laid out for vector instructions. Each pair of an afterstate and one of its empty
 * cells gets a *lane*, which is one index into a set of parallel arrays:
 *
 *     lane          0  1  2  3  4
 *     owner         0  0  0  1  1     afterstate 0 has three empty cells, and 1 has two
 *     spawn_cell    2  5  8  0  5     the cell on which this lane spawns
 *     cells[0]      3  3  3  0  0     the code on cell 0, and so on for each cell
 */
#ifndef SOLVE_SUCCESSORS_H
#define SOLVE_SUCCESSORS_H

#include "solve/layout.h"

enum { SUCCESSOR_LANES = 256 };

/* A byte for each lane. */
typedef uint8_t LaneBytes[SUCCESSOR_LANES];

/* Some afterstates, spread over the lanes and ready for a spawn. */
typedef struct {
    int lanes, afterstates; /* how many of each are in use */
    _Alignas(32) LaneBytes cells[SOLVER_TABLE_CELLS];
    LaneBytes owner;              /* the afterstate that each lane belongs to */
    LaneBytes spawn_cell;         /* the empty cell on which each lane spawns */
    LaneBytes ninth, empty_count; /* by afterstate, not by lane; see layout_ninth */
} SpawnLanes;

/* Spreads afterstates over the lanes, until the lanes or the `count` keys run out.
 * `spawns->afterstates` tells how many were taken. The tiles of each must add up to `sum`. */
void successors_prepare(SpawnLanes *spawns, const Geometry *geometry, const Key *keys, size_t count,
                        uint32_t sum);

/* Spawns `tile` in each lane, makes each of the four moves, and writes the keys of the afterstates
 * to `next`. The key is KEY_WON if the goal is made on a target. It is KEY_LOST if the move is not
 * legal, shifts a held tile, or makes the goal on another cell. */
void successors_find(const SpawnLanes *spawns, const Geometry *geometry, CoreTile tile,
                     Key next[CORE_DIRECTIONS][SUCCESSOR_LANES]);

#endif

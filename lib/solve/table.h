/* A table holds the exact values of one layout's afterstates. It grows on demand: adding an
 * afterstate also adds every afterstate that can follow it, so the rest of that game needs only
 * look-ups. solver.h explains the method.
 *
 * The afterstates are kept in layers by the sum of their tiles. A layer's *level* is half that sum,
 * so spawning a 2 leads one level up, and spawning a 4 leads two levels up. */
#ifndef SOLVE_TABLE_H
#define SOLVE_TABLE_H

#include "solve/layout.h"

/* Values are in fixed point: 256 to a millipoint, or 4096 to a ppm. Every layer rounds its values,
 * and these fine units keep the error small over the many layers of a long game. */
enum { TABLE_MILLIPOINT = 256, TABLE_PPM = 4096 };

/* The afterstates of one level, in the order in which they were found. `followed` and `solved` each
 * count from the start of `keys`. They record how far the work has come, so that it can go on after
 * a stop. */
typedef struct {
    Key *keys;
    uint32_t *values, *high_values; /* 64 bits in two halves; high_values is NULL if all 0 */
    uint32_t count;
    uint32_t followed[2]; /* how many have had their successors listed, after a 2 and after a 4 */
    uint32_t solved;      /* how many have a value */
} Layer;

/* To make an empty table, set its geometry and zero the rest. */
typedef struct {
    Geometry geometry;
    Layer *layers; /* by level */
    uint32_t layer_count;
    uint32_t top_unsolved; /* no layer above this one has an afterstate without a value */
    size_t afterstates;
} Table;

typedef enum { TABLE_DONE, TABLE_FULL, TABLE_STOPPED, TABLE_NO_MEMORY } TableOutcome;

/* A table asks `allows` before it grows to a total of so many afterstates. A refusal ends the work
 * with TABLE_FULL. */
typedef struct {
    bool (*allows)(void *context, size_t afterstates);
    void *context;
} TableRoom;

/* Solves some afterstates that have the same sum, and all that can follow them. If it is stopped,
 * the next call goes on from where it was. After any other failure, the afterstates that have no
 * value yet are dropped. */
TableOutcome table_add(Table *table, const Key *keys, size_t count, uint32_t sum, TableRoom room,
                       Effort effort);

/* Looks up an afterstate's value. Returns false if the afterstate has not been solved. */
bool table_find(const Table *table, Key key, uint32_t sum, uint64_t *value);

/* Frees the table's layers, leaving it empty and ready for use. */
void table_clear(Table *table);

#endif

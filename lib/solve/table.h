/* The exact values of one layout's afterstates. With each afterstate, a table has all that can
 * follow it. */
#ifndef SOLVE_TABLE_H
#define SOLVE_TABLE_H

#include "solve/layout.h"

/* Values are in these fractions of a millipoint, or of a ppm, so that the rounding of a thousand
 * moves does not add up to a whole one. */
enum { TABLE_MILLIPOINT = 256, TABLE_PPM = 4096 };

/* The afterstates whose tiles have the same sum, in the order of their finding. The counts say how
 * far the work on them has come, so that it can go on after a stop. */
typedef struct {
    Key *keys;
    uint32_t *values, *high_values; /* the high halves are NULL while all are 0 */
    uint32_t count;
    uint32_t followed[2]; /* so many have had their successors found, after a 2 and after a 4 */
    uint32_t solved;      /* so many have a value */
} Layer;

/* Zeroed but for its geometry, it is empty. */
typedef struct {
    Geometry geometry;
    Layer *layers; /* by half the sum */
    uint32_t layer_count;
    uint32_t top_unsolved; /* no layer above this one has an afterstate without a value */
    size_t afterstates;
} Table;

typedef enum { TABLE_DONE, TABLE_FULL, TABLE_STOPPED, TABLE_NO_MEMORY } TableOutcome;

/* Lets a table grow to so many afterstates, or refuses. */
typedef struct {
    bool (*allows)(void *context, size_t afterstates);
    void *context;
} TableRoom;

/* Solves some afterstates of one sum. If it is stopped, the next call goes on from where it was.
 * After any other failure, only what was solved in full is kept. */
TableOutcome table_add(Table *table, const Key *keys, size_t count, uint32_t sum, TableRoom room,
                       Effort effort);

/* False if the afterstate has not been solved. */
bool table_find(const Table *table, Key key, uint32_t sum, uint64_t *value);

void table_clear(Table *table);

#endif

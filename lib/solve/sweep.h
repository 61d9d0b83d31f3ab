/* Solves a layout that has too many positions for a table to keep.
 *
 * A sweep values every way to fill the free cells, whether or not it can come up in a game. It goes
 * from the largest sum of tiles down, and remembers only the last three sums. So it can answer for
 * the sum that it has reached and go on to smaller ones, but has to start again for a larger one.
 */
#ifndef SOLVE_SWEEP_H
#define SOLVE_SWEEP_H

#include "solve/layout.h"

typedef struct Sweep Sweep;

/* The geometry has a goal, and halves_fit it. NULL when stopped or out of memory. */
Sweep *sweep_create(const Geometry *geometry, const Stop *stop, Fault *fault);

/* Takes NULL too. */
void sweep_destroy(Sweep *sweep);

const Layout *sweep_layout(const Sweep *sweep);

/* Values the afterstates whose free tiles add up to `sum`. The meter counts toward `last_sum`, at
 * which the caller means to end. False if it was stopped; the next call then goes on with the work.
 */
bool sweep_reach(Sweep *sweep, uint32_t sum, uint32_t last_sum, Effort effort);

/* The chance of an afterstate of the sum just reached, in a table's unit. `codes` has its tiles. */
uint32_t sweep_value(const Sweep *sweep, const uint8_t *codes);

#endif

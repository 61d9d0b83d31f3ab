/* A sweep finds the exact chance of making a goal tile, when there are too many positions for a
 * table (table.h) to keep. solver.h compares the two methods.
 *
 * A sweep works on a *layout* (layout.h): the cells in which play goes on, which are called *free*,
 * and the goal. An *afterstate* is the board after a move, and before the *spawn*, which is the
 * random new tile.
 *
 * A sweep values every way to fill the free cells, whether or not it can come up in a game. So it
 * does not have to find the positions first, and it can keep their values in plain arrays. It goes
 * from the largest sum of tiles down, and remembers only the last three sums. It can answer for the
 * sum that it has reached, and go on to smaller ones. For a larger sum it has to start again. */
#ifndef SOLVE_SWEEP_H
#define SOLVE_SWEEP_H

#include "solve/layout.h"

typedef struct Sweep Sweep;

/* Prepares a sweep of the geometry's layout. The layout must have a goal, and halves_fit must
 * accept it. Returns NULL, and sets `fault`, when stopped or out of memory. */
Sweep *sweep_create(const Geometry *geometry, const Stop *stop, Fault *fault);

/* Does nothing if `sweep` is NULL. */
void sweep_destroy(Sweep *sweep);

const Layout *sweep_layout(const Sweep *sweep);

/* Runs the sweep until it has valued the afterstates whose free tiles add up to `sum`. `last_sum`
 * is the smallest sum that the caller means to ask for, and only sets the total of the progress
 * meter. Returns false if it was stopped; the next call then goes on with the work. */
bool sweep_reach(Sweep *sweep, uint32_t sum, uint32_t last_sum, Effort effort);

/* Returns the chance of making the goal from an afterstate, in parts per million times TABLE_PPM.
 * The afterstate must have the sum that sweep_reach has just reached. `codes` has the code of the
 * tile on each free cell, as layout_codes writes them. */
uint32_t sweep_value(const Sweep *sweep, const uint8_t *codes);

#endif

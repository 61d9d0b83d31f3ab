/* Exact tables for 4x4 endgames, in which the eight largest tiles fill a corner.
 *
 * Those eight tiles are held, which means that no move may shift them, and the other cells are
 * free. The goal is to make a second copy of the smallest held tile, on a target cell beside it, so
 * that the large tiles can start to merge. The solver's table gives each move's exact chance of
 * that, even for shapes and orders of tiles that the network seldom saw.
 *
 * A table gives chances, but a hint needs millimoves. This module finds what reaching the goal is
 * worth, and converts the one into the other. */
#ifndef SEARCH_ENDGAME_H
#define SEARCH_ENDGAME_H

#include "search/searcher.h"
#include "solve/solver.h"

/* The least depth at which a hint uses a table. */
enum { ENDGAME_DEPTH = 3 };

typedef struct {
    CoreBoard held;    /* the board without its free tiles */
    Question question; /* what to ask the solver */
    uint32_t at_goal;  /* the value of the board once the goal is made */
} Endgame;

/* A ring buffer of recent endgames, which saves valuing their goals again. Zeroed, it is empty. */
typedef struct {
    Endgame known[64];
    unsigned count; /* how many were ever added */
} Endgames;

/* Returns the plan of the deepest search that uses no table. */
static inline SearchPlan endgame_plan_without_table(int four) {
    return (SearchPlan){
        .four = four, .least_depth = ENDGAME_DEPTH - 1, .most_depth = ENDGAME_DEPTH - 1};
}

/* Returns whether the board is such an endgame: its eight largest tiles fill a corner, the smallest
 * of them is 64, 128 or 256, and every free tile is smaller. If so, sets `held` to the board
 * without its free tiles. */
bool endgame_fits(const CoreBoard *board, CoreBoard *held);

/* Returns the board's endgame, or NULL if it has none or no target cell is worth anything. A new
 * endgame is valued with rollouts, which run on `searcher`. They tell where the goal should be made
 * and what it is worth, which is little if the large tiles are in an order that cannot merge. */
const Endgame *endgame_find(Endgames *endgames, Searcher *searcher, const CoreBoard *board,
                            int four);

/* Returns a move's value in millimoves. `chance` is its chance in the table, out of SOLVER_CERTAIN,
 * and `searched` is the value that the search gave it. */
uint32_t endgame_value(const Endgame *endgame, const CoreBoard *board, uint64_t chance,
                       uint32_t searched);

#endif

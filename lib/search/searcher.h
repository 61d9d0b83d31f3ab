/* Iterative deepening: searches a board to depth 1, then 2 and so on, for as long as the plan and
 * the position call for it. The leaves are evaluated by a network if the board has one, and by the
 * formula otherwise. Exact tables are left to hint.c. */
#ifndef SEARCH_SEARCHER_H
#define SEARCH_SEARCHER_H

#include "search/expectimax.h"
#include "search/hint.h"

/* One thread's search state. Zeroed memory is a valid Searcher. Its caches change no result. */
typedef struct {
    Search search;
    /* Boards with a block (see weights.h) have a network of their own. A game goes in and out of
     * that formation, so both networks stay open. */
    Evaluator evaluator, block_evaluator;
} Searcher;

/* How deep to search. Past `least_depth`, a level is begun only if the position deserves it. */
typedef struct {
    int four; /* the percent of spawns that are 4s */
    int least_depth, most_depth;
    uint32_t work;           /* the budget of a search with a network, in a nearly lost game */
    CoreDirections expected; /* the search may end once one of these moves is the best */
    bool best_only;          /* moves that fall far behind are dropped, and get a value of 0 */
    const Stop *stop;        /* can end any level but the first */
} SearchPlan;

/* Returns the values from the deepest level that was finished. */
Hint searcher_run(Searcher *searcher, const CoreBoard *board, SearchPlan plan);

/* Sets `value` to the static evaluation of the board's best move: the network's calibrated value,
 * with no search. Returns false if the board has no value in millimoves. */
bool searcher_static_value(Searcher *searcher, const CoreBoard *board, int four, uint32_t *value);

#endif

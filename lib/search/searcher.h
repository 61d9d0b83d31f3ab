/* The search behind a hint: iterative deepening, with the network where a board has one and with
 * the formula elsewhere. It knows nothing of exact tables. */
#ifndef SEARCH_SEARCHER_H
#define SEARCH_SEARCHER_H

#include "search/expectimax.h"
#include "search/hint.h"

/* Zeroed, it is ready. Its caches change no result. */
typedef struct {
    Search search;
    /* A game goes in and out of a block, so the network for blocks stays open beside the other. */
    Evaluator evaluator, block_evaluator;
} Searcher;

/* How deep to search. Between the two depths, a level is begun only if the position deserves it. */
typedef struct {
    int four;
    int least_depth, most_depth;
    uint32_t work;           /* what the network may do when the game is nearly lost */
    CoreDirections expected; /* the search may end once one of these moves is the best */
    bool best_only;          /* moves that fall far behind are dropped, and get a value of 0 */
    const Stop *stop;        /* the first level is finished even so */
} SearchPlan;

Hint searcher_run(Searcher *searcher, const CoreBoard *board, SearchPlan plan);

/* The network's own value of the best move, with no search. False if it has no unit. */
bool searcher_glance(Searcher *searcher, const CoreBoard *board, int four, uint32_t *value);

#endif

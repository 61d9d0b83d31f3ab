/* Exact tables for 4x4 boards whose eight largest tiles fill a corner. A table knows the chance of
 * making the smallest of them again, however unusual their shape and order are. */
#ifndef SEARCH_ENDGAME_H
#define SEARCH_ENDGAME_H

#include "search/searcher.h"
#include "solve/solver.h"

/* A search goes this deep before it asks a table. */
enum { ENDGAME_DEPTH = 3 };

typedef struct {
    CoreBoard held; /* the board without its free tiles */
    Question question;
    uint32_t at_goal; /* the value of the board once the goal is made */
} Endgame;

/* The endgames met lately, so that each is valued once. Zeroed, there are none. */
typedef struct {
    Endgame known[64];
    unsigned count; /* of all that were ever met; the oldest is replaced */
} Endgames;

/* The deepest search that asks no table. */
static inline SearchPlan endgame_plan_without_table(int four) {
    return (SearchPlan){
        .four = four, .least_depth = ENDGAME_DEPTH - 1, .most_depth = ENDGAME_DEPTH - 1};
}

/* Whether a table fits the board. If so, `held` is the board without its free tiles. */
bool endgame_fits(const CoreBoard *board, CoreBoard *held);

/* NULL if no table fits the board, or helps. Short games tell where the goal should be made, and
 * how much it helps: in a bad order, the large tiles do not merge even then. */
const Endgame *endgame_find(Endgames *endgames, Searcher *searcher, const CoreBoard *board,
                            int four);

/* A move's value, from its chance in the table and its value by the search. */
uint32_t endgame_value(const Endgame *endgame, const CoreBoard *board, uint64_t chance,
                       uint32_t searched);

#endif

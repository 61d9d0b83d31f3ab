/* Exact tables for 4x4 boards whose eight largest tiles fill a corner. A table knows the chance of
 * making the smallest of them again, however unusual their shape and order are. */
#ifndef SEARCH_ENDGAME_H
#define SEARCH_ENDGAME_H

#include "search/hint.h"
#include "solve/solver.h"

/* A search goes this deep before it asks a table. */
enum { ENDGAME_DEPTH = 3 };

typedef struct {
    CoreBoard held; /* the board without its free tiles */
    Question question;
    uint32_t at_goal; /* the value of the board once the goal is made */
} Endgame;

/* False if no table fits the board. Shallower hints tell where the goal should be made, and how
 * much it helps: in a bad order, the large tiles do not merge even then. `endgame` is zeroed, or
 * holds the last answer, which spares those hints while the held tiles stay the same. */
bool endgame_find(Hinter *hinter, const CoreBoard *board, int four, Endgame *endgame);

/* A move's value, from its chance in the table and its value by the search. */
uint32_t endgame_value(const Endgame *endgame, const CoreBoard *board, uint64_t chance,
                       uint32_t searched);

#endif

/* The built-in player: it values the four moves of a board of any size, at any odds, with any
 * tiles. This is the only header of search/ that the rest of the engine includes.
 *
 * A hint depends only on the board, the odds of a 4 and the depth. docs/player.md explains the
 * method. These words are used throughout this folder:
 *
 *     spawn       the 2 or 4 that appears on a random empty cell after each move
 *     afterstate  the board after a move has slid the tiles, and before the spawn
 *     reply       the move that the player makes after a spawn
 *     level       the whole search to one depth; levels 1, 2, 3 and so on run in turn
 *     work        a count that stands in for time, and is the same on every machine
 *
 * The files, from the top layer down:
 *
 *     hint.c        chooses between the exact solver and the search
 *     endgame.c     improves the values of 4x4 endgames with an exact table
 *     searcher.c    iterative deepening: decides how deep to search
 *     expectimax.c  searches one level, with a network at the leaves
 *     formula.c     searches one level of a board that has no network
 *     weights.c     the trained networks, and which board gets which
 *     network.c     evaluates an afterstate with an n-tuple network
 *     tuples.h      finds the weights that a board selects
 *     packed.h      a board in 64 bits, and its moves
 */
#ifndef SEARCH_HINT_H
#define SEARCH_HINT_H

#include "base/stop.h"
#include "core.h"

/* Depth 1 evaluates the boards after a move, its spawn and the best reply. Each further level adds
 * a spawn and a move. The default depth is chosen anew for each position. */
enum { HINT_DEFAULT_DEPTH = 0, HINT_MAX_DEPTH = 12 };

/* The default depth begins no further level after about this much work, even when the game is
 * nearly lost. A safe position gets far less. */
enum { HINT_DEFAULT_WORK = 50000 };

/* One thread's player. It keeps caches and solved tables between hints, but only to save time: no
 * hint depends on an earlier one. */
typedef struct Hinter Hinter;

/* What a hint's values measure. Values that have a unit can be compared between positions. Values
 * without one only rank the moves of their own position. */
typedef enum {
    HINT_UNITLESS,
    HINT_MILLIMOVES,  /* how long the game will last, up to HINT_ENDLESS */
    HINT_MILLIPOINTS, /* the score still to come under perfect play, this move's gain included */
} HintUnit;

/* In millimoves, surviving one move is worth HINT_MOVE. Future moves are discounted: each counts 1
 * part in HINT_HORIZON less than the one before. A game that never ends is therefore worth
 * HINT_HORIZON moves, which is HINT_ENDLESS. */
enum { HINT_MOVE = 1000, HINT_HORIZON = 1024, HINT_ENDLESS = HINT_MOVE * HINT_HORIZON };

typedef struct {
    CoreDirections legal; /* 0 when the game is over; `move` and `depth` are then 0 too */
    CoreDirection move;   /* the first legal move of the highest value */
    int depth;            /* the depth reached; less than requested if work or time ran out */
    HintUnit unit;
    bool unsolved; /* a small board was not solved in time, so `hint depth=N` would differ */
    uint32_t values[CORE_DIRECTIONS]; /* below 2^24; 0 for a move that is not legal */
} Hint;

/* Sets the move to the first legal one of the highest value. */
static inline void hint_pick_move(Hint *hint) {
    hint->move = CORE_LEFT;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (hint->legal >> move & 1 &&
            (!(hint->legal >> hint->move & 1) || hint->values[move] > hint->values[hint->move]))
            hint->move = move;
}

typedef struct {
    int four;              /* the percent of spawns that are 4s */
    int depth;             /* 1 to HINT_MAX_DEPTH, or HINT_DEFAULT_DEPTH */
    uint32_t milliseconds; /* 0 for no limit */
    const Stop *stop;
    CoreDirections expected; /* the default depth may end early, once one of these is the best */
} HintRequest;

/* Returns NULL when out of memory. */
Hinter *hint_create(void);

/* Does nothing if `hinter` is NULL. */
void hint_destroy(Hinter *hinter);

/* Returns the usual unit for boards of this size. A hint for a board with huge tiles may still have
 * no unit. */
HintUnit hint_unit(const CoreBoard *board);

/* Returns the unit's name in the protocol. */
const char *hint_unit_name(HintUnit unit);

/* Values every legal move. If the time runs out or a stop is requested, the hint comes from the
 * deepest level that was finished. The first level is always finished. Returns false only when out
 * of memory. */
bool hint_search(Hinter *hinter, const CoreBoard *board, HintRequest request, Hint *hint);

/* A quicker hint_search for playing games, which need only the best move and its value. A move that
 * falls far behind is not searched further, and gets a value of 0. No move is dropped at a fixed
 * depth above 1. At the default depth, `work` takes the place of HINT_DEFAULT_WORK. */
bool hint_choose(Hinter *hinter, const CoreBoard *board, HintRequest request, uint32_t work,
                 Hint *hint);

/* Returns a number that two boards share if their hints use the same exact table, so that a caller
 * can estimate the work for many boards. Returns 0 if the board needs no table, or needs only the
 * one that serves all ordinary games of a small size. */
uint64_t hint_table_key(const CoreBoard *board, int depth);

/* Measures how lucky a spawn was, in millimoves: the network's value of the board after this spawn,
 * less the mean over all the spawns that could have come. Returns false if one of those boards has
 * no value in millimoves. */
bool hint_luck(Hinter *hinter, const CoreBoard *afterstate, CoreSpawn spawn, int four,
               int64_t *luck);

#endif

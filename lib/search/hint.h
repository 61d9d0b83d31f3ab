/* The built-in player, for every size, all odds and any tile.
 *
 * A hint depends on the board, the odds and the depth alone. docs/player.md has the method. */
#ifndef SEARCH_HINT_H
#define SEARCH_HINT_H

#include "base/stop.h"
#include "core.h"

/* Depth 1 weighs the boards after a move, its spawn and the best reply. Each further level adds
 * a spawn and a move. */
enum { HINT_DEFAULT_DEPTH = 0, HINT_MAX_DEPTH = 12 };

/* The default depth begins no further level after this much work, even in the greatest danger. */
enum { HINT_DEFAULT_WORK = 50000 };

/* The caches of one thread. All of them read the same weights. */
typedef struct Hinter Hinter;

/* Values with a unit compare between positions. */
typedef enum {
    HINT_UNITLESS,
    HINT_MILLIMOVES,  /* how long the game will last, up to HINT_ENDLESS */
    HINT_MILLIPOINTS, /* the score still to come under perfect play, this move's gain included */
} HintUnit;

/* Each further move counts for 1 part in HINT_HORIZON less than the one before, so a game that
 * never ends is worth HINT_HORIZON moves. */
enum { HINT_MOVE = 1000, HINT_HORIZON = 1024, HINT_ENDLESS = HINT_MOVE * HINT_HORIZON };

typedef struct {
    CoreDirections legal; /* 0 when the game is over, and then so are the move and the depth */
    CoreDirection move;   /* the first legal move of the highest value */
    int depth;            /* of every value; less than was asked for if work or time ran out */
    HintUnit unit;
    bool unsolved; /* a small board was not solved in time, so no depth repeats this hint */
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
    int depth;             /* 1 to HINT_MAX_DEPTH, or HINT_DEFAULT_DEPTH to follow the position */
    uint32_t milliseconds; /* 0 for no limit */
    const Stop *stop;
    CoreDirections expected; /* the default depth may end early, once one of these is the best */
} HintRequest;

/* NULL when out of memory. */
Hinter *hint_create(void);

/* Takes NULL too. */
void hint_destroy(Hinter *hinter);

/* The unit on boards of this one's size. A board with outlandish tiles may still have none. */
HintUnit hint_unit(const CoreBoard *board);

const char *hint_unit_name(HintUnit unit);

/* When its time is up or it is stopped, it answers from the deepest level that it finished. The
 * first level is always finished. It is false only when out of memory. */
bool hint_search(Hinter *hinter, const CoreBoard *board, HintRequest request, Hint *hint);

/* For playing games, which need only the best move and its value. It is quicker than hint_search,
 * since it drops a move that falls behind, and leaves its value at 0. The default depth does as
 * much `work` as it is told, in place of HINT_DEFAULT_WORK. A fixed depth above 1 drops nothing. */
bool hint_choose(Hinter *hinter, const CoreBoard *board, HintRequest request, uint32_t work,
                 Hint *hint);

/* For estimates of work: a number that boards share if their hints use the same exact table. It is
 * 0 for a board that needs none, or only the one that serves every real game of a small size. */
uint64_t hint_table_key(const CoreBoard *board, int depth);

/* The network's value of the board after a spawn, less the mean over all the spawns that could have
 * come, in millimoves. False if one of those boards has no such value. */
bool hint_luck(Hinter *hinter, const CoreBoard *afterstate, CoreSpawn spawn, int four,
               int64_t *luck);

#endif

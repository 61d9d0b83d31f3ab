/* Infers how a program treats winning: which tile is its goal, and whether its game stops there.
 *
 * Versions of 2048 differ in both, and neither difference is a fault. No single reply can tell, so
 * the judge records evidence with the winning_note functions, and asks for conclusions at the
 * end. */
#ifndef JUDGE_WINNING_H
#define JUDGE_WINNING_H

#include "core.h"

/* A set of tiles: the tile with exponent t is bit (1 << t). */
typedef uint64_t Tiles;

/* The goal of a game that is never won. No board reaches a tile with this exponent. */
enum { NO_GOAL = 62 };

/* How far a game has come. */
typedef struct {
    CoreTile first;   /* the largest tile of a given board, or a 2 after a normal opening */
    CoreTile largest; /* the largest tile of the current board */
} Reach;

/* The evidence so far. To start, set the first two fields and zero the rest. */
typedef struct {
    CoreTile expected; /* the goal to assume unless the evidence shows another */
    bool is_told;      /* the user gave that goal, so no other is accepted */

    Tiles says_won;  /* the largest tiles of boards that had a move left, and were called `won` */
    Tiles not_goals; /* tiles that a game made, and after which it still said `playing` */

    /* The largest tiles of the boards on which the program said `playing`, played a legal move, or
     * stopped. Stopping is not playing a legal move, or saying `over` while there is one.
     *
     * Many programs notice a winning tile only when a merge makes it. So index 0 is for a largest
     * tile that the game started with, and index 1 is for one that it made. */
    Tiles says_playing[2], plays_on[2], stops[2];

    /* New largest tiles that a merge made, failed to make, or made with no spawn after it. */
    Tiles made, not_made, unspawned;
} WinningEvidence;

/* Records the state that the program gave for a board that still has a move. */
void winning_note_state(WinningEvidence *winning, Reach reach, CoreState state);

/* Records whether the program played a legal move that it was sent. */
void winning_note_move(WinningEvidence *winning, Reach reach, bool played);

typedef enum { MERGE_MADE, MERGE_NOT_MADE, MERGE_UNSPAWNED } MergeOutcome;

/* Records what came of a move that should have made `tile`, a new largest tile. */
void winning_note_merge(WinningEvidence *winning, CoreTile tile, MergeOutcome outcome);

/* Returns the program's goal. That is the expected goal, unless all the evidence agrees on
 * another. */
CoreTile winning_goal(const WinningEvidence *winning);

/* Whether the program's game ends at its goal. */
bool winning_stops_game(const WinningEvidence *winning);

/* Whether the program has ever stopped on a board that was short of its goal. */
bool winning_stops_early(const WinningEvidence *winning);

#endif

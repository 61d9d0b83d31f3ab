/* What a program's replies show about winning: which tile is its goal, and whether its game stops
 * there. No single reply can tell, so the judge collects signs, and asks when all are in. */
#ifndef JUDGE_WINNING_H
#define JUDGE_WINNING_H

#include "core.h"

/* A set of tiles: the tile with exponent t is bit (1 << t). */
typedef uint64_t Tiles;

/* No board reaches this, so it is the goal of a game that is never won. */
enum { NO_GOAL = 62 };

/* How far a game has come. */
typedef struct {
    CoreTile first; /* the largest tile of the board that it was given; a 2 if it was given none */
    CoreTile largest; /* now */
} Reach;

/* Set the first two, and zero the rest. Each set holds the largest tiles of some boards. */
typedef struct {
    CoreTile expected;
    bool is_told; /* the user gave that goal, so no other is harmless */

    Tiles says_won;  /* of boards that still have a move */
    Tiles not_goals; /* a game made these, and still said that it was playing */

    /* Many games notice a winning tile only when a merge makes it. So these are kept apart for a
     * largest tile that was given [0], and one that was made [1]. */
    Tiles says_playing[2], plays_on[2], stops[2];

    /* New largest tiles that a merge made, failed to make, or made with no spawn after it. */
    Tiles made, not_made, unspawned;
} Winning;

/* The program gave this state for a board that still has a move. */
void winning_note_state(Winning *winning, Reach reach, CoreState state);

/* The program was asked for a legal move, and played it or did not. */
void winning_note_move(Winning *winning, Reach reach, bool played);

/* That move should have made a new largest tile. */
typedef enum { MERGE_MADE, MERGE_NOT_MADE, MERGE_UNSPAWNED } MergeOutcome;
void winning_note_merge(Winning *winning, CoreTile tile, MergeOutcome outcome);

/* The expected goal, unless all the signs agree on another. */
CoreTile winning_goal(const Winning *winning);

/* Whether the game goes no further than that goal. */
bool winning_stops_game(const Winning *winning);

/* Whether it has also stopped before that goal. */
bool winning_stops_early(const Winning *winning);

#endif

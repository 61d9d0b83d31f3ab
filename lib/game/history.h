/* Every position of one game, in under two bytes a move.
 *
 * The random stream has no state but a count, so a position is an earlier one plus the moves
 * since. History is pages of moves, each with the position that it starts from. */
#ifndef GAME_HISTORY_H
#define GAME_HISTORY_H

#include "fast/move4.h"
#include "game/moves.h"

enum { HISTORY_PAGE = 128 };

typedef struct {
    CoreGame core;
    uint32_t list_size; /* of the exported moves that lead here */
} Position;

typedef struct HistoryPage HistoryPage;

/* A page's positions from number `first` up to `end`, so that it is not replayed at each step. */
typedef struct {
    uint64_t first, end;
    Position positions[HISTORY_PAGE];
} ReplayedPage;

/* Zeroed, it is ready for history_restart. */
typedef struct {
    CoreGame start;
    uint64_t length; /* in moves, those that can be redone included */
    HistoryPage *pages;
    size_t capacity;
    ReplayedPage replayed[2]; /* an even and an odd page, for steps to and fro between them */
} History;

/* Plays a move on a position, and returns whether it took effect. */
static inline bool history_advance(Position *position, Move move) {
    if (!move.forced.tile) {
        bool moved = move4_play(&position->core, move.direction);
        position->list_size += moved;
        return moved;
    }
    uint64_t moves = position->core.moves;
    position->core = core_move_forced(&position->core, move.direction, move.forced);
    if (position->core.moves == moves) return false;
    position->list_size += MOVES_FORCED_SIZE;
    return true;
}

void history_restart(History *history, const CoreGame *start);

/* Makes room for a game of this many moves, so that adding them cannot fail. */
bool history_reserve(History *history, uint64_t moves);

/* Records the move that led to a position, in place of any later ones.
 * False if memory ran out; nothing has changed then. */
bool history_add(History *history, Move move, const Position *after);

/* The move made from position number `index`. */
Move history_move(const History *history, uint64_t index);

/* The position after `moves` moves, at most `length`. It lasts until the next call. */
const Position *history_position(History *history, uint64_t moves);

/* For a game that is done with: frees its pages unless they are few enough to keep for the next. */
void history_shrink(History *history);

void history_free(History *history);

#endif

/* Every position of one game, in under two bytes a move.
 *
 * The moves are kept in pages of 128, and each page also has the position that it starts from. Any
 * other position is found by playing part of one page again. That gives the same spawns, since a
 * spawn depends only on the seed and on how many came before it. */
#ifndef GAME_HISTORY_H
#define GAME_HISTORY_H

#include "protocol/notation.h"
#include "simd/move4.h"

enum { HISTORY_PAGE = 128 };

typedef struct {
    CoreGame core;
    uint32_t list_size; /* the size of the move list that `export` gives here */
} Position;

typedef struct HistoryPage HistoryPage;

/* Zeroed, it is ready for history_restart. */
typedef struct {
    CoreGame start;
    uint64_t length; /* in moves, those that can be redone included */
    HistoryPage *pages;
    size_t capacity;

    /* The positions of an even and an odd page, from number `first` to `end` - 1, so that a run of
     * undos plays each page once. */
    uint64_t first[2], end[2];
    Position replayed[2][HISTORY_PAGE + 1];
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
    position->list_size += NOTATION_MAX_MOVE_SIZE;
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

/* The position after `moves` moves, which is a multiple of HISTORY_PAGE. It lacks the last spawn,
 * but nothing has to be played to find it. */
Position history_page_start(const History *history, uint64_t moves);

/* The position after `moves` moves, at most `length`. It lasts until the next call. */
const Position *history_position(History *history, uint64_t moves);

/* Frees the pages of a long game that has been replaced. A few are kept for the next game. */
void history_shrink(History *history);

void history_free(History *history);

#endif

/* The history of one game. It can give back every position, for undo, redo and review, yet it takes
 * under two bytes a move.
 *
 * A game is deterministic: a spawn depends only on the board, the seed and the number of spawns
 * before it. So the history stores the moves, and finds a position by playing them again. To keep
 * that short, the moves are kept in pages of 128, and each page starts with a checkpoint, which is
 * a stored position:
 *
 *     page 0                    page 1                      page 2
 *     [start| moves 0 to 127 ]  [P128| moves 128 to 255 ]   [P256| moves 256 ...
 *
 * Position n is the game after n moves, and move n leads from position n to position n + 1. To find
 * position 200, the history takes the checkpoint P128 and plays 72 moves. It caches the positions
 * on the way, so the next undo costs no move at all. */
#ifndef GAME_HISTORY_H
#define GAME_HISTORY_H

#include "protocol/notation.h"
#include "simd/move4.h"

enum { HISTORY_PAGE = 128 };

typedef struct {
    CoreGame core;
    uint32_t list_size; /* the number of characters that `export` needs for the moves so far */
} Position;

typedef struct HistoryPage HistoryPage;

/* Zero a History, and then call history_restart. */
typedef struct {
    CoreGame start;
    uint64_t length; /* the number of moves, including those that were undone and can be redone */
    HistoryPage *pages;
    size_t capacity; /* the number of pages allocated */

    /* The cache of replayed positions. Entry 0 serves the even pages, and entry 1 the odd ones, so
     * going back and forth between two neighbouring pages replays neither again. replayed[i] holds
     * the positions from number first[i] to end[i] - 1. */
    uint64_t first[2], end[2];
    Position replayed[2][HISTORY_PAGE + 1];
} History;

/* Plays a move on a position, without recording it. Returns false, and leaves the position as it
 * was, if the move changes nothing or its forced spawn is impossible. */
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

/* Forgets all the moves, and starts again from this game. The memory is kept. */
void history_restart(History *history, const CoreGame *start);

/* Makes room for a game of this many moves, so that history_add cannot fail for them. Returns false
 * if memory ran out. */
bool history_reserve(History *history, uint64_t moves);

/* Records a move, given the position that it led to. The move becomes the last one, so any moves
 * that could be redone are dropped. Returns false, and changes nothing, if memory ran out. */
bool history_add(History *history, Move move, const Position *after);

/* The move made from position number `index`. */
Move history_move(const History *history, uint64_t index);

/* The checkpoint after `moves` moves, which must be a multiple of HISTORY_PAGE. No move has to be
 * played to find it, but its `spawn` is not that of the latest move. */
Position history_page_start(const History *history, uint64_t moves);

/* The position after `moves` moves, which must be at most `length`. The result points into the
 * cache, and is valid until the next call. */
const Position *history_position(History *history, uint64_t moves);

/* Call this when a game has been replaced. It frees the pages if there are many. A small allocation
 * is kept for the next game to use. */
void history_shrink(History *history);

void history_free(History *history);

#endif

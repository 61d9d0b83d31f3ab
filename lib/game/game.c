#include "game/game.h"

#include "fast/unroll.h"

#include <inttypes.h>

void game_start(Game *game, const CoreGame *start) {
    game->now = (Position){.core = *start};
    history_restart(&game->history, start);
}

static bool reject_spawn(const CoreBoard *board, Move move, uint64_t number, Fault *fault) {
    char text[MOVES_FORCED_SIZE + 1] = "";
    moves_write(move, board, text);
    bool legal = core_legal(board) >> move.direction & 1;
    return REJECT(fault, "move %" PRIu64 " of the list, %s, %s", number, text,
                  legal ? "spawns on an occupied cell" : "changes nothing, so it cannot spawn");
}

/* Plays up to the list's end or its first fault, into the history if there is one. */
static inline ALWAYS_INLINED bool play_list(Position *position, History *history, Text list,
                                            Fault *fault) {
    for (uint64_t number = 1;; number++) {
        Move move;
        MovesEvent event = moves_take(&list, &position->core.board, &move, fault);
        if (event == MOVES_BAD) return false;
        if (event == MOVES_END)
            return number > 1 ||
                   REJECT(fault, "no move is given; use L, R, U or D, as in 'move L'");

        if (history_advance(position, move)) {
            if (position->list_size > GAME_MAX_LIST_SIZE)
                return FAIL(fault, FAULT_LIMIT, "a game's move list holds at most %d characters",
                            GAME_MAX_LIST_SIZE);
            if (history && !history_add(history, move, position)) return OUT_OF_MEMORY(fault);
        } else if (move.forced.tile) {
            return reject_spawn(&position->core.board, move, number, fault);
        }
    }
}

/* Proves that a list can be played, without touching the moves that could be redone. */
static bool rehearse(Game *game, Text list, Fault *fault) {
    Position end = game->now;
    return play_list(&end, NULL, list, fault) &&
           (history_reserve(&game->history, end.core.moves) || OUT_OF_MEMORY(fault));
}

bool game_play(Game *game, Text list, Fault *fault) {
    uint64_t moves = game->now.core.moves;
    if (moves < game->history.length && !rehearse(game, list, fault)) return false;
    if (play_list(&game->now, &game->history, list, fault)) return true;
    game->history.length = moves;
    game_seek(game, moves);
    return false;
}

void game_seek(Game *game, uint64_t moves) { game->now = *history_position(&game->history, moves); }

size_t game_write_moves(const Game *game, uint64_t *next, char *out, size_t capacity) {
    size_t size = 0;
    for (; *next < game->now.core.moves && size + MOVES_FORCED_SIZE <= capacity; ++*next)
        size += moves_write(history_move(&game->history, *next), &game->now.core.board, out + size);
    return size;
}

void game_free(Game *game) { history_free(&game->history); }

/* A move list must be played whole or not at all. There are two ways to make sure of that.
 *
 * Usually the list is played straight into the history, and rolled back if a move in it is bad.
 * That takes one pass. But after an undo, recording a move overwrites the moves that could be
 * redone, and a rollback could not bring them back. In that case the list is first tried on a copy
 * of the position. */
#include "game/game.h"

#include <inttypes.h>

void game_start(Game *game, const CoreGame *start) {
    game->now = (Position){.core = *start};
    game->touched = true;
    history_restart(&game->history, start);
}

static bool reject_spawn(const CoreBoard *board, Move move, uint64_t number, Fault *fault) {
    char text[NOTATION_MAX_MOVE_SIZE + 1] = "";
    notation_write_move(move, board, text);
    bool legal = core_legal(board) >> move.direction & 1;
    return REJECT(fault, "move %" PRIu64 " of the list, %s, %s", number, text,
                  legal ? "spawns on an occupied cell" : "changes nothing, so it cannot spawn");
}

/* Plays a list up to its end, or fails at its first bad move. The moves are recorded in `history`,
 * which is NULL for a trial. */
static inline ALWAYS_INLINED bool play_list(Position *position, History *history, Text list,
                                            Fault *fault) {
    Text rest = list;
    for (uint64_t number = 1;; number++) {
        Move move;
        ListEvent event = notation_take_move(&rest, &position->core.board, &move, fault);
        if (event == LIST_NO_MOVE) return notation_reject_move(list, rest, fault);
        if (event == LIST_BAD_SPAWN) return false;
        if (event == LIST_END)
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

/* Tries the list on a copy of the position, and reserves the memory for its moves. If this
 * succeeds, playing the list cannot fail. */
static bool try_list(Game *game, Text list, Fault *fault) {
    Position end = game->now;
    return play_list(&end, NULL, list, fault) &&
           (history_reserve(&game->history, end.core.moves) || OUT_OF_MEMORY(fault));
}

bool game_play(Game *game, Text list, Fault *fault) {
    uint64_t moves = game->now.core.moves;
    game->touched = true;
    if (moves < game->history.length && !try_list(game, list, fault)) return false;
    if (play_list(&game->now, &game->history, list, fault)) return true;

    /* Roll back the moves that came before the bad one. */
    game->history.length = moves;
    game_seek(game, moves);
    return false;
}

void game_seek(Game *game, uint64_t moves) {
    game->touched = true;
    game->now = *history_position(&game->history, moves);
}

GameTurn game_turn(Game *game, uint64_t index) {
    return (GameTurn){history_position(&game->history, index)->core,
                      history_move(&game->history, index).direction};
}

size_t game_write_moves(const Game *game, uint64_t *next, uint64_t end, char *out,
                        size_t capacity) {
    size_t size = 0;
    for (; *next < end && size + NOTATION_MAX_MOVE_SIZE <= capacity; ++*next)
        size += notation_write_move(history_move(&game->history, *next), &game->now.core.board,
                                    out + size);
    return size;
}

void game_free(Game *game) { history_free(&game->history); }

bool game_replay(CoreGame *game, Text letters) {
    for (size_t i = 0; i < letters.size; i++) {
        unsigned code = notation_letter_codes[(uint8_t)letters.bytes[i]];
        if (code == 0 || !move4_play(game, (CoreDirection)(code - 1))) return false;
    }
    return true;
}

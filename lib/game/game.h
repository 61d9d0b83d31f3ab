/* One game as the commands see it: the current position and its history. This module plays move
 * lists, and goes back and forth for undo and redo. A list is atomic: if any move in it is bad,
 * none is played. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "game/history.h"

/* The most characters in a game's move list, so that any exported game fits in one line of
 * input. */
enum { GAME_MAX_LIST_SIZE = 60000000 };

/* Zero a Game, and then call game_start. */
typedef struct {
    Position now;
    bool touched; /* a dirty flag: set when the game may have changed, and cleared on saving */
    History history;
} Game;

void game_start(Game *game, const CoreGame *start);

/* Plays a list of at least one move. A move that changes nothing is skipped, unless it has a forced
 * spawn, which makes it an error. After a failure, the game is as it was before the list. */
bool game_play(Game *game, Text list, Fault *fault);

/* Goes to the position after `moves` moves, which must be at most the history's length. This is
 * both undo and redo. */
void game_seek(Game *game, uint64_t moves);

typedef struct {
    CoreGame before;
    CoreDirection played;
} GameTurn;

/* Returns move number `index`, from 0 to now.core.moves - 1, and the position in which it was
 * played. The current position does not change. Asking for the turns in order is cheap, since each
 * replays only one move. */
GameTurn game_turn(Game *game, uint64_t index);

/* Whether the game began from a given board, and not from two spawns. */
static inline bool game_is_given(const Game *game) { return game->history.start.draws == 0; }

/* Whether scores under two sets of rules can be compared. The goal changes no score. */
static inline bool game_rules_match(CoreRules a, CoreRules b) {
    return a.rows == b.rows && a.columns == b.columns && a.four == b.four;
}

/* Writes the moves from number *next to `end` - 1, as `export` does. It stops early when `out` may
 * have no room for another move. Advances *next past the moves written, and returns their size. */
size_t game_write_moves(const Game *game, uint64_t *next, uint64_t end, char *out, size_t capacity);

void game_free(Game *game);

/* Plays a string of the letters L, R, U and D on a bare CoreGame, which has no history. Returns
 * false at the first byte that is not such a letter, or whose move changes nothing. */
bool game_replay(CoreGame *game, Text letters);

#endif

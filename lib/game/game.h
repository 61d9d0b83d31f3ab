/* A game with its history: move lists, which are played whole or not at all, and undo and redo. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "game/history.h"

/* The longest exported move list, so that every game fits in one line. */
enum { GAME_MAX_LIST_SIZE = 60000000 };

/* Zeroed, it is ready for game_start. */
typedef struct {
    Position now;
    bool touched; /* set by all that may change the game, and cleared by whoever saves it */
    History history;
} Game;

void game_start(Game *game, const CoreGame *start);

/* Plays a list of at least one move. If that fails, the game is as it was. */
bool game_play(Game *game, Text list, Fault *fault);

/* Undo and redo: goes to the position after `moves` moves, at most the history's length. */
void game_seek(Game *game, uint64_t moves);

typedef struct {
    CoreGame before;
    CoreDirection played;
} GameTurn;

/* Move number `index`, from 0 up to now.core.moves - 1, and the position that it was played in. The
 * game stays as it is. Asking for the turns in order costs one move each. */
GameTurn game_turn(Game *game, uint64_t index);

/* Whether the game began from a given board, and not from two spawns. */
static inline bool game_is_given(const Game *game) { return game->history.start.draws == 0; }

/* Whether scores under two sets of rules can be compared. The goal changes no score. */
static inline bool game_rules_match(CoreRules a, CoreRules b) {
    return a.rows == b.rows && a.columns == b.columns && a.four == b.four;
}

/* Writes the moves from number *next up to `end` as `export` does, or as many as are sure to fit.
 * Advances *next, and returns the size written. */
size_t game_write_moves(const Game *game, uint64_t *next, uint64_t end, char *out, size_t capacity);

void game_free(Game *game);

/* Plays the letters of a stored game, with no history. False unless each move takes effect. */
bool game_replay(CoreGame *game, Text letters);

#endif

/* Players of several strengths, whose games the tests and the benchmark of `review` judge. */
#ifndef TESTS_PLAYER_H
#define TESTS_PLAYER_H

#include "analysis/playout.h"
#include "analysis/review.h"
#include "hints.h"

typedef struct {
    enum { RANDOM_PLAYER, CORNER_PLAYER, PLAYOUT_PLAYER, HINT_PLAYER, EXACT_PLAYER } kind;
    int strength;      /* the playouts for each move, or the depth of the hints */
    int slips;         /* the percent of moves that are made at random instead */
    Question question; /* what an exact player plays for */
} Player;

static inline CoreDirection random_move(const CoreGame *game) {
    for (uint64_t tries = 1;; tries++) {
        CoreDirection move = core_draw(~game->seed, 1000 * game->moves + tries) >> 62;
        if (core_legal(&game->board) >> move & 1) return move;
    }
}

static inline CoreDirection corner_move(const CoreGame *game) {
    static const CoreDirection order[] = {CORE_LEFT, CORE_DOWN, CORE_RIGHT, CORE_UP};
    const CoreDirection *move = order;
    while (!(core_legal(&game->board) >> *move & 1))
        move++;
    return *move;
}

static inline CoreDirection playout_move(const CoreGame *game, int playouts) {
    static const Kernel *kernel;
    if (!kernel) kernel = kernel_best();
    PlayoutRequest request = {game->board, game->rules.four, (uint64_t)playouts, 1000, game->moves};
    PlayoutResult result = playout_run(kernel, &request, 1, NULL);
    CoreDirection best = corner_move(game);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (result.after[move].gain > result.after[best].gain) best = move;
    return best;
}

static inline CoreDirection exact_move(Analyst *analyst, const CoreGame *game, Question question) {
    Solution solution;
    Fault fault;
    if (!analyst_solve(analyst, &game->board, question, &solution, &fault)) abort();
    return solution.move;
}

static inline CoreDirection player_move(Analyst *analyst, Player player, const CoreGame *game) {
    bool slips = core_draw(~game->seed, 1000 * game->moves) % 100 < (uint64_t)player.slips;
    if (player.kind == RANDOM_PLAYER || slips) return random_move(game);
    if (player.kind == CORNER_PLAYER) return corner_move(game);
    if (player.kind == PLAYOUT_PLAYER) return playout_move(game, player.strength);
    if (player.kind == EXACT_PLAYER) return exact_move(analyst, game, player.question);
    return hint_of(analyst_hinter(analyst, 0), &game->board, game->rules.four, player.strength)
        .move;
}

/* Plays a move, and returns its turn. */
static inline Turn player_turn(Analyst *analyst, Player player, CoreGame *game) {
    Turn turn = {.board = game->board, .played = player_move(analyst, player, game)};
    *game = core_move(game, turn.played);
    turn.spawn = game->spawn;
    return turn;
}

/* Plays to the end, or for `most` turns, and returns how many it wrote. */
static inline size_t player_game(Analyst *analyst, Player player, CoreGame *game, Turn *turns,
                                 size_t most) {
    size_t count = 0;
    while (count < most && core_legal(&game->board))
        turns[count++] = player_turn(analyst, player, game);
    return count;
}

#endif

/* Players of several strengths, whose games the tests and the benchmark of `review` judge. */
#ifndef TESTS_PLAYER_H
#define TESTS_PLAYER_H

#include "analysis/review.h"

/* Any other player is the depth of its hints. */
enum { RANDOM_PLAYER = -2, CORNER_PLAYER = -1 };

static inline CoreDirection player_move(Analyst *analyst, int player, const CoreGame *game) {
    static const CoreDirection corner[] = {CORE_LEFT, CORE_DOWN, CORE_RIGHT, CORE_UP};
    if (player >= 0)
        return hint_search(analyst_hinter(analyst, 0), &game->board, game->rules.four, player).move;
    for (uint64_t tries = 0;; tries++) {
        uint64_t draw = core_draw(~game->seed, 1000 * game->moves + tries);
        CoreDirection move = corner[player == CORNER_PLAYER ? tries : draw >> 62];
        if (core_legal(&game->board) >> move & 1) return move;
    }
}

/* Plays to the end, or for `most` turns, and returns how many it wrote. */
static inline size_t player_game(Analyst *analyst, int player, CoreGame game, Turn *turns,
                                 size_t most) {
    size_t count = 0;
    for (; count < most && core_legal(&game.board); count++) {
        turns[count] = (Turn){.board = game.board, .played = player_move(analyst, player, &game)};
        game = core_move(&game, turns[count].played);
        turns[count].spawn = game.spawn;
    }
    return count;
}

#endif

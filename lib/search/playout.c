/* Playouts, a game at a time. */
#include "search/playout.h"

static CoreDirection random_move(CoreDirections legal, uint64_t seed, uint64_t *draws) {
    for (;;) {
        CoreDirection direction = (CoreDirection)(core_draw(seed, ++*draws) & 3);
        if (legal >> direction & 1) return direction;
    }
}

PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads) {
    (void)kernel, (void)threads;
    PlayoutResult result = {0};
    CoreRules rules = {request->board.rows, request->board.columns, (uint8_t)request->four, 0};
    uint64_t draws = 0;
    for (int first = 0; first < CORE_DIRECTIONS; first++)
        for (uint64_t i = 0; i < request->games && core_legal(&request->board) >> first & 1; i++) {
            uint64_t seed = core_draw(request->seed, ++draws);
            CoreGame game = core_new_from(rules, seed, request->board.cells, 0);
            game = core_move(&game, (CoreDirection)first);
            for (CoreDirections legal;
                 game.moves < request->length && (legal = core_legal(&game.board));)
                game = core_move(&game, random_move(legal, request->seed, &draws));
            result.after[first].gain += game.score;
            result.after[first].moves += game.moves;
        }
    return result;
}

/* Expectimax search on boards that are packed into 64 bits (packed.h). The leaves get a static
 * evaluation, which is the estimate of a trained network (network.h), made with no search.
 *
 * A move slides the tiles, which gives an *afterstate*. Then a 2 or a 4, the *spawn*, appears on a
 * random empty cell, and the player's next move is the *reply*. So the tree has two kinds of node.
 * An afterstate is a chance node, whose value comes from the mean over its spawns. The board after
 * a spawn is a max node, whose value is that of its best reply.
 *
 * A value estimates how long the game will last, in thousandths of a move (millimoves). Surviving
 * one move is worth HINT_MOVE. Later moves count a little less, so that even an endless game is
 * worth only HINT_ENDLESS. The values here are not yet calibrated: searcher.c corrects them
 * afterwards for the network's bias. Each SearchValue also has a *risk*, which is the chance that
 * the game ends within the search.
 *
 * Every `tile_sum` is the sum of the real board's tiles, which tells the network how far the game
 * has come. It is passed separately because huge tiles are scaled down in a packed board. */
#ifndef SEARCH_EXPECTIMAX_H
#define SEARCH_EXPECTIMAX_H

#include "search/lookahead.h"
#include "search/network.h"

enum { EVALUATOR_CACHE_BITS = 16 };

/* A network with its evaluation cache. Different spawns often slide into the same afterstate, and
 * each search meets many boards that the previous search met. So most evaluations come from the
 * cache. */
typedef struct {
    Network network;
    uint64_t cache[1 << EVALUATOR_CACHE_BITS];
} Evaluator;

/* Makes the evaluator use these weights, and does nothing if it uses them already. The evaluator
 * must be zeroed memory, or have been opened before. */
void evaluator_open(Evaluator *evaluator, const Weights *weights);

/* Searches the `count` afterstates in `boards`, at most four, and writes a result for each. `depth`
 * is at least 1, and counts how many spawns, each with its reply, the search looks ahead. The
 * results mean nothing if `search->stopped` is set afterwards. */
void expectimax_values(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                       uint64_t tile_sum, int depth, SearchValue *results);

/* A quicker expectimax_values at depth 1, for a caller that only wants the best afterstate. An
 * afterstate that falls behind gets a value of 0, and the value of a clear winner may be rough. */
void expectimax_lazy_values(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                            uint64_t tile_sum, SearchValue *results);

/* Returns the network's value of the board's best move, with no search, or 0 if no move is
 * legal. */
uint32_t expectimax_static_value(Evaluator *evaluator, Packed board, uint64_t tile_sum);

/* Returns the pruning margin: how far a move's value may lie below `best`, and the move still be
 * worth a deeper search. */
uint32_t expectimax_margin(uint32_t best);

#endif

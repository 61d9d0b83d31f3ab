/* Expectimax on packed boards, with a network's values at its leaves. */
#ifndef SEARCH_EXPECTIMAX_H
#define SEARCH_EXPECTIMAX_H

#include "search/lookahead.h"
#include "search/network.h"

enum { EVALUATOR_MEMORY_BITS = 16 };

/* A network, and its latest answers. Different spawns often slide into the same afterstate, and one
 * search meets the boards of the one before, so most have been weighed already. */
typedef struct {
    Network network;
    uint64_t memory[1 << EVALUATOR_MEMORY_BITS];
} Evaluator;

/* Takes zeroed memory too. It does nothing if these weights are already open. */
void evaluator_open(Evaluator *evaluator, const Weights *weights);

/* The values of up to four afterstates: the mean, over the spawns, of the best reply, `depth` times
 * over. `tile_sum` is that of the real board, whose tiles may have been scaled down to be packed.
 */
void expectimax_values(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                       uint64_t tile_sum, int depth, Outlook *outlooks);

/* The same at depth 1, for a caller that only wants the best afterstate. One that falls far behind
 * gets a value of 0, and the value of one that is far ahead may be rough. */
void expectimax_race(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                     uint64_t tile_sum, Outlook *outlooks);

/* The network's own value of the best move; 0 if there is none. */
uint32_t expectimax_glance(Evaluator *evaluator, Packed board, uint64_t tile_sum);

/* How far below the best a move's value may be, and a deeper look still be worth its time. */
uint32_t expectimax_margin(uint32_t best);

#endif

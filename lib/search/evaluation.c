/* The tables for 4x4, and the formula for every other board. */
#include "search/evaluation.h"

#include "search/traits.h"
#include "search/weights.h"

#include <stdlib.h>

static void sum_weights(void *context, Quad quad, const TraitList by_shape[SHAPES]) {
    Evaluation *evaluation = context;
    for (int shape = 0; shape < SHAPES; shape++) {
        int worth = 0;
        for (int i = 0; i < by_shape[shape].count; i++)
            worth += trait_weights[by_shape[shape].index[i]];
        evaluation->worth[shape][quad] = (int16_t)worth;
    }
}

void evaluation_build(Evaluation *evaluation) { traits_visit_all(sum_weights, evaluation); }

/* The board is a landscape in which a tile's height is the cube of its exponent. Its slopes add
 * up to least when it has few tiles, and they fall away in order from a corner. */
static int slope(CoreTile from, CoreTile to) { return abs(from * from * from - to * to * to); }

uint32_t evaluation_of_board(const CoreBoard *board) {
    enum { FLAT = 1 << 25 }; /* more than all the slopes of any board */
    int slopes = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            const CoreTile *cell = &board->cells[row * board->columns + column];
            if (column > 0) slopes += slope(cell[-1], *cell);
            if (row > 0) slopes += slope(cell[-board->columns], *cell);
        }
    return (uint32_t)(FLAT - slopes);
}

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

/* The quads of shape_quads are made a word at a time, in a loop that compilers vectorise. They are
 * read back in pairs that are opposite in their word, so byte order does not matter. */
typedef union {
    Packed words[4];
    Quad quads[4][4];
} Words;

/* The squares of the first two columns: the top one as first quad, the bottom one as last. */
static Packed end_squares(Packed board) {
    Packed halves = board & 0x00FF00FF00FF00FF;
    return halves | halves >> 8 | halves << 24;
}

static int ends(const int16_t *worth, const Quad quads[4]) {
    return worth[quads[0]] + worth[quads[3]];
}

static int middles(const int16_t *worth, const Quad quads[4]) {
    return worth[quads[1]] + worth[quads[2]];
}

void evaluation_of_four(const Evaluation *evaluation, const Packed boards[4], uint32_t values[4]) {
    Words rows, columns, left, right, across, down, centre;
    for (int i = 0; i < 4; i++) {
        Packed board = boards[i], transposed = packed_transpose(board);
        rows.words[i] = board;
        columns.words[i] = transposed;
        left.words[i] = end_squares(board);
        right.words[i] = end_squares(packed_mirror(board));
        across.words[i] = end_squares(board >> 4);
        down.words[i] = end_squares(transposed >> 4);
        centre.words[i] = (board >> 20 & 0x00FF) | (board >> 28 & 0xFF00);
    }
    const int16_t(*worth)[PACKED_QUADS] = evaluation->worth;
    for (int i = 0; i < 4; i++) {
        int value = EVALUATION_ALIVE + worth[SHAPE_CENTRE_SQUARE][centre.words[i]];
        value += ends(worth[SHAPE_OUTER_LINE], rows.quads[i]);
        value += ends(worth[SHAPE_OUTER_LINE], columns.quads[i]);
        value += middles(worth[SHAPE_INNER_LINE], rows.quads[i]);
        value += middles(worth[SHAPE_INNER_LINE], columns.quads[i]);
        value += ends(worth[SHAPE_CORNER_SQUARE], left.quads[i]);
        value += ends(worth[SHAPE_CORNER_SQUARE], right.quads[i]);
        value += ends(worth[SHAPE_SIDE_SQUARE], across.quads[i]);
        value += ends(worth[SHAPE_SIDE_SQUARE], down.quads[i]);
        values[i] = value > 0 ? (uint32_t)value : 1;
    }
}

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

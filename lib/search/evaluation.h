/* What a board is worth after a move, before its spawn. Higher is better, and always above 0,
 * which stands for a lost game. */
#ifndef SEARCH_EVALUATION_H
#define SEARCH_EVALUATION_H

#include "fast/unroll.h"
#include "search/shapes.h"

/* The weights only compare boards. This is how far an ordinary one stands above a loss. */
enum { EVALUATION_ALIVE = 4096 };

/* The sum of the tuned weights, for each quad of each shape. */
typedef struct {
    int16_t worth[SHAPES][PACKED_QUADS];
} Evaluation;

void evaluation_build(Evaluation *evaluation);

ALWAYS_INLINED static inline uint32_t evaluation_of_packed(const Evaluation *evaluation,
                                                           Packed board) {
    ShapeQuads quads = shape_quads(board);
    int value = EVALUATION_ALIVE + evaluation->worth[SHAPE_CENTRE_SQUARE][quads.at[16]];
    UNROLLED for (int i = 0; i < 4; i++) {
        UNROLLED for (int shape = 0; shape < SHAPE_CENTRE_SQUARE; shape++) value +=
            evaluation->worth[shape][quads.at[4 * shape + i]];
    }
    return value > 0 ? (uint32_t)value : 1;
}

/* For any size and tiles, on a scale of its own. */
uint32_t evaluation_of_board(const CoreBoard *board);

#endif

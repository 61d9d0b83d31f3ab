/* What a board is worth after a move, before its spawn. Higher is better, and always above 0,
 * which stands for a lost game. */
#ifndef SEARCH_EVALUATION_H
#define SEARCH_EVALUATION_H

#include "search/shapes.h"

/* The weights only compare boards. This is how far an ordinary one stands above a loss. */
enum { EVALUATION_ALIVE = 4096 };

/* The sum of the tuned weights, for each quad of each shape. */
typedef struct {
    int16_t worth[SHAPES][PACKED_QUADS];
} Evaluation;

void evaluation_build(Evaluation *evaluation);

/* Four boards at once cost far less than one at a time. */
void evaluation_of_four(const Evaluation *evaluation, const Packed boards[4], uint32_t values[4]);

/* For any size and tiles, on a scale of its own. */
uint32_t evaluation_of_board(const CoreBoard *board);

#endif

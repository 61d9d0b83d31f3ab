/* The trained networks that are built into the engine: which one a board gets, and how its values
 * are calibrated. `make tune` trains them.
 *
 * A block is a formation that strong human players use: the six largest tiles fill two rows of
 * three, or three rows of two, in a corner. It is played so differently that it has its own
 * network. */
#ifndef SEARCH_WEIGHTS_H
#define SEARCH_WEIGHTS_H

#include "core.h"

enum { WEIGHTS_POINTS = 7 };

typedef struct {
    const uint8_t *bytes; /* the compressed file */
    int rows, columns;    /* a tall board is transposed first */
    int least_four;       /* it serves games in which at least this percent of spawns are 4s */
    bool for_blocks;      /* it serves only boards that have a block of tiles from 128 up */
    /* The calibration curve. A network learns how long it lasts with no search, but a player who
     * searches lasts longer. These are the numbers of discounted moves that the default depth
     * really lasts where the search's value is 128 moves, 256 moves, and so on up to 896. */
    uint16_t observed[WEIGHTS_POINTS];
} Weights;

/* Returns the network for a board and a percent of 4s, or NULL if the board's size has none. */
const Weights *weights_for(const CoreBoard *board, int four);

/* Turns a value from the search into how long the default depth really lasts, both in millimoves. A
 * higher value never gives a lower result. */
uint32_t weights_calibrate(const Weights *weights, uint32_t value);

/* The least value of a search that weights_calibrate turns into at least this one. */
uint32_t weights_uncalibrate(const Weights *weights, uint32_t value);

#endif

/* The networks that `make tune` trained, and what their values come to in play. */
#ifndef SEARCH_WEIGHTS_H
#define SEARCH_WEIGHTS_H

#include "core.h"

enum { WEIGHTS_POINTS = 7 };

typedef struct {
    const uint8_t *bytes;
    int rows, columns; /* a tall board is transposed first */
    int least_four;    /* the lowest odds that it serves */
    bool for_blocks;   /* it serves only boards whose six largest tiles fill a block of 2 by 3 */
    /* A network learns how long it lasts with no search, and with one it lasts longer. This is how
     * many moves the default depth lasts where the search expects 128, 256 and so on. */
    uint16_t observed[WEIGHTS_POINTS];
} Weights;

/* NULL if boards of this size have no network. */
const Weights *weights_for(const CoreBoard *board, int four);

/* Turns a search's value into the player's. It keeps their order. */
uint32_t weights_calibrate(const Weights *weights, uint32_t value);

/* The least value of a search that weights_calibrate turns into at least this one. */
uint32_t weights_uncalibrate(const Weights *weights, uint32_t value);

#endif

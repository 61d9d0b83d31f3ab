/* An integer square root. It uses no floating point, so every compiler and processor gives the same
 * result. */
#ifndef BASE_SQUARE_ROOT_H
#define BASE_SQUARE_ROOT_H

#include <stdint.h>

/* Returns the square root, rounded up. `square` must be less than 2^62. */
static inline uint64_t square_root_up(uint64_t square) {
    /* Find, bit by bit, the largest number whose square is too small. The answer is the next. */
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << 30; bit; bit >>= 1)
        if ((root + bit) * (root + bit) < square) root += bit;
    return root + (square > 0);
}

#endif

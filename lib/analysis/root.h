/* Square roots in integers, which no compiler or processor rounds in a way of its own. */
#ifndef ANALYSIS_ROOT_H
#define ANALYSIS_ROOT_H

#include <stdint.h>

/* The least number whose square is not below `square`, which is below 2^62. */
static inline uint64_t root_above(uint64_t square) {
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << 30; bit; bit >>= 1)
        if ((root + bit) * (root + bit) < square) root += bit;
    return root + (square > 0);
}

#endif

/* The eight ways to turn or mirror a board, none of which changes the game. */
#ifndef SOLVE_SYMMETRY_H
#define SOLVE_SYMMETRY_H

#include "core.h"

/* A symmetry is a sum of these. The board is mirrored first, and then transposed. */
enum { MIRROR_COLUMNS = 1, MIRROR_ROWS = 2, TRANSPOSE = 4, SYMMETRIES = 8 };

/* Of a board's eight images, the one that stands for them all. It is never taller than wide. */
typedef struct {
    CoreBoard board;
    unsigned symmetries; /* a bit for each that gives this image; a symmetric board has several */
} Canonical;

Canonical symmetry_canonical(const CoreBoard *board);

/* The move on the image that matches this move on the board. */
static inline CoreDirection symmetry_move(int symmetry, CoreDirection move) {
    unsigned mirror = move < CORE_UP ? MIRROR_COLUMNS : MIRROR_ROWS;
    unsigned mirrored = move ^ (((unsigned)symmetry & mirror) != 0);
    return (CoreDirection)(symmetry & TRANSPOSE ? mirrored ^ CORE_UP : mirrored);
}

#endif

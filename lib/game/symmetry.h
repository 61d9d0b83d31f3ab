/* The symmetries of a board: the eight ways to rotate or mirror it. Each gives an image of the
 * board that plays just as the original does, with the directions renamed. Code that works on one
 * agreed image, the canonical one, therefore gives the same answer for all eight. */
#ifndef GAME_SYMMETRY_H
#define GAME_SYMMETRY_H

#include "core.h"

/* A symmetry is a number from 0 to 7, made of these flags. MIRROR_COLUMNS swaps left and right, and
 * MIRROR_ROWS swaps top and bottom. The board is mirrored first, and then transposed. */
enum { MIRROR_COLUMNS = 1, MIRROR_ROWS = 2, TRANSPOSE = 4, SYMMETRIES = 8 };

/* The canonical image of a board. It never has more rows than columns. */
typedef struct {
    CoreBoard board;
    unsigned symmetries; /* bit s is set if symmetry s gives this image; several may */
} Canonical;

Canonical symmetry_canonical(const CoreBoard *board);

/* Translates a move on the board into the same move on its image. Mirroring along the move's axis
 * flips bit 0 of the direction, and transposing flips bit 1. */
static inline CoreDirection symmetry_move(int symmetry, CoreDirection move) {
    unsigned mirror = move < CORE_UP ? MIRROR_COLUMNS : MIRROR_ROWS;
    unsigned mirrored = move ^ (((unsigned)symmetry & mirror) != 0);
    return (CoreDirection)(symmetry & TRANSPOSE ? mirrored ^ CORE_UP : mirrored);
}

#endif

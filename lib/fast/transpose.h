/* Converts between planes and ordinary words, by transposing 64 by 64 matrices of bits.
 *
 * Bit j of word w of a plane belongs to lane j * PLANE_WORDS + w. With that numbering, the 64 rows
 * of the transpose lie in memory as one word for each lane, in the order of the lanes. */
#ifndef FAST_TRANSPOSE_H
#define FAST_TRANSPOSE_H

#include "fast/boards.h"

typedef union {
    Plane rows[64];
    uint64_t lanes[PLANE_BITS];
} TransposedWords;

/* Transposes an 8 by 8 matrix whose entries are `size` bits wide: 8 for the bytes of a word, or
 * 1 for the bits of each byte. Both together transpose 64 by 64 bits. */
PLANE_INLINE void transpose_eight(Plane *rows, int size) {
    UNROLLED
    for (int level = 2; level >= 0; level--) {
        int apart = 1 << level, shift = size << level;
        Plane low_halves = plane_fill(UINT64_MAX / ((UINT64_C(1) << shift) + 1));
        UNROLLED
        for (int row = 0; row < 8; row++) {
            if (row & apart) continue;
            Plane change = (rows[row] >> shift ^ rows[row + apart]) & low_halves;
            rows[row] ^= change << shift;
            rows[row + apart] ^= change;
        }
    }
}

/* The low 8 * `bytes` bits of each lane's word, as planes. */
PLANE_INLINE void transpose_to_planes(Plane *planes, const Plane *words, int bytes) {
    Plane rows[8];
    for (int bit = 0; bit < 8; bit++) {
        UNROLLED
        for (int i = 0; i < 8; i++)
            rows[i] = words[8 * i + bit];
        transpose_eight(rows, 8);
        UNROLLED
        for (int byte = 0; byte < bytes; byte++)
            planes[8 * byte + bit] = rows[byte];
    }
    for (int byte = 0; byte < bytes; byte++) {
        UNROLLED
        for (int i = 0; i < 8; i++)
            rows[i] = planes[8 * byte + i];
        transpose_eight(rows, 1);
        UNROLLED
        for (int i = 0; i < 8; i++)
            planes[8 * byte + i] = rows[i];
    }
}

/* Each byte, from 0 to 35, becomes its base-36 digit. */
PLANE_INLINE Plane transpose_digits(Plane bytes) {
    const uint64_t each = UINT64_MAX / 0xFF;
#if PLANE_WORDS > 1
    typedef signed char Bytes __attribute__((vector_size(sizeof(Plane))));
    Plane past_nine = (Plane)((Bytes)bytes > 9);
#else
    Plane past_nine = ((bytes + (0x80 - 10) * each) >> 7 & each) * 0xFF;
#endif
    return bytes + '0' * each + (past_nine & ('a' - 10 - '0') * each);
}

/* Eight cells as eight digits in each lane's word, the first in the low byte. */
PLANE_INLINE void transpose_to_text(TransposedWords *words, BoardsCell *cells, int depth) {
    Plane bytes[BOARDS_MAX_DEPTH][8], rows[8];
    for (int bit = 0; bit < depth; bit++) {
        UNROLLED
        for (int i = 0; i < 8; i++)
            rows[i] = cells[i][bit];
        transpose_eight(rows, 8);
        UNROLLED
        for (int i = 0; i < 8; i++)
            bytes[bit][i] = rows[i];
    }
    for (int group = 0; group < 8; group++) {
        UNROLLED
        for (int i = 0; i < 8; i++)
            rows[i] = i < depth ? bytes[i][group] : plane_of(false);
        transpose_eight(rows, 1);
        UNROLLED
        for (int i = 0; i < 8; i++)
            words->rows[8 * group + i] = transpose_digits(rows[i]);
    }
}

#endif

/* Converts between planes and ordinary arrays, in which each lane has a record of bytes.
 *
 * Two transpositions do it. transpose_to_bytes turns the planes of one number into a byte for each
 * lane. That fixes the order of the lanes: lane b * sizeof(Plane) + i is bit b of byte i of a
 * plane. transpose_cells interleaves the bytes of several numbers, so that those of one lane lie
 * side by side. The two may be done in either order, so cells are interleaved while they are still
 * planes: a cell has five of those, but fills eight vectors of bytes. */
#ifndef SIMD_TRANSPOSE_H
#define SIMD_TRANSPOSE_H

#include "simd/boards.h"
#include "simd/kernel.h"

/* Vector instructions shuffle bytes cheaply only within 16 of them, which we call a part. */
enum { TRANSPOSE_PART = PLANE_WORDS > 1 ? 16 : 8 };

/* Planes are kept in memory with their first byte lowest. Only plain words can be big-endian. */
PLANE_INLINE Plane transpose_load(const void *from) {
    PlaneWords plane;
    memcpy(&plane, from, sizeof plane);
    if (PLANE_WORDS == 1) plane.words[0] = bytes_little_endian(plane.words[0]);
    return plane.plane;
}

/* ---- Bits to bytes ---- */

/* One of three rounds that transpose 8 by 8 matrices, whose entries are `size` bits wide. It
 * exchanges blocks of 2^level entries. Rows from `used` on are zero, which saves work. */
PLANE_INLINE void transpose_round(Plane *rows, int used, int size, int level) {
    int apart = 1 << level, shift = size << level;
    Plane low = plane_fill(UINT64_MAX / ((UINT64_C(1) << shift) + 1));
    UNROLLED
    for (int row = 0; row < used; row++) {
        if (row & apart) continue;
        Plane *a = &rows[row], *b = &rows[row + apart];
        if (row + apart >= used) {
            *b = *a >> shift & low;
            *a &= low;
            continue;
        }
#ifdef PLANE_TERNARY
        Plane old = *a;
        *a = plane_select(low, old, *b << shift);
        *b = plane_select(low, old >> shift, *b);
#else
        Plane change = (*a >> shift ^ *b) & low;
        *a ^= change << shift;
        *b ^= change;
#endif
    }
}

/* Makes a byte for each lane out of a number of 3 to 8 planes. */
PLANE_INLINE void transpose_to_bytes(Plane *bytes, const Plane *number, int width) {
    number_assign(bytes, width, number);
    transpose_round(bytes, width, 1, 0);
    transpose_round(bytes, (width + 1) / 2 * 2, 1, 1);
    transpose_round(bytes, (width + 3) / 4 * 4, 1, 2);
}

/* The reverse, which overwrites `bytes`. */
PLANE_INLINE void transpose_to_number(Plane *number, int width, Plane *bytes) {
    UNROLLED
    for (int level = 2; level >= 0; level--)
        transpose_round(bytes, 8, 1, level);
    number_assign(number, width, bytes);
}

/* ---- Interleaving bytes ---- */

#if PLANE_WORDS > 1
typedef uint64_t TransposePart __attribute__((vector_size(TRANSPOSE_PART)));
typedef int8_t PlaneBytes __attribute__((vector_size(sizeof(Plane))));

/* The indices with which SHUFFLE interleaves two vectors, from byte i of each part on. */
#define ZIP_2(i) (i), (i) + 8 * PLANE_WORDS, (i) + 1, (i) + 1 + 8 * PLANE_WORDS
#define ZIP_PART(i) ZIP_2(i), ZIP_2((i) + 2), ZIP_2((i) + 4), ZIP_2((i) + 6)
#if PLANE_WORDS == 2
#define ZIP(i) ZIP_PART(i)
#elif PLANE_WORDS == 4
#define ZIP(i) ZIP_PART(i), ZIP_PART((i) + 16)
#else
#define ZIP(i) ZIP_PART(i), ZIP_PART((i) + 16), ZIP_PART((i) + 32), ZIP_PART((i) + 48)
#endif

/* Interleaves the bytes of 8 or 16 rows, in each part. For 16 rows it is its own reverse. */
PLANE_INLINE void transpose_bytes(Plane *rows, int count) {
    UNROLLED
    for (int round = 0; round < 3 + count / 16; round++) {
        Plane zipped[TRANSPOSE_PART];
        UNROLLED
        for (int i = 0; i < count / 2; i++) {
            zipped[2 * i] = (Plane)SHUFFLE(PlaneBytes, rows[i], rows[i + count / 2], ZIP(0));
            zipped[2 * i + 1] = (Plane)SHUFFLE(PlaneBytes, rows[i], rows[i + count / 2], ZIP(8));
        }
        number_assign(rows, count, zipped);
    }
}
#else
typedef uint64_t TransposePart;

PLANE_INLINE void transpose_bytes(Plane *rows, int count) {
    UNROLLED
    for (int level = 0; 1 << level < count; level++)
        transpose_round(rows, 8, 8, level);
}
#endif

/* transpose_bytes on each plane of `count` cells. */
PLANE_INLINE void transpose_cells(BoardsCell *to, BoardsCell *from, int count, int depth) {
    for (int bit = 0; bit < depth; bit++) {
        Plane rows[TRANSPOSE_PART];
        UNROLLED_32
        for (int i = 0; i < count; i++)
            rows[i] = from[i][bit];
        transpose_bytes(rows, count);
        UNROLLED_32
        for (int i = 0; i < count; i++)
            to[i][bit] = rows[i];
    }
}

/* ---- Reading and writing ---- */

/* Each byte, which has `width` bits, becomes its base-36 digit. */
PLANE_INLINE Plane transpose_digits(Plane bytes, int width) {
#ifdef PLANE_LOOK_UP
    static const char hex[] = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
    if (width <= 4) return (Plane)PLANE_LOOK_UP(transpose_load(hex), bytes);
#endif
    (void)width;
    enum { GAP = 'a' - 10 - '0' };
#if PLANE_WORDS > 1
    Plane gaps = (Plane)((PlaneBytes)bytes > 9) & GAP * BYTES_ONES;
#else
    Plane gaps = ((bytes + (0x80 - 10) * BYTES_ONES) >> 7 & BYTES_ONES) * GAP;
#endif
    return bytes + '0' * BYTES_ONES + gaps;
}

/* Writes a number as one digit for each lane. The digits of each part go `stride` bytes apart. */
PLANE_INLINE void transpose_write_number(char *text, size_t stride, const Plane *number,
                                         int width) {
    Plane bytes[8];
    transpose_to_bytes(bytes, number, width);
    UNROLLED
    for (int i = 0; i < 8; i++) {
        union {
            Plane plane;
            TransposePart parts[sizeof(Plane) / TRANSPOSE_PART];
        } digits = {transpose_digits(bytes[i], width)};
        digits.plane = transpose_load(&digits);
        UNROLLED
        for (size_t part = 0; part < COUNT_OF(digits.parts); part++, text += stride)
            memcpy(text, &digits.parts[part], TRANSPOSE_PART);
    }
}

/* Reads a number from one byte for each lane. */
PLANE_INLINE void transpose_read_number(Plane *number, int width, const uint8_t *from) {
    Plane bytes[8];
    UNROLLED
    for (size_t i = 0; i < 8; i++)
        bytes[i] = transpose_load(from + i * sizeof(Plane));
    transpose_to_number(number, width, bytes);
}

/* Writes `count` cells as digits at the start of each lane's record of `size` bytes. Either `count`
 * is TRANSPOSE_PART, or both it and `size` are 8. */
PLANE_INLINE void transpose_write_cells(char *text, size_t size, BoardsCell *cells, int count,
                                        int depth) {
    BoardsCell mixed[TRANSPOSE_PART];
    transpose_cells(mixed, cells, count, depth);
    for (int row = 0; row < count; row++, text += size * TRANSPOSE_PART / (size_t)count)
        transpose_write_number(text, TRANSPOSE_PART * size, mixed[row], depth);
}

/* Reads a record of `size` bytes for each lane. `cells` has room for whole parts. */
PLANE_INLINE void transpose_read(BoardsCell *cells, int size, int depth, const uint8_t *records) {
    for (int at = 0; at < size; at += TRANSPOSE_PART) {
        _Alignas(Plane) uint8_t rows[TRANSPOSE_PART][PLANE_BITS];
        const uint8_t *from = records + at;
        for (size_t lane = 0; lane < PLANE_BITS; lane += TRANSPOSE_PART) {
            UNROLLED_32
            for (int row = 0; row < TRANSPOSE_PART; row++, from += size)
                memcpy(rows[row] + lane, from, TRANSPOSE_PART);
        }
        for (int row = 0; row < TRANSPOSE_PART; row++)
            transpose_read_number(cells[at + row], depth, rows[row]);
        transpose_cells(cells + at, cells + at, TRANSPOSE_PART, depth);
    }
}

#endif

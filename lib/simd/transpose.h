/* Converts between bit-sliced boards and ordinary arrays. A kernel keeps the same bit of every lane
 * together (a lane is one game). Commands and replies keep each lane's cells together, a byte for
 * each cell, in what is here called the lane's record.
 *
 * Going from planes to records takes two matrix transpositions:
 *
 *     planes           one bit of one cell, for every lane
 *       |
 *       |  bits: transpose_to_bytes
 *       v
 *     bytes            cell 0 of lanes 0, 1, 2 ...    cell 1 of lanes 0, 1, 2 ...
 *       |
 *       |  bytes: transpose_cells
 *       v
 *     records          cells 0, 1, 2 ... of lane 0    cells 0, 1, 2 ... of lane 1
 *
 * The first transposition only moves bits between bytes at the same offset in their vectors. The
 * second only moves whole bytes. So the two can be done in either order, and the code moves the
 * bytes first, while the cells are still planes. That is less work: a cell has five planes, but
 * fills eight vectors once it is a byte for each lane.
 *
 * Lanes are numbered in the order in which transpose_to_bytes delivers them, so that nothing has to
 * be sorted afterwards. Lane b * sizeof(Plane) + i is bit b of byte i of a plane. */
#ifndef SIMD_TRANSPOSE_H
#define SIMD_TRANSPOSE_H

#include "simd/boards.h"
#include "simd/kernel.h"

/* Vector instructions shuffle bytes cheaply only within each 16 bytes of a vector. Such a stretch
 * is here called a part. (Intel calls it a lane, but that word is taken.) In the portable kernel, a
 * part is the plane's one word. */
enum { TRANSPOSE_PART = PLANE_WORDS > 1 ? 16 : 8 };

/* Loads a plane so that the first byte in memory is its lowest. Only the portable kernel can run on
 * a big-endian machine, so only it may have to swap bytes. */
PLANE_INLINE Plane transpose_load(const void *from) {
    PlaneWords plane;
    memcpy(&plane, from, sizeof plane);
    if (PLANE_WORDS == 1) plane.words[0] = bytes_little_endian(plane.words[0]);
    return plane.plane;
}

/* ---- Bits to bytes ---- */

/* One round of the recursive transposition of an 8 by 8 matrix. A round cuts the matrix into blocks
 * of 2^level by 2^level entries. In every square of four blocks, it swaps two:
 *
 *     A B        A C
 *     C D   ->   B D
 *
 * The three rounds, in any order, transpose the matrix. An entry is `size` bits wide. So a matrix
 * row is a byte if `size` is 1, or a word if `size` is 8, and the vectors in `rows` hold many
 * matrices side by side. Rows from `used` on count as zero and are not read, which saves work. */
PLANE_INLINE void transpose_round(Plane *rows, int used, int size, int level) {
    int apart = 1 << level, shift = size << level;

    /* The mask of the blocks A and C. For single bits it repeats 0x55, 0x33 or 0x0F. */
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

/* Turns a number of 3 to 8 planes into a byte for each lane. The bytes fill eight vectors. */
PLANE_INLINE void transpose_to_bytes(Plane *bytes, const Plane *number, int width) {
    number_assign(bytes, width, number);
    transpose_round(bytes, width, 1, 0);
    transpose_round(bytes, (width + 1) / 2 * 2, 1, 1);
    transpose_round(bytes, (width + 3) / 4 * 4, 1, 2);
}

/* The reverse of transpose_to_bytes. It uses `bytes` as scratch space. */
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

/* ZIP(i) lists the indices with which SHUFFLE interleaves two vectors, a0 b0 a1 b1 and so on. It
 * takes eight bytes from each part of each vector, starting at byte i of the part. */
#define ZIP_2(i) (i), (i) + 8 * PLANE_WORDS, (i) + 1, (i) + 1 + 8 * PLANE_WORDS
#define ZIP_PART(i) ZIP_2(i), ZIP_2((i) + 2), ZIP_2((i) + 4), ZIP_2((i) + 6)
#if PLANE_WORDS == 2
#define ZIP(i) ZIP_PART(i)
#elif PLANE_WORDS == 4
#define ZIP(i) ZIP_PART(i), ZIP_PART((i) + 16)
#else
#define ZIP(i) ZIP_PART(i), ZIP_PART((i) + 16), ZIP_PART((i) + 32), ZIP_PART((i) + 48)
#endif

/* Transposes the bytes of 8 or 16 rows, separately in each part. Each round is a perfect shuffle,
 * which interleaves the first half of the rows with the second half.
 *
 * With 16 rows, four rounds leave column i in row i, so the function is its own inverse. With 8
 * rows, three rounds leave columns 2i and 2i + 1 in row i. */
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

/* Without vectors, the matrix is eight words of eight bytes. */
PLANE_INLINE void transpose_bytes(Plane *rows, int count) {
    UNROLLED
    for (int level = 0; 1 << level < count; level++)
        transpose_round(rows, 8, 8, level);
}
#endif

/* Applies transpose_bytes to `count` cells, one plane of each at a time. `to` may be `from`. */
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

/* Turns each byte, a number of at most `width` bits, into its base-36 digit. Without a table, that
 * means adding '0', and for a number above 9 also the gap in ASCII between '9' and 'a'. */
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

/* Writes a number as one digit for each lane. Each part's digits start `stride` bytes after those
 * of the part before, so a stride of TRANSPOSE_PART gives an unbroken string. */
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

/* Writes `count` cells as digits, at the start of each lane's record of `size` bytes. Either
 * `count` is TRANSPOSE_PART, or `count` and `size` are both 8.
 *
 * After transpose_cells, each part of mixed[row] holds cells that belong together: those of one
 * record, or of two records of 8. The next part belongs TRANSPOSE_PART lanes further on. */
PLANE_INLINE void transpose_write_cells(char *text, size_t size, BoardsCell *cells, int count,
                                        int depth) {
    BoardsCell mixed[TRANSPOSE_PART];
    transpose_cells(mixed, cells, count, depth);
    for (int row = 0; row < count; row++, text += size * TRANSPOSE_PART / (size_t)count)
        transpose_write_number(text, TRANSPOSE_PART * size, mixed[row], depth);
}

/* Reads a record of `size` bytes for each lane into `cells`. It takes TRANSPOSE_PART cells at a
 * time, so `cells` needs room for `size` rounded up to a multiple of that. */
PLANE_INLINE void transpose_read(BoardsCell *cells, int size, int depth, const uint8_t *records) {
    for (int at = 0; at < size; at += TRANSPOSE_PART) {
        /* Deal the records out to the rows in turn, as transpose_write_cells has them. */
        _Alignas(Plane) uint8_t rows[TRANSPOSE_PART][PLANE_BITS];
        const uint8_t *from = records + at;
        for (size_t lane = 0; lane < PLANE_BITS; lane += TRANSPOSE_PART) {
            UNROLLED_32
            for (int row = 0; row < TRANSPOSE_PART; row++, from += size)
                memcpy(rows[row] + lane, from, TRANSPOSE_PART);
        }

        /* Then undo the two transpositions. */
        for (int row = 0; row < TRANSPOSE_PART; row++)
            transpose_read_number(cells[at + row], depth, rows[row]);
        transpose_cells(cells + at, cells + at, TRANSPOSE_PART, depth);
    }
}

#endif

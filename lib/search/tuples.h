/* The network's input: which weights a board selects.
 *
 * An n-tuple network looks at a few fixed groups of cells, called tuples. The tiles in a tuple form
 * an index into a table of weights. There are four shapes of six cells here, and each is laid on
 * the board in all eight symmetries, which makes 32 tuples. H marks the four cells of a tuple's
 * head, and t the two of its tail:
 *
 *     H H H H    . . . .    H H . .    . H H .
 *     t t . .    H H H H    H H . .    . H H .
 *     . . . .    t t . .    t t . .    . t t .
 *
 * A full table for six cells would have 16^6 weights, most of them never used. So each tuple
 * selects three weights from smaller tables, from the general to the particular:
 *
 * 1. The weight of its outline, which is its six cells with all large tiles (128 and up) made
 *    alike. What is learnt beside one arrangement of large tiles thus serves beside any other.
 * 2. The weight of its head. The head's index also tells whether each tail cell holds 256 or more.
 * 3. A weight for all six cells, if the head is a common one. Such a head has a bucket: a table of
 *    64 slots, one for each tail.
 *
 * A cell is a four-bit exponent, and the indexes are made of these bits:
 *
 *     head:  | shape: 3 | top bit of each tail cell: 2 | the four head cells: 16 |
 *     slot:  | low three bits of each tail cell: 6 |
 */
#ifndef SEARCH_TUPLES_H
#define SEARCH_TUPLES_H

#include "base/compiler.h"
#include "search/packed.h"
#include "simd/kernel.h"

enum {
    SHAPES = 4,
    TUPLES = 8 * SHAPES,
    /* A board that is not square has a second set of shapes, for its transposed symmetries. */
    HEADS = 2 * SHAPES << 18,
    OUTLINES = 2 * SHAPES << 12, /* the number of buckets that hold the outlines' weights */
    BUCKET_SIZE = 64,

    FIRST_LARGE = 7,                                       /* 128 and up are large tiles */
    LARGE_SETS = 1 << (PACKED_MAX_TILE + 1 - FIRST_LARGE), /* the possible sets of large tiles */
};

/* Tables that rename the large tiles by their rank on the board, so that what is learnt at one
 * stage of the game serves at all the others. Every gap in the run of large tiles is closed except
 * the lowest, which is kept one tile wide because merging will stop there. For example,
 *
 *     128 256 2048 16384   and   128 256 1024 4096   both become   128 256 1024 2048
 *
 * Both tables are indexed by one byte of a packed board, which is two cells. */
typedef struct {
    uint16_t large_tiles[256];        /* the set of large tiles in the two cells */
    uint8_t renamed[LARGE_SETS][256]; /* the two cells renamed, on a board with that set */
} Ranks;

/* The head and slot indexes of a board's 32 tuples. */
typedef struct {
    uint32_t heads[TUPLES], slots[TUPLES];
} Tuples;

/* With `whole_gap`, the lowest gap keeps its size. Otherwise it shrinks to one missing tile. */
void ranks_build(Ranks *ranks, bool whole_gap);

/* Returns the board with its large tiles renamed by rank. */
static inline Packed ranks_rename(const Ranks *ranks, Packed board) {
    unsigned set = 0;
    Packed renamed = 0;
    UNROLLED
    for (int shift = 0; shift < 64; shift += 8)
        set |= ranks->large_tiles[board >> shift & 0xFF];
    UNROLLED
    for (int shift = 0; shift < 64; shift += 8)
        renamed |= (Packed)ranks->renamed[set][board >> shift & 0xFF] << shift;
    return renamed;
}

/* A vector of eight rows of 16 bits, which lets the eight symmetries (views) of a board be handled
 * at once. The compiler uses only the vector instructions that every processor of the architecture
 * has, or else plain integers. */
typedef uint16_t Views __attribute__((vector_size(16)));

/* Returns the four rows of `first`, followed by the four of `second`. */
static inline Views views_of(Packed first, Packed second) {
    typedef uint64_t Halves __attribute__((vector_size(16)));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    first = packed_flip(first, 0), second = packed_flip(second, 0);
#endif
    return (Views)(Halves){first, second};
}

/* Reverses the cells of each row, and shifts them back past the cells that the board lacks. */
static inline Views views_mirror(Views rows, int spare_cells) {
    rows = rows << 8 | rows >> 8;
    return ((rows & 0x0F0F) << 4 | (rows >> 4 & 0x0F0F)) >> 4 * spare_cells;
}

/* These interleave the low or the high halves of two vectors, in runs of one, two or four elements.
 * For example, LOW_TWOS(a, b) is a0 a1 b0 b1 a2 a3 b2 b3. */
#define LOW_ONES(a, b) SHUFFLE(Views, a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define HIGH_ONES(a, b) SHUFFLE(Views, a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define LOW_TWOS(a, b) SHUFFLE(Views, a, b, 0, 1, 8, 9, 2, 3, 10, 11)
#define HIGH_TWOS(a, b) SHUFFLE(Views, a, b, 4, 5, 12, 13, 6, 7, 14, 15)
#define LOW_FOURS(a, b) SHUFFLE(Views, a, b, 0, 1, 2, 3, 8, 9, 10, 11)
#define HIGH_FOURS(a, b) SHUFFLE(Views, a, b, 4, 5, 6, 7, 12, 13, 14, 15)

/* Stores eight 32-bit numbers, given their low and their high 16 bits. */
static inline void views_widen(Views low, Views high, uint32_t wide[8]) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    Views halves[2] = {LOW_ONES(high, low), HIGH_ONES(high, low)};
#else
    Views halves[2] = {LOW_ONES(low, high), HIGH_ONES(low, high)};
#endif
    memcpy(wide, &halves[0], sizeof *halves);
    memcpy(wide + 4, &halves[1], sizeof *halves);
}

/* Finds the indexes of all 32 tuples. The board's large tiles must have been renamed already.
 *
 * The plan is to turn the board and leave the shapes where they are. No shape reaches the fourth
 * row, so three vectors are enough: the top, second and third rows of all eight views. A few shifts
 * and masks then cut one shape out of all the views at once. */
static inline void tuples_find(const PackedRules *rules, Packed board, Tuples *tuples) {
    /* Step 1. Take the rows of the board and of its transpose, both top down and bottom up. */
    Packed transposed = packed_transpose(board);
    Views upright = views_of(board, transposed);
    Views flipped =
        views_of(board << 16 * rules->spare_rows, transposed << 16 * rules->spare_columns);
    flipped = SHUFFLE(Views, flipped, flipped, 3, 2, 1, 0, 7, 6, 5, 4);

    /* Step 2. Pair each row with its upside-down counterpart, and mirror them all. The four vectors
     * then hold every row of every view. */
    Views rows = LOW_ONES(upright, flipped), columns = HIGH_ONES(upright, flipped);
    Views mirrored_rows = views_mirror(rows, rules->spare_columns);
    Views mirrored_columns = views_mirror(columns, rules->spare_rows);

    /* Step 3. Regroup them by row. In each of the three vectors, elements 0 to 3 belong to the
     * board upright, upside down, mirrored, and both. Elements 4 to 7 are the same for its
     * transpose. */
    Views top = LOW_FOURS(LOW_TWOS(rows, mirrored_rows), LOW_TWOS(columns, mirrored_columns));
    Views second = HIGH_FOURS(LOW_TWOS(rows, mirrored_rows), LOW_TWOS(columns, mirrored_columns));
    Views third = LOW_FOURS(HIGH_TWOS(rows, mirrored_rows), HIGH_TWOS(columns, mirrored_columns));

    /* Step 4. Cut out each shape's head and tail, as in the picture at the top of this file. Only
     * the low eight bits of a tail count. */
    const Views heads[SHAPES] = {top, second, (top & 0xFF) | second << 8,
                                 (top >> 4 & 0xFF) | (second >> 4) << 8};
    const Views tails[SHAPES] = {second, third, third, third >> 4};

    /* Step 5. Build the indexes. `high` is the part of a head's index above its 16 bits of cells.
     * If the board is not square, the transposed views use the second set of shapes. */
    uint16_t set = rules->spare_rows == rules->spare_columns ? 0 : 4 * SHAPES;
    Views shapes = {0, 0, 0, 0, set, set, set, set};
    UNROLLED
    for (int shape = 0; shape < SHAPES; shape++, shapes += 4) {
        Views tail = tails[shape], slots = (tail & 7) | (tail >> 1 & 0x38);
        Views high = shapes | (tail >> 3 & 1) | (tail >> 6 & 2);
        views_widen(heads[shape], high, &tuples->heads[8 * shape]);
        views_widen(slots, (Views){0}, &tuples->slots[8 * shape]);
    }
}

/* Returns the bucket of outline weights for a head. Its number is the shape, followed by the four
 * head cells in three bits each, with every exponent above 7 lowered to 7. */
static inline uint32_t outline_bucket(uint32_t head) {
    uint32_t high = head & 0x8888, cells = (head | (high - (high >> 3))) & 0x7777;
    cells = (cells & 0x0707) | (cells >> 1 & 0x3838);
    return head >> 18 << 12 | (cells & 0x3F) | (cells >> 2 & 0xFC0);
}

/* Returns a tail's slot in the outline's bucket. A tail cell of 256 or more counts as 128. */
static inline uint32_t outline_slot(uint32_t head, uint32_t slot) {
    return slot | (head >> 16 & 1) * 7 | (head >> 17 & 1) * 0x38;
}

#endif

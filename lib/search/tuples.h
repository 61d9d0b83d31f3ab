/* What the network sees of a board: the tiles under four shapes of six cells, each laid on the
 * board in its eight symmetries. H marks a tuple's head, and t its tail.
 *
 *     H H H H    . . . .    H H . .    . H H .
 *     t t . .    H H H H    H H . .    . H H .
 *     . . . .    t t . .    t t . .    . t t .
 *
 * A tuple selects three weights. Its outline, in which all large tiles look alike, has one, so that
 * what is learnt beside one formation serves beside any other. Its head, with whether each cell of
 * the tail holds 256 or more, has another. A common head also has a block, with a slot for each
 * tail. */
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
    OUTLINES = 2 * SHAPES << 12, /* blocks of them */
    BLOCK_SIZE = 64,

    FIRST_LARGE = 7, /* 128 and up are large tiles */
    LARGE_SETS = 1 << (PACKED_MAX_TILE + 1 - FIRST_LARGE),
};

/* Large tiles are renamed by their rank on the board, so that what is learnt at one stage of the
 * game serves at all the others. The lowest gap is kept, since that is where merging will stop. */
typedef struct {
    uint16_t large_tiles[256];        /* the set of large tiles in two cells */
    uint8_t renamed[LARGE_SETS][256]; /* two cells, on a board with that set */
} Ranks;

typedef struct {
    uint32_t heads[TUPLES], slots[TUPLES];
} Tuples;

/* The lowest gap keeps its size if `whole_gap` is set, and otherwise shrinks to one missing tile.
 */
void ranks_build(Ranks *ranks, bool whole_gap);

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

/* One row of a board in each of its symmetries. The compiler makes this whatever vectors every
 * processor of the architecture has, or plain integers. */
typedef uint16_t Views __attribute__((vector_size(16)));

/* The rows of two boards. */
static inline Views views_of(Packed first, Packed second) {
    typedef uint64_t Halves __attribute__((vector_size(16)));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    first = packed_flip(first, 0), second = packed_flip(second, 0);
#endif
    return (Views)(Halves){first, second};
}

static inline Views views_mirror(Views rows, int spare_cells) {
    rows = rows << 8 | rows >> 8;
    return ((rows & 0x0F0F) << 4 | (rows >> 4 & 0x0F0F)) >> 4 * spare_cells;
}

/* These take turns between two vectors, by one, two or four elements, from their low or high half.
 */
#define LOW_ONES(a, b) SHUFFLE(Views, a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define HIGH_ONES(a, b) SHUFFLE(Views, a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define LOW_TWOS(a, b) SHUFFLE(Views, a, b, 0, 1, 8, 9, 2, 3, 10, 11)
#define HIGH_TWOS(a, b) SHUFFLE(Views, a, b, 4, 5, 12, 13, 6, 7, 14, 15)
#define LOW_FOURS(a, b) SHUFFLE(Views, a, b, 0, 1, 2, 3, 8, 9, 10, 11)
#define HIGH_FOURS(a, b) SHUFFLE(Views, a, b, 4, 5, 6, 7, 12, 13, 14, 15)

static inline void views_widen(Views low, Views high, uint32_t wide[8]) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    Views halves[2] = {LOW_ONES(high, low), HIGH_ONES(high, low)};
#else
    Views halves[2] = {LOW_ONES(low, high), HIGH_ONES(low, high)};
#endif
    memcpy(wide, &halves[0], sizeof *halves);
    memcpy(wide + 4, &halves[1], sizeof *halves);
}

/* The board's large tiles have been renamed. */
static inline void tuples_find(const PackedRules *rules, Packed board, Tuples *tuples) {
    Packed transposed = packed_transpose(board);
    Views upright = views_of(board, transposed);
    Views flipped =
        views_of(board << 16 * rules->spare_rows, transposed << 16 * rules->spare_columns);
    flipped = SHUFFLE(Views, flipped, flipped, 3, 2, 1, 0, 7, 6, 5, 4);
    Views rows = LOW_ONES(upright, flipped), columns = HIGH_ONES(upright, flipped);
    Views mirrored_rows = views_mirror(rows, rules->spare_columns);
    Views mirrored_columns = views_mirror(columns, rules->spare_rows);
    Views top = LOW_FOURS(LOW_TWOS(rows, mirrored_rows), LOW_TWOS(columns, mirrored_columns));
    Views second = HIGH_FOURS(LOW_TWOS(rows, mirrored_rows), LOW_TWOS(columns, mirrored_columns));
    Views third = LOW_FOURS(HIGH_TWOS(rows, mirrored_rows), HIGH_TWOS(columns, mirrored_columns));

    const Views heads[SHAPES] = {top, second, (top & 0xFF) | second << 8,
                                 (top >> 4 & 0xFF) | (second >> 4) << 8};
    const Views tails[SHAPES] = {second, third, third, third >> 4};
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

/* The block of a head's outline. */
static inline uint32_t outline_block(uint32_t head) {
    uint32_t high = head & 0x8888, cells = (head | (high - (high >> 3))) & 0x7777;
    cells = (cells & 0x0707) | (cells >> 1 & 0x3838);
    return head >> 18 << 12 | (cells & 0x3F) | (cells >> 2 & 0xFC0);
}

static inline uint32_t outline_slot(uint32_t head, uint32_t slot) {
    return slot | (head >> 16 & 1) * 7 | (head >> 17 & 1) * 0x38;
}

#endif

/* A bitboard: a board of up to 4x4 in one 64-bit word. The search and the trainer both play on
 * these. Each cell is four bits that hold its tile's exponent, or 0 if it is empty. The cells start
 * at these bits:
 *
 *      0  4  8 12
 *     16 20 24 28
 *     32 36 40 44
 *     48 52 56 60
 *
 * A smaller board lies in the top left corner, and the cells outside it stay empty. A set of cells
 * is written as a board with a 2 (exponent 1) in each of them. */
#ifndef SEARCH_PACKED_H
#define SEARCH_PACKED_H

#include "core.h"

typedef uint64_t Packed;

enum { PACKED_SIDE = 4, PACKED_ROWS = 1 << 16, PACKED_MAX_TILE = 15 };

/* The tables for moving on boards of one size. Four bits hold no tile above 32768, so two of those
 * merge into another 32768. */
typedef struct {
    int spare_rows, spare_columns;                  /* how much smaller than 4x4 the board is */
    Packed cells;                                   /* a 2 in each cell of the board */
    uint16_t left[PACKED_ROWS], right[PACKED_ROWS]; /* each possible row after a slide */
} PackedRules;

void packed_build_rules(PackedRules *rules, int rows, int columns);

/* Adds up the tiles of a board of at most 16 cells. */
uint64_t packed_tile_sum(const CoreBoard *board);

typedef enum {
    PACKING_FAITHFUL,  /* the network sees the board as it is */
    PACKING_DISTORTED, /* the tiles keep their order, but some seem closer to merging */
    PACKING_FAILED,    /* there are too many different tiles */
} Packing;

/* Packs a board whose sides are at most 4. If a tile is above 32768, large tiles are scaled down
 * until all fit. Returns how well the packed board stands for the real one. */
Packing packed_from_board(const CoreBoard *board, Packed *packed);

/* Swaps the bits in `mask` with those `distance` above them. */
static inline Packed packed_swap(Packed board, Packed mask, int distance) {
    Packed changed = (board ^ board >> distance) & mask;
    return board ^ changed ^ changed << distance;
}

static inline Packed packed_transpose(Packed board) {
    return packed_swap(packed_swap(board, 0x0000F0F00000F0F0, 12), 0x00000000FF00FF00, 24);
}

/* Swaps left and right. */
static inline Packed packed_mirror(Packed board, int spare_columns) {
    board = packed_swap(packed_swap(board, 0x0F0F0F0F0F0F0F0F, 4), 0x00FF00FF00FF00FF, 8);
    return board >> 4 * spare_columns;
}

/* Swaps top and bottom. */
static inline Packed packed_flip(Packed board, int spare_rows) {
    return packed_swap(board << 32 | board >> 32, 0x0000FFFF0000FFFF, 16) >> 16 * spare_rows;
}

/* Returns the set of empty cells. */
static inline Packed packed_empty_cells(const PackedRules *rules, Packed board) {
    board |= board >> 2;
    return ~(board | board >> 1) & rules->cells;
}

/* Counts the cells of a set, which must have fewer than 16. The multiplication adds them all up in
 * the top four bits. */
static inline int packed_count(Packed twos) { return (int)(twos * 0x1111111111111111 >> 60); }

/* Slides all four rows by looking them up in `slid`, which is the table for left or for right. */
static inline Packed packed_slide(const uint16_t *slid, Packed board) {
    return slid[board & 0xFFFF] | (Packed)slid[board >> 16 & 0xFFFF] << 16 |
           (Packed)slid[board >> 32 & 0xFFFF] << 32 | (Packed)slid[board >> 48] << 48;
}

/* Makes all four moves, in the order LRUD. A move that is not legal gives the board unchanged. On a
 * smaller board, a slide to the right or down overshoots into the spare cells, and is shifted
 * back. */
static inline void packed_slide_all(const PackedRules *rules, Packed board,
                                    Packed after[CORE_DIRECTIONS]) {
    Packed transposed = packed_transpose(board);
    after[CORE_LEFT] = packed_slide(rules->left, board);
    after[CORE_RIGHT] = packed_slide(rules->right, board) >> 4 * rules->spare_columns;
    after[CORE_UP] = packed_transpose(packed_slide(rules->left, transposed));
    after[CORE_DOWN] =
        packed_transpose(packed_slide(rules->right, transposed) >> 4 * rules->spare_rows);
}

#endif

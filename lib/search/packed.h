/* A 4x4 board in one word, four bits a cell, with the top left cell lowest. */
#ifndef SEARCH_PACKED_H
#define SEARCH_PACKED_H

#include "core.h"

typedef uint64_t Packed;

/* Four cells of a packed board, the first one lowest. */
typedef uint16_t Quad;

enum { PACKED_QUADS = 1 << 16, PACKED_MAX_TILE = 15 };

/* What each row becomes. Two of the largest tile merge into one of the same. */
typedef struct {
    Quad left[PACKED_QUADS], right[PACKED_QUADS];
} PackedSlides;

void packed_build_slides(PackedSlides *slides);

/* Tiles above 16384 are scaled down, keeping their order. False if the board is not 4x4, or has
 * too many different tiles for that. */
bool packed_from_board(const CoreBoard *board, Packed *packed);

static inline Quad packed_row(Packed board, int row) { return (Quad)(board >> 16 * row); }

static inline Packed packed_with_row(Packed board, int row, Quad cells) {
    return (board & ~((Packed)0xFFFF << 16 * row)) | (Packed)cells << 16 * row;
}

/* Swaps the bits in `mask` with those `distance` above them. */
static inline Packed packed_swap(Packed board, Packed mask, int distance) {
    Packed changed = (board ^ board >> distance) & mask;
    return board ^ changed ^ changed << distance;
}

static inline Packed packed_transpose(Packed board) {
    return packed_swap(packed_swap(board, 0x0000F0F00000F0F0, 12), 0x00000000FF00FF00, 24);
}

/* Reverses each row. */
static inline Packed packed_mirror(Packed board) {
    return packed_swap(packed_swap(board, 0x0F0F0F0F0F0F0F0F, 4), 0x00FF00FF00FF00FF, 8);
}

/* A 2 in each empty cell. */
static inline Packed packed_empty_cells(Packed board) {
    board |= board >> 2;
    return ~(board | board >> 1) & 0x1111111111111111;
}

/* The number of tiles on a board of fewer than sixteen 2s. */
static inline int packed_count(Packed twos) { return (int)(twos * 0x1111111111111111 >> 60); }

/* The index of the one cell that holds a 2. */
static inline int packed_cell_of(Packed two) { return (int)(two * 0x0123456789ABCDEF >> 60); }

static inline Packed packed_slide(const Quad *slid, Packed board) {
    return slid[packed_row(board, 0)] | (Packed)slid[packed_row(board, 1)] << 16 |
           (Packed)slid[packed_row(board, 2)] << 32 | (Packed)slid[packed_row(board, 3)] << 48;
}

/* Lists the boards after the legal moves, in the order of their directions, and returns how many.
 * Those after up and down are left transposed, which changes no value. */
static inline int packed_moves(const PackedSlides *slides, Packed board,
                               Packed after[CORE_DIRECTIONS]) {
    Packed transposed = packed_transpose(board);
    int count = 0;
    after[count] = packed_slide(slides->left, board);
    count += after[count] != board;
    after[count] = packed_slide(slides->right, board);
    count += after[count] != board;
    after[count] = packed_slide(slides->left, transposed);
    count += after[count] != transposed;
    after[count] = packed_slide(slides->right, transposed);
    return count + (after[count] != transposed);
}

#endif

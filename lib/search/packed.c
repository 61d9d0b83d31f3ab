/* The table of slides, and the fitting of any tiles into four bits. */
#include "search/packed.h"

enum {
    SIDE = 4,
    ROOMY_TILE = PACKED_MAX_TILE - 1, /* the largest that still has room to merge */
    LOWEST_GAP = 5,                   /* a search soon makes the tiles below this one */
};

void packed_build_slides(PackedSlides *slides) {
    for (Packed row = 0; row < PACKED_QUADS; row++) {
        CoreTile line[SIDE];
        uint8_t to[SIDE];
        for (int i = 0; i < SIDE; i++)
            line[i] = row >> 4 * i & 15;
        core_slide_line(line, SIDE, to);
        Packed slid = 0;
        for (int i = 0; i < SIDE; i++)
            slid |= (Packed)(line[i] < PACKED_MAX_TILE ? line[i] : PACKED_MAX_TILE) << 4 * i;
        slides->left[row] = (Quad)slid;
        slides->right[packed_mirror(row)] = (Quad)packed_mirror(slid);
    }
}

/* The highest tile under the largest that is missing, with `width` - 1 more below it; or 0. */
static int highest_gap(const CoreBoard *board, int width) {
    uint64_t present = 0;
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        present |= core_value(board->cells[cell]);
    for (int tile = core_max_tile(board) - 1; tile >= LOWEST_GAP; tile--)
        if ((present >> (tile + 1 - width) & ((1U << width) - 1)) == 0) return tile;
    return 0;
}

/* Halves the tiles above a gap. A wide gap goes first, as what is left of it still keeps the
 * tiles on its two sides from merging. */
static bool narrow_a_gap(CoreBoard *board) {
    int gap = highest_gap(board, 2);
    if (gap == 0) gap = highest_gap(board, 1);
    if (gap == 0) return false;
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        if (board->cells[cell] > gap) board->cells[cell]--;
    return true;
}

bool packed_from_board(const CoreBoard *board, Packed *packed) {
    if (board->rows != SIDE || board->columns != SIDE) return false;
    CoreBoard scaled = *board;
    CoreTile max = core_max_tile(board);
    while (max > ROOMY_TILE && narrow_a_gap(&scaled))
        max--;
    if (max > PACKED_MAX_TILE) return false;
    *packed = 0;
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        *packed |= (Packed)scaled.cells[cell] << 4 * cell;
    return true;
}

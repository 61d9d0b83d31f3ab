/* The table of slides, and the fitting of any tiles into four bits. */
#include "search/packed.h"

enum {
    LOWEST_GAP = 5,          /* a search soon makes the tiles below this one */
    ROOMY_SUM = 65536 - 128, /* below this sum of tiles, no search can make a 65536 */
};

void packed_build_rules(PackedRules *rules, int rows, int columns) {
    rules->spare_rows = PACKED_SIDE - rows;
    rules->spare_columns = PACKED_SIDE - columns;
    rules->cells = (0x1111U >> 4 * rules->spare_columns) * UINT64_C(0x0001000100010001) >>
                   16 * rules->spare_rows;
    for (Packed row = 0; row < PACKED_ROWS; row++) {
        CoreTile line[PACKED_SIDE];
        uint8_t to[PACKED_SIDE];
        for (int i = 0; i < PACKED_SIDE; i++)
            line[i] = row >> 4 * i & 15;
        core_slide_line(line, PACKED_SIDE, to);
        Packed slid = 0;
        for (int i = 0; i < PACKED_SIDE; i++)
            slid |= (Packed)(line[i] < PACKED_MAX_TILE ? line[i] : PACKED_MAX_TILE) << 4 * i;
        rules->left[row] = (uint16_t)slid;
        rules->right[packed_mirror(row, 0)] = (uint16_t)packed_mirror(slid, 0);
    }
}

/* The highest tile under the largest that is missing, with `width` - 1 more below it; or 0. */
static int highest_gap(const CoreBoard *board, int width) {
    uint64_t present = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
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
    for (int cell = 0; cell < core_cell_count(board); cell++)
        if (board->cells[cell] > gap) board->cells[cell]--;
    return true;
}

uint64_t packed_tile_sum(const CoreBoard *board) {
    uint64_t sum = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        sum += core_value(board->cells[cell]);
    return sum;
}

bool packed_from_board(const CoreBoard *board, Packed *packed) {
    CoreBoard scaled = *board;
    while (packed_tile_sum(&scaled) >= ROOMY_SUM && narrow_a_gap(&scaled))
        continue;
    if (core_max_tile(&scaled) > PACKED_MAX_TILE) return false;
    *packed = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++)
            *packed |= (Packed)scaled.cells[row * board->columns + column]
                       << (16 * row + 4 * column);
    return true;
}

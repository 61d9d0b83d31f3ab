/* Builds the tables of slides, and scales down tiles that do not fit in four bits. */
#include "search/packed.h"

#include "search/tuples.h"

enum { LOWEST_GAP = 5 }; /* a missing tile below 32 is no gap, as a search soon makes it */

/* Computes one entry of the table `left` from earlier ones. Once a row's first tile is settled, the
 * rest slides as a shorter row does. A shorter row is a smaller number, so it is in the table. */
static uint16_t slide_left(const uint16_t *left, unsigned row) {
    unsigned first = row & 15, second = row >> 4 & 15;
    if (row < 16) return (uint16_t)row;
    if (first == 0) return left[row >> 4];
    if (second == 0) return left[first | row >> 8 << 4];
    if (first != second) return (uint16_t)(first | (unsigned)left[row >> 4] << 4);
    return (uint16_t)((first + (first < PACKED_MAX_TILE)) | (unsigned)left[row >> 8] << 4);
}

void packed_build_rules(PackedRules *rules, int rows, int columns) {
    rules->spare_rows = PACKED_SIDE - rows;
    rules->spare_columns = PACKED_SIDE - columns;
    rules->cells = (0x1111U >> 4 * rules->spare_columns) * UINT64_C(0x0001000100010001) >>
                   16 * rules->spare_rows;
    for (unsigned row = 0; row < PACKED_ROWS; row++) {
        rules->left[row] = slide_left(rules->left, row);
        rules->right[packed_mirror(row, 0)] = (uint16_t)packed_mirror(rules->left[row], 0);
    }
}

/* Returns the highest exponent below `largest` that has no bit in `present`, or 0 if there is none
 * from LOWEST_GAP up. */
static int highest_gap(uint64_t present, int largest) {
    for (int tile = largest - 1; tile >= LOWEST_GAP; tile--)
        if (!(present >> tile & 1)) return tile;
    return 0;
}

/* Finds the highest tile that is missing from the board, and halves every tile above it.
 *
 * Of the large tiles, the network sees only their order and their lowest gap (see tuples.h). So it
 * sees no difference as long as another large tile is missing below the gap that was closed. */
static Packing narrow_a_gap(CoreBoard *board) {
    uint64_t present = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        present |= core_value(board->cells[cell]);
    int gap = highest_gap(present, core_max_tile(board)), below = highest_gap(present, gap);
    if (gap == 0) return PACKING_FAILED;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        if (board->cells[cell] > gap) board->cells[cell]--;
    return below >= FIRST_LARGE ? PACKING_FAITHFUL : PACKING_DISTORTED;
}

uint64_t packed_tile_sum(const CoreBoard *board) {
    uint64_t sum = 0;
    for (int cell = 0; cell < PACKED_SIDE * PACKED_SIDE; cell++)
        sum += UINT64_C(1) << board->cells[cell] & ~UINT64_C(1);
    return sum;
}

Packing packed_from_board(const CoreBoard *board, Packed *packed) {
    CoreTile all = 0;
    *packed = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            CoreTile tile = board->cells[row * board->columns + column];
            *packed |= (Packed)tile << (16 * row + 4 * column);
            all |= tile;
        }
    if (all <= PACKED_MAX_TILE) return PACKING_FAITHFUL;

    /* Some tile is too large. Close one gap, try again, and report the worse of the outcomes. */
    CoreBoard scaled = *board;
    Packing first = narrow_a_gap(&scaled);
    Packing rest = first == PACKING_FAILED ? first : packed_from_board(&scaled, packed);
    return first > rest ? first : rest;
}

#include "game/symmetry.h"

/* An image of a board, without a copy of its cells. `first` is the index in the board of the
 * image's top left cell. Adding `across` moves one cell right in the image, and adding `down` moves
 * one cell down. */
typedef struct {
    int first, across, down;
} View;

static View view_of(const CoreBoard *board, int symmetry) {
    int across = symmetry & MIRROR_COLUMNS ? -1 : 1;
    int down = symmetry & MIRROR_ROWS ? -board->columns : board->columns;
    int first =
        (across < 0 ? board->columns - 1 : 0) + (down < 0 ? (board->rows - 1) * board->columns : 0);
    return symmetry & TRANSPOSE ? (View){first, down, across} : (View){first, across, down};
}

static CoreTile tile_at(const CoreBoard *board, View view, int row, int column) {
    return board->cells[view.first + row * view.down + column * view.across];
}

/* Compares two images cell by cell, in reading order. The result's sign is as for strcmp. */
static int compare(const CoreBoard *board, View a, View b, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            int order = tile_at(board, a, row, column) - tile_at(board, b, row, column);
            if (order != 0) return order;
        }
    return 0;
}

/* The canonical image is the greatest in reading order, so it has large tiles first. Large tiles
 * seldom move, so the same symmetry usually wins from one move to the next. A cache that is keyed
 * by the canonical image therefore stays useful during a game. */
Canonical symmetry_canonical(const CoreBoard *board) {
    bool tall = board->rows > board->columns, wide = board->rows < board->columns;
    uint8_t rows = tall ? board->columns : board->rows;
    uint8_t columns = tall ? board->rows : board->columns;
    Canonical canonical = {.board = {.rows = rows, .columns = columns}};
    View best = {0};
    for (int symmetry = tall ? TRANSPOSE : 0; symmetry < (wide ? TRANSPOSE : SYMMETRIES);
         symmetry++) {
        View view = view_of(board, symmetry);
        int order = canonical.symmetries ? compare(board, view, best, rows, columns) : 1;
        if (order > 0) best = view, canonical.symmetries = 0;
        if (order >= 0) canonical.symmetries |= 1U << symmetry;
    }
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            canonical.board.cells[row * columns + column] = tile_at(board, best, row, column);
    return canonical;
}

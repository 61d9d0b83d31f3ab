/* Reduces a board and a question to what a table or a sweep needs, so that many boards can share
 * one solution. Three things are taken away:
 *
 * - The values of the held tiles. Only their cells matter, and whether two of them could merge.
 * - The orientation. One of the eight rotations and mirror images is the standard.
 * - The tiles that can never appear. Each of the others gets a four-bit *code*. That is normally
 *   its exponent, and 0 is an empty cell. Merging two tiles always adds 1 to their code.
 *
 * What remains is a *layout*. Its free cells are numbered in reading order. Wherever the solver
 * speaks of the *sum* of some tiles, it means the sum of 2^code over the free cells that have a
 * tile. */
#ifndef SOLVE_LAYOUT_H
#define SOLVE_LAYOUT_H

#include "game/symmetry.h"
#include "solve/solver.h"

enum { LAYOUT_CODES = 16 };

/* Two questions share a table if their layouts have the same bytes. Layouts are compared with
 * memcmp, which is why the padding is spelt out. */
typedef struct {
    Cells held, targets;
    uint8_t tiles[LAYOUT_CODES]; /* the exponent that each code stands for */
    uint8_t rows, columns, four;
    uint8_t goal;   /* a code, or 0 for the score */
    uint8_t barred; /* a bit for each direction that would merge two held tiles */
    uint8_t padding[3];
} Layout;

/* An afterstate in 32 bits: the codes of its first eight free cells, with the first cell in the top
 * four bits. A ninth cell needs no bits, since the sum of the tiles tells what it holds. If the
 * layout is symmetric, an afterstate and its mirror images share the least of their keys. */
typedef uint32_t Key;

/* Three keys have special meanings: a move that loses, a move that wins, and an unused slot of a
 * hash table. They are free because no afterstate has seven tiles of the largest code. */
#define KEY_LOST UINT32_C(0xFFFFFFFF)
#define KEY_WON UINT32_C(0xFFFFFFFE)
#define KEY_VACANT UINT32_C(0xFFFFFFFD)

/* A run is a stretch of adjacent free cells in a row or a column. A move slides each run by itself.
 * For a move to the left, this row with one held tile (#) has two runs:
 *
 *     a a # b
 *
 * Run a is *pinned*: if it has a gap or a merge, the held tile behind it will shift. */
typedef struct {
    uint8_t cells[CORE_MAX_SIDE], length; /* from the end that the move slides toward */
    bool pinned;
} CellRun;

/* A layout, with all that can be worked out from it in advance. */
typedef struct {
    Layout layout;
    int cell_count, image_count;
    unsigned targets; /* a bit for each free cell on which the goal counts */

    /* The image_count symmetries that map the layout onto itself. In image i, cell c shows the tile
     * of cell images[i][c]. */
    uint8_t images[SYMMETRIES][SOLVER_SWEEP_CELLS];

    /* The runs that each direction slides. */
    struct {
        CellRun runs[SOLVER_SWEEP_CELLS];
        int count;
    } moves[CORE_DIRECTIONS];

    uint32_t pair_sums[256]; /* the sum of the two tiles in one byte of a key */
    /* Turns a mask of a key's eight cells, with the first cell as the top bit, into a list of their
     * numbers. Cells that the layout does not have are left out. */
    struct {
        uint8_t cells[8], count;
    } lists[256];
    bool has_avx2;
} Geometry;

/* How one board maps to a layout. */
typedef struct {
    Layout layout;
    CoreCell cells[SOLVER_SWEEP_CELLS]; /* the board's cell for each free one */
    int cell_count;
    bool hopeless; /* the goal can never be made, so `layout` and `cells` are not filled in */
} Placement;

/* Finds the layout of a board and a question. Fails if there are too many free cells for the
 * question, or if more different tiles could appear than there are codes. */
bool layout_place(const CoreBoard *board, Question question, Placement *placement, Fault *fault);

Geometry layout_geometry(const Layout *layout);

/* Writes the code of each free cell of a board, and returns the sum of those tiles. The board is
 * the one that was placed, or one that can follow from it. */
uint32_t layout_codes(const Placement *placement, const CoreBoard *board,
                      uint8_t codes[SOLVER_SWEEP_CELLS]);

Key layout_key(const Geometry *geometry, const uint8_t codes[SOLVER_SWEEP_CELLS]);

/* The code in the ninth free cell, or 0 if there is no such cell. Taking the key's eight tiles from
 * the sum leaves the ninth tile, whose logarithm is its code. */
static inline uint8_t layout_ninth(const Geometry *geometry, Key key, uint32_t sum) {
    /* The powers of two up to 2^15 all leave different remainders when divided by 19. */
    static const uint8_t logarithms[19] = {0, 0,  1,  13, 2, 0,  14, 6,  3, 8,
                                           0, 12, 15, 5,  7, 11, 4,  10, 9};
    const uint32_t *of = geometry->pair_sums;
    if (geometry->cell_count < SOLVER_TABLE_CELLS) return 0;
    sum -= of[key & 255] + of[key >> 8 & 255] + of[key >> 16 & 255] + of[key >> 24];
    return logarithms[sum % 19];
}

#endif

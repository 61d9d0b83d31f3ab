/* A question in the form that a table needs: the free cells alone, in a standard orientation, with
 * four bits for each tile. */
#ifndef SOLVE_LAYOUT_H
#define SOLVE_LAYOUT_H

#include "solve/solver.h"
#include "solve/symmetry.h"

enum { LAYOUT_CODES = 16 };

/* Questions share a table if their layouts have the same bytes. */
typedef struct {
    Cells held, targets;
    uint8_t tiles[LAYOUT_CODES]; /* for each code; the code itself, unless tiles are very large */
    uint8_t rows, columns, four;
    uint8_t goal;   /* a code, or 0 for the score */
    uint8_t barred; /* the directions that would merge two held tiles */
    uint8_t padding[3];
} Layout;

/* The codes of the first eight free cells, with the first in the top four bits, in the mirror image
 * that makes this least. The sum of the tiles tells what a ninth cell holds. */
typedef uint32_t Key;

/* No afterstate has seven tiles of the largest code, so these keys are free for other uses. */
#define KEY_LOST UINT32_C(0xFFFFFFFF)
#define KEY_WON UINT32_C(0xFFFFFFFE)
#define KEY_VACANT UINT32_C(0xFFFFFFFD)

/* Free cells in a line, from the end that a move slides toward. */
typedef struct {
    uint8_t cells[CORE_MAX_SIDE], length;
    bool pinned; /* a held tile comes next, and would shift if these did */
} Run;

/* What follows from a layout. Free cells are numbered in reading order. */
typedef struct {
    Layout layout;
    int cell_count, image_count;
    unsigned targets;                               /* a bit for each free cell */
    uint8_t images[SYMMETRIES][SOLVER_SWEEP_CELLS]; /* the cell that each cell shows */
    struct {
        Run runs[SOLVER_SWEEP_CELLS];
        int count;
    } moves[CORE_DIRECTIONS];

    uint32_t pair_sums[256]; /* of the two cells in a byte of a key */
    /* For each set of a key's cells, with the first as the top bit: those that exist. */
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
    bool hopeless; /* the goal can never be made */
} Placement;

/* Fails if there are too many free cells for the question, or too many tiles for the codes. */
bool layout_place(const CoreBoard *board, Question question, Placement *placement, Fault *fault);

Geometry layout_geometry(const Layout *layout);

/* Finds the code on each free cell of a board that follows the placed one, and returns the sum of
 * 2^code over its free tiles. */
uint32_t layout_codes(const Placement *placement, const CoreBoard *board,
                      uint8_t codes[SOLVER_SWEEP_CELLS]);

Key layout_key(const Geometry *geometry, const uint8_t codes[SOLVER_SWEEP_CELLS]);

/* The code in the ninth free cell, if there is one. */
static inline uint8_t layout_ninth(const Geometry *geometry, Key key, uint32_t sum) {
    /* Powers of two leave different remainders by 19. */
    static const uint8_t logarithms[19] = {0, 0,  1,  13, 2, 0,  14, 6,  3, 8,
                                           0, 12, 15, 5,  7, 11, 4,  10, 9};
    const uint32_t *of = geometry->pair_sums;
    if (geometry->cell_count < SOLVER_TABLE_CELLS) return 0;
    sum -= of[key & 255] + of[key >> 8 & 255] + of[key >> 16 & 255] + of[key >> 24];
    return logarithms[sum % 19];
}

#endif

/* A 4x4 board has 16 cells of one byte, so it fits in one 128-bit vector, a CellVector. A byte
 * holds its tile's exponent: 1 for a 2, 2 for a 4, and 0 for an empty cell. The examples below show
 * the tiles themselves, with a dot for an empty cell.
 *
 * The code also views the vector with larger elements:
 *
 *     cell          0  1  2  3   4  5  6  7   8  9 10 11  12 13 14 15
 *     PairVector   [----][----] [----][----] [----][----] [----][----]
 *     RowVector    [----------] [----------] [----------] [----------]
 *     HalfVector   [-----------------------] [-----------------------]
 *
 * An operation on a RowVector therefore works on all four rows at once, and cannot leak from one
 * row to the next. The leftmost cell is the lowest byte, so `>> 8` moves tiles to the left. A
 * comparison gives a mask, whose elements are all ones (-1) where it holds and 0 elsewhere.
 *
 * Only the move to the left is written out. For the other directions, the board is transposed or
 * mirrored before the slide, and turned back after it.
 *
 * The code needs only SSE2, NEON or WebAssembly SIMD, so there is nothing to choose at run time.
 * kernel.h defines KERNEL_128 if the build has one of those. */
#include "simd/move4.h"

#include "base/bytes.h"
#include "base/compiler.h"
#include "simd/kernel.h"

static bool play_by_core(CoreGame *game, CoreDirection direction) {
    uint64_t moves = game->moves;
    *game = core_move(game, direction);
    return game->moves != moves;
}

static Move4Status status_by_core(const CoreGame *game) {
    return (Move4Status){core_legal(&game->board), core_state(game)};
}

#ifdef KERNEL_128

typedef int8_t CellVector __attribute__((vector_size(16)));
typedef uint16_t PairVector __attribute__((vector_size(16)));
typedef uint32_t RowVector __attribute__((vector_size(16)));
typedef int32_t SignedRowVector __attribute__((vector_size(16)));
typedef uint64_t HalfVector __attribute__((vector_size(16)));

static inline bool is_4x4(const CoreBoard *board) {
    return board->rows == 4 && board->columns == 4;
}

static inline CellVector load(const CoreBoard *board) {
    CellVector cells;
    memcpy(&cells, board->cells, sizeof cells);
    return cells;
}

/* Packs a mask into an integer, in which bit i stands for cell i. Where there is no instruction for
 * that, each byte of a half keeps a different bit. Multiplying by BYTES_ONES, which has a 1 in
 * every byte, then adds up those eight bytes in the highest one. */
static inline unsigned bits_of(CellVector mask) {
#ifdef __SSE2__
    typedef char CharVector __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_pmovmskb128((CharVector)mask);
#elif defined __wasm_simd128__
    return (unsigned)__builtin_wasm_bitmask_i8x16(mask);
#else
    HalfVector gathered = ((HalfVector)mask & 0x8040201008040201) * BYTES_ONES >> 56;
    return (unsigned)(gathered[0] | gathered[1] << 8);
#endif
}

/* These move every cell one place within its row. The cell that is vacated becomes 0. */
static inline CellVector shift_left(CellVector cells) {
    return (CellVector)((RowVector)cells >> 8);
}
static inline CellVector shift_right(CellVector cells) {
    return (CellVector)((RowVector)cells << 8);
}

/* ---- Turning each direction into left, with no branch to mispredict ---- */

/* A perfect shuffle, which gives cells 0, 8, 1, 9, 2, 10 and so on. It rotates the four bits of
 * each cell's index by one. So doing it twice swaps the row's two bits with the column's, which
 * transposes the board.
 *
 * SHUFFLE(type, a, b, ...) picks elements by index from `a` followed by `b`. The inner one copies
 * cells 8 to 15 to the front, where the outer one finds them as 16 to 23. */
static inline CellVector interleave_halves(CellVector cells) {
    return SHUFFLE(CellVector, cells, SHUFFLE(RowVector, cells, cells, 2, 3, 2, 3), //
                   0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline CellVector transpose_if(bool wanted, CellVector cells) {
    RowVector change = (RowVector)(cells ^ interleave_halves(interleave_halves(cells)));
    return cells ^ (CellVector)(change & -(uint32_t)wanted);
}

/* Mirrors the board, by swapping the two cells of each pair, and then the two pairs of each row. If
 * `wanted` is false, all the shifts are by 0, and nothing changes. */
static inline CellVector reverse_rows_if(bool wanted, CellVector cells) {
    RowVector rows = (RowVector)((PairVector)cells << 8 * wanted | (PairVector)cells >> 8 * wanted);
    return (CellVector)(rows << 16 * wanted | rows >> 16 * wanted);
}

/* ---- Sliding left ---- */

/* Packs the tiles of each row to the left, without merging any. Each pair of cells closes up by
 * itself. The right pair then moves over the gaps in the left pair, by 0, 1 or 2 cells:
 *
 *     . 2 . 4   ->   2 . 4 .   ->   2 4 . . */
static inline CellVector close_gaps(CellVector cells) {
    /* Close up each pair. Shifting up by 8 drops its second cell, which leaves 0 if the first cell
     * is empty. */
    PairVector pairs = (PairVector)cells, first_empty = (PairVector)(pairs << 8 == 0);
    RowVector rows = (RowVector)((pairs & ~first_empty) | (pairs >> 8 & first_empty));

    /* Move the right pair. A closed-up left pair has two tiles if its second byte is not 0. That
     * comparison is signed because SSE2 has no unsigned one. */
    RowVector left = rows & 0xFFFF, right = rows ^ left;
    RowVector no_tile = (RowVector)(left == 0),
              two_tiles = (RowVector)((SignedRowVector)left > 0xFF);
    return (CellVector)((left | (right & two_tiles)) |
                        ((right >> 16 & no_tile) | (right >> 8 & ~(no_tile | two_tiles))));
}

#define FOUR_DOUBLINGS(from)                                                                       \
    UINT64_C(1) << (from), UINT64_C(2) << (from), UINT64_C(4) << (from), UINT64_C(8) << (from)

/* Returns the gain of a move, which is the sum of the tiles that its merges make. `merging` holds
 * the left tile of each merge, and 0 elsewhere.
 *
 * No two such tiles are neighbours in a row. So each pair of cells can be ORed into one, which
 * leaves only 8 to look up. gains[n] is 2^(n + 1), the tile that two tiles of exponent n make,
 * except that gains[0] is 0. */
static inline uint64_t gain_of(CellVector merging) {
    static const uint64_t gains[] = {0,
                                     FOUR_DOUBLINGS(2),
                                     FOUR_DOUBLINGS(6),
                                     FOUR_DOUBLINGS(10),
                                     FOUR_DOUBLINGS(14),
                                     FOUR_DOUBLINGS(18),
                                     FOUR_DOUBLINGS(22),
                                     FOUR_DOUBLINGS(26),
                                     FOUR_DOUBLINGS(30),
                                     FOUR_DOUBLINGS(34)};
    PairVector tiles = (PairVector)(merging | shift_left(merging)) & 0xFF;
    uint64_t gain = 0;
    UNROLLED
    for (int i = 0; i < 8; i++)
        gain += gains[tiles[i]];
    return gain;
}

/* Slides and merges all four rows, and sets *gain. Here are three rows after step 1, with the
 * values that the later steps compute. An x marks a cell at which a mask is set.
 *
 *     cells         2 2 2 2     2 2 2 .     8 4 4 2
 *     pairs         x x x .     x x . .     . x . .
 *     run_starts    x . . .     x . . .     . x . .
 *     merges        x . x .     x . . .     . x . .
 *     merged        4 . 4 .     4 . 2 .     8 8 . 2
 *     after_first   . x x x     . x x x     . . x x
 *     the result    4 4 . .     4 2 . .     8 8 2 . */
static inline CellVector slide_left(CellVector cells, uint64_t *gain) {
    /* Step 1: pack the tiles to the left. */
    cells = close_gaps(cells);

    /* Step 2: find the merges. `pairs` marks each tile that equals its right neighbour, and
     * `run_starts` the first tile of each run of equal tiles. The second tile of a run is used up
     * by the first, so it cannot start a merge of its own. The fourth has no right neighbour, so no
     * other tile needs to be ruled out. */
    CellVector pairs = (cells == shift_left(cells)) & (cells > 0);
    CellVector run_starts = pairs & ~shift_right(pairs);
    CellVector merges = pairs & ~shift_right(run_starts);
    *gain = gain_of(cells & merges);

    /* Step 3: merge. Subtracting the mask, which is -1, adds 1 to the left tile's exponent. The
     * right tile is cleared. */
    CellVector merged = (cells - merges) & ~shift_right(merges);

    /* Step 4: close the gap that a row's first merge left, by moving all the later cells one place.
     * A second merge leaves its gap at the end of the row, where it belongs. To find the later
     * cells, x | -x sets every bit of a row from its lowest set bit up. */
    CellVector after_first = shift_right(run_starts | (CellVector)(-(RowVector)run_starts));
    return (merged & ~after_first) | shift_left(merged & after_first);
}

/* ---- Spawning ---- */

/* Adds the spawn, which is the new tile after a move, and returns it. `four` is the percentage of
 * spawns that are 4s, and `draw` is 64 random bits. As in core_spawn, the high 32 bits pick the
 * cell and the low 32 pick the tile. (bits * n) >> 32 scales either to the range 0 to n - 1.
 *
 * A prefix sum numbers the empty cells from 1, and one comparison then finds the cell with the
 * chosen number. A tile repeats the count before it, so only an empty cell may match:
 *
 *     cells     2 . . 4 . 8 ...
 *     counts    0 1 2 2 3 3 ... */
static inline CoreSpawn spawn_on(CellVector *cells, int four, uint64_t draw) {
    /* Multiplying by BYTES_ONES makes each byte the sum of itself and all the bytes before it. The
     * top two rows are counted first, and the bottom two go on from their total. The last byte of
     * bottom_counts is then the number of empty cells. */
    CellVector empty = *cells == 0;
    HalfVector ones = (HalfVector)(empty & 1);
    uint64_t top_counts = ones[0] * BYTES_ONES;
    uint64_t bottom_counts = (ones[1] + (top_counts >> 56)) * BYTES_ONES;
    uint64_t number = 1 + (((draw >> 32) * (bottom_counts >> 56)) >> 32);
    CellVector chosen =
        empty & ((CellVector)(HalfVector){top_counts, bottom_counts} == (int8_t)number);

    bool is_four = (int)(((draw & UINT32_MAX) * 100) >> 32) < four;
    *cells |= (CellVector)((RowVector)(chosen & 1) << (int)is_four);
    return (CoreSpawn){(CoreCell)__builtin_ctz(bits_of(chosen)), (CoreTile)(1 + is_four)};
}

bool move4_play(CoreGame *game, CoreDirection direction) {
    if (!is_4x4(&game->board)) return play_by_core(game, direction);
    uint64_t draw = core_draw(game->seed, game->draws + 1), gain;

    /* The directions are numbered left, right, up, down. */
    bool on_columns = direction >> 1, reversed = direction & 1;

    CellVector before = reverse_rows_if(reversed, transpose_if(on_columns, load(&game->board)));
    CellVector after = slide_left(before, &gain);
    if (bits_of(after == before) == 0xFFFF) return false;

    after = transpose_if(on_columns, reverse_rows_if(reversed, after));
    game->spawn = spawn_on(&after, game->rules.four, draw);
    memcpy(game->board.cells, &after, sizeof after);
    game->score += gain;
    game->draws++;
    game->moves++;
    return true;
}

/* A move is legal if some tile's neighbour in that direction is empty or equal to it. The test is
 * made for all cells at once, on integers in which bit i stands for cell i:
 *
 *     tiles, gaps    cell i has a tile, or is empty
 *     across, down   cell i equals the cell to its right, or the cell below it
 *     x >> 1         x holds for the cell to the right of cell i
 *     x >> 4         x holds for the cell below cell i
 *
 * The constants leave out the cells that have no such neighbour. The test for up needs none, since
 * `tiles >> 4` is already 0 in the last row. */
Move4Status move4_status(const CoreGame *game) {
    if (!is_4x4(&game->board)) return status_by_core(game);
    enum { NOT_LAST_COLUMN = 0x7777, NOT_LAST_ROW = 0x0FFF };
    CellVector cells = load(&game->board),
               below = (CellVector)SHUFFLE(RowVector, cells, cells, 1, 2, 3, 0);
    unsigned tiles = bits_of(cells > 0), gaps = tiles ^ 0xFFFF;
    unsigned across = bits_of(cells == shift_left(cells)), down = bits_of(cells == below);
    CoreDirections legal =
        (CoreDirections)((((across | gaps) & tiles >> 1 & NOT_LAST_COLUMN) != 0) << CORE_LEFT |
                         (((across | gaps >> 1) & tiles & NOT_LAST_COLUMN) != 0) << CORE_RIGHT |
                         (((down | gaps) & tiles >> 4) != 0) << CORE_UP |
                         (((down | gaps >> 4) & tiles & NOT_LAST_ROW) != 0) << CORE_DOWN);
    bool won = bits_of(cells >= (int8_t)game->rules.goal) != 0;
    return (Move4Status){legal, !legal ? CORE_OVER : won ? CORE_WON : CORE_PLAYING};
}

#else

bool move4_play(CoreGame *game, CoreDirection direction) { return play_by_core(game, direction); }

Move4Status move4_status(const CoreGame *game) { return status_by_core(game); }

#endif

/* The board is one 16-byte vector: a byte for each cell, and so a 32-bit element for each row.
 * Every move is made as a move to the left, by transposing or mirroring the board before and after.
 * It needs only SSE2, NEON or WebAssembly SIMD, so there is nothing to choose at run time. */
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

typedef int8_t Cells __attribute__((vector_size(16)));
typedef uint16_t Pairs __attribute__((vector_size(16)));
typedef uint32_t Rows __attribute__((vector_size(16)));
typedef int32_t Signed __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

static inline bool is_4x4(const CoreBoard *board) {
    return board->rows == 4 && board->columns == 4;
}

static inline Cells load(const CoreBoard *board) {
    Cells cells;
    memcpy(&cells, board->cells, sizeof cells);
    return cells;
}

/* A bit for each cell of a comparison's result. */
static inline unsigned bits_of(Cells mask) {
#ifdef __SSE2__
    typedef char Chars __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_pmovmskb128((Chars)mask);
#elif defined __wasm_simd128__
    return (unsigned)__builtin_wasm_bitmask_i8x16(mask);
#else
    Halves gathered = ((Halves)mask & 0x8040201008040201) * BYTES_ONES >> 56;
    return (unsigned)(gathered[0] | gathered[1] << 8);
#endif
}

/* Within each row; the cell that is left open becomes 0. */
static inline Cells shift_left(Cells cells) { return (Cells)((Rows)cells >> 8); }
static inline Cells shift_right(Cells cells) { return (Cells)((Rows)cells << 8); }

/* ---- Turning each direction into left, with no branch to mispredict ---- */

static inline Cells interleave_halves(Cells cells) {
    return SHUFFLE(Cells, cells, SHUFFLE(Rows, cells, cells, 2, 3, 2, 3), //
                   0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline Cells transpose_if(bool wanted, Cells cells) {
    Rows change = (Rows)(cells ^ interleave_halves(interleave_halves(cells)));
    return cells ^ (Cells)(change & -(uint32_t)wanted);
}

static inline Cells reverse_rows_if(bool wanted, Cells cells) {
    Rows rows = (Rows)((Pairs)cells << 8 * wanted | (Pairs)cells >> 8 * wanted);
    return (Cells)(rows << 16 * wanted | rows >> 16 * wanted);
}

/* ---- Sliding left ---- */

/* Closes up each half of a row, and then moves the right half over the left one's gaps. */
static inline Cells close_gaps(Cells cells) {
    Pairs pairs = (Pairs)cells, first_empty = (Pairs)(pairs << 8 == 0);
    Rows rows = (Rows)((pairs & ~first_empty) | (pairs >> 8 & first_empty));
    Rows left = rows & 0xFFFF, right = rows ^ left;
    Rows no_tile = (Rows)(left == 0), two_tiles = (Rows)((Signed)left > 0xFF);
    return (Cells)((left | (right & two_tiles)) |
                   ((right >> 16 & no_tile) | (right >> 8 & ~(no_tile | two_tiles))));
}

#define FOUR_DOUBLINGS(from)                                                                       \
    UINT64_C(1) << (from), UINT64_C(2) << (from), UINT64_C(4) << (from), UINT64_C(8) << (from)

/* What merging each of these tiles gains. No two of them are neighbours. */
static inline uint64_t gain_of(Cells halves) {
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
    Pairs tiles = (Pairs)(halves | shift_left(halves)) & 0xFF;
    uint64_t gain = 0;
    UNROLLED
    for (int i = 0; i < 8; i++)
        gain += gains[tiles[i]];
    return gain;
}

static inline Cells slide_left(Cells cells, uint64_t *gain) {
    cells = close_gaps(cells);
    Cells pairs = (cells == shift_left(cells)) & (cells > 0);
    Cells run_starts = pairs & ~shift_right(pairs);
    Cells merges = pairs & ~shift_right(run_starts);
    *gain = gain_of(cells & merges);

    /* A true comparison is -1, and a row's negation sets every bit from its first one on. */
    Cells merged = (cells - merges) & ~shift_right(merges);
    Cells after_first = shift_right(run_starts | (Cells)(-(Rows)run_starts));
    return (merged & ~after_first) | shift_left(merged & after_first);
}

/* ---- Spawning ---- */

static inline CoreSpawn spawn_on(Cells *cells, int four, uint64_t draw) {
    /* Each byte of a product by BYTES_ONES is the sum of the bytes up to it. */
    Cells empty = *cells == 0;
    Halves ones = (Halves)(empty & 1);
    uint64_t top_counts = ones[0] * BYTES_ONES;
    uint64_t bottom_counts = (ones[1] + (top_counts >> 56)) * BYTES_ONES;
    uint64_t number = 1 + (((draw >> 32) * (bottom_counts >> 56)) >> 32);
    Cells chosen = empty & ((Cells)(Halves){top_counts, bottom_counts} == (int8_t)number);

    bool is_four = (int)(((draw & UINT32_MAX) * 100) >> 32) < four;
    *cells |= (Cells)((Rows)(chosen & 1) << (int)is_four);
    return (CoreSpawn){(CoreCell)__builtin_ctz(bits_of(chosen)), (CoreTile)(1 + is_four)};
}

bool move4_play(CoreGame *game, CoreDirection direction) {
    if (!is_4x4(&game->board)) return play_by_core(game, direction);
    uint64_t draw = core_draw(game->seed, game->draws + 1), gain;
    bool on_columns = direction >> 1, reversed = direction & 1;

    Cells before = reverse_rows_if(reversed, transpose_if(on_columns, load(&game->board)));
    Cells after = slide_left(before, &gain);
    if (bits_of(after == before) == 0xFFFF) return false;

    after = transpose_if(on_columns, reverse_rows_if(reversed, after));
    game->spawn = spawn_on(&after, game->rules.four, draw);
    memcpy(game->board.cells, &after, sizeof after);
    game->score += gain;
    game->draws++;
    game->moves++;
    return true;
}

Move4Status move4_status(const CoreGame *game) {
    if (!is_4x4(&game->board)) return status_by_core(game);
    enum { NOT_LAST_COLUMN = 0x7777, NOT_LAST_ROW = 0x0FFF };
    Cells cells = load(&game->board), below = (Cells)SHUFFLE(Rows, cells, cells, 1, 2, 3, 0);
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

/* The board is two words of two rows each, a byte for each cell. Tiles stay below 128, so each
 * byte's top bit is free to hold a flag, and eight cells are compared at a time. */
#include "fast/move4.h"

#include "base/bytes.h"

typedef uint64_t Rows;

typedef struct {
    Rows top, bottom;
} Square;

#define EACH_CELL UINT64_C(0x0101010101010101)
#define EACH_ROW UINT64_C(0x0000000100000001)
#define FLAGS (EACH_CELL * 0x80)
#define LAST_COLUMN_FLAGS (EACH_ROW * 0x80000000)

static bool is_4x4(const CoreBoard *board) { return board->rows == 4 && board->columns == 4; }

static Square load(const CoreBoard *board) {
    return (Square){bytes_load(board->cells), bytes_load(board->cells + 8)};
}

static inline Rows flag_zeros(Rows rows) { return (FLAGS - rows) & FLAGS; }

/* ---- Turning each direction into left. `when` is all ones or all zeros. ---- */

static inline Rows swap_bits(Rows rows, int distance, uint64_t lower) {
    Rows difference = (rows ^ rows >> distance) & lower;
    return rows ^ difference ^ difference << distance;
}

static inline Square transpose(Square square, uint64_t when) {
    Rows corners = (square.top >> 16 ^ square.bottom) & (EACH_ROW * 0xFFFF & when);
    return (Square){swap_bits(square.top ^ corners << 16, 24, 0xFF00FF00 & when),
                    swap_bits(square.bottom ^ corners, 24, 0xFF00FF00 & when)};
}

/* This swaps the two rows as well, which a slide does not notice. */
static inline Rows reverse(Rows rows, uint64_t when) {
    return rows ^ ((rows ^ bytes_reverse(rows)) & when);
}

/* ---- Sliding left ---- */

/* Moves the tiles after each row's first gap one cell left. Taking 1 from a row of flags sets
 * every bit before its first flag. */
static inline Rows close_gap(Rows rows) {
    Rows before_gap = rows & ((flag_zeros(rows) | LAST_COLUMN_FLAGS) - EACH_ROW);
    return before_gap | (rows ^ before_gap) >> 8;
}

static inline uint64_t doubled_value(uint64_t tile) {
    return (UINT64_C(2) << (tile & 63)) & ~UINT64_C(2);
}

static inline Rows slide_left(Rows rows, uint64_t *gain) {
    rows = close_gap(close_gap(close_gap(rows)));
    Rows pairs = flag_zeros(rows ^ rows >> 8) & ~flag_zeros(rows) & ~LAST_COLUMN_FLAGS;
    Rows run_starts = pairs & ~(pairs << 8);
    Rows merges = (run_starts | (pairs & run_starts << 16)) >> 7;

    Rows halves = rows & merges * 0xFF;
    Rows packed = halves | halves >> 8; /* of two neighbouring cells, one at most starts a merge */
    *gain += doubled_value(packed) + doubled_value(packed >> 16) + doubled_value(packed >> 32) +
             doubled_value(packed >> 48);
    return close_gap(rows + merges - (halves << 8));
}

/* ---- Spawning ---- */

static CoreSpawn spawn_on(Square *square, int four, uint64_t draw) {
    /* Each byte of a product by EACH_CELL is the sum of the bytes up to it. */
    Rows top_empty = flag_zeros(square->top) >> 7, bottom_empty = flag_zeros(square->bottom) >> 7;
    Rows top_counts = top_empty * EACH_CELL;
    Rows bottom_counts = (bottom_empty + (top_counts >> 56)) * EACH_CELL;
    uint64_t to_skip = ((draw >> 32) * (bottom_counts >> 56)) >> 32;

    Rows threshold = to_skip * EACH_CELL | FLAGS;
    Rows top_skipped = ((threshold - top_counts) & FLAGS) >> 7;
    Rows bottom_skipped = ((threshold - bottom_counts) & FLAGS) >> 7;
    unsigned cell = (unsigned)(((top_skipped + bottom_skipped) * EACH_CELL) >> 56);

    uint64_t tile = (int)(((draw & UINT32_MAX) * 100) >> 32) < four ? 2 : 1;
    Rows placed = tile << (cell % 8 * 8), in_bottom = -(uint64_t)(cell / 8);
    square->top |= placed & ~in_bottom;
    square->bottom |= placed & in_bottom;
    return (CoreSpawn){(CoreCell)cell, (CoreTile)tile};
}

static bool play_by_core(CoreGame *game, CoreDirection direction) {
    uint64_t moves = game->moves;
    *game = core_move(game, direction);
    return game->moves != moves;
}

bool move4_play(CoreGame *game, CoreDirection direction) {
    if (!is_4x4(&game->board)) return play_by_core(game, direction);
    uint64_t draw = core_draw(game->seed, game->draws + 1), gain = 0;
    uint64_t on_columns = -(uint64_t)(direction >> 1), reversed = -(uint64_t)(direction & 1);

    Square before = transpose(load(&game->board), on_columns);
    Square after = {reverse(slide_left(reverse(before.top, reversed), &gain), reversed),
                    reverse(slide_left(reverse(before.bottom, reversed), &gain), reversed)};
    if (((after.top ^ before.top) | (after.bottom ^ before.bottom)) == 0) return false;

    after = transpose(after, on_columns);
    game->spawn = spawn_on(&after, game->rules.four, draw);
    bytes_store(game->board.cells, after.top);
    bytes_store(game->board.cells + 8, after.bottom);
    game->score += gain;
    game->draws++;
    game->moves++;
    return true;
}

/* ---- Looking ---- */

/* Flags the tiles that can enter the cell at the same place in `next`. */
static inline Rows enters(Rows tiles, Rows next) {
    return ((FLAGS - next) | (FLAGS - (tiles ^ next))) & ~(FLAGS - tiles) & FLAGS;
}

Outlook move4_outlook(const CoreGame *game) {
    if (!is_4x4(&game->board)) return (Outlook){core_legal(&game->board), core_state(game)};
    Square square = load(&game->board);
    Rows top = square.top, bottom = square.bottom, middle = top >> 32 | bottom << 32;
    Rows left = (enters(top >> 8, top) | enters(bottom >> 8, bottom)) & ~LAST_COLUMN_FLAGS;
    Rows right = (enters(top, top >> 8) | enters(bottom, bottom >> 8)) & ~LAST_COLUMN_FLAGS;
    Rows up = enters(middle, top) | enters(bottom, middle);
    Rows down = enters(top, middle) | enters(middle, bottom);
    CoreDirections legal = (CoreDirections)((left != 0) << CORE_LEFT | (right != 0) << CORE_RIGHT |
                                            (up != 0) << CORE_UP | (down != 0) << CORE_DOWN);

    Rows to_flag = FLAGS - game->rules.goal * EACH_CELL;
    bool won = ((top + to_flag) | (bottom + to_flag)) & FLAGS;
    return (Outlook){legal, !legal ? CORE_OVER : won ? CORE_WON : CORE_PLAYING};
}

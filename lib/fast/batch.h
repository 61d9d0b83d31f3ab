/* `step` and `expand`, in blocks of PLANE_BITS boards.
 *
 * The boards of a batch stay bit-sliced from step to step. Its random draws do not: they are
 * 64-bit arithmetic, which ordinary words do far better, so only their outcome becomes planes. */
#ifndef FAST_BATCH_H
#define FAST_BATCH_H

#include "fast/transpose.h"

/* A game starts with tiles that add up to at most 2^31, and has fewer than 2^26 moves. So the sum
 * stays below 2^32: an exponent fits five planes, and a gain fits eight hex digits. */
enum { BATCH_MOVES_WIDTH = 26, BATCH_DEPTH = 5, BATCH_GAIN_DIGITS = 8 };

typedef struct {
    Plane legal[CORE_DIRECTIONS];
    Plane moves[BATCH_MOVES_WIDTH];
    PlaneWords positions[64]; /* for plane_draw: [i] is for the lanes at bit i of each word */
    BoardsCell cells[CORE_MAX_CELLS];
} BatchBlock;

_Static_assert(sizeof(BatchBlock) <= KERNEL_STATE_PER_LANE * PLANE_BITS, "a block fits its room");

/* ---- What the two commands share ---- */

PLANE_SHARED void batch_read_cells(BoardsCell *cells, int area, const CoreTile *boards) {
    transpose_read(cells, area, BATCH_DEPTH, boards);
}

/* Writes TRANSPOSE_PART cells of each lane. Without tiles past 32768 that is half the work. */
PLANE_SHARED void batch_write_part(char *text, size_t size, BoardsCell *cells, bool large) {
    if (large)
        transpose_write_cells(text, size, cells, TRANSPOSE_PART, BATCH_DEPTH);
    else
        transpose_write_cells(text, size, cells, TRANSPOSE_PART, 4);
}

/* Writes `size` digits for each lane. A last part that is not full reaches into the next lane, and
 * so it is written first. If it is the only part, it is moved into place afterwards. */
PLANE_SHARED void batch_write_cells(char *text, BoardsCell *cells, size_t size) {
    Plane high = {0};
    for (size_t cell = 0; cell < size; cell++)
        high |= cells[cell][4];
    bool large = plane_any(high);
    if (size >= TRANSPOSE_PART) {
        for (size_t at = (size - 1) / TRANSPOSE_PART + 1; at-- > 0;)
            batch_write_part(text + at * TRANSPOSE_PART, size, cells + at * TRANSPOSE_PART, large);
        return;
    }
    char parts[PLANE_BITS * TRANSPOSE_PART];
    batch_write_part(parts, TRANSPOSE_PART, cells, large);
    for (size_t lane = 0; lane < PLANE_BITS; lane++)
        memcpy(text + lane * size, parts + lane * TRANSPOSE_PART, TRANSPOSE_PART);
}

/* Adds up the tiles that merging made, into hex digits with the highest first. It goes through the
 * binary places from the lowest, and adds the number of tiles of that place to the carry. */
PLANE_INLINE void batch_gain(BoardsCell *digits, BoardsCell *merges, int count, int width) {
    int max = boards_max_tile(merges, count, BATCH_DEPTH, plane_of(true));
    Plane sum[NUMBER_MAX_COUNT_WIDTH] = {0};
    for (int digit = BATCH_GAIN_DIGITS - 1, place = 0; digit >= 0; digit--)
        for (int bit = 0; bit < 4; bit++, place++) {
            if (place >= 2 && place <= max)
                boards_count(sum, width, merges, count, BATCH_DEPTH, place);
            digits[digit][bit] = sum[0];
            number_assign(sum, width, sum + 1);
        }
}

/* ---- step ---- */

PLANE_INLINE int batch_lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    return number_width(word & -word) - 1;
#endif
}

/* Starts the next game of each lane that is over. One with no given board gets its first tile here,
 * and its second from the spawn of the step. */
PLANE_SHARED void batch_restart(const KernelBatch *batch, BatchBlock *block, int area, size_t first,
                                const PlaneWords *over) {
    BoardsCell starts[CORE_MAX_CELLS];
    if (batch->starts) batch_read_cells(starts, area, batch->starts + first * (size_t)area);
    for (int cell = 0; cell < area; cell++)
        if (batch->starts)
            number_copy(block->cells[cell], BATCH_DEPTH, over->plane, starts[cell]);
        else
            number_set(block->cells[cell], BATCH_DEPTH, over->plane, 0);
    number_set(block->moves, BATCH_MOVES_WIDTH, over->plane, 0);

    for (size_t word = 0; word < PLANE_WORDS; word++)
        for (uint64_t rest = over->words[word]; rest; rest &= rest - 1) {
            size_t bit = (size_t)batch_lowest_bit(rest);
            uint64_t *seed = &batch->seeds[first + bit % 8 * sizeof(Plane) + 8 * word + bit / 8];
            block->positions[bit].words[word] = *seed + (batch->starts ? 1 : 2) * PLANE_DRAW_STEP;
            uint64_t draw = core_draw(*seed, 1), cell = (draw >> 32) * (uint64_t)area >> 32;
            bool four = (draw & UINT32_MAX) * 100 >> 32 < batch->rules.four;
            if (!batch->starts)
                ((PlaneWords *)block->cells[cell])[four].words[word] |= rest & -rest;
            *seed += batch->count;
        }
}

/* Takes a draw for each lane whose number of empty cells is not 0, as core_spawn does. In the
 * result, planes 0 to 5 are the number of empty cells to skip, and plane 7 asks for a 4.
 *
 * Each word of `bytes` holds the numbers of eight lanes, which take their turns. A 4 is due if the
 * draw's low half is below a bound, and then subtracting that bound borrows. */
PLANE_SHARED void batch_draw(Plane *result, PlaneWords *positions, const Plane *empty, int four) {
    uint64_t four_below = (((uint64_t)four << 32) + 99) / 100;
    Plane bytes[8];
    transpose_to_bytes(bytes, empty, 6);
    for (int bit = 0; bit < 8; bit++) {
        Plane outcomes = {0};
        UNROLLED
        for (int byte = 7; byte >= 0; byte--) {
            Plane *position = &positions[8 * byte + bit].plane;
            Plane count = bytes[bit] >> 8 * byte & 0xFF, draw = plane_draw(*position);
            Plane to_skip = (Plane)PLANE_MULTIPLY(draw >> 32, count);
            Plane borrow = ((draw & UINT32_MAX) - four_below) & UINT64_C(1) << 39;
            outcomes = outcomes << 8 | (to_skip | borrow) >> 32;
            *position += plane_nonzero_words(count) & PLANE_DRAW_STEP;
        }
        bytes[bit] = outcomes;
    }
    transpose_to_number(result, 8, bytes);
}

PLANE_SHARED void batch_write_gain(char *text, BoardsCell *digits) {
    transpose_write_cells(text, BATCH_GAIN_DIGITS, digits, BATCH_GAIN_DIGITS, 4);
}

PLANE_INLINE void batch_step_block(const KernelBatch *batch, BoardsShape shape, size_t first) {
    BatchBlock *block = (BatchBlock *)batch->state + first / PLANE_BITS;
    int area = shape.rows * shape.columns;
    Plane *legal = block->legal, over = ~number_nonzero(legal, CORE_DIRECTIONS), direction[2];
    if (plane_any(over)) batch_restart(batch, block, area, first, &(PlaneWords){over});

    transpose_read_number(direction, 2, batch->directions + first);
    BoardsMove move = {.vertical = direction[1], .backward = direction[0]};
    move.moving =
        plane_select(move.vertical, plane_select(move.backward, legal[CORE_DOWN], legal[CORE_UP]),
                     plane_select(move.backward, legal[CORE_RIGHT], legal[CORE_LEFT]));
    BoardsCell after[CORE_MAX_CELLS], merges[BOARDS_MAX_MERGES], gain[BATCH_GAIN_DIGITS];
    int merge_count = boards_slide(after, block->cells, shape, move, merges);
    boards_restore(block->cells, after, shape, move);
    batch_gain(gain, merges, merge_count, shape.index_width);

    Plane spawning = batch->starts ? move.moving : move.moving | over;
    Plane empty[CORE_MAX_CELLS], count[NUMBER_MAX_COUNT_WIDTH] = {0}, spawn[8];
    boards_find_empty(block->cells, shape, empty);
    boards_count_empty(count, shape, empty);
    number_set(count, shape.index_width, ~spawning, 0);
    batch_draw(spawn, block->positions, count, batch->rules.four);
    boards_spawn(block->cells, shape, empty, spawn, spawning & ~spawn[7], spawning & spawn[7]);

    boards_legal(block->cells, shape, empty, legal);
    number_increment(block->moves, BATCH_MOVES_WIDTH, move.moving);
    Plane spent = ~number_below(block->moves, BATCH_MOVES_WIDTH, batch->max_moves);
    number_set(legal, CORE_DIRECTIONS, spent, 0);

    batch_write_cells(batch->text.cells + first * (size_t)area, block->cells, (size_t)area);
    transpose_write_number(batch->text.legal + first, TRANSPOSE_PART, legal, CORE_DIRECTIONS);
    batch_write_gain(batch->text.gain + 8 * first, gain);
}

/* Kernel.step. */
PLANE_FUNCTION void batch_step(const KernelBatch *batch) {
    int rows = batch->rules.rows, columns = batch->rules.columns;
    for (size_t first = 0; first < batch->count; first += PLANE_BITS)
        if (rows == 4 && columns == 4)
            batch_step_block(batch, (BoardsShape){4, 4, BATCH_DEPTH, 4}, first);
        else
            batch_step_block(batch, (BoardsShape){rows, columns, BATCH_DEPTH, 6}, first);
}

/* ---- expand ---- */

PLANE_INLINE void batch_expand_block(BoardsShape shape, const CoreTile *boards, KernelText text) {
    int area = shape.rows * shape.columns;
    BoardsCell cells[CORE_MAX_CELLS], after[CORE_DIRECTIONS * CORE_MAX_CELLS];
    batch_read_cells(cells, area, boards);
    for (int direction = 0; direction < CORE_DIRECTIONS; direction++) {
        BoardsCell merges[BOARDS_MAX_MERGES], gains[2 * BATCH_GAIN_DIGITS];
        int count = boards_slide_all(after + direction * area, cells, shape, direction, merges);
        if (direction & 1) continue;
        /* Opposite moves merge the same number of each tile, so they gain the same. */
        batch_gain(gains, merges, count, shape.index_width);
        for (int digit = 0; digit < BATCH_GAIN_DIGITS; digit++)
            number_assign(gains[BATCH_GAIN_DIGITS + digit], 4, gains[digit]);
        for (int at = 0; at < 2 * BATCH_GAIN_DIGITS; at += TRANSPOSE_PART)
            batch_write_part(text.gain + 8 * direction + at, 32, gains + at, false);
    }
    batch_write_cells(text.cells, after, CORE_DIRECTIONS * (size_t)area);

    Plane empty[CORE_MAX_CELLS], legal[CORE_DIRECTIONS];
    boards_find_empty(cells, shape, empty);
    boards_legal(cells, shape, empty, legal);
    transpose_write_number(text.legal, TRANSPOSE_PART, legal, CORE_DIRECTIONS);
}

/* Kernel.expand. */
PLANE_FUNCTION void batch_expand(CoreRules rules, const CoreTile *boards, size_t count,
                                 KernelText text) {
    size_t area = (size_t)rules.rows * rules.columns;
    for (size_t first = 0; first < count; first += PLANE_BITS, boards += PLANE_BITS * area) {
        KernelText part = {text.cells + 4 * area * first, text.legal + first,
                           text.gain + 32 * first};
        if (rules.rows == 4 && rules.columns == 4)
            batch_expand_block((BoardsShape){4, 4, BATCH_DEPTH, 4}, boards, part);
        else
            batch_expand_block((BoardsShape){rules.rows, rules.columns, BATCH_DEPTH, 6}, boards,
                               part);
    }
}

#endif

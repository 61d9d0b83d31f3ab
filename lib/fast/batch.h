/* One step of a batch, in blocks of PLANE_BITS lanes. The boards stay bit-sliced from step to step.
 * Only the directions and the random draws are transposed into planes, and only the reply's text is
 * transposed out of them. */
#ifndef FAST_BATCH_H
#define FAST_BATCH_H

#include "base/compiler.h"
#include "fast/kernel.h"
#include "fast/transpose.h"

/* A game has fewer than 2^26 moves, so its tiles add up to less than 2^28. An exponent therefore
 * fits five planes, and a gain fits seven hex digits. */
enum { BATCH_MOVES_WIDTH = 26, BATCH_DEPTH = 5, BATCH_GAIN_WIDTH = 28 };

/* The planes that a lane's draw and letter become. */
enum { BATCH_FRACTION, BATCH_BACKWARD = 32, BATCH_VERTICAL, BATCH_FOUR = 39, BATCH_INPUTS };

typedef struct {
    BoardsCell cells[CORE_MAX_CELLS];
    Plane legal[CORE_DIRECTIONS];
    Plane moves[BATCH_MOVES_WIDTH];
    PlaneWords positions[64]; /* of each lane's next draw */
} BatchBlock;

_Static_assert(sizeof(BatchBlock) <= KERNEL_STATE_PER_LANE * PLANE_BITS, "a block fits its room");

PLANE_INLINE int batch_lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    return number_width(word & -word) - 1;
#endif
}

/* Gives each lane that is over its next seed and first tile; the second comes as a move's would. */
PLANE_FUNCTION void batch_restart(const KernelBatch *batch, BatchBlock *block, int area,
                                  size_t first, PlaneWords over) {
    PlaneWords opening[CORE_MAX_CELLS][2];
    memset(opening, 0, (size_t)area * sizeof *opening);
    for (size_t word = 0; word < PLANE_WORDS; word++)
        for (uint64_t rest = over.words[word]; rest; rest &= rest - 1) {
            size_t bit = (size_t)batch_lowest_bit(rest);
            uint64_t *seed = &batch->seeds[first + bit * PLANE_WORDS + word];
            uint64_t draw = core_draw(*seed, 1), cell = (draw >> 32) * (uint64_t)area >> 32;
            bool four = (draw & UINT32_MAX) * 100 >> 32 < batch->rules.four;
            opening[cell][four].words[word] |= rest & -rest;
            block->positions[bit].words[word] = *seed + 2 * PLANE_DRAW_STEP;
            *seed += batch->count;
        }
    for (int cell = 0; cell < area; cell++) {
        number_set(block->cells[cell], BATCH_DEPTH, over.plane, 0);
        block->cells[cell][0] |= opening[cell][0].plane;
        block->cells[cell][1] |= opening[cell][1].plane;
    }
    number_set(block->moves, BATCH_MOVES_WIDTH, over.plane, 0);
}

/* Packs each lane's next draw and its direction into a word, and turns the words into planes.
 * A 4 is due if the draw's low half is below a bound, and then subtracting that bound borrows. */
PLANE_FUNCTION void batch_read(Plane *inputs, const BatchBlock *block, const uint8_t *directions,
                               uint64_t four) {
    uint64_t four_below = ((four << 32) + 99) / 100;
    PlaneWords byte_of_word;
    for (unsigned word = 0; word < PLANE_WORDS; word++)
        byte_of_word.words[word] = 8 * word;
    Plane words[64];
    UNROLLED
    for (int row = 0; row < 64; row++) {
        Plane letters =
            plane_fill(bytes_load(directions + row * PLANE_WORDS)) >> byte_of_word.plane;
        Plane draw = plane_draw(block->positions[row].plane);
        Plane borrow = ((draw & UINT32_MAX) - four_below) & UINT64_C(1) << BATCH_FOUR;
        words[row] = draw >> 32 | (letters & 3) << BATCH_BACKWARD | borrow;
    }
    transpose_to_planes(inputs, words, BATCH_INPUTS / 8);
}

/* Sums the merged tiles a binary place at a time, into hex digits with the highest first. */
PLANE_INLINE void batch_gain(BoardsCell *digits, BoardsCell *merges, int count, int width) {
    int max = boards_max_tile(merges, count, BATCH_DEPTH, plane_of(true));
    Plane sum[NUMBER_MAX_COUNT_WIDTH] = {0};
    for (int place = 2; place < BATCH_GAIN_WIDTH && place < max + width; place++) {
        if (place <= max) boards_tally(sum, width, merges, count, BATCH_DEPTH, place);
        digits[7 - place / 4][place % 4] = sum[0];
        number_assign(sum, width, sum + 1);
    }
}

/* Eight digits at a time. Those to spare spill into the next lane, which overwrites them. */
PLANE_INLINE void batch_write_cells(char *text, BoardsCell *cells, int area) {
    TransposedWords words[CORE_MAX_CELLS / 8];
    int groups = (area + 7) / 8;
    for (int group = 0; group < groups; group++)
        transpose_to_text(&words[group], cells + 8 * group, BATCH_DEPTH);
    for (int lane = 0; lane < PLANE_BITS; lane++, text += area)
        UNROLLED_4X4
    for (int group = 0; group < groups; group++)
        bytes_store(text + 8 * group, words[group].lanes[lane]);
}

/* The gain's first digit is always 0, so the legal moves travel in its place. */
PLANE_FUNCTION void batch_write_gain(char *restrict gain, char *restrict legal, BoardsCell *digits,
                                     const Plane *moves) {
    TransposedWords words;
    number_assign(digits[0], CORE_DIRECTIONS, moves);
    transpose_to_text(&words, digits, 4);
    for (int lane = 0; lane < PLANE_BITS; lane++) {
        uint64_t word = words.lanes[lane];
        legal[lane] = (char)word;
        bytes_store(gain + 8 * lane, (word & ~UINT64_C(0xFF)) | '0');
    }
}

PLANE_INLINE void batch_step_block(const KernelBatch *batch, BoardsShape shape, size_t first) {
    BatchBlock *block = (BatchBlock *)batch->state + first / PLANE_BITS;
    int area = shape.rows * shape.columns;
    Plane *legal = block->legal, over = ~number_nonzero(legal, CORE_DIRECTIONS);
    if (plane_any(over)) batch_restart(batch, block, area, first, (PlaneWords){over});

    Plane inputs[BATCH_INPUTS];
    batch_read(inputs, block, batch->directions + first, batch->rules.four);
    BoardsMove move = {.vertical = inputs[BATCH_VERTICAL], .backward = inputs[BATCH_BACKWARD]};
    move.moving =
        plane_select(move.vertical, plane_select(move.backward, legal[CORE_DOWN], legal[CORE_UP]),
                     plane_select(move.backward, legal[CORE_RIGHT], legal[CORE_LEFT]));

    BoardsCell merges[BOARDS_MAX_MERGES], digits[8] = {0};
    batch_gain(digits, merges, boards_slide(block->cells, shape, move, merges), shape.index_width);

    Plane spawning = move.moving | over;
    boards_spawn(block->cells, shape, spawning, inputs[BATCH_FOUR], inputs + BATCH_FRACTION, 32);
    UNROLLED
    for (int row = 0; row < 64; row++)
        block->positions[row].plane += -(spawning >> row & 1) & PLANE_DRAW_STEP;

    boards_legal(block->cells, shape, legal);
    number_increment(block->moves, BATCH_MOVES_WIDTH, move.moving);
    Plane spent = ~number_below(block->moves, BATCH_MOVES_WIDTH, batch->max_moves);
    number_set(legal, CORE_DIRECTIONS, spent, 0);

    batch_write_cells(batch->cells + first * (size_t)area, block->cells, area);
    batch_write_gain(batch->gain + 8 * first, batch->legal + first, digits, legal);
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

#endif

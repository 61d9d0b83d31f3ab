/* `step` and `expand`, in blocks of PLANE_BITS boards.
 *
 * The boards of a batch stay bit-sliced from step to step. Its random draws do not: they are
 * 64-bit arithmetic, which ordinary words do far better, so only their outcome becomes planes. */
#ifndef SIMD_STEPS_H
#define SIMD_STEPS_H

#include "simd/transpose.h"

/* A game starts with tiles that add up to at most 2^31, and has fewer than 2^26 moves. So the sum
 * stays below 2^32: an exponent fits five planes, and a gain fits eight hex digits. */
enum { STEPS_MOVES_WIDTH = 26, STEPS_DEPTH = 5, STEPS_GAIN_DIGITS = 8 };

typedef struct {
    Plane legal[CORE_DIRECTIONS];
    Plane moves[STEPS_MOVES_WIDTH];
    PlaneWords positions[64]; /* for plane_draw: [i] is for the lanes at bit i of each word */
    BoardsCell cells[CORE_MAX_CELLS];
} StepsBlock;

_Static_assert(sizeof(StepsBlock) <= KERNEL_STATE_PER_LANE * PLANE_BITS, "a block fits its room");

/* ---- What the two commands share ---- */

PLANE_SHARED void steps_read_cells(BoardsCell *cells, int area, const CoreTile *boards) {
    transpose_read(cells, area, BOARDS_DEPTH, boards);
}

/* Writes TRANSPOSE_PART cells of each lane. Without tiles past 32768 that is half the work. */
PLANE_SHARED void steps_write_part(char *text, size_t size, BoardsCell *cells, bool large) {
    if (large)
        transpose_write_cells(text, size, cells, TRANSPOSE_PART, STEPS_DEPTH);
    else
        transpose_write_cells(text, size, cells, TRANSPOSE_PART, 4);
}

/* Writes `size` digits for each lane. A last part that is not full reaches into the next lane, and
 * so it is written first. If it is the only part, it is moved into place afterwards. */
PLANE_SHARED void steps_write_cells(char *text, BoardsCell *cells, size_t size) {
    Plane high = {0};
    for (size_t cell = 0; cell < size; cell++)
        high |= cells[cell][4];
    bool large = plane_any(high);
    if (size >= TRANSPOSE_PART) {
        for (size_t at = (size - 1) / TRANSPOSE_PART + 1; at-- > 0;)
            steps_write_part(text + at * TRANSPOSE_PART, size, cells + at * TRANSPOSE_PART, large);
        return;
    }
    char parts[PLANE_BITS * TRANSPOSE_PART];
    steps_write_part(parts, TRANSPOSE_PART, cells, large);
    for (size_t lane = 0; lane < PLANE_BITS; lane++)
        memcpy(text + lane * size, parts + lane * TRANSPOSE_PART, TRANSPOSE_PART);
}

/* Adds up the tiles that merging made, into hex digits with the highest first. It goes through the
 * binary places from the lowest, and adds the number of tiles of that place to the carry. */
PLANE_SHARED void steps_gain(BoardsCell *digits, BoardsCell *merges, int count) {
    BoardsCensus census;
    boards_begin_census(&census, merges, count, plane_of(true));
    Plane sum[BOARDS_INDEX_WIDTH + 1];
    number_clear(sum, COUNT_OF(sum));
    for (int family = 0; family < STEPS_GAIN_DIGITS; family++) {
        Plane *digit = digits[STEPS_GAIN_DIGITS - 1 - family];
        bool found = boards_find_family(&census, family);
        for (int member = 0; found && member < 4; member++) {
            if (4 * family + member >= 2) boards_count(sum, BOARDS_INDEX_WIDTH, &census, member);
            digit[member] = sum[0];
            number_assign(sum, BOARDS_INDEX_WIDTH, sum + 1);
        }
        if (found) continue;
        number_assign(digit, 4, sum);
        number_assign(sum, 2, sum + 4);
        number_clear(sum + 2, 4);
    }
}

/* ---- step ---- */

PLANE_INLINE int steps_lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    int bit = 0;
    while (!(word >> bit & 1))
        bit++;
    return bit;
#endif
}

/* Starts the next game of each lane that is over. One with no given board gets its first tile here,
 * and its second from the spawn of the step. */
PLANE_SHARED void steps_restart(const KernelLanes *lanes, StepsBlock *block, int area, size_t first,
                                const PlaneWords *over) {
    BoardsCell starts[CORE_MAX_CELLS];
    if (lanes->starts) steps_read_cells(starts, area, lanes->starts + first * (size_t)area);
    for (int cell = 0; cell < area; cell++)
        if (lanes->starts)
            number_copy(block->cells[cell], BOARDS_DEPTH, over->plane, starts[cell]);
        else
            number_set(block->cells[cell], BOARDS_DEPTH, over->plane, 0);
    number_set(block->moves, STEPS_MOVES_WIDTH, over->plane, 0);

    for (size_t word = 0; word < PLANE_WORDS; word++)
        for (uint64_t rest = over->words[word]; rest; rest &= rest - 1) {
            size_t bit = (size_t)steps_lowest_bit(rest);
            uint64_t *seed = &lanes->seeds[first + bit % 8 * sizeof(Plane) + 8 * word + bit / 8];
            block->positions[bit].words[word] = *seed + (lanes->starts ? 1 : 2) * PLANE_DRAW_STEP;
            uint64_t draw = core_draw(*seed, 1), cell = (draw >> 32) * (uint64_t)area >> 32;
            bool four = (draw & UINT32_MAX) * 100 >> 32 < lanes->rules.four;
            if (!lanes->starts)
                ((PlaneWords *)block->cells[cell])[four].words[word] |= rest & -rest;
            *seed += lanes->count;
        }
}

/* Takes a draw for each lane whose number of empty cells is not 0, as core_spawn does. In the
 * result, planes 0 to 5 are the number of empty cells to skip, and plane 7 asks for a 4.
 *
 * Each word of `bytes` holds the numbers of eight lanes, which take their turns. A 4 is due if the
 * draw's low half is below a bound, and then subtracting that bound borrows. */
PLANE_SHARED void steps_draw(Plane *result, PlaneWords *positions, const Plane *empty, int four) {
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

PLANE_SHARED void steps_write_gain(char *text, BoardsCell *digits) {
    transpose_write_cells(text, STEPS_GAIN_DIGITS, digits, STEPS_GAIN_DIGITS, 4);
}

PLANE_INLINE void steps_spawn(StepsBlock *block, BoardsShape shape, int four, Plane spawning,
                              Plane *empty) {
    Plane count[BOARDS_INDEX_WIDTH], spawn[8];
    boards_find_empty(block->cells, shape, empty);
    number_clear(count, BOARDS_INDEX_WIDTH);
    boards_count_empty(count, shape, empty);
    number_set(count, shape.index_width, ~spawning, 0);
    steps_draw(spawn, block->positions, count, four);
    boards_spawn(block->cells, shape, empty, spawn, spawning & ~spawn[7], spawning & spawn[7]);
}

PLANE_INLINE void steps_play_block(const KernelLanes *lanes, size_t first) {
    StepsBlock *block = (StepsBlock *)lanes->state + first / PLANE_BITS;
    int rows = lanes->rules.rows, columns = lanes->rules.columns, four = lanes->rules.four;
    int area = rows * columns;
    Plane *legal = block->legal, over = ~number_nonzero(legal, CORE_DIRECTIONS), direction[2];
    if (plane_any(over)) steps_restart(lanes, block, area, first, &(PlaneWords){over});

    transpose_read_number(direction, 2, lanes->directions + first);
    BoardsMove move = {.vertical = direction[1], .backward = direction[0]};
    move.moving =
        plane_select(move.vertical, plane_select(move.backward, legal[CORE_DOWN], legal[CORE_UP]),
                     plane_select(move.backward, legal[CORE_RIGHT], legal[CORE_LEFT]));
    BoardsCell merges[BOARDS_MAX_MERGES], gain[STEPS_GAIN_DIGITS];
    Plane spawning = lanes->starts ? move.moving : move.moving | over, empty[CORE_MAX_CELLS];
    if (rows == 4 && columns == 4) {
        steps_gain(gain, merges, boards_slide_4x4(block->cells, BOARDS_DEPTH, &move, merges));
        steps_spawn(block, (BoardsShape){4, 4, BOARDS_DEPTH, 4}, four, spawning, empty);
        boards_legal_4x4(block->cells, BOARDS_DEPTH, empty, legal);
    } else {
        steps_gain(gain, merges, boards_slide(block->cells, rows, columns, &move, true, merges));
        steps_spawn(block, boards_shape(rows, columns), four, spawning, empty);
        boards_legal(block->cells, rows, columns, empty, legal);
    }

    number_increment(block->moves, STEPS_MOVES_WIDTH, move.moving);
    Plane spent = ~number_below(block->moves, STEPS_MOVES_WIDTH, lanes->max_moves);
    number_set(legal, CORE_DIRECTIONS, spent, 0);

    steps_write_cells(lanes->text.cells + first * (size_t)area, block->cells, (size_t)area);
    transpose_write_number(lanes->text.legal + first, TRANSPOSE_PART, legal, CORE_DIRECTIONS);
    steps_write_gain(lanes->text.gain + 8 * first, gain);
}

/* Kernel.step. */
PLANE_FUNCTION void steps_play(const KernelLanes *lanes) {
    for (size_t first = 0; first < lanes->count; first += PLANE_BITS)
        steps_play_block(lanes, first);
}

/* ---- One lane at a time ---- */

/* Where a lane's bit is in the planes of its block. */
typedef struct {
    StepsBlock *block;
    size_t word, bit;
} StepsLane;

PLANE_INLINE StepsLane steps_lane(const KernelLanes *lanes, size_t lane) {
    size_t byte = lane % sizeof(Plane), bit = lane % PLANE_BITS / sizeof(Plane);
    return (StepsLane){(StepsBlock *)lanes->state + lane / PLANE_BITS, byte / 8,
                       byte % 8 * 8 + bit};
}

PLANE_SHARED void steps_set_lane(Plane *number, int width, StepsLane at, uint64_t value) {
    for (int place = 0; place < width; place++) {
        PlaneWords plane = {number[place]};
        uint64_t *word = &plane.words[at.word];
        *word = (*word & ~(UINT64_C(1) << at.bit)) | (value >> place & 1) << at.bit;
        number[place] = plane.plane;
    }
}

/* Kernel.draws. Multiplying by the inverse of PLANE_DRAW_STEP, modulo 2^64, divides by it. */
PLANE_FUNCTION uint64_t steps_draws(const KernelLanes *lanes, size_t lane) {
    StepsLane at = steps_lane(lanes, lane);
    uint64_t seed = lanes->seeds[lane] - lanes->count;
    return (at.block->positions[at.bit].words[at.word] - seed) * UINT64_C(0xF1DE83E19937733D) - 1;
}

/* Kernel.place. */
PLANE_FUNCTION void steps_place(const KernelLanes *lanes, size_t lane, const CoreGame *game,
                                CoreDirections legal) {
    StepsLane at = steps_lane(lanes, lane);
    for (int cell = 0; cell < game->rules.rows * game->rules.columns; cell++)
        steps_set_lane(at.block->cells[cell], BOARDS_DEPTH, at, game->board.cells[cell]);
    steps_set_lane(at.block->legal, CORE_DIRECTIONS, at, legal);
    steps_set_lane(at.block->moves, STEPS_MOVES_WIDTH, at, game->moves);
    at.block->positions[at.bit].words[at.word] = game->seed + (game->draws + 1) * PLANE_DRAW_STEP;
    lanes->seeds[lane] = game->seed + lanes->count;
}

/* ---- expand ---- */

/* The text of many afterstates outgrows the nearest caches, and is written in scattered parts. */
PLANE_INLINE void steps_prefetch(const char *text, size_t size) {
#ifdef __GNUC__
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch(text + at);
#else
    (void)text, (void)size;
#endif
}

PLANE_INLINE void steps_expand_block(BoardsShape shape, const CoreTile *boards, KernelText text) {
    int area = shape.rows * shape.columns;
    BoardsCell cells[CORE_MAX_CELLS], after[CORE_DIRECTIONS * CORE_MAX_CELLS];
    steps_read_cells(cells, area, boards);
    for (int direction = 0; direction < CORE_DIRECTIONS; direction++) {
        BoardsCell merges[BOARDS_MAX_MERGES], gains[2 * STEPS_GAIN_DIGITS];
        steps_prefetch(text.gain + direction * 8 * PLANE_BITS, 8 * PLANE_BITS);
        steps_prefetch(text.cells + direction * area * PLANE_BITS, (size_t)area * PLANE_BITS);
        BoardsLines lines = boards_lines(shape.rows, shape.columns, direction >= CORE_UP);
        ptrdiff_t edge = direction & 1 ? (lines.length - 1) * lines.step : 0;
        if (direction & 1) lines.step = -lines.step;
        BoardsCell *end = boards_slide_lines(after + direction * area + edge, cells + edge, lines,
                                             plane_of(true), merges);
        if (direction & 1) continue;
        /* Opposite moves merge the same number of each tile, so they gain the same. */
        steps_gain(gains, merges, (int)(end - merges));
        for (int digit = 0; digit < STEPS_GAIN_DIGITS; digit++)
            number_assign(gains[STEPS_GAIN_DIGITS + digit], 4, gains[digit]);
        for (int at = 0; at < 2 * STEPS_GAIN_DIGITS; at += TRANSPOSE_PART)
            steps_write_part(text.gain + 8 * direction + at, 32, gains + at, false);
    }
    steps_write_cells(text.cells, after, CORE_DIRECTIONS * (size_t)area);

    Plane empty[CORE_MAX_CELLS], legal[CORE_DIRECTIONS];
    boards_find_empty(cells, shape, empty);
    boards_legal(cells, shape.rows, shape.columns, empty, legal);
    transpose_write_number(text.legal, TRANSPOSE_PART, legal, CORE_DIRECTIONS);
}

/* Kernel.expand. */
PLANE_FUNCTION void steps_expand(CoreRules rules, const CoreTile *boards, size_t count,
                                 KernelText text) {
    size_t area = (size_t)rules.rows * rules.columns;
    for (size_t first = 0; first < count; first += PLANE_BITS, boards += PLANE_BITS * area) {
        KernelText part = {text.cells + 4 * area * first, text.legal + first,
                           text.gain + 32 * first};
        steps_expand_block(boards_shape(rules.rows, rules.columns), boards, part);
    }
}

#endif

/* The commands `step` and `expand`. `step` makes one move in each lane (each game of a batch).
 * `expand` slides each of many boards in all four directions, and spawns nothing. Both work on one
 * block at a time, which is as many boards as a plane has bits. Read boards.h and transpose.h
 * first, and then start from steps_play_block or steps_expand_block.
 *
 * The boards of a batch stay bit-sliced from one step to the next. Only the moves come in as bytes,
 * and only the reply goes out as text:
 *
 *     directions -> planes -> slide -> spawn -> legal moves -> digits of the reply
 *                                        ^
 *                                   random draws
 *
 * Unlike a playout, a lane must get exactly the spawns that core.c gives for its seed. Those come
 * from 64-bit multiplications, which would be very slow as circuits. So the draws are made in
 * ordinary words, and only their outcome is turned into planes. */
#ifndef SIMD_STEPS_H
#define SIMD_STEPS_H

#include "simd/transpose.h"

/* A game starts with tiles that add up to at most 2^31. It has fewer than 2^26 moves, and each adds
 * at most 4. So the sum stays below 2^32: an exponent fits five planes, and a gain fits eight hex
 * digits. */
enum { STEPS_MOVES_WIDTH = 26, STEPS_DEPTH = 5, STEPS_GAIN_DIGITS = 8 };

/* PLANE_BITS lanes of a batch. KernelLanes.state is an array of these blocks.
 *
 * `rng_states` is not bit-sliced. It has a whole word for each lane: the state from which
 * plane_draw makes the lane's next draw. rng_states[i].words[w] belongs to the lane at bit i of
 * word w. */
typedef struct {
    Plane legal[CORE_DIRECTIONS];   /* a game with no legal move is over */
    Plane moves[STEPS_MOVES_WIDTH]; /* the number of moves so far */
    PlaneWords rng_states[64];
    BoardsCell cells[CORE_MAX_CELLS];
} StepsBlock;

_Static_assert(sizeof(StepsBlock) <= KERNEL_STATE_PER_LANE * PLANE_BITS, "a block fits its room");

/* ---- What the two commands share ---- */

PLANE_SHARED void steps_read_cells(BoardsCell *cells, int area, const CoreTile *boards) {
    transpose_read(cells, area, BOARDS_DEPTH, boards);
}

/* Writes TRANSPOSE_PART cells of each lane as digits. `large` says that some tile is above 32768.
 * Otherwise four planes hold every exponent, which halves the work. */
PLANE_SHARED void steps_write_part(char *text, size_t size, BoardsCell *cells, bool large) {
    if (large)
        transpose_write_cells(text, size, cells, TRANSPOSE_PART, STEPS_DEPTH);
    else
        transpose_write_cells(text, size, cells, TRANSPOSE_PART, 4);
}

/* Writes `size` cells of each lane as digits.
 *
 * Only whole parts can be written, so a record's last part may spill into the next lane's record.
 * The parts are therefore written from last to first, and the first parts overwrite what was spilt.
 * A record that is shorter than one part has no such repair. Those records go to a buffer, and are
 * copied into place in the order of the lanes. */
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

/* Computes each game's gain, which is the sum of the tiles in `merges`. The result is eight hex
 * digits of four planes each, the highest digit first.
 *
 * This is addition by columns. A tile with the exponent n is a single 1 in binary place n. So for
 * each place, from the lowest, count the tiles of that exponent and add them to the carry in `sum`.
 * The lowest bit of `sum` is then the gain's bit in that place, and the rest carries on. A family
 * of four exponents (see boards.h) makes one hex digit. */
PLANE_SHARED void steps_gain(BoardsCell *digits, BoardsCell *merges, int count) {
    TileCounter counter;
    boards_begin_counting(&counter, merges, count, plane_of(true));
    Plane sum[BOARDS_INDEX_WIDTH + 1];
    number_clear(sum, COUNT_OF(sum));
    for (int family = 0; family < STEPS_GAIN_DIGITS; family++) {
        Plane *digit = digits[STEPS_GAIN_DIGITS - 1 - family];
        bool found = boards_select_family(&counter, family);
        for (int member = 0; found && member < 4; member++) {
            /* Exponent 0 is an empty cell, and no merge makes a 2. */
            if (4 * family + member >= 2) boards_count(sum, BOARDS_INDEX_WIDTH, &counter, member);
            digit[member] = sum[0];
            number_assign(sum, BOARDS_INDEX_WIDTH, sum + 1);
        }
        if (found) continue;

        /* No game made a tile of this family, so the digit is just four bits of the carry. */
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

/* Starts the next game in each lane that is `over`. `first` is the number of the block's first
 * lane. A game that has no given board needs two opening tiles. It gets the first here, and the
 * second from the spawn that ends this step. */
PLANE_SHARED void steps_restart(const KernelLanes *lanes, StepsBlock *block, int area, size_t first,
                                const PlaneWords *over) {
    /* Step 1: reset the boards and the counts of moves, for all those lanes at once. */
    BoardsCell starts[CORE_MAX_CELLS];
    if (lanes->starts) steps_read_cells(starts, area, lanes->starts + first * (size_t)area);
    for (int cell = 0; cell < area; cell++)
        if (lanes->starts)
            number_copy(block->cells[cell], BOARDS_DEPTH, over->plane, starts[cell]);
        else
            number_set(block->cells[cell], BOARDS_DEPTH, over->plane, 0);
    number_set(block->moves, STEPS_MOVES_WIDTH, over->plane, 0);

    /* Step 2: lane by lane, seed the generator and place the first tile as core_spawn would. The
     * index into `seeds` follows the order of lanes that transpose.h defines. */
    for (size_t word = 0; word < PLANE_WORDS; word++)
        for (uint64_t rest = over->words[word]; rest; rest &= rest - 1) {
            size_t bit = (size_t)steps_lowest_bit(rest);
            uint64_t *seed = &lanes->seeds[first + bit % 8 * sizeof(Plane) + 8 * word + bit / 8];
            block->rng_states[bit].words[word] = *seed + (lanes->starts ? 1 : 2) * PLANE_DRAW_STEP;
            uint64_t draw = core_draw(*seed, 1), cell = (draw >> 32) * (uint64_t)area >> 32;
            bool four = (draw & UINT32_MAX) * 100 >> 32 < lanes->rules.four;
            if (!lanes->starts)
                ((PlaneWords *)block->cells[cell])[four].words[word] |= rest & -rest;
            *seed += lanes->count;
        }
}

/* Draws a spawn for each lane, exactly as core_spawn does. `empty` is the number of empty cells. A
 * lane for which it is 0 does not use up a draw. In `result`, planes 0 to 5 are the number of empty
 * cells to skip, and plane 7 holds the lanes whose tile is a 4. */
PLANE_SHARED void steps_draw(Plane *result, PlaneWords *rng_states, const Plane *empty, int four) {
    uint64_t four_below = (((uint64_t)four << 32) + 99) / 100;

    /* Step 1: turn the counts into a byte for each lane, so that a word holds eight of them. */
    Plane bytes[8];
    transpose_to_bytes(bytes, empty, 6);

    /* Step 2: replace each byte by its lane's outcome. A draw needs a whole word, so the eight
     * lanes of a word take turns. */
    for (int bit = 0; bit < 8; bit++) {
        Plane outcomes = {0};
        UNROLLED
        for (int byte = 7; byte >= 0; byte--) {
            Plane *rng_state = &rng_states[8 * byte + bit].plane;
            Plane count = bytes[bit] >> 8 * byte & 0xFF, draw = plane_draw(*rng_state);

            /* The product has the number to skip in bits 32 to 37. The tile is a 4 if the draw's
             * low half is below `four_below`. The subtraction then borrows, which sets bit 39. So
             * bits 32 to 39 are the outcome. */
            Plane to_skip = (Plane)PLANE_MULTIPLY(draw >> 32, count);
            Plane borrow = ((draw & UINT32_MAX) - four_below) & UINT64_C(1) << 39;
            outcomes = outcomes << 8 | (to_skip | borrow) >> 32;
            *rng_state += plane_nonzero_words(count) & PLANE_DRAW_STEP;
        }
        bytes[bit] = outcomes;
    }

    /* Step 3: turn the outcomes back into planes. */
    transpose_to_number(result, 8, bytes);
}

PLANE_SHARED void steps_write_gain(char *text, BoardsCell *digits) {
    transpose_write_cells(text, STEPS_GAIN_DIGITS, digits, STEPS_GAIN_DIGITS, 4);
}

/* Adds the next tile in the games `spawning`. Leaves the cells that are still empty in `empty`. */
PLANE_INLINE void steps_spawn(StepsBlock *block, BoardsShape shape, int four, Plane spawning,
                              Plane *empty) {
    Plane count[BOARDS_INDEX_WIDTH], spawn[8];
    boards_find_empty(block->cells, shape, empty);
    number_clear(count, BOARDS_INDEX_WIDTH);
    boards_count_empty(count, shape, empty);
    number_set(count, shape.index_width, ~spawning, 0);
    steps_draw(spawn, block->rng_states, count, four);
    boards_spawn(block->cells, shape, empty, spawn, spawning & ~spawn[7], spawning & spawn[7]);
}

/* Makes one step in the block whose first lane is number `first`. */
PLANE_INLINE void steps_play_block(const KernelLanes *lanes, size_t first) {
    StepsBlock *block = (StepsBlock *)lanes->state + first / PLANE_BITS;
    int rows = lanes->rules.rows, columns = lanes->rules.columns, four = lanes->rules.four;
    int area = rows * columns;

    /* Step 1: restart the games that are over. Their `legal` stays empty until step 3, so they
     * ignore this step's direction. */
    Plane *legal = block->legal, over = ~number_nonzero(legal, CORE_DIRECTIONS), direction[2];
    if (plane_any(over)) steps_restart(lanes, block, area, first, &(PlaneWords){over});

    /* Step 2: read the directions. The two bits of a CoreDirection are exactly `backward` and
     * `vertical`. A game moves only if its direction is legal. */
    transpose_read_number(direction, 2, lanes->directions + first);
    BoardsMove move = {.vertical = direction[1], .backward = direction[0]};
    move.moving =
        plane_select(move.vertical, plane_select(move.backward, legal[CORE_DOWN], legal[CORE_UP]),
                     plane_select(move.backward, legal[CORE_RIGHT], legal[CORE_LEFT]));

    /* Step 3: slide, add up the gain, spawn, and find the next legal moves. */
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

    /* Step 4: end the games that have reached the limit on moves, by leaving them no legal move. */
    number_increment(block->moves, STEPS_MOVES_WIDTH, move.moving);
    Plane at_limit = ~number_below(block->moves, STEPS_MOVES_WIDTH, lanes->max_moves);
    number_set(legal, CORE_DIRECTIONS, at_limit, 0);

    /* Step 5: write the reply's three fields. */
    steps_write_cells(lanes->text.cells + first * (size_t)area, block->cells, (size_t)area);
    transpose_write_number(lanes->text.legal + first, TRANSPOSE_PART, legal, CORE_DIRECTIONS);
    steps_write_gain(lanes->text.gain + 8 * first, gain);
}

/* Implements Kernel.step. */
PLANE_FUNCTION void steps_play(const KernelLanes *lanes) {
    for (size_t first = 0; first < lanes->count; first += PLANE_BITS)
        steps_play_block(lanes, first);
}

/* ---- One lane at a time ---- */

/* Where a lane is stored: its block, and its bit in every plane of that block. transpose.h explains
 * the order of the lanes. */
typedef struct {
    StepsBlock *block;
    size_t word, bit;
} StepsLane;

PLANE_INLINE StepsLane steps_lane(const KernelLanes *lanes, size_t lane) {
    size_t byte = lane % sizeof(Plane), bit = lane % PLANE_BITS / sizeof(Plane);
    return (StepsLane){(StepsBlock *)lanes->state + lane / PLANE_BITS, byte / 8,
                       byte % 8 * 8 + bit};
}

/* Sets a bit-sliced number in one lane only. */
PLANE_SHARED void steps_set_lane(Plane *number, int width, StepsLane at, uint64_t value) {
    for (int place = 0; place < width; place++) {
        PlaneWords plane = {number[place]};
        uint64_t *word = &plane.words[at.word];
        *word = (*word & ~(UINT64_C(1) << at.bit)) | (value >> place & 1) << at.bit;
        number[place] = plane.plane;
    }
}

/* Implements Kernel.draws. No count of draws is stored, because the generator's state gives it: the
 * state is seed + (draws + 1) * PLANE_DRAW_STEP. The constant below is the inverse of
 * PLANE_DRAW_STEP modulo 2^64, so multiplying by it divides by the step. */
PLANE_FUNCTION uint64_t steps_draws(const KernelLanes *lanes, size_t lane) {
    StepsLane at = steps_lane(lanes, lane);
    uint64_t seed = lanes->seeds[lane] - lanes->count;
    return (at.block->rng_states[at.bit].words[at.word] - seed) * UINT64_C(0xF1DE83E19937733D) - 1;
}

/* Implements Kernel.place. */
PLANE_FUNCTION void steps_place(const KernelLanes *lanes, size_t lane, const CoreGame *game,
                                CoreDirections legal) {
    StepsLane at = steps_lane(lanes, lane);
    for (int cell = 0; cell < game->rules.rows * game->rules.columns; cell++)
        steps_set_lane(at.block->cells[cell], BOARDS_DEPTH, at, game->board.cells[cell]);
    steps_set_lane(at.block->legal, CORE_DIRECTIONS, at, legal);
    steps_set_lane(at.block->moves, STEPS_MOVES_WIDTH, at, game->moves);
    at.block->rng_states[at.bit].words[at.word] = game->seed + (game->draws + 1) * PLANE_DRAW_STEP;
    lanes->seeds[lane] = game->seed + lanes->count;
}

/* ---- expand ---- */

/* Asks for some memory ahead of its use. The text of many afterstates outgrows the nearest caches,
 * and is written in scattered parts, not from start to end. */
PLANE_INLINE void steps_prefetch(const char *text, size_t size) {
#ifdef __GNUC__
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch(text + at);
#else
    (void)text, (void)size;
#endif
}

/* Writes the afterstates, gains and legal moves of one block of boards.
 *
 * All the boards slide the same way at the same time, so none has to be mirrored or transposed. A
 * backward move just walks each line from its far end. The four afterstates lie one after another
 * in `after`, and are written as one record of four times the size. */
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

        /* Opposite moves merge the same number of each tile, so they gain the same. The gain of
         * left is written for right too, and the gain of up for down. */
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

/* Implements Kernel.expand. */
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

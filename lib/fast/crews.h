/* Random games to their end, a crew of 64 in each word of a plane.
 *
 * Every few moves, the games that have ended are scored and new ones take their places. No score
 * is kept meanwhile: it follows from a game's last tiles and the number of 4s it was given. */
#ifndef FAST_CREWS_H
#define FAST_CREWS_H

#include "fast/boards.h"
#include "fast/dice.h"
#include "fast/kernel.h"

typedef struct {
    BoardsCell cells[CORE_MAX_CELLS], first[CORE_MAX_CELLS];
    Dice dice;
    Plane moves_left[32];
    Plane playing;
    PlaneWords waiting, moves, fours, worth; /* a count in each word */
} Crews;

/* What making a tile out of 2s scores. */
static inline uint64_t crews_worth(int tile) { return tile ? (uint64_t)(tile - 1) << tile : 0; }

/* Uniform among the legal moves: an axis by its share of them, and then a way along it. */
PLANE_INLINE BoardsMove crews_choose(const Plane *legal, Plane playing, const Dice *dice) {
    Plane left = legal[CORE_LEFT], right = legal[CORE_RIGHT];
    Plane up = legal[CORE_UP], down = legal[CORE_DOWN];
    Plane uneven = (left & right) ^ (up & down);
    Plane by_share = plane_select(uneven, dice_third(dice) ^ (up & down), dice_coin(dice, 0));
    Plane vertical = (up | down) & (by_share | ~(left | right));
    Plane forward = plane_select(vertical, up, left), back = plane_select(vertical, down, right);
    return (BoardsMove){playing, vertical, back & (dice_coin(dice, 1) | ~forward)};
}

/* Takes each game from after one slide to after the next. */
PLANE_INLINE void crews_move(Crews *crews, BoardsShape shape, int four, int length_width) {
    Plane playing = crews->playing, legal[CORE_DIRECTIONS];
    dice_roll(&crews->dice);
    Plane fours = playing & dice_percent(&crews->dice, four);
    boards_spawn(crews->cells, shape, playing, fours, dice_fraction(&crews->dice),
                 DICE_SPARE_BITS + shape.index_width);
    crews->moves.plane += plane_population(playing);
    crews->fours.plane += plane_population(fours);

    playing &= ~number_decrement(crews->moves_left, length_width, playing);
    playing &= boards_legal(crews->cells, shape, legal);
    boards_slide(crews->cells, shape, crews_choose(legal, playing, &crews->dice), NULL);
    crews->playing = playing;
}

PLANE_INLINE void crews_score(Crews *crews, BoardsShape shape, Plane ended) {
    int area = shape.rows * shape.columns, width = shape.index_width + 1;
    for (int tile = boards_max_tile(crews->cells, area, shape.depth, ended); tile > 1; tile--) {
        Plane count[NUMBER_MAX_COUNT_WIDTH] = {0}, total = {0};
        boards_tally(count, width, crews->cells, area, shape.depth, tile);
        UNROLLED
        for (int bit = 0; bit < width; bit++)
            total += plane_population(count[bit] & ended) << bit;
        crews->worth.plane += total * crews_worth(tile);
    }
}

/* The free places that waiting games take. */
PLANE_INLINE Plane crews_admit(Crews *crews) {
    PlaneWords places = {~crews->playing}, count = {plane_population(places.plane)};
    for (int word = 0; word < PLANE_WORDS; word++) {
        if (crews->waiting.words[word] == 0) places.words[word] = count.words[word] = 0;
        for (; count.words[word] > crews->waiting.words[word]; count.words[word]--)
            places.words[word] &= places.words[word] - 1;
    }
    crews->waiting.plane -= count.plane;
    return places.plane;
}

/* Moves between refills: about one a cell, evened out so that `length` falls near a round's end. */
static inline uint32_t crews_round(uint32_t area, uint32_t length) {
    uint32_t rounds = (length + area - 1) / area;
    return (length + rounds - 1) / rounds;
}

PLANE_INLINE void crews_run(Crews *crews, BoardsShape shape, int four, uint32_t length) {
    int area = shape.rows * shape.columns, length_width = number_width(length - 1);
    uint32_t round = crews_round((uint32_t)area, length);
    Plane unscored = {0};
    do {
        Plane starting = crews_admit(crews);
        if (plane_any(starting & unscored)) {
            crews_score(crews, shape, unscored & ~crews->playing);
            unscored = crews->playing;
        }
        for (int cell = 0; cell < area; cell++)
            number_copy(crews->cells[cell], shape.depth, starting, crews->first[cell]);
        number_set(crews->moves_left, length_width, starting, length - 1);
        crews->playing |= starting;
        unscored |= starting;
        for (uint32_t move = 0; move < round; move++)
            crews_move(crews, shape, four, length_width);
    } while (plane_any(crews->playing | crews->waiting.plane));
    crews_score(crews, shape, unscored);
}

PLANE_INLINE void crews_prepare(Crews *crews, const KernelCrew *jobs, int area) {
    PlaneWords seeds, tiles;
    for (int word = 0; word < PLANE_WORDS; word++) {
        seeds.words[word] = jobs[word].seed;
        crews->waiting.words[word] = jobs[word].games;
    }
    dice_seed(&crews->dice, seeds.plane);
    for (int cell = 0; cell < area; cell++) {
        for (int word = 0; word < PLANE_WORDS; word++)
            tiles.words[word] = jobs[word].first.board.cells[cell];
        for (int bit = 0; bit < BOARDS_MAX_DEPTH; bit++)
            crews->first[cell][bit] = -(tiles.plane >> bit & 1);
    }
}

PLANE_INLINE void crews_report(const Crews *crews, KernelCrew *jobs, int area) {
    for (int word = 0; word < PLANE_WORDS; word++) {
        KernelCrew *job = &jobs[word];
        uint64_t first_worth = 0;
        for (int cell = 0; cell < area; cell++)
            first_worth += crews_worth(job->first.board.cells[cell]);
        uint64_t made = crews->worth.words[word] - 4 * crews->fours.words[word];
        job->gain = made - job->games * first_worth + job->games * job->first.gain;
        job->moves = crews->moves.words[word];
    }
}

/* Kernel.playout. The tuned case is a 4x4 board on which no tile can outgrow four bits. */
PLANE_FUNCTION void crews_play(KernelCrew *jobs, int four, uint32_t length) {
    const CoreBoard *board = &jobs->first.board;
    int rows = board->rows, columns = board->columns, area = rows * columns;
    uint64_t largest_sum = 4 * (uint64_t)length;
    for (int cell = 0; cell < area; cell++)
        largest_sum += core_value(board->cells[cell]);

    Crews crews = {0};
    crews_prepare(&crews, jobs, area);
    if (rows == 4 && columns == 4 && largest_sum < 65536)
        crews_run(&crews, (BoardsShape){4, 4, 4, 4}, four, length);
    else
        crews_run(&crews, (BoardsShape){rows, columns, BOARDS_MAX_DEPTH, 6}, four, length);
    crews_report(&crews, jobs, area);
}

#endif

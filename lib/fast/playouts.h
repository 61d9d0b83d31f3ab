/* Plays bit-sliced random games to their end, and adds up their scores and moves.
 *
 * Each word of a plane has 64 slots, through which the games of one KernelGroup pass. Every few
 * moves, the games that have ended are scored, and waiting games take their slots. No score is kept
 * in between, because it can be worked out from a game's final tiles and its number of spawned 4s.
 */
#ifndef FAST_PLAYOUTS_H
#define FAST_PLAYOUTS_H

#include "fast/boards.h"
#include "fast/kernel.h"

/* ---- The random generator ----
 *
 * Playouts need far more random bits than core_draw could supply in the time, but need only fair
 * odds and not a game's own stream. A lagged Fibonacci generator costs one addition a plane. */

/* Each advance gives 55 new planes: three fractions of GENERATOR_PRECISION bits (for the spawn's
 * cell, its tile, and a chance of one in three), and one more bit. Choosing a cell uses
 * GENERATOR_SPARE_BITS more than a cell's index has. Fewer would bias the largest playouts. */
enum {
    GENERATOR_PRECISION = 18,
    GENERATOR_SPARE_BITS = 12,
    GENERATOR_LONG_LAG = 55,
    GENERATOR_SHORT_LAG = 24
};

typedef struct {
    Plane planes[GENERATOR_LONG_LAG];
} Generator;

PLANE_INLINE void generator_seed(Generator *generator, Plane seeds) {
    for (int i = 0; i < GENERATOR_LONG_LAG; i++)
        generator->planes[i] = plane_draw(seeds += PLANE_DRAW_STEP);
}

/* The rotation moves each bit of the sum to another game, so that the bits which one game gets
 * are not related to one another by the addition. */
PLANE_INLINE Plane generator_mix(Plane a, Plane b) { return (a + b) << 23 | (a + b) >> 41; }

PLANE_INLINE void generator_advance(Generator *generator) {
    Plane *planes = generator->planes;
    UNROLLED
    for (int i = 0; i < GENERATOR_SHORT_LAG; i++)
        planes[i] = generator_mix(planes[i], planes[i + GENERATOR_LONG_LAG - GENERATOR_SHORT_LAG]);
    UNROLLED
    for (int i = GENERATOR_SHORT_LAG; i < GENERATOR_LONG_LAG; i++)
        planes[i] = generator_mix(planes[i], planes[i - GENERATOR_SHORT_LAG]);
}

PLANE_INLINE const Plane *generator_fraction(const Generator *generator) {
    return generator->planes;
}

PLANE_INLINE Plane generator_percent(const Generator *generator, int percent) {
    uint32_t bound = (((uint32_t)percent << GENERATOR_PRECISION) + 50) / 100;
    return number_below(generator->planes + GENERATOR_PRECISION, GENERATOR_PRECISION, bound);
}

PLANE_INLINE Plane generator_third(const Generator *generator) {
    return number_below(generator->planes + 2 * GENERATOR_PRECISION, GENERATOR_PRECISION,
                        (1 << GENERATOR_PRECISION) / 3);
}

/* Coin 0 shares its plane with generator_third, so a move may use only one of the two. */
PLANE_INLINE Plane generator_coin(const Generator *generator, int coin) {
    return generator->planes[3 * GENERATOR_PRECISION - 1 + coin];
}

/* ---- The games ---- */

typedef struct {
    BoardsCell *cells, *spare; /* each slide goes from one to the other */
    BoardsCell first[CORE_MAX_CELLS];
    Generator generator;
    Plane moves_left[32];
    Plane playing;
    PlaneWords waiting, moves, fours, worth; /* each word counts for its group */
} Playouts;

/* The score of all the merges that make this tile out of 2s. */
static inline uint64_t playouts_worth(int tile) { return tile ? (uint64_t)(tile - 1) << tile : 0; }

/* Picks a legal move uniformly: first horizontal or vertical, in proportion to the legal moves of
 * each, and then one of the two directions on that axis. */
PLANE_INLINE BoardsMove playouts_choose(const Plane *legal, Plane playing,
                                        const Generator *generator) {
    Plane left = legal[CORE_LEFT], right = legal[CORE_RIGHT];
    Plane up = legal[CORE_UP], down = legal[CORE_DOWN];
    Plane uneven = (left & right) ^ (up & down);
    Plane by_share = plane_select(uneven, generator_third(generator) ^ (up & down),
                                  generator_coin(generator, 0));
    Plane vertical = (up | down) & (by_share | ~(left | right));
    Plane forward = plane_select(vertical, up, left), back = plane_select(vertical, down, right);
    return (BoardsMove){playing, vertical, back & (generator_coin(generator, 1) | ~forward)};
}

/* Takes each game from one afterstate to the next: a spawn, and then a random slide. */
PLANE_INLINE void playouts_move(Playouts *games, BoardsShape shape, int four, int length_width) {
    Plane playing = games->playing, legal[CORE_DIRECTIONS];
    generator_advance(&games->generator);
    Plane fours = playing & generator_percent(&games->generator, four);
    Plane empty[CORE_MAX_CELLS], count[NUMBER_MAX_COUNT_WIDTH] = {0};
    Plane to_skip[NUMBER_MAX_COUNT_WIDTH] = {0};
    boards_find_empty(games->cells, shape, empty);
    boards_count_empty(count, shape, empty);
    number_scale(to_skip, count, shape.index_width, generator_fraction(&games->generator),
                 GENERATOR_SPARE_BITS + shape.index_width);
    boards_spawn(games->cells, shape, empty, to_skip, playing & ~fours, fours);
    games->moves.plane += plane_population(playing);
    games->fours.plane += plane_population(fours);

    playing &= ~number_decrement(games->moves_left, length_width, playing);
    playing &= boards_legal(games->cells, shape, empty, legal);
    BoardsCell *after = games->spare;
    boards_slide(after, games->cells, shape, playouts_choose(legal, playing, &games->generator),
                 NULL);
    games->spare = games->cells;
    games->cells = after;
    games->playing = playing;
}

PLANE_INLINE void playouts_score(Playouts *games, BoardsShape shape, Plane ended) {
    int area = shape.rows * shape.columns, width = shape.index_width + 1;
    for (int tile = boards_max_tile(games->cells, area, shape.depth, ended); tile > 1; tile--) {
        Plane count[NUMBER_MAX_COUNT_WIDTH] = {0}, total = {0};
        boards_count(count, width, games->cells, area, shape.depth, tile);
        UNROLLED
        for (int bit = 0; bit < width; bit++)
            total += plane_population(count[bit] & ended) << bit;
        games->worth.plane += total * playouts_worth(tile);
    }
}

/* Gives free slots to waiting games, and returns those slots. */
PLANE_INLINE Plane playouts_admit(Playouts *games) {
    PlaneWords slots = {~games->playing}, count = {plane_population(slots.plane)};
    for (int word = 0; word < PLANE_WORDS; word++) {
        if (games->waiting.words[word] == 0) slots.words[word] = count.words[word] = 0;
        for (; count.words[word] > games->waiting.words[word]; count.words[word]--)
            slots.words[word] &= slots.words[word] - 1;
    }
    games->waiting.plane -= count.plane;
    return slots.plane;
}

/* The moves in a round, after which slots are refilled. It is about the number of cells, adjusted
 * so that a game of the full `length` ends near the end of a round and wastes little of it. */
static inline uint32_t playouts_round(uint32_t area, uint32_t length) {
    uint32_t rounds = (length + area - 1) / area;
    return (length + rounds - 1) / rounds;
}

PLANE_INLINE void playouts_run(Playouts *games, BoardsShape shape, int four, uint32_t length) {
    int area = shape.rows * shape.columns, length_width = (number_width(length - 1) + 1) / 2 * 2;
    uint32_t round = playouts_round((uint32_t)area, length);
    Plane unscored = {0};
    for (;;) {
        bool done = !plane_any(games->playing | games->waiting.plane);
        Plane starting = playouts_admit(games);
        if (done || plane_any(starting & unscored)) {
            playouts_score(games, shape, unscored & ~games->playing);
            unscored = games->playing;
        }
        if (done) return;
        for (int cell = 0; cell < area; cell++)
            number_copy(games->cells[cell], shape.depth, starting, games->first[cell]);
        number_set(games->moves_left, length_width, starting, length - 1);
        games->playing |= starting;
        unscored |= starting;
        for (uint32_t move = 0; move < round; move++)
            playouts_move(games, shape, four, length_width);
    }
}

PLANE_INLINE void playouts_prepare(Playouts *games, const KernelGroup *groups, int area) {
    PlaneWords seeds, tiles;
    for (int word = 0; word < PLANE_WORDS; word++) {
        seeds.words[word] = groups[word].seed;
        games->waiting.words[word] = groups[word].games;
    }
    generator_seed(&games->generator, seeds.plane);
    for (int cell = 0; cell < area; cell++) {
        for (int word = 0; word < PLANE_WORDS; word++)
            tiles.words[word] = groups[word].first.board.cells[cell];
        for (int bit = 0; bit < BOARDS_MAX_DEPTH; bit++)
            games->first[cell][bit] = -(tiles.plane >> bit & 1);
    }
}

PLANE_INLINE void playouts_report(const Playouts *games, KernelGroup *groups, int area) {
    for (int word = 0; word < PLANE_WORDS; word++) {
        KernelGroup *group = &groups[word];
        uint64_t first_worth = 0;
        for (int cell = 0; cell < area; cell++)
            first_worth += playouts_worth(group->first.board.cells[cell]);
        uint64_t made = games->worth.words[word] - 4 * games->fours.words[word];
        group->gain = made - group->games * first_worth + group->games * group->first.gain;
        group->moves = games->moves.words[word];
    }
}

/* Kernel.playout. The tuned case is a 4x4 board on which no tile can outgrow four bits. */
PLANE_FUNCTION void playouts_play(KernelGroup *groups, int four, uint32_t length) {
    const CoreBoard *board = &groups->first.board;
    int rows = board->rows, columns = board->columns, area = rows * columns;
    uint64_t largest_sum = 4 * (uint64_t)length;
    for (int cell = 0; cell < area; cell++)
        largest_sum += core_value(board->cells[cell]);

    BoardsCell cells[2][CORE_MAX_CELLS];
    memset(cells[0], 0, (size_t)area * sizeof(BoardsCell));
    Playouts games = {.cells = cells[0], .spare = cells[1]};
    playouts_prepare(&games, groups, area);
    if (rows == 4 && columns == 4 && largest_sum < 65536)
        playouts_run(&games, (BoardsShape){4, 4, 4, 4}, four, length);
    else
        playouts_run(&games, (BoardsShape){rows, columns, BOARDS_MAX_DEPTH, 6}, four, length);
    playouts_report(&games, groups, area);
}

#endif

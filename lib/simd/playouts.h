/* Plays bit-sliced random games to their end, and adds up their scores and moves.
 *
 * Each word of a plane has 64 slots, through which the games of one KernelGroup pass. Every few
 * moves, the games that have ended are scored, and waiting games take their slots. No score is kept
 * in between, because it can be worked out from a game's final tiles and its number of spawned 4s.
 */
#ifndef SIMD_PLAYOUTS_H
#define SIMD_PLAYOUTS_H

#include "simd/boards.h"
#include "simd/kernel.h"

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
    UNROLLED_32
    for (int i = 0; i < GENERATOR_SHORT_LAG; i++)
        planes[i] = generator_mix(planes[i], planes[i + GENERATOR_LONG_LAG - GENERATOR_SHORT_LAG]);
    UNROLLED_32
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

enum { PLAYOUTS_ROUNDS_WIDTH = 20, PLAYOUTS_ROUNDS_BETWEEN_STOPS = 8 };

typedef struct {
    int rows, columns, four;
    bool usual; /* the board is 4x4, and no tile can outgrow four bits */
    Generator generator;
    Plane playing;
    PlaneWords waiting, moves, fours, worth; /* each word counts for its group */
    Plane rounds_left[PLAYOUTS_ROUNDS_WIDTH];
    BoardsCell cells[CORE_MAX_CELLS], first[CORE_MAX_CELLS];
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

PLANE_INLINE void playouts_spawn(Playouts *games, BoardsShape shape, Plane fours, Plane *empty) {
    Plane count[BOARDS_INDEX_WIDTH], to_skip[BOARDS_INDEX_WIDTH];
    boards_find_empty(games->cells, shape, empty);
    boards_count_empty(count, shape, empty);
    number_scale(to_skip, count, shape.index_width, generator_fraction(&games->generator),
                 GENERATOR_SPARE_BITS + shape.index_width);
    boards_spawn(games->cells, shape, empty, to_skip, games->playing & ~fours, fours);
}

PLANE_SHARED void playouts_spawn_usual(Playouts *games, Plane fours, Plane *legal) {
    Plane empty[16];
    playouts_spawn(games, (BoardsShape){4, 4, 4, 4}, fours, empty);
    boards_legal_4x4(games->cells, 4, empty, legal);
}

PLANE_SHARED void playouts_spawn_other(Playouts *games, Plane fours, Plane *legal) {
    Plane empty[CORE_MAX_CELLS];
    playouts_spawn(games, boards_shape(games->rows, games->columns), fours, empty);
    boards_legal(games->cells, games->rows, games->columns, empty, legal);
}

PLANE_SHARED void playouts_slide_usual(BoardsCell *cells, const BoardsMove *move) {
    boards_slide_4x4(cells, 4, move, NULL);
}

/* Takes each game from one afterstate to the next: a spawn, and then a random slide. The games
 * `spent` end after the spawn. */
PLANE_SHARED void playouts_move(Playouts *games, Plane spent) {
    generator_advance(&games->generator);
    /* With constant odds, the comparison has no branches. */
    Plane fours =
        games->playing & (games->four == 10 ? generator_percent(&games->generator, 10)
                                            : generator_percent(&games->generator, games->four));
    games->moves.plane += plane_population(games->playing);
    games->fours.plane += plane_population(fours);
    Plane legal[CORE_DIRECTIONS];
    if (games->usual)
        playouts_spawn_usual(games, fours, legal);
    else
        playouts_spawn_other(games, fours, legal);

    games->playing &= number_nonzero(legal, CORE_DIRECTIONS) & ~spent;
    BoardsMove move = playouts_choose(legal, games->playing, &games->generator);
    BoardsCell merges[BOARDS_MAX_MERGES];
    if (games->usual)
        playouts_slide_usual(games->cells, &move);
    else
        boards_slide(games->cells, games->rows, games->columns, &move, false, merges);
}

PLANE_SHARED void playouts_score(Playouts *games, Plane ended) {
    int area = games->rows * games->columns;
    BoardsCensus census;
    boards_begin_census(&census, games->cells, area, ended);
    for (int family = 0; family <= census.last_family; family++) {
        if (!boards_find_family(&census, family)) continue;
        for (int member = family ? 0 : 2; member < 4; member++) {
            Plane count[BOARDS_INDEX_WIDTH + 1], total = {0};
            number_clear(count, COUNT_OF(count));
            boards_count(count, COUNT_OF(count), &census, member);
            UNROLLED
            for (int bit = 0; bit <= BOARDS_INDEX_WIDTH; bit++)
                if (plane_any(count[bit])) total += plane_population(count[bit]) << bit;
            games->worth.plane += total * playouts_worth(4 * family + member);
        }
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

/* Games begin only between rounds, so all make their last move at the same place in a round. */
PLANE_INLINE bool playouts_run(Playouts *games, uint32_t length, const Stop *stop) {
    int area = games->rows * games->columns;
    uint32_t moves = playouts_round((uint32_t)area, length), last_move = (length - 1) % moves;
    Plane unscored = {0};
    for (uint64_t round = 0;; round++) {
        if (round % PLAYOUTS_ROUNDS_BETWEEN_STOPS == 0 && stop_requested(stop)) return false;
        bool done = !plane_any(games->playing | games->waiting.plane);
        Plane starting = playouts_admit(games);
        if (done || plane_any(starting & unscored)) {
            playouts_score(games, unscored & ~games->playing);
            unscored = games->playing;
        }
        if (done) return true;
        for (int cell = 0; cell < area; cell++)
            number_copy(games->cells[cell], BOARDS_DEPTH, starting, games->first[cell]);
        number_set(games->rounds_left, PLAYOUTS_ROUNDS_WIDTH, starting, (length - 1) / moves);
        games->playing |= starting;
        unscored |= starting;
        Plane last = number_decrement(games->rounds_left, PLAYOUTS_ROUNDS_WIDTH, games->playing);
        for (uint32_t move = 0; move < moves; move++)
            playouts_move(games, move == last_move ? last : (Plane){0});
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

/* Kernel.playout. */
PLANE_FUNCTION bool playouts_play(KernelGroup *groups, int four, uint32_t length,
                                  const Stop *stop) {
    const CoreBoard *board = &groups->first.board;
    int area = core_cell_count(board);
    Playouts games;
    memset(&games, 0, offsetof(Playouts, cells) + (size_t)area * sizeof(BoardsCell));
    games.rows = board->rows;
    games.columns = board->columns;
    games.four = four;
    games.usual = board->rows == 4 && area == 16 && kernel_largest_sum(board, length) < 1 << 16;
    playouts_prepare(&games, groups, area);
    bool finished = playouts_run(&games, length, stop);
    playouts_report(&games, groups, area);
    return finished;
}

#endif

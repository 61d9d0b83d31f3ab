/* Playouts: plays many games with uniformly random moves, and adds up their scores and lengths.
 * Read boards.h first, and then start from playouts_play at the end of this file.
 *
 * Each bit of a plane is a slot in which one game is played. The 64 slots of a word serve one
 * KernelGroup, which may have far more games than that. Games end at different times, so play goes
 * in rounds of a few moves, and waiting games take over the free slots between rounds:
 *
 *               round 1    round 2    round 3
 *     slot 0   |AAAAAAAA  |AAA.....  |DDDDDDDD  |
 *     slot 1   |BBBBB...  |CCCCCCCC  |CCCCCC..  |     . is an idle move
 *
 * No score is kept during play, because the final board nearly gives it. To make a tile of 2^n out
 * of 2s always scores (n - 1) * 2^n, whatever the moves were. A 4 that was spawned did not have to
 * be made, and so takes 4 off that total. It is therefore enough to count the final tiles and the
 * spawned 4s. */
#ifndef SIMD_PLAYOUTS_H
#define SIMD_PLAYOUTS_H

#include "simd/boards.h"
#include "simd/kernel.h"

/* ---- The random generator ----
 *
 * Playouts need far more random bits than core_draw could supply in the time. They need only fair
 * odds, and not the spawns of any particular seed. So they use a lagged Fibonacci generator, which
 * costs one addition and one rotation for each plane:
 *
 *     x[n] = rotate(x[n - 55] + x[n - 24])
 *
 * Each move takes 55 new planes. To each game they are three random fractions of
 * GENERATOR_PRECISION bits, and one bit more:
 *
 *     planes 0 to 17    which empty cell gets the new tile
 *     planes 18 to 35   whether that tile is a 4
 *     planes 36 to 53   a chance of one in three, for choosing the move
 *     plane 54          a coin, also for choosing the move */

/* The choice of a cell uses GENERATOR_SPARE_BITS more bits than a cell's index has. With fewer, the
 * cells' chances would be uneven enough to bias the largest runs of playouts. */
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

/* In a sum, each bit depends on the same bit of the operands, so one game's bits would be related
 * to each other. The rotation prevents that, by handing each bit of the sum to another game. */
PLANE_INLINE Plane generator_mix(Plane a, Plane b) { return (a + b) << 23 | (a + b) >> 41; }

/* Replaces all 55 planes with new ones. */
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

/* A mask that holds each game with a chance of `percent` in 100. */
PLANE_INLINE Plane generator_percent(const Generator *generator, int percent) {
    uint32_t bound = (((uint32_t)percent << GENERATOR_PRECISION) + 50) / 100;
    return number_below(generator->planes + GENERATOR_PRECISION, GENERATOR_PRECISION, bound);
}

/* A mask that holds each game with a chance of one in three. */
PLANE_INLINE Plane generator_third(const Generator *generator) {
    return number_below(generator->planes + 2 * GENERATOR_PRECISION, GENERATOR_PRECISION,
                        (1 << GENERATOR_PRECISION) / 3);
}

/* A fair coin for each game; `coin` is 0 or 1. Coin 0 is also the top bit of generator_third's
 * fraction, so in one move a game may use only one of those two. */
PLANE_INLINE Plane generator_coin(const Generator *generator, int coin) {
    return generator->planes[3 * GENERATOR_PRECISION - 1 + coin];
}

/* ---- The games ---- */

enum { PLAYOUTS_ROUNDS_WIDTH = 20, PLAYOUTS_ROUNDS_BETWEEN_STOPS = 8 };

typedef struct {
    int rows, columns, four;
    bool small_4x4; /* the board is 4x4, and no exponent can outgrow four planes */
    Generator generator;
    Plane playing; /* the slots whose games have not ended */

    /* Ordinary counters, a word for each group: the games yet to start, the moves made, the 4s
     * spawned, and the sum of playouts_tile_score over the final boards. */
    PlaneWords waiting, moves, fours, tile_scores; /* each word counts for its group */

    /* For each slot, the rounds until its game reaches the limit on its length. */
    Plane rounds_left[PLAYOUTS_ROUNDS_WIDTH];

    /* The boards in play, and the afterstate that each new game starts from. */
    BoardsCell cells[CORE_MAX_CELLS], first[CORE_MAX_CELLS];
} Playouts;

/* The score of all the merges that make this tile out of 2s. */
static inline uint64_t playouts_tile_score(int tile) {
    return tile ? (uint64_t)(tile - 1) << tile : 0;
}

/* Picks one of each game's legal moves, all with the same chance. */
PLANE_INLINE BoardsMove playouts_choose(const Plane *legal, Plane playing,
                                        const Generator *generator) {
    Plane left = legal[CORE_LEFT], right = legal[CORE_RIGHT];
    Plane up = legal[CORE_UP], down = legal[CORE_DOWN];

    /* Step 1: choose the axis. If both axes have a legal move, the chance of each must match its
     * share of those moves. A coin does that, unless one axis has two and the other only one. Then
     * the axis with one move gets a chance of one in three. */
    Plane uneven = (left & right) ^ (up & down);
    Plane by_share = plane_select(uneven, generator_third(generator) ^ (up & down),
                                  generator_coin(generator, 0));
    Plane vertical = (up | down) & (by_share | ~(left | right));

    /* Step 2: choose the direction on that axis, by a second coin if both are legal. */
    Plane forward = plane_select(vertical, up, left), back = plane_select(vertical, down, right);
    return (BoardsMove){playing, vertical, back & (generator_coin(generator, 1) | ~forward)};
}

/* Adds a tile on a random empty cell of each game in play. The tile is a 4 in the games `fours`.
 * Leaves the cells that are still empty in `empty`. */
PLANE_INLINE void playouts_spawn(Playouts *games, BoardsShape shape, Plane fours, Plane *empty) {
    Plane count[BOARDS_INDEX_WIDTH], to_skip[BOARDS_INDEX_WIDTH];
    boards_find_empty(games->cells, shape, empty);
    boards_count_empty(count, shape, empty);
    number_scale(to_skip, count, shape.index_width, generator_fraction(&games->generator),
                 GENERATOR_SPARE_BITS + shape.index_width);
    boards_spawn(games->cells, shape, empty, to_skip, games->playing & ~fours, fours);
}

/* This function and the next spawn a tile, and then find the legal moves. The first is for
 * `small_4x4`, where a cell and an index each need only four planes. */
PLANE_SHARED void playouts_spawn_4x4(Playouts *games, Plane fours, Plane *legal) {
    Plane empty[16];
    playouts_spawn(games, (BoardsShape){4, 4, 4, 4}, fours, empty);
    boards_legal_4x4(games->cells, 4, empty, legal);
}

PLANE_SHARED void playouts_spawn_other(Playouts *games, Plane fours, Plane *legal) {
    Plane empty[CORE_MAX_CELLS];
    playouts_spawn(games, boards_shape(games->rows, games->columns), fours, empty);
    boards_legal(games->cells, games->rows, games->columns, empty, legal);
}

PLANE_SHARED void playouts_slide_4x4(BoardsCell *cells, const BoardsMove *move) {
    boards_slide_4x4(cells, 4, move, NULL);
}

/* Takes each game from one afterstate (a board that has slid, but has no new tile yet) to the next.
 * The games `at_limit` have made their last move, and end after the spawn. */
PLANE_SHARED void playouts_move(Playouts *games, Plane at_limit) {
    /* Step 1: spawn a tile. That completes the move which made the afterstate, so count the
     * move. */
    generator_advance(&games->generator);

    /* The usual 10% has a call of its own, because a constant makes the comparison branch-free. */
    Plane fours =
        games->playing & (games->four == 10 ? generator_percent(&games->generator, 10)
                                            : generator_percent(&games->generator, games->four));
    games->moves.plane += plane_population(games->playing);
    games->fours.plane += plane_population(fours);
    Plane legal[CORE_DIRECTIONS];
    if (games->small_4x4)
        playouts_spawn_4x4(games, fours, legal);
    else
        playouts_spawn_other(games, fours, legal);

    /* Step 2: end the games that cannot go on. Their tiles stay in the slots, to be scored
     * later. */
    games->playing &= number_nonzero(legal, CORE_DIRECTIONS) & ~at_limit;

    /* Step 3: slide the other games, each in a random legal direction. */
    BoardsMove move = playouts_choose(legal, games->playing, &games->generator);
    BoardsCell merges[BOARDS_MAX_MERGES];
    if (games->small_4x4)
        playouts_slide_4x4(games->cells, &move);
    else
        boards_slide(games->cells, games->rows, games->columns, &move, false, merges);
}

/* Adds the final boards of the games `ended` to their groups' tile_scores. For each kind of tile,
 * it counts the tiles of every game, and then adds up those counts across each word. Empty cells
 * and 2s score nothing, and are skipped. */
PLANE_SHARED void playouts_score(Playouts *games, Plane ended) {
    int area = games->rows * games->columns;
    TileCounter counter;
    boards_begin_counting(&counter, games->cells, area, ended);
    for (int family = 0; family <= counter.last_family; family++) {
        if (!boards_select_family(&counter, family)) continue;
        for (int member = family ? 0 : 2; member < 4; member++) {
            Plane count[BOARDS_INDEX_WIDTH + 1], total = {0};
            number_clear(count, COUNT_OF(count));
            boards_count(count, COUNT_OF(count), &counter, member);
            UNROLLED
            for (int bit = 0; bit <= BOARDS_INDEX_WIDTH; bit++)
                if (plane_any(count[bit])) total += plane_population(count[bit]) << bit;
            games->tile_scores.plane += total * playouts_tile_score(4 * family + member);
        }
    }
}

/* Gives free slots to waiting games, and returns those slots. If a group has more free slots than
 * waiting games, its lowest slots stay free. */
PLANE_INLINE Plane playouts_fill_slots(Playouts *games) {
    PlaneWords slots = {~games->playing}, count = {plane_population(slots.plane)};
    for (int word = 0; word < PLANE_WORDS; word++) {
        if (games->waiting.words[word] == 0) slots.words[word] = count.words[word] = 0;
        for (; count.words[word] > games->waiting.words[word]; count.words[word]--)
            slots.words[word] &= slots.words[word] - 1;
    }
    games->waiting.plane -= count.plane;
    return slots.plane;
}

/* The number of moves in a round. It is about the number of cells, adjusted so that a game of the
 * full `length` ends near the end of a round, and leaves its slot idle for few moves. */
static inline uint32_t playouts_round_length(uint32_t area, uint32_t length) {
    uint32_t rounds = (length + area - 1) / area;
    return (length + rounds - 1) / rounds;
}

/* Plays rounds until every game has ended. Returns false if it was stopped.
 *
 * The limit of `length` moves needs no counter of moves. Games begin only between rounds, so every
 * game that reaches the limit does so at the same place in a round, `last_move`. It is enough to
 * count rounds. */
PLANE_INLINE bool playouts_run(Playouts *games, uint32_t length, const Stop *stop) {
    int area = games->rows * games->columns;
    uint32_t moves = playouts_round_length((uint32_t)area, length),
             last_move = (length - 1) % moves;
    Plane unscored = {0};
    for (uint64_t round = 0;; round++) {
        if (round % PLAYOUTS_ROUNDS_BETWEEN_STOPS == 0 && stop_requested(stop)) return false;

        /* Step 1: find slots for waiting games. */
        bool done = !plane_any(games->playing | games->waiting.plane);
        Plane starting = playouts_fill_slots(games);

        /* Step 2: score the games that have ended. Scoring one costs about as much as scoring them
         * all, so it is put off until an unscored board is about to be overwritten. */
        if (done || plane_any(starting & unscored)) {
            playouts_score(games, unscored & ~games->playing);
            unscored = games->playing;
        }
        if (done) return true;

        /* Step 3: start the new games. */
        for (int cell = 0; cell < area; cell++)
            number_copy(games->cells[cell], BOARDS_DEPTH, starting, games->first[cell]);
        number_set(games->rounds_left, PLAYOUTS_ROUNDS_WIDTH, starting, (length - 1) / moves);
        games->playing |= starting;
        unscored |= starting;

        /* Step 4: play a round. For the games in `last`, it is the final one. */
        Plane last = number_decrement(games->rounds_left, PLAYOUTS_ROUNDS_WIDTH, games->playing);
        for (uint32_t move = 0; move < moves; move++)
            playouts_move(games, move == last_move ? last : (Plane){0});
    }
}

/* Gives each word its group's seed, number of games and first afterstate. The afterstate is copied
 * to all 64 slots of the word. */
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

/* Fills in each group's totals. A game's gain is the score of its final tiles, less 4 for each
 * spawned 4, less the score of the tiles in its first afterstate, plus the gain of the first
 * move. */
PLANE_INLINE void playouts_report(const Playouts *games, KernelGroup *groups, int area) {
    for (int word = 0; word < PLANE_WORDS; word++) {
        KernelGroup *group = &groups[word];
        uint64_t first_tile_scores = 0;
        for (int cell = 0; cell < area; cell++)
            first_tile_scores += playouts_tile_score(group->first.board.cells[cell]);
        uint64_t made = games->tile_scores.words[word] - 4 * games->fours.words[word];
        group->gain = made - group->games * first_tile_scores + group->games * group->first.gain;
        group->moves = games->moves.words[word];
    }
}

/* Implements Kernel.playout. */
PLANE_FUNCTION bool playouts_play(KernelGroup *groups, int four, uint32_t length,
                                  const Stop *stop) {
    const CoreBoard *board = &groups->first.board;
    int area = core_cell_count(board);
    Playouts games;
    memset(&games, 0, offsetof(Playouts, cells) + (size_t)area * sizeof(BoardsCell));
    games.rows = board->rows;
    games.columns = board->columns;
    games.four = four;
    games.small_4x4 = board->rows == 4 && area == 16 && kernel_largest_sum(board, length) < 1 << 16;
    playouts_prepare(&games, groups, area);
    bool finished = playouts_run(&games, length, stop);
    playouts_report(&games, groups, area);
    return finished;
}

#endif

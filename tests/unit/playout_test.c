/* Tests of playouts. Their means are compared with exact ones, and kernels and threads are compared
 * with one another. The seeds are fixed, so a test that passes once always passes. */
#include "analysis/playout.h"
#include "check.h"

/* The mean of a quantity, and of its square. */
typedef struct {
    double mean, square;
} Moments;

typedef struct {
    Moments gain, moves;
} Expectation;

/* Adds one case to `sum`. The case has this chance, and its quantity is `constant` plus a random
 * quantity whose moments are `rest`. */
static void mix(Moments *sum, double chance, double constant, Moments rest) {
    sum->mean += chance * (constant + rest.mean);
    sum->square += chance * (constant * constant + 2 * constant * rest.mean + rest.square);
}

static int count_of(CoreDirections set) {
    return (int)((set & 1) + (set >> 1 & 1) + (set >> 2 & 1) + (set >> 3));
}

/* The exact moments of a playout's gain and length, found by walking every game of up to `length`
 * moves that starts with `first`. */
static Expectation exact(const CoreBoard *board, int first, int four, uint64_t length) {
    CoreSlide slide = core_slide(board, (CoreDirection)first);
    Expectation rest = {0}, all = {0};
    for (int spawn = 0; length > 1 && spawn < 2 * core_cell_count(board); spawn++) {
        CoreBoard next = slide.board;
        if (next.cells[spawn / 2]) continue;
        double chance = (spawn % 2 ? four : 100 - four) / 100.0 / core_empty_count(&next);
        next.cells[spawn / 2] = (CoreTile)(1 + spawn % 2);
        CoreDirections legal = core_legal(&next);
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++) {
            if (!(legal >> direction & 1)) continue;
            Expectation after = exact(&next, direction, four, length - 1);
            mix(&rest.gain, chance / count_of(legal), 0, after.gain);
            mix(&rest.moves, chance / count_of(legal), 0, after.moves);
        }
    }
    mix(&all.gain, 1, (double)slide.gain, rest.gain);
    mix(&all.moves, 1, 1, rest.moves);
    return all;
}

static bool near(double value, double wanted, double error) {
    return value >= wanted - error && value <= wanted + error;
}

/* Whether the mean of the games is within five standard errors of the exact one. When nothing is
 * left to chance, that demands an exact match. */
static bool fits(uint64_t total, uint64_t games, Moments wanted) {
    double error = (double)total / (double)games - wanted.mean;
    double variance = wanted.square - wanted.mean * wanted.mean + 1e-13 * wanted.square;
    return error * error <= 25 * variance / (double)games;
}

static void check_against_exact(const PlayoutRequest *request) {
    PlayoutResult result = playout_run(kernel_best(), request, 1, NULL);
    for (int first = 0; first < CORE_DIRECTIONS; first++) {
        Expectation wanted = {0};
        if (core_legal(&request->board) >> first & 1)
            wanted = exact(&request->board, first, request->four, request->length);
        CHECK(fits(result.after[first].gain, request->games, wanted.gain));
        CHECK(fits(result.after[first].moves, request->games, wanted.moves));
    }
}

static void test_short_games_have_the_exact_means_on_every_size(void) {
    for (int round = 0; round < 200; round++) {
        CoreRules rules = random_rules();
        PlayoutRequest request = {random_board(rules), rules.four, 10000, 1, random_bits()};
        request.length += (uint64_t)random_below(core_empty_count(&request.board) < 16 ? 3 : 2);
        check_against_exact(&request);
    }
}

/* A board that is nearly full has few futures, so `exact` can follow long games. They end at
 * different times, and the kernel has to start new games beside those that go on. */
static void test_means_are_exact_when_only_some_games_reach_the_length(void) {
    for (uint64_t length = 1; length <= 10; length++)
        check_against_exact(&(PlayoutRequest){{{1, 1, 0, 2}, 2, 2}, 35, 100001, length, length});
}

/* These play enough games to show the bias of a random choice that is made from too few bits. */
static void test_random_choices_have_no_small_bias(void) {
    check_against_exact(&(PlayoutRequest){{{1}, 4, 4}, 1, 2000000, 2, 1});
    check_against_exact(&(PlayoutRequest){{{2}, 7, 7}, 1, 500000, 2, 2});
    CoreBoard left_leaves_three_moves = {{9, 3, 4, 5, 9, 4, 5, 6, 0, 5, 6, 7, 0, 6, 7, 8}, 4, 4};
    check_against_exact(&(PlayoutRequest){left_leaves_three_moves, 10, 6000000, 2, 3});
}

/* Games that shared their luck would spread their totals more widely than chance does. */
static void test_games_are_independent(void) {
    enum { SEEDS = 4000 };
    PlayoutRequest request = {{{1, 1, 0, 2}, 2, 2}, 35, 200, 9, 0};
    Moments one = exact(&request.board, CORE_LEFT, request.four, request.length).gain;
    double games = (double)request.games, spread = 0;
    for (; request.seed < SEEDS; request.seed++) {
        PlayoutTotal total = playout_run(kernel_best(), &request, 1, NULL).after[CORE_LEFT];
        double error = (double)total.gain - games * one.mean;
        spread += error * error / SEEDS;
    }
    CHECK(near(spread / (games * (one.square - one.mean * one.mean)), 1, 0.1));
}

/* Six rounds of merges make one tile of these 64, and gain 2^36 each; small tiles add far less. */
static void test_the_largest_totals_do_not_overflow(void) {
    PlayoutRequest request = {{{0}, 8, 8}, 0, 1000, 1, 0};
    memset(request.board.cells, 30, CORE_MAX_CELLS);
    CHECK(playout_run(kernel_best(), &request, 1, NULL).after[CORE_UP].gain == request.games << 36);
    request.length = 200;
    uint64_t gain = playout_run(kernel_best(), &request, 1, NULL).after[CORE_UP].gain;
    CHECK(gain > request.games * 5 << 36 && gain < request.games * 7 << 36);
    CHECK(UINT64_C(7) << 36 < INT64_MAX / PLAYOUT_MAX_GAMES);
}

/* The 4x4 kernel holds a tile in four bits when it can. These games only just outgrow that. */
static void test_games_that_can_make_65536_have_the_exact_means(void) {
    check_against_exact(&(PlayoutRequest){{{15, 14, 14}, 4, 4}, 10, 10000, 3, 0});
    check_against_exact(&(PlayoutRequest){{{14, 14, 14}, 4, 4}, 10, 10000, 3, 0});
}

static void test_whole_games_on_2x2_have_their_known_means(void) {
    double gain = 0, moves = 0;
    for (int opening = 0; opening < 64; opening++) {
        int cell = opening & 3, other = opening >> 2 & 3, four = opening >> 4 & 1;
        if (cell == other) continue;
        PlayoutRequest request = {{{0}, 2, 2}, 10, 100000, 1000, (uint64_t)opening};
        request.board.cells[cell] = (CoreTile)(1 + four);
        request.board.cells[other] = (CoreTile)(1 + (opening >> 5));
        double chance = (four ? 0.1 : 0.9) * (opening >> 5 ? 0.1 : 0.9) / 12;
        double weight = chance / count_of(core_legal(&request.board)) / (double)request.games;
        PlayoutResult result = playout_run(kernel_best(), &request, 1, NULL);
        for (int first = 0; first < CORE_DIRECTIONS; first++) {
            gain += weight * (double)result.after[first].gain;
            moves += weight * (double)result.after[first].moves;
        }
    }
    CHECK(near(gain, 19.656540, 0.04) && near(moves, 5.600723, 0.007));
}

/* Random play on 8x8 outlasts these lengths, so every game is cut off. */
static void test_every_game_is_counted(void) {
    static const uint64_t counts[] = {1, 2, 63, 64, 65, 127, 129, 257, 1025};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        PlayoutRequest request = {{{1}, 8, 8}, 10, counts[i], 60 + counts[i] % 70, i};
        PlayoutResult result = playout_run(kernel_best(), &request, 1, NULL);
        CHECK(result.after[CORE_LEFT].moves == 0 && result.after[CORE_UP].gain == 0);
        CHECK(result.after[CORE_RIGHT].moves == request.games * request.length);
        CHECK(result.after[CORE_DOWN].moves == request.games * request.length);
    }
}

static void test_kernels_and_threads_agree(void) {
    for (int round = 0; round < 30; round++) {
        CoreRules rules = random_rules();
        PlayoutRequest request = {random_board(rules), rules.four, 1 + (uint64_t)random_below(3000),
                                  1 + (uint64_t)random_below(150), random_bits()};
        PlayoutResult wanted = playout_run(kernel_named("portable"), &request, 1, NULL);
        for (int i = 0; kernel_at(i); i++) {
            if (!kernel_runs_here(kernel_at(i))) continue;
            int threads = round % 10 ? 1 + random_below(4) : PARALLEL_MAX_THREADS;
            PlayoutResult result = playout_run(kernel_at(i), &request, threads, NULL);
            CHECK(memcmp(result.after, wanted.after, sizeof result.after) == 0);
        }
    }
}

static bool stops_at_the_third_ask(void *context) { return ++*(int *)context >= 3; }

/* These games would take days. */
static void test_a_stop_ends_a_game_under_way(void) {
    PlayoutRequest request = {{{1}, 8, 8}, 10, PLAYOUT_MAX_GAMES, PLAYOUT_MAX_LENGTH, 0};
    for (int i = 0; kernel_at(i); i++) {
        if (!kernel_runs_here(kernel_at(i))) continue;
        int asked = 0;
        Stop stop = {stops_at_the_third_ask, &asked};
        CHECK(playout_run(kernel_at(i), &request, 1, &stop).stopped && asked == 3);
    }
}

int main(void) {
    test_a_stop_ends_a_game_under_way();
    test_short_games_have_the_exact_means_on_every_size();
    test_means_are_exact_when_only_some_games_reach_the_length();
    test_random_choices_have_no_small_bias();
    test_games_are_independent();
    test_the_largest_totals_do_not_overflow();
    test_games_that_can_make_65536_have_the_exact_means();
    test_whole_games_on_2x2_have_their_known_means();
    test_every_game_is_counted();
    test_kernels_and_threads_agree();
    return 0;
}

/* Tests the built-in player. Its values are compared with those of a plain expectimax that is
 * written here on top of core.c, and its other promises in search/hint.h are checked one by one. */
#include "../support/hints.h"
#include "check.h"
#include "search/network.h"

#include <math.h>

static const CoreRules learnt[] = {{3, 3, 10, 11}, {3, 4, 10, 11}, {4, 4, 10, 11}};

enum { LEARNT_SIZES = sizeof learnt / sizeof *learnt };

static Network network;

static Packed plain_pack(const CoreBoard *board) {
    Packed packed = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        packed |= (Packed)board->cells[cell]
                  << 4 * (cell / board->columns * 4 + cell % board->columns);
    return packed;
}

/* Returns a random board whose tiles are small enough to be packed without scaling. */
static CoreBoard modest_board(CoreRules rules) {
    for (;;) {
        CoreBoard board = random_board(rules);
        if (tile_sum(&board) < 60000) return board;
    }
}

/* ---- The searches as docs/player.md defines them, in floating point and without tricks ---- */

typedef double ReplyFunction(const CoreBoard *afterstate, int four, int depth);

/* Returns the mean, over an afterstate's spawns, of the value that `reply` gives the board. A spawn
 * whose odds are at most `rare_odds` is searched one level less deep. */
static double mean_over_spawns(const CoreBoard *board, int four, int depth, ReplyFunction *reply,
                               int rare_odds) {
    double sum = 0;
    for (int spawn = 0; spawn < 2 * core_cell_count(board); spawn++) {
        if (board->cells[spawn / 2] != 0) continue;
        CoreBoard spawned = *board;
        spawned.cells[spawn / 2] = (CoreTile)(1 + spawn % 2);
        int odds = spawn % 2 ? four : 100 - four;
        sum += reply(&spawned, four, depth - 1 - (odds <= rare_odds && depth > 1)) * odds / 100;
    }
    return sum / core_empty_count(board);
}

/* Returns the network's value of an afterstate. The plain search meets each board many times, so
 * the values are memoised. */
static double static_value(const CoreBoard *board) {
    static struct {
        const Weights *weights;
        Packed packed;
        double value;
    } memo[4093];
    Packed packed = plain_pack(board);
    size_t slot = packed % COUNT_OF(memo);
    if (memo[slot].weights == network.weights && memo[slot].packed == packed)
        return memo[slot].value;
    int log_odds;
    network_weigh(&network, &packed, 1, &log_odds);
    double chance = (double)chance_of(&network.chances, log_odds) / NETWORK_CERTAIN;
    uint32_t ceiling = network.ceilings[tile_sum(board) / 32];
    memo[slot].weights = network.weights;
    memo[slot].packed = packed;
    return memo[slot].value = fmax(1000, floor(chance * ceiling));
}

/* Returns whether a static value trails `best` by more than the pruning margin. */
static bool is_pruned(double value, double best) {
    double danger = 1 - best / 1024000;
    return value + floor(floor(best * danger) * (1 + 3 * danger * danger) / 5) + 500 < best;
}

typedef struct {
    double value, risk;
} PlainResult;

static PlainResult network_reply(const CoreBoard *board, int four, int depth);

static double value_of_reply(const CoreBoard *board, int four, int depth) {
    return network_reply(board, four, depth).value;
}

static double risk_of_reply(const CoreBoard *board, int four, int depth) {
    return network_reply(board, four, depth).risk;
}

static double network_value(const CoreBoard *board, int four, int depth) {
    if (depth == 0) return static_value(board);
    return 1000 + mean_over_spawns(board, four, depth, value_of_reply, 10) * 1023 / 1024;
}

/* Returns the chance that the game ends within the search. It cannot end if there are more empty
 * cells than spawns to come. */
static double network_risk(const CoreBoard *board, int four, int depth) {
    if (core_empty_count(board) > depth) return 0;
    return mean_over_spawns(board, four, depth, risk_of_reply, 10);
}

/* Searches the reply with the best static value, and then every reply that is not pruned. */
static PlainResult network_reply(const CoreBoard *board, int four, int depth) {
    double best = 0, baseline = 0;
    CoreBoard chosen = *board;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved || static_value(&slide.board) <= baseline) continue;
        baseline = static_value(&slide.board);
        best = network_value(&slide.board, four, depth);
        chosen = slide.board;
    }
    if (baseline == 0) return (PlainResult){0, 1};
    baseline = fmin(baseline, best);
    for (CoreDirection direction = CORE_LEFT; depth > 0 && direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved || is_pruned(static_value(&slide.board), baseline)) continue;
        double value = network_value(&slide.board, four, depth);
        if (value > best) best = value, chosen = slide.board;
    }
    return (PlainResult){best, network_risk(&chosen, four, depth)};
}

/* Only the games that survive the search are calibrated. */
static double calibrated(double value, double risk) {
    if (value >= (1 - risk) * 1024000) return value;
    return (1 - risk) * weights_calibrate(network.weights, (uint32_t)(value / (1 - risk)));
}

static double flatness(const CoreBoard *board) {
    double flat = 1 << 25;
    for (int a = 0; a < core_cell_count(board); a++)
        for (int b = 0; b < a; b++)
            if (a - b == board->columns || (a - b == 1 && a % board->columns != 0))
                flat -= fabs(pow(board->cells[a], 3) - pow(board->cells[b], 3));
    return flat;
}

static double formula_reply(const CoreBoard *board, int four, int depth) {
    double best = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        best =
            fmax(best, depth == 0 ? flatness(&slide.board)
                                  : mean_over_spawns(&slide.board, four, depth, formula_reply, -1));
    }
    return best;
}

static double formula_value(const CoreBoard *board, int four, int depth) {
    double mean = mean_over_spawns(board, four, depth, formula_reply, -1);
    return mean == 0 ? 0 : 0xFFFFFF / (1 + ((1 << 25) - mean) / (1 << 14));
}

/* ---- Tests ---- */

/* Checks what holds for every hint: the legal moves, the choice of move, and the values' range. */
static void check_form(const Hint *hint, const CoreBoard *board) {
    CHECK(hint->legal == core_legal(board));
    CHECK(hint->legal == 0 ? hint->depth == 0 : hint->legal >> hint->move & 1);
    CHECK(hint->depth <= HINT_MAX_DEPTH);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        uint64_t value = hint->values[direction], best = hint->values[hint->move];
        if (!(hint->legal >> direction & 1)) {
            CHECK(value == 0);
        } else {
            CHECK(direction < hint->move ? value < best : value <= best);
            CHECK(hint->unit == HINT_MILLIMOVES ? value >= 1000 && value <= 1024000
                                                : value < 1 << 24);
        }
    }
}

/* Checks that every legal move, however bad, has the plain search's value at this depth. */
static void check_values(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    Hint hint = hint_of(hinter, board, four, depth);
    check_form(&hint, board);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        CHECK(hint.depth == depth);
        uint32_t value = hint.values[direction];
        if (hint.unit == HINT_UNITLESS) {
            CHECK(fabs(formula_value(&slide.board, four, depth) - value) <= depth * 17);
            continue;
        }
        /* The engine rounds a value by 1 at each level, and a risk by one part in 65,535. */
        double risk = network_risk(&slide.board, four, depth);
        double exact = calibrated(network_value(&slide.board, four, depth), risk);
        CHECK(fabs(value - exact) <= (risk > 0 ? 25 : 4) * depth);
    }
}

static void test_network_values_match_plain_expectimax(Hinter *hinter) {
    const int fours[] = {10, 11, 0, 50, 90, 100, 10};
    for (int size = 0; size < LEARNT_SIZES; size++)
        for (int trial = 0; trial < 140; trial++) {
            CoreBoard board = modest_board(learnt[size]);
            int four = fours[trial / 20];
            const Weights *weights = weights_for(&board, four);
            if (weights != network.weights) network_open(&network, weights);
            int depth = core_empty_count(&board) < 3 ? 1 + trial % 3 : 1 + trial % 2;
            CHECK(hint_of(hinter, &board, four, 1).unit == HINT_MILLIMOVES);
            check_values(hinter, &board, four, depth);
        }
}

static const CoreBoard in_a_row = {{14, 13, 12, 11, 1, 2, 9, 10, 3, 2, 1, 0, 1, 0, 0, 0}, 4, 4};
static const CoreBoard in_a_block = {{14, 13, 12, 1, 9, 10, 11, 2, 3, 2, 1, 0, 1, 0, 0, 0}, 4, 4};

/* The board at the root picks the network, which then evaluates every board in the search. */
static void test_the_block_networks_values_match_plain_expectimax(Hinter *hinter) {
    network_open(&network, weights_for(&in_a_block, 10));
    for (int trial = 0; trial < 20; trial++) {
        CoreBoard board = in_a_block;
        for (int cell = 8; cell < 16; cell++)
            board.cells[cell] = (CoreTile)random_below(6);
        check_values(hinter, &board, 10, 1 + trial % 2);
    }
}

static void test_calibration_keeps_the_order_and_the_extreme_values(void) {
    for (int size = 0; size <= 2 * LEARNT_SIZES; size++) {
        CoreBoard board = size < 2 * LEARNT_SIZES ? random_board(learnt[size / 2]) : in_a_block;
        const Weights *weights = weights_for(&board, size % 2 ? 50 : 10);
        for (uint32_t value = 0; value + 50 <= HINT_ENDLESS; value += 25)
            CHECK(weights_calibrate(weights, value) < weights_calibrate(weights, value + 50));
        for (uint32_t value = 0; value <= HINT_ENDLESS; value += 997)
            CHECK(value - weights_uncalibrate(weights, weights_calibrate(weights, value)) < 50);
        CHECK(weights_calibrate(weights, HINT_MOVE) == HINT_MOVE);
        CHECK(weights_calibrate(weights, HINT_ENDLESS) == HINT_ENDLESS);
    }
}

static void test_formula_values_match_plain_expectimax(Hinter *hinter) {
    for (int trial = 0; trial < 200; trial++) {
        CoreRules rules = random_rules();
        CoreBoard board = random_board(rules);
        if (hint_unit(&board) != HINT_UNITLESS) continue;
        CHECK(hint_of(hinter, &board, 10, 1).unit == HINT_UNITLESS);
        check_values(hinter, &board, rules.four, core_cell_count(&board) <= 16 ? 2 : 1);
    }
}

/* The mean over the openings of a 2x3 is 480.258272 points. */
static void test_small_boards_are_played_perfectly(Hinter *hinter) {
    double mean = 0;
    for (int first = 0; first < 12; first++)
        for (int second = 0; second < 12; second++) {
            if (first / 2 == second / 2) continue;
            CoreBoard board = {.rows = 2, .columns = 3};
            board.cells[first / 2] = (CoreTile)(1 + first % 2);
            board.cells[second / 2] = (CoreTile)(1 + second % 2);
            Hint hint = hint_of(hinter, &board, 10, (first + second) % 3);
            check_form(&hint, &board);
            CHECK(hint.unit == HINT_MILLIPOINTS);
            mean += hint.values[hint.move] * (first % 2 ? .1 : .9) * (second % 2 ? .1 : .9) / 30;
        }
    CHECK(fabs(mean - 480258.272) < 1);

    /* Only up and down merge the two large tiles, which scores more than a value can hold. */
    CoreBoard large = {{20, 0, 20, 1}, 2, 2};
    Hint hint = hint_of(hinter, &large, 10, 1);
    check_form(&hint, &large);
    CHECK(hint.unit == HINT_UNITLESS && hint.move >= CORE_UP && hint.values[CORE_RIGHT] == 0);
}

static const CoreBoard perimeter = {{14, 13, 10, 0, 12, 11, 9, 0, 8, 7, 2, 1, 1, 1, 1, 1}, 4, 4};

static void test_luck_averages_zero(Hinter *hinter) {
    const CoreBoard after = {{9, 8, 7, 6, 2, 3, 4, 5, 1, 5, 3, 2, 0, 4, 0, 3}, 4, 4};
    int64_t sum = 0, luck = 0;
    for (CoreCell cell = 12; cell <= 14; cell += 2)
        for (CoreTile tile = 1; tile <= 2; tile++) {
            CHECK(hint_luck(hinter, &after, (CoreSpawn){cell, tile}, 10, &luck) && luck != 0);
            sum += (tile == 1 ? 9 : 1) * luck;
        }
    CHECK(sum > -20 && sum < 20);
}

static void check_mirror_images(Hinter *hinter, const CoreBoard *board, int depth) {
    Hint hint = hint_of(hinter, board, 10, depth);
    for (int symmetry = 1; symmetry < 8; symmetry++) {
        CoreBoard turned = turn_board(board, symmetry);
        Hint image = hint_of(hinter, &turned, 10, depth);
        check_form(&image, &turned);
        for (int move = CORE_LEFT; move <= CORE_DOWN; move++) {
            int mirrored = move ^ (symmetry >> move / 2 & 1);
            CHECK(image.values[symmetry & 4 ? mirrored ^ CORE_UP : mirrored] == hint.values[move]);
        }
    }
}

static void test_mirror_images_are_worth_the_same(Hinter *hinter) {
    for (int trial = 0; trial < 100 * LEARNT_SIZES; trial++) {
        CoreBoard board = random_board(learnt[trial / 100]);
        check_mirror_images(hinter, &board, trial % 10 ? 1 : HINT_DEFAULT_DEPTH);
    }
    const CoreBoard jumbled = {{12, 7, 9, 2, 11, 13, 8, 3, 6, 10, 1, 1, 3, 2, 3, 2}, 4, 4};
    const CoreBoard symmetric = {{12, 11, 9, 1, 11, 10, 6, 0, 9, 6, 2, 0, 1, 0, 0, 1}, 4, 4};
    check_mirror_images(hinter, &in_a_block, 1);
    const CoreBoard large = {{3, 1, 0, 2, 5, 4, 1, 0, 0, 2}, 2, 5};
    check_mirror_images(hinter, &jumbled, HINT_DEFAULT_DEPTH);
    check_mirror_images(hinter, &symmetric, HINT_DEFAULT_DEPTH);
    check_mirror_images(hinter, &perimeter, HINT_DEFAULT_DEPTH);
    check_mirror_images(hinter, &large, HINT_DEFAULT_DEPTH);
}

/* The quick choice for games may differ from the full hint, but only seldom, and only between moves
 * of nearly equal value. */
static void test_hint_choose_nearly_always_agrees_with_hint_search(Hinter *hinter) {
    int agreed = 0, moves = 0;
    for (CoreGame game = core_new(core_classic_rules(), 1); moves < 3000; moves++) {
        Hint hint = hint_of(hinter, &game.board, 10, 1), choice;
        CHECK(hint_choose(hinter, &game.board, (HintRequest){10, .depth = 1}, 0, &choice));
        CHECK(hint.legal != 0 && choice.legal == hint.legal);
        CHECK(hint.values[choice.move] >= hint.values[hint.move] / 100 * 99);
        agreed += choice.move == hint.move;
        game = core_move(&game, hint.move);
    }
    CHECK(agreed >= moves * 98 / 100);
}

static void test_a_weight_is_a_logarithm_of_odds(void) {
    for (int log_odds = -NETWORK_MAX_LOG_ODDS; log_odds <= NETWORK_MAX_LOG_ODDS; log_odds++) {
        double chance = 1 / (1 + pow(1025.0 / 1024, -log_odds));
        CHECK(fabs(chance * NETWORK_CERTAIN - chance_of(&network.chances, log_odds)) < 2);
    }
}

static bool same_hint(Hint a, Hint b) {
    return a.legal == b.legal && a.move == b.move && a.depth == b.depth &&
           memcmp(a.values, b.values, sizeof a.values) == 0;
}

/* A fresh hinter is compared with one that has seen other sizes, then the same board at other odds,
 * and then the same board at the same odds. */
static void test_earlier_hints_do_not_change_later_ones(Hinter *used) {
    for (int trial = 0; trial < 16; trial++) {
        CoreRules rules = random_rules();
        if (trial % 4 == 0) rules.rows = 3, rules.columns = (uint8_t)(3 + trial / 4 % 2);
        CoreBoard board = random_board(rules);
        Hinter *fresh = hint_create();
        CHECK(fresh);
        Hint expected = hint_of(fresh, &board, rules.four, HINT_DEFAULT_DEPTH);
        hint_destroy(fresh);
        hint_of(used, &board, (rules.four + 50) % 101, HINT_DEFAULT_DEPTH);
        for (int again = 0; again < 2; again++)
            CHECK(same_hint(hint_of(used, &board, rules.four, HINT_DEFAULT_DEPTH), expected));
    }
}

static bool at_once(void *context) { return (void)context, true; }

/* A hint must not depend on whether its endgame table was abandoned or solved earlier. */
static void test_a_stopped_hint_equals_the_hint_at_the_depth_it_reached(Hinter *used) {
    const Stop stop = {at_once, NULL};
    Hinter *fresh = hint_create();
    CHECK(fresh);
    Hint stopped = hint_for(fresh, &perimeter, (HintRequest){10, HINT_MAX_DEPTH, .stop = &stop});
    CHECK(!stopped.unsolved && stopped.depth < 3);
    CHECK(same_hint(stopped, hint_of(used, &perimeter, 10, stopped.depth)));
    Hint whole = hint_of(fresh, &perimeter, 10, HINT_DEFAULT_DEPTH);
    CHECK(same_hint(whole, hint_of(used, &perimeter, 10, whole.depth)));

    const CoreBoard small = {{1, 1}, 2, 4};
    stopped = hint_for(fresh, &small, (HintRequest){10, 1, .stop = &stop});
    check_form(&stopped, &small);
    CHECK(stopped.unsolved && stopped.unit == HINT_UNITLESS);
    hint_destroy(fresh);
}

static void test_a_default_hint_equals_the_hint_at_the_depth_it_reached(Hinter *hinter) {
    CoreGame game = core_new(core_classic_rules(), 1);
    int deepest = 0;
    while (game.moves < 300) {
        Hint hint = hint_of(hinter, &game.board, 10, HINT_DEFAULT_DEPTH);
        CHECK(hint.legal != 0);
        CHECK(same_hint(hint, hint_of(hinter, &game.board, 10, hint.depth)));
        if (hint.depth > deepest) deepest = hint.depth;
        game = core_move(&game, hint.move);
    }
    CHECK(deepest > 2);
}

static void test_scaling_keeps_order_and_small_tiles(void) {
    int scaled = 0;
    for (int trial = 0; trial < 5000; trial++) {
        CoreBoard board = {.rows = 4, .columns = 4};
        int highest = 1 + random_below(36);
        for (int cell = 0; cell < 16; cell++)
            board.cells[cell] = (CoreTile)random_below(highest + 1);
        Packed packed;
        if (packed_from_board(&board, &packed) == PACKING_FAILED) continue;
        scaled += core_max_tile(&board) > PACKED_MAX_TILE;
        if (core_max_tile(&board) <= PACKED_MAX_TILE) CHECK(packed == plain_pack(&board));
        for (int cell = 0; cell < 16; cell++) {
            Packed tile = packed >> 4 * cell & 15;
            if (board.cells[cell] <= 4) CHECK(tile == board.cells[cell]);
            for (int other = 0; other < 16; other++)
                CHECK((tile < (packed >> 4 * other & 15)) ==
                      (board.cells[cell] < board.cells[other]));
        }
    }
    CHECK(scaled > 1000);
}

/* Doubling a 32768 changes nothing for the network while a large tile below it is missing. If
 * scaling has to close the only gap, the board is distorted, and its values must have no unit. */
static void test_a_scaled_board_has_a_true_value_or_no_unit(Hinter *hinter) {
    for (int missing = 7; missing <= 14; missing++) {
        CoreBoard board = {{0, 14, 13, 12, 8, 9, 10, 11, 7, 3, 2, 1, 1, 0, 0, 0}, 4, 4};
        for (int cell = 1; cell < 9; cell++)
            if (board.cells[cell] == missing) board.cells[cell] = 4;
        Packed plain, scaled;
        board.cells[0] = 15;
        CHECK(packed_from_board(&board, &plain) == PACKING_FAITHFUL);
        board.cells[0] = 16;
        CHECK(packed_from_board(&board, &scaled) == PACKING_FAITHFUL && scaled == plain);
        CHECK(hint_of(hinter, &board, 10, 1).unit == HINT_MILLIMOVES);
        board.cells[15] = 15; /* so scaling has to close the only gap */
        CHECK(hint_of(hinter, &board, 10, 1).unit == HINT_UNITLESS);
    }
}

static void test_every_size_gets_a_hint_with_the_largest_tiles(Hinter *hinter) {
    for (int rows = CORE_MIN_SIDE; rows <= CORE_MAX_SIDE; rows++)
        for (int columns = CORE_MIN_SIDE; columns <= CORE_MAX_SIDE; columns++) {
            CoreBoard board = {.rows = (uint8_t)rows, .columns = (uint8_t)columns};
            for (int cell = 0; cell < core_cell_count(&board); cell++)
                board.cells[cell] = (cell / columns + cell % columns) % 2 ? 0 : 36;
            Hint hint = hint_of(hinter, &board, 10, HINT_DEFAULT_DEPTH);
            check_form(&hint, &board);
            CHECK(hint.depth >= 1 && hint.values[hint.move] > 0);
        }

    /* Too many different tiles for four bits. */
    CoreBoard crowded = {{36, 36, 34, 33, 29, 30, 31, 32, 28, 27, 26, 25, 0, 22, 23, 24}, 4, 4};
    CHECK(hint_of(hinter, &crowded, 10, 1).unit == HINT_UNITLESS);
    check_values(hinter, &crowded, 10, 3);
}

static uint64_t mean_score(Hinter *hinter, uint8_t rows, uint8_t columns, uint64_t games) {
    uint64_t total = 0;
    for (uint64_t seed = 1; seed <= games; seed++) {
        CoreGame game = core_new((CoreRules){rows, columns, 10, 11}, seed);
        while (core_legal(&game.board) != 0)
            game = core_move(&game, hint_of(hinter, &game.board, 10, 1).move);
        total += game.score;
    }
    return total / games;
}

/* Returns the percent of games in which depth 1 doubles the largest tile of `start`. */
static uint64_t share_doubled(Hinter *hinter, const CoreBoard *start, uint64_t games) {
    uint64_t doubled = 0;
    for (uint64_t seed = 1; seed <= games; seed++) {
        CoreGame game = core_new_from(core_classic_rules(), seed, start->cells, 0);
        while (core_legal(&game.board) != 0 && core_max_tile(&game.board) == core_max_tile(start))
            game = core_move(&game, hint_of(hinter, &game.board, 10, 1).move);
        doubled += core_max_tile(&game.board) > core_max_tile(start);
    }
    return 100 * doubled / games;
}

/* Each bar lies about two and a half standard errors below what the benchmarks measure on other
 * seeds, which is in the comment beside it. Whole games differ so much that a few show only a large
 * loss. Endgames are short, and it is there that games are won and lost, so they show a small one.
 */
static void test_each_network_plays_as_well_as_measured(Hinter *hinter) {
    CHECK(share_doubled(hinter, &in_a_row, 500) >= 64);   /* 69 */
    CHECK(share_doubled(hinter, &in_a_block, 500) >= 35); /* 40 */
    CHECK(mean_score(hinter, 4, 4, 12) > 270000);         /* 390,000 */
    CHECK(mean_score(hinter, 4, 3, 60) > 32000);          /* 36,600 */
    CHECK(mean_score(hinter, 3, 3, 400) > 4570);          /* 4,810 */
}

int main(void) {
    Hinter *hinter = hint_create();
    CHECK(hinter);
    test_network_values_match_plain_expectimax(hinter);
    test_the_block_networks_values_match_plain_expectimax(hinter);
    test_formula_values_match_plain_expectimax(hinter);
    test_calibration_keeps_the_order_and_the_extreme_values();
    test_small_boards_are_played_perfectly(hinter);
    test_luck_averages_zero(hinter);
    test_a_stopped_hint_equals_the_hint_at_the_depth_it_reached(hinter);
    test_mirror_images_are_worth_the_same(hinter);
    test_hint_choose_nearly_always_agrees_with_hint_search(hinter);
    test_a_weight_is_a_logarithm_of_odds();
    test_earlier_hints_do_not_change_later_ones(hinter);
    test_a_default_hint_equals_the_hint_at_the_depth_it_reached(hinter);
    test_scaling_keeps_order_and_small_tiles();
    test_a_scaled_board_has_a_true_value_or_no_unit(hinter);
    test_every_size_gets_a_hint_with_the_largest_tiles(hinter);
    test_each_network_plays_as_well_as_measured(hinter);
    hint_destroy(hinter);
    hint_destroy(NULL);
    return 0;
}

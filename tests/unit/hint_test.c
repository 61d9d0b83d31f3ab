/* The built-in player, against a plain expectimax on the core and against its own promises. */
#include "check.h"
#include "search/hint.h"
#include "search/network.h"

#include <math.h>

#include "search/weights.inc"

static const struct {
    CoreRules rules;
    const uint64_t *weights;
} learnt[] = {{{2, 4, 10, 11}, weights_2x4},
              {{3, 3, 10, 11}, weights_3x3},
              {{3, 4, 10, 11}, weights_3x4},
              {{4, 4, 10, 11}, weights_4x4}};

enum { LEARNT_SIZES = sizeof learnt / sizeof *learnt };

static Network network;

static void load_network(int size) {
    memset(&network, 0, sizeof network);
    network_prepare(&network, learnt[size].rules.rows, learnt[size].rules.columns);
    network_load(&network, learnt[size].weights);
}

static Packed plain_pack(const CoreBoard *board) {
    Packed packed = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        packed |= (Packed)board->cells[cell]
                  << 4 * (cell / board->columns * 4 + cell % board->columns);
    return packed;
}

/* Its tiles are small enough to be packed as they are. */
static CoreBoard modest_board(CoreRules rules) {
    for (;;) {
        CoreBoard board = random_board(rules);
        if (tile_sum(&board) < 60000) return board;
    }
}

/* ---- The searches as the manual defines them, with no cache and no rounding ---- */

typedef double Value(const CoreBoard *afterstate, int four, int depth);

/* The mean, over the spawns, of what `reply` makes of the board. */
static double mean_over_spawns(const CoreBoard *board, int four, int depth, Value *reply,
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

static double network_guess(const CoreBoard *board) {
    Packed packed = plain_pack(board);
    int log_odds;
    network_log_odds(&network, &packed, 1, &log_odds);
    double chance = (double)network_chance(&network, log_odds) / NETWORK_CERTAIN;
    uint32_t ceiling = network.ceilings[tile_sum(board) / 32];
    return fmax(1000, floor(chance * ceiling));
}

static bool is_hopeless(double value, double best) {
    return value + floor(best * (1 - best / 1024000) / 8) + 500 < best;
}

static Value network_reply;

static double network_value(const CoreBoard *board, int four, int depth) {
    if (depth == 0) return network_guess(board);
    return 1000 + mean_over_spawns(board, four, depth, network_reply, 10) * 1023 / 1024;
}

static double network_reply(const CoreBoard *board, int four, int depth) {
    double best = 0, best_guess = depth > 0 ? network_reply(board, four, 0) : 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (slide.moved && !is_hopeless(network_guess(&slide.board), best_guess))
            best = fmax(best, network_value(&slide.board, four, depth));
    }
    return best;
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
            CHECK(hint->has_unit ? value >= 1000 && value <= 1024000 : value < 1 << 24);
        }
    }
}

/* Returns how many moves were hopeless, and kept their value from the level before. */
static int check_values(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    Hint hint = hint_search(hinter, board, four, depth);
    Hint before = depth > 1 ? hint_search(hinter, board, four, depth - 1) : hint;
    check_form(&hint, board);
    int kept = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        CHECK(hint.depth == depth);
        if (hint.has_unit && depth > 1 && direction != before.move &&
            is_hopeless(before.values[direction], hint.values[before.move])) {
            CHECK(hint.values[direction] == before.values[direction]);
            kept++;
            continue;
        }
        double exact = (hint.has_unit ? network_value : formula_value)(&slide.board, four, depth);
        CHECK(fabs(exact - hint.values[direction]) <= depth * (hint.has_unit ? 1 : 17));
    }
    return kept;
}

static void test_learnt_values_are_those_of_plain_expectimax(Hinter *hinter) {
    const int fours[] = {10, 11, 0, 50, 90, 100, 10};
    for (int size = 0; size < LEARNT_SIZES; size++) {
        load_network(size);
        int kept = 0;
        for (int trial = 0; trial < 140; trial++) {
            CoreBoard board = modest_board(learnt[size].rules);
            int depth = core_empty_count(&board) < 3 ? 1 + trial % 3 : 1 + trial % 2;
            CHECK(hint_search(hinter, &board, 10, 1).has_unit);
            kept += check_values(hinter, &board, fours[trial % 7], depth);
        }
        CHECK(kept > 0);
    }
}

static void test_other_values_are_those_of_the_formula(Hinter *hinter) {
    for (int trial = 0; trial < 200; trial++) {
        CoreRules rules = random_rules();
        CoreBoard board = random_board(rules);
        if (hint_is_learnt(&board)) continue;
        int cells = core_cell_count(&board);
        CHECK(!hint_search(hinter, &board, 10, 1).has_unit);
        check_values(hinter, &board, rules.four, cells <= 6 ? 4 : cells <= 16 ? 2 : 1);
    }
}

static void test_mirror_images_are_worth_the_same(Hinter *hinter) {
    for (int trial = 0; trial < 100 * LEARNT_SIZES; trial++) {
        CoreBoard board = random_board(learnt[trial / 100].rules);
        Hint hint = hint_search(hinter, &board, 10, 1);
        for (int symmetry = 1; symmetry < 8; symmetry++) {
            CoreBoard turned = turn_board(&board, symmetry);
            Hint image = hint_search(hinter, &turned, 10, 1);
            for (int move = CORE_LEFT; move <= CORE_DOWN; move++) {
                int mirrored = move ^ (symmetry >> move / 2 & 1);
                CHECK(image.values[symmetry & 4 ? mirrored ^ CORE_UP : mirrored] ==
                      hint.values[move]);
            }
        }
    }
}

static void test_a_weight_is_a_logarithm_of_odds(void) {
    for (int log_odds = -NETWORK_MAX_LOG_ODDS; log_odds <= NETWORK_MAX_LOG_ODDS; log_odds++) {
        double chance = 1 / (1 + pow(1025.0 / 1024, -log_odds));
        CHECK(fabs(chance * NETWORK_CERTAIN - network_chance(&network, log_odds)) < 2);
    }
}

static bool same_hint(Hint a, Hint b) {
    return a.legal == b.legal && a.move == b.move && a.depth == b.depth &&
           memcmp(a.values, b.values, sizeof a.values) == 0;
}

/* The used hinter has seen other sizes, then this board at other odds, and then at these odds. */
static void test_earlier_hints_change_nothing(Hinter *used) {
    for (int trial = 0; trial < 16; trial++) {
        CoreRules rules = random_rules();
        if (trial % 4 == 0) rules.rows = 3, rules.columns = (uint8_t)(3 + trial / 4 % 2);
        CoreBoard board = random_board(rules);
        Hinter *fresh = hint_create();
        CHECK(fresh);
        Hint expected = hint_search(fresh, &board, rules.four, HINT_DEFAULT_DEPTH);
        hint_destroy(fresh);
        hint_search(used, &board, (rules.four + 50) % 101, HINT_DEFAULT_DEPTH);
        for (int again = 0; again < 2; again++)
            CHECK(same_hint(hint_search(used, &board, rules.four, HINT_DEFAULT_DEPTH), expected));
    }
}

static void test_the_default_is_the_depth_that_it_names(Hinter *hinter) {
    CoreGame game = core_new(core_classic_rules(), 1);
    int deepest = 0;
    while (game.moves < 300) {
        Hint hint = hint_search(hinter, &game.board, 10, HINT_DEFAULT_DEPTH);
        CHECK(hint.legal != 0);
        CHECK(same_hint(hint, hint_search(hinter, &game.board, 10, hint.depth)));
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
        if (!packed_from_board(&board, &packed)) continue;
        scaled += core_max_tile(&board) > PACKED_MAX_TILE;
        if (tile_sum(&board) < 65000) CHECK(packed == plain_pack(&board));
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

static void test_every_size_with_the_largest_tiles(Hinter *hinter) {
    for (int rows = CORE_MIN_SIDE; rows <= CORE_MAX_SIDE; rows++)
        for (int columns = CORE_MIN_SIDE; columns <= CORE_MAX_SIDE; columns++) {
            CoreBoard board = {.rows = (uint8_t)rows, .columns = (uint8_t)columns};
            for (int cell = 0; cell < core_cell_count(&board); cell++)
                board.cells[cell] = (cell / columns + cell % columns) % 2 ? 0 : 36;
            Hint hint = hint_search(hinter, &board, 10, HINT_DEFAULT_DEPTH);
            check_form(&hint, &board);
            CHECK(hint.depth >= 1 && hint.values[hint.move] > 0);
        }

    /* Too many different tiles for four bits. */
    CoreBoard crowded = {{36, 36, 34, 33, 29, 30, 31, 32, 28, 27, 26, 25, 0, 22, 23, 24}, 4, 4};
    CHECK(!hint_search(hinter, &crowded, 10, 1).has_unit);
    check_values(hinter, &crowded, 10, 3);
}

static uint64_t mean_score(Hinter *hinter, uint8_t rows, uint8_t columns, uint64_t games) {
    uint64_t total = 0;
    for (uint64_t seed = 1; seed <= games; seed++) {
        CoreGame game = core_new((CoreRules){rows, columns, 10, 11}, seed);
        while (core_legal(&game.board) != 0)
            game = core_move(&game, hint_search(hinter, &game.board, 10, 1).move);
        total += game.score;
    }
    return total / games;
}

/* Each bar is above what a player with no network gets. On 3x3 it is 3/4 of perfect play. */
static void test_each_network_plays_well(Hinter *hinter) {
    CHECK(mean_score(hinter, 4, 4, 8) > 150000);
    CHECK(mean_score(hinter, 4, 3, 20) > 20000);
    CHECK(mean_score(hinter, 3, 3, 100) > 5468 * 3 / 4);
    CHECK(mean_score(hinter, 2, 4, 100) > 1800);
}

int main(void) {
    Hinter *hinter = hint_create();
    CHECK(hinter);
    test_learnt_values_are_those_of_plain_expectimax(hinter);
    test_other_values_are_those_of_the_formula(hinter);
    test_mirror_images_are_worth_the_same(hinter);
    test_a_weight_is_a_logarithm_of_odds();
    test_earlier_hints_change_nothing(hinter);
    test_the_default_is_the_depth_that_it_names(hinter);
    test_scaling_keeps_order_and_small_tiles();
    test_every_size_with_the_largest_tiles(hinter);
    test_each_network_plays_well(hinter);
    hint_destroy(hinter);
    hint_destroy(NULL);
    return 0;
}

/* The built-in player, against a plain expectimax on the core and against its own promises. */
#include "check.h"
#include "search/hint.h"
#include "search/search.h"
#include "search/traits.h"

static Evaluation evaluation;

static bool fits_four_bits(const CoreBoard *board) {
    return board->rows == 4 && board->columns == 4 && core_max_tile(board) < PACKED_MAX_TILE;
}

static Packed plain_pack(const CoreBoard *board) {
    Packed packed = 0;
    for (int cell = 15; cell >= 0; cell--)
        packed = packed * 16 + board->cells[cell];
    return packed;
}

static uint32_t plain_evaluation(Packed board) {
    ShapeQuads quads = shape_quads(board);
    int value = EVALUATION_ALIVE;
    for (int place = 0; place < SHAPE_PLACES; place++)
        value += evaluation.worth[shape_at(place)][quads.at[place]];
    return value < 1 ? 1 : (uint32_t)value;
}

typedef struct {
    int four;
    bool packed, selective;
} Terms;

static double plain_value(const CoreBoard *board, Terms terms, int depth);

static double plain_reply(const CoreBoard *board, Terms terms, int depth, double least_looks) {
    double best = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved || plain_value(&slide.board, terms, 0) < least_looks) continue;
        double value = plain_value(&slide.board, terms, depth - 1);
        if (value > best) best = value;
    }
    return best;
}

/* The definition of a depth and of the two cuts, with no cache and no rounding. */
static double plain_value(const CoreBoard *board, Terms terms, int depth) {
    if (depth == 0)
        return terms.packed ? plain_evaluation(plain_pack(board)) : evaluation_of_board(board);
    double sum = 0;
    for (int spawn = 0; spawn < 2 * core_cell_count(board); spawn++) {
        if (board->cells[spawn / 2] != 0) continue;
        CoreBoard spawned = *board;
        spawned.cells[spawn / 2] = (CoreTile)(1 + spawn % 2);
        int odds = spawn % 2 ? terms.four : 100 - terms.four;
        int reach = depth - (terms.selective && odds <= 10 && depth > 1);
        double least_looks = terms.selective ? plain_reply(&spawned, terms, 1, 0) - 100 : 0;
        sum += plain_reply(&spawned, terms, reach, least_looks) * odds / 100;
    }
    return sum / core_empty_count(board);
}

static void check_form(const Hint *hint, const CoreBoard *board) {
    CHECK(hint->legal == core_legal(board));
    CHECK(hint->legal == 0 ? hint->depth == 0 : hint->legal >> hint->move & 1);
    CHECK(hint->depth <= HINT_MAX_DEPTH);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        uint64_t value = hint->values[direction], best = hint->values[hint->move];
        if (!(hint->legal >> direction & 1))
            CHECK(value == 0);
        else
            CHECK(direction < hint->move ? value < best : value <= best);
    }
}

static void check_values(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    Hint hint = hint_search(hinter, board, four, depth);
    check_form(&hint, board);
    Terms terms = {four, fits_four_bits(board), fits_four_bits(board) && depth > 2};
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        double exact = plain_value(&slide.board, terms, depth);
        double rounding = exact * (1 << SEARCH_FRACTION_BITS) - (double)hint.values[direction];
        CHECK(hint.depth == depth);
        CHECK(rounding > -0.001 && rounding < depth);
    }
}

static void test_values_are_those_of_plain_expectimax(Hinter *hinter) {
    for (int trial = 0; trial < 600; trial++) {
        CoreRules rules = random_rules();
        CoreBoard board = random_board(rules);
        int cells = core_cell_count(&board);
        bool is_4x4 = rules.rows == 4 && rules.columns == 4;
        if (is_4x4 && core_max_tile(&board) > 12) continue; /* it may be scaled, or saturate */
        int four = trial % 4 == 0 ? 100 * random_below(2) : rules.four;
        check_values(hinter, &board, four, 1);
        if (cells <= 16 && trial % 3 == 0) check_values(hinter, &board, four, 2);
        if (cells <= 6) check_values(hinter, &board, four, 4);
    }
}

static void test_deep_values_make_the_two_cuts_alone(Hinter *hinter) {
    CoreBoard board = {{1, 0, 0, 2, 3, 1, 2, 0, 5, 4, 2, 1, 8, 7, 6, 1}, 4, 4};
    const int fours[] = {10, 11, 90};
    for (int i = 0; i < 3; i++)
        check_values(hinter, &board, fours[i], 3);
}

static bool same_hint(Hint a, Hint b) {
    return a.legal == b.legal && a.move == b.move && a.depth == b.depth &&
           memcmp(a.values, b.values, sizeof a.values) == 0;
}

/* The used hinter has just seen the same board at other odds, and then at the same odds. */
static void test_earlier_hints_change_nothing(Hinter *used) {
    for (int trial = 0; trial < 16; trial++) {
        CoreRules rules = random_rules();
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

static void test_mirror_images_are_worth_the_same(void) {
    for (int trial = 0; trial < 20000; trial++) {
        Packed board = random_bits() & (trial % 2 ? random_bits() : UINT64_MAX);
        Packed images[4] = {board, packed_mirror(board), packed_transpose(board),
                            packed_transpose(packed_mirror(board))};
        uint32_t values[4];
        evaluation_of_four(&evaluation, images, values);
        for (int i = 0; i < 4; i++)
            CHECK(values[i] == plain_evaluation(board));
    }
}

static void note_highest_trait(void *context, Quad quad, const TraitList by_shape[SHAPES]) {
    int *highest = context;
    (void)quad;
    for (int shape = 0; shape < SHAPES; shape++)
        for (int i = 0; i < by_shape[shape].count; i++)
            if (by_shape[shape].index[i] > *highest) *highest = by_shape[shape].index[i];
}

static void test_there_is_a_weight_for_each_trait(void) {
    int highest = 0;
    traits_visit_all(note_highest_trait, &highest);
    CHECK(highest == TRAITS - 1);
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
        if (fits_four_bits(&board)) CHECK(packed == plain_pack(&board));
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
    Packed packed;
    CHECK(!packed_from_board(&crowded, &packed));
    check_values(hinter, &crowded, 10, 3);
}

/* Random play averages about 1,100, and a search with no evaluation a few times that. */
static void test_it_plays_well(Hinter *hinter) {
    enum { GAMES = 8 };
    uint64_t total = 0;
    for (uint64_t seed = 1; seed <= GAMES; seed++) {
        CoreGame game = core_new(core_classic_rules(), seed);
        while (core_legal(&game.board) != 0)
            game = core_move(&game, hint_search(hinter, &game.board, 10, 1).move);
        total += game.score;
    }
    CHECK(total / GAMES > 64000);
}

int main(void) {
    evaluation_build(&evaluation);
    Hinter *hinter = hint_create();
    CHECK(hinter);
    test_values_are_those_of_plain_expectimax(hinter);
    test_deep_values_make_the_two_cuts_alone(hinter);
    test_earlier_hints_change_nothing(hinter);
    test_the_default_is_the_depth_that_it_names(hinter);
    test_mirror_images_are_worth_the_same();
    test_there_is_a_weight_for_each_trait();
    test_scaling_keeps_order_and_small_tiles();
    test_every_size_with_the_largest_tiles(hinter);
    test_it_plays_well(hinter);
    hint_destroy(hinter);
    hint_destroy(NULL);
    return 0;
}

/* Tests that the trainer learns, that the engine reads back the weights that the trainer writes,
 * and that formations are what train/formation.h says. */
#include "check.h"
#include "train/formation.h"
#include "train/train.h"

static Trainer trainer;
static Network loaded;

/* Trains for `moves` moves, and returns the mean sum of the tiles with which the games ended. */
static double mean_tile_sum(float learning_rate, uint64_t moves) {
    const Curriculum curriculum = {.surest = 1};
    RoundStats stats = learn(
        &trainer, (RoundSettings){&curriculum, .four = 10, .learning_rate = learning_rate}, moves);
    CHECK(assign_buckets(&trainer));
    return (double)stats.tile_sums / (double)stats.games;
}

static void test_learning_makes_games_longer(void) {
    trainer_prepare(&trainer, 3, 3, false);
    double before = mean_tile_sum(0, 20000);
    mean_tile_sum(11, 150000);
    CHECK(mean_tile_sum(11, 150000) > 2 * before);
}

/* Writes the trainer's weights in at most `most` bytes, and opens them as `loaded`. Returns how
 * many bytes they took. */
static size_t write_and_load(size_t most) {
    static char *bytes;
    static Weights weights = {.rows = 3, .columns = 3};
    size_t size;
    free(bytes);
    FILE *out = open_memstream(&bytes, &size);
    CHECK(out);
    write_weights(&trainer, most, out);
    CHECK(fclose(out) == 0);
    weights.bytes = (const uint8_t *)bytes;
    network_open(&loaded, &weights);
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        CHECK(abs((int)loaded.ceilings[stage] - (int)(trainer.ceilings[stage] * 1024000)) <= 2);
    return size;
}

/* Returns the mean difference between the trainer's log-odds and those of `loaded`, over the
 * positions of random games. */
static double mean_error(void) {
    double errors = 0, positions = 0;
    for (uint64_t seed = 1; seed <= 100; seed++)
        for (CoreGame game = core_new((CoreRules){3, 3, 10, 11}, seed); core_legal(&game.board);
             game = core_move(&game, (CoreDirection)random_below(CORE_DIRECTIONS))) {
            Packed board;
            int actual;
            CHECK(packed_from_board(&game.board, &board) == PACKING_FAITHFUL);
            network_weigh(&loaded, &board, 1, &actual);
            errors += abs(actual - trainer_log_odds(&trainer, board));
            positions++;
        }
    return errors / positions;
}

/* With room to spare, only weights that never met much error are rounded. A difference of 10 in the
 * log-odds changes the odds by 1%. */
static void test_weights_are_read_as_they_were_written(void) {
    write_and_load(4 << 20);
    CHECK(mean_error() < 10);
}

static void test_weights_nearly_fill_their_size_limit_and_never_pass_it(void) {
    size_t bytes = write_and_load(30000);
    CHECK(bytes > 28500 && bytes <= 30000);
}

static void test_formations_fill_a_corner_and_some_are_held_out(void) {
    int held_out = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Formation formation = formation_draw(seed, FORMATION_FEWEST + (int)(seed % 5));
        unsigned cells = 0;
        for (int i = 0; i < formation.count; i++)
            cells |= 1U << formation.cells[i];
        CHECK(formation.cells[0] == 0 && __builtin_popcount(cells) == formation.count);
        if (formation.held_out) CHECK(((cells >> 1 & 0x7777) | cells >> 4 | cells) == cells);
        held_out += formation.held_out;
    }
    CHECK(held_out > 40 && held_out < 200);
}

static bool are_neighbours(int a, int b) { return abs(a / 4 - b / 4) + abs(a % 4 - b % 4) == 1; }

/* The 720 orders of six cells are tried one by one against the definition in formation.h. */
static void test_the_listed_block_orders_are_exactly_those_that_can_merge(void) {
    static const CoreCell block[BLOCK_TILES] = {0, 1, 2, 4, 5, 6};
    int found = 0;
    for (int number = 0; number < 6 * 6 * 6 * 6 * 6 * 6; number++) {
        CoreCell cells[BLOCK_TILES];
        unsigned filled = 0;
        bool falls = true, is_path = true;
        for (int i = 0, rest = number; i < BLOCK_TILES; i++, rest /= 6) {
            int cell = cells[i] = block[rest % 6];
            falls &= (cell % 4 == 0 || filled >> (cell - 1) & 1) &&
                     (cell < 4 || filled >> (cell - 4) & 1);
            is_path &= i == 0 || are_neighbours(cell, cells[i - 1]);
            filled |= 1U << cell;
        }
        if (filled != 0x77 || !(falls || (is_path && cells[BLOCK_TILES - 1] > 1))) continue;
        int listed = 0;
        for (int order = 0; order < BLOCK_ORDERS; order++) {
            Formation formation = formation_block(order);
            listed += memcmp(formation.cells, cells, sizeof cells) == 0;
        }
        CHECK(listed == 1);
        found++;
    }
    CHECK(found == BLOCK_ORDERS);
}

int main(void) {
    test_formations_fill_a_corner_and_some_are_held_out();
    test_the_listed_block_orders_are_exactly_those_that_can_merge();
    test_learning_makes_games_longer();
    test_weights_are_read_as_they_were_written();
    test_weights_nearly_fill_their_size_limit_and_never_pass_it();
    return 0;
}

/* The trainer learns, and the engine reads back the weights that it writes. */
#include "check.h"
#include "search/train/train.h"

enum { MOST_WORDS = 1 << 16 };

static Trainer trainer;
static Network loaded;

static double mean_tile_sum(float step, uint64_t moves) {
    Progress progress = learn(&trainer, (Lesson){.step = step}, moves);
    CHECK(assign_blocks(&trainer));
    return (double)progress.tile_sums / (double)progress.games;
}

static void test_learning_makes_games_longer(void) {
    network_prepare(&trainer.network, 2, 4);
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        trainer.ceilings[stage] = 1;
    double before = mean_tile_sum(0, 20000);
    mean_tile_sum(16, 200000);
    CHECK(mean_tile_sum(16, 200000) > 2 * before);
}

/* Returns how many bytes the weights took. */
static size_t write_and_load(size_t bytes) {
    static uint64_t words[MOST_WORDS];
    char *text = NULL;
    size_t size, count = 0;
    FILE *out = open_memstream(&text, &size);
    CHECK(out);
    write_weights(&trainer, bytes, out);
    CHECK(fclose(out) == 0);
    for (char *word = strtok(text, ",\n"); word; word = strtok(NULL, ",\n")) {
        CHECK(count < MOST_WORDS);
        words[count++] = strtoull(word, NULL, 16);
    }
    free(text);
    memset(&loaded, 0, sizeof loaded);
    network_prepare(&loaded, 2, 4);
    network_load(&loaded, words);
    CHECK(memcmp(loaded.ceilings, trainer.network.ceilings, sizeof loaded.ceilings) == 0);
    return count * sizeof *words;
}

/* The mean distance between the two networks' sums, over the positions of random games. */
static double mean_error(void) {
    double errors = 0, positions = 0;
    for (uint64_t seed = 1; seed <= 100; seed++)
        for (CoreGame game = core_new((CoreRules){2, 4, 10, 11}, seed); core_legal(&game.board);
             game = core_move(&game, (CoreDirection)random_below(CORE_DIRECTIONS))) {
            Packed board;
            int expected, actual;
            CHECK(packed_from_board(&game.board, &board));
            network_log_odds(&trainer.network, &board, 1, &expected);
            network_log_odds(&loaded, &board, 1, &actual);
            errors += abs(actual - expected);
            positions++;
        }
    return errors / positions;
}

/* With room to spare, only weights that never met much error are rounded. 10 is 1% of the odds. */
static void test_weights_are_read_as_they_were_written(void) {
    write_and_load(MOST_WORDS * sizeof(uint64_t));
    CHECK(mean_error() < 10);
}

static void test_weights_fill_their_share_and_no_more(void) {
    size_t bytes = write_and_load(10000);
    CHECK(bytes > 9500 && bytes <= 10000);
}

int main(void) {
    test_learning_makes_games_longer();
    test_weights_are_read_as_they_were_written();
    test_weights_fill_their_share_and_no_more();
    return 0;
}

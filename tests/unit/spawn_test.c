/* Tests that the engine's spawns are fair and independent, with Pearson's chi-squared test of
 * goodness of fit. It looks at pairs of spawns: consecutive ones from one seed, and the first ones
 * from consecutive seeds. */
#include "check.h"

#include <math.h>

/* An outcome is one of 16 cells, with a 2 or a 4. */
enum { OUTCOMES = 32, TRIALS = 400000 };

/* A contingency table: how often each pair of outcomes came, and the probability of each
 * outcome. */
typedef struct {
    double seen[OUTCOMES][OUTCOMES];
    double chance[OUTCOMES];
} ContingencyTable;

/* Fails unless the counts fit two independent draws. The Wilson-Hilferty transformation makes the
 * chi-squared statistic nearly normal, and it must then lie within 4.5 standard deviations of its
 * mean. The test is two-sided, since too good a fit is not random either. */
static void check_fit(const ContingencyTable *table) {
    double statistic = 0, freedom = -1;
    for (int a = 0; a < OUTCOMES; a++)
        for (int b = 0; b < OUTCOMES; b++) {
            double expected = TRIALS * table->chance[a] * table->chance[b];
            CHECK(expected > 0 || table->seen[a][b] == 0);
            if (expected == 0) continue;
            statistic += pow(table->seen[a][b] - expected, 2) / expected;
            freedom++;
        }
    double variance = 2 / (9 * freedom);
    CHECK(fabs(cbrt(statistic / freedom) - 1 + variance) < 4.5 * sqrt(variance));
}

static int outcome(const CoreBoard *board, int four, uint64_t seed, uint64_t index) {
    CoreSpawn spawn = core_spawn(board, four, core_draw(seed, index));
    return 2 * spawn.cell + spawn.tile - 1;
}

static void spawns_are_fair(const CoreBoard *board, int four) {
    ContingencyTable in_a_stream = {0};
    for (int i = 0; i < OUTCOMES; i++)
        if (board->cells[i / 2] == 0)
            in_a_stream.chance[i] = (i % 2 ? four : 100 - four) / 100.0 / core_empty_count(board);
    ContingencyTable across_seeds = in_a_stream;
    for (uint64_t i = 0; i < TRIALS; i++) {
        in_a_stream.seen[outcome(board, four, 7, 2 * i + 1)][outcome(board, four, 7, 2 * i + 2)]++;
        across_seeds.seen[outcome(board, four, 2 * i, 1)][outcome(board, four, 2 * i + 1, 1)]++;
    }
    check_fit(&in_a_stream);
    check_fit(&across_seeds);
}

static void openings_have_two_tiles_and_a_tenth_are_fours(void) {
    double fours = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        CoreGame game = core_new(core_classic_rules(), seed);
        CHECK(core_empty_count(&game.board) == 14);
        fours += (double)(tile_sum(&game.board) - 4) / 2;
    }
    CHECK(fabs(fours - 2 * TRIALS * 0.1) < 4.5 * sqrt(2 * TRIALS * 0.1 * 0.9));
}

int main(void) {
    CoreBoard board = {.rows = 4, .columns = 4};
    spawns_are_fair(&board, 10);
    static const int fours[] = {10, 50, 0, 100, 10};
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < 3; i++)
            board.cells[(round * 3 + i) * 7 % 16] = 1;
        spawns_are_fair(&board, fours[round]);
    }
    openings_have_two_tiles_and_a_tenth_are_fours();
    return 0;
}

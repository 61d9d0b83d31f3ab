/* Tests the audit's likelihood-ratio test. Its false-positive rate and its power are computed
 * exactly, by summing the binomial distribution. */
#include "check.h"

#include "audit/spawns.h"
#include "base/compiler.h"

#include <math.h>

/* Returns the chance that the test reports a bias, for an event whose probability should be `right`
 * and is in fact `real`. */
static double chance_of_alarm(int trials, double right, double real, int threshold) {
    double sum = 0;
    for (int seen = 0; seen <= trials; seen++)
        if (frequency_evidence((Frequency){(uint64_t)trials, (uint64_t)seen, trials * right},
                               threshold) > 0)
            sum += exp(lgamma(trials + 1) - lgamma(seen + 1) - lgamma(trials - seen + 1) +
                       seen * log(real) + (trials - seen) * log(1 - real));
    return sum;
}

static void false_alarms_are_as_rare_as_promised(void) {
    const double chances[] = {0.01, 0.1, 0.125, 0.5, 0.9};
    const int thresholds[] = {3, SPAWNS_OVERALL_THRESHOLD, SPAWNS_CONDITIONAL_THRESHOLD};
    for (size_t p = 0; p < COUNT_OF(thresholds); p++)
        for (size_t i = 0; i < COUNT_OF(chances); i++)
            for (int trials = 1; trials <= 3000; trials *= 3)
                CHECK(chance_of_alarm(trials, chances[i], chances[i], thresholds[p]) <
                      14 * exp(-thresholds[p]));
    /* The union bound over all the audit's counts gives less than one false alarm in a million
     * runs. */
    int conditional_counts = (SPAWNS_MOST_KINDS + 1) * SPAWNS_MOST_CONDITIONS;
    CHECK(14 * (SPAWNS_OVERALL_COUNTS * exp(-SPAWNS_OVERALL_THRESHOLD) +
                conditional_counts * exp(-SPAWNS_CONDITIONAL_THRESHOLD)) <
          1e-6);
}

static void real_biases_are_detected(void) {
    /* If the event happens in all of 100 trials, or in none, the most extreme odds fit best. */
    CHECK(fabs(frequency_evidence((Frequency){100, 100, 10}, 1) - 100 * log(50 / 5.9)) < 1e-9);
    CHECK(fabs(frequency_evidence((Frequency){100, 0, 90}, 1) + 100 * log(0.118)) < 1e-9);

    /* The test has the power that docs/checking-your-game.md states. */
    CHECK(chance_of_alarm(4000, 0.1, 0.15, SPAWNS_OVERALL_THRESHOLD) > 0.99);
    CHECK(chance_of_alarm(25000, 0.1, 0.12, SPAWNS_OVERALL_THRESHOLD) > 0.99);

    /* One exception to an impossible or a certain event is proof. */
    CHECK(frequency_evidence((Frequency){1000, 1, 0}, SPAWNS_CONDITIONAL_THRESHOLD) > 0);
    CHECK(frequency_evidence((Frequency){1000, 999, 1000}, SPAWNS_CONDITIONAL_THRESHOLD) > 0);
    CHECK(frequency_evidence((Frequency){1000, 0, 0}, 1) == 0);
    CHECK(frequency_evidence((Frequency){0}, 1) == 0);
}

/* Our own spawns are fair. If spawns.c had the wrong probability for some kind of cell, this many
 * of them would show a bias. */
static void fair_games_show_no_bias(CoreRules rules) {
    Spawns *spawns = spawns_create(rules.four);
    CHECK(spawns);
    for (uint64_t number = 1, draws = 0; number <= 10000; number++) {
        CoreGame game = core_new(rules, core_draw(rules.rows, number));
        spawns_start_game(spawns, &game.board);
        spawns_count_opening(spawns, &game.board);
        while (draws < 40000 && game.moves < 400 && core_legal(&game.board)) {
            CoreDirection direction = (CoreDirection)(core_draw(0, ++draws) % CORE_DIRECTIONS);
            CoreSlide slide = core_slide(&game.board, direction);
            CoreGame next = core_move(&game, direction);
            if (slide.moved)
                spawns_count(spawns, &game.board, direction, &slide, next.spawn, true);
            else
                spawns_count_null_move(spawns);
            game = next;
        }
    }
    SpawnBias fours = spawns_test_fours(spawns), cells = spawns_test_cells(spawns);
    CHECK(fours.evidence == 0 && cells.evidence == 0 && cells.spawns > 10000);
    free(spawns);
}

int main(void) {
    false_alarms_are_as_rare_as_promised();
    real_biases_are_detected();
    const CoreRules rules[] = {{2, 2, 0, 11}, {3, 5, 50, 11}, {4, 4, 10, 11}, {8, 8, 100, 11}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        fair_games_show_no_bias(rules[i]);
    return 0;
}

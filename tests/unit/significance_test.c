/* The audit's statistics, against the binomial distribution worked out term by term. */
#include "check.h"

#include "audit/spawns.h"
#include "base/compiler.h"

#include <math.h>

/* The chance that a count is held to be proof, when its chance should be `right` and is `real`. */
static double chance_of_alarm(int trials, double right, double real, int proof) {
    double sum = 0;
    for (int seen = 0; seen <= trials; seen++)
        if (frequency_evidence((Frequency){(uint64_t)trials, (uint64_t)seen, trials * right},
                               proof) > 0)
            sum += exp(lgamma(trials + 1) - lgamma(seen + 1) - lgamma(trials - seen + 1) +
                       seen * log(real) + (trials - seen) * log(1 - real));
    return sum;
}

static void check_false_alarms(void) {
    const double chances[] = {0.01, 0.1, 0.125, 0.5, 0.9};
    const int proofs[] = {3, SPAWNS_PLAIN_PROOF, SPAWNS_CASE_PROOF};
    for (size_t p = 0; p < COUNT_OF(proofs); p++)
        for (size_t i = 0; i < COUNT_OF(chances); i++)
            for (int trials = 1; trials <= 3000; trials *= 3)
                CHECK(chance_of_alarm(trials, chances[i], chances[i], proofs[p]) <
                      14 * exp(-proofs[p]));
    int case_counts = (SPAWNS_MOST_KINDS + 1) * SPAWNS_MOST_CASES;
    CHECK(14 * (SPAWNS_PLAIN_COUNTS * exp(-SPAWNS_PLAIN_PROOF) +
                case_counts * exp(-SPAWNS_CASE_PROOF)) <
          1e-6);
}

static void check_evidence(void) {
    /* When all or none of 100 come, the most extreme odds explain that best. */
    CHECK(fabs(frequency_evidence((Frequency){100, 100, 10}, 1) - 100 * log(50 / 5.9)) < 1e-9);
    CHECK(fabs(frequency_evidence((Frequency){100, 0, 90}, 1) + 100 * log(0.118)) < 1e-9);

    /* The power that the manual states. */
    CHECK(chance_of_alarm(4000, 0.1, 0.15, SPAWNS_PLAIN_PROOF) > 0.99);
    CHECK(chance_of_alarm(25000, 0.1, 0.12, SPAWNS_PLAIN_PROOF) > 0.99);

    /* What cannot happen, or must, is proved wrong by one case. */
    CHECK(frequency_evidence((Frequency){1000, 1, 0}, SPAWNS_CASE_PROOF) > 0);
    CHECK(frequency_evidence((Frequency){1000, 999, 1000}, SPAWNS_CASE_PROOF) > 0);
    CHECK(frequency_evidence((Frequency){1000, 0, 0}, 1) == 0);
    CHECK(frequency_evidence((Frequency){0}, 1) == 0);
}

/* A chance that was reckoned wrongly for some kind of cell would show in so many right spawns. */
static void check_right_games(CoreRules rules) {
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
    Suspect fours = spawns_judge_fours(spawns), cells = spawns_judge_cells(spawns);
    CHECK(fours.evidence == 0 && cells.evidence == 0 && cells.spawns > 10000);
    free(spawns);
}

int main(void) {
    check_false_alarms();
    check_evidence();
    const CoreRules rules[] = {{2, 2, 0, 11}, {3, 5, 50, 11}, {4, 4, 10, 11}, {8, 8, 100, 11}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        check_right_games(rules[i]);
    return 0;
}

/* The audit's statistics, against the binomial distribution worked out term by term. */
#include "check.h"

#include "base/text.h"
#include "replay/odds.h"

#include <math.h>

/* The chance that a count is held to be proof, when its chance should be `right` and is `real`. */
static double chance_of_alarm(int trials, double right, double real) {
    double sum = 0;
    for (int seen = 0; seen <= trials; seen++)
        if (odds_evidence((Frequency){(uint64_t)trials, (uint64_t)seen, trials * right}) >
            ODDS_PROOF)
            sum += exp(lgamma(trials + 1) - lgamma(seen + 1) - lgamma(trials - seen + 1) +
                       seen * log(real) + (trials - seen) * log(1 - real));
    return sum;
}

int main(void) {
    const double chances[] = {0.01, 0.1, 0.125, 0.5, 0.9};
    for (size_t i = 0; i < COUNT_OF(chances); i++)
        for (int trials = 1; trials <= 30000; trials *= 3)
            CHECK(135 * chance_of_alarm(trials, chances[i], chances[i]) < 1e-6);

    /* When all or none of 100 come, the most extreme odds explain that best. */
    CHECK(fabs(odds_evidence((Frequency){100, 100, 10}) - 100 * log(50 / 5.9)) < 1e-9);
    CHECK(fabs(odds_evidence((Frequency){100, 0, 90}) + 100 * log(0.118)) < 1e-9);

    /* The power that the manual states. */
    CHECK(chance_of_alarm(4000, 0.1, 0.15) > 0.99);
    CHECK(chance_of_alarm(25000, 0.1, 0.12) > 0.99);

    /* What cannot happen, or must, is proved wrong by one case. */
    CHECK(odds_evidence((Frequency){1000, 1, 0}) > ODDS_PROOF);
    CHECK(odds_evidence((Frequency){1000, 999, 1000}) > ODDS_PROOF);
    CHECK(odds_evidence((Frequency){1000, 0, 0}) == 0 && odds_evidence((Frequency){0}) == 0);
    return 0;
}

#include "audit/significance.h"

#include "base/compiler.h"

#include <float.h>

/* The natural logarithm, for x from 1/50 to 50, by the series of 2 atanh((x - 1) / (x + 1)). The
 * one in libm would be the program's only use of that library, and loading it slows every start
 * (tests/bench/engine). */
static double logarithm(double x) {
    double ratio = (x - 1) / (x + 1), sum = 0, power = ratio;
    for (int odd = 1; sum + power / odd != sum; odd += 2) {
        sum += power / odd;
        power *= ratio * ratio;
    }
    return 2 * sum;
}

/* The evidence is the log of a likelihood ratio: how much better the count is explained by odds
 * that are `factor` times the right ones. Under the right odds such a ratio has a mean of at most
 * 1, so it passes e^proof with a chance below e^-proof (Markov's inequality). Fourteen factors are
 * tried. Using the mean chance in place of each trial's own can only lower the ratio, since the
 * logarithm is concave. */
double frequency_evidence(Frequency frequency, double proof) {
    static const double factors[] = {1.05, 1.1, 1.25, 1.6, 2.5, 6, 50};
    double seen = (double)frequency.seen, trials = (double)frequency.trials, most = 0;
    if (frequency.expected <= 0) return seen > 0 ? DBL_MAX : 0;
    if (frequency.expected >= trials) return seen < trials ? DBL_MAX : 0;

    /* The evidence is never above chi-squared, which settles nearly every count at once. */
    double chance = frequency.expected / trials, excess = seen - frequency.expected;
    if (excess * excess <= proof * frequency.expected * (1 - chance)) return 0;

    for (size_t i = 0; i < 2 * COUNT_OF(factors); i++) {
        double factor = i % 2 ? factors[i / 2] : 1 / factors[i / 2];
        double evidence = seen * logarithm(factor) - trials * logarithm(1 + (factor - 1) * chance);
        if (evidence > most) most = evidence;
    }
    return most > proof ? most : 0;
}

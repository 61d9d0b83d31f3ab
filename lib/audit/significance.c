#include "audit/significance.h"

#include "base/compiler.h"

#include <float.h>

/* The natural logarithm, for x from 1/50 to 50, by the series for 2 atanh((x - 1) / (x + 1)).
 * Calling log() would be the engine's only use of libm, and loading that library slows every start
 * (see tests/bench/engine). */
static double logarithm(double x) {
    double ratio = (x - 1) / (x + 1), sum = 0, power = ratio;
    for (int odd = 1; sum + power / odd != sum; odd += 2) {
        sum += power / odd;
        power *= ratio * ratio;
    }
    return 2 * sum;
}

/* The null hypothesis is that the probabilities are right. Each of 14 alternatives says that the
 * event's odds are really `factor` times as large, for seven factors and their reciprocals. For an
 * event of probability p, the log-likelihood ratio of such an alternative is
 *
 *   seen * log(factor) - trials * log(1 + (factor - 1) * p)
 *
 * The evidence is the largest of the 14 ratios.
 *
 * Under the null hypothesis a likelihood ratio has a mean of at most 1. By Markov's inequality, it
 * then exceeds e^threshold with a chance of at most e^-threshold. The union bound over the
 * alternatives multiplies that chance by 14.
 *
 * The formula uses the mean probability in place of each trial's own. The logarithm is concave, so
 * by Jensen's inequality this can only lower the ratio, and the bound still holds. */
double frequency_evidence(Frequency frequency, double threshold) {
    static const double factors[] = {1.05, 1.1, 1.25, 1.6, 2.5, 6, 50};
    double seen = (double)frequency.seen, trials = (double)frequency.trials, most = 0;
    /* If the event is impossible or certain, one exception is proof. */
    if (frequency.expected <= 0) return seen > 0 ? DBL_MAX : 0;
    if (frequency.expected >= trials) return seen < trials ? DBL_MAX : 0;

    /* The ratio never exceeds Pearson's chi-squared statistic, which is far cheaper to compute and
     * rules out nearly every count. */
    double chance = frequency.expected / trials, excess = seen - frequency.expected;
    if (excess * excess <= threshold * frequency.expected * (1 - chance)) return 0;

    for (size_t i = 0; i < 2 * COUNT_OF(factors); i++) {
        double factor = i % 2 ? factors[i / 2] : 1 / factors[i / 2];
        double evidence = seen * logarithm(factor) - trials * logarithm(1 + (factor - 1) * chance);
        if (evidence > most) most = evidence;
    }
    return most > threshold ? most : 0;
}

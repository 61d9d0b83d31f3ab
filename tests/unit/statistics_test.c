/* Tests the arena's statistics. The critical values of Student's t are checked by integrating its
 * density, and the confidence intervals by their coverage in a simulation. */
#include "arena/statistics.h"
#include "check.h"

#include <math.h>

static bool near(double a, double b, double tolerance) { return fabs(a - b) <= tolerance; }

/* The area under the density of Student's t with n degrees of freedom, from -t to t, by Simpson's
 * rule. */
static double area(double t, double n) {
    enum { STEPS = 2000 };
    double sum = 0;
    for (int i = 0; i <= STEPS; i++) {
        double x = t * i / STEPS, weight = i == 0 || i == STEPS ? 1 : 2 + 2 * (i % 2);
        sum += weight * pow(1 + x * x / n, -(n + 1) / 2);
    }
    return 2 * sum * t / STEPS / 3 * exp(lgamma((n + 1) / 2) - lgamma(n / 2)) / sqrt(n * M_PI);
}

static void critical_values_enclose_95_percent(void) {
    for (size_t n = 1; n < 1000000; n += 1 + n / 50)
        CHECK(near(area(statistics_t95(n), (double)n), 0.95, 1e-7));
}

static void small_samples_have_the_right_mean_interval_and_median(void) {
    CHECK(statistics_estimate(NULL, 0).count == 0);
    CHECK(statistics_estimate((double[]){7}, 1).mean == 7);

    /* With one degree of freedom, t has the Cauchy distribution, whose quantiles are tangents. */
    Estimate two = statistics_estimate((double[]){10, 20}, 2);
    CHECK(two.mean == 15 && near(two.high, 15 + 5 * tan(0.475 * M_PI), 1e-5));
    CHECK(near(two.low + two.high, 30, 1e-9));

    /* The one-pass formula for the variance would lose this small spread to cancellation. */
    Estimate far = statistics_estimate((double[]){1e15 + 10, 1e15 + 20}, 2);
    CHECK(near(far.high - far.low, two.high - two.low, 0.5));

    CHECK(statistics_median((double[]){7}, 1) == 7);
    CHECK(statistics_median((double[]){9, 1, 4}, 3) == 4);
    CHECK(statistics_median((double[]){9, 1, 100, 4}, 4) == 6.5);
}

/* A standard normal variate, by the Box-Muller transform. */
static double random_normal(void) {
    double radius = sqrt(-2 * log((1 + random_below(1 << 30)) / (double)(1 << 30)));
    return radius * cos(2 * M_PI * random_below(1 << 30) / (1 << 30));
}

static void intervals_cover_the_mean_19_times_in_20(void) {
    enum { TRIALS = 20000, LARGEST = 32 };
    for (size_t count = 2; count <= LARGEST; count *= 4) {
        int held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double values[LARGEST];
            for (size_t i = 0; i < count; i++)
                values[i] = 1000 + 300 * random_normal();
            Estimate estimate = statistics_estimate(values, count);
            held += estimate.low <= 1000 && 1000 <= estimate.high;
        }
        CHECK(near((double)held / TRIALS, 0.95, 0.006));
    }
}

int main(void) {
    critical_values_enclose_95_percent();
    small_samples_have_the_right_mean_interval_and_median();
    intervals_cover_the_mean_19_times_in_20();
    return 0;
}

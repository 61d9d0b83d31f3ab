#include "arena/statistics.h"

#include <math.h>
#include <stdlib.h>

double statistics_t95(size_t degrees_of_freedom) {
    static const double small[] = {
        12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119, 2.3646243, 2.3060041,
        2.2621572,  2.2281389, 2.2009852, 2.1788128, 2.1603687, 2.1447867, 2.1314495, 2.1199053,
        2.1098156,  2.1009220, 2.0930241, 2.0859634, 2.0796138, 2.0738731, 2.0686576, 2.0638986};
    if (degrees_of_freedom <= COUNT_OF(small)) return small[degrees_of_freedom - 1];
    /* Beyond the table, the Cornish-Fisher expansion around the normal quantile is good to seven
     * digits. */
    double n = (double)degrees_of_freedom;
    return 1.95996398 + (2.3722712 + (2.822499 + (2.55585 + 1.5895 / n) / n) / n) / n;
}

/* The variance takes two passes, because the one-pass formula loses a small spread among large
 * values. */
Estimate statistics_estimate(const double *values, size_t count) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    double mean = count > 0 ? sum / n : 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    double margin = count > 1 ? statistics_t95(count - 1) * sqrt(squares / (n - 1) / n) : 0;
    return (Estimate){count, mean, mean - margin, mean + margin};
}

static int compare_values(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double statistics_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

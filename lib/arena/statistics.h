/* The statistics of a match: the mean with its confidence interval, and the median. */
#ifndef ARENA_STATISTICS_H
#define ARENA_STATISTICS_H

#include "base/text.h"

/* An estimate with its 95% confidence interval. */
typedef struct {
    size_t count;     /* the size of the sample */
    double mean;      /* 0 for an empty sample */
    double low, high; /* the interval, which means something only if `count` is at least 2 */
} Estimate;

/* Returns the mean of the values, with Student's t interval. */
Estimate statistics_estimate(const double *values, size_t count);

/* Returns the median, and leaves the values sorted. There must be at least one. */
double statistics_median(double *values, size_t count);

/* Returns the two-sided 95% critical value of Student's t distribution, which is its 0.975
 * quantile. There must be at least one degree of freedom. */
double statistics_t95(size_t degrees_of_freedom);

#endif

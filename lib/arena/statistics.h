/* Means with their 95% intervals, and medians. It needs no libm. */
#ifndef ARENA_STATISTICS_H
#define ARENA_STATISTICS_H

#include <stddef.h>

typedef struct {
    size_t count;
    double mean;      /* 0 for no values */
    double low, high; /* Student's interval; it takes two values to have one */
} Estimate;

Estimate statistics_estimate(const double *values, size_t count);

/* Of at least one value. It sorts them. */
double statistics_median(double *values, size_t count);

/* The value that Student's t stays within, either way, 95% of the time. */
double statistics_t95(size_t degrees_of_freedom);

double statistics_root(double square);

#endif

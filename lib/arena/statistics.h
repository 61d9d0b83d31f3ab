#ifndef ARENA_STATISTICS_H
#define ARENA_STATISTICS_H

#include "base/text.h"

typedef struct {
    size_t count;
    double mean;      /* 0 for no values */
    double low, high; /* Student's 95% interval, if there are at least two values */
} Estimate;

Estimate statistics_estimate(const double *values, size_t count);

/* Sorts the values, of which there must be at least one. */
double statistics_median(double *values, size_t count);

/* The value that Student's t stays within, either way, 95% of the time. */
double statistics_t95(size_t degrees_of_freedom);

#endif

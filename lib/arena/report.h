/* The report on a match, as text or as one JSON object. examples/bots/README.md explains it. */
#ifndef ARENA_REPORT_H
#define ARENA_REPORT_H

#include "arena/results.h"
#include "base/io.h"

/* Sorts the results, and adds its report to `out`. */
bool report_write(Results *results, bool json, Buffer *out, Fault *fault);

/* Prints that report, or an error. Returns EXIT_FAILED if any game failed. */
ExitStatus report_print(Results *results, bool json);

/* ---- Its statistics ---- */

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

/* Compares the values of hints with how long their games then last. */
#ifndef BENCH_CALIBRATION_H
#define BENCH_CALIBRATION_H

#include "search/hint.h"

#include <math.h>
#include <stdio.h>

enum { BINS = 10 };

/* The positions whose hints had about the same value. Sums are in moves. */
typedef struct {
    double positions, predicted, observed;
    double pending; /* what the next move of this game is worth to its positions so far */
} Bin;

/* A move that is played counts for every earlier position of its game, with the unit's discount. */
static void calibration_add(Bin *bins, const Hint *hint) {
    if (hint->unit == HINT_MILLIMOVES) {
        uint32_t value = hint->values[hint->move];
        Bin *bin = &bins[value * BINS / (HINT_ENDLESS + 1)];
        bin->positions++;
        bin->pending++;
        bin->predicted += (double)value / HINT_MOVE;
    }
    for (Bin *bin = bins; bin < bins + BINS; bin++) {
        bin->observed += bin->pending;
        bin->pending *= 1 - 1.0 / HINT_HORIZON;
    }
}

/* A game that is not played to its end counts as lasting as long as its last hint says. */
static void calibration_end_game(Bin *bins, const Hint *last) {
    for (Bin *bin = bins; bin < bins + BINS; bin++) {
        bin->observed += bin->pending * last->values[last->move] / HINT_MOVE;
        bin->pending = 0;
    }
}

static void calibration_report(const Bin *bins) {
    double worst = 0;
    for (const Bin *bin = bins; bin < bins + BINS; bin++) {
        if (bin->positions == 0) continue;
        printf("predicted %4.0f moves, observed %4.0f, in %.0f positions\n",
               bin->predicted / bin->positions, bin->observed / bin->positions, bin->positions);
        worst = fmax(worst, fabs(bin->observed / bin->predicted - 1));
    }
    if (worst > 0) printf("the worst bin is %.1f%% off\n", 100 * worst);
}

#endif

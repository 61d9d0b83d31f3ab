/* Compares the values of hints with how long their games then last. */
#ifndef BENCH_CALIBRATION_H
#define BENCH_CALIBRATION_H

#include "search/hint.h"

#include <math.h>
#include <stdio.h>

enum { BINS = 10 };

/* Sums over positions, in moves. */
typedef struct {
    double positions, predicted, observed;
} Sums;

/* The positions whose hints had about the same value. Those of one game share one fate, so the
 * interval comes from how whole games differ. */
typedef struct {
    Sums game, all;
    double pending; /* what the next move of this game is worth to its positions so far */
    double observed_squares, position_squares, products; /* of each game's sums */
} Bin;

/* A move that is played counts for every earlier position of its game, with the unit's discount. */
static void calibration_add(Bin *bins, const Hint *hint) {
    if (hint->unit == HINT_MILLIMOVES) {
        uint32_t value = hint->values[hint->move];
        Bin *bin = &bins[value * BINS / (HINT_ENDLESS + 1)];
        bin->game.positions++;
        bin->game.predicted += (double)value / HINT_MOVE;
        bin->pending++;
    }
    for (Bin *bin = bins; bin < bins + BINS; bin++) {
        bin->game.observed += bin->pending;
        bin->pending *= 1 - 1.0 / HINT_HORIZON;
    }
}

/* A game that is not played to its end counts as lasting as long as its last hint says. */
static void calibration_end_game(Bin *bins, const Hint *last) {
    for (Bin *bin = bins; bin < bins + BINS; bin++) {
        Sums game = bin->game;
        game.observed += bin->pending * last->values[last->move] / HINT_MOVE;
        bin->all.positions += game.positions;
        bin->all.predicted += game.predicted;
        bin->all.observed += game.observed;
        bin->observed_squares += game.observed * game.observed;
        bin->position_squares += game.positions * game.positions;
        bin->products += game.observed * game.positions;
        bin->game = (Sums){0};
        bin->pending = 0;
    }
}

static void calibration_report(const Bin *bins) {
    double worst = 0;
    for (const Bin *bin = bins; bin < bins + BINS; bin++) {
        Sums all = bin->all;
        if (all.positions == 0) continue;
        double mean = all.observed / all.positions;
        double spread =
            bin->observed_squares - 2 * mean * bin->products + mean * mean * bin->position_squares;
        printf("predicted %4.0f moves, observed %4.0f +- %3.0f, in %.0f positions\n",
               all.predicted / all.positions, mean, 1.96 * sqrt(fmax(0, spread)) / all.positions,
               all.positions);
        worst = fmax(worst, fabs(all.observed / all.predicted - 1));
    }
    if (worst > 0) printf("the worst bin is %.1f%% off\n", 100 * worst);
}

#endif

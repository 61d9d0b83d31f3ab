#include "search/weights.h"

#include "base/compiler.h"
#include "search/hint.h"
#include "system/embed.h"

EMBED(weights_4x4, "lib/search/weights/4x4.bin");
EMBED(weights_4x4_fours, "lib/search/weights/4x4-fours.bin");
EMBED(weights_3x4, "lib/search/weights/3x4.bin");
EMBED(weights_3x3, "lib/search/weights/3x3.bin");

/* Of those for one size, the one for the most 4s is first. `tests/bench/strength` prints the rows
 * of `observed`. */
static const Weights all_weights[] = {
    {weights_4x4_fours, 4, 4, 30, {350, 640, 800, 895, 960, 1000, 1015}},
    {weights_4x4, 4, 4, 0, {205, 320, 455, 570, 845, 930, 998}},
    {weights_3x4, 3, 4, 0, {135, 295, 442, 598, 730, 880, 960}},
    {weights_3x3, 3, 3, 0, {141, 280, 400, 520, 640, 768, 896}},
};

const Weights *weights_for(const CoreBoard *board, int four) {
    int rows = board->rows < board->columns ? board->rows : board->columns;
    int columns = board->rows + board->columns - rows;
    for (const Weights *weights = all_weights; weights < all_weights + COUNT_OF(all_weights);
         weights++)
        if (weights->rows == rows && weights->columns == columns && four >= weights->least_four)
            return weights;
    return NULL;
}

/* Straight lines join the points. The first few moves are ones that the search itself has seen. */
uint32_t weights_calibrate(const Weights *weights, uint32_t value) {
    enum { SEEN = HINT_MAX_DEPTH * HINT_MOVE, STEP = HINT_ENDLESS / (WEIGHTS_POINTS + 1) };
    if (value <= SEEN || value >= HINT_ENDLESS) return value;
    uint32_t point = value / STEP, from = point == 0 ? SEEN : point * STEP;
    uint64_t low = point == 0 ? SEEN : weights->observed[point - 1] * (uint64_t)HINT_MOVE;
    uint64_t high =
        point == WEIGHTS_POINTS ? HINT_ENDLESS : weights->observed[point] * (uint64_t)HINT_MOVE;
    return (uint32_t)(low + (high - low) * (value - from) / ((point + 1) * STEP - from));
}

#include "search/weights.h"

#include "base/compiler.h"
#include "search/hint.h"
#include "search/tuples.h"
#include "system/embed.h"

EMBED(weights_4x4, "lib/search/weights/4x4.bin");
EMBED(weights_4x4_block, "lib/search/weights/4x4-block.bin");
EMBED(weights_4x4_fours, "lib/search/weights/4x4-fours.bin");
EMBED(weights_3x4, "lib/search/weights/3x4.bin");
EMBED(weights_3x3, "lib/search/weights/3x3.bin");

/* A board gets the first network that serves it. `tests/bench/strength` prints the measurements to
 * which the rows of `observed` are fitted. */
static const Weights all_weights[] = {
    {weights_4x4_fours, 4, 4, 30, false, {350, 640, 800, 895, 960, 1000, 1015}},
    {weights_4x4_block, 4, 4, 0, true, {130, 420, 720, 830, 900, 955, 995}},
    {weights_4x4, 4, 4, 0, false, {205, 320, 455, 570, 845, 930, 998}},
    {weights_3x4, 3, 4, 0, false, {135, 295, 442, 598, 730, 880, 960}},
    {weights_3x3, 3, 3, 0, false, {141, 280, 400, 520, 640, 768, 896}},
};

/* Whether six large tiles of a 4x4 board fill a corner's block of two by three, and no tile outside
 * the block is larger than one in it. Two full rows of large tiles are the main network's own
 * formation, so they do not count. */
static bool has_block(const CoreBoard *board) {
    enum { CELLS = 16 };
    /* The four places for two full rows, and the eight for a block. Each has a bit for each cell.
     */
    static const unsigned two_rows[] = {0x00FF, 0xFF00, 0x3333, 0xCCCC};
    static const unsigned blocks[] = {0x0077, 0x00EE, 0x7700, 0xEE00,
                                      0x0333, 0x0CCC, 0x3330, 0xCCC0};
    unsigned large = 0;
    for (int cell = 0; cell < CELLS; cell++)
        large |= (unsigned)(board->cells[cell] >= FIRST_LARGE) << cell;
    for (const unsigned *rows = two_rows; rows < two_rows + COUNT_OF(two_rows); rows++)
        if ((*rows & ~large) == 0) return false;
    for (const unsigned *block = blocks; block < blocks + COUNT_OF(blocks); block++) {
        if (*block & ~large) continue;
        CoreTile least_inside = UINT8_MAX, most_outside = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            CoreTile tile = board->cells[cell];
            if (*block >> cell & 1 && tile < least_inside) least_inside = tile;
            if (!(*block >> cell & 1) && tile > most_outside) most_outside = tile;
        }
        if (least_inside >= most_outside) return true;
    }
    return false;
}

const Weights *weights_for(const CoreBoard *board, int four) {
    int rows = board->rows < board->columns ? board->rows : board->columns;
    int columns = board->rows + board->columns - rows;
    for (const Weights *weights = all_weights; weights < all_weights + COUNT_OF(all_weights);
         weights++)
        if (weights->rows == rows && weights->columns == columns && four >= weights->least_four &&
            (!weights->for_blocks || has_block(board)))
            return weights;
    return NULL;
}

/* Interpolates linearly between the points of the curve. A value of up to HINT_MAX_DEPTH moves is
 * left as it is, because the search may have seen those moves for itself. */
uint32_t weights_calibrate(const Weights *weights, uint32_t value) {
    enum { SEEN = HINT_MAX_DEPTH * HINT_MOVE, STEP = HINT_ENDLESS / (WEIGHTS_POINTS + 1) };
    if (value <= SEEN || value >= HINT_ENDLESS) return value;
    uint32_t point = value / STEP, from = point == 0 ? SEEN : point * STEP;
    uint64_t low = point == 0 ? SEEN : weights->observed[point - 1] * (uint64_t)HINT_MOVE;
    uint64_t high =
        point == WEIGHTS_POINTS ? HINT_ENDLESS : weights->observed[point] * (uint64_t)HINT_MOVE;
    return (uint32_t)(low + (high - low) * (value - from) / ((point + 1) * STEP - from));
}

uint32_t weights_uncalibrate(const Weights *weights, uint32_t value) {
    uint32_t low = 0, high = HINT_ENDLESS;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (weights_calibrate(weights, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

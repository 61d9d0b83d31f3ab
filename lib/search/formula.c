/* Expectimax on the core's boards, for the sizes that have no network. It leaves nothing out.
 *
 * The formula sees a board as a landscape, in which a tile's height is the cube of its exponent.
 * The slopes add up to least when there are few tiles, and they fall away in order from a corner.
 */
#include "search/search.h"

#include "base/compiler.h"

#include <stdlib.h>

enum {
    FLAT = 1 << 25,    /* more than all the slopes of any board */
    FRACTION_BITS = 6, /* keep what averaging would round away */
};

static int slope(CoreTile from, CoreTile to) { return abs(from * from * from - to * to * to); }

static uint32_t flatness(const CoreBoard *board) {
    int slopes = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            const CoreTile *cell = &board->cells[row * board->columns + column];
            if (column > 0) slopes += slope(cell[-1], *cell);
            if (row > 0) slopes += slope(cell[-board->columns], *cell);
        }
    return (uint32_t)(FLAT - slopes) << FRACTION_BITS;
}

static uint32_t mean_reply(Search *search, const CoreBoard *board, int depth);

static uint32_t best_reply(Search *search, const CoreBoard *board, int depth) {
    search->work += 4 + (uint32_t)core_cell_count(board) / 2;
    uint32_t best = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        uint32_t value =
            depth == 0 ? flatness(&slide.board) : mean_reply(search, &slide.board, depth);
        if (value > best) best = value;
    }
    return best;
}

/* Two boards of one search share a key about once in 2^64 comparisons. */
static uint64_t key_of(const CoreBoard *board) {
    uint64_t key = 0;
    for (int cell = 0; cell < core_cell_count(board); cell += 8)
        key = core_draw(key ^ bytes_load(&board->cells[cell]), 1);
    return key;
}

static uint32_t mean_reply(Search *search, const CoreBoard *board, int depth) {
    uint64_t key = key_of(board);
    SearchEntry *entry = search_entry(search, key, depth);
    if (search_knows(search, entry, key, depth)) return entry->value;
    if (search_must_stop(search)) return 0;

    uint64_t sum = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        if (board->cells[cell] != 0) continue;
        CoreBoard spawned = *board;
        for (CoreTile tile = 1; tile <= 2; tile++) {
            uint64_t odds = search->odds[tile - 1];
            spawned.cells[cell] = tile;
            if (odds != 0) sum += odds * best_reply(search, &spawned, depth - 1);
        }
    }
    return search_keep(search, entry, key, depth, sum / (100 * (uint64_t)core_empty_count(board)));
}

/* Means crowd together just under FLAT, so they are spread out, in the same order, before a user
 * sees them: a board whose slopes add up to 2^14 gets half of the most. */
uint32_t formula_value(Search *search, const CoreBoard *board, int depth) {
    const uint64_t most = (1 << 24) - 1, halfway = 1 << (14 + FRACTION_BITS);
    uint64_t mean = mean_reply(search, board, depth);
    uint64_t slopes = ((uint64_t)FLAT << FRACTION_BITS) - mean;
    return mean == 0 ? 0 : (uint32_t)(most * halfway / (halfway + slopes));
}

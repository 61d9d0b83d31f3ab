/* Expectimax on packed 4x4 boards. Nearly all of its time goes on the last level, which so has a
 * way of its own. */
#include "search/search.h"

#include "fast/unroll.h"

/* What a selective search passes over. */
enum {
    HOPELESS_GAP = 100, /* a reply that looks this much worse than the best is not followed */
    RARE_ODDS = 10,     /* a spawn with at most these odds is followed one level less far */
};

static uint32_t greater(uint32_t x, uint32_t y) { return x > y ? x : y; }

/* ---- The last level ---- */

/* For each empty cell, the best of left and right after a 2 there, and after a 4. A spawn anywhere
 * in a run of empty cells slides to the same two boards, so they are weighed once for the run. */
static void weigh_row_replies(const Search *search, Packed board, uint32_t replies[16][2]) {
    Packed empty = packed_empty_cells(board);
    Packed run_starts = empty & ~(empty << 4 & 0x1110111011101110);
    Packed slid[4] = {0}; /* left and right after a 2, and after a 4 */
    uint32_t values[4] = {0};
    for (; empty != 0; empty &= empty - 1) {
        Packed two = empty & -empty, spawned[2] = {board | two, board | two << 1};
        if (two & run_starts) {
            UNROLLED for (int i = 0; i < 4; i++) slid[i] =
                packed_slide(i % 2 ? search->slides.right : search->slides.left, spawned[i / 2]);
            evaluation_of_four(&search->evaluation, slid, values);
        }
        uint32_t legal[4];
        UNROLLED for (int i = 0; i < 4; i++) legal[i] = values[i] * (slid[i] != spawned[i / 2]);
        replies[packed_cell_of(two)][0] = greater(legal[0], legal[1]);
        replies[packed_cell_of(two)][1] = greater(legal[2], legal[3]);
    }
}

static uint64_t sum_last_replies(const Search *search, Packed board) {
    uint32_t on_rows[16][2], on_columns[16][2];
    weigh_row_replies(search, board, on_rows);
    weigh_row_replies(search, packed_transpose(board), on_columns);
    uint32_t sum = 0;
    for (Packed empty = packed_empty_cells(board); empty != 0; empty &= empty - 1) {
        int cell = packed_cell_of(empty & -empty), transposed = cell % 4 * 4 + cell / 4;
        for (int kind = 0; kind < 2; kind++)
            sum += search->odds[kind] * greater(on_rows[cell][kind], on_columns[transposed][kind]);
    }
    return (uint64_t)sum << SEARCH_FRACTION_BITS;
}

/* ---- The levels before it ---- */

static SearchValue best_reply(Search *search, Packed board, int depth) {
    Packed after[CORE_DIRECTIONS] = {0};
    uint32_t looks[CORE_DIRECTIONS], best_looks = 0;
    int count = packed_moves(&search->slides, board, after);
    evaluation_of_four(&search->evaluation, after, looks);
    for (int i = 0; i < count; i++)
        best_looks = greater(best_looks, looks[i]);
    if (depth == 1) return best_looks << SEARCH_FRACTION_BITS;

    SearchValue best = 0;
    for (int i = 0; i < count; i++)
        if (!search->selective || looks[i] + HOPELESS_GAP >= best_looks)
            best = greater(best, search_packed(search, after[i], depth - 1));
    return best;
}

static uint64_t sum_replies(Search *search, Packed board, int depth) {
    uint64_t sum = 0;
    for (int kind = 0; kind < 2; kind++) {
        uint64_t odds = search->odds[kind];
        if (odds == 0) continue;
        int reach = search->selective && odds <= RARE_ODDS ? depth - 1 : depth;
        for (Packed empty = packed_empty_cells(board); empty != 0; empty &= empty - 1)
            sum += odds * best_reply(search, board | (empty & -empty) << kind, reach);
    }
    return sum;
}

SearchValue search_packed(Search *search, Packed board, int depth) {
    SearchEntry *entry = search_entry(search, board, depth);
    if (search_knows(search, entry, board, depth)) return entry->value;
    if (search->work > SEARCH_WORK_LIMIT) return 0;

    int empty_cells = packed_count(packed_empty_cells(board));
    search->work += 2 * (uint32_t)empty_cells;
    uint64_t sum = depth == 1 ? sum_last_replies(search, board) : sum_replies(search, board, depth);
    return search_keep(search, entry, board, depth, sum, empty_cells);
}

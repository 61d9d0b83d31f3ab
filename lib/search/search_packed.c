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

/* The replies along a board's rows. A spawn anywhere in a run of empty cells slides to the same two
 * boards, so each run has four: left and right after a 2, and after a 4. */
typedef struct {
    Packed board, run_starts;
    Packed slid[8][4];
    uint32_t values[8][4];
} RowReplies;

/* Only the row of the spawn has to slide again. A move always leaves at least one run. */
static void slide_runs(const PackedSlides *slides, Packed board, RowReplies *replies) {
    Packed empty = packed_empty_cells(board);
    Packed starts = empty & ~(empty << 4 & 0x1110111011101110);
    Packed left = packed_slide(slides->left, board), right = packed_slide(slides->right, board);
    replies->board = board;
    replies->run_starts = starts;
    int run = 0;
    do {
        Packed two = starts & -starts, *slid = replies->slid[run++];
        int row = packed_cell_of(two) / 4;
        UNROLLED for (int kind = 0; kind < 2; kind++) {
            Quad spawned = packed_row(board | two << kind, row);
            *slid++ = packed_with_row(left, row, slides->left[spawned]);
            *slid++ = packed_with_row(right, row, slides->right[spawned]);
        }
        starts ^= two;
    } while (starts != 0);
}

static void weigh_runs(const Evaluation *evaluation, RowReplies *replies) {
    for (int run = 0; run < packed_count(replies->run_starts); run++)
        evaluation_of_four(evaluation, replies->slid[run], replies->values[run]);
}

static inline uint32_t best_row_reply(const RowReplies *replies, Packed two, int kind) {
    int run = packed_count(replies->run_starts & (two - 1 + two)) - 1;
    const Packed *slid = &replies->slid[run][2 * kind], spawned = replies->board | two << kind;
    const uint32_t *values = &replies->values[run][2 * kind];
    return greater(values[0] * (slid[0] != spawned), values[1] * (slid[1] != spawned));
}

/* All boards are made before any is weighed, so that their look-ups overlap. */
static uint64_t sum_last_replies(const Search *search, Packed board) {
    RowReplies on_rows, on_columns;
    slide_runs(&search->slides, board, &on_rows);
    slide_runs(&search->slides, packed_transpose(board), &on_columns);
    weigh_runs(&search->evaluation, &on_rows);
    weigh_runs(&search->evaluation, &on_columns);

    uint32_t sum = 0;
    for (Packed empty = packed_empty_cells(board); empty != 0; empty &= empty - 1) {
        Packed two = empty & -empty, transposed = packed_transpose(two);
        UNROLLED for (int kind = 0; kind < 2; kind++) {
            uint32_t best = greater(best_row_reply(&on_rows, two, kind),
                                    best_row_reply(&on_columns, transposed, kind));
            sum += search->odds[kind] * best;
        }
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

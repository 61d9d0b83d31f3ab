/* Expectimax on the core's boards, for every size and tile. It leaves nothing out. */
#include "search/search.h"

#include "base/bytes.h"

static SearchValue best_reply(Search *search, const CoreBoard *board, int depth) {
    search->work += 4 + (uint32_t)core_cell_count(board) / 2;
    SearchValue best = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        SearchValue value = depth == 1 ? evaluation_of_board(&slide.board) << SEARCH_FRACTION_BITS
                                       : search_board(search, &slide.board, depth - 1);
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

SearchValue search_board(Search *search, const CoreBoard *board, int depth) {
    uint64_t key = key_of(board);
    SearchEntry *entry = search_entry(search, key, depth);
    if (search_knows(search, entry, key, depth)) return entry->value;
    if (search->work > SEARCH_WORK_LIMIT) return 0;

    uint64_t sum = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        if (board->cells[cell] != 0) continue;
        CoreBoard spawned = *board;
        for (CoreTile tile = 1; tile <= 2; tile++) {
            uint64_t odds = search->odds[tile - 1];
            spawned.cells[cell] = tile;
            if (odds != 0) sum += odds * best_reply(search, &spawned, depth);
        }
    }
    return search_keep(search, entry, key, depth, sum, core_empty_count(board));
}

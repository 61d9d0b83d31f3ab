#include "game/history.h"

#include <stdlib.h>

enum { MOVES_IN_A_BYTE = 4, KEPT_PAGES = 256 };

struct HistoryPage {
    /* The checkpoint: the position before the page's first move. It holds only what cannot be
     * worked out from the game's start. Page 0 leaves it unused, and has History.start instead. */
    CoreTile cells[CORE_MAX_CELLS];
    uint64_t score;
    uint32_t list_size;

    /* A move's direction takes two bits, with the earliest move in the lowest bits of a byte. Its
     * forced spawn takes a byte: 0 if there is none, or else 2 * cell + tile, where tile is 1 or
     * 2. */
    uint8_t directions[HISTORY_PAGE / MOVES_IN_A_BYTE];
    uint8_t forced[HISTORY_PAGE];
};

/* The array of pages grows by a sixteenth at a time. Even with that much unused, a long game must
 * take under two bytes a move. */
_Static_assert(sizeof(HistoryPage) * 17 / 16 <= 2 * (size_t)HISTORY_PAGE, "a page is too large");

/* Drops the cached positions from number `moves` on. */
static void forget_from(History *history, uint64_t moves) {
    for (int i = 0; i < 2; i++)
        if (history->end[i] > moves) history->end[i] = moves;
}

void history_restart(History *history, const CoreGame *start) {
    history->start = *start;
    history->length = 0;
    forget_from(history, 0);
}

bool history_reserve(History *history, uint64_t moves) {
    /* The move that fills a page also writes the next page's checkpoint, so that page must
     * exist. */
    size_t last = (size_t)(moves / HISTORY_PAGE);
    if (last < history->capacity) return true;
    size_t capacity = last + last / 16 + 4;
    HistoryPage *pages = realloc(history->pages, capacity * sizeof *pages);
    if (!pages) return false;
    history->pages = pages;
    history->capacity = capacity;
    return true;
}

/* Writes a page's checkpoint. */
static void open_page(HistoryPage *page, const Position *first) {
    memcpy(page->cells, first->core.board.cells, sizeof page->cells);
    page->score = first->core.score;
    page->list_size = first->list_size;
}

Position history_page_start(const History *history, uint64_t moves) {
    Position first = {.core = history->start};
    if (moves == 0) return first;
    const HistoryPage *page = &history->pages[moves / HISTORY_PAGE];
    memcpy(first.core.board.cells, page->cells, sizeof page->cells);
    first.core.score = page->score;
    first.list_size = page->list_size;

    /* Every move makes exactly one draw, so neither count has to be stored. */
    first.core.moves = moves;
    first.core.draws += moves;
    return first;
}

bool history_add(History *history, Move move, const Position *after) {
    uint64_t moves = after->core.moves, index = moves - 1;
    if (!history_reserve(history, moves)) return false;

    /* Step 1: store the move. Any later moves that share its byte of directions are cleared. */
    HistoryPage *page = &history->pages[index / HISTORY_PAGE];
    size_t slot = index % HISTORY_PAGE;
    unsigned shift = slot % MOVES_IN_A_BYTE * 2;
    uint8_t *directions = &page->directions[slot / MOVES_IN_A_BYTE];
    *directions = (uint8_t)((*directions & ((1U << shift) - 1)) | move.direction << shift);
    page->forced[slot] = (uint8_t)(2 * move.forced.cell + move.forced.tile);

    /* Step 2: if the move fills its page, the position after it is the next page's checkpoint. */
    if (moves % HISTORY_PAGE == 0) open_page(page + 1, after);

    /* Step 3: if the move replaces one that was undone, the cached positions after it are stale. */
    if (moves <= history->length) forget_from(history, moves);
    history->length = moves;
    return true;
}

Move history_move(const History *history, uint64_t index) {
    const HistoryPage *page = &history->pages[index / HISTORY_PAGE];
    size_t slot = index % HISTORY_PAGE;
    unsigned directions = page->directions[slot / MOVES_IN_A_BYTE], forced = page->forced[slot];
    Move move = {.direction = (CoreDirection)(directions >> (slot % MOVES_IN_A_BYTE * 2) & 3)};
    if (forced) move.forced = (CoreSpawn){(CoreCell)((forced - 1) / 2), (CoreTile)(2 - forced % 2)};
    return move;
}

const Position *history_position(History *history, uint64_t moves) {
    /* Step 1: find the page with the move that led to this position. For position 128 that is page
     * 0, although page 1 has it as a checkpoint. A checkpoint lacks the latest spawn, which only
     * playing the move gives. */
    uint64_t number = moves ? (moves - 1) / HISTORY_PAGE : 0, first = number * HISTORY_PAGE;
    Position *positions = history->replayed[number % 2];
    uint64_t *end = &history->end[number % 2];

    /* Step 2: unless the cache has some of this page, start it from the checkpoint. */
    if (history->first[number % 2] != first || *end <= first) {
        positions[0] = history_page_start(history, first);
        history->first[number % 2] = first;
        *end = first + 1;
    }

    /* Step 3: play on from the last cached position, as far as is needed. */
    for (; *end <= moves; ++*end) {
        Position *next = &positions[*end - first];
        *next = next[-1];
        history_advance(next, history_move(history, *end - 1));
    }
    return &positions[moves - first];
}

void history_shrink(History *history) {
    if (history->capacity > KEPT_PAGES) history_free(history);
}

void history_free(History *history) {
    free(history->pages);
    history->pages = NULL;
    history->capacity = 0;
}

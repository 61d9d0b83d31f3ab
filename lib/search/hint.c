/* Picks the evaluation for a board, searches one level deeper at a time, and decides when to stop.
 */
#include "search/hint.h"

#include "search/search.h"

#include <stdlib.h>
#include <string.h>

#include "search/weights.inc"

/* By default, no further level is begun after this much work. */
enum { FORMULA_WORK = 4000, CALM_WORK = 400, DANGER_WORK = 16000 };

struct Hinter {
    Search search;
    const uint64_t *weights; /* those that the network was loaded from; NULL before the first */
};

typedef struct {
    const CoreBoard *board;
    uint64_t tile_sum;
    Packed after[CORE_DIRECTIONS]; /* for each legal direction, if the network is used */
} Root;

Hinter *hint_create(void) { return calloc(1, sizeof(Hinter)); }

void hint_destroy(Hinter *hinter) { free(hinter); }

/* ---- Networks ---- */

static int shorter_side(const CoreBoard *board) {
    return board->rows < board->columns ? board->rows : board->columns;
}

static int longer_side(const CoreBoard *board) {
    return board->rows + board->columns - shorter_side(board);
}

static const uint64_t *weights_for(const CoreBoard *board) {
    static const uint64_t *const by_sides[CORE_MAX_SIDE + 1][CORE_MAX_SIDE + 1] = {
        [2][4] = weights_2x4, [3][3] = weights_3x3, [3][4] = weights_3x4, [4][4] = weights_4x4};
    return by_sides[shorter_side(board)][longer_side(board)];
}

bool hint_is_learnt(const CoreBoard *board) { return weights_for(board) != NULL; }

static void load_network(Hinter *hinter, const CoreBoard *board) {
    if (hinter->weights == weights_for(board)) return;
    if (hinter->weights) memset(&hinter->search, 0, sizeof hinter->search);
    hinter->weights = weights_for(board);
    network_prepare(&hinter->search.network, shorter_side(board), longer_side(board));
    network_load(&hinter->search.network, hinter->weights);
}

/* False if the board needs the formula. A tall board is transposed, so left becomes up. */
static bool pack_root(Hinter *hinter, Root *root, CoreDirections legal) {
    Packed packed, after[CORE_DIRECTIONS] = {0};
    if (!hint_is_learnt(root->board) || !packed_from_board(root->board, &packed)) return false;
    load_network(hinter, root->board);
    bool tall = root->board->rows > root->board->columns;
    packed_moves(&hinter->search.network.rules, tall ? packed_transpose(packed) : packed, after);
    for (int i = 0, listed = 0; i < CORE_DIRECTIONS; i++) {
        int direction = tall ? i ^ CORE_UP : i;
        if (legal >> direction & 1) root->after[direction] = after[listed++];
    }
    root->tile_sum = packed_tile_sum(root->board);
    return true;
}

/* ---- Deepening ---- */

static void begin_search(Search *search, int four) {
    enum { STAMPS = HINT_MAX_DEPTH + 1 };
    if (search->stamp > UINT32_MAX - 2 * STAMPS) {
        memset(search->cache, 0, sizeof search->cache);
        search->stamp = 0;
    }
    search->stamp += STAMPS;
    search->odds[0] = (uint32_t)(100 - four);
    search->odds[1] = (uint32_t)four;
    search->work = search->next_check = 0;
    search->deadline = 0;
    search->stopped = false;
}

static uint32_t value_of(Search *search, const Root *root, const Hint *hint, CoreDirection move) {
    if (hint->has_unit)
        return expectimax_value(search, root->after[move], root->tile_sum, hint->depth);
    CoreSlide slide = core_slide(root->board, move);
    return formula_value(search, &slide.board, hint->depth);
}

/* Whether a move other than the best is legal and still worth a look. */
static bool is_rival(const Hint *hint, CoreDirection move) {
    if (move == hint->move || !(hint->legal >> move & 1)) return false;
    return !hint->has_unit || hint->values[move] == 0 ||
           !expectimax_is_hopeless(hint->values[move], hint->values[hint->move]);
}

/* The best move so far goes first. A move that is hopeless beside it keeps its earlier value. */
static Hint deepen(Search *search, const Root *root, Hint hint) {
    hint.depth++;
    hint.values[hint.move] = value_of(search, root, &hint, hint.move);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (is_rival(&hint, move)) hint.values[move] = value_of(search, root, &hint, move);
    for (int move = CORE_DOWN; move >= CORE_LEFT; move--)
        if (hint.legal >> move & 1 && hint.values[move] >= hint.values[hint.move])
            hint.move = (CoreDirection)move;
    return hint;
}

/* The default depth spends its work where the game is in danger. A crowded board has few spawns,
 * so the same work also sees further there. */
static bool deserves_more(const Search *search, const Hint *hint) {
    bool has_rival = false;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        has_rival |= is_rival(hint, move);
    uint64_t allowed = FORMULA_WORK;
    if (hint->has_unit) {
        uint64_t danger = NETWORK_MAX_VALUE - hint->values[hint->move];
        allowed = CALM_WORK + DANGER_WORK * danger / NETWORK_MAX_VALUE;
    }
    return has_rival && search->work < allowed && hint->depth < HINT_MAX_DEPTH;
}

Hint hint_search_for(Hinter *hinter, const CoreBoard *board, int four, int depth,
                     uint32_t milliseconds) {
    Nanoseconds deadline = milliseconds ? clock_now() + milliseconds * CLOCK_MILLISECOND : 0;
    Hint hint = {.legal = core_legal(board), .has_unit = hint_is_learnt(board)};
    if (hint.legal == 0) return hint;
    Root root = {.board = board};
    hint.has_unit = pack_root(hinter, &root, hint.legal);
    while (!(hint.legal >> hint.move & 1))
        hint.move++;

    Search *search = &hinter->search;
    begin_search(search, four);
    hint = deepen(search, &root, hint);
    search->deadline = deadline;
    while (depth == HINT_DEFAULT_DEPTH ? deserves_more(search, &hint) : hint.depth < depth) {
        Hint deeper = deepen(search, &root, hint);
        if (search->stopped) break;
        /* When the formula sees every move lose, the level before knows which one lasts longest. */
        if (depth == HINT_DEFAULT_DEPTH && deeper.values[deeper.move] == 0) break;
        hint = deeper;
    }
    return hint;
}

Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    return hint_search_for(hinter, board, four, depth, 0);
}

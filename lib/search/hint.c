/* Picks the way to value a board, searches one level deeper at a time, and decides when to stop. */
#include "search/hint.h"

#include "search/endgame.h"
#include "search/expectimax.h"
#include "system/system.h"

#include <stdlib.h>

/* By default, no further level is begun after this much work. */
enum { FORMULA_WORK = 4000, CALM_WORK = 1500, DANGER_WORK = 50000 };

enum { PERFECT_CELLS = 8, TABLE_BYTES = 48 << 20, MOST_VALUE = (1 << 24) - 1 };

struct Hinter {
    Search search;
    Solver *solver;
    Endgame endgame;
    Judge judge;
};

/* A board, as its search sees it. */
typedef struct {
    const CoreBoard *board;
    const Weights *weights; /* NULL if the board needs the formula */
    Packed packed;          /* transposed if it is tall */
    uint64_t tile_sum;
} Root;

Hinter *hint_create(void) {
    Hinter *hinter = calloc(1, sizeof *hinter);
    if (hinter && (hinter->solver = solver_create(TABLE_BYTES))) return hinter;
    free(hinter);
    return NULL;
}

void hint_destroy(Hinter *hinter) {
    if (hinter) solver_destroy(hinter->solver);
    free(hinter);
}

HintUnit hint_unit(const CoreBoard *board) {
    if (core_cell_count(board) <= PERFECT_CELLS) return HINT_MILLIPOINTS;
    return weights_for(board, 0) ? HINT_MILLIMOVES : HINT_UNITLESS;
}

const char *hint_unit_name(HintUnit unit) {
    return (const char *[]){"none", "millimoves", "millipoints"}[unit];
}

static bool is_legal(const Hint *hint, CoreDirection move) { return hint->legal >> move & 1; }

static void choose_move(Hint *hint) {
    hint->move = CORE_LEFT;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (is_legal(hint, move) &&
            (!is_legal(hint, hint->move) || hint->values[move] > hint->values[hint->move]))
            hint->move = move;
}

/* ---- Searching ---- */

static Root open_root(Hinter *hinter, const CoreBoard *board, int four) {
    Root root = {.board = board, .weights = weights_for(board, four)};
    if (!root.weights || !packed_from_board(board, &root.packed)) return (Root){.board = board};
    judge_open(&hinter->judge, root.weights);
    if (board->rows > board->columns) root.packed = packed_transpose(root.packed);
    root.tile_sum = packed_tile_sum(board);
    return root;
}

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
    search->stop = NULL;
    search->stopped = false;
}

static Hint level_by_network(Hinter *hinter, const Root *root, int depth) {
    Hint hint = {.depth = depth, .unit = HINT_MILLIMOVES};
    Packed after[CORE_DIRECTIONS], boards[CORE_DIRECTIONS];
    uint32_t values[CORE_DIRECTIONS];
    int count = 0;
    packed_slide_all(&hinter->judge.network.rules, root->packed, after);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        boards[count] = after[root->board->rows > root->board->columns ? move ^ CORE_UP : move];
        if (boards[count] == root->packed) continue;
        hint.legal |= 1U << move;
        count++;
    }
    expectimax_values(&hinter->search, &hinter->judge, boards, count, root->tile_sum, depth,
                      values);
    const uint32_t *value = values;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (is_legal(&hint, move)) hint.values[move] = *value++;
    return hint;
}

static Hint level_by_formula(Search *search, const CoreBoard *board, int depth) {
    Hint hint = {.depth = depth, .unit = HINT_UNITLESS};
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        CoreSlide slide = core_slide(board, move);
        if (!slide.moved) continue;
        hint.values[move] = formula_value(search, &slide.board, depth);
        hint.legal |= 1U << move;
    }
    return hint;
}

static Hint search_level(Hinter *hinter, const Root *root, int depth) {
    Hint hint = root->weights ? level_by_network(hinter, root, depth)
                              : level_by_formula(&hinter->search, root->board, depth);
    choose_move(&hint);
    return hint;
}

/* The default depth spends its work where the game is in danger, and the best move has a close
 * rival. A crowded board has few spawns, so the same work also sees further there. */
static uint64_t work_deserved(const Weights *weights, uint32_t best, uint32_t second) {
    uint64_t danger = HINT_ENDLESS - weights_calibrate(weights, best);
    uint64_t margin = expectimax_margin(best), lead = best - second;
    return (CALM_WORK + DANGER_WORK * danger / HINT_ENDLESS) * margin * margin /
           (margin * margin + 3 * lead * lead);
}

static bool deserves_more(const Search *search, const Root *root, const Hint *hint) {
    if (hint->depth == HINT_MAX_DEPTH || (hint->legal & ~(1U << hint->move)) == 0) return false;
    if (!root->weights) return search->work < FORMULA_WORK;
    uint32_t second = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (move != hint->move && hint->values[move] > second) second = hint->values[move];
    /* Depth 1 may call a good move hopeless, if it leads to a board that the network seldom saw. */
    return hint->depth == 1 ||
           search->work < work_deserved(root->weights, hint->values[hint->move], second);
}

/* ---- Exact answers ---- */

/* False, and perhaps makeshift, if it was not solved. */
static bool solve(Hinter *hinter, const CoreBoard *board, Question question, const Stop *stop,
                  Solution *solution, bool *makeshift) {
    Fault fault;
    if (solver_solve(hinter->solver, board, question, (Effort){.stop = stop}, solution, &fault))
        return true;
    *makeshift = fault.transient;
    return false;
}

/* Values that are too large for a hint keep their distances from the best, but lose their unit. */
static Hint perfect_hint(const Solution *solution, int depth) {
    uint64_t best = solution->values[solution->move];
    uint64_t excess = best > MOST_VALUE ? best - MOST_VALUE : 0;
    Hint hint = {.legal = solution->legal,
                 .move = solution->move,
                 .depth = depth == HINT_DEFAULT_DEPTH ? HINT_MAX_DEPTH : depth,
                 .unit = excess ? HINT_UNITLESS : HINT_MILLIPOINTS};
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (solution->values[move] > excess)
            hint.values[move] = (uint32_t)(solution->values[move] - excess);
    return hint;
}

/* ---- A hint ---- */

static Hint find_hint(Hinter *hinter, const CoreBoard *board, int four, int depth,
                      const Stop *stop) {
    Solution solution;
    bool makeshift = false, by_default = depth == HINT_DEFAULT_DEPTH;
    if (core_cell_count(board) <= PERFECT_CELLS &&
        solve(hinter, board, (Question){.four = four}, stop, &solution, &makeshift))
        return perfect_hint(&solution, depth);

    Root root = open_root(hinter, board, four);
    Endgame *endgame = &hinter->endgame;
    bool has_table = root.weights && (by_default || depth >= ENDGAME_DEPTH) &&
                     endgame_find(hinter, board, four, endgame);

    Search *search = &hinter->search;
    begin_search(search, four);
    Hint hint = search_level(hinter, &root, 1);
    search->stop = stop;
    while (by_default
               ? deserves_more(search, &root, &hint) || (has_table && hint.depth < ENDGAME_DEPTH)
               : hint.depth < depth && hint.legal) {
        if (has_table && hint.depth + 1 == ENDGAME_DEPTH) {
            bool cut_short = false;
            has_table = solve(hinter, board, endgame->question, stop, &solution, &cut_short);
            if (cut_short) break;
        }
        Hint deeper = search_level(hinter, &root, hint.depth + 1);
        if (search->stopped) break;
        /* When the formula sees every move lose, the level before knows which one lasts longest. */
        if (by_default && deeper.values[deeper.move] == 0) break;
        hint = deeper;
    }

    for (CoreDirection move = CORE_LEFT; root.weights && move <= CORE_DOWN; move++) {
        hint.values[move] = weights_calibrate(root.weights, hint.values[move]);
        if (has_table && hint.depth >= ENDGAME_DEPTH)
            hint.values[move] =
                endgame_value(endgame, board, solution.values[move], hint.values[move]);
    }
    choose_move(&hint);
    hint.makeshift = makeshift;
    return hint;
}

typedef struct {
    Nanoseconds time;
    const Stop *stop;
} Deadline;

static bool is_due(void *context) {
    const Deadline *deadline = context;
    return clock_now() >= deadline->time || stop_requested(deadline->stop);
}

Hint hint_search_until(Hinter *hinter, const CoreBoard *board, int four, int depth,
                       uint32_t milliseconds, const Stop *stop) {
    Deadline deadline = {milliseconds ? clock_now() + milliseconds * CLOCK_MILLISECOND : 0, stop};
    Stop timed = {is_due, &deadline};
    Hint hint = find_hint(hinter, board, four, depth, milliseconds ? &timed : stop);
    return hint.legal ? hint : (Hint){.unit = hint_unit(board)};
}

Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    return hint_search_until(hinter, board, four, depth, 0, NULL);
}

/* ---- Luck ---- */

/* False if the board has no value in the unit of its size. */
static bool glance(Hinter *hinter, const CoreBoard *board, int four, uint32_t *value) {
    Root root = open_root(hinter, board, four);
    if (root.weights) {
        *value = weights_calibrate(root.weights,
                                   expectimax_glance(&hinter->judge, root.packed, root.tile_sum));
        return true;
    }
    Hint hint = hint_search(hinter, board, four, 1);
    *value = hint.values[hint.move];
    return hint.unit == hint_unit(board);
}

int32_t hint_luck(Hinter *hinter, const CoreBoard *afterstate, CoreSpawn spawn, int four) {
    int64_t sum = 0, total_odds = 0, actual = 0;
    for (int cell = 0; cell < core_cell_count(afterstate); cell++)
        for (CoreTile tile = 1; tile <= 2 && afterstate->cells[cell] == 0; tile++) {
            CoreBoard board = *afterstate;
            board.cells[cell] = tile;
            uint32_t value;
            if (!glance(hinter, &board, four, &value)) return 0;
            int64_t odds = tile == 2 ? four : 100 - four;
            sum += odds * value;
            total_odds += odds;
            if (cell == spawn.cell && tile == spawn.tile) actual = value;
        }
    return total_odds ? (int32_t)((actual * total_odds - sum) / total_odds) : 0;
}

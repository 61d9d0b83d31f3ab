/* Chooses how to value a board. A board of up to eight cells is solved exactly. Any other board is
 * searched, and in a 4x4 endgame an exact table improves the search's values. */
#include "search/hint.h"

#include "game/symmetry.h"
#include "search/endgame.h"
#include "search/searcher.h"
#include "system/system.h"

#include <stdlib.h>

enum { PERFECT_CELLS = 8, TABLE_BYTES = 48 << 20, MOST_VALUE = (1 << 24) - 1 };

struct Hinter {
    Searcher searcher;
    Solver *solver;
    Endgames endgames;
};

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

/* ---- Exact answers ---- */

typedef enum { SOLVED, TOO_LARGE, NO_TIME, NO_MEMORY } SolverOutcome;

static SolverOutcome solve(Hinter *hinter, const CoreBoard *board, Question question,
                           const Stop *stop, Solution *solution) {
    Fault fault;
    if (solver_solve(hinter->solver, board, question, (Effort){.stop = stop}, solution, &fault))
        return SOLVED;
    if (fault.code == FAULT_STOPPED) return NO_TIME;
    return fault.transient ? NO_MEMORY : TOO_LARGE;
}

/* Turns an exact solution into a hint. If the best value does not fit in 24 bits, the same amount
 * is taken off every value, down to 0 at the least, and the hint loses its unit. */
static Hint perfect_hint(const Solution *solution, int depth) {
    uint64_t best = solution->values[solution->move];
    uint64_t excess = best > MOST_VALUE ? best - MOST_VALUE : 0;
    Hint hint = {.legal = solution->legal,
                 .move = solution->move,
                 .depth = depth,
                 .unit = excess ? HINT_UNITLESS : HINT_MILLIPOINTS};
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (solution->values[move] > excess)
            hint.values[move] = (uint32_t)(solution->values[move] - excess);
    return hint;
}

/* ---- A hint ---- */

/* Searches the board, and combines the values with its endgame table if it has one. The caller has
 * to pick the best move afterwards. Returns false when out of memory.
 *
 * A hint must be repeatable by asking for the depth that it reports. So the table is used at every
 * depth from ENDGAME_DEPTH on, and never below. If there was no time to solve the table, the search
 * stays below that depth. */
static bool search_with_table(Hinter *hinter, const CoreBoard *board, SearchPlan plan, Hint *hint) {
    const Endgame *endgame =
        plan.most_depth < ENDGAME_DEPTH
            ? NULL
            : endgame_find(&hinter->endgames, &hinter->searcher, board, plan.four);
    Solution solution;
    SolverOutcome outcome =
        endgame ? solve(hinter, board, endgame->question, plan.stop, &solution) : TOO_LARGE;
    if (outcome == NO_MEMORY) return false;
    if (outcome == NO_TIME) plan = endgame_plan_without_table(plan.four);
    if (outcome == SOLVED) {
        plan.expected = 0; /* the search alone cannot tell which move is the best */
        if (plan.least_depth < ENDGAME_DEPTH) plan.least_depth = ENDGAME_DEPTH;
    }

    *hint = searcher_run(&hinter->searcher, board, plan);
    if (outcome != SOLVED || hint->depth < ENDGAME_DEPTH) return true;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (hint->legal >> move & 1)
            hint->values[move] =
                endgame_value(endgame, board, solution.values[move], hint->values[move]);
    return true;
}

/* Gives a board and its mirror images the same values, by searching one canonical image in place of
 * them all. Searched separately they could differ, because ties between moves and collisions in the
 * transposition table depend on the orientation, and both can steer a search. */
static bool search_canonical(Hinter *hinter, const CoreBoard *board, SearchPlan plan, Hint *hint) {
    /* Step 1. Turn the board, and the moves that the caller expects, and search. */
    Canonical canonical = symmetry_canonical(board);
    CoreDirections expected = plan.expected;
    plan.expected = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        plan.expected |= (expected >> move & 1)
                         << symmetry_move(__builtin_ctz(canonical.symmetries), move);
    Hint image;
    if (!search_with_table(hinter, &canonical.board, plan, &image)) return false;

    /* Step 2. Turn the values back. A symmetric board has several ways to do so, since some of its
     * moves mirror each other. Such moves all get the highest of their values. */
    *hint = (Hint){.depth = image.depth, .unit = image.unit};
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        if (!(canonical.symmetries >> symmetry & 1)) continue;
        for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
            CoreDirection turned = symmetry_move(symmetry, move);
            hint->legal |= (image.legal >> turned & 1) << move;
            if (image.values[turned] > hint->values[move])
                hint->values[move] = image.values[turned];
        }
    }
    hint_pick_move(hint);
    return true;
}

/* Solves the board if it is small enough, and otherwise searches it. A small board is also searched
 * if its solution is too large or takes too long. Returns false when out of memory. */
static bool find_hint(Hinter *hinter, const CoreBoard *board, SearchPlan plan, Hint *hint) {
    Solution solution;
    SolverOutcome outcome =
        core_cell_count(board) <= PERFECT_CELLS
            ? solve(hinter, board, (Question){.four = plan.four}, plan.stop, &solution)
            : TOO_LARGE;
    if (outcome == NO_MEMORY) return false;
    if (outcome == SOLVED)
        *hint = perfect_hint(&solution, plan.most_depth);
    else if (plan.most_depth == 1) /* depth 1 prunes nothing, so it is symmetric already */
        *hint = searcher_run(&hinter->searcher, board, plan);
    else if (!search_canonical(hinter, board, plan, hint))
        return false;
    hint->unsolved = outcome == NO_TIME;
    if (!hint->legal) *hint = (Hint){.unit = hint_unit(board)};
    return true;
}

static SearchPlan plan_for(HintRequest request) {
    bool by_default = request.depth == HINT_DEFAULT_DEPTH;
    return (SearchPlan){.four = request.four,
                        .least_depth = by_default ? 1 : request.depth,
                        .most_depth = by_default ? HINT_MAX_DEPTH : request.depth,
                        .work = HINT_DEFAULT_WORK,
                        .expected = request.expected,
                        .stop = request.stop};
}

/* Combines a time limit with the caller's own request to stop. */
typedef struct {
    Nanoseconds time;
    const Stop *stop;
} Deadline;

static bool is_due(void *context) {
    const Deadline *deadline = context;
    return clock_now() >= deadline->time || stop_requested(deadline->stop);
}

bool hint_search(Hinter *hinter, const CoreBoard *board, HintRequest request, Hint *hint) {
    Deadline deadline = {.stop = request.stop};
    const Stop timed = {is_due, &deadline};
    if (request.milliseconds > 0) {
        deadline.time = clock_now() + request.milliseconds * CLOCK_MILLISECOND;
        request.stop = &timed;
    }
    return find_hint(hinter, board, plan_for(request), hint);
}

bool hint_choose(Hinter *hinter, const CoreBoard *board, HintRequest request, uint32_t work,
                 Hint *hint) {
    SearchPlan plan = plan_for(request);
    plan.work = work;
    plan.best_only = request.depth == HINT_DEFAULT_DEPTH || request.depth == 1;
    return find_hint(hinter, board, plan, hint);
}

/* ---- Which table a hint needs ---- */

/* Returns a hash of the tiles that are too large to arise in a game from the start, or 0 if there
 * are none. Such tiles lead to positions that are missing from the table for ordinary games.
 *
 * The largest tile that N cells can make has the exponent N + 1. A tile is made while all larger
 * tiles are on the board, and each of those takes away one cell. */
static uint64_t key_of_outsize_tiles(const CoreBoard *board) {
    uint64_t key = 0;
    int cells = core_cell_count(board);
    for (int cell = 0; cell < cells; cell++) {
        int room = cells + 1;
        for (int other = 0; other < cells; other++)
            room -= board->cells[other] > board->cells[cell];
        if (board->cells[cell] > room) key += core_draw(board->cells[cell], 1);
    }
    return key;
}

uint64_t hint_table_key(const CoreBoard *board, int depth) {
    if (core_cell_count(board) <= PERFECT_CELLS) return key_of_outsize_tiles(board);
    CoreBoard held;
    if ((depth != HINT_DEFAULT_DEPTH && depth < ENDGAME_DEPTH) || !endgame_fits(board, &held))
        return 0;
    held = symmetry_canonical(&held).board;
    uint64_t key = 0;
    for (int cell = 0; cell < core_cell_count(&held); cell++)
        key = core_draw(key ^ held.cells[cell], 1);
    return key;
}

/* ---- Luck ---- */

bool hint_luck(Hinter *hinter, const CoreBoard *afterstate, CoreSpawn spawn, int four,
               int64_t *luck) {
    int64_t sum = 0, total_odds = 0, actual = 0;
    for (int cell = 0; cell < core_cell_count(afterstate); cell++)
        for (CoreTile tile = 1; tile <= 2 && afterstate->cells[cell] == 0; tile++) {
            CoreBoard board = *afterstate;
            board.cells[cell] = tile;
            uint32_t value;
            if (!searcher_static_value(&hinter->searcher, &board, four, &value)) return false;
            int64_t odds = tile == 2 ? four : 100 - four;
            sum += odds * value;
            total_odds += odds;
            if (cell == spawn.cell && tile == spawn.tile) actual = value;
        }
    *luck = total_odds ? (actual * total_odds - sum) / total_odds : 0;
    return true;
}

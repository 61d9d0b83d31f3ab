#include "search/searcher.h"

/* The board at the root of the search, with the network that evaluates its leaves. */
typedef struct {
    const CoreBoard *board;
    const Weights *weights; /* NULL if the board needs the formula */
    Evaluator *evaluator;
    HintUnit unit;
    Packed packed; /* transposed if the board has more rows than columns */
    uint64_t tile_sum;
} RootPosition;

/* Picks the board's network and packs the board. Falls back on the formula if the board has no
 * network or cannot be packed. */
static RootPosition open_root(Searcher *searcher, const CoreBoard *board, int four) {
    RootPosition root = {.board = board, .weights = weights_for(board, four)};
    Packing packing = root.weights ? packed_from_board(board, &root.packed) : PACKING_FAILED;
    if (packing == PACKING_FAILED) return (RootPosition){.board = board, .unit = HINT_UNITLESS};
    root.evaluator = root.weights->for_blocks ? &searcher->block_evaluator : &searcher->evaluator;
    evaluator_open(root.evaluator, root.weights);
    if (board->rows > board->columns) root.packed = packed_transpose(root.packed);
    root.tile_sum = packed_tile_sum(board);
    root.unit = packing == PACKING_FAITHFUL ? HINT_MILLIMOVES : HINT_UNITLESS;
    return root;
}

/* Resets the limits and takes a new stamp. An entry holds the stamp plus a depth, so stamps lie far
 * enough apart for every depth. The table is cleared only when the 16 bits run out. */
static void begin_search(Search *search, int four) {
    enum { STAMPS = HINT_MAX_DEPTH + 1 };
    if (search->stamp > UINT16_MAX - 2 * STAMPS) {
        memset(search->transpositions, 0, sizeof search->transpositions);
        search->stamp = 0;
    }
    search->stamp += STAMPS;
    search->odds[0] = (uint32_t)(100 - four);
    search->odds[1] = (uint32_t)four;
    search->work = search->next_check = 0;
    search->stop = NULL;
    search->stopped = false;
}

static bool has(CoreDirections moves, CoreDirection move) { return moves >> move & 1; }

/* ---- One level ---- */

/* The result of one level. Its values are not yet calibrated. */
typedef struct {
    Hint hint;
    uint32_t risks[CORE_DIRECTIONS];
} SearchLevel;

/* Finds the legal moves, and values those that are in `moves`. A tall board was transposed, so its
 * left and right have changed places with up and down. */
static void level_by_network(Search *search, const RootPosition *root, CoreDirections moves,
                             bool best_only, SearchLevel *level) {
    Hint *hint = &level->hint;
    Packed after[CORE_DIRECTIONS], boards[CORE_DIRECTIONS];
    SearchValue results[CORE_DIRECTIONS];
    int count = 0;
    packed_slide_all(&root->evaluator->network.rules, root->packed, after);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        boards[count] = after[root->board->rows > root->board->columns ? move ^ CORE_UP : move];
        if (boards[count] == root->packed) continue;
        hint->legal |= 1U << move;
        count += has(moves, move);
    }
    if (best_only)
        expectimax_lazy_values(search, root->evaluator, boards, count, root->tile_sum, results);
    else
        expectimax_values(search, root->evaluator, boards, count, root->tile_sum, hint->depth,
                          results);
    const SearchValue *result = results;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        if (!has(hint->legal & moves, move)) continue;
        hint->values[move] = result->value;
        level->risks[move] = result++->risk;
    }
}

static void level_by_formula(Search *search, const CoreBoard *board, Hint *hint) {
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        CoreSlide slide = core_slide(board, move);
        if (!slide.moved) continue;
        hint->values[move] = formula_value(search, &slide.board, hint->depth);
        hint->legal |= 1U << move;
    }
}

static SearchLevel search_level(Search *search, const RootPosition *root, const SearchPlan *plan,
                                int depth, CoreDirections moves) {
    SearchLevel level = {.hint = {.depth = depth, .unit = root->unit}};
    if (root->weights)
        level_by_network(search, root, moves, plan->best_only && plan->most_depth == 1, &level);
    else
        level_by_formula(search, root->board, &level.hint);
    hint_pick_move(&level.hint);
    return level;
}

/* Calibrates a value that the search found, given the risk that the game ends within the search.
 *
 * Calibration raises values because the network underestimates how long a player who searches will
 * last. But a risk that the search has seen is real, and must count in full. So the value is
 * divided by the chance of survival, calibrated, and multiplied by that chance again. */
static uint32_t calibrate(const Weights *weights, uint64_t value, uint32_t risk) {
    uint64_t survival = SEARCH_CERTAIN - risk;
    if (risk == 0) return weights_calibrate(weights, (uint32_t)value);
    if (value * SEARCH_CERTAIN >= survival * HINT_ENDLESS) return (uint32_t)value;
    uint32_t if_survived = (uint32_t)(value * SEARCH_CERTAIN / survival);
    int64_t gain = (int64_t)weights_calibrate(weights, if_survived) - if_survived;
    return (uint32_t)((int64_t)value + gain * (int64_t)survival / SEARCH_CERTAIN);
}

/* Turns the last level into the hint. Calibration can change which move is the best, since the
 * moves have different risks. */
static Hint finish(const RootPosition *root, SearchLevel level) {
    for (CoreDirection move = CORE_LEFT; root->weights && move <= CORE_DOWN; move++)
        level.hint.values[move] =
            calibrate(root->weights, level.hint.values[move], level.risks[move]);
    hint_pick_move(&level.hint);
    return level.hint;
}

/* ---- Whether to go on ---- */

/* Returns the moves that the next level should search. That is every legal move, unless the caller
 * wants only the best one. Then a move that trails by more than the pruning margin is dropped. */
static CoreDirections candidates(const RootPosition *root, const SearchPlan *plan,
                                 const Hint *hint) {
    if (!plan->best_only || !root->weights) return hint->legal;
    uint32_t best = hint->values[hint->move];
    CoreDirections moves = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (hint->values[move] > 0 && hint->values[move] + expectimax_margin(best) >= best)
            moves |= 1U << move;
    return moves;
}

/* The search's time management: returns the amount of work below which another level is begun.
 * `most` is the budget for a nearly lost game, and `best` and `second` are the two highest values.
 *
 * A safe position gets 3% of the budget, and the share grows with the danger. It shrinks again as
 * the best move pulls ahead, to a quarter when the lead equals the pruning margin. A crowded board
 * has few spawns, so the same work also sees further there. */
static uint64_t work_deserved(const Weights *weights, uint64_t most, uint32_t best,
                              uint32_t second) {
    enum { CALM_PERCENT = 3 };
    uint64_t danger = HINT_ENDLESS - weights_calibrate(weights, best);
    uint64_t work = most * CALM_PERCENT / 100 + most * danger / HINT_ENDLESS;
    uint64_t margin = expectimax_margin(best), lead = best - second;
    return work * margin * margin / (margin * margin + 3 * lead * lead);
}

/* Returns whether to search another level, given the latest one and the moves still in question. */
static bool deserves_more(const Search *search, const RootPosition *root, const SearchPlan *plan,
                          const Hint *hint, CoreDirections moves) {
    enum { FORMULA_WORK = 4000 };
    if (!hint->legal || hint->depth == plan->most_depth) return false;
    if (hint->depth < plan->least_depth) return true;
    if ((moves & ~(1U << hint->move)) == 0) return false;
    if (!root->weights) return search->work < FORMULA_WORK;
    /* Depth 1 may badly underrate a good move that leads to a board the network seldom saw. */
    if (hint->depth == 1 && !plan->best_only) return true;
    if (has(plan->expected, hint->move)) return false;
    uint32_t second = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (move != hint->move && hint->values[move] > second) second = hint->values[move];
    return search->work <
           work_deserved(root->weights, plan->work, hint->values[hint->move], second);
}

Hint searcher_run(Searcher *searcher, const CoreBoard *board, SearchPlan plan) {
    RootPosition root = open_root(searcher, board, plan.four);
    Search *search = &searcher->search;
    begin_search(search, plan.four);
    SearchLevel level = search_level(search, &root, &plan, 1, (1U << CORE_DIRECTIONS) - 1);
    search->stop = plan.stop;
    for (;;) {
        CoreDirections moves = candidates(&root, &plan, &level.hint);
        if (!deserves_more(search, &root, &plan, &level.hint, moves)) break;
        SearchLevel deeper = search_level(search, &root, &plan, level.hint.depth + 1, moves);
        if (search->stopped) break;
        /* With the formula, a move that is sure to lose is worth 0. If every move is, keep the
         * level before, which still knows which move lasts longest. */
        if (deeper.hint.depth > plan.least_depth && deeper.hint.values[deeper.hint.move] == 0)
            break;
        level = deeper;
    }
    return finish(&root, level);
}

bool searcher_static_value(Searcher *searcher, const CoreBoard *board, int four, uint32_t *value) {
    RootPosition root = open_root(searcher, board, four);
    if (root.unit == HINT_UNITLESS) return false;
    *value = weights_calibrate(root.weights,
                               expectimax_static_value(root.evaluator, root.packed, root.tile_sum));
    return true;
}

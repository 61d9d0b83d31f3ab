#include "search/endgame.h"

#include <string.h>

/* The goals are exponents: 64 to 256. */
enum { SIDE = 4, CELLS = SIDE * SIDE, HELD = 8, LEAST_GOAL = 6, MOST_GOAL = 8 };

static bool has(Cells cells, int cell) { return cells >> cell & 1; }

/* Moves a set of cells one step in a direction. Cells that would leave the board are dropped. */
static Cells step(Cells cells, CoreDirection direction) {
    const Cells moved[] = {cells >> 1 & 0x7777, cells << 1 & 0xEEEE, cells >> SIDE,
                           cells << SIDE & 0xFFFF};
    return moved[direction];
}

/* Returns whether the cells are packed into some corner, so that none could slide toward it. */
static bool fills_a_corner(Cells cells) {
    bool settled[CORE_DIRECTIONS];
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        settled[direction] = (step(cells, direction) & ~cells) == 0;
    return (settled[CORE_LEFT] || settled[CORE_RIGHT]) && (settled[CORE_UP] || settled[CORE_DOWN]);
}

/* ---- What the goal is worth ---- */

/* Returns the value of surviving for `moves`, in millimoves, and then having a board worth `value`.
 * The discount is taken as linear, which is close enough for a short time. */
static uint64_t after_moves(uint64_t moves, uint32_t value) {
    return value + moves * (HINT_ENDLESS - value) / HINT_ENDLESS;
}

enum { FILLER_LENGTH = 7 };

/* Returns a typical board on which the goal has just been made on `target`. The other free cells
 * are filled from a repeating pattern of small tiles and gaps, which starts at `variant`. */
static CoreBoard with_goal(const Endgame *endgame, int target, int variant) {
    static const CoreTile filler[FILLER_LENGTH] = {1, 0, 2, 0, 3, 0, 1};
    CoreBoard board = endgame->held;
    for (int cell = 0; cell < CELLS; cell++)
        if (board.cells[cell] == 0)
            board.cells[cell] =
                cell == target ? endgame->question.goal : filler[variant++ % FILLER_LENGTH];
    return board;
}

/* Estimates what it is worth to make the goal on `target`, as the mean of 14 short rollouts.
 *
 * The network's value alone would not do. In a formation that it seldom saw, it does not foresee
 * the merges that follow the goal, although a search finds them. So each rollout plays on at depth
 * 2 until the game is lost, looks safe, or has lasted 16 moves, and takes the value there. */
static uint32_t value_at_goal(Searcher *searcher, const Endgame *endgame, int target) {
    enum { GAMES = 2 * FILLER_LENGTH, MOST_MOVES = 16, SAFE = HINT_ENDLESS / 16 * 15 };
    const CoreRules rules = {SIDE, SIDE, (uint8_t)endgame->question.four, endgame->question.goal};
    uint64_t sum = 0;
    for (int variant = 0; variant < GAMES; variant++) {
        CoreBoard start = with_goal(endgame, target, variant);
        for (CoreGame game = core_new_from(rules, (uint64_t)variant, start.cells, 0);;) {
            Hint hint = searcher_run(searcher, &game.board, endgame_plan_without_table(rules.four));
            uint32_t value = hint.unit == HINT_MILLIMOVES ? hint.values[hint.move] : 0;
            if (value == 0 || value > SAFE || game.moves == MOST_MOVES) {
                sum += after_moves(game.moves * HINT_MOVE, value);
                break;
            }
            game = core_move(&game, hint.move);
        }
    }
    return (uint32_t)(sum / GAMES);
}

/* Sets the endgame's target cells, and the mean value of making the goal on them. */
static void choose_targets(Searcher *searcher, Endgame *endgame) {
    Question *question = &endgame->question;

    /* Step 1. Find the free cells beside the smallest held tile. */
    Cells smallest = 0, beside = 0;
    for (int cell = 0; cell < CELLS; cell++)
        smallest |= (Cells)(endgame->held.cells[cell] == question->goal) << cell;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        beside |= step(smallest, direction) & ~question->held;

    /* Step 2. Value the goal on each of them. */
    uint32_t values[CELLS] = {0}, best = 0, sum = 0, count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (has(beside, cell)) values[cell] = value_at_goal(searcher, endgame, cell);
        if (values[cell] > best) best = values[cell];
    }

    /* Step 3. Take every cell that is within an eighth of the best, since one of them may be far
     * easier to reach than the best itself. */
    for (int cell = 0; cell < CELLS; cell++) {
        if (values[cell] <= best - best / 8) continue;
        question->targets |= (Cells)1 << cell;
        sum += values[cell];
        count++;
    }
    endgame->at_goal = count ? sum / count : 0;
}

/* ---- A board's endgame ---- */

/* Returns the solver's question for a board's table, without its odds and targets. The goal is 0 if
 * the board is not an endgame. */
static Question question_for(const CoreBoard *board) {
    if (board->rows != SIDE || board->columns != SIDE) return (Question){0};
    int large_tiles = 0;
    for (int cell = 0; cell < CELLS; cell++)
        large_tiles += board->cells[cell] >= LEAST_GOAL;
    if (large_tiles < HELD) return (Question){0};

    Question question = {.goal = UINT8_MAX, .held = solver_largest(board, HELD)};
    CoreTile most_free = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        CoreTile tile = board->cells[cell];
        if (has(question.held, cell) && tile < question.goal) question.goal = tile;
        if (!has(question.held, cell) && tile > most_free) most_free = tile;
    }
    bool fits =
        fills_a_corner(question.held) && most_free < question.goal && question.goal <= MOST_GOAL;
    return fits ? question : (Question){0};
}

bool endgame_fits(const CoreBoard *board, CoreBoard *held) {
    Question question = question_for(board);
    if (!question.goal) return false;
    *held = *board;
    for (int cell = 0; cell < CELLS; cell++)
        if (!has(question.held, cell)) held->cells[cell] = 0;
    return true;
}

const Endgame *endgame_find(Endgames *endgames, Searcher *searcher, const CoreBoard *board,
                            int four) {
    CoreBoard held;
    if (!endgame_fits(board, &held)) return NULL;
    Endgame *endgame = endgames->known, *end = endgame + COUNT_OF(endgames->known);
    while (endgame < end &&
           (endgame->question.four != four || memcmp(endgame->held.cells, held.cells, CELLS) != 0))
        endgame++;
    if (endgame == end) {
        endgame = &endgames->known[endgames->count++ % COUNT_OF(endgames->known)];
        *endgame = (Endgame){.held = held, .question = question_for(board)};
        endgame->question.four = four;
        choose_targets(searcher, endgame);
    }
    return endgame->question.targets ? endgame : NULL;
}

/* Estimates how long it takes to make the goal, in millimoves. The free tiles must add up to the
 * goal, plus some 20 in small tiles that are left over. A move adds (100 + four) / 50 on
 * average. */
static uint64_t moves_to_goal(const Question *question, const CoreBoard *board) {
    uint64_t needed = core_value(question->goal) + 20, free_sum = 0;
    for (int cell = 0; cell < CELLS; cell++)
        if (!has(question->held, cell)) free_sum += core_value(board->cells[cell]);
    if (free_sum >= needed) return 0;
    return (needed - free_sum) * 50 * HINT_MOVE / (100U + (unsigned)question->four);
}

/* The value is the mean of success and failure, weighted by the table's chance. A game that fails
 * is taken to last half of the way to the goal, or as long as the search says if that is less. If
 * the search's own value is higher than the mean, it stands, because the search may move held tiles
 * and the table may not. */
uint32_t endgame_value(const Endgame *endgame, const CoreBoard *board, uint64_t chance,
                       uint32_t searched) {
    uint64_t moves = moves_to_goal(&endgame->question, board);
    uint64_t success = after_moves(moves, endgame->at_goal);
    uint64_t failure = searched < moves / 2 ? searched : moves / 2;
    uint64_t value = (chance * success + (SOLVER_CERTAIN - chance) * failure) / SOLVER_CERTAIN;
    /* The curve of the network for blocks makes up for a long way that is still to go. Here the way
     * is short, so the curve would flatter the search, and let it overrule a better move. */
    const Weights *weights = weights_for(board, endgame->question.four);
    if (weights->for_blocks) searched = weights_uncalibrate(weights, searched);
    return value > searched ? (uint32_t)value : searched;
}

#include "search/endgame.h"

#include <string.h>

enum { SIDE = 4, CELLS = SIDE * SIDE, HELD = 8, LEAST_GOAL = 6, MOST_GOAL = 8 };

static bool has(Cells cells, int cell) { return cells >> cell & 1; }

/* The cells one step from these, in a direction. */
static Cells step(Cells cells, CoreDirection direction) {
    const Cells moved[] = {cells >> 1 & 0x7777, cells << 1 & 0xEEEE, cells >> SIDE,
                           cells << SIDE & 0xFFFF};
    return moved[direction];
}

/* Whether the cells lie as far toward some corner as they can slide. */
static bool fills_a_corner(Cells cells) {
    bool settled[CORE_DIRECTIONS];
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        settled[direction] = (step(cells, direction) & ~cells) == 0;
    return (settled[CORE_LEFT] || settled[CORE_RIGHT]) && (settled[CORE_UP] || settled[CORE_DOWN]);
}

/* ---- What the goal is worth ---- */

/* The value of surviving some moves, in thousandths, and then having a board of that value. */
static uint64_t after_moves(uint64_t moves, uint32_t value) {
    return value + moves * (HINT_ENDLESS - value) / HINT_ENDLESS;
}

enum { LITTERS = 7 };

/* A board on which the goal has just been made on that cell. It stands for all such boards, so its
 * other free cells get a usual litter of small tiles, in one of several ways. */
static CoreBoard with_goal(const Endgame *endgame, int target, int way) {
    static const CoreTile litter[LITTERS] = {1, 0, 2, 0, 3, 0, 1};
    CoreBoard board = endgame->held;
    for (int cell = 0; cell < CELLS; cell++)
        if (board.cells[cell] == 0)
            board.cells[cell] = cell == target ? endgame->question.goal : litter[way++ % LITTERS];
    return board;
}

/* In a formation that it seldom sees, the network does not believe in the merges that follow the
 * goal, though a search finds them. So they are really played, in a few short games. */
static uint32_t value_at_goal(Searcher *searcher, const Endgame *endgame, int target) {
    enum { GAMES = 2 * LITTERS, MOST_MOVES = 16, SAFE = HINT_ENDLESS / 16 * 15 };
    const CoreRules rules = {SIDE, SIDE, (uint8_t)endgame->question.four, endgame->question.goal};
    uint64_t sum = 0;
    for (int way = 0; way < GAMES; way++) {
        CoreBoard start = with_goal(endgame, target, way);
        for (CoreGame game = core_new_from(rules, (uint64_t)way, start.cells, 0);;) {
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

/* One of the cells beside the smallest held tile may be far easier to reach than another, so all
 * that are nearly as good as the best are targets. */
static void choose_targets(Searcher *searcher, Endgame *endgame) {
    Question *question = &endgame->question;
    Cells smallest = 0, beside = 0;
    for (int cell = 0; cell < CELLS; cell++)
        smallest |= (Cells)(endgame->held.cells[cell] == question->goal) << cell;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        beside |= step(smallest, direction) & ~question->held;

    uint32_t values[CELLS] = {0}, best = 0, sum = 0, count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (has(beside, cell)) values[cell] = value_at_goal(searcher, endgame, cell);
        if (values[cell] > best) best = values[cell];
    }
    for (int cell = 0; cell < CELLS; cell++) {
        if (values[cell] <= best - best / 8) continue;
        question->targets |= (Cells)1 << cell;
        sum += values[cell];
        count++;
    }
    endgame->at_goal = count ? sum / count : 0;
}

/* ---- A board's endgame ---- */

/* The question for a board's table, without its odds and targets. Its goal is 0 if none fits. */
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

/* In thousandths. The goal is made with some 20 in small tiles left over. */
static uint64_t moves_to_goal(const Question *question, const CoreBoard *board) {
    uint64_t needed = core_value(question->goal) + 20, free_sum = 0;
    for (int cell = 0; cell < CELLS; cell++)
        if (!has(question->held, cell)) free_sum += core_value(board->cells[cell]);
    if (free_sum >= needed) return 0;
    return (needed - free_sum) * 50 * HINT_MOVE / (100U + (unsigned)question->four);
}

/* A game that fails lasts about half of the way. The search may know better than the table, since
 * it may move the held tiles. */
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

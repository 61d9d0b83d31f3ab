/* Whether the verdicts of `review` can be trusted, on the games of several kinds of player.
 *
 *     grades FIRST_SEED CHECKED [PLAYER]
 *
 * For each kind it prints the mean score, the accuracy, the summed loss and the time of a review.
 * It counts the moves that took a needless risk of losing at once, and how many of those the review
 * charged for. Then it checks up to CHECKED of the mistakes and blunders with fresh games of the
 * default hint, which share no code with the review's own rollouts. */
#include "../support/player.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_TURNS = 60000, MOST_CHECKED = 1000, FOUR = 10, THREADS = 2 };

typedef struct {
    const char *name;
    Player player;
    int games;
    uint8_t side; /* 0 for the endgames */
} Kind;

static const Kind kinds[] = {
    {"random", {.kind = RANDOM_PLAYER}, 100, 4},
    {"corner", {.kind = CORNER_PLAYER}, 100, 4},
    {"playout-3", {PLAYOUT_PLAYER, .strength = 3}, 40, 4},
    {"playout-100", {PLAYOUT_PLAYER, .strength = 100}, 30, 4},
    {"slips", {HINT_PLAYER, .strength = 1, .slips = 2}, 30, 4},
    {"depth-1", {HINT_PLAYER, .strength = 1}, 10, 4},
    {"exact-3x3", {EXACT_PLAYER, .question.four = FOUR}, 20, 3},
    {"exact-endgames", {.kind = EXACT_PLAYER}, 48, 0},
};

/* Each is played by its table, until the smallest held tile is made again on that cell. */
static const struct {
    CoreBoard board;
    int target;
} endgames[] = {
    {{{10, 11, 12, 13, 9, 8, 7, 6, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11},
    {{{14, 12, 10, 8, 13, 11, 9, 7, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11},
    {{{15, 13, 11, 9, 14, 12, 10, 8, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11},
    {{{13, 11, 9, 0, 12, 10, 8, 0, 7, 6, 2, 1, 1, 1, 1, 1}, 4, 4}, 10},
    {{{14, 13, 10, 0, 12, 11, 9, 0, 8, 7, 2, 1, 1, 1, 1, 1}, 4, 4}, 10},
    {{{15, 14, 13, 0, 12, 11, 10, 0, 9, 8, 2, 1, 1, 1, 1, 1}, 4, 4}, 10},
    {{{14, 13, 12, 11, 7, 8, 9, 10, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 8},
    {{{14, 13, 12, 11, 8, 9, 10, 7, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11},
};

typedef struct {
    Review review;
    double score, moves, seconds;
    int risks, charged;
    Turn flagged[MOST_CHECKED];
    bool confirmed[MOST_CHECKED];
    size_t flagged_count;
} Totals;

static Analyst analyst;
static Turn turns[MOST_TURNS];

/* ---- Playing and reviewing ---- */

static size_t play_endgame(CoreGame *game) {
    const CoreBoard *board = &endgames[game->seed % COUNT_OF(endgames)].board;
    int target = endgames[game->seed % COUNT_OF(endgames)].target;
    Cells held = solver_largest(board, 8);
    CoreTile goal = board->cells[__builtin_ctzll(held ^ solver_largest(board, 7))];
    Player player = {EXACT_PLAYER, .question = {FOUR, goal, held, (Cells)1 << target}};
    *game = core_new_from(game->rules, game->seed, board->cells, 0);
    for (size_t count = 0;; count++) {
        Solution solution;
        Fault fault;
        if (game->board.cells[target] == goal) return count;
        if (!analyst_solve(&analyst, &game->board, player.question, &solution, &fault)) abort();
        if (solution.values[solution.move] == 0) return count;
        turns[count] = player_turn(&analyst, player, game);
    }
}

/* The chance that the game ends with this move's spawn, found by trying every spawn. */
static double risk_of(const CoreBoard *board, CoreDirection move) {
    CoreBoard after = core_slide(board, move).board;
    double risk = 0, cells = core_empty_count(&after);
    for (int spawn = 0; spawn < 2 * core_cell_count(board); spawn++) {
        CoreBoard spawned = after;
        spawned.cells[spawn / 2] = (CoreTile)(1 + spawn % 2);
        if (after.cells[spawn / 2] == 0 && core_legal(&spawned) == 0)
            risk += (spawn % 2 ? FOUR : 100 - FOUR) / 100.0 / cells;
    }
    return risk;
}

/* Whether a 4 would end the game after this move, though another move was safe from any spawn. */
static bool took_a_needless_risk(const Turn *turn) {
    bool had_a_safe_move = false;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        had_a_safe_move |= core_legal(&turn->board) >> move & 1 && risk_of(&turn->board, move) == 0;
    return had_a_safe_move && fabs(risk_of(&turn->board, turn->played) - 0.1) < 0.01;
}

static void review_game(const Kind *kind, uint64_t seed, size_t checked, Totals *totals) {
    uint8_t side = kind->side ? kind->side : 4;
    CoreGame game = core_new((CoreRules){side, side, FOUR, 11}, seed);
    size_t count = kind->side ? player_game(&analyst, kind->player, &game, turns, MOST_TURNS)
                              : play_endgame(&game);
    Review review;
    Fault fault;
    clock_t start = clock();
    if (!review_turns(&analyst, turns, count, game.rules, HINT_DEFAULT_DEPTH, &review, &fault))
        abort();
    totals->seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
    totals->score += (double)game.score;
    totals->moves += (double)count;
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        review_add(&totals->review, turn);
        if (took_a_needless_risk(turn)) {
            totals->risks++;
            totals->charged += turn->loss > 0 && 100 * turn->loss >= 7 * turn->value;
        }
        bool is_flagged = turn->grade == GRADE_MISTAKE || turn->grade == GRADE_BLUNDER;
        if (is_flagged && totals->flagged_count < checked)
            totals->flagged[totals->flagged_count++] = *turn;
    }
}

/* ---- Checking a verdict ---- */

/* How long a game of default hints lasts after a move, in the unit of a hint. It is cut short once
 * it is out of trouble, or after HORIZON moves. */
static double length_after(Hinter *hinter, const Turn *turn, CoreDirection move, uint64_t seed) {
    enum { HORIZON = 128, SAFE = 1000000 };
    CoreGame game = core_new_from(core_classic_rules(), seed, turn->board.cells, 0);
    for (double length = 0, discount = 1;;) {
        game = core_move(&game, move);
        length += discount * HINT_MOVE;
        discount *= 1 - 1.0 / HINT_HORIZON;
        Hint hint = hint_of(hinter, &game.board, FOUR, HINT_DEFAULT_DEPTH);
        double value = hint.values[hint.move];
        if (!hint.legal || value >= SAFE || game.moves == HORIZON) return length + discount * value;
        move = hint.move;
    }
}

/* The verdict is confirmed if the games after the better move last longer: by three standard errors
 * after any batch, or by two after the last. */
static bool confirm(void *context, int worker, size_t index) {
    enum { BATCH = 20, MOST_PAIRS = 400 };
    Totals *totals = context;
    const Turn *turn = &totals->flagged[index];
    Hinter *hinter = analyst_hinter(&analyst, worker);
    double sum = 0, squares = 0;
    for (int pairs = 1; pairs <= MOST_PAIRS && !totals->confirmed[index]; pairs++) {
        uint64_t seed = core_draw(~index, (uint64_t)pairs);
        double longer = length_after(hinter, turn, turn->best, seed) -
                        length_after(hinter, turn, turn->played, seed);
        sum += longer;
        squares += longer * longer;
        if (pairs % BATCH != 0) continue;
        double error = sqrt(fmax(0, squares - sum * sum / pairs) * pairs / (pairs - 1));
        totals->confirmed[index] = sum > (pairs < MOST_PAIRS ? 3 : 2) * error;
    }
    return true;
}

static void measure(const Kind *kind, uint64_t first_seed, size_t checked) {
    static Totals totals;
    totals = (Totals){0};
    for (int game = 0; game < kind->games; game++)
        review_game(kind, first_seed + (uint64_t)game, checked, &totals);
    parallel_for(THREADS, totals.flagged_count, confirm, &totals);
    size_t confirmed = 0;
    for (size_t i = 0; i < totals.flagged_count; i++)
        confirmed += totals.confirmed[i];

    const Review *review = &totals.review;
    const uint64_t *grades = review->grades;
    printf("%s: %d games, mean score %.0f, accuracy %d, summed loss %.2f games\n", kind->name,
           kind->games, totals.score / kind->games,
           review_accuracy(review->choices, review->shares),
           (double)review->loss / HINT_ENDLESS / kind->games);
    printf("    %" PRIu64 " inaccuracies, %" PRIu64 " mistakes and blunders, %" PRIu64
           " unjudged\n",
           grades[GRADE_INACCURACY], grades[GRADE_MISTAKE] + grades[GRADE_BLUNDER],
           grades[GRADE_UNJUDGED]);
    printf("    confirmed: %zu of %zu\n", confirmed, totals.flagged_count);
    printf("    needless risks that cost 7%% or more: %d of %d\n", totals.charged, totals.risks);
    printf("    %.0f ms to review 1,500 moves\n", 1500 * 1000 * totals.seconds / totals.moves);
    fflush(stdout);
}

int main(int argc, char **argv) {
    size_t checked = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    if (argc < 3 || argc > 4 || checked > MOST_CHECKED)
        return fputs("usage: grades FIRST_SEED CHECKED [PLAYER]\n", stderr), 2;
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (argc == 3 || strcmp(argv[3], kind->name) == 0)
            measure(kind, strtoull(argv[1], NULL, 10), checked);
    analyst_free(&analyst);
    return 0;
}

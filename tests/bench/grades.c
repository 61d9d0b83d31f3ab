/* Whether the verdicts of `review` can be trusted, on the games of several kinds of player.
 *
 *     grades FIRST_SEED CHECKED [PLAYER]
 *
 * For each kind it prints the mean score, the accuracy, the summed loss and the time of a review.
 * Then it checks up to CHECKED of the mistakes and blunders with fresh games of the default hint,
 * which share no code with the review's own rollouts. It also counts the moves that risked losing
 * at once when another was safe, and checks those that the review let pass with such games too. */
#include "../support/player.h"
#include "known_endgames.h"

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

/* Turns that fresh games check. */
typedef struct {
    Turn turns[MOST_CHECKED];
    bool lost[MOST_CHECKED];
    size_t count;
} Sample;

typedef struct {
    Review review;
    double score, moves, seconds;
    Sample flagged; /* mistakes and blunders */
    Sample passed;  /* risks that cost less than 7%; their `best` is a safe move */
    int charged;    /* the other risks */
} Totals;

static Analyst analyst;
static Turn turns[MOST_TURNS];

/* ---- Playing and reviewing ---- */

/* It is played by its table, until the smallest held tile is made again on the target. */
static size_t play_endgame(CoreGame *game) {
    const KnownEndgame *known = &known_endgames[game->seed % COUNT_OF(known_endgames)];
    const CoreBoard *board = &known->board;
    int target = known->target;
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

/* Notes a move after which a 4 would end the game, though another move was safe from any spawn. */
static void note_risk(Turn turn, Totals *totals) {
    if (fabs(risk_of(&turn.board, turn.played) - 0.1) > 0.01) return;
    Hint safe = hint_of(analyst_hinter(&analyst, 0), &turn.board, FOUR, HINT_DEFAULT_DEPTH);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (safe.legal >> move & 1 && risk_of(&turn.board, move) > 0) safe.legal ^= 1U << move;
    if (!safe.legal) return;
    hint_pick_move(&safe);
    turn.best = safe.move;
    if (turn.loss > 0 && 100 * turn.loss >= 7 * turn.value)
        totals->charged++;
    else if (totals->passed.count < MOST_CHECKED)
        totals->passed.turns[totals->passed.count++] = turn;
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
        if (review.unit == HINT_MILLIMOVES) note_risk(*turn, totals);
        bool is_flagged = turn->grade == GRADE_MISTAKE || turn->grade == GRADE_BLUNDER;
        if (is_flagged && totals->flagged.count < checked)
            totals->flagged.turns[totals->flagged.count++] = *turn;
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
    Sample *sample = context;
    const Turn *turn = &sample->turns[index];
    Hinter *hinter = analyst_hinter(&analyst, worker);
    double sum = 0, squares = 0;
    for (int pairs = 1; pairs <= MOST_PAIRS && !sample->lost[index]; pairs++) {
        uint64_t seed = core_draw(~index, (uint64_t)pairs);
        double longer = length_after(hinter, turn, turn->best, seed) -
                        length_after(hinter, turn, turn->played, seed);
        sum += longer;
        squares += longer * longer;
        if (pairs % BATCH != 0) continue;
        double error = sqrt(fmax(0, squares - sum * sum / pairs) * pairs / (pairs - 1));
        sample->lost[index] = sum > (pairs < MOST_PAIRS ? 3 : 2) * error;
    }
    return true;
}

/* The review missed a risk if the games after it are 7% shorter. No proof is asked for, so chance
 * counts some against the review that lost nothing. */
static bool check_risk(void *context, int worker, size_t index) {
    enum { PAIRS = 100 };
    Sample *sample = context;
    const Turn *turn = &sample->turns[index];
    Hinter *hinter = analyst_hinter(&analyst, worker);
    double safe = 0, risky = 0;
    for (uint64_t pair = 1; pair <= PAIRS; pair++) {
        safe += length_after(hinter, turn, turn->best, core_draw(~index, pair));
        risky += length_after(hinter, turn, turn->played, core_draw(~index, pair));
    }
    sample->lost[index] = risky <= 0.93 * safe;
    return true;
}

/* How many of the turns lose something by that check. */
static size_t count_losses(Sample *sample, Task *check) {
    size_t count = 0;
    parallel_for(THREADS, sample->count, check, sample);
    for (size_t i = 0; i < sample->count; i++)
        count += sample->lost[i];
    return count;
}

static void measure(const Kind *kind, uint64_t first_seed, size_t checked) {
    static Totals totals;
    totals = (Totals){0};
    for (int game = 0; game < kind->games; game++)
        review_game(kind, first_seed + (uint64_t)game, checked, &totals);
    size_t confirmed = count_losses(&totals.flagged, confirm);
    size_t missed = count_losses(&totals.passed, check_risk);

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
    printf("    confirmed: %zu of %zu\n", confirmed, totals.flagged.count);
    printf("    risks of 10%%: %d charged, %zu missed, %zu no worse than the safe move\n",
           totals.charged, missed, totals.passed.count - missed);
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

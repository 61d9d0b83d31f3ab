/* A move is charged with a loss only if there is evidence, which comes from one of two judges:
 *
 * - On a small board, or for a question with a goal, the solver gives exact values.
 * - Elsewhere the search only picks *suspects*, the played moves that may be worse than another
 *   move, their *rival*. Its values are too rough to do more, on boards that its network seldom saw
 *   in training. Rollouts (rollout.h) then decide. */
#include "analysis/review.h"

#include "analysis/rollout.h"
#include "base/square_root.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Neighbouring positions share much of their search, so a thread takes a run of them. */
enum { TURNS_PER_TASK = 4, MILLION = 1000000 };

typedef struct {
    Analyst *analyst;
    Turn *turns;
    size_t count;
    CoreRules rules;
    int depth;
    atomic_size_t done;
} ReviewJob;

/* ---- Verdicts ---- */

static bool is_forced(const Turn *turn) { return core_legal(&turn->board) == 1U << turn->played; }

/* Whether this move is the first to make the game's goal. The built-in player values the long game,
 * and may prefer to put that merge off. But a move that wins is never counted as a loss. */
static bool makes_the_goal(const Turn *turn, CoreTile goal) {
    CoreSlide slide = core_slide(&turn->board, turn->played);
    return core_max_tile(&turn->board) < goal && core_max_tile(&slide.board) >= goal;
}

static void record_no_loss(Turn *turn) {
    turn->best = turn->played;
    turn->loss = 0;
    turn->grade = is_forced(turn) ? GRADE_FORCED : GRADE_BEST;
}

static void record_loss(Turn *turn, CoreDirection best, uint64_t value, uint64_t loss) {
    uint64_t share = loss_share(loss, value);
    turn->best = best;
    turn->value = value;
    turn->has_value = true;
    turn->loss = loss;
    turn->grade = share >= BLUNDER_SHARE      ? GRADE_BLUNDER
                  : share >= MISTAKE_SHARE    ? GRADE_MISTAKE
                  : share >= INACCURACY_SHARE ? GRADE_INACCURACY
                                              : GRADE_SLIGHT;
}

/* ---- By the solver ---- */

static CoreBoard board_after(const Turn *turn) {
    CoreBoard board = core_slide(&turn->board, turn->played).board;
    board.cells[turn->spawn.cell] = turn->spawn.tile;
    return board;
}

static bool move_settles(const Turn *turn, Question question) {
    CoreSlide slide = core_slide(&turn->board, turn->played);
    return question_state_after(question, &slide) != QUESTION_OPEN;
}

/* A spawn settles a question only if the goal is 4. */
static bool turn_settles(const Turn *turn, Question question) {
    CoreBoard next = board_after(turn);
    return move_settles(turn, question) || question_state(question, &next) != QUESTION_OPEN;
}

/* A move's value, less its own points, is the mean over all the spawns that can follow it. So the
 * luck is how far the value of the position that did follow lies above that mean. `played` is the
 * played move's value. `next` is the solution of the position that followed, and is read only if
 * the question is still open there. */
static int64_t exact_luck(const Turn *turn, Question question, uint64_t played,
                          const Solution *next) {
    if (move_settles(turn, question)) return 0;
    CoreBoard board = board_after(turn);
    QuestionState state = question_state(question, &board);
    uint64_t reached = state == QUESTION_OPEN  ? next->values[next->move]
                       : state == QUESTION_WON ? SOLVER_CERTAIN
                                               : 0;
    uint64_t gain = question.goal ? 0 : 1000 * core_slide(&turn->board, turn->played).gain;
    return (int64_t)(reached + gain) - (int64_t)played;
}

/* `solution` points into an array: it is that of the turn's board, and solution[1] is that of the
 * next board. */
static void judge_exactly(Turn *turn, Question question, const Solution *solution) {
    uint64_t best = solution->values[solution->move], played = solution->values[turn->played];
    record_no_loss(turn);
    turn->value = best;
    turn->luck = exact_luck(turn, question, played, solution + 1);
    turn->has_value = turn->has_luck = true;
    if (played < best) record_loss(turn, solution->move, best, best - played);
}

/* Solves the board of every turn, and judges the turns. The board after the last turn is solved
 * too, for that turn's luck. Only the last turn may win or lose the question. */
static bool judge_all_exactly(Analyst *analyst, Turn *turns, size_t count, Question question,
                              Fault *fault) {
    if (count == 0) return true;
    CoreBoard *boards = malloc((count + 1) * sizeof *boards);
    Solution *solutions = calloc(count + 1, sizeof *solutions);
    bool solved = boards && solutions;
    if (solved) {
        for (size_t i = 0; i < count; i++)
            boards[i] = turns[i].board;
        boards[count] = board_after(&turns[count - 1]);
        size_t open = count + !turn_settles(&turns[count - 1], question);
        solved = analyst_solve_game(analyst, boards, open, question, solutions, fault);
    } else {
        (void)OUT_OF_MEMORY(fault);
    }
    for (size_t i = 0; solved && i < count; i++)
        judge_exactly(&turns[i], question, &solutions[i]);
    free(boards);
    free(solutions);
    return solved;
}

/* Judges a whole game by the exact score still to come. */
static bool judge_by_score(const ReviewJob *job, Fault *fault) {
    const Question score = {.four = job->rules.four};
    if (!judge_all_exactly(job->analyst, job->turns, job->count, score, fault)) return false;
    for (Turn *turn = job->turns; turn < job->turns + job->count; turn++) {
        turn->depth = job->depth == HINT_DEFAULT_DEPTH ? HINT_MAX_DEPTH : job->depth;
        if (makes_the_goal(turn, job->rules.goal)) record_no_loss(turn);
    }
    return true;
}

/* ---- By rollouts ---- */

/* Whether a move left few cells empty. On sizes where the search's values have no unit, this is the
 * only sign that a move may have put the game in danger. */
static bool is_crowded(const CoreBoard *afterstate) {
    enum { FEW_EMPTY_CELLS = 3 };
    return core_empty_count(afterstate) <= FEW_EMPTY_CELLS;
}

/* The moves against which rollouts should test the played move. There are at most two. */
static CoreDirections find_rivals(const Turn *turn, const CoreBoard *afterstate, const Hint *hint,
                                  int four) {
    uint32_t best = hint->values[hint->move], played = hint->values[turn->played];

    /* Late in a game the search is trusted: if it rates no move higher, even a risk is right. */
    if (played == best && rollout_is_late(&turn->board)) return 0;

    /* 1. The search's own choice is a rival if the played move looks clearly worse. */
    bool is_suspect = hint->unit == HINT_MILLIMOVES
                          ? loss_share(best - played, best) >= INACCURACY_SHARE
                          : played < best && is_crowded(afterstate);

    /* 2. If the played move risked losing at once, the best move with less risk is a rival. */
    int risk = rollout_risk(&turn->board, turn->played, four);
    Hint safer = *hint;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (risk == 0 || rollout_risk(&turn->board, move, four) >= risk)
            safer.legal &= ~(1U << move);
    hint_pick_move(&safer);
    return (is_suspect ? 1U << hint->move : 0) | (safer.legal & 1U << safer.move);
}

/* Compares the played move with one rival by rollouts. The turn keeps the largest loss that any
 * rival proves. Returns false when stopped or out of memory. */
static bool try_rival(const ReviewJob *job, int worker, Turn *turn, CoreDirection rival) {
    Rollout rollout;
    Suspicion suspicion = {&turn->board, job->rules.four, turn->played, rival};
    if (!rollout_compare(job->analyst, worker, suspicion, &rollout)) return false;
    if (rollout.loss > turn->loss) {
        record_loss(turn, rival, rollout.value, rollout.loss);
    } else if (rollout.outcome == ROLLOUT_UNDECIDED && turn->loss == 0) {
        turn->best = rival;
        turn->grade = GRADE_UNJUDGED;
    }
    return true;
}

/* Judges one turn. Returns false when stopped or out of memory. */
static bool judge_by_rollouts(const ReviewJob *job, int worker, Turn *turn) {
    const int four = job->rules.four;
    const CoreBoard afterstate = core_slide(&turn->board, turn->played).board;
    record_no_loss(turn);
    if (hint_unit(&turn->board) != HINT_MILLIMOVES && !is_crowded(&afterstate)) return true;

    /* 1. Search the position, for its value and for the spawn's luck. The search may end as soon as
     * it agrees with the played move, unless that move risked the game. */
    bool is_risky = rollout_risk(&turn->board, turn->played, four) > 0;
    HintRequest request = {four, job->depth, .expected = is_risky ? 0 : 1U << turn->played};
    Hint hint;
    if (!analyst_hint(job->analyst, worker, &turn->board, request, &hint)) return false;
    turn->depth = hint.depth;
    turn->has_value = hint.unit == HINT_MILLIMOVES;
    turn->value = turn->has_value ? hint.values[hint.move] : 0;
    turn->has_luck = hint_luck(analyst_hinter(job->analyst, worker), &afterstate, turn->spawn, four,
                               &turn->luck);
    if (makes_the_goal(turn, job->rules.goal)) return true;

    /* 2. Test the played move against each rival. */
    CoreDirections rivals = find_rivals(turn, &afterstate, &hint, four);
    for (CoreDirection rival = CORE_LEFT; rival <= CORE_DOWN; rival++)
        if (rivals >> rival & 1 && !try_rival(job, worker, turn, rival)) return false;
    return true;
}

static bool judge_task(void *context, int worker, size_t task) {
    ReviewJob *job = context;
    for (size_t i = task * TURNS_PER_TASK; i < (task + 1) * TURNS_PER_TASK && i < job->count; i++) {
        if (!judge_by_rollouts(job, worker, &job->turns[i])) return false;
        size_t done = ++job->done;
        if (worker == 0) meter_show(job->analyst->effort.meter, done, job->count, METER_MOVES);
    }
    return true;
}

/* ---- A game ---- */

static void forget_verdicts(const ReviewJob *job) {
    for (Turn *turn = job->turns; turn < job->turns + job->count; turn++)
        *turn = (Turn){.board = turn->board, .spawn = turn->spawn, .played = turn->played};
}

/* Chooses the judge. One judge takes the whole game, so that all values have the same unit. Even on
 * a small board, the solver may refuse a game with unusually large tiles, and then rollouts judge
 * it. */
static bool judge_all(ReviewJob *job, HintUnit *unit, Fault *fault) {
    const CoreBoard size = {.rows = job->rules.rows, .columns = job->rules.columns};
    if (core_cell_count(&size) <= SOLVER_TABLE_CELLS) {
        *unit = HINT_MILLIPOINTS;
        if (judge_by_score(job, fault)) return true;
        if (fault->transient) return false;
    }
    *unit = HINT_MILLIMOVES;
    forget_verdicts(job);
    size_t tasks = (job->count + TURNS_PER_TASK - 1) / TURNS_PER_TASK;
    return analyst_run_tasks(job->analyst, &size, tasks, judge_task, job, fault);
}

void review_add(Review *review, const Turn *turn) {
    review->grades[turn->grade]++;
    review->loss += turn->loss;
    review->luck += turn->luck;
    review->choices += turn->grade != GRADE_FORCED;
    review->shares += loss_share(turn->loss, turn->value);
}

/* The depth that a review reports: the least among the turns that had a choice. If none of those
 * was searched, it is the depth of the last forced move that was, or else the depth asked for. */
static int least_depth(const Turn *turns, size_t count, int asked) {
    int of_choices = 0, of_last = asked;
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        if (turn->depth == 0) continue;
        of_last = turn->depth;
        if (turn->grade != GRADE_FORCED && (of_choices == 0 || turn->depth < of_choices))
            of_choices = turn->depth;
    }
    return of_choices > 0 ? of_choices : of_last;
}

bool review_turns(Analyst *analyst, Turn *turns, size_t count, CoreRules rules, int depth,
                  Review *review, Fault *fault) {
    const CoreBoard size = {.rows = rules.rows, .columns = rules.columns};
    ReviewJob job = {analyst, turns, count, rules, .depth = depth};
    *review = (Review){0};
    if (!judge_all(&job, &review->unit, fault)) return false;
    review->depth = least_depth(turns, count, depth);
    review->has_luck = review->unit == HINT_MILLIPOINTS || hint_unit(&size) == HINT_MILLIMOVES;
    for (size_t i = 0; i < count; i++)
        review_add(review, &turns[i]);
    return true;
}

bool review_for_goal(Analyst *analyst, Turn *turns, size_t *count, Question question,
                     Review *review, Fault *fault) {
    for (size_t i = 0; i < *count; i++)
        if (turn_settles(&turns[i], question)) *count = i + 1;
    *review = (Review){.depth = HINT_MAX_DEPTH, .has_luck = true};
    if (!judge_all_exactly(analyst, turns, *count, question, fault)) return false;
    for (size_t i = 0; i < *count; i++)
        review_add(review, &turns[i]);
    return true;
}

/* An insertion sort into a list of bounded length. The spare element takes what falls off the
 * end. */
size_t review_rank(const Turn *turns, size_t count, size_t *worst, size_t most) {
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (turns[i].loss == 0) continue;
        size_t place = listed;
        for (; place > 0 && turns[worst[place - 1]].loss < turns[i].loss; place--)
            worst[place] = worst[place - 1];
        worst[place] = i;
        listed += listed < most;
    }
    return listed;
}

/* The accuracy is 1000 / (1 + sqrt(100 * mean share)). Players' mean shares range over many powers
 * of ten, and the square root spreads them over the scale. */
int review_accuracy(uint64_t choices, uint64_t shares) {
    if (shares == 0) return REVIEW_PERFECT;
    uint64_t per_hundred = (100 * shares + choices - 1) / choices;
    return (int)((uint64_t)REVIEW_PERFECT * MILLION /
                 (MILLION + square_root_up(per_hundred * MILLION)));
}

const char *review_grade_name(Grade grade) {
    static const char *const names[GRADE_COUNT] = {"forced",  "best",    "slight",  "inaccuracy",
                                                   "mistake", "blunder", "unjudged"};
    return names[grade];
}

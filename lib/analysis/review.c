/* A loss needs evidence. On a small board the solver gives it. Elsewhere the search only finds
 * suspects, since its values are rough on boards that the network seldom saw, and rollouts decide.
 */
#include "analysis/review.h"

#include "analysis/rollout.h"
#include "analysis/root.h"

#include <stdatomic.h>

/* Neighbouring positions share much of their search, so a thread takes a run of them. */
enum { TURNS_PER_TASK = 4, MILLION = 1000000 };

typedef struct {
    Analyst *analyst;
    Turn *turns;
    size_t count;
    CoreRules rules;
    int depth;
    bool for_goal; /* values are the chance of making the rules' goal */
    atomic_size_t done;
} Job;

/* ---- Verdicts ---- */

static bool is_forced(const Turn *turn) { return core_legal(&turn->board) == 1U << turn->played; }

/* The player's values are for the long game, but a move that wins the game is never a fault. */
static bool makes_the_goal(const Turn *turn, CoreTile goal) {
    CoreSlide slide = core_slide(&turn->board, turn->played);
    return core_max_tile(&turn->board) < goal && core_max_tile(&slide.board) >= goal;
}

static void acquit(Turn *turn) {
    turn->best = turn->played;
    turn->loss = 0;
    turn->grade = is_forced(turn) ? GRADE_FORCED : GRADE_BEST;
}

static void convict(Turn *turn, CoreDirection best, uint64_t value, uint64_t loss) {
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

static bool judge_exactly(const Job *job, Turn *turn, Fault *fault) {
    const Question question = {.four = job->rules.four,
                               .goal = job->for_goal ? job->rules.goal : 0};
    CoreSlide slide = core_slide(&turn->board, turn->played);
    slide.board.cells[turn->spawn.cell] = turn->spawn.tile;
    Solution before, after;
    if (!analyst_solve(job->analyst, &turn->board, question, &before, fault) ||
        !analyst_solve(job->analyst, &slide.board, question, &after, fault))
        return false;
    uint64_t best = before.values[before.move], played = before.values[turn->played];
    acquit(turn);
    turn->depth = job->depth == HINT_DEFAULT_DEPTH ? HINT_MAX_DEPTH : job->depth;
    turn->value = best;
    /* Less its own gain, a move's value is the mean over all the spawns that can follow. Once the
     * goal is made, no spawn can matter. */
    uint64_t gain = job->for_goal ? 0 : 1000 * slide.gain;
    if (!job->for_goal || !makes_the_goal(turn, job->rules.goal))
        turn->luck = (int64_t)(after.values[after.move] + gain) - (int64_t)played;
    turn->has_value = turn->has_luck = true;
    if (played < best && !makes_the_goal(turn, job->rules.goal))
        convict(turn, before.move, best, best - played);
    return !stop_requested(job->analyst->effort.stop) || STOPPED(fault);
}

static bool judge_all_exactly(const Job *job, Fault *fault) {
    for (size_t i = 0; i < job->count; i++)
        if (!judge_exactly(job, &job->turns[i], fault)) return false;
    return true;
}

/* ---- By rollouts ---- */

/* Where values have no unit, only this tells that a move may have put the game in danger. */
static bool is_crowded(const CoreBoard *afterstate) {
    enum { FEW_EMPTY_CELLS = 3 };
    return core_empty_count(afterstate) <= FEW_EMPTY_CELLS;
}

/* The moves that may be better than the played one: the search's choice, and its choice among those
 * with less risk of losing at once. Late in a game, a risk that the search itself takes is right.
 */
static CoreDirections find_rivals(const Turn *turn, const CoreBoard *afterstate, const Hint *hint,
                                  int four) {
    uint32_t best = hint->values[hint->move], played = hint->values[turn->played];
    if (played == best && rollout_is_late(&turn->board)) return 0;
    bool is_suspect = hint->unit == HINT_MILLIMOVES
                          ? loss_share(best - played, best) >= INACCURACY_SHARE
                          : played < best && is_crowded(afterstate);

    int risk = rollout_risk(&turn->board, turn->played, four);
    Hint safer = *hint;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (risk == 0 || rollout_risk(&turn->board, move, four) >= risk)
            safer.legal &= ~(1U << move);
    hint_pick_move(&safer);
    return (is_suspect ? 1U << hint->move : 0) | (safer.legal & 1U << safer.move);
}

static bool try_rival(const Job *job, int worker, Turn *turn, CoreDirection rival) {
    Rollout rollout;
    Suspicion suspicion = {&turn->board, job->rules.four, turn->played, rival};
    if (!rollout_compare(job->analyst, worker, suspicion, &rollout)) return false;
    if (rollout.loss > turn->loss) {
        convict(turn, rival, rollout.value, rollout.loss);
    } else if (rollout.outcome == ROLLOUT_UNDECIDED && turn->loss == 0) {
        turn->best = rival;
        turn->grade = GRADE_UNJUDGED;
    }
    return true;
}

static bool judge_by_rollouts(const Job *job, int worker, Turn *turn) {
    const int four = job->rules.four;
    const CoreBoard afterstate = core_slide(&turn->board, turn->played).board;
    acquit(turn);
    if (hint_unit(&turn->board) != HINT_MILLIMOVES && !is_crowded(&afterstate)) return true;

    /* The search may end as soon as it agrees with the player, unless the move risked the game. */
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

    CoreDirections rivals = find_rivals(turn, &afterstate, &hint, four);
    for (CoreDirection rival = CORE_LEFT; rival <= CORE_DOWN; rival++)
        if (rivals >> rival & 1 && !try_rival(job, worker, turn, rival)) return false;
    return true;
}

static bool judge_task(void *context, int worker, size_t task) {
    Job *job = context;
    for (size_t i = task * TURNS_PER_TASK; i < (task + 1) * TURNS_PER_TASK && i < job->count; i++) {
        if (!judge_by_rollouts(job, worker, &job->turns[i])) return false;
        size_t done = ++job->done;
        if (worker == 0) meter_show(job->analyst->effort.meter, done, job->count, METER_MOVES);
    }
    return true;
}

/* ---- A game ---- */

static void forget_verdicts(const Job *job) {
    for (Turn *turn = job->turns; turn < job->turns + job->count; turn++)
        *turn = (Turn){.board = turn->board, .spawn = turn->spawn, .played = turn->played};
}

/* One judge takes the whole game, so that its values have one unit. Outlandish tiles can be too
 * much for the solver even on a small board. */
static bool judge_all(Job *job, HintUnit *unit, Fault *fault) {
    const CoreBoard size = {.rows = job->rules.rows, .columns = job->rules.columns};
    if (core_cell_count(&size) <= SOLVER_MAX_CELLS) {
        *unit = HINT_MILLIPOINTS;
        if (judge_all_exactly(job, fault)) return true;
        if (fault->transient) return false;
    }
    *unit = HINT_MILLIMOVES;
    forget_verdicts(job);
    size_t tasks = (job->count + TURNS_PER_TASK - 1) / TURNS_PER_TASK;
    return analyst_share(job->analyst, &size, tasks, judge_task, job, fault);
}

void review_add(Review *review, const Turn *turn) {
    review->grades[turn->grade]++;
    review->loss += turn->loss;
    review->luck += turn->luck;
    review->choices += turn->grade != GRADE_FORCED;
    review->shares += loss_share(turn->loss, turn->value);
}

/* A forced move counts only if no other was searched. */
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
    Job job = {analyst, turns, count, rules, .depth = depth};
    *review = (Review){0};
    if (!judge_all(&job, &review->unit, fault)) return false;
    review->depth = least_depth(turns, count, depth);
    review->has_luck = review->unit == HINT_MILLIPOINTS || hint_unit(&size) == HINT_MILLIMOVES;
    for (size_t i = 0; i < count; i++)
        review_add(review, &turns[i]);
    return true;
}

bool review_for_goal(Analyst *analyst, Turn *turns, size_t *count, CoreRules rules, Review *review,
                     Fault *fault) {
    for (size_t i = 0; i < *count; i++)
        if (makes_the_goal(&turns[i], rules.goal)) *count = i + 1;
    Job job = {analyst, turns, *count, rules, HINT_DEFAULT_DEPTH, .for_goal = true};
    *review = (Review){.depth = HINT_MAX_DEPTH, .has_luck = true};
    if (!judge_all_exactly(&job, fault)) return false;
    for (size_t i = 0; i < *count; i++)
        review_add(review, &turns[i]);
    return true;
}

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

/* Players' mean shares range over many powers of ten, and the root spreads them over the scale. */
int review_accuracy(uint64_t choices, uint64_t shares) {
    if (shares == 0) return REVIEW_PERFECT;
    uint64_t per_hundred = (100 * shares + choices - 1) / choices;
    return (int)((uint64_t)REVIEW_PERFECT * MILLION /
                 (MILLION + root_above(per_hundred * MILLION)));
}

const char *review_grade_name(Grade grade) {
    static const char *const names[GRADE_COUNT] = {"forced",  "best",    "slight",  "inaccuracy",
                                                   "mistake", "blunder", "unjudged"};
    return names[grade];
}

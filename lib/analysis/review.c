#include "analysis/review.h"

#include "analysis/root.h"

/* Neighbouring positions share much of their search, so a thread takes a run of them. */
enum { TURNS_PER_TASK = 16, MILLION = 1000000 };

/* The least share of a grade, in ppm. tests/bench/analysis plays games to confirm them. */
enum { INACCURACY_SHARE = 30000, MISTAKE_SHARE = 80000, BLUNDER_SHARE = 200000 };

typedef struct {
    Analyst *analyst;
    Turn *turns;
    size_t count;
    int four, depth;
} Job;

/* The part of what was at stake that a move lost. The stake is a little more than the best move's
 * value, so that the last moves of a lost game weigh little. */
static uint64_t share_of(const Turn *turn) {
    enum { LEAST_STAKE = 20000 };
    uint64_t stake = (uint64_t)turn->value + LEAST_STAKE;
    return ((uint64_t)turn->loss * MILLION + stake - 1) / stake;
}

static Grade grade_of(const Turn *turn, const Hint *hint) {
    if (hint->legal == 1U << turn->played) return GRADE_FORCED;
    if (hint->values[turn->played] == hint->values[hint->move]) return GRADE_BEST;
    if (!turn->has_unit) return GRADE_UNJUDGED;
    uint64_t share = share_of(turn);
    if (share >= BLUNDER_SHARE) return GRADE_BLUNDER;
    if (share >= MISTAKE_SHARE) return GRADE_MISTAKE;
    return share >= INACCURACY_SHARE ? GRADE_INACCURACY : GRADE_SLIGHT;
}

static bool judge(const Job *job, int worker, Turn *turn) {
    Hint hint;
    if (!analyst_hint(job->analyst, worker, &turn->board, job->four, job->depth, &hint))
        return false;
    turn->best = hint.move;
    turn->depth = hint.depth;
    turn->has_unit = hint.unit != HINT_UNITLESS;
    turn->value = turn->loss = 0;
    turn->luck = 0;
    if (turn->has_unit) {
        CoreSlide slide = core_slide(&turn->board, turn->played);
        turn->value = hint.values[hint.move];
        turn->loss = turn->value - hint.values[turn->played];
        turn->luck =
            hint_luck(analyst_hinter(job->analyst, worker), &slide.board, turn->spawn, job->four);
    }
    turn->grade = grade_of(turn, &hint);
    return true;
}

static bool judge_task(void *context, int worker, size_t task) {
    const Job *job = context;
    for (size_t i = task * TURNS_PER_TASK; i < (task + 1) * TURNS_PER_TASK && i < job->count; i++)
        if (!judge(job, worker, &job->turns[i])) return false;
    return true;
}

bool review_turns(Analyst *analyst, Turn *turns, size_t count, CoreRules rules, int depth,
                  Review *review, Fault *fault) {
    const CoreBoard size = {.rows = rules.rows, .columns = rules.columns};
    Job job = {analyst, turns, count, rules.four, depth};
    size_t tasks = (count + TURNS_PER_TASK - 1) / TURNS_PER_TASK;
    if (!analyst_share(analyst, &size, tasks, judge_task, &job, fault)) return false;

    *review = (Review){.unit = hint_unit(&size), .depth = depth};
    for (size_t i = 0; i < count; i++) {
        const Turn *turn = &turns[i];
        bool is_first_choice = review->grades[GRADE_FORCED] == i;
        if (is_first_choice || (turn->grade != GRADE_FORCED && turn->depth < review->depth))
            review->depth = turn->depth;
        review->grades[turn->grade]++;
        review->loss += turn->loss;
        review->luck += turn->luck;
        review->choices += turn->has_unit && turn->grade != GRADE_FORCED;
        review->shares += share_of(turn);
    }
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

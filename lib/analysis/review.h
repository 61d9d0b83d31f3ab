/* Tells a game's skill from its luck. docs/analysis.md has the formulas. */
#ifndef ANALYSIS_REVIEW_H
#define ANALYSIS_REVIEW_H

#include "analysis/analyst.h"

enum { REVIEW_PERFECT = 1000 };

typedef enum {
    GRADE_FORCED,
    GRADE_BEST, /* no other move was shown to be better */
    GRADE_SLIGHT,
    GRADE_INACCURACY,
    GRADE_MISTAKE,
    GRADE_BLUNDER,
    GRADE_UNJUDGED, /* rollouts point to a mistake, but could not prove it */
    GRADE_COUNT,
} Grade;

typedef struct {
    /* What happened, which the caller fills in. */
    CoreBoard board; /* before the move */
    CoreSpawn spawn;
    CoreDirection played;

    /* The verdict. */
    CoreDirection best;
    Grade grade;
    int depth; /* of the search; 0 if none was needed */
    bool has_value, has_luck;
    uint64_t value, loss; /* the best move's value, and how much less the played one's is */
    int64_t luck;
} Turn;

typedef struct {
    HintUnit unit; /* millipoints where the solver judged, and otherwise millimoves */
    int depth;     /* the least that any choice of move was searched to */
    uint64_t grades[GRADE_COUNT];
    uint64_t loss;
    int64_t luck;
    bool has_luck;
    uint64_t choices; /* the moves that count toward accuracy */
    uint64_t shares;  /* what they lost, each in ppm of what was at stake */
} Review;

/* Judges the `count` turns of a game with these rules. `depth` is that of the search for suspects.
 * Fails only when stopped or out of memory. */
bool review_turns(Analyst *analyst, Turn *turns, size_t count, CoreRules rules, int depth,
                  Review *review, Fault *fault);

/* Judges by the solver's answers to a question with a goal, which is open before the first turn. So
 * values are in ppm, and `unit` is not set. It ends with the turn that settles the question, and
 * lowers `count` to match. Fails as solver_solve does. */
bool review_for_goal(Analyst *analyst, Turn *turns, size_t *count, Question question,
                     Review *review, Fault *fault);

/* Adds a judged turn to the totals. */
void review_add(Review *review, const Turn *turn);

/* Lists the `most` turns that lost the most, the worst first and of two equal ones the earlier, and
 * returns how many there are. `worst` needs room for one more. */
size_t review_rank(const Turn *turns, size_t count, size_t *worst, size_t most);

/* 0 to REVIEW_PERFECT, for a review's choices and shares, or for their sums over several games. */
int review_accuracy(uint64_t choices, uint64_t shares);

const char *review_grade_name(Grade grade);

#endif

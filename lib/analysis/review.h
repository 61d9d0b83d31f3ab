/* Tells a game's skill from its luck. docs/analysis.md has the formulas. */
#ifndef ANALYSIS_REVIEW_H
#define ANALYSIS_REVIEW_H

#include "analysis/analyst.h"

enum { REVIEW_PERFECT = 1000 };

typedef enum {
    GRADE_FORCED,
    GRADE_BEST,
    GRADE_SLIGHT,
    GRADE_INACCURACY,
    GRADE_MISTAKE,
    GRADE_BLUNDER,
    GRADE_UNJUDGED, /* not the player's choice, in a position whose values have no unit */
    GRADE_COUNT,
} Grade;

typedef struct {
    /* What happened, which the caller fills in. */
    CoreBoard board; /* before the move */
    CoreSpawn spawn;
    CoreDirection played;

    /* The verdict. Without a unit, the value, the loss and the luck are 0. */
    CoreDirection best;
    Grade grade;
    int depth;
    bool has_unit;
    uint32_t value, loss; /* the best move's value, and how much less the played one's is */
    int32_t luck;
} Turn;

typedef struct {
    HintUnit unit; /* if there is none, the loss, the luck and the accuracy mean nothing */
    int depth;     /* the least that any choice of move was searched to */
    uint64_t grades[GRADE_COUNT];
    uint64_t loss;
    int64_t luck;
    uint64_t choices; /* the moves that count toward accuracy */
    uint64_t shares;  /* what they lost, each in ppm of what was at stake */
} Review;

/* Judges `count` turns of a game with these rules, as hints of that depth would. Fails only when
 * stopped or out of memory. */
bool review_turns(Analyst *analyst, Turn *turns, size_t count, CoreRules rules, int depth,
                  Review *review, Fault *fault);

/* Lists the `most` turns that lost the most, the worst first and of two equal ones the earlier, and
 * returns how many there are. `worst` needs room for one more. */
size_t review_rank(const Turn *turns, size_t count, size_t *worst, size_t most);

/* 0 to REVIEW_PERFECT, for a review's choices and shares, or for their sums over several games. */
int review_accuracy(uint64_t choices, uint64_t shares);

const char *review_grade_name(Grade grade);

#endif

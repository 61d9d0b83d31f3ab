/* The work behind `review`: it judges each move of a game, and separates the player's skill from
 * the luck of the spawns. docs/analysis.md has the formulas. These words are used throughout:
 *
 * - A *turn* is one move, and the spawn (the random new tile) that follows it.
 * - A turn's *value* is what its best move is worth.
 * - Its *loss* is how much less the played move was shown to be worth.
 * - Its *share* is that loss as a part of what was at stake (see loss_share in rollout.h). The
 *   share decides the grade, and the mean share decides the accuracy.
 * - Its *luck* is the value after the spawn, less the mean over all the spawns that could have
 *   come. */
#ifndef ANALYSIS_REVIEW_H
#define ANALYSIS_REVIEW_H

#include "analysis/analyst.h"

/* The accuracy of a game in which no loss was shown. */
enum { REVIEW_PERFECT = 1000 };

typedef enum {
    GRADE_FORCED, /* no other move was legal */
    GRADE_BEST,   /* no other move was shown to be better */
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

    /* The verdict, which the review fills in. */
    CoreDirection best;
    Grade grade;
    int depth; /* of the search; 0 if none was needed */
    bool has_value, has_luck;
    uint64_t value, loss;
    int64_t luck;
} Turn;

/* The totals of a review. */
typedef struct {
    HintUnit unit; /* millipoints where the solver judged, and otherwise millimoves */
    int depth;     /* the least depth to which a turn with a choice was searched */
    uint64_t grades[GRADE_COUNT]; /* how many turns got each grade */
    uint64_t loss;
    int64_t luck;
    bool has_luck;
    uint64_t choices; /* the turns that were not forced, which count toward accuracy */
    uint64_t shares;  /* the sum of their shares, in parts per million (ppm) */
} Review;

/* Judges the `count` turns of a game with these rules, and adds them up in `review`. `depth` is
 * that of the search which picks the moves to examine. Fails only when stopped or out of memory. */
bool review_turns(Analyst *analyst, Turn *turns, size_t count, CoreRules rules, int depth,
                  Review *review, Fault *fault);

/* Judges the turns by the exact chance of making the question's goal. The question must be open
 * before the first turn. The review ends with the turn that wins or loses the question, and `count`
 * is lowered to match. Values are in ppm, so `review->unit` is not set. Fails as solver_solve
 * does. */
bool review_for_goal(Analyst *analyst, Turn *turns, size_t *count, Question question,
                     Review *review, Fault *fault);

/* Adds a judged turn to the totals. */
void review_add(Review *review, const Turn *turn);

/* Writes to `worst` the indexes of up to `most` turns that lost something, and returns how many it
 * wrote. The largest loss comes first, and of two equal losses the earlier. `worst` needs room for
 * most + 1 indexes. */
size_t review_rank(const Turn *turns, size_t count, size_t *worst, size_t most);

/* The accuracy, from 0 to REVIEW_PERFECT. It takes a review's choices and shares, or their sums
 * over several games. */
int review_accuracy(uint64_t choices, uint64_t shares);

const char *review_grade_name(Grade grade);

#endif

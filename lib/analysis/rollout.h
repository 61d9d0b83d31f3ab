/* Rollouts are the evidence on which `review` judges a move where the solver cannot. A *rollout* is
 * a game that the built-in player plays on from a given move. Many are played after the move in
 * question and after a *rival* move, and their lengths are compared.
 *
 * Lengths, values and losses are in millimoves, as a hint's values are (see search/hint.h). */
#ifndef ANALYSIS_ROLLOUT_H
#define ANALYSIS_ROLLOUT_H

#include "analysis/analyst.h"

/* The least share (see loss_share) that earns each grade, in parts per million. */
enum { INACCURACY_SHARE = 30000, MISTAKE_SHARE = 80000, BLUNDER_SHARE = 200000 };

/* The *stake* of a turn is the best move's value plus this constant. Without it, the last moves of
 * a game that is lost anyway would all look like blunders. */
enum { LEAST_STAKE = 20000 };

/* A loss's *share*: the part of the stake that it threw away, in parts per million, rounded up. */
static inline uint64_t loss_share(uint64_t loss, uint64_t value) {
    uint64_t stake = value + LEAST_STAKE;
    return (loss * 1000000 + stake - 1) / stake;
}

/* A move that was played, and a rival that the search suspects to be better. */
typedef struct {
    const CoreBoard *board;
    int four;
    CoreDirection played, rival;
} Suspicion;

typedef enum {
    ROLLOUT_CLEARED,   /* no loss was shown */
    ROLLOUT_PROVED,    /* the played move is worse than its rival */
    ROLLOUT_UNDECIDED, /* the games point to a mistake, but there were too few to prove it */
} RolloutOutcome;

typedef struct {
    RolloutOutcome outcome;
    uint32_t value, loss; /* if proved: the rival's value, and how much less the played move's is */
} Rollout;

/* Tests whether the played move is worse than its rival, and by how much. The seeds are fixed, so
 * the result depends only on the suspicion. Returns false when stopped or out of memory. */
bool rollout_compare(Analyst *analyst, int worker, Suspicion suspicion, Rollout *rollout);

/* Whether the game has reached 8192, which few players but the built-in one do. */
static inline bool rollout_is_late(const CoreBoard *board) {
    enum { TILE_8192 = 13 };
    return core_max_tile(board) >= TILE_8192;
}

/* The chance, in percent, that the spawn after this move ends the game. */
int rollout_risk(const CoreBoard *board, CoreDirection move, int four);

#endif

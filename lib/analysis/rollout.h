/* Rollouts: the evidence on which `review` judges a move that no solver can. The built-in player
 * plays games after the move and after its rival, and their lengths are compared. */
#ifndef ANALYSIS_ROLLOUT_H
#define ANALYSIS_ROLLOUT_H

#include "analysis/analyst.h"

/* The least loss of each grade, in ppm of what is at stake. */
enum { INACCURACY_SHARE = 30000, MISTAKE_SHARE = 80000, BLUNDER_SHARE = 200000 };

/* The stake is the best move's value and this much more, so that the last moves of a lost game
 * weigh little. */
enum { LEAST_STAKE = 20000 };

/* The part of the stake that a move lost, in ppm. */
static inline uint64_t loss_share(uint64_t loss, uint64_t value) {
    uint64_t stake = value + LEAST_STAKE;
    return (loss * 1000000 + stake - 1) / stake;
}

/* A move that was played, and one that the search suspects to be better. */
typedef struct {
    const CoreBoard *board;
    int four;
    CoreDirection played, rival;
} Suspicion;

typedef enum {
    ROLLOUT_CLEARED,
    ROLLOUT_PROVED,
    ROLLOUT_UNDECIDED, /* the games point to a mistake, but there were too few to prove it */
} RolloutOutcome;

typedef struct {
    RolloutOutcome outcome;
    uint32_t value, loss; /* if proved: the rival's value, and how much less the played move's is */
} Rollout;

/* The result depends on the suspicion alone. False when stopped or out of memory. */
bool rollout_compare(Analyst *analyst, int worker, Suspicion suspicion, Rollout *rollout);

/* Whether the game has come so far that few players but the built-in one get there. */
static inline bool rollout_is_late(const CoreBoard *board) {
    enum { TILE_8192 = 13 };
    return core_max_tile(board) >= TILE_8192;
}

/* The chance, in percent, that the spawn after this move ends the game. */
int rollout_risk(const CoreBoard *board, CoreDirection move, int four);

#endif

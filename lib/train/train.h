/* The trainer behind `make tune`, which is not part of the engine. docs/player.md explains the
 * method, and search/tuples.h explains heads, outlines and buckets.
 *
 * Training is divided into rounds, which train.c schedules. A round plays millions of moves in
 * episodes, which are short stretches of a game, and learns from each episode (learn.c). At the
 * end, the weights are pruned and written to a file (compress.c). */
#ifndef TRAIN_TRAIN_H
#define TRAIN_TRAIN_H

#include "search/network.h"

#include <stdio.h>

/* A weight as the trainer keeps it. Games are played with a rounded copy. The two sums set the
 * weight's own learning rate, and `total_error` also tells how much the weight is used. */
typedef struct {
    float value;
    float net_error, total_error; /* the sum of its errors, and of their absolute values */
} Weight;

/* The total_error that marks a pruned weight. Such a weight stays 0, and does not learn. */
#define PRUNED (-1.0F)

/* All weights lie in one array: first the heads, then their buckets' slots, then the outlines. */
enum {
    FIRST_SLOT = HEADS,
    FIRST_OUTLINE = FIRST_SLOT + NETWORK_OWN_BUCKETS * BUCKET_SIZE,
    WEIGHTS = FIRST_OUTLINE + OUTLINES * BUCKET_SIZE,
};

typedef struct {
    Packed board;
    uint32_t tile_sum;
} TrainingPosition;

/* Positions from earlier episodes are kept in pools, so that later episodes can start from them.
 * There is one pool for each step of 128 in the sum of the tiles. */
enum { POOL_SUM = 1 << FIRST_LARGE, POOLS = 65536 / POOL_SUM, POOL_SIZE = 32 };

/* The whole state of training. It holds no pointer, so a checkpoint is a copy of its bytes. */
typedef struct {
    Weight weights[WEIGHTS];
    struct {
        int16_t rounded;
        uint16_t bucket; /* 0 if it has none; bucket 0 is all zero */
    } heads[HEADS];
    int16_t rounded[WEIGHTS - HEADS]; /* the rounded copies of the weights from FIRST_SLOT on */
    float ceilings[NETWORK_STAGES];   /* as shares of the most that a game can be worth */
    PackedRules rules;
    Ranks ranks;
    Chances chances;
    struct {
        TrainingPosition positions[POOL_SIZE];
        uint32_t count;
    } pools[POOLS];
    TrainingPosition whole_game; /* where the game that is played from start to end has got to */
    uint64_t draws;              /* how many random numbers have been used */
    int round;                   /* how many rounds are finished */
} Trainer;

static inline int16_t *rounded_weight(Trainer *trainer, uint32_t index) {
    return index < HEADS ? &trainer->heads[index].rounded : &trainer->rounded[index - FIRST_SLOT];
}

/* What a network practises. Boards smaller than 4x4 play only whole games, so for them only
 * `surest` matters. */
typedef struct {
    float whole_games; /* the share of episodes that continue a whole game */
    float formations;  /* the share of the other episodes that start from a formation */
    float adopted;     /* the share of those formation episodes that add to the pools */
    float surest;      /* the highest chance that does not count as overconfidence */
    bool searches;     /* moves are chosen by a search of depth 1, which is six times as slow */

    bool for_blocks; /* every formation is a block; the next two fields apply only then */
    float snakes;    /* the share of blocks that are made the snake, whatever order was drawn */
    float unbroken;  /* the chance that a block has each tile, going down from 16384 */
} Curriculum;

/* How one round learns. */
typedef struct {
    const Curriculum *curriculum;
    int four; /* the percent of spawns that are 4s */
    float learning_rate;
    bool coherence; /* temporal coherence: a weight slows down as its errors start to cancel */
} RoundSettings;

/* What a round reports about its progress. */
typedef struct {
    uint64_t games, tile_sums;     /* whole games that ended, and the total of their last tiles */
    uint64_t formations, survived; /* episodes from a formation, and how many were not lost */
} RoundStats;

/* ---- learn.c ---- */

/* Makes zeroed memory into a trainer that knows nothing. */
void trainer_prepare(Trainer *trainer, int rows, int columns, bool for_blocks);

/* Plays episodes, and learns from each, until at least `moves` moves have been played. */
RoundStats learn(Trainer *trainer, RoundSettings settings, uint64_t moves);

/* Returns the sum of a board's rounded weights, which tests compare with the engine's. */
int trainer_log_odds(const Trainer *trainer, Packed board);

/* Gives the buckets to the heads that have met the most error. Returns false when out of memory. */
bool assign_buckets(Trainer *trainer);

/* Multiplies every weight's sums of errors by `kept`, and lets pruned weights learn again. */
void forget_errors(Trainer *trainer, float kept);

/* ---- compress.c ---- */

/* Prunes the weights that matter least, so that the rest would fit in a file of `bytes`. */
void prune(Trainer *trainer, size_t bytes);

/* Writes the network's file in at most `bytes`, leaving out the weights that matter least. */
void write_weights(const Trainer *trainer, size_t bytes, FILE *out);

#endif

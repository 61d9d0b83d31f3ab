/* The trainer behind `make tune`. It is no part of the engine; docs/player.md has the method. */
#ifndef SEARCH_TRAIN_H
#define SEARCH_TRAIN_H

#include "search/network.h"

#include <stdio.h>

/* A weight as the trainer keeps it. Games are played with a rounded copy. */
typedef struct {
    float value;
    float net_error, total_error; /* the sum of the errors that it met, and of their sizes */
} Weight;

/* The total_error of a weight that was pruned, and stays 0. */
#define PRUNED (-1.0F)

/* All weights lie in one array: those of the heads, of their blocks, and of the outlines. */
enum {
    FIRST_SLOT = HEADS,
    FIRST_OUTLINE = FIRST_SLOT + NETWORK_OWN_BLOCKS * BLOCK_SIZE,
    WEIGHTS = FIRST_OUTLINE + OUTLINES * BLOCK_SIZE,
};

typedef struct {
    Packed board;
    uint32_t tile_sum;
} Situation;

/* There is a pool of recent situations for each 128 of tile sum. */
enum { POOL_SUM = 1 << FIRST_LARGE, POOLS = 65536 / POOL_SUM, POOL_SIZE = 32 };

/* It holds no pointer, so a checkpoint is a copy of its bytes. */
typedef struct {
    Weight weights[WEIGHTS];
    struct {
        int16_t rounded;
        uint16_t block; /* block 0 is all zero */
    } heads[HEADS];
    int16_t rounded[WEIGHTS - HEADS]; /* from FIRST_SLOT on */
    float ceilings[NETWORK_STAGES];   /* as shares of the most that a game can be worth */
    PackedRules rules;
    Ranks ranks;
    Chances chances;
    struct {
        Situation situations[POOL_SIZE];
        uint32_t count;
    } pools[POOLS];
    Situation whole_game;
    uint64_t draws;
    int round;
} Trainer;

static inline int16_t *rounded_weight(Trainer *trainer, uint32_t index) {
    return index < HEADS ? &trainer->heads[index].rounded : &trainer->rounded[index - FIRST_SLOT];
}

/* What a network practises. */
typedef struct {
    float whole_games; /* the share of episodes that go on with a whole game */
    float formations;  /* the share of the others that start from a formation, not a pool */
    float adopted;     /* the share of those that feed the pools */
    float surest;      /* the highest chance that does not count as overconfidence */
    bool searches;     /* it chooses its moves by a search of depth 1, which is six times as slow */

    bool for_blocks; /* every formation is a block, and the next two apply */
    float snakes;    /* the share of blocks that are the snake, before the orders are drawn */
    float unbroken;  /* the chance that a block has each tile, going down from 16384 */
} Course;

/* How one round learns. */
typedef struct {
    const Course *course;
    int four;       /* the percent of spawns that are 4s */
    float step;     /* the learning rate */
    bool coherence; /* whether each weight slows down as its errors start to cancel */
} Lesson;

/* The games of a round that were played whole, and its episodes that began in a formation. */
typedef struct {
    uint64_t games, tile_sums;
    uint64_t formations, survived;
} Progress;

/* ---- learn.c ---- */

/* Makes zeroed memory into a trainer that knows nothing. */
void trainer_prepare(Trainer *trainer, int rows, int columns, bool for_blocks);

Progress learn(Trainer *trainer, Lesson lesson, uint64_t moves);

int trainer_log_odds(const Trainer *trainer, Packed board);

/* Gives the blocks to the heads that met the most error. False when out of memory. */
bool assign_blocks(Trainer *trainer);

/* Scales down what every weight remembers of its errors, and lets pruned ones learn again. */
void forget_errors(Trainer *trainer, float kept);

/* ---- compress.c ---- */

/* Prunes the weights that matter least, until the rest fit in so many bytes. */
void prune(Trainer *trainer, size_t bytes);

/* Writes the network in at most so many bytes. */
void write_weights(const Trainer *trainer, size_t bytes, FILE *out);

#endif

/* The trainer behind `make tune`. It is no part of the engine; ../README.md has the method. */
#ifndef SEARCH_TRAIN_H
#define SEARCH_TRAIN_H

#include "search/network.h"

#include <stdio.h>

/* A weight as the trainer keeps it. The network plays with a rounded copy. */
typedef struct {
    float value;
    float net_error, total_error; /* the sum of the errors that it met, and of their sizes */
} Weight;

/* The total_error of a weight that was pruned, and stays 0. */
#define PRUNED (-1.0F)

typedef struct {
    Packed board;
    uint32_t tile_sum;
} Position;

/* There is a pool of recent positions for each 128 of tile sum. */
enum { POOL_SUM = 1 << NETWORK_FIRST_LARGE, POOLS = 65536 / POOL_SUM, POOL_SIZE = 32 };

/* It holds no pointer, so a checkpoint is a copy of its bytes. */
typedef struct {
    Network network;
    Weight heads[NETWORK_HEADS], slots[NETWORK_SLOTS];
    float ceilings[NETWORK_STAGES];
    struct {
        Position positions[POOL_SIZE];
        uint32_t count;
    } pools[POOLS];
    Position whole_game;
    uint64_t draws;
    int round;
} Trainer;

/* How one round learns. */
typedef struct {
    float step;      /* the learning rate */
    bool coherence;  /* whether each weight slows down as its errors start to cancel */
    bool from_pools; /* whether most play starts from the pools, and not in whole games */
} Lesson;

/* The games that were played whole in a round. */
typedef struct {
    uint64_t games, tile_sums;
} Progress;

/* learn.c */
Progress learn(Trainer *trainer, Lesson lesson, uint64_t moves);

/* Gives the blocks to the heads that met the most error. False when out of memory. */
bool assign_blocks(Trainer *trainer);

/* Scales down what every weight remembers of its errors. */
void forget_errors(Trainer *trainer, float kept);

/* compress.c: prunes the weights that matter least, until the rest fit in so many bytes. */
void prune(Trainer *trainer, size_t bytes);

/* Writes the network as the numbers of a C array of at most so many bytes. */
void write_weights(const Trainer *trainer, size_t bytes, FILE *out);

#endif

/* The games that the tuner learns from: 4x4, with one 4 in ten. */
#ifndef TUNE_TRAINER_H
#define TUNE_TRAINER_H

#include "search/packed.h"

enum { TRAINER_LONGEST_GAME = 1 << 16 };

typedef struct {
    PackedSlides slides;
    uint64_t draws;
} Trainer;

/* All of the tuning takes its numbers from this one stream, and plays no seed's game. */
static inline int trainer_below(Trainer *trainer, int bound) {
    uint64_t draw = core_draw(UINT64_C(0x74756E696E672121), ++trainer->draws);
    return (int)((draw >> 32) * (uint64_t)bound >> 32);
}

/* The board has at least one tile and one empty cell. */
static inline Packed trainer_spawn(Trainer *trainer, Packed board) {
    Packed empty = packed_empty_cells(board);
    for (int skip = trainer_below(trainer, packed_count(empty)); skip > 0; skip--)
        empty &= empty - 1;
    return board | (empty & -empty) << (trainer_below(trainer, 10) == 0);
}

/* Play with no search seldom gets far, so a game starts at a random stage: with the large tiles
 * of a random sum, winding from a corner. */
static inline Packed trainer_new_game(Trainer *trainer) {
    enum { LAST_STAGE = 36864, LEAST_TILE = 9 };
    static const int winding[] = {0, 1, 2, 3, 7, 6, 5};
    int sum = trainer_below(trainer, LAST_STAGE), placed = 0;
    Packed board = (Packed)1 << 60;
    for (int tile = PACKED_MAX_TILE; tile >= LEAST_TILE; tile--)
        if (sum >> tile & 1) board |= (Packed)tile << 4 * winding[placed++];
    return trainer_spawn(trainer, board);
}

/* A learning rate's share of its first value: it falls to a fiftieth. */
static inline float trainer_cooling(long moves, long all_moves) {
    float left = 1 - (float)moves / (float)all_moves;
    return 0.02F + 0.98F * left * left;
}

static inline int index_of_greatest(const float *values, int count) {
    int greatest = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > values[greatest]) greatest = i;
    return greatest;
}

#endif

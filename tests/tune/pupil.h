/* Fits the engine's weights to the teacher's choices, over games that the teacher plays.
 *
 * A search only ever compares boards that are a few moves apart. So the weights are spent on the
 * odds of choosing among such boards (a softmax, by cross-entropy), not on their values. */
#ifndef TUNE_PUPIL_H
#define TUNE_PUPIL_H

#include "model.h"
#include "trainer.h"

enum { PUPIL_MOVES = 15000000, PUPIL_CHOICES = 2 * CORE_DIRECTIONS };

static const float PUPIL_RATE = 0.00025F, PUPIL_TEMPERATURE = 0.005F;

/* Turns values into the odds of being chosen. (1 + x/64)^64 stands in for e^x. */
static inline void soften(float *values, int count) {
    float greatest = values[index_of_greatest(values, count)], sum = 0;
    for (int i = 0; i < count; i++) {
        float odds = 1 + (values[i] - greatest) / (64 * PUPIL_TEMPERATURE);
        if (odds < 0.75F) odds = 0;
        for (int squaring = 0; squaring < 6; squaring++)
            odds *= odds;
        values[i] = odds;
        sum += odds;
    }
    for (int i = 0; i < count; i++)
        values[i] /= sum;
}

/* `taught` holds the teacher's value of each board. */
static inline void pupil_learn(Model *pupil, const Packed *boards, float *taught, int count,
                               float rate) {
    float own[PUPIL_CHOICES] = {0};
    for (int i = 0; i < count; i++)
        own[i] = model_value(pupil, boards[i]);
    soften(own, count);
    soften(taught, count);
    for (int i = 0; i < count; i++)
        if (taught[i] != own[i]) model_nudge(pupil, boards[i], rate * (taught[i] - own[i]));
}

/* Each lesson has the moves of the game's board, and those of a rival: the board that a random
 * move and another spawn would have left a turn ago. Returns the number of moves. */
static inline int pupil_watch(Model *pupil, const Model *teacher, Trainer *trainer, float rate) {
    Packed board = trainer_new_game(trainer), rival = board, after[PUPIL_CHOICES];
    int moves = 0;
    for (; moves < TRAINER_LONGEST_GAME; moves++) {
        int legal = packed_moves(&trainer->slides, board, after);
        if (legal == 0) break;
        int count = legal + packed_moves(&trainer->slides, rival, &after[legal]);
        float values[PUPIL_CHOICES] = {0};
        for (int i = 0; i < count; i++)
            values[i] = model_value(teacher, after[i]);
        board = trainer_spawn(trainer, after[index_of_greatest(values, legal)]);
        rival = trainer_spawn(trainer, after[trainer_below(trainer, legal)]);
        pupil_learn(pupil, after, values, count, rate);
    }
    return moves;
}

static inline void pupil_train(Model *pupil, const Model *teacher, Trainer *trainer) {
    model_start(pupil, false);
    for (long done = 0; done < PUPIL_MOVES;)
        done +=
            pupil_watch(pupil, teacher, trainer, PUPIL_RATE * trainer_cooling(done, PUPIL_MOVES));
}

#endif

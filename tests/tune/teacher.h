/* A model too large to ship, which learns from its own games by TD(lambda).
 *
 * It learns the life that a board has left: 0 when the game is over, and 1 if it would never end.
 * What follows from the sum of the tiles alone is learnt apart, since no move can change that. */
#ifndef TUNE_TEACHER_H
#define TUNE_TEACHER_H

#include "model.h"
#include "trainer.h"

enum {
    TEACHER_MOVES = 250000000,
    TEACHER_HORIZON = 3000, /* in moves; life further off counts for ever less */
    TEACHER_TERMS = 67,     /* the weights of one board */
    TEACHER_STAGE = 16,     /* sums this close are one stage */
    TEACHER_STAGES = (16 << PACKED_MAX_TILE) / TEACHER_STAGE + 1,
};

static const float TEACHER_RATE = 0.3F, TEACHER_STAGE_RATE = 0.2F, TEACHER_LAMBDA = 0.5F;

typedef struct {
    Model model;
    float stages[TEACHER_STAGES];
    Packed game[TRAINER_LONGEST_GAME]; /* the boards after each move */
} Teacher;

static inline int stage_of(Packed board) {
    int sum = 0;
    for (; board != 0; board >>= 4)
        sum += 1 << (board & 15) & ~1;
    return sum / TEACHER_STAGE;
}

/* Moves a board's life by a share of its distance from the target, and returns about the result. */
static inline float teacher_learn(Teacher *teacher, Packed board, float target, float rate) {
    float *stage = &teacher->stages[stage_of(board)];
    float life = *stage + model_value(&teacher->model, board);
    float change = rate * (target - life);
    model_nudge(&teacher->model, board, change / TEACHER_TERMS);
    *stage += TEACHER_STAGE_RATE * change;
    return life + change;
}

/* Returns the number of moves. */
static inline int teacher_play(Teacher *teacher, Trainer *trainer) {
    Packed board = trainer_new_game(trainer), after[CORE_DIRECTIONS];
    int moves = 0;
    for (; moves < TRAINER_LONGEST_GAME; moves++) {
        int count = packed_moves(&trainer->slides, board, after);
        if (count == 0) break;
        float values[CORE_DIRECTIONS];
        for (int i = 0; i < count; i++)
            values[i] = model_value(&teacher->model, after[i]);
        teacher->game[moves] = after[index_of_greatest(values, count)];
        board = trainer_spawn(trainer, teacher->game[moves]);
    }
    return moves;
}

static inline void teacher_train(Teacher *teacher, Trainer *trainer) {
    model_start(&teacher->model, true);
    for (long done = 0; done < TEACHER_MOVES;) {
        int moves = teacher_play(teacher, trainer);
        float rate = TEACHER_RATE * trainer_cooling(done, TEACHER_MOVES), target = 0;
        for (int move = moves - 1; move >= 0; move--) {
            float life = teacher_learn(teacher, teacher->game[move], target, rate);
            life += TEACHER_LAMBDA * (target - life);
            target = life + (1 - life) / TEACHER_HORIZON;
        }
        done += moves;
    }
}

#endif

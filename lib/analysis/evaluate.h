/* The work behind `evaluate`: a hint for each of many boards. The results are strings with a fixed
 * width for each board, which a client can turn into arrays quickly. */
#ifndef ANALYSIS_EVALUATE_H
#define ANALYSIS_EVALUATE_H

#include "analysis/analyst.h"

/* The hex digits of one move's value. */
enum { EVALUATE_VALUE_DIGITS = 6 };

typedef struct {
    Text moves;    /* a letter for each board, or `-` if it is lost */
    Text values;   /* for each board, the values of L, R, U and D */
    HintUnit unit; /* the unit of this size, or HINT_UNITLESS if any board lacks it */
    Text unitless; /* a digit for each board, 1 if it lacks that unit; empty if none does */
    void *memory;  /* holds the three texts; the caller frees it after a success */
} Evaluation;

/* Gives a hint for each board in `digits`, which holds one or more whole boards, with a base-36
 * exponent for each cell. Fails if that would take too long, when stopped, or when out of
 * memory. */
bool evaluate_boards(Analyst *analyst, Text digits, CoreRules rules, int depth,
                     Evaluation *evaluation, Fault *fault);

/* Board number `index` of those in `digits`. */
CoreBoard evaluate_board_at(Text digits, CoreRules rules, size_t index);

#endif

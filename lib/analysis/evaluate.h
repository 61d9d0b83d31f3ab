/* Hints for many boards, as text that arrays are quick to read. */
#ifndef ANALYSIS_EVALUATE_H
#define ANALYSIS_EVALUATE_H

#include "analysis/analyst.h"

enum { EVALUATE_VALUE_DIGITS = 6 };

typedef struct {
    Text moves;    /* a letter for each board, or `-` if it is lost */
    Text values;   /* six hex digits for each of its four moves */
    HintUnit unit; /* none, unless every board has it */
    Text
        unitless; /* 1 for each board that lacks the unit of its size, else 0; empty if none does */
    void *memory; /* for the caller to free, after a success */
} Evaluation;

/* `digits` holds whole boards, with a base-36 exponent for each cell. Fails for too much work, when
 * stopped, or when out of memory. */
bool evaluate_boards(Analyst *analyst, Text digits, CoreRules rules, int depth,
                     Evaluation *evaluation, Fault *fault);

/* One of the boards in the digits. */
CoreBoard evaluate_board_at(Text digits, CoreRules rules, size_t index);

#endif

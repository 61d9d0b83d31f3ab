/* Hints for tests and benchmarks, which have no use for a lack of memory. */
#ifndef TESTS_HINTS_H
#define TESTS_HINTS_H

#include "search/hint.h"

#include <stdlib.h>

static inline Hint hint_for(Hinter *hinter, const CoreBoard *board, HintRequest request) {
    Hint hint;
    if (!hinter || !hint_search(hinter, board, request, &hint)) abort();
    return hint;
}

static inline Hint hint_of(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    return hint_for(hinter, board, (HintRequest){.four = four, .depth = depth});
}

#endif

#include "base/suggest.h"

#include <stdio.h>

enum { LONGEST = 24 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* The fewest insertions, deletions, changes and swaps of neighbours that make one the other. */
static size_t edit_distance(Text typed, Text name) {
    size_t cost[LONGEST + 1][LONGEST + 1];
    const char *a = typed.bytes, *b = name.bytes;
    for (size_t i = 0; i <= typed.size; i++)
        for (size_t j = 0; j <= name.size; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (text_lower(a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && text_lower(a[i - 1]) == b[j - 2] &&
                text_lower(a[i - 2]) == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[typed.size][name.size];
}

void suggest_consider(Suggestion *suggestion, const char *name) {
    Text typed = suggestion->typed, known = text_of(name);
    if (typed.size > LONGEST || known.size > LONGEST) return;
    size_t distance = edit_distance(typed, known);
    bool shortened = typed.size > 1 && distance + typed.size == known.size;
    bool near = shortened || distance <= (typed.size < 4 ? 1 : 2);
    if (!near || (suggestion->phrase[0] && distance >= suggestion->distance)) return;
    suggestion->distance = distance;
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean '%s'?", name);
}

/* Counts a program's spawns, and finds what speaks against the two rules of chance: a fixed share
 * are 4s, and every empty cell is equally likely.
 *
 * Both must hold whatever went before. So each spawn is counted for many kinds of cell, such as
 * "one that the move emptied", in many cases, such as "after a move left" or "for a 4". */
#ifndef AUDIT_SPAWNS_H
#define AUDIT_SPAWNS_H

#include "audit/significance.h"
#include "core.h"

/* A count over all spawns or openings is plain. The counts for one case are many more, so they need
 * more evidence. Together they condemn a right program less than once in a million runs. */
enum { SPAWNS_MOST_KINDS = 2 * CORE_MAX_CELLS + 32, SPAWNS_MOST_CASES = 40 };
enum { SPAWNS_PLAIN_COUNTS = SPAWNS_MOST_KINDS + CORE_MAX_CELLS + 6 };
enum { SPAWNS_PLAIN_PROOF = 23, SPAWNS_CASE_PROOF = 26 };

typedef struct Spawns Spawns;

/* `four` is the percent that should be 4s. free() frees the result. */
Spawns *spawns_create(int four);

/* Every game must have the same size. */
void spawns_start_game(Spawns *spawns, const CoreBoard *board);

/* The board holds two tiles, each a 2 or a 4. */
void spawns_count_opening(Spawns *spawns, const CoreBoard *board);

void spawns_count_null_move(Spawns *spawns);

/* A spawn that is not `fresh` is not counted, and only tells what went before the next. */
void spawns_count(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                  const CoreSlide *slide, CoreSpawn spawn, bool fresh);

/* What was found about one rule of chance. */
typedef struct {
    uint64_t spawns; /* that could have shown it broken */
    double evidence; /* 0 if no count proves it broken; the rest is about the one that does */
    Frequency frequency;
    char subject[160];
    bool in_opening;
    bool blames_draw; /* it shows that random numbers are used twice, which would skew the 4s too */
} Suspect;

Suspect spawns_judge_fours(const Spawns *spawns);
Suspect spawns_judge_cells(const Spawns *spawns);

#endif

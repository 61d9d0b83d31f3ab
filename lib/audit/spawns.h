/* Counts a program's spawns, and looks for a bias against the two rules of chance: a fixed share of
 * the spawns are 4s, and every empty cell is equally likely.
 *
 * Totals alone would miss many faults, because both rules must hold whatever happened before. So
 * the spawns are counted in a table. Its rows are kinds of cell, such as "a corner" or "a cell that
 * the move emptied". Its columns are conditions, such as "after a move left" or "for a 4". The 4s
 * are counted under the conditions too, and openings are counted apart. Every count is then tested
 * by significance.h. */
#ifndef AUDIT_SPAWNS_H
#define AUDIT_SPAWNS_H

#include "audit/significance.h"
#include "core.h"

/* Thousands of counts are tested, so the thresholds have a Bonferroni correction for multiple
 * comparisons. An overall count covers all spawns or all openings. A conditional count covers one
 * condition; there are many more of those, so they get a higher threshold. Together, the tests fail
 * a correct program less than once in a million runs. tests/unit/significance_test.c checks that
 * sum. */
enum { SPAWNS_MOST_KINDS = 2 * CORE_MAX_CELLS + 32, SPAWNS_MOST_CONDITIONS = 40 };
enum { SPAWNS_OVERALL_COUNTS = SPAWNS_MOST_KINDS + CORE_MAX_CELLS + 6 };
enum { SPAWNS_OVERALL_THRESHOLD = 23, SPAWNS_CONDITIONAL_THRESHOLD = 26 };

typedef struct Spawns Spawns;

/* `four` is the percentage of spawns that should be 4s. Release the result with free(). */
Spawns *spawns_create(int four);

/* Call this at the start of each game. Every game must have the same size of board. */
void spawns_start_game(Spawns *spawns, const CoreBoard *board);

/* Counts an opening. The board must hold two tiles, each a 2 or a 4. */
void spawns_count_opening(Spawns *spawns, const CoreBoard *board);

/* Notes a move that changed nothing, which is a condition for the next spawn. */
void spawns_count_null_move(Spawns *spawns);

/* Counts the spawn that followed a move from the board `before`. If `fresh` is false, the spawn
 * repeats an earlier game's (see repeats.h). It is then not counted, and only sets the conditions
 * for the next spawn. */
void spawns_count(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                  const CoreSlide *slide, CoreSpawn spawn, bool fresh);

/* The strongest bias that was found against one rule of chance. */
typedef struct {
    uint64_t spawns;     /* how many spawns tested the rule */
    double evidence;     /* 0 if no count is significant, and the fields below are then unset */
    Frequency frequency; /* the count that shows the bias */
    char subject[160];   /* what was counted, in words */
    bool in_opening;     /* the count is one of openings */
    bool suggests_reuse; /* random numbers seem to be reused, which would bias the 4s too */
} SpawnBias;

/* These test the share of 4s, and the choice of cells. */
SpawnBias spawns_test_fours(const Spawns *spawns);
SpawnBias spawns_test_cells(const Spawns *spawns);

#endif

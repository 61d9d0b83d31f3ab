/* Counts a program's spawns, and tests them against the rules of chance: the share of 4s, and that
 * every empty cell is equally likely. */
#ifndef REPLAY_ODDS_H
#define REPLAY_ODDS_H

#include "core.h"

/* How often something happened, and how often it should have: the sum of its chances. */
typedef struct {
    uint64_t trials, seen;
    double expected;
} Frequency;

/* How strongly the count speaks against those chances. A right program takes any one count past
 * ODDS_PROOF less than once in 250 million runs, and there are at most 135 counts. */
double odds_evidence(Frequency frequency);

#define ODDS_PROOF 22.0

/* Kinds of empty cell that faulty ways of choosing favour: a range that is one too short, a search
 * onward from a random cell, or a random row and then a cell in it. */
typedef enum {
    CELL_FIRST,
    CELL_LAST,
    CELL_AFTER_A_TILE,
    CELL_ALONE_IN_ROW,
    CELL_ALONE_IN_COLUMN,
    CELL_KINDS
} CellKind;

/* To start, set `rules` and zero the rest. */
typedef struct {
    CoreRules rules;
    Frequency fours, cells[CORE_MAX_CELLS], kinds[CELL_KINDS];
    Frequency opening_fours, opening_cells[CORE_MAX_CELLS];
} Odds;

void odds_count_opening(Odds *odds, const CoreBoard *board);

/* `slid` is the board before the spawn. */
void odds_count_spawn(Odds *odds, const CoreBoard *slid, CoreSpawn spawn);

/* The count that speaks most strongly against a rule of chance. */
typedef struct {
    Frequency frequency;
    double evidence;
    char subject[64];
} Suspect;

Suspect odds_judge_fours(const Odds *odds);
Suspect odds_judge_cells(const Odds *odds);

#endif

/* The audit checks another 2048 by playing whole games against it. The program spawns its own
 * tiles, so it only has to start a game, make a move and print its board.
 * docs/checking-your-game.md is the manual.
 *
 * The judge (judge/judge.h) checks each reply. Two rules cannot be checked one reply at a time: the
 * share of spawns that are 4s, and that every empty cell is equally likely. These rules of chance
 * are tested by statistics.
 *
 *   audit.c         plays the games, and writes the report
 *   repeats.h       detects games that reuse random numbers, so that no spawn counts twice
 *   spawns.h        counts the spawns in many ways, and looks for a bias
 *   significance.h  tests whether one count is too far from its expected value */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "judge/judge.h"

typedef struct {
    JudgeOptions judging;
    uint64_t games, seed; /* the seed decides the audit's moves, and the seeds that it sends */
    const char *command;  /* a shell command that starts the program */
    Nanoseconds timeout;  /* for each reply */
} AuditOptions;

/* Plays the games, and prints the report or an error. Returns EXIT_FAILED if a rule is broken or
 * the program fails. Call signals_catch first. */
ExitStatus audit_run(const AuditOptions *options);

#endif

/* Audits a 2048 that spawns its own tiles, by playing whole games against it. The judge rules on
 * each reply. What chance decides is counted by spawns.h, and judged by chance.h.
 * docs/checking-your-game.md is the manual. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "judge/judge.h"

typedef struct {
    JudgeOptions judging;
    uint64_t games, seed;
    const char *command; /* for a shell */
    Nanoseconds timeout; /* for each reply */
} AuditOptions;

/* Plays the games, and prints the report or an error. Call signals_catch first. */
ExitStatus audit_run(const AuditOptions *options);

#endif

/* Audits a 2048 that spawns its own tiles, by playing whole games against it. referee.h judges each
 * reply, spawns.h what chance decides, and verdicts.c sums up. docs/checking-your-game.md is the
 * manual. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "core.h"
#include "replay/other_engine.h"

typedef struct {
    CoreRules rules; /* with a goal of 0 if no tile wins */
    uint64_t games, seed;
    const char *command; /* for a shell */
    Nanoseconds timeout; /* for each reply */
    bool colour;
} AuditOptions;

/* Plays the games, and prints the report or an error. Call signals_catch first. */
ExitStatus audit_run(const AuditOptions *options);

#endif

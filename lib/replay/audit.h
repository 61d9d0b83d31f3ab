/* Referees a 2048 that spawns its own tiles, by playing whole games against it.
 *
 * Each reply is judged against the program's own previous board, so one mistake is counted once
 * and the game goes on. What chance decides, which is the new tile and its cell, is tallied and
 * judged at the end. replays/README.md lists the rules. */
#ifndef REPLAY_AUDIT_H
#define REPLAY_AUDIT_H

#include "base/fault.h"
#include "core.h"
#include "replay/other_engine.h"

typedef struct {
    CoreRules rules; /* with a goal of 0 if no tile wins */
    uint64_t games, seed;
    const char *command; /* for a shell */
    Nanoseconds timeout; /* for each reply */
    bool colour;
} AuditOptions;

/* Adds lines for a person to `report`. With EXIT_TROUBLE nothing was judged, and `fault` says why.
 */
ExitStatus audit_run(const AuditOptions *options, Buffer *report, Fault *fault);

#endif

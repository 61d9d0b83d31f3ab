/* Runs one replay: sends each command to an engine, compares the reply, and explains or rewrites
 * what differs. It takes bytes and returns bytes, so it opens no file and prints nothing.
 * Like all the tools, it exits when memory runs out. */
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "base/io.h"
#include "commands/interpreter.h"
#include "judge/judge.h"

/* Zeroed, these check against our own engine. */
typedef struct {
    Settings settings;   /* except `scores`: each replay gets an empty leaderboard */
    const char *engine;  /* a shell command for another engine, or NULL; see signals_catch */
    Nanoseconds timeout; /* for each of its replies */
    bool update;
    bool exact; /* give no leeway to values that may change between releases */
    bool all;   /* explain every difference */
    bool colour;
    Judge *judge; /* needed with `engine`, for the differences that a rule explains */
} ReplayOptions;

typedef struct {
    ExitStatus status;
    Buffer report;  /* lines for a person, safe for a terminal */
    Buffer updated; /* if it has a size, the file's new bytes */

    /* With EXIT_TROUBLE, these say where and why, and the buffers are empty. */
    uint64_t line; /* 0 for the whole file */
    Fault trouble;
} ReplayResult;

/* `name` is for the report. */
ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options);

void replay_free(ReplayResult *result);

#endif

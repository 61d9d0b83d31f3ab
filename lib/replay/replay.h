/* Runs one replay file, for `verify`. A replay file, or golden file, lists commands with the
 * replies that they should get. Each command is sent to our engine or to another program, and a
 * reply that differs is explained. With `update`, the file's text is corrected instead.
 * docs/golden-files.md is the manual.
 *
 * This module takes bytes and returns bytes, so the caller reads the file, saves it and prints the
 * report. Like all the tools, it exits when memory runs out.
 *
 *   file.h     parses the format
 *   compare.h  decides whether a reply matches
 *   record.h   writes a reply in a form that will match on later runs
 *   update.h   edits such a reply into the file's text */
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "base/io.h"
#include "commands/interpreter.h"
#include "judge/judge.h"

/* Zeroed options check the file against our own engine. */
typedef struct {
    Settings settings;   /* `scores` is ignored: each replay gets an empty leaderboard */
    const char *engine;  /* a shell command for another program, or NULL */
    Nanoseconds timeout; /* for each reply of that program */
    bool update;         /* rewrite the replies that differ */
    bool exact;          /* also compare the values that may change between releases */
    bool all;            /* explain every difference, and not only the first in each game */
    bool colour;
    Judge *judge; /* needed with `engine`; it collects the breaches of the rules of 2048 */
} ReplayOptions;

typedef struct {
    ExitStatus status;
    Buffer report;  /* lines for a person, safe for a terminal */
    Buffer updated; /* the file's new bytes; empty if the file should stay as it is */

    /* With EXIT_TROUBLE, these say where and why the run gave up, and both buffers are empty. */
    uint64_t line; /* 0 for the whole file */
    Fault trouble;
} ReplayResult;

/* Runs the replay in `bytes`. `name` stands for the file in the report. If `options->engine` is
 * set, call signals_catch first. Free the result with replay_free. */
ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options);

void replay_free(ReplayResult *result);

#endif

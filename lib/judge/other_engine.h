/* Talks to someone else's program over pipes. It gets the reply to a command or, if none comes,
 * finds out why: a crash, a hang, a slow reply, a missing flush or endless output. */
#ifndef JUDGE_OTHER_ENGINE_H
#define JUDGE_OTHER_ENGINE_H

#include "base/io.h"
#include "base/subprocess.h"

enum { OTHER_TIMEOUT_MS = 5000, OTHER_MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000 };

typedef struct {
    Subprocess child;
    const char *command;
    Nanoseconds timeout;
    size_t lines; /* before the closing line, in the reply in hand */
    bool has_replied;
    bool left; /* it then exited with status 0, as a game may at its end */
    char why[160];
} OtherEngine;

/* Runs a shell command. False, with errno, if not even the shell starts. */
bool other_start(OtherEngine *other, const char *command, Nanoseconds timeout);

/* The same, for a program that has left. */
static inline bool other_restart(OtherEngine *other) {
    return other_start(other, other->command, other->timeout);
}

/* Puts the reply's lines in `reply`. Any status but EXIT_FINE sets `why` and ends the
 * conversation: EXIT_FAILED is the program's fault, and EXIT_TROUBLE means that it never ran. */
ExitStatus other_ask(OtherEngine *other, Text command, Buffer *reply);

/* Leaves none of its processes running. */
void other_stop(OtherEngine *other);

#endif

/* Runs someone else's 2048 as a child process, and talks to it over pipes. It sends a command and
 * reads the reply. If no reply comes, it finds out why: a crash, a hang, a slow reply, a missing
 * flush or endless output. */
#ifndef JUDGE_OTHER_ENGINE_H
#define JUDGE_OTHER_ENGINE_H

#include "base/io.h"
#include "base/subprocess.h"

enum { OTHER_TIMEOUT_MS = 5000, OTHER_MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000 };

typedef struct {
    Subprocess child;
    const char *command;
    Nanoseconds timeout; /* for each reply */
    size_t lines;        /* how many lines of the latest reply came before its closing line */
    bool has_replied;    /* at least once since it was started */
    bool has_exited;     /* it replied and later exited with status 0, as a game may at its end */
    char why[160];       /* the reason why no reply came, for the user */
} OtherEngine;

/* Starts the program with a shell command. Returns false, and sets errno, if the shell itself
 * cannot be started. */
bool other_start(OtherEngine *other, const char *command, Nanoseconds timeout);

/* Starts the same command again, after the program has exited. */
static inline bool other_restart(OtherEngine *other) {
    return other_start(other, other->command, other->timeout);
}

/* Sends one command, and puts the lines of its reply in `reply`. Returns EXIT_FINE if a whole reply
 * came, EXIT_FAILED if the program failed to give one, and EXIT_TROUBLE if the program never ran.
 * After either failure the program has been stopped, and `why` has the reason. */
ExitStatus other_ask(OtherEngine *other, Text command, Buffer *reply);

/* Stops the program, and every process that it started. */
void other_stop(OtherEngine *other);

#endif

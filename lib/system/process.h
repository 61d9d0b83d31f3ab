/* The part of system.h that only the tools need: running other programs, and stopping with them. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include "system/system.h"

/* ---- Requests to stop: Ctrl-C, SIGTERM and SIGHUP ---- */

/* Call once, before any process is started. From then on such a request is only noted, and a
 * write to a closed pipe is an error instead of the program's end. */
bool signals_catch(void);

bool signals_caught(void);

/* If a request was caught, ends the program by it, so that a calling shell stops too. */
void signals_pass_on(void);

/* ---- Other programs. base/subprocess.h adds lines and time limits to these. ---- */

typedef struct {
    File input, output; /* our ends of its standard input and output */
    File errors;        /* of its standard error, if that was asked for; the caller closes it */
    File unread;        /* its own end of `input`, kept to see what it has left there */
    intptr_t id, guard; /* the guard kills it if we die first */
    bool in_shell;      /* Windows starts a plain command without one */
} Process;

typedef struct {
    int code;        /* its exit status, or as in a shell 128 plus the signal that killed it */
    bool terminated; /* by a request to stop, or a kill, as far as its status shows */
    bool unstarted;  /* the status says that the command could not be found, loaded or run */
    char how[96];    /* in words, such as "exited with status 3" */
} ProcessEnd;

/* Runs a command in the system's shell. Unless `pipe_errors`, it shares our standard error. */
bool process_start(Process *process, const char *command, bool pipe_errors);

/* Writes what fits without waiting, and returns how much that was, perhaps 0. */
ptrdiff_t process_write(Process *process, const char *bytes, size_t size);

/* Waits at most that long until one of its pipes can be read, or written, or has closed. */
bool pipe_wait(File pipe, bool to_write, Nanoseconds time);

/* How many of the bytes written are known not to have been read. Windows tells only once the
 * program has ended, and waits that long for it. */
size_t process_unread_input(const Process *process, Nanoseconds time);

void process_close_input(Process *process);

/* Does not wait. */
bool process_has_ended(const Process *process, ProcessEnd *end);

/* Kills it and whatever it started, and closes `input` and `output`. */
void process_kill(Process *process);

/* A program can start others that process_kill does not reach, as `timeout` and `setsid` do.
 * Where the system allows it, the first call has such orphans handed to us, the second clears away
 * those that have ended, and the third ends the rest. Elsewhere they do nothing. They are for the
 * main thread, which must have no process of its own running. */
void process_adopt_orphans(void);
void process_reap_orphans(void);
void process_kill_orphans(void);

#endif

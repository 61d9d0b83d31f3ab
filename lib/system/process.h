/* The part of the operating system that only the tools need: catching stop signals, and running
 * other programs. As in system.h, a call that fails leaves the cause in errno. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include "system/system.h"

/* ---- Stop signals: Ctrl-C, SIGTERM and SIGHUP ---- */

/* Call this once, before any process is started. Afterwards a stop signal only sets a flag, so that
 * the tool can clean up. A write to a closed pipe also fails instead of ending the program. */
bool signals_catch(void);

/* Returns whether a stop signal has arrived. */
bool signals_caught(void);

/* If a stop signal was caught, ends the program with that same signal, so that a shell script that
 * called us stops too. Otherwise does nothing. */
void signals_pass_on(void);

/* ---- Child processes. base/subprocess.h adds lines and time limits to these. ---- */

typedef struct {
    File input, output; /* our ends of the pipes to the child's standard input and output */
    File errors;        /* the same for its standard error, or NO_FILE; the caller closes it */
    File unread;        /* a copy of the child's end of `input`, to see what it has not read */
    /* The child, and the watchdog that kills it if we die first. On POSIX both are process IDs. On
     * Windows they are the handles of the process and of its job object. */
    intptr_t id, watchdog;
    bool in_shell; /* false if Windows started the command directly, without a shell */
} Process;

typedef struct {
    /* The exit status. For a child that a signal killed, it is 128 plus the signal, as in a
     * shell. */
    int code;
    bool terminated; /* the status shows that a stop signal or a kill ended the child */
    bool unstarted;  /* the status says that the command could not be found, loaded or run */
    char how[96];    /* in words, such as "exited with status 3" */
} ProcessEnd;

/* Starts a command in the system's shell, with pipes to its standard input and output. With
 * `pipe_errors` its standard error is a pipe too. Otherwise the child shares ours. */
bool process_start(Process *process, const char *command, bool pipe_errors);

/* Writes to the child's input without waiting. Returns the number of bytes written, which is 0 if
 * the pipe is full, or -1 on failure. */
ptrdiff_t process_write(Process *process, const char *bytes, size_t size);

/* Waits up to `time` until a pipe can be read or, with `to_write`, written. Returns false if the
 * time ran out. A pipe whose other end has closed counts as ready. */
bool pipe_wait(File pipe, bool to_write, Nanoseconds time);

/* Returns how many of the bytes that we wrote are known to be still unread. Windows can tell only
 * after the child has ended, so there this waits up to `time` for the child to end. */
size_t process_unread_input(const Process *process, Nanoseconds time);

void process_close_input(Process *process);

/* Returns whether the child has ended, and if so fills in `end`. It does not wait. */
bool process_has_ended(const Process *process, ProcessEnd *end);

/* Kills the child and the processes that it started, and closes `input` and `output`. */
void process_kill(Process *process);

/* A descendant can leave the child's process group, as `timeout` and `setsid` do, and so escape
 * process_kill. These functions deal with such orphans on Linux, and do nothing elsewhere:
 * - process_adopt_orphans makes us the parent of all future orphans (a "subreaper").
 * - process_reap_orphans collects the exit statuses of those that have ended.
 * - process_kill_orphans kills the rest.
 *
 * Call them from the main thread only, while it has no child of its own running. Every child of
 * that thread is taken for an orphan. */
void process_adopt_orphans(void);
void process_reap_orphans(void);
void process_kill_orphans(void);

#endif

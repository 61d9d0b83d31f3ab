/* Another program on a pair of pipes. It is not trusted: every wait has a deadline, every line a
 * limit, and stopping it stops whatever it started. So does our own death, even by SIGKILL.
 * Each thread may have children of its own. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include "base/clock.h"
#include "base/lines.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 when none is running */
    int to, from;
    bool refused; /* it closed its input before all was sent */
    bool overdue; /* it has had its last look since the latest send */
    Lines lines;
    char piece[1 << 14];
} Child;

typedef enum {
    CHILD_OK,
    CHILD_TIMEOUT,
    CHILD_CLOSED,      /* it closed its end, most often by exiting */
    CHILD_TOO_LONG,    /* its line is past the limit, or does not fit in memory */
    CHILD_INTERRUPTED, /* we were told to stop: see child_pass_interruption_on */
} ChildEvent;

/* The shell's exit statuses for a command that never started. */
enum { CHILD_CANNOT_RUN = 126, CHILD_CANNOT_FIND = 127 };

typedef struct {
    bool killed; /* it had not ended by itself */
    int status;  /* as from waitpid */
} ChildEnd;

/* Call once, before any child. From then on SIGINT, SIGTERM and SIGHUP end every wait instead of
 * the program, and a closed pipe is an error instead of a signal. */
bool child_catch_signals(void);

/* Ends every wait of every thread from now on, as a signal does. */
void child_cancel_waits(void);
bool child_waits_are_cancelled(void);

/* If a signal was caught, ends the program by it, so that a calling shell stops too. */
void child_pass_interruption_on(void);

/* Runs a shell command in a process group of its own. False, with errno, if there is no shell. */
bool child_start(Child *child, const char *command, size_t line_limit);

ChildEvent child_send(Child *child, Text text, Nanoseconds deadline);

/* The line lasts until the next call. */
ChildEvent child_read_line(Child *child, Text *line, Nanoseconds deadline);

/* Whether some of what was sent is known not to have been read. */
bool child_has_unread_input(const Child *child);

/* Gives the child the end of its input. Its output can still be read. */
void child_close_input(Child *child);

/* Closes its input, gives it until the deadline to exit, and kills its whole group. */
ChildEnd child_stop(Child *child, Nanoseconds deadline);

#endif

/* A conversation in lines with another program, which is not trusted: every wait has a time limit,
 * every line a size limit, and stopping it stops whatever it started. Call signals_catch first.
 * Each thread may have subprocesses of its own. */
#ifndef BASE_SUBPROCESS_H
#define BASE_SUBPROCESS_H

#include "base/lines.h"
#include "system/process.h"

#include <stdatomic.h>

/* A zeroed one is not running. It must stay where it is while it runs. */
typedef struct {
    /* Set this before a question. Waits use it up, but not while we are suspended. */
    Nanoseconds time_left;
    Process process;
    Thread relay; /* passes on its standard error */
    atomic_bool relay_ending;
    bool running;
    bool overslept; /* in the latest wait */
    bool refused;   /* it closed its input before all was sent */
    Lines lines;
    char piece[1 << 14];
} Subprocess;

typedef enum {
    SUBPROCESS_OK,
    SUBPROCESS_TIMEOUT,
    SUBPROCESS_CLOSED,    /* it closed its end, most often by exiting */
    SUBPROCESS_TOO_LONG,  /* its line is past the limit, or does not fit in memory */
    SUBPROCESS_CANCELLED, /* see subprocess_cancelled */
} SubprocessEvent;

/* Runs a shell command. It shares our standard error, unless `escape_errors` has what it writes
 * there made harmless to a terminal first. False, with errno, if no shell can be started. */
bool subprocess_start(Subprocess *child, const char *command, size_t line_limit,
                      bool escape_errors);

SubprocessEvent subprocess_send(Subprocess *child, Text text);

/* The line lasts until the next call. */
SubprocessEvent subprocess_read_line(Subprocess *child, Text *line);

/* Whether some of what was sent is known not to have been read. */
bool subprocess_has_unread_input(const Subprocess *child);

/* Closes its input, gives it that long to exit, and kills what is left. Returns whether it ended by
 * itself, and if so fills in `end`, which may be NULL. One that is not running has ended well. */
bool subprocess_stop(Subprocess *child, Nanoseconds grace, ProcessEnd *end);

/* Ends every wait of every thread from now on, as a request to stop does. */
void subprocess_cancel_all(void);

/* Whether that was called, or a request to stop was caught. */
bool subprocess_cancelled(void);

#endif

/* Runs another program, called the child, and exchanges lines with it through pipes. The tools use
 * this to talk to bots and to other implementations of 2048.
 *
 * The child is not trusted to behave. Every wait has a time limit, every line has a size limit, and
 * stopping the child also stops the processes that it started.
 *
 * Call signals_catch once before starting any child. Each thread may have children of its own. */
#ifndef BASE_SUBPROCESS_H
#define BASE_SUBPROCESS_H

#include "base/lines.h"
#include "system/process.h"

#include <stdatomic.h>

/* A zeroed Subprocess is not running. A running one must not be moved or copied, because a thread
 * may hold its address. */
typedef struct {
    /* How long the child may still take. Set this before each exchange, and every wait subtracts
     * from it. Time during which we are suspended, as by Ctrl-Z, is not subtracted. */
    Nanoseconds time_left;
    Process process;
    Thread relay; /* the thread that escapes and forwards the child's standard error */
    atomic_bool relay_ending;
    bool running;
    bool overslept;    /* the latest wait overran, and was not charged to the child */
    bool input_closed; /* the child closed its input before everything was sent */
    Lines lines;
    char piece[1 << 14];
} Subprocess;

typedef enum {
    SUBPROCESS_OK,
    SUBPROCESS_TIMEOUT,
    SUBPROCESS_CLOSED,    /* the child closed its end of the pipe, most often by exiting */
    SUBPROCESS_TOO_LONG,  /* the child's line is past the limit, or does not fit in memory */
    SUBPROCESS_CANCELLED, /* see subprocess_cancelled */
} SubprocessEvent;

/* Starts a shell command, whose lines may have up to `line_limit` bytes. Returns false, with the
 * cause in errno, if no shell can be started.
 *
 * Normally the child shares our standard error. With `escape_errors`, what it writes there passes
 * through a thread that escapes control characters, so that it cannot act on the user's
 * terminal. */
bool subprocess_start(Subprocess *child, const char *command, size_t line_limit,
                      bool escape_errors);

/* Writes all of the text to the child's standard input. It adds no line ending. */
SubprocessEvent subprocess_send(Subprocess *child, Text text);

/* Reads a line from the child's standard output. The line is valid until the next call. */
SubprocessEvent subprocess_read_line(Subprocess *child, Text *line);

/* Returns true if the child is known to have left some of its input unread. */
bool subprocess_has_unread_input(const Subprocess *child);

/* Closes the child's input, gives it `grace` to exit, and then kills whatever is left.
 *
 * Returns whether the child ended by itself, and if so describes how in `end`, which may be NULL. A
 * child that is not running counts as having exited with status 0. */
bool subprocess_stop(Subprocess *child, Nanoseconds grace, ProcessEnd *end);

/* Makes every current and future wait, in every thread, return SUBPROCESS_CANCELLED. A stop signal,
 * such as Ctrl-C, has the same effect. */
void subprocess_cancel_all(void);

/* Returns whether subprocess_cancel_all was called or a stop signal was caught. */
bool subprocess_cancelled(void);

#endif

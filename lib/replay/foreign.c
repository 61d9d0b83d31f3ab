#include "replay/foreign.h"

#include "replay/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>

/* A reply that passes either of these is taken to have no end. */
enum { MOST_LINES = 1 << 16, MOST_BYTES = LINES_MAX_SIZE };

/* How long each step takes of finding out what is wrong, and how long an engine has to exit. */
#define GRACE (500 * CLOCK_MILLISECOND)

bool foreign_start(Foreign *foreign, const char *command, Nanoseconds timeout) {
    foreign->timeout = timeout;
    foreign->has_replied = false;
    return relay_start_child(&foreign->relay, &foreign->child, command, MOST_BYTES);
}

void foreign_stop(Foreign *foreign) {
    child_stop(&foreign->child, clock_now() + GRACE);
    relay_stop(&foreign->relay);
}

static ChildEvent read_reply(Foreign *foreign, Buffer *reply, Nanoseconds deadline) {
    for (;;) {
        Text line;
        ChildEvent event = child_read_line(&foreign->child, &line, deadline);
        reply->failed |= foreign->child.lines.partial.failed;
        if (event != CHILD_OK) return event;
        buffer_add(reply, line);
        buffer_add(reply, text_of("\n"));
        if (words_close_reply(line)) return CHILD_OK;
        if (++foreign->lines > MOST_LINES || reply->size > MOST_BYTES) return CHILD_TOO_LONG;
    }
}

/* ---- Finding out why there is no reply ---- */

PRINTF_LIKE(2) static ExitStatus blame(Foreign *foreign, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(foreign->why, sizeof foreign->why, format, arguments);
    va_end(arguments);
    child_stop(&foreign->child, 0);
    return EXIT_FAILED;
}

static ExitStatus blame_ending(Foreign *foreign) {
    ChildEnd end = child_stop(&foreign->child, clock_now() + GRACE);
    if (end.killed) return blame(foreign, "the engine closed its output before it replied");
    if (WIFSIGNALED(end.status))
        return blame(foreign, "the engine crashed with signal %d (%s)", WTERMSIG(end.status),
                     strsignal(WTERMSIG(end.status)));
    int status = WEXITSTATUS(end.status);
    if (!foreign->has_replied && (status == CHILD_CANNOT_RUN || status == CHILD_CANNOT_FIND)) {
        blame(foreign, "the shell cannot run the command given to --engine");
        return EXIT_TROUBLE;
    }
    return blame(foreign, "the engine %s with status %d before it replied",
                 status == 0 ? "exited" : "crashed", status);
}

static size_t heard_so_far(const Foreign *foreign, const Buffer *reply) {
    return reply->size + foreign->child.lines.partial.size;
}

/* Waiting on shows a slow engine. Then the end of its input makes one with a buffer empty it. */
static ExitStatus blame_silence(Foreign *foreign, Buffer *reply) {
    int64_t limit = foreign->timeout / CLOCK_MILLISECOND;
    size_t heard = heard_so_far(foreign, reply);
    ChildEvent event = read_reply(foreign, reply, clock_now() + GRACE);
    if (event == CHILD_OK)
        return blame(
            foreign,
            "the reply was late, after more than %" PRId64 " ms; --timeout sets that limit", limit);
    if (event == CHILD_CLOSED) return blame_ending(foreign);
    if (event == CHILD_TOO_LONG || heard_so_far(foreign, reply) > heard)
        return blame(foreign, "the reply is endless: it was still coming after %" PRId64 " ms",
                     limit);

    child_close_input(&foreign->child);
    if (read_reply(foreign, reply, clock_now() + GRACE) == CHILD_OK)
        return blame(foreign, "the reply was never flushed: it came only at the end of input; "
                              "print a newline and flush after each reply");
    if (reply->size > 0)
        return blame(foreign, "the reply has no last line that starts with ok or err");
    return blame(foreign, "the engine hangs: no reply in %" PRId64 " ms", limit);
}

ExitStatus foreign_ask(Foreign *foreign, Text command, Buffer *reply) {
    Nanoseconds deadline = clock_now() + foreign->timeout;
    /* The line goes in one write. If it cannot be sent, reading shows why. */
    buffer_add(reply, command);
    buffer_add(reply, text_of("\n"));
    if (reply->failed) return blame(foreign, "out of memory");
    child_send(&foreign->child, buffer_text(reply), deadline);
    reply->size = foreign->lines = 0;

    ChildEvent event = read_reply(foreign, reply, deadline);
    foreign->has_replied |= event == CHILD_OK;
    if (event == CHILD_OK) return EXIT_FINE;
    if (event == CHILD_CLOSED) return blame_ending(foreign);
    if (event == CHILD_TIMEOUT) return blame_silence(foreign, reply);
    if (event == CHILD_INTERRUPTED) return blame(foreign, "interrupted");
    return blame(foreign, "the reply is endless: it passed %d lines or %d MiB", MOST_LINES,
                 MOST_BYTES >> 20);
}

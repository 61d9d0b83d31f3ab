#include "judge/other_engine.h"

#include "protocol/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A reply that passes either limit is taken to be endless. */
enum { MOST_LINES = 1 << 16, MOST_BYTES = LINES_MAX_SIZE };

/* How long each attempt to find out what is wrong may take, and how long a program has to exit. */
#define GRACE (500 * CLOCK_MILLISECOND)

bool other_start(OtherEngine *other, const char *command, Nanoseconds timeout) {
    other->timeout = timeout;
    other->command = command;
    other->has_replied = other->has_exited = false;
    return subprocess_start(&other->child, command, MOST_BYTES, true);
}

void other_stop(OtherEngine *other) { subprocess_stop(&other->child, GRACE, NULL); }

/* Adds lines to `reply` until its closing line comes, or `time` runs out. */
static SubprocessEvent read_reply(OtherEngine *other, Buffer *reply, Nanoseconds time) {
    other->child.time_left = time;
    for (;;) {
        Text line;
        SubprocessEvent event = subprocess_read_line(&other->child, &line);
        if (event != SUBPROCESS_OK) return event;
        buffer_add(reply, line);
        buffer_add(reply, text_of("\n"));
        /* A JSON object without "ok" may be debugging output, so it does not close the reply. */
        if (words_of(line).json ? words_find(line, text_of("ok")).size > 0
                                : words_close_reply(line))
            return SUBPROCESS_OK;
        if (++other->lines > MOST_LINES || reply->size > MOST_BYTES) return SUBPROCESS_TOO_LONG;
    }
}

/* ---- Finding out why there is no reply ---- */

/* Sets `why`, kills the program, and returns EXIT_FAILED. */
PRINTF_LIKE(2) static ExitStatus fail_with(OtherEngine *other, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(other->why, sizeof other->why, format, arguments);
    va_end(arguments);
    subprocess_stop(&other->child, 0, NULL);
    return EXIT_FAILED;
}

/* Finds out why the program's output closed. */
static ExitStatus diagnose_exit(OtherEngine *other) {
    ProcessEnd end;
    if (!subprocess_stop(&other->child, GRACE, &end))
        return fail_with(other, "the engine closed its output before it replied");
    other->has_exited = other->has_replied && end.code == 0;
    if (other->has_replied || !end.unstarted)
        return fail_with(other, "the engine %s before it replied", end.how);
    fail_with(other, "cannot run the command");
    return EXIT_TROUBLE;
}

static size_t bytes_received(const OtherEngine *other, const Buffer *reply) {
    return reply->size + other->child.lines.partial.size;
}

/* Finds out why the time ran out, by two experiments. The first is to wait a little longer, which
 * shows a program that is only slow or is still printing. The second is to close its input. A
 * program that forgot to flush then exits, and the reply comes out of its buffer. */
static ExitStatus diagnose_timeout(OtherEngine *other, Buffer *reply) {
    int64_t limit = other->timeout / CLOCK_MILLISECOND;
    size_t received = bytes_received(other, reply);
    SubprocessEvent event = read_reply(other, reply, GRACE);
    if (event == SUBPROCESS_OK)
        return fail_with(
            other, "the reply was late, after more than %" PRId64 " ms; --timeout sets that limit",
            limit);
    if (event == SUBPROCESS_CLOSED) return diagnose_exit(other);
    if (event == SUBPROCESS_TOO_LONG || bytes_received(other, reply) > received)
        return fail_with(other, "the reply is endless: it was still coming after %" PRId64 " ms",
                         limit);

    process_close_input(&other->child.process);
    if (read_reply(other, reply, GRACE) == SUBPROCESS_OK)
        return fail_with(other, "the reply was never flushed: it came only at the end of input; "
                                "print a newline and flush after each reply");
    if (reply->size > 0)
        return fail_with(other, "the reply has no last line that starts with ok or err; "
                                "a prompt before those words must be turned off");
    return fail_with(other, "the engine hangs: no reply in %" PRId64 " ms", limit);
}

ExitStatus other_ask(OtherEngine *other, Text command, Buffer *reply) {
    /* `reply` is borrowed to send the command and its newline in one write. A failure to send is
     * ignored here, because reading the reply shows its cause. */
    reply->size = 0;
    buffer_add(reply, command);
    buffer_add(reply, text_of("\n"));
    other->child.time_left = other->timeout;
    subprocess_send(&other->child, buffer_text(reply));
    reply->size = other->lines = 0;

    SubprocessEvent event = read_reply(other, reply, other->child.time_left);
    other->has_replied |= event == SUBPROCESS_OK;
    if (event == SUBPROCESS_OK) return EXIT_FINE;
    if (event == SUBPROCESS_CLOSED) return diagnose_exit(other);
    if (event == SUBPROCESS_TIMEOUT) return diagnose_timeout(other, reply);
    if (event == SUBPROCESS_CANCELLED) return fail_with(other, "interrupted");
    return fail_with(other, "the reply is endless: it passed %d lines or %d MiB", MOST_LINES,
                     MOST_BYTES >> 20);
}

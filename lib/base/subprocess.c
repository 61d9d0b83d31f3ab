/* Every wait is cut into short slices. Between slices we check whether the wait was cancelled and
 * whether the child has died. A slice that takes far too long also tells us that we were
 * suspended. */
#include "base/subprocess.h"

#define SLICE (50 * CLOCK_MILLISECOND)

static atomic_bool cancelled;

void subprocess_cancel_all(void) { cancelled = true; }
bool subprocess_cancelled(void) { return cancelled || signals_caught(); }

/* ---- Forwarding the child's standard error ---- */

enum { RELAY_PIECE = 2048, PIECES_IN_A_PIPE = 64 };

static void write_escaped(Text text) {
    char safe[4 * RELAY_PIECE + QUOTE_PIECE];
    size_t size = 0;
    while (text.size > 0)
        if (text_take(&text, "\n") || text_take(&text, "\r\n"))
            safe[size++] = '\n';
        else if (text_take(&text, "\t"))
            safe[size++] = '\t';
        else
            size += quote_next(&text, QUOTE_TERMINAL, safe + size);
    file_write(STANDARD_ERROR, safe, size);
}

/* The relay thread. It forwards the child's standard error until the pipe closes or subprocess_stop
 * sets `relay_ending`.
 *
 * It cannot rely on the pipe closing, because a descendant that escaped the kill may hold the pipe
 * open and even go on writing. So after `relay_ending` it reads only enough pieces to drain a full
 * pipe. */
static void relay_errors(void *context) {
    Subprocess *child = context;
    for (int left = PIECES_IN_A_PIPE; left > 0;) {
        bool ending = child->relay_ending;
        if (!pipe_wait(child->process.errors, false, SLICE)) {
            if (ending) break;
            continue;
        }
        char piece[RELAY_PIECE];
        ptrdiff_t size = file_read(child->process.errors, piece, sizeof piece);
        if (size <= 0) break;
        write_escaped((Text){piece, (size_t)size});
        left -= ending;
    }
}

/* ---- Starting ---- */

bool subprocess_start(Subprocess *child, const char *command, size_t line_limit,
                      bool escape_errors) {
    *child = (Subprocess){.time_left = child->time_left, .lines = {.limit = line_limit}};
    if (!process_start(&child->process, command, escape_errors)) return false;
    child->running = !escape_errors || thread_create(&child->relay, relay_errors, child);
    if (child->running) return true;
    int cause = errno;
    process_kill(&child->process);
    file_close(child->process.errors);
    errno = cause;
    return false;
}

/* ---- Talking ---- */

/* Returns how much of the time since `start` counts against the child, for a wait that should have
 * taken at most `asked`.
 *
 * If the wait overran by much, we were probably suspended, and the child with us, so nothing is
 * charged. That excuse is not accepted twice in a row. Otherwise a time limit would never expire on
 * a system that always wakes us late. */
static Nanoseconds time_charged(Subprocess *child, Nanoseconds start, Nanoseconds asked) {
    Nanoseconds taken = clock_now() - start;
    child->overslept = !child->overslept && taken > asked + 20 * CLOCK_MILLISECOND;
    return child->overslept ? 0 : taken < asked ? taken : asked;
}

/* Waits until the child's input has room (`to_write`) or its output has bytes to read. */
static SubprocessEvent wait_until_ready(Subprocess *child, bool to_write) {
    File pipe = to_write ? child->process.input : child->process.output;
    for (bool failed = false; !subprocess_cancelled();) {
        if (child->time_left <= 0) return SUBPROCESS_TIMEOUT;
        Nanoseconds slice = failed ? 0 : child->time_left < SLICE ? child->time_left : SLICE;
        Nanoseconds start = clock_now();
        bool ready = pipe_wait(pipe, to_write, slice);
        /* If our standard error is blocked, as after Ctrl-S, a child that logs there is blocked
         * too. The delay is not the child's fault, so it is not charged. */
        if (ready || pipe_wait(STANDARD_ERROR, true, 0))
            child->time_left -= time_charged(child, start, slice);
        if (ready) return SUBPROCESS_OK;
        if (failed) return SUBPROCESS_CLOSED;
        /* If the child has failed, its descendants may still hold the pipes open. Check the pipe
         * once more without waiting, and then treat it as closed. */
        ProcessEnd end;
        failed = process_has_ended(&child->process, &end) && end.code;
    }
    return SUBPROCESS_CANCELLED;
}

SubprocessEvent subprocess_send(Subprocess *child, Text text) {
    SubprocessEvent event = SUBPROCESS_OK;
    while (text.size > 0 && event == SUBPROCESS_OK) {
        ptrdiff_t size = process_write(&child->process, text.bytes, text.size);
        if (size > 0)
            text = text_from(text, (size_t)size);
        else
            event = size == 0 ? wait_until_ready(child, true) : SUBPROCESS_CLOSED;
    }
    child->input_closed |= event == SUBPROCESS_CLOSED;
    return event;
}

bool subprocess_has_unread_input(const Subprocess *child) {
    return child->input_closed || process_unread_input(&child->process, 2 * SLICE) > 0;
}

SubprocessEvent subprocess_read_line(Subprocess *child, Text *line) {
    for (;;) {
        LinesEvent found = lines_next(&child->lines, line);
        if (found == LINES_LINE) return SUBPROCESS_OK;
        if (found == LINES_END) return SUBPROCESS_CLOSED;
        if (found != LINES_NEED_INPUT || child->lines.too_long) return SUBPROCESS_TOO_LONG;
        SubprocessEvent event = wait_until_ready(child, false);
        if (event != SUBPROCESS_OK) return event;
        ptrdiff_t size = file_read(child->process.output, child->piece, sizeof child->piece);
        lines_feed(&child->lines, (Text){child->piece, size > 0 ? (size_t)size : 0});
    }
}

/* ---- Stopping ---- */

bool subprocess_stop(Subprocess *child, Nanoseconds grace, ProcessEnd *end) {
    ProcessEnd unwanted;
    if (!end) end = &unwanted;
    *end = (ProcessEnd){0};
    if (!child->running) return true;
    process_close_input(&child->process);
    bool ended;
    while (!(ended = process_has_ended(&child->process, end)) && grace > 0 &&
           !subprocess_cancelled()) {
        Nanoseconds start = clock_now();
        clock_sleep(CLOCK_MILLISECOND / 4);
        grace -= time_charged(child, start, SLICE);
    }
    process_kill(&child->process);
    if (child->process.errors != NO_FILE) {
        child->relay_ending = true;
        thread_join(&child->relay);
        file_close(child->process.errors);
    }
    lines_free(&child->lines);
    child->running = false;
    return ended;
}

#include "arena/program.h"

#include "game/moves.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { ANSWER_LIMIT = 1 << 16 };

#define TIME_TO_START (5 * CLOCK_SECOND)
#define TIME_TO_START_IF_MUTE (CLOCK_SECOND / 2)
#define TIME_TO_EXIT CLOCK_SECOND

Program *program_create(const char *command, Nanoseconds timeout, bool json) {
    Program *program = calloc(1, sizeof *program);
    if (!program) return NULL;
    program->command = command;
    program->timeout = timeout;
    program->state.json = json;
    return program;
}

void program_destroy(Program *program) {
    if (program) child_stop(&program->child, clock_now() + TIME_TO_EXIT);
    free(program);
}

/* ---- States ---- */

/* STATE as a line of its own. Each field comes with a space or a comma before it. */
static Text state_line(Reply *state, const CoreGame *game, Outlook outlook) {
    state->at = state->bytes;
    fields_state(state, game, outlook);
    reply_end(state);
    Text line = {state->bytes, (size_t)(state->at - state->bytes)};
    state->bytes[0] = '{';
    return state->json ? line : text_from(line, 1);
}

void program_end_game(Program *program, const CoreGame *game) {
    Text line = state_line(&program->state, game, (Outlook){.legal = 0, .state = CORE_OVER});
    program->has_ended_a_game = true;
    Nanoseconds deadline = clock_now() + program->timeout;
    if (child_send(&program->child, line, deadline) == CHILD_TIMEOUT)
        child_stop(&program->child, 0);
}

/* ---- Failures ---- */

static PRINTF_LIKE(3) Turn fail(Program *program, Ending ending, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(program->failure.cause, sizeof program->failure.cause, format, arguments);
    va_end(arguments);
    program->failure.ending = ending;
    child_stop(&program->child, 0);
    return TURN_ENDED;
}

static void note_received(Program *program, Text text, const char *remark) {
    snprintf(program->failure.received, sizeof program->failure.received, "%s%s",
             text.bytes ? quote(text).string : "", remark);
}

static Turn fail_by_answer(Program *program, const CoreGame *game, Text answer, const char *cause) {
    enum { OPENING_MOVES = 10 }; /* a bot that is one line behind rarely lasts longer */
    bool maybe_behind = program->has_ended_a_game && game->moves < OPENING_MOVES;
    note_received(program, answer, "");
    return fail(program, ENDING_ILLEGAL, "%s%s", cause,
                maybe_behind ? "; did it answer the last game's state=over, which it must not?"
                             : "");
}

static Turn fail_by_silence(Program *program, const CoreGame *game, ChildEvent event,
                            Nanoseconds allowed, Fault *fault) {
    Child *child = &program->child;
    bool partial = child->lines.partial.size > 0, unread = child_has_unread_input(child);
    note_received(program, partial ? buffer_text(&child->lines.partial) : (Text){0},
                  partial ? " with no line ending" : "nothing");
    /* Only the first crash is explained, so only its exit status is worth a wait. */
    bool wait = event == CHILD_CLOSED && !program->ever_crashed;
    ChildEnd end = child_stop(child, wait ? clock_now() + TIME_TO_EXIT : 0);
    if (child_waits_are_cancelled()) return TURN_STOPPED;
    program->ever_timed_out |= event == CHILD_TIMEOUT;
    if (event == CHILD_TIMEOUT && end.killed)
        return fail(program, ENDING_TIMEOUT,
                    "no answer in %" PRId64 " ms; if its output is unflushed, flush each line, as "
                    "with print(move, flush=True)",
                    allowed / CLOCK_MILLISECOND);

    program->ever_crashed = true;
    if (end.killed) return fail(program, ENDING_CRASH, "it closed its output");
    if (WIFSIGNALED(end.status))
        return fail(program, ENDING_CRASH, "it was killed by signal %d", WTERMSIG(end.status));
    int status = WEXITSTATUS(end.status);
    bool not_run = status == CHILD_CANNOT_RUN || status == CHILD_CANNOT_FIND;
    if (!program->has_answered && (not_run || (status && unread && !program->ever_answered))) {
        fault_set(fault, FAULT_IO, "cannot start '%.300s': it exited at once with status %d%s",
                  program->command, status,
                  !not_run                     ? ""
                  : status == CHILD_CANNOT_RUN ? " (not executable)"
                                               : " (command not found)");
        return TURN_FAULT;
    }
    return fail(program, ENDING_CRASH, "it exited with status %d%s", status,
                program->has_ended_a_game && game->moves == 0
                    ? "; a bot must keep reading after state=over, for the next game"
                    : "");
}

/* ---- Turns ---- */

static Nanoseconds time_allowed(const Program *program) {
    if (program->has_answered) return program->timeout;
    bool mute = program->ever_timed_out && !program->ever_answered;
    return program->timeout + (mute ? TIME_TO_START_IF_MUTE : TIME_TO_START);
}

static bool start(Program *program, Fault *fault) {
    program->has_answered = program->has_ended_a_game = false;
    return child_start(&program->child, program->command, ANSWER_LIMIT) ||
           FAIL(fault, FAULT_IO, "cannot start '%.300s': %s", program->command, strerror(errno));
}

Turn program_ask(Program *program, const CoreGame *game, Outlook outlook, CoreDirection *direction,
                 Fault *fault) {
    Child *child = &program->child;
    if (child->pid == 0 && !start(program, fault)) return TURN_FAULT;
    Text line = state_line(&program->state, game, outlook), answer = {0};
    program->failure.sent = text_head(line, line.size - 1);

    /* A program that no longer reads may have left its answer. */
    Nanoseconds allowed = time_allowed(program), deadline = clock_now() + allowed;
    ChildEvent event = child_send(child, line, deadline);
    if (event == CHILD_OK || event == CHILD_CLOSED)
        event = child_read_line(child, &answer, deadline);

    if (event == CHILD_INTERRUPTED) return TURN_STOPPED;
    if (child->lines.partial.failed) {
        (void)OUT_OF_MEMORY(fault);
        return TURN_FAULT;
    }
    if (event == CHILD_TOO_LONG) {
        note_received(program, (Text){0}, "too much to keep");
        return fail(program, ENDING_ILLEGAL, "its line is longer than %d bytes", ANSWER_LIMIT);
    }
    if (event != CHILD_OK) return fail_by_silence(program, game, event, allowed, fault);

    program->has_answered = program->ever_answered = true;
    Text rest = answer;
    if (!moves_direction(text_take_word(&rest), direction))
        return fail_by_answer(program, game, answer,
                              "the first word is not L, R, U, D, left, right, up or down");
    if (outlook.legal >> *direction & 1) return TURN_PLAYED;
    return fail_by_answer(program, game, answer, "that move changes nothing");
}

/* A bot that is another program. It reads one line for each position, and answers with one line
 * that starts with a direction. It is started when it is first asked for a move, and again after
 * each failure.
 *
 * Much of this file works out why a program failed, so that its author gets a useful message. */
#include "arena/bots.h"

#include "base/memory.h"
#include "protocol/notation.h"
#include "protocol/reply.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ANSWER_LIMIT = 1 << 16 }; /* bytes in a line */

/* A program gets extra time for its first answer. It gets less if it has timed out before and has
 * never answered, so that a bot that never flushes does not cost five more seconds in every
 * game. */
#define TIME_TO_START (5 * CLOCK_SECOND)
#define TIME_TO_START_IF_MUTE (CLOCK_SECOND / 2)
#define TIME_TO_EXIT CLOCK_SECOND

struct Program {
    const char *command;
    Nanoseconds timeout;
    Subprocess child;
    bool has_answered, has_ended_a_game; /* since it was last started */
    bool ever_answered, ever_timed_out;  /* in this job, over all its starts */
    bool ever_lingered;                  /* it once closed its output and did not exit */
    Text sent;                           /* the latest position that it was asked about */
    Failure *failure;
    Reply state; /* the buffer in which that line is written */
};

Program *program_create(const char *command, const Conditions *conditions, Failure *failure) {
    Program *program = memory_or_exit(calloc(1, sizeof *program));
    program->command = command;
    program->timeout = conditions->timeout;
    program->failure = failure;
    program->state.json = conditions->json;
    return program;
}

void program_destroy(Program *program) {
    if (program) subprocess_stop(&program->child, TIME_TO_EXIT, NULL);
    free(program);
}

/* Returns the line that describes a position: the protocol's STATE fields, with no `ok` before
 * them. reply_state writes a space or a comma before each field. So the first byte is dropped, or
 * in JSON is replaced by the opening brace. */
static Text state_line(Reply *state, const CoreGame *game, Move4Status position) {
    state->at = state->bytes;
    reply_state(state, game, position.legal, position.state);
    reply_end(state);
    Text line = {state->bytes, (size_t)(state->at - state->bytes)};
    state->bytes[0] = '{';
    return state->json ? line : text_from(line, 1);
}

void program_end_game(Program *program, const CoreGame *game) {
    Text line = state_line(&program->state, game, (Move4Status){.legal = 0, .state = CORE_OVER});
    program->has_ended_a_game = true;
    program->child.time_left = program->timeout;
    if (subprocess_send(&program->child, line) == SUBPROCESS_TIMEOUT)
        subprocess_stop(&program->child, 0, NULL);
}

/* Records why the program failed, kills it, and returns OUTCOME_ENDED. */
static PRINTF_LIKE(3) Outcome fail(Program *program, Ending ending, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(program->failure->cause, sizeof program->failure->cause, format, arguments);
    va_end(arguments);
    snprintf(program->failure->sent, sizeof program->failure->sent, "%.*s", (int)program->sent.size,
             program->sent.bytes);
    program->failure->ending = ending;
    subprocess_stop(&program->child, 0, NULL);
    return OUTCOME_ENDED;
}

static void note_received(Program *program, Text text, const char *remark) {
    snprintf(program->failure->received, sizeof program->failure->received, "%s%s",
             text.bytes ? quote(text).string : "", remark);
}

/* Fails the game for a bad answer. A common cause is that the program answered the previous game's
 * `state=over`, and so is one line behind. The message suggests that if the game has only just
 * begun. */
static Outcome fail_by_answer(Program *program, const CoreGame *game, Text answer,
                              const char *cause) {
    enum { OPENING_MOVES = 10 }; /* a bot that is one line behind rarely lasts longer */
    bool maybe_behind = program->has_ended_a_game && game->moves < OPENING_MOVES;
    note_received(program, answer, "");
    return fail(program, ENDING_ILLEGAL, "%s%s", cause,
                maybe_behind ? "; did it answer the last game's state=over, which it must not?"
                             : "");
}

static Outcome cannot_start(const Program *program, const char *who, const char *why,
                            Fault *fault) {
    fault_set(fault, FAULT_IO, "cannot start '%.300s': %s%s", program->command, who, why);
    return OUTCOME_FAULT;
}

/* Handles a program that timed out or closed its output. That normally fails only this game. If the
 * program seems never to have started, the whole match stops. */
static Outcome fail_by_silence(Program *program, const CoreGame *game, SubprocessEvent event,
                               Nanoseconds allowed, Fault *fault) {
    Subprocess *child = &program->child;
    bool partial = child->lines.partial.size > 0, unread = subprocess_has_unread_input(child);
    note_received(program, partial ? buffer_text(&child->lines.partial) : (Text){0},
                  partial ? " with no line ending" : "nothing");
    /* The exit status normally comes just after the output closes, so wait for it. Do not wait for
     * a program that has been seen to close its output and keep running. */
    bool wait = event == SUBPROCESS_CLOSED && !program->ever_lingered;
    ProcessEnd end;
    bool exited = subprocess_stop(child, wait ? TIME_TO_EXIT : 0, &end);
    program->ever_lingered |= wait && !exited;
    if (subprocess_cancelled()) return OUTCOME_INTERRUPTED;
    program->ever_timed_out |= event == SUBPROCESS_TIMEOUT;
    if (event == SUBPROCESS_TIMEOUT && !exited)
        return fail(program, ENDING_TIMEOUT,
                    "no answer in %" PRId64 " ms; if its output is unflushed, flush each line, as "
                    "with print(move, flush=True)",
                    allowed / CLOCK_MILLISECOND);

    if (!exited) return fail(program, ENDING_CRASH, "it closed its output");
    bool never_read = end.code && unread && !program->ever_answered;
    if (!program->has_answered && !end.terminated && (end.unstarted || never_read))
        return cannot_start(program, "it ", end.how, fault);
    program->failure->terminated = end.terminated;
    return fail(program, ENDING_CRASH, "it %s%s", end.how,
                program->has_ended_a_game && game->moves == 0
                    ? "; a bot must keep reading after state=over, for the next game"
                    : "");
}

/* Whether a character is ASCII punctuation other than the underscore, or one of the common dashes,
 * quotes, full stops and commas beyond ASCII. */
static bool is_punctuation(uint32_t c) {
    if (c < 0x80) return c != 0 && strchr("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", (int)c);
    return (c >= 0x2010 && c <= 0x2027) || c == 0x3001 || c == 0x3002 || c == 0xFF01 || c == 0xFF0C;
}

/* Returns the answer's first word. A blank or a punctuation mark ends the word, so
 * `Left, because...` is a move. */
static Text first_word(Text answer) {
    Text word = text_take_word(&answer);
    uint32_t character;
    for (size_t at = 0, size; (size = unicode_decode(text_from(word, at), &character)); at += size)
        if (is_punctuation(character)) return text_head(word, at);
    return word;
}

static Nanoseconds time_allowed(const Program *program) {
    if (program->has_answered) return program->timeout;
    bool mute = program->ever_timed_out && !program->ever_answered;
    return program->timeout + (mute ? TIME_TO_START_IF_MUTE : TIME_TO_START);
}

Outcome program_ask(Program *program, const CoreGame *game, Move4Status position,
                    CoreDirection *direction, Fault *fault) {
    Subprocess *child = &program->child;
    if (!child->running) {
        program->has_answered = program->has_ended_a_game = program->failure->terminated = false;
        if (!subprocess_start(child, program->command, ANSWER_LIMIT, false))
            return cannot_start(program, "", strerror(errno), fault);
    }
    Text line = state_line(&program->state, game, position), answer = {0};
    program->sent = text_head(line, line.size - 1);

    /* A program that has closed its input may still have written an answer. */
    Nanoseconds allowed = child->time_left = time_allowed(program);
    SubprocessEvent event = subprocess_send(child, line);
    if (event == SUBPROCESS_OK || event == SUBPROCESS_CLOSED)
        event = subprocess_read_line(child, &answer);

    if (event == SUBPROCESS_CANCELLED) return OUTCOME_INTERRUPTED;
    if (event == SUBPROCESS_TOO_LONG) {
        note_received(program, (Text){0}, "too much to keep");
        return fail(program, ENDING_ILLEGAL, "its line is longer than %d bytes", ANSWER_LIMIT);
    }
    if (event != SUBPROCESS_OK) return fail_by_silence(program, game, event, allowed, fault);

    /* A stray line would be taken for the answer to a later position, so it must be caught here.
     * There are two signs of one: the line came before the program had read the position, or a
     * second line came with it. */
    bool early = program->has_answered && process_unread_input(&child->process, 0) >= line.size;
    program->has_answered = program->ever_answered = true;
    if (!notation_read_direction(first_word(answer), direction))
        return fail_by_answer(program, game, answer,
                              "the first word is not L, R, U, D, left, right, up or down");
    if (!early && !(position.legal >> *direction & 1))
        return fail_by_answer(program, game, answer, "that move changes nothing");
    if (!early && lines_next(&child->lines, &answer) != LINES_LINE) return OUTCOME_PLAYED;
    return fail_by_answer(program, game, answer,
                          "nobody asked for this line; answer each state with one line, and log "
                          "to standard error");
}

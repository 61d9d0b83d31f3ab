/* A bot that is another program. It is started when first asked, and again after a failure. */
#include "arena/bots.h"

#include "base/memory.h"
#include "protocol/notation.h"
#include "protocol/reply.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ANSWER_LIMIT = 1 << 16 };

#define TIME_TO_START (5 * CLOCK_SECOND)
#define TIME_TO_START_IF_MUTE (CLOCK_SECOND / 2)
#define TIME_TO_EXIT CLOCK_SECOND

struct Program {
    const char *command;
    Nanoseconds timeout;
    Subprocess child;
    bool has_answered, has_ended_a_game;               /* since it was last started */
    bool ever_answered, ever_timed_out, ever_lingered; /* in this job */
    Text sent;                                         /* the latest state */
    Failure *failure;
    Reply state;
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

/* STATE as a line of its own. Each field is written after a space or a comma, so the first byte is
 * dropped, or in JSON replaced by the opening brace. */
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

static Outcome fail_by_silence(Program *program, const CoreGame *game, SubprocessEvent event,
                               Nanoseconds allowed, Fault *fault) {
    Subprocess *child = &program->child;
    bool partial = child->lines.partial.size > 0, unread = subprocess_has_unread_input(child);
    note_received(program, partial ? buffer_text(&child->lines.partial) : (Text){0},
                  partial ? " with no line ending" : "nothing");
    /* Its exit status comes just after its output closes, unless it closed that and lives on. */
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

/* ASCII's marks but the underscore, and the dashes, quotes, dots and commas of other scripts. */
static bool is_punctuation(uint32_t c) {
    if (c < 0x80) return c != 0 && strchr("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", (int)c);
    return (c >= 0x2010 && c <= 0x2027) || c == 0x3001 || c == 0x3002 || c == 0xFF01 || c == 0xFF0C;
}

/* A blank or a punctuation mark ends it, so `Left, because...` is a move. */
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

    /* Any line but the answer would be taken for the answer to a later state. It shows by coming
     * before the state is read, or together with another. */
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

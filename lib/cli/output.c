#include "cli/output.h"

typedef struct {
    size_t start, end;
} ErrorSpan;

/* `cause` is NULL if someone has complained already. */
static bool fail(Output *output, const char *cause) {
    if (!output->failed && cause) io_complain("%s", cause);
    output->failed = true;
    return false;
}

/* ---- The state file ---- */

static bool record_game(Output *output) {
    const Interpreter *engine = output->engine;
    if (!output->recorder.path) return true;
    /* No command takes a game away, so a recording could not follow that. */
    if (!engine->game)
        return fail(output, "the game in the state file was removed during the recording");
    record_resume(&output->recorder, engine->game, engine->reply.json);
    return record_flush(&output->recorder) || fail(output, NULL);
}

bool output_take_turn(Output *output) {
    Interpreter *engine = output->engine;
    Fault fault;
    StateEvent event = state_lock(&output->state, &engine->games[0], &fault);
    if (event == STATE_SAME) return true;
    engine->game = event == STATE_LOADED ? &engine->games[0] : NULL;
    if (event != STATE_FAULT) return record_game(output);
    io_complain("cannot use the state file '%s': %s", output->state.path, fault.message);
    return fail(output, NULL);
}

static bool save(Output *output) {
    Game *game = output->engine->game;
    Fault fault;
    if (!output->state.locked || !game || state_save(&output->state, game, &fault)) return true;
    io_complain("cannot save the game in '%s': %s", output->state.path, fault.message);
    return fail(output, NULL);
}

/* ---- Holding replies ---- */

bool output_start(Output *output, Interpreter *engine) {
    bool json = engine->reply.json;
    output->engine = engine;
    output->reads_replies = output->record || output->picker.names;
    if (output->picker.names && json)
        return fail(output, "--fields picks from text replies, so it does not go with --json");
    if (output->picker.names && !picker_check(&output->picker)) return fail(output, NULL);
    if (output->state.path && !output_take_turn(output)) return false;
    if (output->record && !record_open(&output->recorder, output->record, json)) {
        output->recorder.path = NULL;
        return fail(output, NULL);
    }
    return !engine->game || record_game(output);
}

/* A save writes the whole game, so the longer that is, the more replies wait for one. The time and
 * the writes of a script then grow only as it does; tests/bench/state measures that. */
static bool is_enough(const Output *output) {
    enum { HELD_FOR_A_BYTE = 16, LEAST_HELD = 8 << 20, MOST_HELD = 256 << 20 };
    size_t held = output->held.size;
    if (!output->state.path) return held >= IO_CHUNK;
    return held >= MOST_HELD ||
           (held >= LEAST_HELD && held / HELD_FOR_A_BYTE >= output->state.text.size);
}

void output_take(void *context, Text replies) {
    Output *output = context;
    if (output->state.path || output->reads_replies)
        buffer_add(&output->held, replies);
    else if (!output->failed && !io_print(replies))
        output->failed = true;
    output->due = output->failed || output->held.failed || is_enough(output);
}

/* Puts the latest reply's fields in its place. An error stays whole, for standard error. */
static void keep_only_fields(Output *output, Text reply, Answer answer) {
    const Interpreter *engine = output->engine;
    if (answer == ANSWER_ERR) {
        ErrorSpan error = {output->latest, output->held.size};
        buffer_add(&output->errors, (Text){(const char *)&error, sizeof error});
        return;
    }
    output->picked.size = 0;
    if (answer == ANSWER_OK && !engine->reply.json)
        picker_pick(&output->picker, engine->command, reply, &output->picked);
    output->held.size = output->latest;
    buffer_add(&output->held, buffer_text(&output->picked));
}

static bool has_memory(Output *output) {
    return !(output->held.failed || output->picked.failed || output->errors.failed) ||
           fail(output, "out of memory");
}

bool output_add(Output *output, Text line, Answer answer) {
    reply_flush(&output->engine->reply);
    if (!has_memory(output)) return false;
    Text reply = text_from(buffer_text(&output->held), output->latest);
    if (output->record) record_line(&output->recorder, output->engine, line, answer, reply);
    if (output->picker.names) keep_only_fields(output, reply, answer);
    output->latest = output->held.size;
    output->due = is_enough(output);

    const Buffer *recorded = &output->recorder.text;
    bool may_wait = recorded->size < IO_CHUNK && !recorded->failed;
    return has_memory(output) &&
           (may_wait || record_flush(&output->recorder) || fail(output, NULL));
}

/* ---- Sending them ---- */

static bool print_held(const Output *output) {
    Text held = buffer_text(&output->held);
    const ErrorSpan *errors = (const void *)output->errors.bytes;
    size_t printed = 0;
    for (size_t i = 0; i < output->errors.size / sizeof *errors; i++) {
        if (errors[i].start > printed &&
            !io_print(text_from(text_head(held, errors[i].start), printed)))
            return false;
        io_write(STANDARD_ERROR, text_from(text_head(held, errors[i].end), errors[i].start));
        printed = errors[i].end;
    }
    return printed == held.size || io_print(text_from(held, printed));
}

bool output_send(Output *output, bool about_to_wait) {
    reply_flush(&output->engine->reply);
    if (output->failed || !has_memory(output)) return false;
    if (output->record && !record_flush(&output->recorder)) return fail(output, NULL);
    if (!save(output)) return false;
    if (output->state.locked && (about_to_wait || file_may_wait(STANDARD_OUTPUT)))
        state_unlock(&output->state);
    if (!print_held(output)) return fail(output, NULL);
    output->held.size = output->errors.size = output->latest = 0;
    output->due = false;
    return true;
}

ExitStatus output_end(Output *output) {
    if (output->recorder.path && !record_close(&output->recorder)) output->failed = true;
    state_free(&output->state);
    buffer_free(&output->held);
    buffer_free(&output->picked);
    buffer_free(&output->errors);
    if (output->failed) return EXIT_TROUBLE;
    return !output->picker.names || picker_end(&output->picker) ? EXIT_FINE : EXIT_FAILED;
}

#include "cli/output.h"

/* Where an error reply lies in `held`. With `--fields`, errors go to standard error. */
typedef struct {
    size_t start, end;
} ErrorSpan;

/* Marks the output as failed, and returns false. The first failure prints `cause`, which is NULL if
 * an error has been printed already. */
static bool fail(Output *output, const char *cause) {
    if (!output->failed && cause) io_complain("%s", cause);
    output->failed = true;
    return false;
}

/* ---- The state file ---- */

/* Adds the commands that restore the engine's game to the recording, if there is a recording. */
static bool record_game(Output *output) {
    const Interpreter *engine = output->engine;
    if (!output->recorder.path) return true;
    /* No command removes the game, so a recording has no way to express that it is gone. */
    if (!engine->game)
        return fail(output, "the game in the state file was removed during the recording");
    record_resume(&output->recorder, engine->game, engine->reply.json);
    return record_flush(&output->recorder) || fail(output, NULL);
}

bool output_lock_state(Output *output) {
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
    if (output->state.path && !output_lock_state(output)) return false;
    if (output->record && !record_open(&output->recorder, output->record, json)) {
        output->recorder.path = NULL;
        return fail(output, NULL);
    }
    return !engine->game || record_game(output);
}

/* Returns whether enough replies are held that they should be sent.
 *
 * With a state file, each send also saves the whole game. Saving at fixed intervals would make a
 * long game take quadratic time. So the larger the file is, the more replies are held for each
 * save, which keeps the time linear. tests/bench/state measures this. */
static bool is_time_to_send(const Output *output) {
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
    output->due = output->failed || output->held.failed || is_time_to_send(output);
}

/* Replaces the latest reply in `held` with the values picked from it. An error reply is kept whole,
 * and marked for standard error. */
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
    output->due = is_time_to_send(output);

    const Buffer *recorded = &output->recorder.text;
    bool may_wait = recorded->size < IO_CHUNK && !recorded->failed;
    return has_memory(output) &&
           (may_wait || record_flush(&output->recorder) || fail(output, NULL));
}

/* ---- Sending them ---- */

/* Prints the held replies in order. The marked errors go to standard error, and the rest to
 * standard output. */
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

#include "cli/output.h"

/* A save writes the whole game, so the longer that is, the more replies wait for one. The time and
 * the writes of a script then grow only as it does; tests/bench/state measures that. */
enum { HELD_FOR_A_BYTE = 16, LEAST_HELD = 8 << 20, MOST_HELD = 256 << 20 };

static bool is_enough(const Output *output) {
    size_t held = output->held.size;
    return held >= MOST_HELD ||
           (held >= LEAST_HELD && held / HELD_FOR_A_BYTE >= output->state.text.size);
}

StateEvent output_take_turn(Output *output) {
    Interpreter *engine = output->engine;
    Fault fault;
    StateEvent event = state_lock(&output->state, &engine->games[0], &fault);
    if (event != STATE_SAME) engine->game = event == STATE_LOADED ? &engine->games[0] : NULL;
    if (event == STATE_FAULT)
        io_complain("cannot use the state file '%s': %s", output->state.path, fault.message);
    return event;
}

void output_take(void *context, Text replies) {
    Output *output = context;
    if (output->state.path)
        buffer_add(&output->held, replies);
    else
        output->failed = output->failed || !io_print(replies);
    output->due = output->failed || output->held.failed || is_enough(output);
}

/* Among the held replies, which have no NUL of their own, an error stands between two. */
void output_take_error(void *context, Text reply) {
    Output *output = context;
    if (output->state.path) {
        output_take(output, (Text){"", 1});
        output_take(output, reply);
        output_take(output, (Text){"", 1});
    } else if (!output->failed) {
        io_write(STANDARD_ERROR, reply);
    }
}

static bool print_held(Text held) {
    while (held.size > 0) {
        if (!io_print(text_take_until(&held, '\0'))) return false;
        io_write(STANDARD_ERROR, text_take_until(&held, '\0'));
    }
    return true;
}

static bool save(Output *output) {
    Game *game = output->engine->game;
    Fault fault;
    bool saved = (!output->held.failed || OUT_OF_MEMORY(&fault)) &&
                 (!output->state.locked || !game || state_save(&output->state, game, &fault));
    if (!saved) io_complain("cannot save the game in '%s': %s", output->state.path, fault.message);
    return saved;
}

bool output_send(Output *output, bool about_to_wait) {
    if (output->failed || !output->state.path) return !output->failed;
    output->failed = !save(output);
    if (about_to_wait || file_may_wait(STANDARD_OUTPUT)) state_unlock(&output->state);
    output->failed = output->failed || !print_held(buffer_text(&output->held));
    output->held.size = 0;
    output->due = false;
    return !output->failed;
}

void output_free(Output *output) {
    state_free(&output->state);
    buffer_free(&output->held);
}

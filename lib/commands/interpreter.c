/* Finds a line's command, makes the checks that all commands share, and turns a fault into an `err`
 * reply. */
#include "commands/interpreter.h"

#include "commands/commands.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Interpreter *interpreter_create(Settings settings, Sink sink) {
    Interpreter *engine = calloc(1, sizeof *engine);
    if (!engine) return NULL;
    engine->settings = settings;
    engine->reply.at = engine->reply.bytes;
    engine->reply.json = settings.json;
    engine->reply.sink = sink;
    return engine;
}

static Answer answer_fault(Interpreter *engine, uint64_t number) {
    char message[sizeof engine->fault.message + sizeof(Quoted) + 64];
    snprintf(message, sizeof message, "line %" PRIu64 "%s%s: %s", number,
             engine->source ? " of " : "", engine->source ? quote_path(engine->source).string : "",
             engine->fault.message);
    reply_error(&engine->reply, engine->fault.code, message);
    reply_end(&engine->reply);
    return ANSWER_ERR;
}

/* Whether the line starts with this command's name and a space, for names of four letters. This
 * fast path spares a stream of `move` or `step` lines the search of the table. The test of bytes[3]
 * keeps a NUL in the line from matching the end of a shorter name. */
static inline bool repeats_command(const Command *command, Text line) {
    return command && line.size > 4 && line.bytes[3] && line.bytes[4] == ' ' &&
           memcmp(line.bytes, command->name, 4) == 0 && !command->name[4];
}

static bool dispatch(Interpreter *engine, Text name, Text arguments) {
    const Command *command = engine->command;
    engine->rewrite.kind = REWRITE_NOTHING;
    if (!command) return commands_reject_name(name, FAULT_UNKNOWN_COMMAND, &engine->fault);
    if (command->needs == NEEDS_GAME && !engine->game)
        return FAIL(&engine->fault, FAULT_NO_GAME, "%s needs a game; start one with 'new 42'",
                    command->name);
    if (command->needs == NEEDS_BATCH && !engine->batch)
        return FAIL(&engine->fault, FAULT_NO_GAME, "%s needs a batch; start one with 'batch 4 42'",
                    command->name);
    if (!command->arguments[0] && !options_at_end(arguments))
        return REJECT(&engine->fault, "%s takes no arguments, but was given %s", command->name,
                      quote(text_trim(arguments)).string);
    return command->run(engine, arguments);
}

Answer interpreter_run(Interpreter *engine, Text line, uint64_t number) {
    Text name = text_head(line, 4);
    if (repeats_command(engine->command, line)) {
        line = text_from(line, 4);
    } else {
        name = text_take_word(&line);
        if (name.size == 0 || name.bytes[0] == '#') return ANSWER_NONE;
        engine->command = commands_find(name);
    }
    if (!dispatch(engine, name, line)) return answer_fault(engine, number);
    reply_end(&engine->reply);
    return ANSWER_OK;
}

Answer interpreter_run_skipped(Interpreter *engine, LinesEvent event, uint64_t number) {
    engine->command = NULL;
    engine->rewrite.kind = REWRITE_NOTHING;
    fault_set(&engine->fault, FAULT_LIMIT, "the line %s, and was skipped",
              event == LINES_TOO_LONG ? "is longer than 64 MiB" : "does not fit in memory");
    return answer_fault(engine, number);
}

void interpreter_rewrite_seed(Interpreter *engine, Text random, uint64_t seed) {
    engine->rewrite = (Rewrite){REWRITE_SEED, .random = random};
    snprintf(engine->rewrite.with, sizeof engine->rewrite.with, "%" PRIu64, seed);
}

void interpreter_rewrite_options(Interpreter *engine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    engine->rewrite.kind = REWRITE_OPTIONS;
    vsnprintf(engine->rewrite.with, sizeof engine->rewrite.with, format, arguments);
    va_end(arguments);
}

const Kernel *interpreter_kernel(Interpreter *engine) {
    if (!engine->settings.kernel) engine->settings.kernel = kernel_best();
    return engine->settings.kernel;
}

void interpreter_destroy(Interpreter *engine) {
    if (!engine) return;
    game_free(&engine->games[0]);
    game_free(&engine->games[1]);
    batch_destroy(engine->batch);
    analyst_free(&engine->analyst);
    scores_release(&engine->settings.scores);
    free(engine);
}

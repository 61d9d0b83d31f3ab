/* Any bytes as commands: one well-formed reply for each, and no change after an err. */
#include "fuzz.h"

#include "../unit/conforms.h"

/* Everything that a later command could see. */
static void describe(Interpreter *engine, Buffer *out) {
    buffer_printf(out, "%d %d", engine->reply.json, engine->quit);
    if (engine->game) {
        History *history = &engine->game->history;
        const CoreGame games[] = {history->start, engine->game->now.core,
                                  history_position(history, history->length)->core};
        for (size_t i = 0; i < COUNT_OF(games); i++) {
            const CoreGame *game = &games[i];
            uint64_t numbers[] = {game->seed,       game->draws,      game->score,     game->moves,
                                  game->rules.four, game->rules.goal, game->spawn.cell};
            buffer_add(out, (Text){(const char *)&game->board, sizeof game->board});
            buffer_add(out, (Text){(const char *)numbers, sizeof numbers});
        }
    }
    if (engine->batch) buffer_add(out, batch_text(engine->batch).cells);
}

/* A long command is stopped after it has asked so many times. */
static int patience;

static bool is_impatient(void *unused) {
    (void)unused;
    patience -= patience > 0;
    return patience == 0;
}

static void run_line(Interpreter *engine, Buffer *reply, Text line) {
    /* A copy of its own lets the sanitizer see a read past the line's end. */
    char *copy = malloc(line.size ? line.size : 1);
    CHECK(copy != NULL);
    memcpy(copy, line.bytes, line.size);
    Buffer before = {0}, after = {0};
    describe(engine, &before);
    reply->size = 0;
    patience = 1 + 8 * (int)(line.size % 8);
    Answer answer = interpreter_run(engine, (Text){copy, line.size}, 1);
    reply_flush(&engine->reply);
    check_reply(buffer_text(reply), engine->reply.json, answer);
    if (answer == ANSWER_OK) check_conforms(engine->command, buffer_text(reply));
    CHECK((answer == ANSWER_NONE) == options_at_end(line));
    describe(engine, &after);
    CHECK(answer == ANSWER_OK || text_equals(buffer_text(&before), buffer_text(&after)));
    buffer_free(&before);
    buffer_free(&after);
    free(copy);
}

static bool is_large_batch(Text line) {
    Text rest = line, name = text_take_word(&rest);
    return (text_is(name, "batch") || text_is(name, "playout")) && is_laborious(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer reply = {0};
    Interpreter *engine = engine_with_scores(text_of(""), &reply);
    engine->settings.stop = &(Stop){is_impatient, NULL};
    Lines lines = {.limit = 2000};
    Text rest = {(const char *)data, size}, line;
    for (LinesEvent event; (event = lines_next(&lines, &line)) != LINES_END;)
        if (event == LINES_NEED_INPUT) {
            Text piece = text_head(rest, rest.size < 1 + size % 97 ? rest.size : 1 + size % 97);
            lines_feed(&lines, piece);
            rest = text_from(rest, piece.size);
        } else if (event == LINES_LINE && !is_large_batch(line)) {
            run_line(engine, &reply, line);
        }
    lines_free(&lines);
    destroy_engine(engine);
    buffer_free(&reply);
    return 0;
}

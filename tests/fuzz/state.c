/* Any bytes as a state file. The right check is added, so that the search gets past it. A file that
 * loads may hold a false game, but every command on it is well-formed. */
#include "fuzz.h"

#include "game/state.h"

#include <inttypes.h>

static void run_commands(Interpreter *engine, Buffer *reply) {
    static const char *const lines[] = {
        "status",   "events", "peek",       "export", "undo 129", "events", "redo 999",
        "move LUR", "board",  "submit Ann", "undo 3", "move D",   "export", "hint depth=1"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        reply->size = 0;
        Answer answer = interpreter_run(engine, text_of(lines[i]), 1);
        reply_flush(&engine->reply);
        check_reply(buffer_text(reply), false, answer);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer file = {0}, reply = {0};
    size_t old_check = sizeof "check=01234567\n" - 1;
    if (size < old_check + 8) return 0;
    buffer_add(&file, (Text){(const char *)data, size - old_check});
    buffer_printf(&file, "check=%08" PRIx32 "\n", text_checksum(buffer_text(&file)));

    Interpreter *engine = engine_with_scores(text_of(""), &reply);
    Fault fault;
    if (state_read(buffer_text(&file), &engine->games[0], &fault)) {
        engine->game = &engine->games[0];
        run_commands(engine, &reply);
        state_write(engine->game, &file);
    }
    destroy_engine(engine);
    buffer_free(&file);
    buffer_free(&reply);
    return 0;
}

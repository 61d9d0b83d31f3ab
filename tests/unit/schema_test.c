/* Tests that every command's replies, in text and in JSON, are as its row in the table of commands
 * describes them. */
#include "conforms.h"

static Buffer heard;

static void check_command(Interpreter *engine, const char *line) {
    heard.size = 0;
    CHECK(interpreter_run(engine, text_of(line), 1) == ANSWER_OK);
    reply_flush(&engine->reply);
    check_conforms(engine->command, buffer_text(&heard));
}

/* These commands produce the lines, fields and missing values that the table's own examples do
 * not. */
static const char *const rarer[] = {
    "new 42 size=2x3 play=LDRULDRULDRU",
    "review all=yes",
    "submit Ann Lee # score=1",
    "top size=2x3 games=yes",
    "new board=2,2/4,8 score=5",
    "move U",
    "move L",
    "events",
    "export",
    "new board=2,4/8,16",
    "hint",
    "solve",
    "playout 1",
    "new 1 size=5 play=LD",
    "review all=yes",
    "batch 1 random",
    "evaluate depth=1 cells=1100000000000000u9k1000000000000",
};

static void every_reply_fits_its_row(bool json) {
    Settings settings = {.json = json, .scores.scratch = true};
    Interpreter *engine = interpreter_create(settings, reply_sink_to(&heard));
    for (size_t i = 0; i < COUNT_OF(rarer); i++)
        check_command(engine, rarer[i]);
    for (const Command *command = commands; command->run; command++) {
        engine->reply.json = json;
        check_command(engine, "new 42 size=2x3 play=LDRU");
        check_command(engine, "batch 4 42");
        check_command(engine, command->example);
    }
    interpreter_destroy(engine);
}

int main(void) {
    every_reply_fits_its_row(false);
    every_reply_fits_its_row(true);
    buffer_free(&heard);
    return 0;
}

/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#define _GNU_SOURCE /* for memfd_create */
#include "../unit/json.h"
#include "commands/commands.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whole lines of sound UTF-8, none of which can act on a terminal. */
static inline void check_harmless(Text text) {
    CHECK(text.size == 0 || text.bytes[text.size - 1] == '\n');
    while (text.size > 0) {
        uint32_t character = 0;
        size_t size = unicode_decode(text, &character);
        CHECK(size > 0 && (character == '\n' || !unicode_is_control(character)));
        text = text_from(text, size);
    }
}

/* Data lines and then one closing line that agrees with the answer, or one JSON object. */
static inline void check_reply(Text reply, bool json, Answer answer) {
    Buffer respelled = {0};
    CHECK((reply.size == 0) == (answer == ANSWER_NONE));
    check_harmless(reply);
    if (json && reply.size > 0) {
        json_to_text(reply, &respelled);
        reply = buffer_text(&respelled);
    }
    while (reply.size > 0) {
        Text line = text_take_until(&reply, '\n');
        CHECK(line.size > 0 && (json || line.bytes[line.size - 1] != ' '));
        Text word = text_take_until(&line, ' ');
        CHECK(text_is(word, "ok") == (reply.size == 0 && answer == ANSWER_OK));
        CHECK(text_is(word, "err") == (reply.size == 0 && answer == ANSWER_ERR));
    }
    buffer_free(&respelled);
}

/* Whether a line may ask for seconds of honest work, which would only slow the search. */
static inline bool is_laborious(Text line) {
    Text name = text_take_word(&line);
    if (text_is(name, "solve") || text_is(name, "odds")) return true;
    if (text_is(name, "hint") || text_is(name, "review") || text_is(name, "evaluate"))
        return !text_is(text_trim(line), "depth=1");
    if (!text_is(name, "playout") && !text_is(name, "batch")) return false;
    for (uint64_t number; line.size > 0;)
        if (!text_take_number(&line, &number))
            line = text_from(line, 1);
        else if (number > 99 && number <= 10000000)
            return true;
    return false;
}

/* Unpacking the player's weights takes far longer than any input does, so one hinter serves all. */
static Hinter *shared_hinter;

/* An engine whose scores file holds these bytes, in memory, so that no disk is waited for. */
static inline Interpreter *engine_with_scores(Text bytes, Buffer *reply) {
    int fd = memfd_create("scores", 0);
    CHECK(io_write(fd, bytes));
    Settings settings = {.scores = {.scratch = true, .scratch_file = fd}};
    Interpreter *engine = interpreter_create(settings, reply_sink_to(reply));
    engine->analyst.hinters[0] = shared_hinter;
    return engine;
}

static inline void destroy_engine(Interpreter *engine) {
    shared_hinter = engine->analyst.hinters[0];
    engine->analyst.hinters[0] = NULL;
    interpreter_destroy(engine);
}

#endif

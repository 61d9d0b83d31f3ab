/* Any bytes as the scores file: `top` is well-formed and harmless, and `submit` either leaves the
 * file as it is, or keeps all of it and adds an entry that can be found again. */
#include "fuzz.h"

static Buffer reply;

static bool succeeds(Interpreter *engine, const char *line) {
    reply.size = 0;
    Answer answer = interpreter_run(engine, text_of(line), 1);
    reply_flush(&engine->reply);
    check_reply(buffer_text(&reply), engine->reply.json, answer);
    buffer_printf(&reply, "%s", "");
    return answer == ANSWER_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text before = {(const char *)data, size};
    Interpreter *engine = engine_with_scores(before, &reply);

    bool readable = succeeds(engine, "top 2 games=yes");
    CHECK(succeeds(engine, "format json"));
    CHECK(succeeds(engine, "top size=3 four=50 period=week") == readable);
    /* Adding to UTF-16 replaces the file, which this one in memory has no name for. */
    if (size >= 2 && data[0] + data[1] == 0xFE + 0xFF) return destroy_engine(engine), 0;
    CHECK(succeeds(engine, "new 42 play=LDRU"));
    CHECK(succeeds(engine, "submit Zoë") == readable);
    CHECK(!readable || (succeeds(engine, "submit Zoë") && strstr(reply.bytes, "\"added\":0")));

    Buffer after = {0};
    int fd = engine->settings.scores.scratch_file;
    CHECK(lseek(fd, 0, SEEK_SET) == 0 && io_read_all(fd, &after));
    CHECK(readable ? after.size >= size : after.size == size);
    CHECK(text_equals(text_head(buffer_text(&after), size), before));
    buffer_free(&after);
    destroy_engine(engine);
    return 0;
}

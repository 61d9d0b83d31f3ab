#include "replay/record.h"

#include "commands/commands.h"
#include "replay/update.h"

#include <inttypes.h>

static void add(Recorder *recorder, const char *string) {
    buffer_add(&recorder->text, text_of(string));
}

static void add_line(Recorder *recorder, const char *mark, Text line) {
    add(recorder, mark);
    buffer_add(&recorder->text, text_trim(line));
    add(recorder, "\n");
}

static bool fail(Recorder *recorder, int cause) {
    if (!recorder->failed)
        io_complain("cannot record to '%s': %s", recorder->path, strerror(cause));
    recorder->failed = true;
    return false;
}

bool record_open(Recorder *recorder, const char *path, bool json, Drain output) {
    *recorder = (Recorder){.path = path, .output = output, .has_command = json};
    recorder->file = file_open(path, OPEN_NEW);
    if (recorder->file == NO_FILE && errno == EEXIST) {
        io_complain("'%s' exists already; remove it, or record to another file", path);
        return false;
    }
    if (recorder->file == NO_FILE) return fail(recorder, errno);
    if (json) add(recorder, "> format json\n{\"ok\":true}\n");
    return true;
}

static void hold(void *recorder, Text bytes) { buffer_add(&((Recorder *)recorder)->reply, bytes); }

Drain record_drain(Recorder *recorder) { return (Drain){hold, recorder}; }

/* ---- Exchanges ---- */

/* Returns the command with the seed that `random` got, and makes the reply fit that command. */
static Text pin_seed(Recorder *recorder, Text command) {
    Text reply = text_head(buffer_text(&recorder->reply), recorder->reply.size - 1);
    Text field = words_find(reply, text_of("seed")), digits = words_value(field);
    uint64_t seed = 0;
    text_take(&digits, "\"");
    text_take_number(&digits, &seed);
    /* `batch` tells its seed, in its last field, only when it was asked for a random one. */
    if (text_is(words_first(command), "batch")) {
        recorder->reply.size = (size_t)(field.bytes - reply.bytes) - 1;
        buffer_add(&recorder->reply, text_of(words_of(reply).json ? "}\n" : "\n"));
    }
    expect_pin_seed(command, seed, &recorder->pinned);
    return buffer_text(&recorder->pinned);
}

/* How deep `hint time=MS` gets is chance, but `hint depth=N` repeats its reply on any machine. */
static Text pin_depth(Recorder *recorder, Text command) {
    bool timed = false;
    for (Text rest = words_before_comment(command); rest.size > 0 && !timed;)
        if (!(timed = text_take(&rest, "time"))) rest = text_from(rest, 1);
    Text digits = words_field(buffer_text(&recorder->reply), "depth");
    uint64_t depth;
    if (!timed || !text_take_number(&digits, &depth) || depth == 0) return command;
    recorder->pinned.size = 0;
    buffer_printf(&recorder->pinned, "hint depth=%" PRIu64 " # reached by: ", depth);
    buffer_add(&recorder->pinned, text_trim(command));
    return buffer_text(&recorder->pinned);
}

static void add_exchange(Recorder *recorder, const Interpreter *engine, Text line, Answer answer) {
    bool random = expect_find_random(line).size > 0;
    /* Whether a forced spawn finds its cell empty depends on the seed. */
    bool by_chance = random && text_find(line, '@') < line.size;
    if (answer == ANSWER_ERR && (engine->fault.transient || by_chance)) {
        add_line(recorder, "# Left out, since it failed for a reason of that moment: ", line);
        return;
    }
    recorder->has_command = true;
    const Command *command = commands_find(words_first(line));
    if (answer == ANSWER_OK && random) line = pin_seed(recorder, line);
    if (answer == ANSWER_OK && text_is(words_first(line), "hint")) line = pin_depth(recorder, line);
    add_line(recorder, "> ", line);
    const Buffer *reply = &recorder->reply;
    if (answer == ANSWER_ERR) {
        expect_error(text_head(buffer_text(reply), reply->size - 1), &recorder->text);
        add(recorder, "\n");
    } else if (command->stability == REPLY_ALL_VARIES) {
        buffer_add(&recorder->text, expect_success(engine->reply.json));
    } else {
        buffer_add(&recorder->text, buffer_text(reply));
    }
}

bool record_line(Recorder *recorder, Interpreter *engine, Text line, Answer answer) {
    reply_flush(&engine->reply);
    if (recorder->reply.failed) return fail(recorder, ENOMEM);
    buffer_add(&recorder->replies, buffer_text(&recorder->reply));
    if (!line.bytes)
        add(recorder, "# Left out: a line that was too long to keep.\n");
    else if (answer == ANSWER_NONE)
        add_line(recorder, "", line);
    else
        add_exchange(recorder, engine, line, answer);
    recorder->reply.size = 0;

    if (recorder->replies.failed || recorder->pinned.failed) return fail(recorder, ENOMEM);
    return (recorder->text.size + recorder->replies.size < IO_CHUNK && !recorder->text.failed) ||
           record_flush(recorder);
}

bool record_resume(Recorder *recorder, Text lines, bool json) {
    Interpreter *engine = interpreter_create((Settings){.json = json}, record_drain(recorder));
    bool done = engine != NULL;
    if (lines.size > 0) add(recorder, "# The game, as the state file had it.\n");
    while (done && lines.size > 0) {
        Text line = text_take_until(&lines, '\n');
        done = interpreter_run(engine, line, 1) == ANSWER_OK;
        reply_flush(&engine->reply);
        done &= !recorder->reply.failed;
        if (done) add_exchange(recorder, engine, line, ANSWER_OK);
        recorder->reply.size = 0;
    }
    interpreter_destroy(engine);
    return done || fail(recorder, ENOMEM); /* nothing else stops a game that was played before */
}

/* ---- Writing ---- */

bool record_flush(Recorder *recorder) {
    if (recorder->failed || recorder->text.failed) return fail(recorder, ENOMEM);
    if (!io_write(recorder->file, buffer_text(&recorder->text))) {
        int cause = errno;
        file_truncate(recorder->file, recorder->size);
        return fail(recorder, cause);
    }
    recorder->size += recorder->text.size;
    recorder->output.take(recorder->output.context, buffer_text(&recorder->replies));
    recorder->text.size = recorder->replies.size = 0;
    return true;
}

bool record_close(Recorder *recorder) {
    /* A replay must have a command, and `quit` does what the end of input did. */
    if (!recorder->has_command) add(recorder, "> quit\nok\n");
    bool written = record_flush(recorder) && (file_sync(recorder->file) || fail(recorder, errno));
    file_close(recorder->file);
    buffer_free(&recorder->reply);
    buffer_free(&recorder->replies);
    buffer_free(&recorder->text);
    buffer_free(&recorder->pinned);
    return written;
}

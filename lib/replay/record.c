#include "replay/record.h"

#include "commands/commands.h"
#include "replay/update.h"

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

static void add_exchange(Recorder *recorder, const Interpreter *engine, Text line, Answer answer) {
    bool random = expect_find_random(line).size > 0;
    /* Whether a forced spawn finds its cell empty depends on the seed. */
    bool by_chance = random && text_find(line, '@') < line.size;
    if (answer == ANSWER_ERR && (engine->fault.transient || by_chance)) {
        add_line(recorder, "# Left out, since it failed for a reason of that moment: ", line);
        return;
    }
    recorder->has_command = true;
    add_line(recorder, "> ", random && answer == ANSWER_OK ? pin_seed(recorder, line) : line);
    const Buffer *reply = &recorder->reply;
    if (answer == ANSWER_ERR) {
        expect_error(text_head(buffer_text(reply), reply->size - 1), &recorder->text);
        add(recorder, "\n");
    } else if (commands_find(words_first(line))->stability == REPLY_ALL_VARIES) {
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

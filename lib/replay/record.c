#include "replay/record.h"

#include "commands/commands.h"
#include "replay/expect.h"

#include <errno.h>
#include <fcntl.h>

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
    recorder->fd = io_open(path, O_WRONLY | O_CREAT | O_EXCL);
    if (recorder->fd < 0 && errno == EEXIST) {
        io_complain("'%s' exists already; remove it, or record to another file", path);
        return false;
    }
    if (recorder->fd < 0) return fail(recorder, errno);
    if (json) add(recorder, "> format json\n{\"ok\":true}\n");
    return true;
}

static void hold(void *recorder, Text bytes) {
    buffer_add(&((Recorder *)recorder)->replies, bytes);
}

Drain record_drain(Recorder *recorder) { return (Drain){hold, recorder}; }

/* ---- Exchanges ---- */

static void add_exchange(Recorder *recorder, const Interpreter *engine, Text command, Answer answer,
                         Text reply) {
    if (answer == ANSWER_ERR && expect_was_mishap(engine)) {
        add_line(recorder, "# Left out, since it failed for a reason of that moment: ", command);
        return;
    }
    add_line(recorder, "> ", command);
    recorder->has_command = true;
    if (answer == ANSWER_ERR) {
        expect_line(text_take_until(&reply, '\n'), text_of(""), &recorder->text);
        add(recorder, "\n");
    } else if (engine->command->stability == REPLY_ALL_VARIES) {
        add(recorder, engine->reply.json ? "{\"ok\":true} ...\n" : "...\nok ...\n");
    } else {
        buffer_add(&recorder->text, reply);
    }
}

static Text take_reply(Recorder *recorder, Interpreter *engine) {
    reply_flush(&engine->reply);
    size_t start = recorder->recorded;
    recorder->recorded = recorder->replies.size;
    return text_from(buffer_text(&recorder->replies), start);
}

/* A number gets another reply than `random` does, so the engine is asked again, in private.
 * Both commands that take a seed start afresh, so that changes nothing. */
static void add_pinned(Recorder *recorder, Interpreter *engine, Answer first_answer) {
    size_t held = recorder->replies.size;
    Text command = buffer_text(&recorder->pinned);
    Answer answer = interpreter_run(engine, command, 1);
    Text reply = take_reply(recorder, engine);
    recorder->replies.failed |= answer != first_answer; /* which only a lack of memory explains */
    if (!recorder->replies.failed) add_exchange(recorder, engine, command, answer, reply);
    recorder->replies.size = recorder->recorded = held;
}

bool record_line(Recorder *recorder, Interpreter *engine, Text line, Answer answer) {
    Text reply = take_reply(recorder, engine);
    if (!line.bytes)
        add(recorder, "# Left out: a line that was too long to keep.\n");
    else if (answer == ANSWER_NONE)
        add_line(recorder, "", line);
    else if (!expect_pin_seed(engine, line, &recorder->pinned))
        add_exchange(recorder, engine, line, answer, reply);
    else if (!recorder->pinned.failed)
        add_pinned(recorder, engine, answer);

    if (recorder->replies.failed || recorder->pinned.failed) return fail(recorder, ENOMEM);
    return (recorder->text.size + recorder->replies.size < IO_CHUNK && !recorder->text.failed) ||
           record_flush(recorder);
}

/* ---- Writing ---- */

bool record_flush(Recorder *recorder) {
    if (recorder->failed || recorder->text.failed) return fail(recorder, ENOMEM);
    if (!io_write(recorder->fd, buffer_text(&recorder->text))) {
        int cause = errno;
        io_truncate(recorder->fd, recorder->size);
        return fail(recorder, cause);
    }
    recorder->size += (off_t)recorder->text.size;
    recorder->output.take(recorder->output.context, buffer_text(&recorder->replies));
    recorder->text.size = recorder->replies.size = recorder->recorded = 0;
    return true;
}

bool record_close(Recorder *recorder) {
    /* A replay needs a command, and the end of input is as good as this one. */
    if (!recorder->has_command) add(recorder, "> quit\nok\n");
    bool written = record_flush(recorder) && (io_sync(recorder->fd) || fail(recorder, errno));
    io_close(recorder->fd);
    buffer_free(&recorder->replies);
    buffer_free(&recorder->text);
    buffer_free(&recorder->pinned);
    return written;
}

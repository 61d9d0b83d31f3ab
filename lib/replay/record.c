#include "replay/record.h"

#include "commands/commands.h"
#include "game/state.h"

/* ---- What a file should hold ---- */

void record_command(const Interpreter *engine, Text line, Buffer *out) {
    const Rewrite *rewrite = &engine->rewrite;
    line = text_trim(line);
    if (rewrite->kind == REWRITE_SEED) {
        size_t at = (size_t)(rewrite->random.bytes - line.bytes);
        buffer_add(out, text_head(line, at));
        buffer_add(out, text_of(rewrite->with));
        line = text_from(line, at + rewrite->random.size);
    } else if (rewrite->kind == REWRITE_OPTIONS) {
        buffer_printf(out, "%s %s # reached by: ", engine->command->name, rewrite->with);
    }
    buffer_add(out, line);
}

/* Adds a line, without the fields that have any of these traits. With `partial`, the line ends in
 * ` ...`. A partial JSON line cannot check only a part of its data lines, so they are left out
 * too. */
static void add_line_without(const Command *command, Text line, unsigned traits, bool partial,
                             Buffer *out) {
    Fields fields = fields_of(command->reply, line);
    bool json = fields.words.json;
    if (!fields.schema) { /* another program's own line, of which no field is known to vary */
        buffer_add(out, line);
        buffer_add(out, text_of("\n"));
        return;
    }
    buffer_add(out, text_of(json ? "{" : ""));
    buffer_add(out, words_first(line));
    for (Field field; fields_next(&fields, &field);) {
        if (schema_says(field.schema, traits) ||
            (partial && words_hold_lines(field.word, &(Words){0})))
            continue;
        buffer_add(out, text_of(json ? "," : " "));
        buffer_add(out, field.word);
    }
    buffer_add(out, text_of(json ? "}" : ""));
    buffer_add(out, text_of(partial ? " ...\n" : "\n"));
}

void record_reply(const Command *command, const Rewrite *rewrite, Text reply, bool alone,
                  Buffer *out) {
    Text closing = words_closing_line(reply), code;
    Text data = text_head(reply, (size_t)(closing.bytes - reply.bytes));
    bool json = words_of(closing).json, is_error = words_are_error(closing, &code);
    Stability stability = command && !is_error ? command->stability : REPLY_FROZEN;
    if (is_error && code.size > 0) { /* keep only the code, as the message may be reworded */
        buffer_add(out, text_head(reply, (size_t)(code.bytes - reply.bytes) + code.size));
        buffer_add(out, text_of(json ? "}\n" : "\n"));
    } else if (stability == REPLY_LOCAL && alone) {
        while (reply.size > 0)
            add_line_without(command, text_take_until(&reply, '\n'), VARIES, true, out);
    } else if (stability == REPLY_LOCAL || stability == REPLY_PROSE) {
        buffer_add(out, text_of(json ? "{\"ok\":true} ...\n" : "...\nok ...\n"));
    } else if (command && rewrite->kind == REWRITE_SEED) {
        buffer_add(out, data);
        add_line_without(command, closing, IF_RANDOM, false, out);
    } else {
        buffer_add(out, reply);
    }
}

/* ---- A live recording ---- */

static void add(Recorder *recorder, const char *string) {
    buffer_add(&recorder->text, text_of(string));
}

static bool fail(Recorder *recorder, int cause) {
    if (!recorder->failed)
        io_complain("cannot record to '%s': %s", recorder->path, strerror(cause));
    recorder->failed = true;
    return false;
}

bool record_open(Recorder *recorder, const char *path, bool json) {
    *recorder = (Recorder){.path = path, .has_command = json};
    recorder->file = file_open(path, OPEN_NEW);
    if (recorder->file == NO_FILE && errno == EEXIST) {
        io_complain("'%s' exists already; remove it, or record to another file", path);
        return false;
    }
    if (recorder->file == NO_FILE) return fail(recorder, errno);
    if (json) add(recorder, "> format json\n{\"ok\":true}\n");
    return true;
}

void record_line(Recorder *recorder, const Interpreter *engine, Text line, Answer answer,
                 Text reply) {
    bool by_chance = (answer == ANSWER_ERR && engine->fault.transient) ||
                     (answer == ANSWER_OK && engine->rewrite.kind == REWRITE_IMPOSSIBLE);
    if (!line.bytes) {
        add(recorder, "# Left out: a line that was too long to keep.\n");
    } else if (answer == ANSWER_NONE || by_chance) {
        if (by_chance) add(recorder, "# Left out, since no later run would get its reply: ");
        buffer_add(&recorder->text, text_trim(line));
        add(recorder, "\n");
    } else {
        recorder->has_command = true;
        add(recorder, "> ");
        record_command(engine, line, &recorder->text);
        add(recorder, "\n");
        record_reply(engine->command, &engine->rewrite, reply, false, &recorder->text);
    }
}

void record_resume(Recorder *recorder, const Game *game, bool json) {
    Buffer lines = {0}, reply = {0};
    state_write_commands(game, &lines);
    Interpreter *engine = interpreter_create((Settings){.json = json}, reply_sink_to(&reply));
    bool done = engine && !lines.failed;
    add(recorder, "# The game, as the state file had it.\n");
    for (Text rest = buffer_text(&lines); done && rest.size > 0; reply.size = 0) {
        Text line = text_take_until(&rest, '\n');
        Answer answer = interpreter_run(engine, line, 1);
        reply_flush(&engine->reply);
        done = answer == ANSWER_OK && !reply.failed;
        if (done) record_line(recorder, engine, line, answer, buffer_text(&reply));
    }
    interpreter_destroy(engine);
    buffer_free(&lines);
    buffer_free(&reply);
    recorder->text.failed |= !done; /* replaying a saved game can fail only for lack of memory */
}

bool record_flush(Recorder *recorder) {
    if (recorder->failed || recorder->text.failed) return fail(recorder, ENOMEM);
    if (!io_append(recorder->file, recorder->size, buffer_text(&recorder->text), false))
        return fail(recorder, errno);
    recorder->size += recorder->text.size;
    recorder->text.size = 0;
    return true;
}

bool record_close(Recorder *recorder) {
    /* A replay file must have a command. `quit` does the same as the end of input did. */
    if (!recorder->has_command) add(recorder, "> quit\nok\n");
    bool written = record_flush(recorder) && (file_sync(recorder->file) || fail(recorder, errno));
    file_close(recorder->file);
    buffer_free(&recorder->text);
    return written;
}

#include "replay/record.h"

#include "commands/commands.h"

/* ---- What a file should hold ---- */

static void add_between(Buffer *out, Text text, size_t start, size_t end) {
    buffer_add(out, text_from(text_head(text, end), start));
}

void record_command(const Interpreter *engine, Text line, Buffer *out) {
    const Pin *pin = &engine->pin;
    Text trimmed = text_trim(line);
    if (!pin->part.bytes) {
        buffer_add(out, trimmed);
    } else if (text_is_digit(pin->with[0])) {
        size_t at = (size_t)(pin->part.bytes - trimmed.bytes);
        buffer_add(out, text_head(trimmed, at));
        buffer_add(out, text_of(pin->with));
        buffer_add(out, text_from(trimmed, at + pin->part.size));
    } else {
        buffer_printf(out, "%s %s # reached by: ", engine->command->name, pin->with);
        buffer_add(out, trimmed);
    }
}

/* Adds each line as a partial one, without the fields that vary. In JSON a partial line cannot
 * reach into the data lines, so they are left out. */
static void add_partial(const Command *command, const Outline *outline, bool json, Buffer *out) {
    Text text = buffer_text(&outline->text);
    size_t count, start = 0;
    const Mark *marks = outline_marks(outline, &count), *end = marks + count;
    for (const Mark *first = marks, *last; first < end; first = last + 1) {
        for (last = first; last->name; last++)
            continue;
        if (json && last + 1 < end) continue;
        if (json)
            buffer_add(out, text_of("{\"ok\":true"));
        else
            add_between(out, text, start, first->start);
        for (const Mark *field = first; field < last; field++)
            if (!commands_let_vary(command, text_of(field->name)))
                add_between(out, text, field->start, field[1].start);
        buffer_add(out, text_of(json ? "} ...\n" : " ...\n"));
        start = last->start + 1;
    }
}

void record_reply(const Interpreter *engine, Answer answer, bool alone, Buffer *out) {
    const Outline *outline = engine->reply.outline;
    bool json = engine->reply.json;
    Stability stability = answer == ANSWER_OK ? engine->command->stability : REPLY_FROZEN;
    if (stability == REPLY_LOCAL && alone) {
        add_partial(engine->command, outline, json, out);
    } else if (stability == REPLY_LOCAL || stability == REPLY_PROSE) {
        buffer_add(out, text_of(json ? "{\"ok\":true} ...\n" : "...\nok ...\n"));
    } else if (outline->aside) {
        add_between(out, buffer_text(&outline->text), 0, outline->aside);
        buffer_add(out, text_of(json ? "}\n" : "\n"));
    } else {
        buffer_add(out, buffer_text(&outline->text));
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

void record_line(Recorder *recorder, const Interpreter *engine, Text line, Answer answer) {
    bool by_chance = answer == ANSWER_ERR
                         ? engine->fault.transient
                         : answer == ANSWER_OK && engine->pin.part.bytes && !engine->pin.with[0];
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
        record_reply(engine, answer, false, &recorder->text);
    }
}

void record_resume(Recorder *recorder, Text lines, bool json) {
    Outline outline = {0};
    Interpreter *engine = interpreter_create((Settings){.json = json}, (Sink){0});
    bool done = engine != NULL;
    if (done) engine->reply.outline = &outline;
    if (lines.size > 0) add(recorder, "# The game, as the state file had it.\n");
    while (done && lines.size > 0) {
        Text line = text_take_until(&lines, '\n');
        outline_clear(&outline);
        done = interpreter_run(engine, line, 1) == ANSWER_OK && !outline.text.failed;
        if (done) record_line(recorder, engine, line, ANSWER_OK);
    }
    interpreter_destroy(engine);
    outline_free(&outline);
    recorder->text.failed |= !done; /* only a lack of memory stops a game that was played before */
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
    /* A replay must have a command, and `quit` does what the end of input did. */
    if (!recorder->has_command) add(recorder, "> quit\nok\n");
    bool written = record_flush(recorder) && (file_sync(recorder->file) || fail(recorder, errno));
    file_close(recorder->file);
    buffer_free(&recorder->text);
    return written;
}

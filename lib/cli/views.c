#include "cli/views.h"

#include "game/state.h"

static bool are_names(Text list) {
    for (Text rest = list; rest.size > 0;)
        if (text_trim(text_take_until(&rest, ',')).size == 0) return false;
    return list.size > 0 && list.bytes[list.size - 1] != ',';
}

static bool fail(Views *views, const char *cause) {
    if (!views->failed && cause) io_complain("%s", cause);
    views->failed = true;
    return false;
}

bool views_start(Views *views, Interpreter *engine) {
    bool json = engine->reply.json;
    if (views->fields && json)
        return fail(views, "--fields picks from text replies, so it does not go with --json");
    if (views->fields && !are_names(text_of(views->fields)))
        return fail(views, "--fields takes names with commas between them, as in score,moves");
    if (views->record && !record_open(&views->recorder, views->record, json)) return false;
    views->engine = engine;
    views->on = views->record || views->fields;
    if (views->on) engine->reply.outline = &views->outline;
    return true;
}

/* Adds the values of a line that has all the fields. */
static void pick(Views *views, const Mark *line) {
    size_t start = views->held.size;
    for (Text names = text_of(views->fields); names.size > 0;) {
        Text name = text_trim(text_take_until(&names, ','));
        const Mark *field = line;
        while (field->name && !text_equals(text_of(field->name), name))
            field++;
        if (!field->name) {
            views->held.size = start;
            return;
        }
        Text text = text_head(buffer_text(&views->outline.text), field[1].start);
        buffer_add(&views->held, text_from(text, field->start + name.size + strlen(" =")));
        buffer_add(&views->held, text_of(names.size > 0 ? " " : "\n"));
    }
    views->matched = true;
}

bool views_add(Views *views, Text line, Answer answer) {
    Outline *outline = &views->outline;
    if (outline->text.failed) return fail(views, "out of memory");
    if (views->record) record_line(&views->recorder, views->engine, line, answer);
    if (!views->fields) {
        buffer_add(&views->held, buffer_text(&outline->text));
    } else if (answer == ANSWER_ERR) {
        if (views_flush(views))
            views->errors.take(views->errors.context, buffer_text(&outline->text));
    } else if (!views->engine->reply.json) {
        size_t count;
        const Mark *marks = outline_marks(outline, &count);
        for (size_t i = 0; i < count; i++)
            if (i == 0 || !marks[i - 1].name) pick(views, &marks[i]);
    }
    outline_clear(outline);
    const Buffer *recorded = &views->recorder.text;
    bool may_wait = views->held.size + recorded->size < IO_CHUNK && !views->held.failed &&
                    !recorded->failed && !views->failed;
    return may_wait || views_flush(views);
}

bool views_resume(Views *views) {
    const Interpreter *engine = views->engine;
    if (!views->record) return true;
    if (!engine->game) { /* and no command takes a game away */
        io_complain("the game in the state file was removed during the recording");
        return false;
    }
    Buffer commands = {0};
    state_write_commands(engine->game, &commands);
    views->recorder.text.failed |= commands.failed;
    if (!commands.failed)
        record_resume(&views->recorder, buffer_text(&commands), engine->reply.json);
    buffer_free(&commands);
    return !views->recorder.text.failed || views_flush(views);
}

bool views_flush(Views *views) {
    Reply *reply = &views->engine->reply;
    reply_flush(reply);
    if (views->failed || views->held.failed) return fail(views, "out of memory");
    if (views->record && !record_flush(&views->recorder)) return fail(views, NULL);
    if (views->held.size > 0) reply->sink.take(reply->sink.context, buffer_text(&views->held));
    views->held.size = 0;
    return true;
}

ExitStatus views_end(Views *views) {
    if (views->record && !record_close(&views->recorder)) views->failed = true;
    views->engine->reply.outline = NULL;
    outline_free(&views->outline);
    buffer_free(&views->held);
    if (views->failed) return EXIT_TROUBLE;
    if (!views->fields || views->matched) return EXIT_FINE;
    io_complain("no line of the replies had %s '%s'",
                strchr(views->fields, ',') ? "all of the fields" : "the field", views->fields);
    return EXIT_FAILED;
}

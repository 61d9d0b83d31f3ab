#include "replay/script.h"

#include "base/bytes.h"
#include "commands/commands.h"
#include "replay/words.h"

Text script_decode(Text bytes, Lines *encoding, Buffer *storage) {
    *encoding = (Lines){0};
    if (bytes.size >= 2) lines_feed(encoding, text_head(bytes, 2));
    lines_free(encoding);
    if (encoding->encoding != LINES_UTF16) return bytes;
    Utf16 decoder = encoding->utf16;
    while (bytes.size > 0 && buffer_reserve(storage, bytes.size / 2 + 8))
        storage->size += unicode_from_utf16(&decoder, &bytes, storage->bytes + storage->size,
                                            storage->capacity - storage->size);
    if (decoder.has_byte || decoder.surrogate) buffer_add(storage, text_of("\xFF"));
    return buffer_text(storage);
}

/* ---- Lines ---- */

static ScriptLine take_line(Text *rest) {
    Text text = *rest;
    size_t size = 0;
    while (text.size - size >= 8 && bytes_first_below(bytes_load(text.bytes + size), '\r' + 1) == 8)
        size += 8;
    while (size < text.size && text.bytes[size] != '\n' && text.bytes[size] != '\r')
        size++;
    Text content = text_head(text, size), after = text_from(text, size);
    text_take(&after, "\r");
    text_take(&after, "\n");
    *rest = after;

    while (text_take(&content, UNICODE_BYTE_ORDER_MARK))
        continue;
    content = text_trim(content);
    if (content.size > 0 && content.bytes[0] == '#') content.size = 0;
    Text whole = text_head(text, text.size - after.size);
    return (ScriptLine){whole, content, text_from(whole, size)};
}

ScriptLine script_take_line(Text *reply) {
    ScriptLine line = take_line(reply);
    line.content = words_before_comment(line.content);
    return line;
}

Text script_take_expected(Text *reply) {
    Text content = text_head(*reply, 0);
    while (reply->size > 0 && content.size == 0)
        content = script_take_line(reply).content;
    return content;
}

/* ---- Exchanges ---- */

static bool fail(Script *script, const char *mistake) {
    script->mistake = mistake;
    return false;
}

static bool is_conflict_marker(Text content) {
    return text_take(&content, "<<<<<<<") || text_take(&content, "=======") ||
           text_take(&content, ">>>>>>>") || text_take(&content, "|||||||");
}

static void note_comment(Text *comment, Text line) {
    if (text_find(line, '#') == line.size) return;
    if (comment->size > 0 && comment->bytes + comment->size == line.bytes)
        comment->size += line.size;
    else
        *comment = line;
}

/* Takes lines up to the next that has content. False at the end, and at a mistake. */
static bool next_line(Script *script, ScriptLine *line) {
    do {
        if (script->rest.size == 0) return false;
        *line = take_line(&script->rest);
        script->number++;
        if (line->ending.size > 0) script->ending = line->ending;
        if (line->content.size == 0) note_comment(&script->comment, line->whole);
    } while (line->content.size == 0);
    const Text content = line->content;
    if (is_conflict_marker(content)) return fail(script, "a merge-conflict marker");
    if (content.bytes[0] == '\033') return fail(script, "a terminal's colour code starts the line");
    if (content.bytes[0] == '\0' || (content.size > 1 && content.bytes[1] == '\0'))
        return fail(script, "the file is binary, or UTF-16 with no byte-order mark");
    return true;
}

static bool take_command(Script *script, Exchange *exchange) {
    ScriptLine line;
    script->comment.size = 0;
    if (!next_line(script, &line)) return false;
    if (!text_take(&line.content, ">"))
        return fail(script, "a reply with no command; a command's line starts with '> '");
    if (options_at_end(line.content)) return fail(script, "no command after the '>'");
    if (script->quit) return fail(script, "a command after 'quit' can never be answered");
    Text arguments = line.content;
    script->quit = text_is(text_take_word(&arguments), "quit") && options_at_end(arguments);
    script->started = true;
    *exchange = (Exchange){script->number, script->comment, text_skip_blanks(line.content),
                           text_head(script->rest, 0),
                           script->ending.size > 0 ? script->ending : text_of("\n")};
    return true;
}

/* An update would replace such a line as a wrong reply. Only `help` has lines like it. */
static bool is_unmarked_command(Text content, Text command) {
    return commands_find(text_take_word(&content)) && !text_is(text_take_word(&command), "help");
}

static bool take_reply(Script *script, Exchange *exchange) {
    bool checks = false;
    for (bool closed = false; !closed;) {
        Script ahead = *script;
        ScriptLine line;
        if (!next_line(&ahead, &line) || line.content.bytes[0] == '>') {
            if (!ahead.mistake) break;
            *script = ahead;
            return false;
        }
        *script = ahead;
        exchange->reply.size = (size_t)(script->rest.bytes - exchange->reply.bytes);
        closed = words_close_reply(line.content);
        checks |= closed || !words_are_gap(words_before_comment(line.content));
        if (!closed && script->unfinished && is_unmarked_command(line.content, exchange->command))
            return fail(script, "a command with no '> ' before it");
    }
    if (checks || script->unfinished) return true;
    script->number = exchange->number;
    return fail(script, "a command with no expected reply; --update fills it in");
}

bool script_next(Script *script, Exchange *exchange) {
    if (take_command(script, exchange)) return take_reply(script, exchange);
    if (script->started || script->mistake) return false;
    script->number = 1;
    return fail(script, "no command in the file; a command's line starts with '> '");
}

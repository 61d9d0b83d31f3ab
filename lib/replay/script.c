#include "replay/script.h"

#include "base/compiler.h"
#include "base/unicode.h"

/* ---- Words ---- */

Words words_of(Text line) {
    line = text_skip_blanks(line);
    bool json = text_take(&line, "{");
    return (Words){line, json};
}

/* The index after the JSON byte at `at`, or after the whole string that starts there. */
static size_t step_over(Text json, size_t at) {
    if (json.bytes[at++] != '"') return at;
    while (at < json.size && json.bytes[at] != '"')
        at += json.bytes[at] == '\\' ? 2 : 1;
    return at < json.size ? at + 1 : json.size;
}

static Text take_member(Text *rest) {
    size_t size = 0, depth = 0;
    for (; size < rest->size; size = step_over(*rest, size)) {
        char c = rest->bytes[size];
        if (depth == 0 && (c == ',' || c == '}')) break;
        if (c == '[' || c == '{') depth++;
        if ((c == ']' || c == '}') && depth > 0) depth--;
    }
    Text member = text_trim(text_head(*rest, size));
    *rest = text_from(*rest, size + (size < rest->size));
    return member;
}

Text words_take(Words *words) {
    if (!words->json) return text_take_word(&words->rest);
    Text member = take_member(&words->rest);
    while (member.size == 0 && words->rest.size > 0)
        member = take_member(&words->rest);
    return member;
}

Text words_first(Text line) {
    Words words = words_of(line);
    return words_take(&words);
}

Text words_name(Text word) {
    char end = text_take(&word, "\"") ? '"' : '=';
    size_t size = text_find(word, end);
    return text_head(word, size < word.size ? size : 0);
}

Text words_value(Text word) {
    char separator = text_take(&word, "\"") ? ':' : '=';
    text_take_until(&word, separator);
    return word;
}

Text words_find(Text line, Text name) {
    Words words = words_of(line);
    Text word = words_take(&words);
    while (word.size > 0 && !text_equals(words_name(word), name))
        word = words_take(&words);
    return word;
}

Text words_field(Text line, const char *name) {
    return words_value(words_find(line, text_of(name)));
}

bool words_close_reply(Text line) {
    Words words = words_of(line);
    if (words.json) return true;
    Text first = words_take(&words);
    return text_equals(first, text_of("ok")) || text_equals(first, text_of("err"));
}

bool words_are_error(Text line, Text *code) {
    Words words = words_of(line);
    if (!text_equals(words_take(&words), text_of(words.json ? "\"ok\":false" : "err")))
        return false;
    *code = words.json ? words_find(line, text_of("error")) : words_take(&words);
    return true;
}

Text words_before_comment(Text line) {
    if (text_find(line, '#') == line.size || words_are_entry(line)) return line;
    bool json = words_of(line).json;
    for (size_t at = 0; at < line.size; at = json ? step_over(line, at) : at + 1) {
        size_t next = at + text_blank_size(text_from(line, at));
        if (next > at && next < line.size && line.bytes[next] == '#')
            return text_trim(text_head(line, at));
    }
    return line;
}

bool words_take_partial(Text *line) {
    if (line->size < 3 || !words_are_gap(text_from(*line, line->size - 3))) return false;
    Text given = text_trim(text_head(*line, line->size - 3));
    if (given.bytes + given.size == line->bytes + line->size - 3) return false; /* no blank */
    *line = given;
    return true;
}

/* ---- Lines ---- */

static ScriptLine take_line(Text *rest) {
    Text text = *rest;
    size_t size = 0;
    /* Skip eight bytes at a time while none of them can be a line ending. */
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

uint64_t script_line_number(const Exchange *exchange, const char *part) {
    uint64_t number = exchange->number;
    for (Text reply = exchange->reply; reply.size > 0 && (!part || reply.bytes <= part); number++)
        script_take_line(&reply);
    return number;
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

/* Adds the line to the block of comments that it continues, or starts a new block. */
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

static bool is_blank_or_comment(Text text) {
    text = text_skip_blanks(text);
    return text.size == 0 || text.bytes[0] == '#';
}

static bool take_command(Script *script, Exchange *exchange) {
    ScriptLine line;
    script->comment.size = 0;
    if (!next_line(script, &line)) return false;
    if (!text_take(&line.content, ">"))
        return fail(script, "a reply with no command; a command's line starts with '> '");
    if (is_blank_or_comment(line.content)) return fail(script, "no command after the '>'");
    if (script->quit) return fail(script, "a command after 'quit' can never be answered");
    Text arguments = line.content;
    script->quit = text_is(text_take_word(&arguments), "quit") && is_blank_or_comment(arguments);
    script->started = true;
    *exchange = (Exchange){script->number, script->comment, text_skip_blanks(line.content),
                           text_head(script->rest, 0),
                           script->ending.size > 0 ? script->ending : text_of("\n")};
    return true;
}

static bool take_reply(Script *script, Exchange *exchange) {
    bool checks = false; /* a reply of only gaps could never fail */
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

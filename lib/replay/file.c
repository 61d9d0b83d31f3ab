#include "replay/file.h"

#include "base/compiler.h"
#include "commands/commands.h"

/* ---- Words ---- */

Words words_of(Text line) {
    if (!line.bytes) line = text_of("");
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

Text words_unquoted(Text value) {
    bool quoted = value.size > 1 && value.bytes[value.size - 1] == '"' && text_take(&value, "\"");
    return text_head(value, value.size - quoted);
}

bool words_have(Text line, Text word) {
    Words words = words_of(line);
    for (Text next; (next = words_take(&words)).size > 0;)
        if (text_equals(next, word)) return true;
    return false;
}

Text words_kind(Text line) {
    if (words_of(line).json) return words_unquoted(words_field(line, "kind"));
    return words_close_reply(line) ? text_of("") : words_first(line);
}

bool words_are_kind(Text kind) {
    return text_to_number(kind, 10, &(uint64_t){0}) ||
           words_have(text_of("after slide merge spawn mistake turn playout entry"), kind);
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

static ReplayLine take_line(Text *rest) {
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
    return (ReplayLine){whole, content, text_from(whole, size)};
}

ReplayLine replay_take_line(Text *reply) {
    ReplayLine line = take_line(reply);
    line.content = words_before_comment(line.content);
    return line;
}

Text replay_take_expected(Text *reply) {
    Text content = text_head(*reply, 0);
    while (reply->size > 0 && content.size == 0)
        content = replay_take_line(reply).content;
    return content;
}

Text replay_last_line(Text lines) {
    Text line = lines;
    while (lines.size > 0)
        line = text_take_until(&lines, '\n');
    return line;
}

Text replay_take_comment(Text *comment) {
    ReplayLine line = take_line(comment);
    Text text = text_head(line.whole, line.whole.size - line.ending.size);
    return text_trim(text_from(text, text_find(text, '#')));
}

uint64_t replay_line_number(const Exchange *exchange, const char *part) {
    uint64_t number = exchange->number;
    for (Text reply = exchange->reply; reply.size > 0 && (!part || reply.bytes <= part); number++)
        replay_take_line(&reply);
    return number;
}

/* ---- Exchanges ---- */

static bool fail(ReplayFile *file, const char *mistake) {
    file->mistake = mistake;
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
static bool next_line(ReplayFile *file, ReplayLine *line) {
    do {
        if (file->rest.size == 0) return false;
        *line = take_line(&file->rest);
        file->number++;
        if (line->ending.size > 0) file->ending = line->ending;
        if (line->content.size == 0) note_comment(&file->comment, line->whole);
    } while (line->content.size == 0);
    const Text content = line->content;
    if (is_conflict_marker(content)) return fail(file, "a merge-conflict marker");
    if (content.bytes[0] == '\033') return fail(file, "a terminal's colour code starts the line");
    if (content.bytes[0] == '\0' || (content.size > 1 && content.bytes[1] == '\0'))
        return fail(file, "the file is binary, or UTF-16 with no byte-order mark");
    return true;
}

static bool take_command(ReplayFile *file, Exchange *exchange) {
    ReplayLine line;
    file->comment.size = 0;
    if (!next_line(file, &line)) return false;
    if (!text_take(&line.content, ">"))
        return fail(file, "a reply with no command; a command's line starts with '> '");
    if (options_at_end(line.content)) return fail(file, "no command after the '>'");
    if (file->quit) return fail(file, "a command after 'quit' can never be answered");
    Text arguments = line.content;
    const Command *command = commands_find(text_take_word(&arguments));
    file->quit = command && command->effect == EFFECT_QUIT && options_at_end(arguments);
    *exchange = (Exchange){file->number,
                           file->comment,
                           text_skip_blanks(line.content),
                           command,
                           text_head(file->rest, 0),
                           file->ending.size > 0 ? file->ending : text_of("\n"),
                           !file->started || (command && command->effect == EFFECT_NEW_GAME)};
    file->started = true;
    return true;
}

static bool take_reply(ReplayFile *file, Exchange *exchange) {
    bool checks = false; /* a reply of only gaps could never fail */
    for (bool closed = false; !closed;) {
        ReplayFile ahead = *file;
        ReplayLine line;
        if (!next_line(&ahead, &line) || line.content.bytes[0] == '>') {
            if (!ahead.mistake) break;
            *file = ahead;
            return false;
        }
        *file = ahead;
        exchange->reply.size = (size_t)(file->rest.bytes - exchange->reply.bytes);
        closed = words_close_reply(line.content);
        checks |= closed || !words_are_gap(words_before_comment(line.content));
    }
    if (checks || file->unfinished) return true;
    file->number = exchange->number;
    return fail(file, "a command with no expected reply; --update fills it in");
}

bool replay_next(ReplayFile *file, Exchange *exchange) {
    if (take_command(file, exchange)) return take_reply(file, exchange);
    if (file->started || file->mistake) return false;
    file->number = 1;
    return fail(file, "no command in the file; a command's line starts with '> '");
}

#include "protocol/words.h"

/* ---- Words ---- */

Words words_of(Text line) {
    if (!line.bytes) line = text_of("");
    line = text_skip_blanks(line);
    bool json = text_take(&line, "{");
    return (Words){line, json};
}

size_t words_json_step(Text json) {
    if (json.bytes[0] != '"') return 1;
    size_t at = 1;
    while (at < json.size && json.bytes[at] != '"')
        at += json.bytes[at] == '\\' ? 2 : 1;
    return at < json.size ? at + 1 : json.size;
}

/* Takes one member of a JSON object, or one element of an array. It ends at the next comma or
 * closing brace that is outside all strings and brackets. */
static Text take_member(Text *rest) {
    size_t size = 0, depth = 0;
    for (; size < rest->size; size += words_json_step(text_from(*rest, size))) {
        char c = rest->bytes[size];
        if (depth == 0 && (c == ',' || c == '}')) break;
        if (c == '[' || c == '{') depth++;
        if ((c == ']' || c == '}') && depth > 0) depth--;
    }
    Text member = text_trim(text_head(*rest, size));
    *rest = text_from(*rest, size + (size < rest->size));
    return member;
}

/* Does what text_take_word does, but faster for a long word, such as a board or the cells of a
 * batch. It skips visible ASCII eight bytes at a time, and leaves the rest to text_take_word. */
static Text take_long_word(Text *rest) {
    Text text = text_skip_blanks(*rest);
    size_t size = 0, step = 8;
    for (; step == 8 && text.size - size >= 8; size += step) {
        uint64_t bytes = bytes_load(text.bytes + size);
        step = bytes & BYTES_ONES << 7 ? 0 : bytes_first_below(bytes, ' ' + 1);
    }
    *rest = text_from(text, size);
    if (text_blank_size(*rest) == 0) size += text_take_word(rest).size;
    return text_head(text, size);
}

Text words_take(Words *words) {
    if (!words->json) return take_long_word(&words->rest);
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
    return separator == ':' ? text_skip_blanks(word) : word;
}

Text words_find(Text line, Text name) {
    Words words = words_of(line);
    Text word = words_take(&words);
    while (word.size > 0 && !words_is_named(word, name))
        word = words_take(&words);
    return word;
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

/* ---- Lines ---- */

Text words_kind(Text line) {
    Words words = words_of(line);
    Text first = words_take(&words);
    if (!words.json) return first;
    if (text_is(words_name(first), "kind")) return words_unquoted(words_value(first));
    if (!words_is_named(first, text_of("ok"))) return text_of("");
    return text_of(text_is(words_value(first), "true") ? "ok" : "err");
}

bool words_close_reply(Text line) {
    Words words = words_of(line);
    if (words.json) return true;
    Text first = text_take_word(&words.rest);
    return text_equals(first, text_of("ok")) || text_equals(first, text_of("err"));
}

bool words_are_error(Text line, Text *code) {
    if (!text_equals(words_kind(line), text_of("err"))) return false;
    Words words = words_of(line);
    words_take(&words);
    *code = words.json ? words_find(line, text_of("error")) : words_take(&words);
    return true;
}

bool words_are_row(Text line) { return text_to_number(words_first(line), 10, &(uint64_t){0}); }

/* ---- Replies ---- */

Text words_closing_line(Text reply) {
    Text line = reply;
    while (reply.size > 0)
        line = text_take_until(&reply, '\n');
    return line;
}

bool words_hold_lines(Text word, Words *lines) {
    if (!text_take(&word, "\"lines\":")) return false;
    if (text_take(&word, "[") && word.size > 0) word.size--;
    *lines = (Words){word, .json = true};
    return true;
}

Words words_data_lines(Text reply) {
    Text closing = words_closing_line(reply);
    Words members = words_of(closing);
    Words lines = {.rest = text_head(reply, (size_t)(closing.bytes - reply.bytes))};
    for (Text member; members.json && (member = words_take(&members)).size > 0;)
        if (words_hold_lines(member, &lines)) break;
    return lines;
}

Text words_take_line(Words *lines) {
    if (lines->rest.size == 0) return (Text){0};
    if (!lines->json) return text_take_until(&lines->rest, '\n');
    Text object = words_take(lines);
    return object.size > 0 ? object : (Text){0};
}

#include "replay/words.h"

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

#include "replay/update.h"

#include "replay/expect.h"
#include "replay/words.h"

/* ---- Edits ---- */

/* Copies what comes before a part of the old text, and skips that part. */
static void cut(Update *update, Text old) {
    size_t before = (size_t)(old.bytes - update->rest.bytes);
    buffer_add(&update->text, text_head(update->rest, before));
    update->rest = text_from(update->rest, before + old.size);
}

void update_replace(Update *update, Text old, Text with) {
    cut(update, old);
    buffer_add(&update->text, with);
}

static void insert_lines(Update *update, const char *at, Text lines, Text ending) {
    cut(update, (Text){at, 0});
    if (update->text.failed) return;
    char last = update->text.bytes[update->text.size - 1];
    if (last != '\n' && last != '\r') buffer_add(&update->text, ending);
    while (lines.size > 0) {
        expect_line(text_take_until(&lines, '\n'), text_of(""), &update->text);
        buffer_add(&update->text, ending);
    }
}

/* A comment after the line stays, on a line of its own. */
static void remove_line(Update *update, ScriptLine line) {
    size_t end = (size_t)(line.content.bytes - line.whole.bytes) + line.content.size;
    Text after = text_from(line.whole, end);
    cut(update, text_head(line.whole, end + text_find(after, '#')));
}

static void rewrite_line(Update *update, ScriptLine line, Text actual, Text ending) {
    bool has_comment = text_find(line.whole, '#') < line.whole.size;
    if (has_comment && words_are_entry(actual) && !words_are_entry(line.content)) {
        insert_lines(update, line.whole.bytes, actual, ending);
        remove_line(update, line);
        return;
    }
    /* A row of a grid brings its own indent. */
    const char *start =
        text_is_digit(words_first(actual).bytes[0]) ? line.whole.bytes : line.content.bytes;
    cut(update, (Text){start, (size_t)(line.content.bytes - start) + line.content.size});
    expect_line(actual, line.content, &update->text);
}

/* ---- Pairing the old lines with the actual ones ---- */

static Text first_line(Text lines) { return text_take_until(&lines, '\n'); }

static bool is_partial(Text line) { return words_take_partial(&line); }

/* The data lines from the one that an old line stands for; none if it stands for none. */
static Text find_partner(Comparer *comparer, Text old, Text next_old, bool after_gap, Text data) {
    if (after_gap || is_partial(old))
        for (Text rest = data; rest.size > 0; text_take_until(&rest, '\n'))
            if (compare_line(comparer, old, first_line(rest))) return rest;
    while (after_gap && data.size > 0 &&
           !text_equals(words_first(old), words_first(first_line(data))))
        text_take_until(&data, '\n');
    bool taken = is_partial(next_old) && compare_line(comparer, next_old, first_line(data)) &&
                 !compare_line(comparer, old, first_line(data));
    return taken ? text_from(data, data.size) : data;
}

void update_reply(Update *update, Comparer *comparer, const Exchange *exchange, Text actual) {
    Text data = text_head(actual, actual.size - 1);
    while (data.size > 0 && data.bytes[data.size - 1] != '\n')
        data.size--;
    Text closing = text_from(actual, data.size), reply = exchange->reply;
    bool after_gap = false, closed = false;

    while (reply.size > 0) {
        ScriptLine old = script_take_line(&reply);
        after_gap |= words_are_gap(old.content);
        if (old.content.size == 0 || words_are_gap(old.content)) continue;
        closed = words_close_reply(old.content);
        Text next_old = script_take_expected(&(Text){reply.bytes, reply.size});
        Text from =
            closed ? closing : find_partner(comparer, old.content, next_old, after_gap, data);
        if (from.size == 0) {
            remove_line(update, old);
            continue;
        }
        Text unpaired = text_head(data, (size_t)(from.bytes - data.bytes));
        if (!after_gap) insert_lines(update, old.whole.bytes, unpaired, exchange->ending);
        Text partner = text_take_until(&from, '\n');
        if (!compare_line(comparer, old.content, partner))
            rewrite_line(update, old, partner, exchange->ending);
        data = from;
        after_gap = false;
    }
    if (closed) return;
    if (!after_gap) insert_lines(update, reply.bytes, data, exchange->ending);
    insert_lines(update, reply.bytes, closing, exchange->ending);
}

static bool is_utf8(Text text) {
    for (size_t size; (size = unicode_decode(text, &(uint32_t){0})) > 0;)
        text = text_from(text, size);
    return text.size == 0;
}

bool update_finish(Update *update, const Lines *encoding, Buffer *out) {
    buffer_add(&update->text, update->rest);
    if (encoding->encoding == LINES_UTF16 && !is_utf8(buffer_text(&update->text))) return false;
    lines_encode(encoding, buffer_text(&update->text), out);
    return true;
}

#include "replay/update.h"

/* ---- What an update must not drop ---- */

/* Whether some reply has such a field. A line may be left from another command that stood above. */
static bool is_field(Text name) {
    static const char frozen[] =
        "board score moves state legal seed moved gain spawn max empty size four goal undone "
        "redone dir from to at tile play cells played rank entries added skipped period name "
        "protocol lines";
    bool known = words_have(text_of(frozen), name);
    for (const Command *command = commands; command->run; command++)
        known |= commands_let_vary(command, name);
    return known;
}

static bool is_error_code(Text word) {
    if (words_name(word).size > 0) word = words_unquoted(words_value(word));
    bool known = word.size == 0 || text_is(word, "?");
    for (FaultCode code = FAULT_UNKNOWN_COMMAND; code <= FAULT_STOPPED; code++)
        known |= text_is(word, fault_code_name(code));
    return known;
}

/* The first word of an old line that no reply could hold, or that this reply's line of its kind
 * lacks though it was chosen for a partial line. Empty if there is none. */
static Text find_foreign_word(Text old, Text fresh) {
    bool partial = words_take_partial(&old), closes = words_close_reply(old);
    Words words = words_of(old);
    Text kind = words_take(&words), like = {0}, code;
    while (fresh.size > 0 && !text_equals(words_first(like), kind))
        like = text_take_until(&fresh, '\n');
    if (!text_equals(words_first(like), kind)) like = (Text){0};
    if (words_are_error(old, &code)) return is_error_code(code) ? text_head(old, 0) : code;
    if (like.bytes && compare_line(NULL, old, like)) return text_head(old, 0);
    if (words.json ? !text_is(words_name(kind), "ok")
                   : !closes && !like.bytes && !words_are_kind(kind))
        return kind;

    bool is_row = !closes && text_is_digit(kind.bytes[0]);
    for (Text word; (word = words_take(&words)).size > 0;) {
        Text name = words_name(word);
        bool held = is_row ? text_to_number(word, 10, &(uint64_t){0})
                           : name.size > 0 && (words_find(like, name).size > 0 ||
                                               (is_field(name) && !(partial && like.bytes)));
        if (!held && !text_is(word, "?")) return word;
        if (words_are_entry(old) && text_is(name, "name")) break;
    }
    return text_head(old, 0);
}

Text update_find_foreign_word(const Exchange *exchange, Text actual) {
    Text reply = exchange->reply, word = {0};
    for (Text old; word.size == 0 && (old = replay_take_expected(&reply)).size > 0;)
        if (!words_are_gap(old)) word = find_foreign_word(old, actual);
    return word;
}

/* ---- Lines ---- */

/* Adds a fresh line. If it replaces a partial one of its kind, it keeps to that one's fields. */
static void add_line(Buffer *out, Text fresh, Text replaced) {
    size_t start = out->size, count = 0;
    bool keeps =
        words_take_partial(&replaced) && text_equals(words_first(replaced), words_first(fresh));
    Words given = words_of(replaced);
    for (Text old; keeps && (old = words_take(&given)).size > 0;) {
        Text name = words_name(old), word = name.size > 0 ? words_find(fresh, name) : old;
        if (!words_have(fresh, word)) continue;
        const char *joint = count++ > 0 ? "," : "{";
        if (given.json || count > 1) buffer_add(out, text_of(given.json ? joint : " "));
        buffer_add(out, word);
    }
    if (count > 1) { /* or else it would check next to nothing */
        buffer_add(out, text_of(given.json ? "} ..." : " ..."));
    } else {
        out->size = start;
        buffer_add(out, fresh);
    }
}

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
        buffer_add(&update->text, text_take_until(&lines, '\n'));
        buffer_add(&update->text, ending);
    }
}

/* A comment after the line stays, on a line of its own. */
static void remove_line(Update *update, ReplayLine line) {
    size_t end = (size_t)(line.content.bytes - line.whole.bytes) + line.content.size;
    Text after = text_from(line.whole, end);
    cut(update, text_head(line.whole, end + text_find(after, '#')));
}

static void rewrite_line(Update *update, ReplayLine line, Text fresh, Text ending) {
    bool has_comment = text_find(line.whole, '#') < line.whole.size;
    if (has_comment && words_are_entry(fresh) && !words_are_entry(line.content)) {
        insert_lines(update, line.whole.bytes, fresh, ending);
        remove_line(update, line);
        return;
    }
    /* A row of a grid brings its own indent. */
    const char *start =
        text_is_digit(words_first(fresh).bytes[0]) ? line.whole.bytes : line.content.bytes;
    cut(update, (Text){start, (size_t)(line.content.bytes - start) + line.content.size});
    add_line(&update->text, fresh, line.content);
}

/* ---- Pairing the old lines with the fresh ones ---- */

static Text first_line(Text lines) { return text_take_until(&lines, '\n'); }

/* Finds the fresh line that an old one should become, and returns the data lines from there on.
 * They are empty if the old line should go. */
static Text find_partner(const Advice *advice, Text old, Text next_old, bool after_gap, Text data) {
    if (after_gap || words_are_partial(old))
        for (Text rest = data; rest.size > 0; text_take_until(&rest, '\n'))
            if (compare_line(advice, old, first_line(rest))) return rest;
    while (after_gap && data.size > 0 &&
           !text_equals(words_first(old), words_first(first_line(data))))
        text_take_until(&data, '\n');
    /* Leave the line for the next old one, if it suits that one and not this. */
    bool taken = words_are_partial(next_old) && compare_line(advice, next_old, first_line(data)) &&
                 !compare_line(advice, old, first_line(data));
    return taken ? text_from(data, data.size) : data;
}

void update_reply(Update *update, const Exchange *exchange, Text fresh, const Advice *advice) {
    Text data = text_head(fresh, (size_t)(replay_last_line(fresh).bytes - fresh.bytes));
    Text closing = text_from(fresh, data.size), reply = exchange->reply;
    bool after_gap = false, closed = false;

    while (reply.size > 0) {
        ReplayLine old = replay_take_line(&reply);
        bool is_gap = words_are_gap(old.content);
        after_gap |= is_gap;
        if (old.content.size == 0 || is_gap) continue;
        closed = words_close_reply(old.content);
        Text next_old = replay_take_expected(&(Text){reply.bytes, reply.size});
        Text from = closed ? closing : find_partner(advice, old.content, next_old, after_gap, data);
        if (from.size == 0) {
            remove_line(update, old);
            continue;
        }
        Text unpaired = text_head(data, (size_t)(from.bytes - data.bytes));
        if (!after_gap) insert_lines(update, old.whole.bytes, unpaired, exchange->ending);
        Text partner = text_take_until(&from, '\n');
        if (!compare_line(advice, old.content, partner))
            rewrite_line(update, old, partner, exchange->ending);
        data = from;
        after_gap = false;
    }
    if (closed) return;
    if (!after_gap) insert_lines(update, reply.bytes, data, exchange->ending);
    insert_lines(update, reply.bytes, closing, exchange->ending);
}

#include "replay/update.h"

/* ---- What an update must not drop ---- */

/* Whether the word is one of our error codes, is empty, or is `?`, which asks to be filled in. */
static bool is_error_code(Text word) {
    if (words_name(word).size > 0) word = words_unquoted(words_value(word));
    bool known = word.size == 0 || text_is(word, "?");
    for (FaultCode code = FAULT_UNKNOWN_COMMAND; code <= FAULT_STOPPED; code++)
        known |= text_is(word, fault_code_name(code));
    return known;
}

/* Returns the first of the lines that starts with the word `first`, or a text with NULL bytes. */
static Text find_line(Text lines, Text first) {
    while (lines.size > 0) {
        Text line = text_take_until(&lines, '\n');
        if (text_equals(words_first(line), first)) return line;
    }
    return (Text){0};
}

/* Returns the first foreign word of an old line, or an empty text, when the engine is ours. `like`
 * is the fresh line that starts with the same word, if there is one.
 *
 * The old line may be left from another command that once stood above it, so the lines and fields
 * of any command are accepted. A partial line is held to more: a person chose its fields, so `like`
 * must have each of them. */
static Text find_foreign_word(Text old, Text like) {
    const Text none = text_head(old, 0);
    bool partial = expected_take_partial(&old), is_row = words_are_row(old);
    Text first = words_first(old), code;
    if (words_are_error(old, &code)) return is_error_code(code) ? none : code;
    if (like.bytes && compare_line(NULL, old, like)) return none;
    const LineSchema *schema = commands_find_line(words_kind(old));
    if (!schema && !like.bytes && !is_row) return first;

    Fields fields = fields_of(schema, old);
    for (Field field; fields_next(&fields, &field);) {
        bool is_known =
            commands_have_field(field.name) || words_hold_lines(field.word, &(Words){0});
        bool held = is_row ? words_are_row(field.word)
                           : field.name.size > 0 && (words_find(like, field.name).size > 0 ||
                                                     (is_known && !(partial && like.bytes)));
        if (!held && !text_is(field.word, "?")) return field.word;
    }
    return none;
}

/* Does the same for another program, whose replies can hold anything. A field of a partial line is
 * foreign if `like` lacks it. A data line is foreign if no fresh line starts with the same word,
 * and either that word is a command or the old reply has no closing line. */
static Text find_typed_word(Text old, Text like, bool is_closed) {
    Text first = words_first(old);
    if (words_are_error(old, &(Text){0})) return text_head(old, 0);
    if (like.bytes && expected_is_partial(old)) {
        Fields fields = fields_of(NULL, old);
        for (Field field; fields_next(&fields, &field);)
            if (field.name.size > 0 && words_find(like, field.name).size == 0) return field.word;
    }
    bool is_typed = !like.bytes && !words_close_reply(old) && (!is_closed || commands_find(first));
    return text_head(first, is_typed ? first.size : 0);
}

Text update_find_foreign_word(const Exchange *exchange, Text actual, bool is_ours) {
    Text reply = exchange->reply, word = {0};
    bool is_closed = words_close_reply(replay_last_expected(reply));
    for (Text old; word.size == 0 && (old = replay_take_expected(&reply)).size > 0;) {
        if (replay_is_gap(old)) continue;
        Text like = find_line(actual, words_first(old));
        word = is_ours ? find_foreign_word(old, like) : find_typed_word(old, like, is_closed);
    }
    return word;
}

/* ---- Lines ---- */

/* Adds a fresh line in place of `replaced`. If that was a partial line with the same first word,
 * the new line is partial too, and names the same fields. */
static void add_line(Buffer *out, Text fresh, Text replaced) {
    size_t start = out->size, count = 0;
    bool keeps =
        expected_take_partial(&replaced) && text_equals(words_first(replaced), words_first(fresh));
    Words given = words_of(replaced);
    for (Text old; keeps && (old = words_take(&given)).size > 0;) {
        Text name = words_name(old), word = name.size > 0 ? words_find(fresh, name) : old;
        if (!words_have(fresh, word)) continue;
        const char *joint = count++ > 0 ? "," : "{";
        if (given.json || count > 1) buffer_add(out, text_of(given.json ? joint : " "));
        buffer_add(out, word);
    }
    if (count > 1) { /* with no field left, a partial line would check next to nothing */
        buffer_add(out, text_of(given.json ? "} ..." : " ..."));
    } else {
        out->size = start;
        buffer_add(out, fresh);
    }
}

/* ---- Edits ---- */

/* Copies the old text up to `old`, and skips `old` itself. */
static void cut(Update *update, Text old) {
    size_t before = (size_t)(old.bytes - update->rest.bytes);
    buffer_add(&update->text, text_head(update->rest, before));
    update->rest = text_from(update->rest, before + old.size);
}

void update_replace(Update *update, Text old, Text with) {
    cut(update, old);
    buffer_add(&update->text, with);
}

/* Inserts lines at a point in the old text, each with the file's own line ending. */
static void insert_lines(Update *update, const char *at, Text lines, Text ending) {
    cut(update, (Text){at, 0});
    char last = update->text.bytes[update->text.size - 1];
    if (last != '\n' && last != '\r') buffer_add(&update->text, ending);
    while (lines.size > 0) {
        buffer_add(&update->text, text_take_until(&lines, '\n'));
        buffer_add(&update->text, ending);
    }
}

/* Removes a line. If it has a trailing comment, the comment stays on a line of its own. */
static void remove_line(Update *update, ReplayLine line) {
    size_t end = (size_t)(line.content.bytes - line.whole.bytes) + line.content.size;
    Text after = text_from(line.whole, end);
    cut(update, text_head(line.whole, end + text_find(after, '#')));
}

static bool has_comment(ReplayLine line) { return text_find(line.whole, '#') < line.whole.size; }

/* Replaces the content of an old line, and keeps its indent and its comment. A line that ends in a
 * user's text cannot have a comment, so the comment then moves to the next line. */
static void rewrite_line(Update *update, ReplayLine line, Text fresh, Text ending) {
    if (has_comment(line) && replay_ends_in_text(fresh) && !replay_ends_in_text(line.content)) {
        insert_lines(update, line.whole.bytes, fresh, ending);
        remove_line(update, line);
        return;
    }
    /* A row of a grid brings its own indent. */
    const char *start = words_are_row(fresh) ? line.whole.bytes : line.content.bytes;
    cut(update, (Text){start, (size_t)(line.content.bytes - start) + line.content.size});
    add_line(&update->text, fresh, line.content);
}

/* ---- Pairing the old lines with the fresh ones ---- */

static Text first_line(Text lines) { return text_take_until(&lines, '\n'); }

/* Chooses the fresh line that an old data line should become. `data` holds the fresh data lines
 * that are not yet used. Returns `data` from the chosen line on, or an empty text if the old line
 * should be removed. The choice is normally the first line of `data`, with three exceptions. */
static Text find_partner(const Advice *advice, ReplayLine line, Text next_old, bool after_gap,
                         Text data) {
    Text old = line.content;
    /* A line that a person picked out stays with any later fresh line that it still matches. */
    if (after_gap || expected_is_partial(old) || has_comment(line))
        for (Text rest = data; rest.size > 0; text_take_until(&rest, '\n'))
            if (compare_line(advice, old, first_line(rest))) return rest;
    /* After a gap, skip to a fresh line that starts with the same word. */
    while (after_gap && data.size > 0 &&
           !text_equals(words_first(old), words_first(first_line(data))))
        text_take_until(&data, '\n');
    /* Leave the fresh line for the next old line, if that is partial and only that one matches. */
    bool taken = expected_is_partial(next_old) &&
                 compare_line(advice, next_old, first_line(data)) &&
                 !compare_line(advice, old, first_line(data));
    return taken ? text_from(data, data.size) : data;
}

/* Goes through the old lines in order, and pairs each with a fresh line. An old line is kept if it
 * matches its partner, rewritten if it does not, and removed if it has no partner. Fresh lines with
 * no partner are inserted, unless a gap already stands for them. */
void update_reply(Update *update, const Exchange *exchange, Text fresh, const Advice *advice) {
    Text data = text_head(fresh, (size_t)(words_closing_line(fresh).bytes - fresh.bytes));
    Text closing = text_from(fresh, data.size), reply = exchange->reply;
    bool after_gap = false, closed = false;
    /* Old gaps are kept, as a person chose them. But if the fresh reply has gaps too, an earlier
     * update may have written the old ones, so they are treated like any other line. */
    bool keeps_gaps = !find_line(data, text_of("...")).bytes;

    while (reply.size > 0) {
        ReplayLine old = replay_take_line(&reply);
        bool is_gap = keeps_gaps && replay_is_gap(old.content);
        after_gap |= is_gap;
        if (old.content.size == 0 || is_gap) continue;
        closed = words_close_reply(old.content);
        Text next_old = replay_take_expected(&(Text){reply.bytes, reply.size});
        Text from = closed ? closing : find_partner(advice, old, next_old, after_gap, data);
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

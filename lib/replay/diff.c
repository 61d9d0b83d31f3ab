#include "replay/diff.h"

#include "replay/picture.h"
#include "replay/words.h"

#include <inttypes.h>

enum { LINE_SHOWN = 300, VALUE_SHOWN = 40, LEAD = 10, MOST_FIELDS = 12, MOST_LINES = 3 };

/* ---- Pieces ---- */

static void say(const Diff *diff, const char *words) { buffer_add(diff->out, text_of(words)); }

static void paint(const Diff *diff, const char *colour) {
    if (diff->colour) say(diff, colour);
}

static void show(const Diff *diff, Text text, size_t most) {
    size_t end = diff->out->size + most;
    while (text.size > 0 && diff->out->size < end && buffer_reserve(diff->out, QUOTE_PIECE))
        diff->out->size += quote_next(&text, QUOTE_TERMINAL, diff->out->bytes + diff->out->size);
    if (text.size > 0) buffer_printf(diff->out, "[and %zu more bytes]", text.size);
}

static void show_line(const Diff *diff, const char *label, const char *colour, Text line) {
    say(diff, label);
    paint(diff, colour);
    if (line.size == 0) say(diff, line.bytes ? "(a blank line)" : "(no more lines)");
    show(diff, line, LINE_SHOWN);
    paint(diff, PICTURE_PLAIN);
    say(diff, "\n");
}

void diff_place(const Diff *diff, uint64_t line) {
    paint(diff, PICTURE_BOLD);
    buffer_add_escaped(diff->out, text_of(diff->file), QUOTE_TERMINAL);
    if (line > 0) buffer_printf(diff->out, ":%" PRIu64, line);
    say(diff, ":");
    paint(diff, PICTURE_PLAIN);
    say(diff, " ");
}

static void show_command(const Diff *diff, const Exchange *exchange) {
    Text comment = diff->comment;
    for (int i = 0; i < MOST_LINES && comment.size > 0; i++) {
        ScriptLine line = script_take_line(&comment);
        Text text = text_head(line.whole, line.whole.size - line.ending.size);
        show_line(diff, "  ", PICTURE_PLAIN, text_trim(text_from(text, text_find(text, '#'))));
    }
    show_line(diff, "  > ", PICTURE_PLAIN, exchange->command);
}

/* ---- Fields ---- */

typedef struct {
    Text names[MOST_FIELDS];
    size_t count;
} Differing;

/* Adds the fields of `line` that `other` lacks, or has with another value. */
static void find_fields(Comparer *comparer, Text line, Text other, Differing *fields) {
    compare_load(comparer, other);
    Words words = words_of(line);
    for (Text word; fields->count < MOST_FIELDS && (word = words_take(&words)).size > 0;) {
        Text name = words_name(word);
        bool known = name.size == 0 || compare_has(comparer, word);
        for (size_t i = 0; i < fields->count; i++)
            known |= text_equals(fields->names[i], name);
        if (!known) fields->names[fields->count++] = name;
    }
}

static void show_value(const Diff *diff, const char *colour, Text field, size_t from) {
    paint(diff, colour);
    show(diff, field.size > 0 ? text_from(words_value(field), from) : text_of("(none)"),
         VALUE_SHOWN);
    paint(diff, PICTURE_PLAIN);
}

/* Long values are shown from just before they part. */
static void show_field(const Diff *diff, Text name, Mismatch mismatch) {
    Text expected = words_find(mismatch.expected, name), actual = words_find(mismatch.actual, name);
    Text a = words_value(expected), b = words_value(actual);
    size_t same = 0;
    while (same < a.size && same < b.size && a.bytes[same] == b.bytes[same])
        same++;
    size_t from = same < VALUE_SHOWN ? 0 : same - LEAD;
    say(diff, "  ");
    show(diff, name, VALUE_SHOWN);
    if (from > 0) buffer_printf(diff->out, ", after %zu equal bytes", from);
    say(diff, ": expected ");
    show_value(diff, PICTURE_GREEN, expected, from);
    say(diff, ", actual ");
    show_value(diff, PICTURE_RED, actual, from);
    say(diff, "\n");
}

/* Says what differs in a few words, and lists the fields if it is those. */
static Differing summarise(const Diff *diff, Comparer *comparer, Mismatch mismatch) {
    Differing fields = {0};
    Text expected = mismatch.expected, actual = mismatch.actual, code;
    if (!expected.bytes || !actual.bytes) {
        say(diff, "the expected reply does not end in ok or err");
    } else if (words_are_error(actual, &code)) {
        say(diff,
            words_are_error(expected, &code) ? "the error code differs" : "the command failed");
    } else if (words_are_error(expected, &code)) {
        say(diff, "the command did not fail");
    } else if (words_close_reply(expected) != words_close_reply(actual)) {
        say(diff,
            words_close_reply(actual) ? "the reply lacks a line" : "the reply has an extra line");
    } else {
        bool partial = words_take_partial(&expected);
        bool same_kind = text_equals(words_first(expected), words_first(actual));
        if (same_kind) find_fields(comparer, expected, actual, &fields);
        if (same_kind && !partial) find_fields(comparer, actual, expected, &fields);
        for (size_t i = 0; i < fields.count; i++) {
            say(diff, i == 0 ? "" : i + 1 < fields.count ? ", " : " and ");
            show(diff, fields.names[i], VALUE_SHOWN);
        }
        say(diff, fields.count == 0   ? "the reply differs"
                  : fields.count == 1 ? " differs"
                                      : " differ");
    }
    return fields;
}

/* ---- Boards ---- */

static Picture picture_of_field(Text line) {
    Picture picture = {0};
    picture_add_rows(&picture, words_value(words_find(line, text_of("board"))));
    return picture;
}

/* The reply to `board`. */
static Picture picture_of_grid(Text reply) {
    Picture picture = {0};
    for (Text row; (row = script_take_expected(&reply)).size > 0 && !words_close_reply(row);)
        picture_add_rows(&picture, row);
    return picture;
}

/* False if the lines have no boards to draw. */
static bool draw_boards(const Diff *diff, const Exchange *exchange, Text reply, Mismatch mismatch) {
    if (!mismatch.expected.bytes || !mismatch.actual.bytes) return false;
    bool grid = text_is(words_first(exchange->command), "board") && !words_of(reply).json;
    Picture expected =
        grid ? picture_of_grid(exchange->reply) : picture_of_field(mismatch.expected);
    Picture actual = grid ? picture_of_grid(reply) : picture_of_field(mismatch.actual);
    Picture before = {0};
    Text previous = diff->before;
    if (text_is(words_first(exchange->command), "move") && previous.size > 0) {
        Text line = script_take_expected(&previous);
        if (words_close_reply(line)) before = picture_of_field(line);
    }
    return picture_draw(&before, &expected, &actual, diff->colour, diff->out);
}

/* ---- Whole reports ---- */

/* The number of the line that holds `part`, or else of the reply's last. */
static uint64_t line_of(const Exchange *exchange, Text part) {
    uint64_t number = exchange->number;
    for (Text reply = exchange->reply; reply.size > 0 && (!part.bytes || reply.bytes <= part.bytes);
         number++)
        script_take_line(&reply);
    return number;
}

void diff_mismatch(const Diff *diff, Comparer *comparer, const Exchange *exchange, Text actual,
                   Mismatch mismatch) {
    diff_place(diff, line_of(exchange, mismatch.expected));
    Differing fields = summarise(diff, comparer, mismatch);
    say(diff, "\n");
    show_command(diff, exchange);
    show_line(diff, "  expected: ", PICTURE_GREEN, mismatch.expected);
    show_line(diff, "    actual: ", PICTURE_RED, mismatch.actual);
    bool drawn = draw_boards(diff, exchange, actual, mismatch);
    if (drawn && fields.count > 1) say(diff, "\n");
    for (size_t i = 0; i < fields.count; i++)
        if (!drawn || !text_is(fields.names[i], "board"))
            show_field(diff, fields.names[i], mismatch);
}

void diff_no_reply(const Diff *diff, const Exchange *exchange, const char *why, Text lines) {
    diff_place(diff, exchange->number);
    buffer_printf(diff->out, "%s\n", why);
    show_command(diff, exchange);
    for (int i = 0; i < MOST_LINES && lines.size > 0; i++)
        show_line(diff, "   printed: ", PICTURE_RED, text_take_until(&lines, '\n'));
    say(diff, "\n");
}

#include "judge/explain.h"

#include "judge/picture.h"
#include "system/system.h"

#include <inttypes.h>

enum {
    LINE_SHOWN = 300, /* bytes of a line */
    VALUE_SHOWN = 40, /* bytes of a field's name or value */
    LEAD = 10,        /* equal bytes shown before the first difference in a long value */
    MOST_LINES = 3    /* of a comment, or of an unfinished reply */
};

/* ---- Pieces ---- */

static void say(const Explainer *explainer, const char *words) {
    buffer_add(explainer->out, text_of(words));
}

bool explain_in_colour(void) {
    const char *terminal = system_variable("TERM");
    return file_is_terminal(STANDARD_OUTPUT) && !system_variable("NO_COLOR") &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static void paint(const Explainer *explainer, const char *colour) {
    if (explainer->colour) say(explainer, colour);
}

/* Adds about `most` bytes of the text, escaped, and says how many bytes are left out. */
static void show(const Explainer *explainer, Text text, size_t most) {
    size_t end = explainer->out->size + most;
    while (text.size > 0 && explainer->out->size < end &&
           buffer_reserve(explainer->out, QUOTE_PIECE))
        explainer->out->size +=
            quote_next(&text, QUOTE_TERMINAL, explainer->out->bytes + explainer->out->size);
    if (text.size > 0) buffer_printf(explainer->out, "[and %zu more bytes]", text.size);
}

static void show_line(const Explainer *explainer, const char *label, const char *colour,
                      Text line) {
    say(explainer, label);
    paint(explainer, colour);
    if (line.size == 0) say(explainer, line.bytes ? "(a blank line)" : "(no more lines)");
    show(explainer, line, LINE_SHOWN);
    paint(explainer, COLOUR_PLAIN);
    say(explainer, "\n");
}

void explain_add_place(Buffer *out, Place place) {
    buffer_add_escaped(out, text_of(place.name), QUOTE_TERMINAL);
    if (place.line > 0) buffer_printf(out, ":%" PRIu64, place.line);
}

void explain_place(const Explainer *explainer, Place place) {
    paint(explainer, "\033[1m");
    explain_add_place(explainer->out, place);
    say(explainer, ":");
    paint(explainer, COLOUR_PLAIN);
    say(explainer, " ");
}

/* ---- Fields ---- */

bool expected_take_partial(Text *line) {
    if (line->size < 3 || !text_is(text_from(*line, line->size - 3), "...")) return false;
    Text given = text_trim(text_head(*line, line->size - 3));
    if (given.bytes + given.size == line->bytes + line->size - 3) return false; /* no blank */
    *line = given;
    return true;
}

/* Adds the names of the fields of `line` that `other` lacks, or has with another value. */
static void find_fields(Text line, Text other, DifferingFields *fields) {
    Words words = words_of(line);
    for (Text word; fields->count < COUNT_OF(fields->names) && (word = words_take(&words)).size;) {
        Text name = words_name(word);
        bool known = name.size == 0 || words_have(other, word);
        for (size_t i = 0; i < fields->count; i++)
            known |= text_equals(fields->names[i], name);
        if (!known) fields->names[fields->count++] = name;
    }
}

DifferingFields explain_fields(const Difference *difference) {
    Text expected = difference->expected, actual = difference->actual, code;
    DifferingFields fields = {.summary = "the reply differs"};
    if (difference->field.size > 0) {
        fields.names[fields.count++] = difference->field;
    } else if (!expected.bytes || !actual.bytes) {
        fields.summary = "the expected reply does not end in ok or err";
    } else if (words_are_error(actual, &code)) {
        fields.summary =
            words_are_error(expected, &code) ? "the error code differs" : "the command failed";
    } else if (words_are_error(expected, &code)) {
        fields.summary = "the command did not fail";
    } else if (words_close_reply(expected) != words_close_reply(actual)) {
        fields.summary =
            words_close_reply(actual) ? "the reply lacks a line" : "the reply has an extra line";
    } else if (text_equals(words_first(expected), words_first(actual))) {
        bool partial = expected_take_partial(&expected);
        find_fields(expected, actual, &fields);
        if (!partial) find_fields(actual, expected, &fields);
    }
    return fields;
}

static void show_value(const Explainer *explainer, const char *colour, Text field, size_t from) {
    paint(explainer, colour);
    show(explainer, field.size > 0 ? text_from(words_value(field), from) : text_of("(none)"),
         VALUE_SHOWN);
    paint(explainer, COLOUR_PLAIN);
}

/* Shows both values of one field. Long values are shown from just before their first difference. */
static void show_field(const Explainer *explainer, Text name, const Difference *difference) {
    Text expected = words_find(difference->expected, name);
    Text actual = words_find(difference->actual, name);
    Text a = words_value(expected), b = words_value(actual);
    size_t same = 0;
    while (same < a.size && same < b.size && a.bytes[same] == b.bytes[same])
        same++;
    size_t from = same < VALUE_SHOWN ? 0 : same - LEAD;
    say(explainer, "  ");
    show(explainer, name, VALUE_SHOWN);
    if (from > 0) buffer_printf(explainer->out, ", after %zu equal bytes", from);
    say(explainer, ": expected ");
    show_value(explainer, COLOUR_EXPECTED, expected, from);
    say(explainer, ", actual ");
    show_value(explainer, COLOUR_ACTUAL, actual, from);
    say(explainer, "\n");
}

/* ---- Whole reports ---- */

/* Draws the boards side by side if they differ. Returns the name of the field that they came from,
 * so that the caller does not show it again. The name has NULL bytes if nothing was drawn, or if
 * the boards came from rows of numbers. */
static Text draw_boards(const Explainer *explainer, const Difference *difference) {
    Picture before = picture_of_line(difference->before);
    Picture expected = picture_of_line(difference->expected);
    Picture actual = picture_of_line(difference->actual);
    if (actual.board.rows == 0) {
        expected = picture_of_grid(difference->expected_reply);
        actual = picture_of_grid(difference->reply);
    }
    bool drawn = picture_draw(&before.board, &expected.board, &actual.board, explainer->colour,
                              explainer->out);
    return drawn ? actual.name : (Text){0};
}

void explain_difference(const Explainer *explainer, const Difference *difference) {
    DifferingFields fields = explain_fields(difference);
    explain_place(explainer, difference->place);
    for (size_t i = 0; i < fields.count; i++) {
        say(explainer, i == 0 ? "" : i + 1 < fields.count ? ", " : " and ");
        show(explainer, fields.names[i], VALUE_SHOWN);
    }
    say(explainer, fields.count == 0 ? fields.summary : fields.count == 1 ? " differs" : " differ");
    say(explainer, "\n");
    Text comment = difference->comment;
    for (int i = 0; i < MOST_LINES && comment.size > 0; i++) {
        Text line = text_take_line(&comment);
        show_line(explainer, "  ", COLOUR_PLAIN, text_trim(text_from(line, text_find(line, '#'))));
    }
    show_line(explainer, "  > ", COLOUR_PLAIN, difference->command);
    show_line(explainer, "  expected: ", COLOUR_EXPECTED, difference->expected);
    show_line(explainer, "    actual: ", COLOUR_ACTUAL, difference->actual);
    Text drawn = draw_boards(explainer, difference);
    if (drawn.bytes && fields.count > 1) say(explainer, "\n");
    for (size_t i = 0; i < fields.count; i++)
        if (!text_equals(fields.names[i], drawn))
            show_field(explainer, fields.names[i], difference);
}

void explain_no_reply(const Explainer *explainer, const Difference *difference, const char *why) {
    explain_place(explainer, difference->place);
    buffer_printf(explainer->out, "%s\n", why);
    show_line(explainer, "  > ", COLOUR_PLAIN, difference->command);
    Text lines = difference->reply;
    for (int i = 0; i < MOST_LINES && lines.size > 0; i++)
        show_line(explainer, "   printed: ", COLOUR_ACTUAL, text_take_until(&lines, '\n'));
    say(explainer, "\n");
}

#include "replay/explain.h"

#include "core.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>

#define GREEN "\033[32m"
#define RED "\033[31m"
#define BOLD "\033[1m"
#define PLAIN "\033[0m"

enum { LINE_SHOWN = 300, VALUE_SHOWN = 40, LEAD = 10, MOST_FIELDS = 12, MOST_LINES = 3 };
enum { WIDEST_CELL = 20, BETWEEN = 3, MOST_GAMES_EXPLAINED = 10 };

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
    paint(explainer, PLAIN);
    say(explainer, "\n");
}

void explain_place(const Explainer *explainer, uint64_t line) {
    paint(explainer, BOLD);
    buffer_add_escaped(explainer->out, text_of(explainer->file), QUOTE_TERMINAL);
    if (line > 0) buffer_printf(explainer->out, ":%" PRIu64, line);
    say(explainer, ":");
    paint(explainer, PLAIN);
    say(explainer, " ");
}

static void show_command(const Explainer *explainer, const Exchange *exchange) {
    Text comment = explainer->comment;
    for (int i = 0; i < MOST_LINES && comment.size > 0; i++) {
        ScriptLine line = script_take_line(&comment);
        Text text = text_head(line.whole, line.whole.size - line.ending.size);
        show_line(explainer, "  ", PLAIN, text_trim(text_from(text, text_find(text, '#'))));
    }
    show_line(explainer, "  > ", PLAIN, exchange->command);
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

static void show_value(const Explainer *explainer, const char *colour, Text field, size_t from) {
    paint(explainer, colour);
    show(explainer, field.size > 0 ? text_from(words_value(field), from) : text_of("(none)"),
         VALUE_SHOWN);
    paint(explainer, PLAIN);
}

/* Long values are shown from just before their first difference. */
static void show_field(const Explainer *explainer, Text name, Mismatch mismatch) {
    Text expected = words_find(mismatch.expected, name), actual = words_find(mismatch.actual, name);
    Text a = words_value(expected), b = words_value(actual);
    size_t same = 0;
    while (same < a.size && same < b.size && a.bytes[same] == b.bytes[same])
        same++;
    size_t from = same < VALUE_SHOWN ? 0 : same - LEAD;
    say(explainer, "  ");
    show(explainer, name, VALUE_SHOWN);
    if (from > 0) buffer_printf(explainer->out, ", after %zu equal bytes", from);
    say(explainer, ": expected ");
    show_value(explainer, GREEN, expected, from);
    say(explainer, ", actual ");
    show_value(explainer, RED, actual, from);
    say(explainer, "\n");
}

/* Says in a few words what differs. If it is the values of fields, returns their names. */
static Differing summarise(const Explainer *explainer, Mismatch mismatch) {
    Differing fields = {0};
    Text expected = mismatch.expected, actual = mismatch.actual, code;
    if (!expected.bytes || !actual.bytes) {
        say(explainer, "the expected reply does not end in ok or err");
    } else if (words_are_error(actual, &code)) {
        say(explainer,
            words_are_error(expected, &code) ? "the error code differs" : "the command failed");
    } else if (words_are_error(expected, &code)) {
        say(explainer, "the command did not fail");
    } else if (words_close_reply(expected) != words_close_reply(actual)) {
        say(explainer,
            words_close_reply(actual) ? "the reply lacks a line" : "the reply has an extra line");
    } else {
        bool partial = words_take_partial(&expected);
        bool same_kind = text_equals(words_first(expected), words_first(actual));
        if (same_kind) find_fields(explainer->comparer, expected, actual, &fields);
        if (same_kind && !partial) find_fields(explainer->comparer, actual, expected, &fields);
        for (size_t i = 0; i < fields.count; i++) {
            say(explainer, i == 0 ? "" : i + 1 < fields.count ? ", " : " and ");
            show(explainer, fields.names[i], VALUE_SHOWN);
        }
        say(explainer, fields.count == 0   ? "the reply differs"
                       : fields.count == 1 ? " differs"
                                           : " differ");
    }
    return fields;
}

/* ---- Boards ---- */

/* A board to draw. Its cells stay text, since a wrong reply may hold any number. */
typedef struct {
    Text cells[CORE_MAX_SIDE][CORE_MAX_SIDE];
    int rows, columns;
    bool invalid; /* it was given something that is not a board */
} Picture;

static void add_cell(Picture *picture, int column, Text cell) {
    if (column == 0) picture->rows++;
    picture->invalid |=
        picture->rows > CORE_MAX_SIDE || column >= CORE_MAX_SIDE || cell.size > WIDEST_CELL;
    if (picture->invalid) return;
    picture->cells[picture->rows - 1][column] = cell;
    if (column >= picture->columns) picture->columns = column + 1;
}

/* Adds rows written as `2,0/0,4` or `[[2,0],[0,4]]`, or one row written as `2 0`. */
static void add_rows(Picture *picture, Text rows) {
    int column = 0;
    while ((rows = text_skip_blanks(rows)).size > 0 && !picture->invalid) {
        Text digits = text_take_digits(&rows);
        if (digits.size > 0) add_cell(picture, column++, digits);
        if (text_take(&rows, "/") || text_take(&rows, "]"))
            column = 0;
        else if (digits.size == 0 && !text_take(&rows, ",") && !text_take(&rows, "["))
            picture->invalid = true;
    }
}

static bool is_board(const Picture *picture) { return picture->rows > 0 && !picture->invalid; }

typedef struct {
    const char *title;
    const Picture *picture, *other; /* cells that differ from the other's are marked */
    const char *colour;
} Panel;

static void pad_to(Buffer *out, size_t size) {
    while (out->size < size && !out->failed)
        buffer_add(out, text_of(" "));
}

static void end_line(Buffer *out) {
    while (out->size > 0 && out->bytes[out->size - 1] == ' ')
        out->size--;
    buffer_add(out, text_of("\n"));
}

/* Takes exactly `width` + 2 columns of the terminal. */
static void draw_cell(const Panel *panel, int row, int column, int width, Buffer *out) {
    Text cell = panel->picture->cells[row][column];
    bool marked = cell.size > 0 && !text_equals(cell, panel->other->cells[row][column]);
    bool coloured = marked && panel->colour;
    if (text_is(cell, "0")) cell = text_of(".");
    pad_to(out, out->size + (size_t)width - cell.size);
    buffer_printf(out, "%s%c%.*s%c%s", coloured ? panel->colour : "", marked ? '[' : ' ',
                  (int)cell.size, cell.size ? cell.bytes : "", marked ? ']' : ' ',
                  coloured ? PLAIN : "");
}

static void draw_panels(const Panel *panels, size_t count, Buffer *out) {
    int rows = 0, columns = 0, width = 1;
    for (const Panel *panel = panels; panel < panels + count; panel++) {
        if (panel->picture->rows > rows) rows = panel->picture->rows;
        if (panel->picture->columns > columns) columns = panel->picture->columns;
        for (int cell = 0; cell < CORE_MAX_CELLS; cell++) {
            int size = (int)panel->picture->cells[cell / CORE_MAX_SIDE][cell % CORE_MAX_SIDE].size;
            if (size > width) width = size;
        }
    }
    if (columns < 3) columns = 3; /* room for the titles */

    buffer_add(out, text_of("\n   "));
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%-*s", columns * (width + 2) + BETWEEN, panels[i].title);
    end_line(out);
    for (int row = 0; row < rows; row++) {
        for (size_t i = 0; i < count; i++) {
            pad_to(out, out->size + (i == 0 ? 2 : BETWEEN));
            for (int column = 0; column < columns; column++)
                draw_cell(&panels[i], row, column, width, out);
        }
        end_line(out);
    }
}

static bool differ(const Picture *a, const Picture *b) {
    for (int row = 0; row < CORE_MAX_SIDE; row++)
        for (int column = 0; column < CORE_MAX_SIDE; column++)
            if (!text_equals(a->cells[row][column], b->cells[row][column])) return true;
    return false;
}

/* Draws nothing, and is false, unless `expected` and `actual` are boards that differ. */
static bool draw_pictures(const Picture *before, const Picture *expected, const Picture *actual,
                          bool colour, Buffer *out) {
    if (!is_board(expected) || !is_board(actual) || !differ(expected, actual)) return false;
    const Panel panels[] = {
        {"before", before, before, NULL},
        {"expected", expected, actual, colour ? GREEN : NULL},
        {"actual", actual, expected, colour ? RED : NULL},
    };
    size_t first = is_board(before) ? 0 : 1;
    draw_panels(panels + first, COUNT_OF(panels) - first, out);
    return true;
}

static Picture picture_of_field(Text line) {
    Picture picture = {0};
    add_rows(&picture, words_field(line, "board"));
    return picture;
}

/* The reply to `board`. */
static Picture picture_of_grid(Text reply) {
    Picture picture = {0};
    for (Text row; (row = script_take_expected(&reply)).size > 0 && !words_close_reply(row);)
        add_rows(&picture, row);
    return picture;
}

/* False if the lines have no boards to draw. */
static bool draw_boards(const Explainer *explainer, const Exchange *exchange, Text reply,
                        Mismatch mismatch) {
    if (!mismatch.expected.bytes || !mismatch.actual.bytes) return false;
    bool grid = text_is(words_first(exchange->command), "board") && !words_of(reply).json;
    Picture expected =
        grid ? picture_of_grid(exchange->reply) : picture_of_field(mismatch.expected);
    Picture actual = grid ? picture_of_grid(reply) : picture_of_field(mismatch.actual);
    Picture before = {0};
    Text previous = explainer->before;
    if (text_is(words_first(exchange->command), "move") && previous.size > 0) {
        Text line = script_take_expected(&previous);
        if (words_close_reply(line)) before = picture_of_field(line);
    }
    return draw_pictures(&before, &expected, &actual, explainer->colour, explainer->out);
}

/* ---- Summaries by rule ---- */

/* The first line of the heading, without its `#`, its full stop, or what follows a colon. */
static Text rule_of(Text heading) {
    ScriptLine line = script_take_line(&heading);
    Text rule = text_head(line.whole, line.whole.size - line.ending.size);
    text_take_until(&rule, '#');
    rule = text_trim(text_take_until(&rule, ':'));
    return text_head(rule, rule.size - (rule.size > 0 && rule.bytes[rule.size - 1] == '.'));
}

/* Writes as much as fits, escaped, and returns that size. */
static size_t copy_escaped(Text text, char *out, size_t capacity) {
    size_t size = 0;
    while (text.size > 0 && size + QUOTE_PIECE < capacity)
        size += quote_next(&text, QUOTE_TERMINAL, out + size);
    out[size] = '\0';
    return size;
}

static void count_by_rule(Explainer *explainer, uint64_t line) {
    RuleTally *tally = explainer->rules;
    if (!tally || explainer->counted) return;
    explainer->counted = true;
    tally->games++;
    struct RuleCount new = {0}, *count = tally->counts;
    if (copy_escaped(rule_of(explainer->heading), new.rule, sizeof new.rule) == 0) return;
    while (count < tally->counts + tally->size && strcmp(count->rule, new.rule) != 0)
        count++;
    if (count == tally->counts + EXPLAIN_MOST_RULES) return;
    if (count == tally->counts + tally->size) {
        size_t size = copy_escaped(text_of(explainer->file), new.first, sizeof new.first - 21);
        snprintf(new.first + size, sizeof new.first - size, ":%" PRIu64, line);
        tally->counts[tally->size++] = new;
    }
    /* Keep the counts sorted. */
    for (count->games++; count > tally->counts && count->games > count[-1].games; count--) {
        new = *count;
        *count = count[-1];
        count[-1] = new;
    }
}

void explain_rule(const Explainer *explainer, Verdict verdict, const char *rule) {
    paint(explainer, (const char *[]){GREEN, RED, PLAIN}[verdict]);
    say(explainer, (const char *[]){"ok      ", "broken  ", "untested"}[verdict]);
    paint(explainer, PLAIN);
    buffer_printf(explainer->out, "  %s: ", rule);
}

void explain_rules(const Explainer *explainer) {
    const RuleTally *tally = explainer->rules;
    if (tally->games <= MOST_GAMES_EXPLAINED || tally->size == 0) return;
    uint64_t others = tally->games;
    for (const struct RuleCount *count = tally->counts; count < tally->counts + tally->size;
         count++) {
        explain_rule(explainer, VERDICT_BROKEN, count->rule);
        buffer_printf(explainer->out, "%" PRIu64 " %s %s\n", count->games,
                      count->games == 1 ? "case, at" : "cases, first at", count->first);
        others -= count->games;
    }
    if (others > 0) {
        explain_rule(explainer, VERDICT_BROKEN, "Others");
        buffer_printf(explainer->out, "%" PRIu64 " %s\n", others, others == 1 ? "case" : "cases");
    }
    say(explainer, "\n");
}

/* ---- Whole reports ---- */

static void say_more(Buffer *out, uint64_t count) {
    buffer_printf(out, "%" PRIu64 " more difference%s", count, count == 1 ? "" : "s");
}

static void end_explanation(Explainer *explainer) {
    Buffer *out = explainer->out;
    if (explainer->followers > 0) {
        buffer_add(out, text_of("  "));
        say_more(out, explainer->followers);
        buffer_printf(out, " in this game, from line %" PRIu64 "\n", explainer->first_follower);
    }
    if (explainer->explained) buffer_add(out, text_of("\n"));
    explainer->followers = 0;
    explainer->explained = false;
}

/* Counts a difference, and returns whether it is one to explain. */
static bool count_difference(Explainer *explainer, uint64_t line) {
    if (explainer->all) end_explanation(explainer);
    if (explainer->explained) {
        if (explainer->followers++ == 0) explainer->first_follower = line;
        return false;
    }
    explainer->explained = explainer->all || explainer->games_explained < MOST_GAMES_EXPLAINED;
    explainer->games_explained += explainer->explained;
    explainer->unexplained += !explainer->explained;
    return explainer->explained;
}

bool explain_difference(Explainer *explainer, const Exchange *exchange, Text actual,
                        Mismatch mismatch) {
    uint64_t line = exchange->number ? script_line_number(exchange, mismatch.expected.bytes) : 0;
    count_by_rule(explainer, line);
    if (!count_difference(explainer, exchange->number)) return false;
    explain_place(explainer, line);
    Differing fields = summarise(explainer, mismatch);
    say(explainer, "\n");
    show_command(explainer, exchange);
    show_line(explainer, "  expected: ", GREEN, mismatch.expected);
    show_line(explainer, "    actual: ", RED, mismatch.actual);
    bool drawn = draw_boards(explainer, exchange, actual, mismatch);
    if (drawn && fields.count > 1) say(explainer, "\n");
    for (size_t i = 0; i < fields.count; i++)
        if (!drawn || !text_is(fields.names[i], "board"))
            show_field(explainer, fields.names[i], mismatch);
    explainer->comment.size = 0; /* once is enough */
    return true;
}

void explain_no_reply(Explainer *explainer, const Exchange *exchange, const char *why, Text lines) {
    explain_end_game(explainer);
    explain_place(explainer, exchange->number);
    buffer_printf(explainer->out, "%s\n", why);
    show_command(explainer, exchange);
    for (int i = 0; i < MOST_LINES && lines.size > 0; i++)
        show_line(explainer, "   printed: ", RED, text_take_until(&lines, '\n'));
    say(explainer, "\n");
}

void explain_end_game(Explainer *explainer) {
    end_explanation(explainer);
    explainer->counted = false;
}

void explain_end_file(Explainer *explainer) {
    explain_end_game(explainer);
    if (explainer->unexplained == 0) return;
    explain_place(explainer, 0);
    say_more(explainer->out, explainer->unexplained);
    buffer_add(explainer->out, text_of(" in later games; --all shows them\n\n"));
}

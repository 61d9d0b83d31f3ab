#include "replay/compare.h"

#include "replay/file.h"

/* The lines of a reply, or the objects in the `lines` of a JSON one. */
typedef struct {
    Text rest;
    enum { IN_FILE, FROM_ENGINE, IN_JSON } form;
} LineList;

/* At the end its bytes are NULL. */
static Text take_line(LineList *list) {
    if (list->rest.size == 0) return (Text){0};
    if (list->form == FROM_ENGINE) return text_take_until(&list->rest, '\n');
    Words objects = {list->rest, .json = true};
    Text line = list->form == IN_JSON ? words_take(&objects) : replay_take_expected(&objects.rest);
    list->rest = objects.rest;
    return line.size > 0 ? line : (Text){0};
}

static Text last_line(LineList list) {
    Text last = text_of("");
    for (Text line; (line = take_line(&list)).bytes;)
        last = line;
    return last;
}

static LineList json_lines(Text field) {
    Text list = words_value(field);
    return (LineList){
        text_take(&list, "[") && list.size > 0 ? text_head(list, list.size - 1) : list, IN_JSON};
}

static bool compare_lists(const Advice *advice, LineList expected, LineList actual,
                          Difference *difference);

static void blame(Difference *difference, Text expected, Text actual, Text field) {
    difference->expected = expected;
    difference->actual = actual;
    difference->field = field;
}

/* ---- Advice ---- */

/* Whether the line is of a kind that a stronger player may print more or less often. */
static bool comes_and_goes(const Advice *advice, Text line) {
    return advice && line.bytes && advice_may_vary(advice, words_kind(line));
}

/* Both lines must be sound, and the actual one needs each expected field. */
static bool fits_advice(const Advice *advice, Text expected, Text actual, Text *field) {
    Text word;
    bool fits = advice_is_sound(advice, actual, &word) && advice_is_sound(advice, expected, &word);
    Words given = words_of(expected);
    while (fits && (word = words_take(&given)).size > 0) {
        Text name = words_name(word), found = words_find(actual, name);
        /* These two are left out when there is nothing to say. */
        bool left_out = found.size == 0 && (text_is(name, "unjudged") || text_is(name, "unitless"));
        if (name.size == 0 || left_out) continue;
        if (found.size > 0 && text_is(name, "lines"))
            fits = compare_lists(advice, json_lines(word), json_lines(found),
                                 &(Difference){.field = name});
        else
            fits = text_equals(word, found) || (found.size > 0 && (advice_may_vary(advice, name) ||
                                                                   comes_and_goes(advice, actual)));
    }
    *field = words_name(word);
    return fits;
}

/* Checks the lines that come and go. Each actual one must have the fields of the first expected. */
static bool check_loose_lines(const Advice *advice, LineList expected, LineList actual,
                              Difference *difference) {
    const LineList whole = expected;
    Text model = {0};
    for (Text line; (line = take_line(&expected)).bytes;) {
        if (!comes_and_goes(advice, line) || words_are_partial(line)) continue;
        blame(difference, line, line, text_of(""));
        if (!fits_advice(advice, line, line, &difference->field)) return false;
        if (!model.bytes) model = line;
    }
    Text arguments = advice->line;
    text_take_word(&arguments);
    uint64_t room; /* the N of `review N` */
    if (!text_to_number(text_take_word(&arguments), 10, &room)) room = UINT64_MAX;
    for (Text line; (line = take_line(&actual)).bytes;) {
        if (!comes_and_goes(advice, line)) continue;
        blame(difference, model.bytes ? model : last_line(whole), line, text_of(""));
        if (room-- == 0 ||
            !fits_advice(advice, model.bytes ? model : line, line, &difference->field))
            return false;
    }
    return true;
}

/* Whatever its values, a reply must agree with itself. A playout's move has the best gain. */
static bool check_agreement(LineList actual, Text expected, Difference *difference) {
    Text closing = last_line(actual), move = words_field(closing, "move");
    if (words_of(closing).json) actual = json_lines(words_find(closing, text_of("lines")));
    const char *field = advice_find_contradiction(closing);
    uint64_t best = 0, picked = 0, gain;
    for (Text line; !field && (line = take_line(&actual)).bytes;) {
        if ((field = advice_find_contradiction(line))) closing = line;
        if (!text_to_number(words_field(line, "gain"), 10, &gain)) continue;
        if (gain > best) best = gain;
        if (text_equals(words_field(line, "dir"), move)) picked = gain;
    }
    if (!field && picked == best) return true;
    blame(difference, expected, closing, text_of(field ? field : "move"));
    return false;
}

/* ---- Lines ---- */

static bool same_but_for_blanks(Text a, Text b) {
    for (;;) {
        Text word = text_take_word(&a);
        if (!text_equals(word, text_take_word(&b))) return false;
        if (word.size == 0) return true;
    }
}

static bool line_holds(const Advice *advice, Text expected, Text actual, Text *field) {
    if (text_equals(expected, actual)) return true;
    bool partial = words_take_partial(&expected);
    Words given = words_of(expected), found = words_of(actual);
    if (given.json != found.json || !text_equals(words_take(&given), words_take(&found)))
        return false;

    Text code, actual_code;
    if (words_are_error(expected, &code) && words_are_error(actual, &actual_code) &&
        (code.size > 0 || !partial))
        return text_equals(code, actual_code);
    if (!partial)
        return same_but_for_blanks(expected, actual) ||
               (advice && fits_advice(advice, expected, actual, field));
    for (Text word; (word = words_take(&given)).size > 0;)
        if (!words_have(actual, word)) return false;
    return true;
}

bool compare_line(const Advice *advice, Text expected, Text actual) {
    return line_holds(advice, expected, actual, &(Text){0});
}

/* ---- Replies ---- */

/* Gaps are matched as a shell matches `*`: after a mismatch, go back to the latest gap, let it take
 * one more line, and try again. If all tries fail, report the one that got furthest through the
 * expected lines, and among those prefer a mismatch between two lines of the same kind. */
static bool compare_lists(const Advice *advice, LineList expected, LineList actual,
                          Difference *difference) {
    if (advice && !check_loose_lines(advice, expected, actual, difference)) return false;
    LineList after_gap = {0}, gap_end = {0};
    size_t least_left = SIZE_MAX;
    bool kept_is_of_a_kind = false, loose = false;
    for (;;) {
        Text want = take_line(&expected), field = {0};
        if (words_are_gap(want)) {
            after_gap = expected;
            gap_end = actual;
            continue;
        }
        /* Lines come and go only beside a whole one, since partial ones were chosen. */
        loose |= !words_are_partial(want);
        if (comes_and_goes(advice, want) && !words_are_partial(want)) continue;
        Text got = take_line(&actual);
        while (loose && comes_and_goes(advice, got) &&
               !(want.bytes && compare_line(NULL, want, got)))
            got = take_line(&actual);
        if (!want.bytes && !got.bytes) return true;
        bool paired = want.bytes && got.bytes;
        if (paired && line_holds(advice, want, got, &field)) continue;

        bool of_a_kind = paired && text_equals(words_first(want), words_first(got));
        size_t left = expected.rest.size;
        if (left < least_left || (left == least_left && (of_a_kind || !kept_is_of_a_kind))) {
            blame(difference, want, got, field);
            least_left = left;
            kept_is_of_a_kind = of_a_kind;
        }

        take_line(&gap_end);
        if (gap_end.rest.size == 0) return false; /* a gap never takes the closing line */
        expected = after_gap;
        actual = gap_end;
    }
}

bool compare_reply(const Advice *advice, Difference *difference) {
    LineList expected = {difference->exchange->reply, IN_FILE};
    LineList actual = {difference->reply, FROM_ENGINE};
    const Command *command = difference->exchange->known;
    if (command && command->stability == REPLY_PROSE) {
        Text first = words_first(last_line(expected));
        if (text_is(first, "\"ok\":true") && text_equals(first, words_first(actual.rest)))
            return true;
        expected.rest = last_line(expected);
        actual.rest = last_line(actual);
    }
    if (text_equals(expected.rest, actual.rest)) return true;
    return compare_lists(advice, expected, actual, difference) &&
           (!advice || check_agreement(actual, last_line(expected), difference));
}

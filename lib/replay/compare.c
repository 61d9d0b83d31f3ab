#include "replay/compare.h"

#include "replay/file.h"

/* A list of lines to compare. In a JSON reply, the data lines are the objects of an array. */
typedef struct {
    Words lines;
    bool in_file; /* they come from a replay file, so comments and blank lines are skipped */
} LineList;

/* Returns the next line, or a text with NULL bytes at the end. */
static Text take_line(LineList *list) {
    if (!list->in_file) return words_take_line(&list->lines);
    Text line = replay_take_expected(&list->lines.rest);
    return line.size > 0 ? line : (Text){0};
}

static bool compare_lists(const Advice *advice, LineList expected, LineList actual,
                          Difference *difference);

static void set_mismatch(Difference *difference, Text expected, Text actual, Text field) {
    difference->expected = expected;
    difference->actual = actual;
    difference->field = field;
}

/* ---- Advice ---- */

/* Whether this is a varying line: one of a kind that a stronger player may print more or less
 * often. */
static bool is_varying_line(const Advice *advice, Text line) {
    if (!advice || !line.bytes) return false;
    const LineSchema *schema = schema_find_line(advice->command->reply, words_kind(line));
    return schema && schema->varies;
}

/* Whether a line of advice could be true. Every word must be a field, appear once, and have a value
 * that the schema allows. The command's own check must also agree, for example that a move is
 * legal. On failure, `name` is the field at fault, or is empty if the word is not a field. */
static bool is_plausible(const Advice *advice, Text line, Text *name) {
    const Command *command = advice->command;
    const Fields whole = fields_of(command->reply, line);
    Fields rest = whole;
    for (Field field; fields_next(&rest, &field);) {
        *name = field.name;
        bool is_first = fields_find(whole, field.name).word.bytes == field.word.bytes;
        if (field.name.size == 0 || !is_first || !field_is_valid(field, whole)) return false;
    }
    /* Our engine may have no game to check against, if it refused a `new` that another program
     * accepted. */
    bool can_check =
        command->check && whole.schema && (advice->engine->game || command->needs != NEEDS_GAME);
    const char *untrue = can_check ? command->check(advice, whole) : NULL;
    *name = text_of(untrue ? untrue : "");
    return !untrue;
}

/* Whether an actual line of advice matches a whole expected line. The expected line must be
 * plausible, and the actual line must have each of its fields. Only fields that vary may have other
 * values, and only those that are also optional may be missing. On failure, `name` is the field at
 * fault. */
static bool fits_advice(const Advice *advice, Text expected, Text actual, Text *name) {
    Fields wanted = fields_of(advice->command->reply, expected);
    const Fields given = fields_of(advice->command->reply, actual);
    if (!wanted.schema || !is_plausible(advice, expected, name)) return false;
    for (Field field; fields_next(&wanted, &field);) {
        Field found = fields_find(given, field.name);
        bool varies = wanted.schema->varies || schema_says(field.schema, VARIES);
        LineList old = {0}, fresh = {0};
        bool fits;
        if (found.word.size == 0)
            fits = varies && schema_says(field.schema, IF_ANY);
        else if (words_hold_lines(field.word, &old.lines) &&
                 words_hold_lines(found.word, &fresh.lines))
            fits = compare_lists(advice, old, fresh, &(Difference){0});
        else
            fits = varies || text_equals(field.word, found.word);
        *name = field.name;
        if (!fits) return false;
    }
    return true;
}

/* Checks the varying lines of one kind. Their number may change, so they cannot be compared in
 * pairs. Instead, each whole expected line must be plausible, and each actual line must match the
 * first of those as advice. */
static bool check_varying_lines(const Advice *advice, const LineSchema *schema, LineList expected,
                                LineList actual, Difference *difference) {
    Text model = {0};
    for (Text line; (line = take_line(&expected)).bytes;) {
        if (!text_is(words_kind(line), schema->kind) || expected_is_partial(line)) continue;
        set_mismatch(difference, line, line, text_of(""));
        if (!is_plausible(advice, line, &difference->field)) return false;
        if (!model.bytes) model = line;
    }
    for (Text line; model.bytes && (line = take_line(&actual)).bytes;) {
        if (!text_is(words_kind(line), schema->kind)) continue;
        set_mismatch(difference, model, line, text_of(""));
        if (!fits_advice(advice, model, line, &difference->field)) return false;
    }
    return true;
}

/* Checks that each line of the actual reply is plausible, whatever the file expects. */
static bool check_reply(Advice advice, Difference *difference) {
    Text expected = replay_last_expected(difference->expected_reply);
    advice.reply = difference->reply;
    Words lines = words_data_lines(advice.reply);
    for (bool is_last = false; !is_last;) {
        Text line = words_take_line(&lines);
        is_last = !line.bytes;
        if (is_last) line = words_closing_line(advice.reply);
        if (!fields_of(advice.command->reply, line).schema) continue; /* not a line of ours */
        set_mismatch(difference, expected, line, text_of(""));
        if (!is_plausible(&advice, line, &difference->field)) return false;
    }
    return true;
}

/* ---- Lines ---- */

static bool same_but_for_blanks(Text a, Text b) {
    for (;;) {
        Text word = text_take_word(&a);
        if (!text_equals(word, text_take_word(&b))) return false;
        if (word.size == 0) return true;
    }
}

/* Whether an actual line matches an expected one. Two errors match if their codes do, because the
 * wording of a message may change. If advice does not match, `field` is the field at fault. */
static bool line_matches(const Advice *advice, Text expected, Text actual, Text *field) {
    if (text_equals(expected, actual)) return true;
    bool partial = expected_take_partial(&expected);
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
    return line_matches(advice, expected, actual, &(Text){0});
}

/* ---- Replies ---- */

/* Matches the actual lines against the expected ones, which may have gaps. This is wildcard
 * matching with backtracking, as a shell does for `*`. After a mismatch it goes back to the latest
 * gap, lets that gap take one more line, and tries again.
 *
 * If every attempt fails, `difference` gets the mismatch that came furthest through the expected
 * lines. Among equals, it prefers a mismatch between two lines of the same kind. */
static bool compare_lists(const Advice *advice, LineList expected, LineList actual,
                          Difference *difference) {
    /* Step 1. Check the varying lines apart, since the loop below skips them. */
    for (const LineSchema *line = advice ? advice->command->reply : NULL; line && line->kind;
         line++)
        if (line->varies && !check_varying_lines(advice, line, expected, actual, difference))
            return false;
    LineList after_gap = {0}, gap_end = {0};
    size_t least_left = SIZE_MAX;
    bool kept_is_of_a_kind = false, skips_varying = false;
    for (;;) {
        Text want = take_line(&expected), field = {0};

        /* Step 2. At a gap, remember where to come back to. It starts by taking no lines. */
        if (replay_is_gap(want)) {
            after_gap = expected;
            gap_end = actual;
            continue;
        }

        /* Step 3. Compare the next pair of lines. Varying lines are skipped only from the first
         * whole expected line on, because a person wrote the partial lines to be checked
         * exactly. */
        skips_varying |= !expected_is_partial(want);
        if (is_varying_line(advice, want) && !expected_is_partial(want)) continue;
        Text got = take_line(&actual);
        while (skips_varying && is_varying_line(advice, got) &&
               !(want.bytes && compare_line(NULL, want, got)))
            got = take_line(&actual);
        if (!want.bytes && !got.bytes) return true;
        bool paired = want.bytes && got.bytes;
        if (paired && line_matches(advice, want, got, &field)) continue;

        /* Step 4. Keep this mismatch if it is the best one to report. */
        bool of_a_kind = paired && text_equals(words_first(want), words_first(got));
        size_t left = expected.lines.rest.size;
        if (left < least_left || (left == least_left && (of_a_kind || !kept_is_of_a_kind))) {
            set_mismatch(difference, want, got, field);
            least_left = left;
            kept_is_of_a_kind = of_a_kind;
        }

        /* Step 5. Backtrack. If there has been no gap, `gap_end` is empty and the match fails. */
        take_line(&gap_end);
        if (gap_end.lines.rest.size == 0) return false; /* a gap never takes the closing line */
        expected = after_gap;
        actual = gap_end;
    }
}

bool compare_reply(const Command *command, const Advice *advice, Difference *difference) {
    LineList expected = {{.rest = difference->expected_reply}, .in_file = true};
    LineList actual = {{.rest = difference->reply}, .in_file = false};
    if (command && command->stability == REPLY_PROSE) {
        expected.lines.rest = replay_last_expected(difference->expected_reply);
        actual.lines.rest = words_closing_line(difference->reply);
        Text first = words_first(expected.lines.rest);
        if (text_is(first, "\"ok\":true") && text_equals(first, words_first(actual.lines.rest)))
            return true;
    }
    if (text_equals(expected.lines.rest, actual.lines.rest)) return true;
    return compare_lists(advice, expected, actual, difference) &&
           (!advice || check_reply(*advice, difference));
}

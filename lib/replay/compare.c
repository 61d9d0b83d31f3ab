#include "replay/compare.h"

#include "replay/script.h"

#include <stdlib.h>

/* ---- Words ---- */

/* A line with more words is sorted, so that comparing two long ones does not take quadratic time.
 */
enum { FEW_WORDS = 32 };

static int order_words(const void *first, const void *second) {
    const Text *a = first, *b = second;
    return a->size == b->size ? memcmp(a->bytes, b->bytes, a->size) : a->size < b->size ? -1 : 1;
}

static size_t word_count(const Comparer *comparer) { return comparer->words.size / sizeof(Text); }

void compare_load(Comparer *comparer, Text line) {
    comparer->words.size = 0;
    Words words = words_of(line);
    for (Text word; (word = words_take(&words)).size > 0;)
        buffer_add(&comparer->words, (Text){(const char *)&word, sizeof word});
    if (word_count(comparer) > FEW_WORDS)
        qsort(comparer->words.bytes, word_count(comparer), sizeof(Text), order_words);
}

bool compare_has(const Comparer *comparer, Text word) {
    const Text *words = (const void *)comparer->words.bytes;
    size_t count = word_count(comparer);
    if (count > FEW_WORDS) return bsearch(&word, words, count, sizeof word, order_words) != NULL;
    for (size_t i = 0; i < count; i++)
        if (text_equals(words[i], word)) return true;
    return false;
}

/* ---- Values that may change ---- */

static bool is_none(Text value) {
    return text_is(value, "-") || text_is(value, "null") || text_is(value, "\"\"");
}

/* Whether the lines are of one kind, and the actual one has each expected field, with `-` in the
 * same places. */
static bool has_fields(Text expected, Text actual, Leeway leeway) {
    Words given = words_of(expected);
    if (!text_equals(words_take(&given), words_first(actual))) return false;
    for (Text word; (word = words_take(&given)).size > 0;) {
        Text name = words_name(word), found = words_find(actual, name);
        if (name.size == 0 || found.size == 0 ||
            is_none(words_value(word)) != is_none(words_value(found)))
            return false;
        if (leeway == LEEWAY_VALUES && text_is(name, "dir") && !text_equals(word, found))
            return false;
    }
    return true;
}

/* Whether a data line may have been printed in place of the actual ones, which are like `first`. */
static bool may_come_and_go(Text expected, Text first, Leeway leeway) {
    return leeway == LEEWAY_WORDING ||
           (leeway == LEEWAY_LINES && (first.size == 0 || has_fields(expected, first, leeway)));
}

/* The data lines of a JSON reply, which are the objects in its `lines`. */
static Words json_lines(Text reply) {
    Text list = words_field(reply, "lines");
    return (Words){text_take(&list, "[") && list.size > 0 ? text_head(list, list.size - 1) : list,
                   .json = true};
}

static bool json_lines_fit(Text expected, Text actual, Leeway leeway) {
    Words given = json_lines(expected), found = json_lines(actual);
    Text next = words_take(&found);
    for (Text line; (line = words_take(&given)).size > 0;) {
        if (may_come_and_go(line, next, leeway)) continue;
        if (!has_fields(line, next, leeway)) return false;
        next = words_take(&found);
    }
    return leeway >= LEEWAY_LINES || next.size == 0;
}

bool compare_is_gap(const Comparer *comparer, Text expected, Text actual) {
    if (comparer->leeway < LEEWAY_LINES || words_are_gap(expected)) return words_are_gap(expected);
    if (expected.size == 0 || words_are_partial(expected) || words_close_reply(expected))
        return false;
    Text first = text_take_until(&actual, '\n');
    return may_come_and_go(expected, actual.size > 0 ? first : actual, comparer->leeway);
}

/* ---- Lines ---- */

static bool same_but_for_blanks(Text a, Text b) {
    for (;;) {
        Text word = text_take_word(&a);
        if (!text_equals(word, text_take_word(&b))) return false;
        if (word.size == 0) return true;
    }
}

/* A partial line nearly always has its words in the reply's order, and then one pass will do. */
static bool found_in_order(Words given, Words found) {
    Text word = words_take(&given);
    for (Text next; word.size > 0 && (next = words_take(&found)).size > 0;)
        if (text_equals(word, next)) word = words_take(&given);
    return word.size == 0;
}

bool compare_line(Comparer *comparer, Text expected, Text actual) {
    if (text_equals(expected, actual)) return true;
    bool partial = words_take_partial(&expected);
    Words given = words_of(expected), found = words_of(actual);
    if (given.json != found.json || !text_equals(words_take(&given), words_take(&found)))
        return false;

    Text code, actual_code;
    if (words_are_error(expected, &code) && words_are_error(actual, &actual_code) && code.size > 0)
        return text_equals(code, actual_code);
    if (!partial && comparer->leeway != LEEWAY_NONE)
        return has_fields(expected, actual, comparer->leeway) &&
               (!given.json || json_lines_fit(expected, actual, comparer->leeway));
    if (!partial) return same_but_for_blanks(expected, actual);
    if (found_in_order(given, found)) return true;

    compare_load(comparer, actual);
    for (Text word; (word = words_take(&given)).size > 0;)
        if (!compare_has(comparer, word)) return false;
    return true;
}

/* ---- Replies ---- */

/* Gaps are matched as a shell matches `*`: after a mismatch, go back to the latest gap, let it take
 * one more line, and try again. If all tries fail, report the one that got furthest through the
 * expected lines, and among those prefer a mismatch between two lines of the same kind. */
bool compare_reply(Comparer *comparer, Text expected, Text actual, Mismatch *mismatch) {
    if (text_equals(expected, actual)) return true;
    const Text whole_reply = actual;
    Text after_gap = {0}, gap_end = {0};
    size_t least_left = SIZE_MAX;
    bool kept_is_of_a_kind = false;
    for (;;) {
        Text want = script_take_expected(&expected);
        if (compare_is_gap(comparer, want, whole_reply)) {
            after_gap = expected;
            gap_end = actual;
            continue;
        }
        /* A reply that had no data line when it was written may have some now. */
        if (comparer->leeway >= LEEWAY_LINES && words_close_reply(want) && !words_are_partial(want))
            for (Text rest = actual; text_take_until(&rest, '\n'), rest.size > 0;)
                actual = rest;
        bool wanted = want.size > 0, answered = actual.size > 0;
        if (!wanted && !answered) return true;
        Text got = text_take_until(&actual, '\n');
        if (wanted && answered && compare_line(comparer, want, got)) continue;

        bool of_a_kind = text_equals(words_first(want), words_first(got));
        if (expected.size < least_left ||
            (expected.size == least_left && (of_a_kind || !kept_is_of_a_kind))) {
            *mismatch = (Mismatch){wanted ? want : (Text){0}, answered ? got : (Text){0}};
            least_left = expected.size;
            kept_is_of_a_kind = of_a_kind;
        }

        text_take_until(&gap_end, '\n');
        if (gap_end.size == 0) return false; /* a gap never takes the closing line */
        expected = after_gap;
        actual = gap_end;
    }
}

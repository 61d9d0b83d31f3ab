#include "replay/update.h"

#include "commands/commands.h"

#include <ctype.h>
#include <inttypes.h>

/* ---- Random seeds ---- */

Text expect_find_random(Text command) {
    Text name = text_take_word(&command), rest = words_before_comment(command);
    if (!text_is(name, "new") && !text_is(name, "batch")) return text_head(rest, 0);
    while (rest.size > 0) {
        size_t size = 0;
        while (size < rest.size && isalnum((uint8_t)rest.bytes[size]))
            size++;
        if (text_is(text_head(rest, size), "random")) return text_head(rest, size);
        rest = text_from(rest, size > 0 ? size : 1);
    }
    return rest;
}

bool expect_pin_seed(Text command, uint64_t seed, Buffer *pinned) {
    Text word = expect_find_random(command);
    size_t at = (size_t)(word.bytes - command.bytes);
    pinned->size = 0;
    buffer_add(pinned, text_head(command, at));
    buffer_printf(pinned, "%" PRIu64, seed);
    buffer_add(pinned, text_from(command, at + word.size));
    return !pinned->failed;
}

/* ---- Lines ---- */

enum { MOST_WORDS = 64 }; /* more than any line of ours has */

typedef struct {
    Text words[MOST_WORDS];
    size_t count;
} Choice;

static bool varies(Text word) {
    return text_is(words_name(word), "date") || text_is(words_name(word), "version") ||
           text_take(&word, "\"lines\":[{\"kind\":\"entry\""); /* which has dates inside */
}

/* Chooses the words that will be the same on another day. False if it left any out. */
static bool choose_steady(Text line, Choice *steady) {
    bool all = true;
    Words words = words_of(line);
    steady->count = 0;
    for (Text word; steady->count < MOST_WORDS && (word = words_take(&words)).size > 0;)
        if (varies(word))
            all = false;
        else
            steady->words[steady->count++] = word;
    return all;
}

static bool stands_for(Text word, Text old) {
    Text name = words_name(old);
    return name.size > 0 ? text_equals(words_name(word), name) : text_equals(word, old);
}

/* Moves the words that a partial line names to the front, in its order, and counts them. */
static size_t choose_named(Text partial, Choice *choice) {
    size_t chosen = 0;
    Words given = words_of(partial);
    for (Text old; (old = words_take(&given)).size > 0;) {
        size_t at = chosen;
        while (at < choice->count && !stands_for(choice->words[at], old))
            at++;
        if (at == choice->count) continue;
        Text word = choice->words[at];
        memmove(choice->words + chosen + 1, choice->words + chosen, (at - chosen) * sizeof word);
        choice->words[chosen++] = word;
    }
    return chosen;
}

static void add_words(const Text *words, size_t count, bool json, Buffer *out) {
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, text_of(i > 0 ? (json ? "," : " ") : (json ? "{" : "")));
        buffer_add(out, words[i]);
    }
    if (json) buffer_add(out, text_of("}"));
}

bool expect_error(Text line, Buffer *out) {
    Text code;
    if (!words_are_error(line, &code)) return false;
    add_words((Text[]){words_first(line), code}, 2, words_of(line).json, out);
    return true;
}

/* Adds the line to expect for an actual one, with no ending. Dates and the version are left out.
 * If it replaces a partial line, it keeps to that line's fields. */
static void add_expected(Update *update, Text actual, Text replaced) {
    Buffer *out = &update->text;
    if (expect_error(actual, out)) return;
    Choice choice;
    bool whole = choose_steady(actual, &choice) && !update->partial;
    if (words_take_partial(&replaced) && text_equals(words_first(replaced), words_first(actual))) {
        Choice named = choice;
        named.count = choose_named(replaced, &named);
        if (named.count > 1) { /* or else it would check next to nothing */
            choice = named;
            whole = false;
        }
    }
    if (whole) {
        buffer_add(out, actual);
    } else {
        add_words(choice.words, choice.count, words_of(actual).json, out);
        buffer_add(out, text_of(" ..."));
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
        add_expected(update, text_take_until(&lines, '\n'), text_of(""));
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
    add_expected(update, actual, line.content);
}

/* ---- Pairing the old lines with the actual ones ---- */

static Text first_line(Text lines) { return text_take_until(&lines, '\n'); }

/* Finds the actual line that an old one should become, and returns the data lines from there on.
 * They are empty if the old line should go. */
static Text find_partner(Comparer *comparer, Text old, Text next_old, bool after_gap, Text data) {
    if (after_gap || words_are_partial(old))
        for (Text rest = data; rest.size > 0; text_take_until(&rest, '\n'))
            if (compare_line(comparer, old, first_line(rest))) return rest;
    while (after_gap && data.size > 0 &&
           !text_equals(words_first(old), words_first(first_line(data))))
        text_take_until(&data, '\n');
    /* Leave the line for the next old one, if it suits that one and not this. */
    bool taken = words_are_partial(next_old) &&
                 compare_line(comparer, next_old, first_line(data)) &&
                 !compare_line(comparer, old, first_line(data));
    return taken ? text_from(data, data.size) : data;
}

static bool is_help(const Exchange *exchange) {
    return text_is(words_first(exchange->command), "help");
}

const char *update_find_unmarked_command(const Exchange *exchange) {
    /* The data lines of `help` and `playout` start with a command's name too. */
    if (is_help(exchange)) return NULL;
    for (Text reply = exchange->reply, line; (line = script_take_expected(&reply)).size > 0;)
        if (!words_close_reply(line) && commands_find(words_first(line)) &&
            !words_are_partial(line) && words_field(line, "dir").size == 0)
            return line.bytes;
    return NULL;
}

void update_reply(Update *update, const Exchange *exchange, Text actual) {
    /* The wording of `help` is not worth a test. The other replies that vary are, since a replay
     * has a leaderboard of its own, but they may gain fields. */
    const Command *command = commands_find(words_first(exchange->command));
    update->partial = command && command->stability == REPLY_ALL_VARIES && !is_help(exchange);
    bool failed = words_are_error(first_line(actual), &(Text){0});
    if (is_help(exchange) && !failed) actual = expect_success(words_of(actual).json);

    Comparer *comparer = update->comparer;
    /* If `help` or an error is being rewritten, no old line is worth keeping for its leeway. */
    if (is_help(exchange) || failed) comparer->leeway = LEEWAY_NONE;
    Text data = text_head(actual, actual.size - 1);
    while (data.size > 0 && data.bytes[data.size - 1] != '\n')
        data.size--;
    Text closing = text_from(actual, data.size), reply = exchange->reply;
    bool after_gap = false, closed = false;

    while (reply.size > 0) {
        ScriptLine old = script_take_line(&reply);
        bool is_gap = compare_is_gap(comparer, old.content, actual);
        after_gap |= is_gap;
        if (old.content.size == 0 || is_gap) continue;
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

Text update_finish(Update *update) {
    buffer_add(&update->text, update->rest);
    return buffer_text(&update->text);
}

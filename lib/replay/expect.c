#include "replay/expect.h"

#include "commands/commands.h"
#include "replay/words.h"
#include "scores/calendar.h"

#include <inttypes.h>

bool expect_was_mishap(const Interpreter *engine) {
    Fault no_memory, no_clock;
    (void)OUT_OF_MEMORY(&no_memory);
    const char *message = engine->fault.message;
    if (engine->fault.code == FAULT_IO || strcmp(message, no_memory.message) == 0) return true;
    return !calendar_now(&(Seconds){0}, &no_clock) && strcmp(message, no_clock.message) == 0;
}

bool expect_pin_seed(const Interpreter *engine, Text command, Buffer *pinned) {
    Text word = engine->random_word;
    if (word.size == 0) return false;
    size_t at = (size_t)(word.bytes - command.bytes);
    pinned->size = 0;
    buffer_add(pinned, text_head(command, at));
    buffer_printf(pinned, "%" PRIu64, engine->random_seed);
    buffer_add(pinned, text_from(command, at + word.size));
    return true;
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

/* Chooses the words that do not vary. False if some do. */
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

void expect_line(Text actual, Text replaced, Buffer *out) {
    bool json = words_of(actual).json;
    Text code;
    if (words_are_error(actual, &code)) {
        add_words((Text[]){words_first(actual), code}, 2, json, out);
        return;
    }
    Choice choice;
    bool whole = choose_steady(actual, &choice);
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
        add_words(choice.words, choice.count, json, out);
        buffer_add(out, text_of(" ..."));
    }
}

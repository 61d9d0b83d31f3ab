/* Splits a command's arguments into options, and reads each kind of value. Every failure says what
 * was expected and quotes what was given. */
#include "protocol/options.h"

#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Splitting ---- */

/* Takes a value that starts with a quote, up to the same quote. A doubled one does not end it. */
static bool take_quoted(Text *rest, Option *option, Fault *fault) {
    Text whole = *rest;
    char mark = whole.bytes[0];
    do {
        *rest = text_from(*rest, 1);
        size_t size = text_find(*rest, mark);
        if (size == rest->size)
            return REJECT(fault, "the quote is not closed in %s", quote(whole).string);
        *rest = text_from(*rest, size + 1);
    } while (rest->size > 0 && rest->bytes[0] == mark);
    option->value = (Text){whole.bytes + 1, whole.size - rest->size - 2};
    return rest->size == 0 || text_blank_size(*rest) > 0 ||
           REJECT(fault,
                  "a space must follow the closing quote in %s; double a quote inside quotes",
                  quote(whole).string);
}

/* Whether the next word opens a bracket before any `=` or `#`, as a row of a board does. */
static bool row_follows(Text rest) {
    Text word = text_take_word(&rest);
    for (size_t i = 0; i < word.size && word.bytes[i] != '=' && word.bytes[i] != '#'; i++)
        if (word.bytes[i] == '[' || word.bytes[i] == '(') return true;
    return false;
}

/* The size of a prefix that has no blank and no opening bracket. It looks at whole blocks, in a
 * loop that compilers vectorise, since the boards of `expand` can fill megabytes. */
static size_t plain_blocks(Text text) {
    enum { BLOCK = 256 };
    size_t size = 0;
    for (; text.size - size >= BLOCK; size += BLOCK) {
        uint8_t special = 0;
        for (size_t i = 0; i < BLOCK; i++)
            special |= ((int8_t)text.bytes[size + i] <= '(') | (text.bytes[size + i] == '[');
        if (special) break;
    }
    return size;
}

/* Takes a value up to the first blank that is neither inside brackets nor between two rows. */
static bool take_value(Text *rest, Option *option, Fault *fault) {
    if (rest->bytes[0] == '"' || rest->bytes[0] == '\'') return take_quoted(rest, option, fault);
    size_t size = plain_blocks(*rest), depth = 0;
    for (bool bracketed = false; size < rest->size; size++) {
        Text ahead = text_from(*rest, size);
        if (depth == 0 && text_blank_size(ahead)) {
            if (!bracketed || !row_follows(ahead)) break;
            size = rest->size - text_skip_blanks(ahead).size;
        }
        char c = rest->bytes[size];
        if (c == '[' || c == '(') depth++;
        if ((c == ']' || c == ')') && depth > 0) depth--;
        bracketed |= depth > 0;
    }
    option->value = text_head(*rest, size);
    *rest = text_from(*rest, size);
    return depth == 0 ||
           REJECT(fault, "a bracket is not closed in %s; a command must be on one line",
                  quote(option->value).string);
}

static Text take_name(Text *rest) {
    size_t size = 0;
    while (size < rest->size && rest->bytes[size] != '=' &&
           !text_blank_size(text_from(*rest, size)))
        size++;
    Text name = text_head(*rest, size);
    *rest = text_skip_blanks(text_from(*rest, size));
    return name;
}

static Option *find_option(Option *const *options, Text name) {
    for (; *options; options++)
        if (text_is(name, (*options)->name)) return *options;
    return NULL;
}

static bool has_name(const Option *option) { return option->name[0] >= 'a'; }

/* A number that is left over was probably meant for the next option: `hint 3`. */
static bool reject_word(Option *const *options, Text word, Fault *fault) {
    uint64_t number;
    for (; *options && text_to_number(word, 10, &number); options++)
        if (has_name(*options) && !options_given(*options))
            return REJECT(fault, "%s is one word too many; did you mean '%s=%" PRIu64 "'?",
                          quote(word).string, (*options)->name, number);
    return REJECT(fault, "%s is one word too many", quote(word).string);
}

static bool reject_name(Option *const *options, Text name, Fault *fault) {
    Suggestion suggestion = {.typed = name};
    for (; *options; options++)
        if (has_name(*options)) suggest_consider(&suggestion, (*options)->name);
    return REJECT(fault, "unknown option %s%s", quote(name).string, suggestion.phrase);
}

static bool take_named(Text *rest, Option *option, Fault *fault) {
    if (options_given(option)) return REJECT(fault, "%s is given twice", option->name);
    bool glued = rest->size > 0 && text_blank_size(*rest) == 0;
    if (!glued && options_at_end(*rest)) return REJECT(fault, "%s needs a value", option->name);
    *rest = text_skip_blanks(*rest);
    return take_value(rest, option, fault);
}

static bool take_option(Text *rest, Option *const *options, int bare, Fault *fault) {
    Text start = *rest, name = take_name(rest);
    Option *option = find_option(options, name);
    if (text_take(rest, "="))
        return option ? take_named(rest, option, fault) : reject_name(options, name, fault);

    for (int i = 0; i < bare; i++)
        if (option == options[i]) { /* `seed 42` */
            *rest = text_from(start, name.size);
            return take_named(rest, option, fault);
        }
    if (option) return REJECT(fault, "write %s=VALUE, with an equals sign", option->name);

    *rest = start;
    for (int i = 0; i < bare; i++)
        if (!options_given(options[i])) return take_value(rest, options[i], fault);
    return reject_word(options, name, fault);
}

bool options_parse(Text arguments, Option *const *options, int bare, Fault *fault) {
    while (!options_at_end(arguments)) {
        arguments = text_skip_blanks(arguments);
        if (!take_option(&arguments, options, bare, fault)) return false;
    }
    return true;
}

/* ---- Values ---- */

/* The value without the brackets that hold all of it, if there are such. */
static Text unwrap(Text value) {
    size_t size = 0, depth = 0;
    while (size < value.size && (size == 0 || depth > 0)) {
        char c = value.bytes[size++];
        if (c == '[' || c == '(') depth++;
        if ((c == ']' || c == ')') && depth > 0) depth--;
    }
    return size > 1 && size == value.size ? (Text){value.bytes + 1, size - 2} : value;
}

void options_text(const Option *option, Buffer *text) {
    if (!options_given(option)) return;
    char mark = option->value.bytes[-1];
    bool quoted = mark == '"' || mark == '\'';
    Text value = quoted ? option->value : unwrap(option->value);
    for (size_t i = 0; i < value.size; i += quoted && value.bytes[i] == mark ? 2 : 1)
        buffer_add(text, (Text){value.bytes + i, 1});
}

bool options_number(const Option *option, uint64_t min, uint64_t max, uint64_t *number,
                    Fault *fault) {
    if (!options_given(option)) return true;
    if (text_to_number(option->value, 10, number) && *number >= min && *number <= max) return true;
    return REJECT(fault, "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not %s",
                  option->name, min, max, quote(option->value).string);
}

bool options_seed(const Option *option, uint64_t *seed, Fault *fault) {
    if (!options_given(option)) return true;
    Text digits = option->value;
    unsigned base = text_take(&digits, "0x") ? 16 : 10;
    return text_to_number(digits, base, seed) ||
           REJECT(fault, "%s must be a whole number from 0 to 2^64-1, decimal or 0x hex, not %s",
                  option->name, quote(option->value).string);
}

static bool take_side(Text *text, uint8_t *side) {
    uint64_t number;
    if (!text_take_number(text, &number) || number < CORE_MIN_SIDE || number > CORE_MAX_SIDE)
        return false;
    *side = (uint8_t)number;
    return true;
}

static bool to_size(Text text, CoreRules *rules) {
    if (!take_side(&text, &rules->rows)) return false;
    rules->columns = rules->rows;
    if (text_take(&text, "x") && !take_side(&text, &rules->columns)) return false;
    return text.size == 0;
}

bool options_rules(const Option *size, const Option *four, CoreRules *rules, Fault *fault) {
    if (options_given(size) && !to_size(size->value, rules))
        return REJECT(fault, "%s must be N or RxC, with sides from %d to %d, not %s", size->name,
                      CORE_MIN_SIDE, CORE_MAX_SIDE, quote(size->value).string);
    uint64_t percent = rules->four;
    if (!options_number(four, 0, 100, &percent, fault)) return false;
    rules->four = (uint8_t)percent;
    return true;
}

bool options_goal(const Option *option, CoreTile *goal, Fault *fault) {
    if (!options_given(option)) return true;
    uint64_t value;
    *goal = text_to_number(option->value, 10, &value) ? notation_tile(value) : 0;
    return *goal >= 2 || REJECT(fault, "goal must be a power of two from 4 to 2^%d, not %s",
                                NOTATION_MAX_TILE, quote(option->value).string);
}

bool options_choice(const Option *option, const char *const *words, int *choice, Fault *fault) {
    if (!options_given(option)) return true;
    char choices[64] = "";
    for (int i = 0; words[i]; i++) {
        if (text_is(option->value, words[i])) {
            *choice = i;
            return true;
        }
        size_t size = strlen(choices);
        const char *joint = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        snprintf(choices + size, sizeof choices - size, "%s%s", joint, words[i]);
    }
    return REJECT(fault, "%s must be %s, not %s", option->name, choices,
                  quote(option->value).string);
}

/* ---- Starting a game ---- */

#define MAX_GIVEN_SCORE UINT64_C(1000000000000000)

bool options_game_seed(const Option *option, uint64_t *seed, Fault *fault) {
    /* An unset shell variable must not silently play one game for ever. */
    if (!options_given(option))
        return REJECT(fault, "a seed is needed: a number such as 42, or 'random'");
    if (!options_is_random(option)) return options_seed(option, seed, fault);
    *seed = system_entropy();
    return true;
}

static Text move_list(const Option *play) {
    Text list = play->value;
    if (text_is(list, "-")) return (Text){0};
    if (list.size > 1 && list.bytes[list.size - 1] == ']' && text_take(&list, "[")) list.size--;
    return list;
}

bool options_read_game(Text arguments, CoreGame *start, Text *play, Text *random, Fault *fault) {
    Option seed = {.name = "seed"}, size = {.name = "size"}, four = {.name = "four"};
    Option goal = {.name = "goal"}, board = {.name = "board"}, cells = {.name = "cells"};
    Option score = {.name = "score"}, moves = {.name = "play"};
    Option *options[] = {&seed, &size, &four, &goal, &board, &cells, &score, &moves, NULL};
    if (!options_parse(arguments, options, 1, fault)) return false;
    *play = move_list(&moves);
    *random = options_is_random(&seed) ? seed.value : (Text){0};

    bool given = options_given(&board) || options_given(&cells);
    uint64_t seed_value = 0, score_value = 0;
    CoreRules rules = core_classic_rules();
    if (((!given || options_given(&seed)) && !options_game_seed(&seed, &seed_value, fault)) ||
        !options_rules(&size, &four, &rules, fault) || !options_goal(&goal, &rules.goal, fault))
        return false;
    if (!given) {
        *start = core_new(rules, seed_value);
        return !options_given(&score) || REJECT(fault, "score goes only with board or cells");
    }

    if (options_given(&board) && options_given(&cells))
        return REJECT(fault, "give board or cells, not both");
    CoreBoard first = {0};
    if (options_given(&size)) first = (CoreBoard){.rows = rules.rows, .columns = rules.columns};
    bool read = options_given(&board) ? notation_read_board(board.value, &first, fault)
                                      : notation_read_cells(cells.value, &first, fault);
    if (!read || !options_number(&score, 0, MAX_GIVEN_SCORE, &score_value, fault)) return false;
    rules.rows = first.rows;
    rules.columns = first.columns;
    *start = core_new_from(rules, seed_value, first.cells, score_value);
    return true;
}

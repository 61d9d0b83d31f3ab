/* Splits a command's arguments into options, and reads each kind of value. Every failure says what
 * was expected and quotes what was given. */
#include "protocol/options.h"

#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Splitting ---- */

/* Takes a value that is in single or double quotes. Within it, a doubled quote stands for one
 * quote, and does not end the value. */
static bool take_quoted(Text *rest, Text *value, Fault *fault) {
    Text whole = *rest;
    char mark = whole.bytes[0];
    do {
        *rest = text_from(*rest, 1);
        size_t size = text_find(*rest, mark);
        if (size == rest->size)
            return REJECT(fault, "the quote is not closed in %s", quote(whole).string);
        *rest = text_from(*rest, size + 1);
    } while (rest->size > 0 && rest->bytes[0] == mark);
    *value = (Text){whole.bytes + 1, whole.size - rest->size - 2};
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

/* The size of a prefix that is sure to have no blank and no opening bracket, so that take_value can
 * skip it. The boards of `expand` can fill megabytes, so this tests whole blocks, in a loop that
 * compilers vectorise. The test errs on the safe side: it stops at `[`, at any byte up to `(`, and
 * at any byte outside ASCII. */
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

/* Takes a value, which normally ends at the first blank. So that a pasted board stays in one piece,
 * a blank does not end it inside brackets, or between two rows as in `[2, 0] [0, 4]`. */
static bool take_value(Text *rest, Text *value, Fault *fault) {
    if (rest->bytes[0] == '"' || rest->bytes[0] == '\'') return take_quoted(rest, value, fault);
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
    *value = text_head(*rest, size);
    *rest = text_from(*rest, size);
    return depth == 0 ||
           REJECT(fault, "a bracket is not closed in %s; a command must be on one line",
                  quote(*value).string);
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

typedef struct {
    Text rest;
    const Option *options;
    uint32_t given; /* bit i stands for options[i] */
    Fault *fault;
} OptionParser;

static bool is_given(const OptionParser *parser, const Option *option) {
    return parser->given >> (option - parser->options) & 1;
}

static const Option *find_option(const Option *options, Text name) {
    for (; options->name; options++)
        if (text_is(name, options->name)) return options;
    return NULL;
}

/* Whether users can type the option's name. A name in capitals is only a label for messages. */
static bool has_name(const Option *option) { return option->name[0] >= 'a'; }

/* Rejects a bare word that no option takes. A number, as in `hint 3`, was probably meant for the
 * first named option that has not been given, so the message suggests that option. */
static bool reject_word(const OptionParser *parser, Text word) {
    uint64_t number;
    for (const Option *option = parser->options; option->name; option++)
        if (has_name(option) && !is_given(parser, option) && text_to_number(word, 10, &number))
            return REJECT(parser->fault, "%s is one word too many; did you mean '%s=%" PRIu64 "'?",
                          quote(word).string, option->name, number);
    return REJECT(parser->fault, "%s is one word too many", quote(word).string);
}

static bool reject_name(const OptionParser *parser, Text name) {
    Suggestion suggestion = {.typed = name};
    for (const Option *option = parser->options; option->name; option++)
        if (has_name(option)) suggest_consider(&suggestion, option->name);
    return REJECT(parser->fault, "unknown option %s%s", quote(name).string, suggestion.phrase);
}

static bool take_for(OptionParser *parser, const Option *option) {
    Text value;
    parser->given |= UINT32_C(1) << (option - parser->options);
    return take_value(&parser->rest, &value, parser->fault) &&
           options_set(option, value, parser->fault);
}

/* Takes the value that follows `name=`, or the name of a bare option. A `#` starts a comment only
 * after a blank, so one that is glued to the `=` is part of the value. */
static bool take_after_name(OptionParser *parser, const Option *option) {
    if (is_given(parser, option)) return REJECT(parser->fault, "%s is given twice", option->name);
    bool glued = parser->rest.size > 0 && text_blank_size(parser->rest) == 0;
    if (!glued && options_at_end(parser->rest))
        return REJECT(parser->fault, "%s needs a value", option->name);
    parser->rest = text_skip_blanks(parser->rest);
    return take_for(parser, option);
}

/* Takes one argument. It has one of three forms: `seed=42`, or for a bare option `seed 42` or
 * `42`. */
static bool take_option(OptionParser *parser) {
    Text start = parser->rest, name = take_name(&parser->rest);
    const Option *option = find_option(parser->options, name);
    if (text_take(&parser->rest, "="))
        return option ? take_after_name(parser, option) : reject_name(parser, name);

    if (option && !option->bare)
        return REJECT(parser->fault, "write %s=VALUE, with an equals sign", option->name);
    if (option) { /* `seed 42` */
        parser->rest = text_from(start, name.size);
        return take_after_name(parser, option);
    }
    parser->rest = start;
    for (option = parser->options; option->name; option++)
        if (option->bare && !is_given(parser, option)) return take_for(parser, option);
    return reject_word(parser, name);
}

bool options_parse(Text arguments, const Option *options, Fault *fault) {
    OptionParser parser = {arguments, options, .fault = fault};
    while (!options_at_end(parser.rest)) {
        parser.rest = text_skip_blanks(parser.rest);
        if (!take_option(&parser)) return false;
    }
    return true;
}

/* ---- Values ---- */

const char *const options_no_yes[] = {"no", "yes", NULL};

/* Removes a pair of brackets that encloses the whole value, if there is one. */
static Text unwrap(Text value) {
    size_t size = 0, depth = 0;
    while (size < value.size && (size == 0 || depth > 0)) {
        char c = value.bytes[size++];
        if (c == '[' || c == '(') depth++;
        if ((c == ']' || c == ')') && depth > 0) depth--;
    }
    return size > 1 && size == value.size ? (Text){value.bytes + 1, size - 2} : value;
}

void options_unquote(Text value, Buffer *out) {
    char mark = value.bytes[-1];
    bool quoted = mark == '"' || mark == '\'';
    if (!quoted) value = unwrap(value);
    for (size_t i = 0; i < value.size; i += quoted && value.bytes[i] == mark ? 2 : 1)
        buffer_add(out, (Text){value.bytes + i, 1});
}

static bool read_number(const Option *option, Text value, Fault *fault) {
    uint64_t number, max = option->four ? 100 : option->max;
    if (!text_to_number(value, 10, &number) || number < option->min || number > max)
        return REJECT(fault, "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not %s",
                      option->name, option->min, max, quote(value).string);
    if (option->number) *option->number = number;
    if (option->integer) *option->integer = (int)number;
    if (option->four) option->four->four = (uint8_t)number;
    return true;
}

static bool read_seed(const Option *option, Text value, Fault *fault) {
    if (option->or_random && options_is_random(value)) {
        *option->seed = system_entropy();
        return true;
    }
    Text digits = value;
    unsigned base = text_take(&digits, "0x") ? 16 : 10;
    return text_to_number(digits, base, option->seed) ||
           REJECT(fault, "%s must be a whole number from 0 to 2^64-1, decimal or 0x hex, not %s",
                  option->name, quote(value).string);
}

bool options_require_seed(Text seed, Fault *fault) {
    return seed.bytes || REJECT(fault, "a seed is needed: a number such as 42, or 'random'");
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

static bool read_size(const Option *option, Text value, Fault *fault) {
    return to_size(value, option->size) ||
           REJECT(fault, "%s must be N or RxC, with sides from %d to %d, not %s", option->name,
                  CORE_MIN_SIDE, CORE_MAX_SIDE, quote(value).string);
}

static bool read_goal(const Option *option, Text value, Fault *fault) {
    uint64_t number;
    *option->goal = text_to_number(value, 10, &number) ? notation_tile(number) : 0;
    return *option->goal >= 2 || REJECT(fault, "%s must be a power of two from 4 to 2^%d, not %s",
                                        option->name, NOTATION_MAX_TILE, quote(value).string);
}

static bool read_choice(const Option *option, Text value, Fault *fault) {
    const char *const *words = option->words;
    char choices[64] = "";
    for (int i = 0; words[i]; i++) {
        if (text_is(value, words[i])) {
            *option->choice = i;
            return true;
        }
        size_t size = strlen(choices);
        const char *joint = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        snprintf(choices + size, sizeof choices - size, "%s%s", joint, words[i]);
    }
    return REJECT(fault, "%s must be %s, not %s", option->name, choices, quote(value).string);
}

bool options_set(const Option *option, Text value, Fault *fault) {
    if (option->text) *option->text = value;
    if (option->number || option->integer || option->four) return read_number(option, value, fault);
    if (option->seed) return read_seed(option, value, fault);
    if (option->size) return read_size(option, value, fault);
    if (option->goal) return read_goal(option, value, fault);
    return !option->choice || read_choice(option, value, fault);
}

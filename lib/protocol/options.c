#include "protocol/options.h"

#include "base/suggest.h"

/* Takes a value that starts with a quote, up to the same quote. */
static bool take_quoted(Text *rest, Text *value, Fault *fault) {
    Text whole = *rest, inside = text_from(whole, 1);
    *value = text_head(inside, text_find(inside, whole.bytes[0]));
    if (value->size == inside.size)
        return REJECT(fault, "the quote is not closed in %s", quote(whole).string);
    *rest = text_from(inside, value->size + 1);
    return rest->size == 0 || text_blank_size(*rest) > 0 ||
           REJECT(fault, "a space must follow the closing quote in %s", quote(whole).string);
}

/* Takes a value up to the first blank outside brackets. */
static bool take_value(Text *rest, Text *value, Fault *fault) {
    if (rest->bytes[0] == '"' || rest->bytes[0] == '\'') return take_quoted(rest, value, fault);
    size_t size = 0, depth = 0;
    for (; size < rest->size && (depth > 0 || !text_blank_size(text_from(*rest, size))); size++) {
        char c = rest->bytes[size];
        if (c == '[' || c == '(') depth++;
        if ((c == ']' || c == ')') && depth > 0) depth--;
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

static Option *find_option(Option *const *options, Text name) {
    for (; *options; options++)
        if (text_is(name, (*options)->name)) return *options;
    return NULL;
}

static bool reject_name(Option *const *options, Text name, Fault *fault) {
    Suggestion suggestion = {.typed = name};
    for (; *options; options++)
        if (text_is(text_of((*options)->name), (*options)->name))
            suggest_consider(&suggestion, (*options)->name);
    return REJECT(fault, "unknown option %s%s", quote(name).string, suggestion.phrase);
}

static bool take_named(Text *rest, Option *option, Fault *fault) {
    if (options_given(option)) return REJECT(fault, "%s is given twice", option->name);
    bool glued = rest->size > 0 && text_blank_size(*rest) == 0;
    if (!glued && options_at_end(*rest)) return REJECT(fault, "%s needs a value", option->name);
    *rest = text_skip_blanks(*rest);
    return take_value(rest, &option->value, fault);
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
        if (!options_given(options[i])) return take_value(rest, &options[i]->value, fault);
    return REJECT(fault, "%s is one word too many", quote(name).string);
}

bool options_parse(Text arguments, Option *const *options, int bare, Fault *fault) {
    while (!options_at_end(arguments)) {
        arguments = text_skip_blanks(arguments);
        if (!take_option(&arguments, options, bare, fault)) return false;
    }
    return true;
}

#include "base/flags.h"

#include <inttypes.h>
#include <stdlib.h>

/* Returns the flag with this name. If there is none, prints an error and returns NULL. */
static const Flag *find_flag(const Flag *flags, Text name) {
    Suggestion suggestion = {.typed = name};
    suggest_consider(&suggestion, "--help");
    for (const Flag *flag = flags; flag->name; flag++) {
        if (text_equals(name, text_of(flag->name))) return flag;
        if (flag->short_name && text_equals(name, text_of(flag->short_name))) return flag;
        suggest_consider(&suggestion, flag->name);
    }
    io_complain("unknown option %s%s", quote(name).string,
                suggestion.phrase[0] ? suggestion.phrase : "; --help lists them");
    return NULL;
}

static bool add_value(FlagList *list, const char *value) {
    const char **values = realloc(list->values, (list->count + 1) * sizeof *values);
    if (!values) return false;
    values[list->count++] = value;
    list->values = values;
    return true;
}

/* Stores the flag's value, which is NULL if none was given. If the value does not suit the flag,
 * prints an error and returns false. */
static bool set_flag(const Flag *flag, const char *value) {
    if (flag->present) {
        *flag->present = true;
        if (!value) return true;
        io_complain("%s takes no value", flag->name);
    } else if (!value || (!*value && !flag->list)) {
        io_complain("%s needs a value", flag->name);
    } else if (flag->list) {
        if (add_value(flag->list, value)) return true;
        io_complain("out of memory");
    } else if (flag->string) {
        *flag->string = value;
        return true;
    } else {
        if (text_to_number(text_of(value), 10, flag->number) && *flag->number >= flag->min &&
            *flag->number <= flag->max)
            return true;
        io_complain("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not %s", flag->name,
                    flag->min, flag->max, quote(text_of(value)).string);
    }
    return false;
}

Flags flags_parse(char **arguments, const Flag *flags, const char *usage) {
    Flags result = {.operands = arguments};
    bool flags_ended = false;
    while (*arguments) {
        char *argument = *arguments++;
        if (flags_ended || argument[0] != '-' || argument[1] == '\0') {
            result.operands[result.count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            return (Flags){.done = true,
                           .status = io_print(text_of(usage)) ? EXIT_FINE : EXIT_TROUBLE};
        } else {
            size_t size = strcspn(argument, "=");
            const Flag *flag = find_flag(flags, (Text){argument, size});
            const char *value = argument[size] ? argument + size + 1 : NULL;
            /* The next argument is the value, unless it starts with two dashes. A user who types
             * `--out --json` has forgotten the file name. */
            if (flag && !flag->present && !value && *arguments && strncmp(*arguments, "--", 2) != 0)
                value = *arguments++;
            if (!flag || !set_flag(flag, value))
                return (Flags){.done = true, .status = EXIT_TROUBLE};
        }
    }
    result.operands[result.count] = NULL;
    return result;
}

/* Splits a command's arguments into options: `name=value` in any order, and a few bare values. */
#ifndef PROTOCOL_OPTIONS_H
#define PROTOCOL_OPTIONS_H

#include "base/fault.h"

typedef struct {
    const char *name; /* in capitals, such as N, if the value is only ever given bare */
    Text value;       /* without its quotes */
} Option;

static inline bool options_given(const Option *option) { return option->value.bytes != NULL; }

/* Whether only blanks and a comment are left. */
static inline bool options_at_end(Text arguments) {
    arguments = text_skip_blanks(arguments);
    return arguments.size == 0 || arguments.bytes[0] == '#';
}

/* Fills the options of a NULL-ended list. The first `bare` of them need no name. */
bool options_parse(Text arguments, Option *const *options, int bare, Fault *fault);

#endif

/* Reads a command's arguments, which are `name=value` in any order and a few bare values.
 *
 * A handler lists its options in a table, as a tool lists its flags. Each row says where the value
 * goes, and so what kind it must be:
 *
 *     const Option options[] = {
 *         {"N", .bare = true, .number = &games, .min = 1, .max = 1000},
 *         {"seed", .seed = &seed},
 *         {0},
 *     };
 *
 * An option that is not given leaves its variable as it is, so that holds the default. */
#ifndef PROTOCOL_OPTIONS_H
#define PROTOCOL_OPTIONS_H

#include "base/buffer.h"
#include "protocol/notation.h"

typedef struct {
    const char *name; /* in capitals, such as N, if the value is only ever given bare */
    bool bare;        /* it may be given without its name; bare values are taken in order */
    bool or_random;   /* for a seed: `random` takes one from the system */

    /* The value as it was typed, without its quotes. This may stand beside one of the targets
     * below. Start it zeroed, and its bytes then tell whether the option was given. */
    Text *text;

    uint64_t *number; /* from `min` to `max` */
    int *integer;     /* the same */
    uint64_t min, max;
    uint64_t *seed; /* decimal or 0x hex */
    CoreRules *size, *four;
    CoreTile *goal;
    int *choice; /* the value's index in `words`, which are in lower case and end with NULL */
    const char *const *words;
} Option;

/* The words of a choice that is 0 or 1. */
extern const char *const options_no_yes[];

/* The table has up to 32 rows, and ends with a zeroed one. */
bool options_parse(Text arguments, const Option *options, Fault *fault);

/* Gives one option a value that came from elsewhere, such as a flag or a file. */
bool options_set(const Option *option, Text value, Fault *fault);

/* Whether only blanks and a comment are left. */
static inline bool options_at_end(Text arguments) {
    arguments = text_skip_blanks(arguments);
    return arguments.size == 0 || arguments.bytes[0] == '#';
}

/* Adds users' text, such as a name, as it was meant: out of its brackets or quotes. The value must
 * come from options_parse, since this looks at the byte before it. */
void options_unquote(Text value, Buffer *out);

static inline bool options_is_random(Text seed) { return text_is(seed, "random"); }

/* Fails if the seed was not given. An unset shell variable must not play one game for ever. */
bool options_require_seed(Text seed, Fault *fault);

#endif

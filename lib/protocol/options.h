/* Reads a command's arguments. Most are options of the form `name=value`, in any order. A few may
 * be given bare, which means without their name, as the seed is in `new 42`.
 *
 * A command's handler lists its options in a table. Each row points to the variable that receives
 * the value. The member that holds the pointer decides how the value is read:
 *
 *     const Option options[] = {
 *         {"N", .bare = true, .number = &games, .min = 1, .max = 1000},
 *         {"seed", .seed = &seed},
 *         {0},
 *     };
 *
 * An option that is not given leaves its variable unchanged, so set each variable to its default
 * first. */
#ifndef PROTOCOL_OPTIONS_H
#define PROTOCOL_OPTIONS_H

#include "base/buffer.h"
#include "protocol/notation.h"

typedef struct {
    const char *name; /* in capitals, such as N, if the value is only ever given bare */
    bool bare;        /* it may be given without its name; bare values are taken in order */
    bool or_random;   /* for a seed: `random` takes one from the system */

    /* Receives the value as it was typed, without its quotes. A row may have this as well as one of
     * the pointers below. If the Text starts zeroed, its `bytes` tells afterwards whether the
     * option was given. */
    Text *text;

    uint64_t *number; /* from `min` to `max` */
    int *integer;     /* also from `min` to `max` */
    uint64_t min, max;
    uint64_t *seed;         /* decimal or 0x hex */
    CoreRules *size, *four; /* `size` sets the rows and columns, and `four` the percentage of 4s */
    CoreTile *goal;         /* given as a tile's value, and stored as its exponent */
    int *choice; /* the value's index in `words`, which are in lower case and end with NULL */
    const char *const *words;
} Option;

/* The `words` of a yes-or-no option, for which `choice` becomes 0 for no and 1 for yes. */
extern const char *const options_no_yes[];

/* Reads the arguments into the variables of a table. The table has up to 32 rows, and ends with a
 * zeroed row. After a failure, some of the variables may have changed. */
bool options_parse(Text arguments, const Option *options, Fault *fault);

/* Gives one option a value that came from elsewhere, such as a flag or a file. */
bool options_set(const Option *option, Text value, Fault *fault);

/* Whether only blanks and a comment are left. */
static inline bool options_at_end(Text arguments) {
    arguments = text_skip_blanks(arguments);
    return arguments.size == 0 || arguments.bytes[0] == '#';
}

/* Adds a user's text, such as a name, to `out` as the user meant it. Enclosing brackets are
 * removed, and within quotes a doubled quote becomes a single one. The value must come from
 * options_parse, because this function looks at the byte before it to see whether it was quoted. */
void options_unquote(Text value, Buffer *out);

static inline bool options_is_random(Text seed) { return text_is(seed, "random"); }

/* Fails if the seed was not given. With a default seed, a script that ran `new $SEED` with the
 * variable unset would play the same game every time, and nobody would notice. */
bool options_require_seed(Text seed, Fault *fault);

#endif

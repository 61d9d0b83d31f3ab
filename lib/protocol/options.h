/* Reads a command's arguments. options_parse splits them into options, which are `name=value` in
 * any order and a few bare values, and the other functions turn one option into a value. */
#ifndef PROTOCOL_OPTIONS_H
#define PROTOCOL_OPTIONS_H

#include "base/buffer.h"
#include "protocol/notation.h"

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

/* ---- Values. An option that was not given leaves the result as it is. ---- */

bool options_number(const Option *option, uint64_t min, uint64_t max, uint64_t *number,
                    Fault *fault);

/* Adds users' text, such as a name, as it was meant: out of its brackets or quotes. The option must
 * come from options_parse, since this looks at the byte before its value. */
void options_text(const Option *option, Buffer *text);

/* Decimal or 0x hex. */
bool options_seed(const Option *option, uint64_t *seed, Fault *fault);

bool options_rules(const Option *size, const Option *four, CoreRules *rules, Fault *fault);
bool options_goal(const Option *option, CoreTile *goal, Fault *fault);

/* The index of the value in a NULL-ended list of lower-case words. */
bool options_choice(const Option *option, const char *const *words, int *choice, Fault *fault);

/* ---- Starting a game ---- */

static inline bool options_is_random(const Option *seed) { return text_is(seed->value, "random"); }

/* A seed that must be given. `random` takes one from the system. */
bool options_game_seed(const Option *option, uint64_t *seed, Fault *fault);

/* Reads the arguments of `new`: the first position, and the move list to play from it, whose bytes
 * are NULL if there is none. So are those of `random`, unless that word stood for the seed. */
bool options_read_game(Text arguments, CoreGame *start, Text *play, Text *random, Fault *fault);

#endif

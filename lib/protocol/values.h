/* Reads options' values. Each leaves its result alone if the option was not given. */
#ifndef PROTOCOL_VALUES_H
#define PROTOCOL_VALUES_H

#include "core.h"
#include "protocol/options.h"

/* The largest tile that a board or a goal may be given. Play can pass it. */
enum { VALUES_MAX_TILE = 30 };

bool values_number(const Option *option, uint64_t min, uint64_t max, uint64_t *number,
                   Fault *fault);

/* Decimal or 0x hex. */
bool values_seed(const Option *option, uint64_t *seed, Fault *fault);

/* `size` and `four`. */
bool values_rules(const Option *size, const Option *four, CoreRules *rules, Fault *fault);

bool values_goal(const Option *option, CoreTile *goal, Fault *fault);

/* One of a NULL-ended list of lower-case words. */
bool values_choice(const Option *option, const char *const *words, int *choice, Fault *fault);

/* The tile that shows this number, or 0 if none up to VALUES_MAX_TILE does. */
CoreTile values_tile(uint64_t value);

/* A seed that differs on each call. */
uint64_t values_random_seed(void);

#endif

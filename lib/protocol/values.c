#include "protocol/values.h"

#include "base/clock.h"
#include "base/io.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

bool values_number(const Option *option, uint64_t min, uint64_t max, uint64_t *number,
                   Fault *fault) {
    if (!options_given(option)) return true;
    if (text_to_number(option->value, 10, number) && *number >= min && *number <= max) return true;
    return REJECT(fault, "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not %s",
                  option->name, min, max, quote(option->value).string);
}

bool values_seed(const Option *option, uint64_t *seed, Fault *fault) {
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

bool values_rules(const Option *size, const Option *four, CoreRules *rules, Fault *fault) {
    if (options_given(size) && !to_size(size->value, rules))
        return REJECT(fault, "%s must be N or RxC, with sides from %d to %d, not %s", size->name,
                      CORE_MIN_SIDE, CORE_MAX_SIDE, quote(size->value).string);
    uint64_t percent = rules->four;
    if (!values_number(four, 0, 100, &percent, fault)) return false;
    rules->four = (uint8_t)percent;
    return true;
}

CoreTile values_tile(uint64_t value) {
    CoreTile tile = 0;
    for (int step = 16; step > 0; step /= 2)
        if (value >> (tile + step)) tile = (CoreTile)(tile + step);
    return tile <= VALUES_MAX_TILE && value == UINT64_C(1) << tile ? tile : 0;
}

bool values_goal(const Option *option, CoreTile *goal, Fault *fault) {
    if (!options_given(option)) return true;
    uint64_t value;
    *goal = text_to_number(option->value, 10, &value) ? values_tile(value) : 0;
    return *goal >= 2 || REJECT(fault, "goal must be a power of two from 4 to 2^%d, not %s",
                                VALUES_MAX_TILE, quote(option->value).string);
}

bool values_choice(const Option *option, const char *const *words, int *choice, Fault *fault) {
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

uint64_t values_random_seed(void) {
    uint64_t entropy = 0;
    int fd = io_open("/dev/urandom", O_RDONLY);
    if (fd >= 0) io_read(fd, (char *)&entropy, sizeof entropy);
    io_close(fd);
    /* The clock and the process stand in where the system has no such device. */
    return entropy ^ core_draw((uint64_t)clock_now(), (uint64_t)getpid());
}

#include "scores/entry.h"

#include "base/bytes.h"
#include "base/unicode.h"
#include "fast/unroll.h"
#include "game/moves.h"
#include "protocol/values.h"

#include <inttypes.h>

enum { CHECK_DIGITS = 8, CHECK_FIELD_SIZE = sizeof " check=" - 1 + CHECK_DIGITS };

bool entry_check_name(Text name, Fault *fault) {
    if (name.size == 0) return REJECT(fault, "a name is needed, as in 'submit Ann'");
    size_t characters = 0;
    while (characters < name.size && name.bytes[characters] >= ' ' && name.bytes[characters] <= '~')
        characters++;
    for (Text rest = text_from(name, characters); rest.size > 0; characters++) {
        uint32_t character;
        size_t size = unicode_decode(rest, &character);
        if (size == 0) return REJECT(fault, "the name %s is not UTF-8", quote(name).string);
        if (unicode_is_control(character))
            return REJECT(fault, "the name %s has a control character", quote(name).string);
        rest = text_from(rest, size);
    }
    return characters <= ENTRY_MAX_NAME ||
           REJECT(fault, "a name has at most %d characters, not %zu", ENTRY_MAX_NAME, characters);
}

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/* Part of the file format: it can never change. The text has at least eight bytes. */
static uint32_t check_of(Text text) {
    uint64_t hash = text.size;
    size_t odd = text.size % 8;
    for (size_t at = 0; at < text.size - odd; at += 8)
        hash = stir(hash, bytes_load(text.bytes + at));
    return (uint32_t)stir(hash, bytes_load(text.bytes + text.size - 8) >> 8 >> 8 * (7 - odd));
}

void entry_write(const Entry *entry, Buffer *out) {
    size_t start = out->size;
    buffer_printf(out, "score=%" PRIu64 " time=%" PRIu64 " seed=%" PRIu64, entry->score,
                  entry->time, entry->seed);
    buffer_printf(out, " size=%dx%d four=%d goal=%" PRIu64 " play=", entry->rules.rows,
                  entry->rules.columns, entry->rules.four, core_value(entry->rules.goal));
    buffer_add(out, entry->play);
    if (out->failed) return;
    uint32_t check = check_of(text_from(buffer_text(out), start));
    buffer_printf(out, " name=%.*s check=%08" PRIx32 "\n", (int)entry->name.size, entry->name.bytes,
                  check);
}

/* Without a branch for each digit, which would be mispredicted half the time. */
static bool spells(const char digits[CHECK_DIGITS], uint32_t check) {
    int difference = 0;
    UNROLLED for (int i = 0; i < CHECK_DIGITS; i++) difference |=
        digits[i] ^ "0123456789abcdef"[check >> (28 - 4 * i) & 15];
    return difference == 0;
}

static inline bool take_key(Text *rest, const char *key) {
    size_t size = strlen(key);
    if (rest->size < size || memcmp(rest->bytes, key, size) != 0) return false;
    *rest = text_from(*rest, size);
    return true;
}

static inline ALWAYS_INLINED bool take_number(Text *rest, const char *key, uint64_t min,
                                              uint64_t max, uint64_t *number) {
    return take_key(rest, key) && text_take_number(rest, number) && *number >= min &&
           *number <= max;
}

static bool take_rules(Text *rest, CoreRules *rules) {
    uint64_t rows, columns, four, goal;
    if (!take_number(rest, " size=", CORE_MIN_SIDE, CORE_MAX_SIDE, &rows) ||
        !take_number(rest, "x", CORE_MIN_SIDE, CORE_MAX_SIDE, &columns) ||
        !take_number(rest, " four=", 0, 100, &four) ||
        !take_number(rest, " goal=", 4, UINT64_MAX, &goal))
        return false;
    *rules = (CoreRules){(uint8_t)rows, (uint8_t)columns, (uint8_t)four, values_tile(goal)};
    return rules->goal != 0;
}

bool entry_read(Text line, Entry *entry) {
    if (line.size < CHECK_FIELD_SIZE) return false;
    Text rest = text_head(line, line.size - CHECK_FIELD_SIZE), digits = text_from(line, rest.size);
    if (!take_key(&digits, " check=") ||
        !take_number(&rest, "score=", 0, UINT64_MAX, &entry->score) ||
        !take_number(&rest, " time=", 0, CALENDAR_LAST, &entry->time) ||
        !take_number(&rest, " seed=", 0, UINT64_MAX, &entry->seed) ||
        !take_rules(&rest, &entry->rules) || !take_key(&rest, " play="))
        return false;
    entry->play = text_head(rest, text_find(rest, ' '));
    rest = text_from(rest, entry->play.size);
    Text checked = text_head(line, (size_t)(rest.bytes - line.bytes));
    if (!spells(digits.bytes, check_of(checked)) || !take_key(&rest, " name=")) return false;
    entry->name = text_trim(rest); /* it may have been corrected by hand */
    Fault ignored;
    return entry_check_name(entry->name, &ignored);
}

bool entry_replay(const Entry *entry, CoreGame *end) {
    *end = core_new(entry->rules, entry->seed);
    return moves_replay(end, entry->play) && end->moves > 0 && end->score == entry->score;
}

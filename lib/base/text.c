#include "base/text.h"

#include <stdio.h>

size_t text_rare_blank_size(Text text) {
    if (text_take(&text, "\t")) return 1;
    /* U+00A0 no-break space, then U+2007 figure space and U+202F narrow no-break space. */
    if (text_take(&text, "\xC2\xA0")) return 2;
    return text_take(&text, "\xE2\x80\x87") || text_take(&text, "\xE2\x80\xAF") ? 3 : 0;
}

static size_t last_blank_size(Text text) {
    for (size_t size = 1; size <= 3 && size <= text.size; size++)
        if (text_blank_size(text_from(text, text.size - size)) == size) return size;
    return 0;
}

Text text_trim(Text text) {
    text = text_skip_blanks(text);
    for (size_t size; (size = last_blank_size(text)) > 0;)
        text.size -= size;
    return text;
}

size_t text_find(Text text, char byte) {
    const char *found = text.size ? memchr(text.bytes, byte, text.size) : NULL;
    return found ? (size_t)(found - text.bytes) : text.size;
}

Text text_take_until(Text *rest, char separator) {
    Text head = text_head(*rest, text_find(*rest, separator));
    if (rest->size > 0) *rest = text_from(*rest, head.size + (head.size < rest->size));
    return head;
}

Text text_take_line(Text *rest) {
    Text text = *rest;
    size_t size = 0;
    /* Skip eight bytes at a time while none of them can be a line ending. */
    while (text.size - size >= 8 && bytes_first_below(bytes_load(text.bytes + size), '\r' + 1) == 8)
        size += 8;
    while (size < text.size && text.bytes[size] != '\n' && text.bytes[size] != '\r')
        size++;
    *rest = text_from(text, size);
    text_take(rest, "\r");
    text_take(rest, "\n");
    return text_head(text, size);
}

Text text_take_digits(Text *rest) {
    size_t size = 0;
    while (size < rest->size && text_is_digit(rest->bytes[size]))
        size++;
    Text digits = text_head(*rest, size);
    *rest = text_from(*rest, size);
    return digits;
}

/* Returns 36, which no base accepts, for a byte that is neither a digit nor a letter. */
static unsigned digit_value(char c) {
    if (text_is_digit(c)) return (unsigned)(c - '0');
    c = text_lower(c);
    return c >= 'a' && c <= 'z' ? (unsigned)(c - 'a') + 10 : 36;
}

bool text_to_number(Text text, unsigned base, uint64_t *number) {
    const uint64_t never_overflows = UINT64_MAX / 64; /* spares most digits a division */
    uint64_t value = 0;
    if (text.size == 0) return false;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = digit_value(text.bytes[i]);
        if (digit >= base) return false;
        if (value > never_overflows && value > (UINT64_MAX - digit) / base) return false;
        value = value * base + digit;
    }
    *number = value;
    return true;
}

Decimal text_finish_decimal(Text rest, uint64_t *number) {
    bool point = text_take(&rest, ".") || text_take(&rest, ",");
    Text fraction = point ? text_take_digits(&rest) : text_of("");
    uint64_t exponent = 0;
    bool scaled = text_take(&rest, "e+") || text_take(&rest, "e");
    if ((scaled && !text_take_number(&rest, &exponent)) || rest.size > 0) return DECIMAL_NOT_WHOLE;
    if (exponent > 20) return DECIMAL_TOO_LARGE;
    /* The exponent moves the point to the right. Digits that stay behind the point must be zeros,
     * and the others join the number. */
    for (size_t i = (size_t)exponent; i < fraction.size; i++)
        if (fraction.bytes[i] != '0') return DECIMAL_NOT_WHOLE;
    for (size_t i = 0; i < exponent; i++) {
        unsigned digit = i < fraction.size ? digit_value(fraction.bytes[i]) : 0;
        if (*number > (UINT64_MAX - digit) / 10) return DECIMAL_TOO_LARGE;
        *number = *number * 10 + digit;
    }
    return exponent > fraction.size ? DECIMAL_PADDED : DECIMAL_EXACT;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

uint32_t text_checksum(Text text) {
    uint64_t hash = text.size;
    size_t odd = text.size % 8;
    for (size_t at = 0; at < text.size - odd; at += 8)
        hash = mix(hash, bytes_load(text.bytes + at));
    /* Mix in the last `odd` bytes, padded with zeros. They are the top of the text's last eight
     * bytes. The shift is done in two steps because a shift by 64 is undefined. */
    return (uint32_t)mix(hash, bytes_load(text.bytes + text.size - 8) >> 8 >> 8 * (7 - odd));
}

/* ---- "Did you mean" ---- */

enum { LONGEST_NAME = 24 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Returns the edit distance: the fewest insertions, deletions, substitutions and swaps of adjacent
 * letters that turn `typed` into `name`. This is the "optimal string alignment" form of the
 * Damerau-Levenshtein distance. cost[i][j] is the distance between the first i bytes of `typed` and
 * the first j bytes of `name`. */
static size_t edit_distance(Text typed, Text name) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    const char *a = typed.bytes, *b = name.bytes;
    for (size_t i = 0; i <= typed.size; i++)
        for (size_t j = 0; j <= name.size; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (text_lower(a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && text_lower(a[i - 1]) == b[j - 2] &&
                text_lower(a[i - 2]) == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[typed.size][name.size];
}

void suggest_consider(Suggestion *suggestion, const char *name) {
    Text typed = suggestion->typed, known = text_of(name);
    if (typed.size > LONGEST_NAME || known.size > LONGEST_NAME) return;
    size_t distance = edit_distance(typed, known);
    /* A name is close if the user only left letters out, or made one typo. Two typos are allowed in
     * a word of four bytes or more. */
    bool shortened = typed.size > 1 && distance + typed.size == known.size;
    bool near = shortened || distance <= (typed.size < 4 ? 1 : 2);
    if (!near || (suggestion->phrase[0] && distance >= suggestion->distance)) return;
    suggestion->distance = distance;
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean '%s'?", name);
}

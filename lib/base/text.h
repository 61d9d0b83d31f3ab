/* Text is a view of bytes that someone else owns. It has no terminator, and may hold NULs. A
 * function named `take` removes what it finds from the front of the text that it is given. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/bytes.h"
#include "base/compiler.h"

#include <stdbool.h>

typedef struct {
    const char *bytes;
    size_t size;
} Text;

static inline Text text_of(const char *string) { return (Text){string, strlen(string)}; }
static inline Text text_head(Text text, size_t size) { return (Text){text.bytes, size}; }
static inline Text text_from(Text text, size_t at) {
    return (Text){text.bytes + at, text.size - at};
}

static inline bool text_is_digit(char c) { return c >= '0' && c <= '9'; }

/* ASCII only, so that the locale changes nothing. */
static inline char text_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c); }

static inline bool text_equals(Text a, Text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

/* Takes a lower-case `prefix` off the text, where it may be in any case. */
static inline bool text_take(Text *text, const char *prefix) {
    size_t size = 0;
    for (; prefix[size]; size++)
        if (size == text->size || text_lower(text->bytes[size]) != prefix[size]) return false;
    *text = text_from(*text, size);
    return true;
}

/* Whether the text is the lower-case `word`, in any case. */
static inline bool text_is(Text text, const char *word) {
    return text_take(&text, word) && text.size == 0;
}

/* Whether a byte is visible ASCII, as nearly all are. */
static inline bool text_is_graphic(char c) { return (int8_t)c > ' '; }

/* The part of text_blank_size that is seldom needed, and so is not inline. */
size_t text_rare_blank_size(Text text);

/* The size of the space, tab or no-break space that the text starts with; 0 if there is none. */
static inline size_t text_blank_size(Text text) {
    if (text.size == 0 || text_is_graphic(text.bytes[0])) return 0;
    return text.bytes[0] == ' ' ? 1 : text_rare_blank_size(text);
}

static inline Text text_skip_blanks(Text text) {
    for (size_t size; (size = text_blank_size(text)) > 0;)
        text = text_from(text, size);
    return text;
}

/* Takes the next run of bytes between blanks; it is empty at the end. */
static inline Text text_take_word(Text *rest) {
    Text text = text_skip_blanks(*rest);
    size_t size = 0;
    while (size < text.size &&
           (text_is_graphic(text.bytes[size]) || text_blank_size(text_from(text, size)) == 0))
        size++;
    *rest = text_from(text, size);
    return text_head(text, size);
}

Text text_trim(Text text);

/* The index of the first `byte`, or the text's size. */
size_t text_find(Text text, char byte);

/* Takes what comes before the first `separator`, or everything; the separator is dropped. */
Text text_take_until(Text *rest, char separator);

/* Takes a line, and drops its ending, which is LF, CRLF or CR. */
Text text_take_line(Text *rest);

/* Takes the decimal digits that the text starts with, however many; there may be none. */
Text text_take_digits(Text *rest);

/* The whole text as a number of up to 64 bits, with no sign, in a base up to 36. */
bool text_to_number(Text text, unsigned base, uint64_t *number);

/* Takes the decimal digits that the text starts with. False if there are none, or on overflow. */
static inline bool text_take_number(Text *rest, uint64_t *number) {
    enum { DIGITS_THAT_FIT = 19 };
    Text text = *rest;
    size_t size = 0;
    uint64_t value = 0;
    for (; size < text.size && text_is_digit(text.bytes[size]); size++)
        value = value * 10 + (uint8_t)text.bytes[size] - '0';
    *number = value;
    if (size == 0 || (size > DIGITS_THAT_FIT && !text_to_number(text_head(text, size), 10, number)))
        return false;
    *rest = text_from(text, size);
    return true;
}

typedef enum {
    DECIMAL_EXACT,
    DECIMAL_PADDED, /* its exponent passes its last digit, as in 1.31e5: it may have been rounded */
    DECIMAL_TOO_LARGE,
    DECIMAL_NOT_WHOLE, /* or no number at all */
} Decimal;

/* Reads what may follow the digits of a whole number, such as `.0`, `,0` or `.048e+03`. On entry,
 * `number` is the value of those digits. strtod would round. */
Decimal text_finish_decimal(Text rest, uint64_t *number);

/* The `check=` that finds damage in the scores file and the state file. It is part of their
 * formats, so it can never change. The text has at least eight bytes. */
uint32_t text_checksum(Text text);

/* ---- "Did you mean": the known name that is nearest to a mistyped one ---- */

/* To start, set `typed` and zero the rest. */
typedef struct {
    Text typed;
    size_t distance;
    char phrase[48]; /* "; did you mean 'NAME'?", or empty while no name is near */
} Suggestion;

/* Keeps a known name, given in lower case, if it is the nearest so far. */
void suggest_consider(Suggestion *suggestion, const char *name);

#endif

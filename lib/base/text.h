/* A Text is a string view: a pointer and a size, for bytes that someone else owns. It has no
 * terminator and may contain NULs, so it can hold any input.
 *
 * Parsers are built from the functions with `take` in their names. Each removes what it finds from
 * the front of the text that it is given. A blank is a space, a tab or a no-break space. */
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

/* Converts ASCII letters only, so the result does not depend on the locale. */
static inline char text_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c); }

static inline bool text_equals(Text a, Text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

/* If the text starts with `prefix`, ignoring case, removes the prefix and returns true. `prefix`
 * must be in lower case. */
static inline bool text_take(Text *text, const char *prefix) {
    size_t size = 0;
    for (; prefix[size]; size++)
        if (size == text->size || text_lower(text->bytes[size]) != prefix[size]) return false;
    *text = text_from(*text, size);
    return true;
}

/* Returns whether the text equals `word`, ignoring case. `word` must be in lower case. */
static inline bool text_is(Text text, const char *word) {
    return text_take(&text, word) && text.size == 0;
}

/* Returns whether a byte is ASCII and above the space. Nearly all bytes of input are, so this is a
 * quick way to rule out a blank. */
static inline bool text_is_graphic(char c) { return (int8_t)c > ' '; }

/* The slow path of text_blank_size, for tabs and no-break spaces. */
size_t text_rare_blank_size(Text text);

/* Returns the size in bytes of the blank that the text starts with, or 0 if there is none. */
static inline size_t text_blank_size(Text text) {
    if (text.size == 0 || text_is_graphic(text.bytes[0])) return 0;
    return text.bytes[0] == ' ' ? 1 : text_rare_blank_size(text);
}

static inline Text text_skip_blanks(Text text) {
    for (size_t size; (size = text_blank_size(text)) > 0;)
        text = text_from(text, size);
    return text;
}

/* Skips blanks, and takes the bytes up to the next blank. Returns an empty text if no word is
 * left. */
static inline Text text_take_word(Text *rest) {
    Text text = text_skip_blanks(*rest);
    size_t size = 0;
    while (size < text.size &&
           (text_is_graphic(text.bytes[size]) || text_blank_size(text_from(text, size)) == 0))
        size++;
    *rest = text_from(text, size);
    return text_head(text, size);
}

/* Returns the text without the blanks at either end. */
Text text_trim(Text text);

/* Returns the index of the first `byte`, or the text's size if there is none. */
size_t text_find(Text text, char byte);

/* Takes the bytes before the first `separator`, and drops the separator. If there is no separator,
 * takes everything. */
Text text_take_until(Text *rest, char separator);

/* Takes a line, and drops its ending, which is LF, CRLF or CR. */
Text text_take_line(Text *rest);

/* Takes all the decimal digits that the text starts with. The result may be empty. */
Text text_take_digits(Text *rest);

/* Parses the whole text as an unsigned number in a base up to 36. Returns false if the text is
 * empty, has anything but digits of that base, or does not fit in 64 bits. */
bool text_to_number(Text text, unsigned base, uint64_t *number);

/* Takes the decimal number that the text starts with. Returns false, and takes nothing, if there is
 * no digit or the number does not fit in 64 bits. */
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

/* What text_finish_decimal found. The first two values mean that the number can be used. */
typedef enum {
    DECIMAL_EXACT,
    /* Zeros had to be added, as in 1.31e5, so whoever wrote the number may have rounded it. */
    DECIMAL_PADDED,
    DECIMAL_TOO_LARGE,
    DECIMAL_NOT_WHOLE, /* a fraction, or not a number at all */
} Decimal;

/* Finishes reading a whole number that was written as a decimal, as spreadsheets do: `1024.0`,
 * `1024,0` or `1.024e+03`. It works in integers, because strtod would round large numbers.
 *
 * The caller has already read the leading digits into `number`, and `rest` is all that follows
 * them. On success, `number` holds the full value. */
Decimal text_finish_decimal(Text rest, uint64_t *number);

/* Returns the checksum that detects damage in the scores file and the state file, where it is
 * written as `check=`. It is part of those formats, so the algorithm can never change. The text
 * must have at least eight bytes. */
uint32_t text_checksum(Text text);

/* ---- "Did you mean": the known name that is nearest to a mistyped one ---- */

/* To find a suggestion, set `typed`, zero the rest, and call suggest_consider with each known name.
 * Then append `phrase` to the error message. */
typedef struct {
    Text typed;
    size_t distance; /* the edit distance to the best name so far */
    char phrase[48]; /* "; did you mean 'NAME'?", or empty while no name is near */
} Suggestion;

/* Makes `name` the suggestion if it is close to what was typed, and closer than any name before.
 * `name` must be in lower case. */
void suggest_consider(Suggestion *suggestion, const char *name);

#endif

/* UTF-8, and the quoting that keeps users' text harmless: once quoted, nothing in it can act on a
 * terminal, end a line or break out of a JSON string. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include "base/text.h"

#define UNICODE_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* What stands for a broken character. */
enum { UNICODE_REPLACEMENT = 0xFFFD };

/* The size of the UTF-8 character that the text starts with; 0 if it is broken or missing. */
size_t unicode_decode(Text text, uint32_t *character);

/* Writes up to four bytes of UTF-8, and returns how many. */
size_t unicode_encode(uint32_t character, char *out);

/* Whether a character acts on a terminal instead of showing: C0, C1, line separators and the
 * overrides of writing direction. */
static inline bool unicode_is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* ---- Quoting ---- */

typedef enum {
    QUOTE_TERMINAL, /* controls and broken bytes become \xNN */
    QUOTE_JSON,     /* the inside of a JSON string; broken bytes become U+FFFD */
} QuoteStyle;

enum {
    QUOTE_PIECE = 8,  /* room for the safe form of one character */
    QUOTE_SHOWN = 48, /* about how many bytes of a text a message shows */
};

/* Takes one character off a text that is not empty, writes its safe form, and returns that size. */
size_t quote_next(Text *rest, QuoteStyle style, char out[QUOTE_PIECE]);

typedef struct {
    char string[QUOTE_SHOWN + QUOTE_PIECE + sizeof "''..."];
} Quoted;

/* The text for a message: in single quotes, escaped, and cut short. */
Quoted quote(Text text);

/* The same, but it keeps the end, where a path says the most. */
Quoted quote_path(const char *path);

#endif

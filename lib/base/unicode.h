/* Reads and writes UTF-8 characters, and quotes untrusted text for output. Quoted text cannot send
 * commands to a terminal, end a line, or break out of a JSON string. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include "base/text.h"

#define UNICODE_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The replacement character, which stands for invalid UTF-8. */
enum { UNICODE_REPLACEMENT = 0xFFFD };

/* Decodes the character that the text starts with, and returns its size in bytes. Returns 0 if the
 * text is empty or does not start with valid UTF-8. */
size_t unicode_decode(Text text, uint32_t *character);

/* Writes up to four bytes of UTF-8, and returns how many. */
size_t unicode_encode(uint32_t character, char *out);

/* Returns whether a character controls the display instead of being shown. Such characters are the
 * C0 and C1 controls, DEL, the line and paragraph separators, and the bidirectional embeddings,
 * overrides and isolates. */
static inline bool unicode_is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* ---- Quoting ---- */

typedef enum {
    QUOTE_TERMINAL, /* control characters and invalid bytes become \xNN */
    QUOTE_JSON,     /* for the inside of a JSON string; invalid bytes become U+FFFD */
} QuoteStyle;

enum {
    QUOTE_PIECE = 8,  /* room for the escaped form of one character */
    QUOTE_SHOWN = 48, /* about how many bytes of a text a message shows */
};

/* Takes one character from `rest`, which must not be empty, and writes it to `out`, escaped if
 * necessary. Returns the number of bytes written. */
size_t quote_next(Text *rest, QuoteStyle style, char out[QUOTE_PIECE]);

/* A string that is returned by value, so that `quote(text).string` can be an argument of printf. */
typedef struct {
    char string[QUOTE_SHOWN + QUOTE_PIECE + sizeof "''..."];
} Quoted;

/* Prepares a text for an error message: escapes it, shortens it to about QUOTE_SHOWN bytes, and
 * puts it in single quotes. */
Quoted quote(Text text);

/* Like quote, but shortens a long path at its start, because the file's name is at the end. */
Quoted quote_path(const char *path);

#endif

/* Keeps users' text text: nothing in it can act on a terminal, end a line or break out of JSON. */
#ifndef BASE_QUOTE_H
#define BASE_QUOTE_H

#include "base/text.h"

typedef enum {
    QUOTE_TERMINAL, /* controls and broken bytes become \xNN */
    QUOTE_JSON,     /* the inside of a JSON string; broken bytes become U+FFFD */
} QuoteStyle;

enum { QUOTE_PIECE = 8, QUOTE_SHOWN = 48 };

/* Takes one character off a text that has one, writes its safe form, and returns that size. */
size_t quote_next(Text *rest, QuoteStyle style, char out[QUOTE_PIECE]);

typedef struct {
    char string[QUOTE_SHOWN + QUOTE_PIECE + sizeof "''..."];
} Quoted;

/* The text for a message: in single quotes, escaped, and cut short. */
Quoted quote(Text text);

/* The same, but it keeps the end, where a path says the most. */
Quoted quote_path(const char *path);

#endif

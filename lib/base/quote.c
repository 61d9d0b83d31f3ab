#include "base/quote.h"

#include "base/unicode.h"

#include <stdio.h>

size_t quote_next(Text *rest, QuoteStyle style, char out[QUOTE_PIECE]) {
    uint32_t character = UNICODE_REPLACEMENT;
    size_t size = unicode_decode(*rest, &character);
    const char *bytes = rest->bytes;
    bool shows = size > 0 && !unicode_is_control(character);
    if (size == 0 || (!shows && style == QUOTE_TERMINAL)) size = 1;
    *rest = text_from(*rest, size);

    if (!shows && style == QUOTE_JSON)
        return (size_t)snprintf(out, QUOTE_PIECE, "\\u%04x", (unsigned)(character & 0xFFFF));
    if (!shows) return (size_t)snprintf(out, QUOTE_PIECE, "\\x%02x", (unsigned)(uint8_t)*bytes);
    size_t escape = style == QUOTE_JSON && (character == '"' || character == '\\');
    out[0] = '\\';
    memcpy(out + escape, bytes, size);
    return escape + size;
}

static Quoted quote_after(const char *opening, Text text) {
    Quoted quoted;
    size_t size = (size_t)snprintf(quoted.string, sizeof quoted.string, "%s", opening);
    while (text.size > 0 && size <= QUOTE_SHOWN)
        size += quote_next(&text, QUOTE_TERMINAL, quoted.string + size);
    snprintf(quoted.string + size, sizeof quoted.string - size, "%s'", text.size ? "..." : "");
    return quoted;
}

Quoted quote(Text text) { return quote_after("'", text); }

Quoted quote_path(const char *path) {
    Text text = text_of(path);
    if (text.size <= QUOTE_SHOWN) return quote(text);
    while (text.size > QUOTE_SHOWN - 3 || (text.bytes[0] & 0xC0) == 0x80)
        text = text_from(text, 1);
    return quote_after("'...", text);
}

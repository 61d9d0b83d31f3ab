#include "base/unicode.h"

#include <stdio.h>

enum { FIRST_SURROGATE = 0xD800, SURROGATES = 0x800, LAST = 0x10FFFF };

static size_t encoded_size(uint32_t character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
}

size_t unicode_decode(Text text, uint32_t *character) {
    if (text.size == 0) return 0;
    uint32_t value = (uint8_t)text.bytes[0];
    size_t size = value < 0x80 ? 1 : value < 0xC0 ? 0 : value < 0xE0 ? 2 : value < 0xF0 ? 3 : 4;
    if (size == 0 || size > text.size || value >= 0xF8) return 0;
    if (size > 1) value &= 0x7FU >> size;
    for (size_t i = 1; i < size; i++) {
        uint8_t byte = (uint8_t)text.bytes[i];
        if ((byte & 0xC0) != 0x80) return 0;
        value = value << 6 | (byte & 0x3FU);
    }
    /* Reject overlong forms, values beyond Unicode, and surrogates. */
    if (encoded_size(value) != size || value > LAST || value - FIRST_SURROGATE < SURROGATES)
        return 0;
    *character = value;
    return size;
}

size_t unicode_encode(uint32_t character, char *out) {
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = encoded_size(character);
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)(lead[size] | character);
    return size;
}

/* ---- Quoting ---- */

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
    /* Drop bytes until the rest fits and does not start in the middle of a character. */
    while (text.size > QUOTE_SHOWN - 3 || (text.bytes[0] & 0xC0) == 0x80)
        text = text_from(text, 1);
    return quote_after("'...", text);
}

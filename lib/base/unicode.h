/* UTF-8, which the engine speaks, and UTF-16, which it also reads. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include "base/text.h"

#define UNICODE_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* What stands for a broken character. */
enum { UNICODE_REPLACEMENT = 0xFFFD };

/* The size of the UTF-8 character that the text starts with; 0 if it is broken or missing. */
size_t unicode_decode(Text text, uint32_t *character);

/* Whether a character acts on a terminal instead of showing: C0, C1, line separators and the
 * overrides of writing direction. */
static inline bool unicode_is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* Turns UTF-16 into UTF-8, in pieces that may end anywhere. */
typedef struct {
    bool big_endian;
    bool has_byte;
    uint8_t byte;       /* half of a unit */
    uint32_t surrogate; /* half of a pair, or 0 */
} Utf16;

/* Takes as much input as fits in `capacity` bytes (at least 8), and returns the size written.
 * Half a pair comes out as broken UTF-8. */
size_t unicode_from_utf16(Utf16 *decoder, Text *input, char *out, size_t capacity);

/* Takes one character off a text that has one, writes up to four bytes, and returns how many. */
size_t unicode_to_utf16(Text *rest, bool big_endian, char *out);

#endif

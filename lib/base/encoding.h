/* Converts input to UTF-8, which is the only encoding that the rest of the engine knows.
 *
 * Windows programs often write UTF-16 that starts with a byte-order mark. Such input is converted,
 * and its mark comes out as the UTF-8 byte-order mark. Any other input is taken to be UTF-8
 * already, and is passed on without being copied or checked. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/buffer.h"

/* The state of the decoder for one input stream. A zeroed Encoding is ready to use. */
typedef struct {
    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_UTF16_LE, ENCODING_UTF16_BE } kind;
    bool has_byte;      /* the input so far ends halfway through a 16-bit code unit */
    uint8_t byte;       /* the first half of that unit */
    uint32_t surrogate; /* a high surrogate that waits for its low one, or 0 */
    char decoded[1024];
} Encoding;

static inline bool encoding_is_utf16(const Encoding *encoding) {
    return encoding->kind >= ENCODING_UTF16_LE;
}

/* Removes some bytes from the front of `input`, and returns them as UTF-8. Call it until `input` is
 * empty. The input may end in the middle of a character, so the result may be empty. The result is
 * valid until the next call. Invalid characters come out as invalid UTF-8. */
Text encoding_decode(Encoding *encoding, Text *input);

/* Call this at the end of input. If the decoder was left with an incomplete character, this returns
 * one byte of invalid UTF-8, so that the damage is not hidden. Otherwise it returns an empty
 * text. */
Text encoding_finish(const Encoding *encoding);

/* Converts a whole input at once. The result is `input` itself if that is not UTF-16, and otherwise
 * lies in `storage`. Afterwards `encoding` says which encoding was found. */
Text encoding_decode_all(Encoding *encoding, Text input, Buffer *storage);

#endif

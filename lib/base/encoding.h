/* The one place that knows of encodings. The engine works in UTF-8, and also reads UTF-16 that
 * starts with a byte-order mark, as Windows programs write it. The mark is passed on as UTF-8's. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/buffer.h"

/* The encoding of one input, and how far decoding has come. A zeroed one is ready. */
typedef struct {
    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_UTF16_LE, ENCODING_UTF16_BE } kind;
    bool has_byte; /* the input so far ends in half of a unit, which is `byte` */
    uint8_t byte;
    uint32_t surrogate; /* the first half of a pair, or 0 */
    char decoded[1024];
} Encoding;

static inline bool encoding_is_utf16(const Encoding *encoding) {
    return encoding->kind >= ENCODING_UTF16_LE;
}

/* Takes some of the input, which may end anywhere, and returns it as UTF-8; that may be empty. It
 * lasts until the next call. Broken characters stay broken, and UTF-8 is not copied. */
Text encoding_decode(Encoding *encoding, Text *input);

/* At the end of input: one broken byte if it ended in the middle of what had to be decoded. */
Text encoding_finish(const Encoding *encoding);

/* A whole input as UTF-8, which is kept in `storage` if it had to be changed. */
Text encoding_decode_all(Encoding *encoding, Text input, Buffer *storage);

#endif

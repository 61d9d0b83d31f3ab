#include "base/encoding.h"

#include "base/unicode.h"

/* UTF-16 writes a character past U+FFFF as a high surrogate and a low one, ten bits in each. */
enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400, FIRST_PAIR = 0x10000 };

/* Decides the encoding from the first two bytes. The UTF-16 byte-order mark is FF FE or FE FF, and
 * neither byte occurs in UTF-8. The two may arrive in separate pieces, so the first is kept until
 * the second comes. */
static void detect(Encoding *encoding, Text *input) {
    if (!encoding->has_byte && (uint8_t)input->bytes[0] >= 0xFE) {
        encoding->has_byte = true;
        encoding->byte = (uint8_t)input->bytes[0];
        *input = text_from(*input, 1);
        if (input->size == 0) return;
    }
    unsigned mark = encoding->has_byte ? encoding->byte * 256U + (uint8_t)input->bytes[0] : 0;
    encoding->kind = mark == 0xFFFE   ? ENCODING_UTF16_LE
                     : mark == 0xFEFF ? ENCODING_UTF16_BE
                                      : ENCODING_UTF8;
}

/* Writes one UTF-16 code unit as UTF-8, and returns the number of bytes written. A high surrogate
 * waits for the next unit. A surrogate without its partner comes out as invalid UTF-8. */
static size_t decode_unit(Encoding *encoding, uint32_t unit, char *out) {
    uint32_t high = encoding->surrogate;
    encoding->surrogate = unit - HIGH_SURROGATE < SURROGATES ? unit : 0;
    if (high && unit - LOW_SURROGATE < SURROGATES)
        return unicode_encode(
            FIRST_PAIR + (high - HIGH_SURROGATE) * SURROGATES + unit - LOW_SURROGATE, out);
    size_t size = high ? unicode_encode(high, out) : 0;
    return encoding->surrogate ? size : size + unicode_encode(unit, out + size);
}

Text encoding_decode(Encoding *encoding, Text *input) {
    if (encoding->kind == ENCODING_UNKNOWN && input->size > 0) detect(encoding, input);
    /* If detect kept a byte that did not start a byte-order mark after all, give it back. */
    if (encoding->kind == ENCODING_UTF8 && encoding->has_byte) {
        encoding->has_byte = false;
        return (Text){(const char *)&encoding->byte, 1};
    }
    if (!encoding_is_utf16(encoding)) {
        Text all = *input;
        input->size = 0;
        return all;
    }
    size_t size = 0;
    for (; input->size > 0 && size + 8 <= sizeof encoding->decoded; *input = text_from(*input, 1)) {
        uint32_t first = encoding->byte, second = (uint8_t)input->bytes[0];
        uint32_t unit =
            encoding->kind == ENCODING_UTF16_BE ? first << 8 | second : second << 8 | first;
        if (encoding->has_byte) size += decode_unit(encoding, unit, encoding->decoded + size);
        encoding->byte = (uint8_t)second;
        encoding->has_byte = !encoding->has_byte;
    }
    return (Text){encoding->decoded, size};
}

Text encoding_finish(const Encoding *encoding) {
    if (!encoding_is_utf16(encoding))
        return (Text){(const char *)&encoding->byte, encoding->has_byte};
    return text_of(encoding->has_byte || encoding->surrogate ? "\xFF" : "");
}

Text encoding_decode_all(Encoding *encoding, Text input, Buffer *storage) {
    *encoding = (Encoding){0};
    Text rest = input, first = encoding_decode(encoding, &rest);
    if (!encoding_is_utf16(encoding)) return input;
    buffer_add(storage, first);
    while (rest.size > 0)
        buffer_add(storage, encoding_decode(encoding, &rest));
    buffer_add(storage, encoding_finish(encoding));
    return buffer_text(storage);
}

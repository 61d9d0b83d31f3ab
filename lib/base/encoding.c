#include "base/encoding.h"

#include "base/unicode.h"

/* UTF-16 writes a character past U+FFFF as a high surrogate and a low one, ten bits in each. */
enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400, FIRST_PAIR = 0x10000 };

static bool is_utf16(const Encoding *encoding) { return encoding->kind >= ENCODING_UTF16_LE; }

/* ---- Reading ---- */

/* Neither byte of the UTF-16 mark occurs in UTF-8. The first is held until the second is seen. */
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

/* Half a pair comes out as broken UTF-8. */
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
    if (encoding->kind == ENCODING_UTF8 && encoding->has_byte) {
        encoding->has_byte = false;
        return (Text){(const char *)&encoding->byte, 1};
    }
    if (!is_utf16(encoding)) {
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
    if (!is_utf16(encoding)) return (Text){(const char *)&encoding->byte, encoding->has_byte};
    return text_of(encoding->has_byte || encoding->surrogate ? "\xFF" : "");
}

Text encoding_decode_all(Encoding *encoding, Text input, Buffer *storage) {
    *encoding = (Encoding){0};
    Text rest = input, first = encoding_decode(encoding, &rest);
    if (!is_utf16(encoding)) return input;
    buffer_add(storage, first);
    while (rest.size > 0)
        buffer_add(storage, encoding_decode(encoding, &rest));
    buffer_add(storage, encoding_finish(encoding));
    return buffer_text(storage);
}

/* A character's first byte in UTF-8 stands for all of it. */
size_t encoding_input_size(const Encoding *encoding, char decoded) {
    uint8_t byte = (uint8_t)decoded;
    if (!is_utf16(encoding) || byte == 0xFF) return 1;
    return (byte & 0xC0) == 0x80 ? 0 : byte >= 0xF0 ? 4 : 2;
}

/* ---- Writing ---- */

static void add_unit(const Encoding *encoding, uint32_t unit, Buffer *out) {
    char low_high_low[] = {(char)(unit & 0xFF), (char)(unit >> 8), (char)(unit & 0xFF)};
    buffer_add(out, (Text){low_high_low + (encoding->kind == ENCODING_UTF16_BE), 2});
}

bool encoding_encode(const Encoding *encoding, Text text, Buffer *out) {
    bool exact = true;
    if (!is_utf16(encoding)) buffer_add(out, text);
    while (is_utf16(encoding) && text.size > 0) {
        uint32_t character = UNICODE_REPLACEMENT;
        size_t size = unicode_decode(text, &character);
        exact &= size > 0;
        text = text_from(text, size ? size : 1);
        if (character >= FIRST_PAIR) {
            add_unit(encoding, HIGH_SURROGATE + (character - FIRST_PAIR) / SURROGATES, out);
            character = LOW_SURROGATE + character % SURROGATES;
        }
        add_unit(encoding, character, out);
    }
    return exact;
}

Text encoding_padding(const Encoding *encoding) {
    return text_of(is_utf16(encoding) && encoding->has_byte ? "?" : "");
}

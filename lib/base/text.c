#include "base/text.h"

size_t text_rare_blank_size(Text text) {
    if (text_take(&text, "\t")) return 1;
    /* The no-break space, then its figure and narrow forms. */
    if (text_take(&text, "\xC2\xA0")) return 2;
    return text_take(&text, "\xE2\x80\x87") || text_take(&text, "\xE2\x80\xAF") ? 3 : 0;
}

static size_t last_blank_size(Text text) {
    for (size_t size = 1; size <= 3 && size <= text.size; size++)
        if (text_blank_size(text_from(text, text.size - size)) == size) return size;
    return 0;
}

Text text_trim(Text text) {
    text = text_skip_blanks(text);
    for (size_t size; (size = last_blank_size(text)) > 0;)
        text.size -= size;
    return text;
}

size_t text_find(Text text, char byte) {
    const char *found = text.size ? memchr(text.bytes, byte, text.size) : NULL;
    return found ? (size_t)(found - text.bytes) : text.size;
}

Text text_take_until(Text *rest, char separator) {
    Text head = text_head(*rest, text_find(*rest, separator));
    if (rest->size > 0) *rest = text_from(*rest, head.size + (head.size < rest->size));
    return head;
}

Text text_take_digits(Text *rest) {
    size_t size = 0;
    while (size < rest->size && text_is_digit(rest->bytes[size]))
        size++;
    Text digits = text_head(*rest, size);
    *rest = text_from(*rest, size);
    return digits;
}

static unsigned digit_value(char c) {
    if (text_is_digit(c)) return (unsigned)(c - '0');
    c = text_lower(c);
    return c >= 'a' && c <= 'z' ? (unsigned)(c - 'a') + 10 : 36;
}

bool text_to_number(Text text, unsigned base, uint64_t *number) {
    const uint64_t never_overflows = UINT64_MAX / 64; /* spares most digits a division */
    uint64_t value = 0;
    if (text.size == 0) return false;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = digit_value(text.bytes[i]);
        if (digit >= base) return false;
        if (value > never_overflows && value > (UINT64_MAX - digit) / base) return false;
        value = value * base + digit;
    }
    *number = value;
    return true;
}

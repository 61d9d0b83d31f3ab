/* Tests the reading and writing of numbers against libc, and UTF-8, UTF-16 and the line reader
 * against texts whose results are known. */
#include "base/lines.h"
#include "check.h"
#include "protocol/reply.h"

#include <inttypes.h>

static void number_round_trip(uint64_t number) {
    char expected[32], actual[32];
    uint64_t read;
    snprintf(expected, sizeof expected, "%" PRIu64, number);
    *reply_put_number(actual, number) = '\0';
    CHECK(strcmp(actual, expected) == 0);
    CHECK(text_to_number(text_of(expected), 10, &read) && read == number);
}

static void numbers_are_written_and_read_as_libc_does(void) {
    for (uint64_t number = 0; number < 200000; number++) {
        number_round_trip(number);
        number_round_trip(random_bits() >> number % 64);
        number_round_trip(UINT64_MAX - number);
    }
    uint64_t read;
    CHECK(!text_to_number(text_of("18446744073709551616"), 10, &read));
    CHECK(!text_to_number(text_of("10000000000000000"), 16, &read));
    CHECK(text_to_number(text_of("000000000000000000000000000009"), 10, &read) && read == 9);
}

static void broken_utf8_is_refused_and_quoted_safely(void) {
    static const char *const broken[] = {"\x80",
                                         "\xC0\xAF",
                                         "\xE0\x80\xAF",
                                         "\xED\xA0\x80",
                                         "\xF4\x90\x80\x80",
                                         "\xF8\x88\x80\x80",
                                         "\xE2\x82",
                                         "\xC3("};
    uint32_t character;
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        CHECK(unicode_decode(text_of(broken[i]), &character) == 0);
    CHECK(unicode_decode(text_of("\xF0\x9F\x8E\xB2"), &character) == 4 && character == 0x1F3B2);
    CHECK(strcmp(quote(text_of("a\x1B\xC2\x9B\xFF\xC3\xA9")).string,
                 "'a\\x1b\\xc2\\x9b\\xff\xC3\xA9'") == 0);
}

/* Feeds the input to the line reader in pieces of every size, and checks the lines that come out.
 * In `expected`, each line ends in `|`, and `!` stands for a line that was too long. */
static void check_lines(Text input, size_t limit, const char *expected) {
    for (size_t piece = 1; piece <= input.size + 1; piece++) {
        Lines lines = {.limit = limit};
        Buffer seen = {0};
        Text rest = input, line;
        for (LinesEvent event; (event = lines_next(&lines, &line)) != LINES_END;)
            if (event == LINES_NEED_INPUT) {
                size_t size = piece < rest.size ? piece : rest.size;
                lines_feed(&lines, text_head(rest, size));
                rest = text_from(rest, size);
            } else {
                buffer_add(&seen, event == LINES_LINE ? line : text_of("!"));
                buffer_add(&seen, text_of("|"));
            }
        CHECK(text_equals(buffer_text(&seen), text_of(expected)));
        buffer_free(&seen);
        lines_free(&lines);
    }
}

#define BYTES(literal) ((Text){literal, sizeof(literal) - 1})

static void lines_split_at_any_ending_in_any_encoding(void) {
    check_lines(BYTES(""), 9, "");
    check_lines(BYTES("a\nb\r\nc\rd\r\r\n\n\re"), 9, "a|b|c|d||||e|");
    check_lines(BYTES("\xEF\xBB\xBFx\n\xEF\xBB\xBFy\n"), 9, "x|y|");
    check_lines(BYTES("123\n1234\r\n12\n12345"), 3, "123|!|12|!|");
    check_lines(BYTES("0123456789abcdefghij\rk\n"), 99, "0123456789abcdefghij|k|");
    check_lines(BYTES("\xFFx\n"), 9, "\xFFx|");
    check_lines(BYTES("\xFE"), 9, "\xFE|");
    check_lines(BYTES("\xFF\xFEx\0\r\0\n\0\x3C\xD8\xB2\xDF"), 9, "x|\xF0\x9F\x8E\xB2|");
    check_lines(BYTES("\xFE\xFF\0x\0\n\x0A\x0D"), 9, "x|\xE0\xA8\x8D|");
    check_lines(BYTES("\xFF\xFE\x3C\xD8x\0\n\0y"), 9, "\xED\xA0\xBCx|\xFF|");
}

/* The UTF-16 bytes are what `iconv` gives for a byte-order mark and "aé語🎲". */
static void utf8_and_utf16_decode_to_the_same_text(void) {
    const Text utf8 = text_of(UNICODE_BYTE_ORDER_MARK "aé語🎲");
    const Text forms[] = {utf8, BYTES("\xFF\xFE\x61\0\xE9\0\x9E\x8A\x3C\xD8\xB2\xDF"),
                          BYTES("\xFE\xFF\0\x61\0\xE9\x8A\x9E\xD8\x3C\xDF\xB2")};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Encoding encoding;
        Buffer decoded = {0};
        CHECK(text_equals(encoding_decode_all(&encoding, forms[i], &decoded), utf8));
        buffer_free(&decoded);
    }
}

int main(void) {
    utf8_and_utf16_decode_to_the_same_text();
    numbers_are_written_and_read_as_libc_does();
    broken_utf8_is_refused_and_quoted_safely();
    lines_split_at_any_ending_in_any_encoding();
    return 0;
}

#include "base/lines.h"

enum { SEARCH_WINDOW = 1024, KEPT_CAPACITY = 1 << 18 };

/* The index of the first CR or LF, or the text's size. */
static size_t find_ending(Text text) {
    /* A window at a time keeps the search linear in a text that has only one of the two. */
    for (size_t at = 0; at < text.size; at += SEARCH_WINDOW) {
        Text window = text_from(text, at);
        if (window.size > SEARCH_WINDOW) window.size = SEARCH_WINDOW;
        size_t found = text_find(text_head(window, text_find(window, '\n')), '\r');
        if (found < window.size) return at + found;
    }
    return text.size;
}

static void keep(Lines *lines, Text part) {
    if (!lines->too_long && part.size <= lines->limit - lines->partial.size) {
        buffer_add(&lines->partial, part);
    } else {
        lines->too_long = true;
        buffer_free(&lines->partial);
    }
}

static void detect_encoding(Lines *lines) {
    if (lines->encoding == LINES_UNSEEN) {
        if (lines->fed.size == 0) return;
        lines->first_byte = lines->fed.bytes[0];
        bool maybe_mark = text_take(&lines->fed, "\xFF") || text_take(&lines->fed, "\xFE");
        lines->encoding = maybe_mark ? LINES_HALF_A_MARK : LINES_UTF8;
    }
    if (lines->encoding == LINES_HALF_A_MARK && (lines->fed.size > 0 || lines->ended)) {
        lines->utf16.big_endian = lines->first_byte == '\xFE';
        bool mark = text_take(&lines->fed, lines->utf16.big_endian ? "\xFF" : "\xFE");
        lines->encoding = mark ? LINES_UTF16 : LINES_UTF8;
        if (!mark) keep(lines, (Text){&lines->first_byte, 1});
    }
}

void lines_feed(Lines *lines, Text piece) {
    lines->fed = piece;
    lines->ended = piece.size == 0;
    detect_encoding(lines);
    if (lines->ended && (lines->utf16.has_byte || lines->utf16.surrogate)) {
        keep(lines, text_of("\xFF")); /* half a character is a broken one */
        lines->utf16 = (Utf16){0};
    }
}

static void decode(Lines *lines) {
    if (lines->encoding == LINES_UTF16) {
        lines->decoded.bytes = lines->converted;
        lines->decoded.size = unicode_from_utf16(&lines->utf16, &lines->fed, lines->converted,
                                                 sizeof lines->converted);
    } else {
        lines->decoded = lines->fed;
        lines->fed.size = 0;
    }
}

static LinesEvent hand_over(Lines *lines, Text text, Text *line) {
    lines->number++;
    while (text_take(&text, UNICODE_BYTE_ORDER_MARK))
        continue;
    *line = text;
    return LINES_LINE;
}

static bool has_partial(const Lines *lines) {
    return lines->partial.size > 0 || lines->partial.failed || lines->too_long;
}

static LinesEvent lend_partial(Lines *lines, Text *line) {
    lines->lent = true;
    hand_over(lines, buffer_text(&lines->partial), line);
    return lines->too_long ? LINES_TOO_LONG : lines->partial.failed ? LINES_NO_MEMORY : LINES_LINE;
}

static void take_partial_back(Lines *lines) {
    if (lines->partial.capacity > KEPT_CAPACITY || lines->partial.failed)
        buffer_free(&lines->partial);
    lines->partial.size = 0;
    lines->lent = lines->too_long = false;
}

LinesEvent lines_search(Lines *lines, Text *line) {
    lines->at_plain_line = false;
    if (lines->lent) take_partial_back(lines);
    while (lines->decoded.size > 0 || lines->fed.size > 0) {
        if (lines->decoded.size == 0) {
            decode(lines);
            continue;
        }
        Text rest = lines->decoded;
        if (lines->after_cr) text_take(&rest, "\n");
        Text head = text_head(rest, find_ending(rest));
        bool complete = head.size < rest.size;
        lines->after_cr = complete && rest.bytes[head.size] == '\r';
        lines->decoded = text_from(rest, head.size + complete);
        if (complete && !has_partial(lines) && head.size <= lines->limit) {
            lines->at_plain_line = !lines->after_cr && lines->limit >= 8;
            return hand_over(lines, head, line);
        }
        keep(lines, head);
        if (complete) return lend_partial(lines, line);
    }
    if (!lines->ended) return LINES_HUNGRY;
    return has_partial(lines) ? lend_partial(lines, line) : LINES_END;
}

void lines_encode(const Lines *lines, Text text, Buffer *out) {
    if (lines->encoding == LINES_UTF16)
        buffer_add_utf16(out, text, lines->utf16.big_endian);
    else
        buffer_add(out, text);
}

void lines_free(Lines *lines) { buffer_free(&lines->partial); }

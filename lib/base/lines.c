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

/* Adds to the line that is not yet complete, or drops that if it has grown too long. */
static void keep(Lines *lines, Text part) {
    if (lines->cut) return;
    if (!lines->too_long && part.size <= lines->limit - lines->partial.size) {
        buffer_add(&lines->partial, part);
    } else {
        lines->too_long = true;
        buffer_free(&lines->partial);
    }
}

void lines_feed(Lines *lines, Text piece) {
    lines->fed = piece;
    lines->ended = piece.size == 0;
    if (lines->ended) keep(lines, encoding_finish(&lines->encoding));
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
    lines->lent = lines->too_long = lines->cut = false;
}

LinesEvent lines_search(Lines *lines, Text *line) {
    lines->at_plain_line = false;
    if (lines->lent) take_partial_back(lines);
    while (lines->decoded.size > 0 || lines->fed.size > 0) {
        if (lines->decoded.size == 0) {
            lines->decoded = encoding_decode(&lines->encoding, &lines->fed);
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

Lines lines_fork(const Lines *lines, size_t limit) {
    Lines copy = *lines;
    copy.limit = limit;
    copy.partial = (Buffer){0};
    return copy;
}

void lines_free(Lines *lines) { buffer_free(&lines->partial); }

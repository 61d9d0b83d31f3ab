#include "base/lines.h"

enum { SEARCH_WINDOW = 1024, KEPT_CAPACITY = 1 << 18 };

/* Returns the index of the first CR or LF, or the text's size if there is neither. */
static size_t find_ending(Text text) {
    /* Search one window at a time. Otherwise, in a text whose lines all end in CR, the search for
     * LF would scan to the end of the text once for every line. */
    for (size_t at = 0; at < text.size; at += SEARCH_WINDOW) {
        Text window = text_from(text, at);
        if (window.size > SEARCH_WINDOW) window.size = SEARCH_WINDOW;
        size_t found = text_find(text_head(window, text_find(window, '\n')), '\r');
        if (found < window.size) return at + found;
    }
    return text.size;
}

/* Appends to the unfinished line. If the line passes the limit, its bytes are thrown away. */
static void add_to_partial(Lines *lines, Text part) {
    if (lines->discarding) return;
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
    if (lines->ended) add_to_partial(lines, encoding_finish(&lines->encoding));
}

/* Counts a finished line, and gives it to the caller without any leading byte-order marks. */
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

/* Returns the line that was collected in `partial`. The caller may use it until the next call. */
static LinesEvent lend_partial(Lines *lines, Text *line) {
    lines->lent = true;
    hand_over(lines, buffer_text(&lines->partial), line);
    return lines->too_long ? LINES_TOO_LONG : lines->partial.failed ? LINES_NO_MEMORY : LINES_LINE;
}

/* Empties `partial` for the next line. Its memory is reused unless it has grown large. */
static void take_partial_back(Lines *lines) {
    if (lines->partial.capacity > KEPT_CAPACITY || lines->partial.failed)
        buffer_free(&lines->partial);
    lines->partial.size = 0;
    lines->lent = lines->too_long = lines->discarding = false;
}

LinesEvent lines_next_slow(Lines *lines, Text *line) {
    lines->fast_path_allowed = false;
    if (lines->lent) take_partial_back(lines);
    while (lines->decoded.size > 0 || lines->fed.size > 0) {
        if (lines->decoded.size == 0) {
            lines->decoded = encoding_decode(&lines->encoding, &lines->fed);
            continue;
        }
        Text rest = lines->decoded;
        /* A CR has already ended the previous line, so skip the LF of a CRLF. */
        if (lines->after_cr) text_take(&rest, "\n");
        Text head = text_head(rest, find_ending(rest));
        bool complete = head.size < rest.size;
        lines->after_cr = complete && rest.bytes[head.size] == '\r';
        lines->decoded = text_from(rest, head.size + complete);
        /* A line that lies within one piece is returned in place. Any other is collected. */
        if (complete && !has_partial(lines) && head.size <= lines->limit) {
            lines->fast_path_allowed = !lines->after_cr && lines->limit >= 8;
            return hand_over(lines, head, line);
        }
        add_to_partial(lines, head);
        if (complete) return lend_partial(lines, line);
    }
    if (!lines->ended) return LINES_NEED_INPUT;
    return has_partial(lines) ? lend_partial(lines, line) : LINES_END;
}

Lines lines_fork(const Lines *lines, size_t limit) {
    Lines copy = *lines;
    copy.limit = limit;
    copy.partial = (Buffer){0};
    return copy;
}

void lines_free(Lines *lines) { buffer_free(&lines->partial); }

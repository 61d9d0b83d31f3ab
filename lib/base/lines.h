/* Splits a stream of input into lines of UTF-8. The splitter does no reading of its own. The caller
 * feeds it pieces of input, which may end anywhere:
 *
 *     event = lines_next(&lines, &line);
 *     if (event == LINES_NEED_INPUT) lines_feed(&lines, the next piece);
 *     if (event == LINES_LINE) use the line;
 *
 * A line ends at LF, CRLF, CR or the end of input. A byte-order mark at the start of a line is
 * dropped. A line is copied only if it spans pieces or has to be converted from UTF-16. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/encoding.h"

enum { LINES_MAX_SIZE = 64 << 20 };

typedef enum {
    LINES_LINE,
    LINES_TOO_LONG,   /* a line was past the limit, and was skipped */
    LINES_NO_MEMORY,  /* a line did not fit in memory, and was skipped */
    LINES_NEED_INPUT, /* more input is needed: call lines_feed */
    LINES_END,
} LinesEvent;

/* The state of a splitter. To start, set `limit` and zero the rest. */
typedef struct {
    size_t limit;    /* the most bytes in a line, without its ending */
    uint64_t number; /* the number of the latest line, counted from 1 */
    bool too_long;   /* the current line is past the limit, though it may not have ended yet */

    bool after_cr;   /* the latest line ended in CR, so an LF that follows belongs to it */
    bool ended;      /* the end of input has been fed */
    bool lent;       /* the latest line lies in `partial`, and the caller may still be using it */
    bool discarding; /* see lines_discard_rest */
    /* True if nothing is left over from the previous line, and any line of 8 bytes is allowed. */
    bool fast_path_allowed;
    Text fed;       /* input that is not yet converted to UTF-8 */
    Text decoded;   /* UTF-8 that is not yet split into lines */
    Buffer partial; /* the start of a line that began in an earlier piece */
    Encoding encoding;
} Lines;

/* Supplies the next piece of input. The piece must stay valid until lines_next returns
 * LINES_NEED_INPUT again. An empty piece marks the end of input. */
void lines_feed(Lines *lines, Text piece);

/* The slow path of lines_next. Do not call it directly. */
LinesEvent lines_next_slow(Lines *lines, Text *line);

/* Finds the next line. The line has no ending, and is valid until the next call.
 *
 * Most commands are as short as `move L`, so there is a fast path. It finds a line of up to eight
 * bytes that ends in LF with a single 64-bit load. */
static inline LinesEvent lines_next(Lines *lines, Text *line) {
    Text rest = lines->decoded;
    if (!lines->fast_path_allowed || rest.size <= 8) return lines_next_slow(lines, line);
    size_t size = bytes_first_below(bytes_load(rest.bytes), ' ');
    if (rest.bytes[size] != '\n' || rest.bytes[0] == UNICODE_BYTE_ORDER_MARK[0])
        return lines_next_slow(lines, line);
    *line = text_head(rest, size);
    lines->decoded = text_from(rest, size + 1);
    lines->number++;
    return LINES_LINE;
}

/* Call this after LINES_NEED_INPUT if the rest of the unfinished line is not needed. The rest is
 * then skipped without being stored, and lines_next returns only the part that has already come. */
static inline void lines_discard_rest(Lines *lines) { lines->discarding = true; }

/* Returns a second splitter for looking ahead, with its own `limit`. It starts after the latest
 * line, and using it does not disturb the original. Free it with lines_free. */
Lines lines_fork(const Lines *lines, size_t limit);

void lines_free(Lines *lines);

#endif

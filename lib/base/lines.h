/* Splits input into lines of UTF-8. The caller feeds it pieces, which may end anywhere.
 *
 * LF, CRLF, CR or the end of input ends a line, and a byte-order mark at the start of a line is
 * dropped. A line is copied only if it lies across two pieces. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/encoding.h"

enum { LINES_MAX_SIZE = 64 << 20 };

typedef enum {
    LINES_LINE,
    LINES_TOO_LONG,  /* a line was past the limit, and was skipped */
    LINES_NO_MEMORY, /* a line did not fit in memory, and was skipped */
    LINES_HUNGRY,    /* more input is needed: call lines_feed */
    LINES_END,
} LinesEvent;

/* To start, set `limit` and zero the rest. */
typedef struct {
    size_t limit;    /* the most bytes in a line, without its ending */
    uint64_t number; /* of the latest line, from 1 */
    bool too_long;   /* the line in hand is past the limit, though it may not have ended yet */

    bool after_cr, ended, lent, cut;
    bool at_plain_line; /* nothing is left over from the line before */
    Text fed;           /* not yet decoded */
    Text decoded;       /* not yet split */
    Buffer partial;     /* a line that began in an earlier piece; the caller's while `lent` */
    Encoding encoding;
} Lines;

/* Hands over the next piece, which must last until the reader is hungry again.
 * An empty piece is the end of input. */
void lines_feed(Lines *lines, Text piece);

/* The general case of lines_next. */
LinesEvent lines_search(Lines *lines, Text *line);

/* The line lasts until the next call. One as short as `move L` is found with a single load. */
static inline LinesEvent lines_next(Lines *lines, Text *line) {
    Text rest = lines->decoded;
    if (!lines->at_plain_line || rest.size <= 8) return lines_search(lines, line);
    size_t size = bytes_first_below(bytes_load(rest.bytes), ' ');
    if (rest.bytes[size] != '\n' || rest.bytes[0] == UNICODE_BYTE_ORDER_MARK[0])
        return lines_search(lines, line);
    *line = text_head(rest, size);
    lines->decoded = text_from(rest, size + 1);
    lines->number++;
    return LINES_LINE;
}

/* While it is hungry: the line in hand is handed over as far as it has come, without its rest. */
static inline void lines_cut(Lines *lines) { lines->cut = true; }

/* A second reader, of lines up to `limit`, which goes on from the latest line and leaves the first
 * reader as it is. */
Lines lines_fork(const Lines *lines, size_t limit);

void lines_free(Lines *lines);

#endif

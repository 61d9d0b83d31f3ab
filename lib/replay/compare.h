/* Whether a reply is what a replay file expects. */
#ifndef REPLAY_COMPARE_H
#define REPLAY_COMPARE_H

#include "base/buffer.h"

/* The words of one line, to look others up in. Zeroed, it is ready. If memory runs out, then
 * `words.failed` is set, and no answer since counts. */
typedef struct {
    Buffer words;
} Comparer;

void compare_load(Comparer *comparer, Text line);
bool compare_has(const Comparer *comparer, Text word);

bool compare_line(Comparer *comparer, Text expected, Text actual);

/* Where two replies part. A side that has no line there has NULL bytes. */
typedef struct {
    Text expected, actual;
} Mismatch;

/* `expected` is an exchange's reply, and `actual` is lines that each end in LF. */
bool compare_reply(Comparer *comparer, Text expected, Text actual, Mismatch *mismatch);

#endif

/* Decides whether a reply is what a replay file expects. replays/README.md has the rules. */
#ifndef REPLAY_COMPARE_H
#define REPLAY_COMPARE_H

#include "base/buffer.h"

/* How far a reply may stray from whole expected lines. Partial lines always hold to the letter. */
typedef enum {
    LEEWAY_NONE,
    LEEWAY_VALUES,  /* other values, and more fields */
    LEEWAY_LINES,   /* and another number of data lines, for any directions */
    LEEWAY_WORDING, /* and any data lines at all */
} Leeway;

/* It starts zeroed. If memory runs out, `words.failed` is set, and the answers given since then are
 * not to be trusted. */
typedef struct {
    Leeway leeway;
    Buffer words;
} Comparer;

/* The first takes in the words of a line, and the second looks one up among them. */
void compare_load(Comparer *comparer, Text line);
bool compare_has(const Comparer *comparer, Text word);

bool compare_line(Comparer *comparer, Text expected, Text actual);

/* Whether an expected line stands for any number of the actual reply's data lines. A gap does, and
 * with enough leeway, so does a whole data line. */
bool compare_is_gap(const Comparer *comparer, Text expected, Text actual);

/* The lines at which two replies differ. A side that has run out of lines has NULL bytes. */
typedef struct {
    Text expected, actual;
} Mismatch;

/* `expected` is an exchange's reply, and `actual` is lines that each end in LF. */
bool compare_reply(Comparer *comparer, Text expected, Text actual, Mismatch *mismatch);

#endif

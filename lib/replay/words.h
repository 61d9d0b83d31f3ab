/* The words of a reply's line. In a JSON reply they are the object's members, so that comparing,
 * explaining and updating are each written once for both formats. */
#ifndef REPLAY_WORDS_H
#define REPLAY_WORDS_H

#include "base/text.h"

typedef struct {
    Text rest;
    bool json;
} Words;

Words words_of(Text line);

/* The next word; it is empty at the end. */
Text words_take(Words *words);

/* The line's kind: `ok`, `err`, `slide`, `"ok":true`. */
Text words_first(Text line);

/* `score` and `4`, of `score=4` or `"score":4`. A word that is no field has neither. */
Text words_name(Text word);
Text words_value(Text word);

/* The line's first field of that name; it is empty if there is none. */
Text words_find(Text line, Text name);

/* Whether the line is the last of a reply: `ok`, `err` or JSON. */
bool words_close_reply(Text line);

/* Whether the line is an error. If so, `code` is its word for the code, or empty. */
bool words_are_error(Text line, Text *code);

/* Whether the line is a leaderboard's, whose name runs to its end, `#` and all. */
static inline bool words_are_entry(Text line) { return text_is(words_first(line), "entry"); }

/* ---- What only an expected line has ---- */

Text words_before_comment(Text line);

static inline bool words_are_gap(Text line) { return text_is(line, "..."); }

/* Whether the line ends in ` ...`, which is then taken off. */
bool words_take_partial(Text *line);

#endif

/* Turns the engine's replies into expected lines that will hold on any later run, and edits them
 * into a replay's text. Whatever is not in the way is copied: comments, blank lines, line endings
 * and lines that hold. */
#ifndef REPLAY_UPDATE_H
#define REPLAY_UPDATE_H

#include "replay/compare.h"
#include "replay/script.h"

/* ---- What to expect, which the recorder needs too ---- */

/* The word `random`, if the command asks for a random seed; otherwise empty. */
Text expect_find_random(Text command);

/* Writes such a command to `pinned` with a number in place of the word. False if out of memory. */
bool expect_pin_seed(Text command, uint64_t seed, Buffer *pinned);

/* The expected reply that asks only for success. */
static inline Text expect_success(bool json) {
    return text_of(json ? "{\"ok\":true} ...\n" : "...\nok ...\n");
}

/* Adds an error's line, cut to its code, with no ending. False if the line is not an error. */
bool expect_error(Text line, Buffer *out);

/* ---- Editing, from the start of the text to its end ---- */

/* To start, set `rest` and `comparer`. If memory runs out, `text.failed` is set. */
typedef struct {
    Text rest; /* of the old text, not yet copied */
    Comparer *comparer;
    Buffer text;
    bool partial; /* the lines of the reply in hand are all to be written as partial ones */
} Update;

/* Replaces a part of the old text. */
void update_replace(Update *update, Text old, Text with);

/* Finds a line of the reply that looks like a command whose `> ` was forgotten, which an update
 * would wipe out. NULL if there is none. */
const char *update_find_unmarked_command(const Exchange *exchange);

/* `actual` is one whole reply of our own engine. */
void update_reply(Update *update, const Exchange *exchange, Text actual);

/* Copies the rest, and returns the whole new text. */
Text update_finish(Update *update);

#endif

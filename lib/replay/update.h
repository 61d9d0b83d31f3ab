/* Edits new replies into the text of a replay file, for `verify --update`. In this module, old
 * lines are those in the file, and fresh lines are those that the engine has just printed.
 *
 * An update changes as little as it can. Comments, blank lines, line endings and old lines that
 * still match are all copied. The new text is built in one pass, so edits must be made in the order
 * of the file. */
#ifndef REPLAY_UPDATE_H
#define REPLAY_UPDATE_H

#include "replay/compare.h"
#include "replay/file.h"

/* To start, set `rest` to the file's text. After the last edit, add what is left of it to
 * `text`. */
typedef struct {
    Text rest;   /* the old text that has not been copied yet */
    Buffer text; /* the new text so far */
} Update;

/* Replaces `old`, which must lie within `update->rest`. */
void update_replace(Update *update, Text old, Text with);

/* Looks in the old reply for a foreign word: one that no engine printed, so a person must have
 * typed it. Examples are a command without its `> `, and a misspelt field. An update would erase
 * such a word, so the caller refuses to go on. Returns the word, or an empty text.
 *
 * `is_ours` says that `actual` comes from our engine. The table of commands then tells what a reply
 * can hold. For another program, the test has to be looser. */
Text update_find_foreign_word(const Exchange *exchange, Text actual, bool is_ours);

/* Edits the exchange's reply so that it matches `fresh`, which comes from record_reply. `advice` is
 * passed to compare_line, and may be NULL. */
void update_reply(Update *update, const Exchange *exchange, Text fresh, const Advice *advice);

#endif

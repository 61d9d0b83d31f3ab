/* Edits fresh replies into a replay's text, from its start to its end. Whatever is not in the way
 * is copied: comments, blank lines, line endings and lines that hold. */
#ifndef REPLAY_UPDATE_H
#define REPLAY_UPDATE_H

#include "replay/compare.h"
#include "replay/file.h"

/* To start, set `rest`, and at the end add what is left of it to `text`. */
typedef struct {
    Text rest; /* of the old text, not yet copied */
    Buffer text;
} Update;

/* Replaces a part of the old text. */
void update_replace(Update *update, Text old, Text with);

/* Finds a word of the old reply that someone must have typed, such as a command without its `> `
 * or a mistyped field, and that an update would wipe out. Empty if there is none. Unless the actual
 * reply `is_ours`, the table of commands cannot tell what an earlier one may have held. */
Text update_find_foreign_word(const Exchange *exchange, Text actual, bool is_ours);

/* `fresh` comes from record_reply. Old lines are compared with `advice`, which may be NULL. */
void update_reply(Update *update, const Exchange *exchange, Text fresh, const Advice *advice);

#endif

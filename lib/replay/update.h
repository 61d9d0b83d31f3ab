/* Edits a replay's text, from its start to its end, so that it expects what was answered.
 * Whatever is not in the way is copied: comments, blank lines, endings and lines that hold. */
#ifndef REPLAY_UPDATE_H
#define REPLAY_UPDATE_H

#include "replay/compare.h"
#include "replay/script.h"

/* Zeroed but for `rest`, it is ready. If memory runs out, `text.failed` is set. */
typedef struct {
    Text rest; /* of the old text, not yet copied */
    Buffer text;
} Update;

/* Replaces a part of the old text. */
void update_replace(Update *update, Text old, Text with);

/* `actual` is one whole reply of our engine's. */
void update_reply(Update *update, Comparer *comparer, const Exchange *exchange, Text actual);

/* Copies the rest, and adds the whole new text to `out` in the file's encoding. False if that
 * is UTF-16 with broken characters, which cannot be written back as they were. */
bool update_finish(Update *update, const Lines *encoding, Buffer *out);

#endif

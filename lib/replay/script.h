/* The replay format: a file's text as commands, each with the reply that is expected of it.
 * Everything here is a view of that text, so an update can copy what it does not change. */
#ifndef REPLAY_SCRIPT_H
#define REPLAY_SCRIPT_H

#include "base/lines.h"

typedef struct {
    Text whole;   /* with its ending */
    Text content; /* without byte-order marks and outer blanks; empty if it is only a comment */
    Text ending;
} ScriptLine;

typedef struct {
    uint64_t number; /* of the command's line */
    Text comment;    /* the last run of comment lines since the previous reply */
    Text command;
    Text reply;  /* the whole lines after the command's, up to the last that is not a comment */
    Text ending; /* the file's latest line ending */
} Exchange;

/* Zeroed but for `rest`, and perhaps `unfinished`, it is ready. */
typedef struct {
    Text rest;
    bool unfinished;     /* it is to be updated, so replies may be missing */
    uint64_t number;     /* of the latest line taken, or of the line with the mistake */
    const char *mistake; /* why the text is no replay, or NULL */
    Text comment, ending;
    bool started, quit;
} Script;

/* The file's bytes as UTF-8, held in `storage` if they were UTF-16. `encoding` is set for
 * lines_encode, and needs no freeing. */
Text script_decode(Text bytes, Lines *encoding, Buffer *storage);

/* False at the end of the text, and at a mistake. */
bool script_next(Script *script, Exchange *exchange);

/* Takes a line off an exchange's reply. Its comment, if any, is not part of its content. */
ScriptLine script_take_line(Text *reply);

/* Takes lines up to the next that has content, and returns that; it is empty at the end. */
Text script_take_expected(Text *reply);

#endif

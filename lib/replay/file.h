/* Reads the replay format. A file is a series of exchanges: a command, and the lines expected in
 * reply.
 *
 * Nothing is copied. Every Text points into the file's text, which is how an update knows where
 * to edit it. */
#ifndef REPLAY_FILE_H
#define REPLAY_FILE_H

#include "judge/rules.h"

/* A gap is an expected line of only `...`, which stands for any number of data lines. */
static inline bool replay_is_gap(Text line) { return text_is(line, "..."); }

/* Whether the line ends in a user's text. That may hold a `#`, so the line has no comment. */
bool replay_ends_in_text(Text line);

/* Whether a line of a reply, once it is in a file, would be read back as that line. */
bool replay_can_hold(Text line);

typedef struct {
    Text whole;   /* with its ending */
    Text content; /* without byte-order marks, outer blanks and comment */
    Text ending;
} ReplayLine;

typedef struct {
    uint64_t number;   /* of the command's line; 0 if it is from no file */
    Text comment;      /* the block of comment lines above the command */
    const Rule *tests; /* the rule that a `# rule=NAME` above the command names, or NULL */
    Text command;
    const struct Command *known; /* its row in the table of commands, or NULL */
    Text reply;                  /* the lines under the command, as they stand in the file */
    Text ending;                 /* the line ending that the file uses here */
    bool starts_game;            /* as the first of a file does too */
} Exchange;

/* To start reading, set `rest`, and perhaps `unfinished`, and zero the other fields. */
typedef struct {
    Text rest;
    bool unfinished;     /* the file is about to be updated, so replies may be missing */
    uint64_t number;     /* of the latest line taken, or of the line with the mistake */
    const char *mistake; /* why the text is not a replay, or NULL */
    Text comment, ending;
    const Rule *tests;
    bool started, quit;
} ReplayFile;

/* False at the end of the text, and at a mistake. */
bool replay_next(ReplayFile *file, Exchange *exchange);

/* Takes one line off an exchange's reply. */
ReplayLine replay_take_line(Text *reply);

/* Takes lines up to the next that has content, and returns that; it is empty at the end. */
Text replay_take_expected(Text *reply);

/* The last line that has content; it is empty if none has. */
Text replay_last_expected(Text reply);

/* The number of the line that `part` of the reply is on; of its last line if `part` is NULL. */
uint64_t replay_line_number(const Exchange *exchange, const char *part);

#endif

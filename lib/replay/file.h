/* Parses a replay file. The file is a series of exchanges. An exchange is a command, marked with
 * `> `, and the lines that are expected in reply:
 *
 *   # A comment, which the report shows if the exchange fails.
 *   > board
 *   ...        a gap, which stands for any number of data lines
 *   ok ...     a partial line, which checks only the words that it names
 *
 * A reply is any number of data lines and then a closing line, which starts with `ok` or `err`.
 *
 * Nothing is copied. Every Text points into the file's text, which is how an update knows where to
 * edit it. */
#ifndef REPLAY_FILE_H
#define REPLAY_FILE_H

#include "judge/rules.h"

static inline bool replay_is_gap(Text line) { return text_is(line, "..."); }

/* Whether the line ends in a user's text, such as a name on the leaderboard. That text may hold a
 * `#`, so such a line cannot have a comment. */
bool replay_ends_in_text(Text line);

/* Whether a line of a reply would be read back unchanged if it were written to a file. */
bool replay_can_hold(Text line);

typedef struct {
    Text whole;   /* the line with its ending */
    Text content; /* without byte-order marks, outer blanks and comment */
    Text ending;
} ReplayLine;

typedef struct {
    uint64_t number;   /* of the command's line, or 0 if it is not from a file */
    Text comment;      /* the block of comment lines above the command */
    const Rule *tests; /* the rule that a `# rule=NAME` above the command names, or NULL */
    Text command;
    const struct Command *known; /* its row in the table of commands, or NULL */
    Text reply;                  /* the lines under the command, as they stand in the file */
    Text ending;                 /* the line ending that the file uses here */
    bool starts_game;            /* the command starts a game, or is the first in the file */
} Exchange;

/* The parser's state. To start, set `rest` and perhaps `unfinished`, and zero the other fields. */
typedef struct {
    Text rest;           /* the text that has not been parsed yet */
    bool unfinished;     /* the file is about to be updated, so replies may be missing */
    uint64_t number;     /* of the latest line taken, or of the line with the mistake */
    const char *mistake; /* why the text is not a replay, or NULL */
    /* The rest is private. */
    Text comment, ending;
    const Rule *tests;
    bool started, quit;
} ReplayFile;

/* Parses the next exchange. Returns false at the end of the text. It also returns false at a
 * mistake in the file, and then sets `file->mistake`. */
bool replay_next(ReplayFile *file, Exchange *exchange);

/* Takes one line off an exchange's reply. */
ReplayLine replay_take_line(Text *reply);

/* Takes lines off a reply until one has content, and returns that content. Returns an empty text at
 * the end of the reply. */
Text replay_take_expected(Text *reply);

/* Returns the content of the last line that has any, or an empty text. */
Text replay_last_expected(Text reply);

/* Returns the number of the file's line that `part` points into. `part` must lie in the exchange's
 * reply. If it is NULL, returns the number of the reply's last line. */
uint64_t replay_line_number(const Exchange *exchange, const char *part);

#endif

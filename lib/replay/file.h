/* Reads the replay format. A file is a series of exchanges: a command, and the lines expected in
 * reply. A line is a series of words.
 *
 * Nothing is copied. Every Text points into the file's text, which is how an update knows where
 * to edit it. */
#ifndef REPLAY_FILE_H
#define REPLAY_FILE_H

#include "base/text.h"

/* ---- Words ----
 *
 * The words of a JSON line are the members of its object, such as `"score":4`. So the code that
 * compares, explains and updates is written once for both formats. */

typedef struct {
    Text rest;
    bool json;
} Words;

Words words_of(Text line);

/* The next word; it is empty at the end. */
Text words_take(Words *words);

/* The first word, which tells the kind of line: `ok`, `err`, `slide`, `"ok":true`. */
Text words_first(Text line);

/* `score` and `4`, of `score=4` or `"score":4`. Both are empty for a word that is not a field. */
Text words_name(Text word);
Text words_value(Text word);

/* The line's first field of that name; it is empty if there is none. */
Text words_find(Text line, Text name);

/* The value of that field. */
Text words_field(Text line, const char *name);

/* A value without the quotes that a string has in JSON. */
Text words_unquoted(Text value);

bool words_have(Text line, Text word);

/* The kind of a data line, such as `slide`, in either format. Empty for a closing line. */
Text words_kind(Text line);

/* Whether our engine has data lines of this kind, or the rows of a grid start like that. */
bool words_are_kind(Text kind);

/* Whether the line is the last of a reply: `ok`, `err` or JSON. */
bool words_close_reply(Text line);

/* Whether the line is an error. If so, `code` is the word with its code, or empty. */
bool words_are_error(Text line, Text *code);

/* An entry of the leaderboard has no comment, since its name may hold a `#`. */
static inline bool words_are_entry(Text line) { return text_is(words_first(line), "entry"); }

Text words_before_comment(Text line);

/* A gap is an expected line of only `...`, which stands for any number of data lines. */
static inline bool words_are_gap(Text line) { return text_is(line, "..."); }

/* A partial line ends in ` ...`, and names only some of the words. The first of these two also
 * takes that ending off. */
bool words_take_partial(Text *line);
static inline bool words_are_partial(Text line) { return words_take_partial(&line); }

/* ---- Lines and exchanges ---- */

typedef struct {
    Text whole;   /* with its ending */
    Text content; /* without byte-order marks, outer blanks and comment */
    Text ending;
} ReplayLine;

typedef struct {
    uint64_t number; /* of the command's line; 0 if it is from no file */
    Text comment;    /* the block of comment lines above the command */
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
    bool started, quit;
} ReplayFile;

/* False at the end of the text, and at a mistake. */
bool replay_next(ReplayFile *file, Exchange *exchange);

/* Takes one line off an exchange's reply. */
ReplayLine replay_take_line(Text *reply);

/* Takes lines up to the next that has content, and returns that; it is empty at the end. */
Text replay_take_expected(Text *reply);

/* The last of some lines that each end in LF, as an engine prints them. */
Text replay_last_line(Text lines);

/* Takes one line off a block of comments, and returns it from its `#` on. */
Text replay_take_comment(Text *comment);

/* The number of the line that `part` of the reply is on; of its last line if `part` is NULL. */
uint64_t replay_line_number(const Exchange *exchange, const char *part);

#endif

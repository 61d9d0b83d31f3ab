/* The first half of the parser of replies, ours or another program's: it splits a reply into lines,
 * and a line into words. fields.h then gives those words their types.
 *
 * The words of a JSON line are the members of its object, such as `"score":4`, so code that reads
 * replies is written once for both formats. Nothing is copied: every Text points into the reply. */
#ifndef PROTOCOL_WORDS_H
#define PROTOCOL_WORDS_H

#include "base/text.h"

/* What is left to take of a line's words, or of a reply's data lines. */
typedef struct {
    Text rest;
    bool json;
} Words;

/* ---- Words ---- */

Words words_of(Text line);

/* The next word; it is empty at the end. */
Text words_take(Words *words);

/* The first word, such as `ok`, `err`, `slide` or `"ok":true`. */
Text words_first(Text line);

/* `score` and `4`, of `score=4` or `"score":4`. Both are empty for a word that is not a field. */
Text words_name(Text word);
Text words_value(Text word);

/* Whether the word is a field of that name. This looks at no more of it than it must. */
static inline bool words_is_named(Text word, Text name) {
    char end = text_take(&word, "\"") ? '"' : '=';
    return word.size > name.size && word.bytes[name.size] == end &&
           text_equals(text_head(word, name.size), name);
}

/* The line's first word with that name; it is empty if there is none. */
Text words_find(Text line, Text name);

/* A value without the quotes that a string has in JSON. */
Text words_unquoted(Text value);

bool words_have(Text line, Text word);

/* The size of the JSON string that the text starts with, or 1 if it starts with something else. */
size_t words_json_step(Text json);

/* ---- Lines ---- */

/* What kind of line it is, in either format: `ok`, `err`, or a data line's such as `slide`. */
Text words_kind(Text line);

/* Whether the line is the last of a reply: `ok`, `err` or JSON. */
bool words_close_reply(Text line);

/* Whether the line is an error. If so, `code` is the word with its code, or empty. */
bool words_are_error(Text line, Text *code);

/* Whether the line is a row of the grid that a VALUE_GRID draws. */
bool words_are_row(Text line);

/* ---- Replies, whose lines each end in LF ---- */

Text words_closing_line(Text reply);

/* The lines before the closing one. In JSON they are the objects in one of its members. */
Words words_data_lines(Text reply);

/* Whether this word of a JSON line is that member. If so, `lines` are its objects. */
bool words_hold_lines(Text word, Words *lines);

/* The next of some lines. At the end its bytes are NULL. */
Text words_take_line(Words *lines);

#endif

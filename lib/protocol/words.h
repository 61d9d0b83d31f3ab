/* The first half of the parser of replies, which may be this engine's or another program's. It
 * splits a reply into lines, and a line into words. The second half, fields.h, gives the words
 * their types.
 *
 * A reply is any number of data lines, and then a closing line that starts with `ok` or `err`. A
 * word that has a name and a value is a field. In JSON, each member of an object counts as a word,
 * so code that reads replies is written once for both formats:
 *
 *     the line                 its words
 *     ok score=4               ok           score=4
 *     {"ok":true,"score":4}    "ok":true    "score":4
 *
 * Nothing is copied. Every Text points into the reply, or to a constant. */
#ifndef PROTOCOL_WORDS_H
#define PROTOCOL_WORDS_H

#include "base/text.h"

/* An iterator over the words of a line, or over the data lines of a reply. */
typedef struct {
    Text rest;
    bool json;
} Words;

/* ---- Words ---- */

/* Starts to read a line, which is taken for JSON if it begins with `{`. */
Words words_of(Text line);

/* Takes the next word. Returns an empty text at the end. */
Text words_take(Words *words);

/* The first word, such as `ok`, `err`, `slide` or `"ok":true`. */
Text words_first(Text line);

/* The two sides of a field: `score=4` and `"score":4` both have the name `score` and the value `4`.
 * Both functions return an empty text for a word that is not a field. */
Text words_name(Text word);
Text words_value(Text word);

/* Whether the word is a field with this name. It is faster than comparing words_name, because it
 * does not search for the end of the name. */
static inline bool words_is_named(Text word, Text name) {
    char end = text_take(&word, "\"") ? '"' : '=';
    return word.size > name.size && word.bytes[name.size] == end &&
           text_equals(text_head(word, name.size), name);
}

/* The line's first field with this name, or an empty text if there is none. */
Text words_find(Text line, Text name);

/* A value without the quotes that a string has in JSON. */
Text words_unquoted(Text value);

/* Whether one of the line's words is exactly `word`. */
bool words_have(Text line, Text word);

/* How far to advance through JSON so as never to land inside a string. Returns the size of the
 * string that `json` starts with, or 1 if it starts with anything else. `json` must not be
 * empty. */
size_t words_json_step(Text json);

/* ---- Lines ---- */

/* The kind of a line, in either format: `ok`, `err`, or the kind of a data line, such as
 * `slide`. */
Text words_kind(Text line);

/* Whether the line is the last of its reply. That is a line that starts with `ok` or `err`, or any
 * JSON line, since a JSON reply has only one. */
bool words_close_reply(Text line);

/* Whether the line is an error. If so, *code is the word that holds the error's code, or is empty
 * if there is no such word. */
bool words_are_error(Text line, Text *code);

/* Whether the line starts with a number, as a row of the grid in the reply to `board` does. */
bool words_are_row(Text line);

/* ---- Replies, whose lines each end in LF ---- */

/* The reply's last line, without its LF. */
Text words_closing_line(Text reply);

/* The reply's data lines, to be read with words_take_line. In text they are the lines before the
 * closing one. In JSON they are the objects in the member `lines`. */
Words words_data_lines(Text reply);

/* Whether this word is the member `lines` of a JSON reply. If so, sets *lines to read its
 * objects. */
bool words_hold_lines(Text word, Words *lines);

/* Takes the next data line. At the end, the result's `bytes` is NULL. */
Text words_take_line(Words *lines);

#endif

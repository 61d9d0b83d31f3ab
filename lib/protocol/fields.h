/* The second half of the parser of replies. words.h splits a line into words. This module matches
 * each word with its description in the command's schema (schema.h), and reads and checks its
 * value. It works the same on text and on JSON:
 *
 *     Fields fields = fields_of(schema, line);
 *     uint64_t score = fields_number(fields, "score"); */
#ifndef PROTOCOL_FIELDS_H
#define PROTOCOL_FIELDS_H

#include "core.h"
#include "protocol/schema.h"
#include "protocol/words.h"

/* ---- The schema ---- */

/* These two look up a kind of line in a reply's schema, and a field in a line's schema. They return
 * NULL if there is no match, or if the schema is NULL. */
const LineSchema *schema_find_line(const LineSchema *reply, Text kind);
const FieldSchema *schema_find_field(const LineSchema *line, Text name);

/* The line's field of the kind VALUE_TEXT. Returns NULL if it has none, or if `line` is NULL. */
const FieldSchema *schema_text_field(const LineSchema *line);

/* Whether the field has any of these traits. False if `field` is NULL. */
static inline bool schema_says(const FieldSchema *field, unsigned traits) {
    return field && field->traits & traits;
}

/* ---- Lines and fields ---- */

/* One line of a reply, and an iterator over its fields. */
typedef struct {
    Text line;
    const LineSchema *schema; /* NULL if the reply has no such kind of line */
    Words words;              /* the words that fields_next has yet to take */
} Fields;

/* One word of a line, split into its name and value. */
typedef struct {
    Text word;                 /* the whole word; empty if the field is missing */
    Text name;                 /* empty if the word is not a field */
    Text value;                /* a JSON string is without its quotes, but still escaped */
    const FieldSchema *schema; /* NULL if the line's schema has no such field */
    bool json;
} Field;

/* Starts to read one line of a reply. `reply` is the reply's schema, and may be NULL. */
Fields fields_of(const LineSchema *reply, Text line);

/* Takes the next word, starting with the line's second. Returns false at the end. */
bool fields_next(Fields *fields, Field *field);

/* Finds a field by name, among the words not yet taken. If it is missing, its `word` is empty. */
Field fields_find(Fields fields, Text name);

static inline Field fields_get(Fields fields, const char *name) {
    return fields_find(fields, text_of(name));
}

/* ---- Values ---- */

/* Whether the field says that it has no value: `-` in text, and null or "" in JSON. */
bool field_is_none(Field field);

bool field_to_number(Field field, uint64_t *number);

/* The number in the named field. Returns 0 if the field is missing, or is not a number. */
uint64_t fields_number(Fields fields, const char *name);

/* Whether the field's schema allows its value. `fields` is the line that the field came from, which
 * is needed because one field can be the limit of another. */
bool field_is_valid(Field field, Fields fields);

/* ---- Boards ---- */

/* A board as it is written in a reply. Its cells are kept as text, because a faulty program may put
 * any number in them. */
typedef struct {
    Text cells[CORE_MAX_SIDE][CORE_MAX_SIDE];
    int rows, columns;
} BoardText;

/* Splits a board into its cells. Returns false unless the value is a rectangle of numbers, of a
 * size that a board can have. */
bool field_to_board_text(Field field, BoardText *board);

/* Takes a row of numbers, separated by commas or blanks, and adds it to the board. Start with a
 * zeroed board. Returns false if the row is malformed, or does not fit with the rows before it. */
bool board_text_take_row(BoardText *board, Text *rest);

/* The exponent that stands for any number which cannot be a tile. The largest tile is 2^36. */
enum { NOT_A_TILE = 37 };

/* Reads a board as exponents. It fails as field_to_board_text does. A cell with an impossible
 * number is not a failure, and becomes NOT_A_TILE. */
bool field_to_board(Field field, CoreBoard *board);

#endif

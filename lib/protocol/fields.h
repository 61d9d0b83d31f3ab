/* The second half of the parser of replies. It reads the words of a line as the typed fields that a
 * command's schema describes. */
#ifndef PROTOCOL_FIELDS_H
#define PROTOCOL_FIELDS_H

#include "core.h"
#include "protocol/schema.h"
#include "protocol/words.h"

/* ---- The schema ---- */

/* The lines of that kind, in a reply's schema. Both functions take NULL, and may give it. */
const LineSchema *schema_find_line(const LineSchema *reply, Text kind);
const FieldSchema *schema_find_field(const LineSchema *line, Text name);

/* The line's VALUE_TEXT. This takes NULL too, and gives it if there is none. */
const FieldSchema *schema_text_field(const LineSchema *line);

/* Whether there is such a field, and it has any of these traits. */
static inline bool schema_says(const FieldSchema *field, unsigned traits) {
    return field && field->traits & traits;
}

/* ---- Lines and fields ---- */

typedef struct {
    Text line;
    const LineSchema *schema; /* NULL if the reply has no such kind of line */
    Words words;              /* those that fields_next has yet to take */
} Fields;

typedef struct {
    Text word;                 /* all of it; empty for a field that is missing */
    Text name;                 /* empty for a word that is no field */
    Text value;                /* a JSON string is without its quotes, but still escaped */
    const FieldSchema *schema; /* NULL if its line has no such field */
    bool json;
} Field;

/* Reads one line of a reply that has this schema, which may be NULL. */
Fields fields_of(const LineSchema *reply, Text line);

/* Takes the next word after the line's first. False at the end. */
bool fields_next(Fields *fields, Field *field);

Field fields_find(Fields fields, Text name);

static inline Field fields_get(Fields fields, const char *name) {
    return fields_find(fields, text_of(name));
}

/* ---- Values ---- */

/* Whether the value is `-`, or what JSON has for that. */
bool field_is_none(Field field);

bool field_to_number(Field field, uint64_t *number);

/* The number in a line's field; 0 if it is missing, or holds something else. */
uint64_t fields_number(Fields fields, const char *name);

/* Whether the field's value is one that its schema allows, beside the others of its line. */
bool field_is_valid(Field field, Fields fields);

/* ---- Boards ---- */

/* A board as a reply has it. Its cells stay text, since a wrong reply may hold any number. */
typedef struct {
    Text cells[CORE_MAX_SIDE][CORE_MAX_SIDE];
    int rows, columns;
} BoardText;

/* False unless the value is a rectangle of numbers, of a size that a board can have. */
bool field_to_board_text(Field field, BoardText *board);

/* Takes one more row, of numbers with commas or blanks between them. Start with a zeroed board. */
bool board_text_take_row(BoardText *board, Text *rest);

/* No game has a larger tile than 2^36. This stands for any number that is on no tile. */
enum { NOT_A_TILE = 37 };

bool field_to_board(Field field, CoreBoard *board);

#endif

/* A schema describes a command's reply: which lines it has, which fields each line has, what kind
 * of value each field holds, and which values may change between releases. Each command's schema is
 * part of its row in the table of commands (commands/commands.c).
 *
 * The tools that read replies, such as `verify` and `--fields`, rely on the schema alone. Tests
 * check that the real replies, the manual, and the types of the Python and JavaScript packages all
 * agree with it. */
#ifndef PROTOCOL_SCHEMA_H
#define PROTOCOL_SCHEMA_H

#include <stdbool.h>

typedef enum {
    VALUE_NUMBER, /* a whole number from 0 up */
    VALUE_SIGNED, /* a whole number that may be negative */
    VALUE_WORD,   /* a name for something, such as `playing` */
    VALUE_STRING, /* any other ASCII without blanks, such as `LRD` or `4x4`; `-` if it is empty */
    VALUE_TEXT,   /* a user's text; in a text reply it takes the rest of its line, so it is last */
    VALUE_BOARD,
    VALUE_GRID,  /* a board, which a text reply draws as rows of numbers instead of as a field */
    VALUE_CELL,  /* a row and a column, such as `1,2` */
    VALUE_SPAWN, /* a cell and the tile that appeared on it, such as `1,2:4` */
} ValueKind;

/* A field has any number of these traits. */
enum {
    VARIES = 1,      /* another release, or another day, may give another value */
    MAY_BE_NONE = 2, /* its value may be `-`, which is null in JSON */
    WAS_NONE = 4,    /* this release always gives a value, but an older recording may have `-` */
    IF_ANY = 8,      /* the field is left out when there is nothing to say */
    IF_RANDOM = 16,  /* the field appears only after the seed `random`, to tell what it gave */
};

typedef struct {
    const char *name;
    unsigned traits;
    ValueKind kind;
    const char *words;   /* the values of a VALUE_WORD, between spaces; NULL allows any */
    const char *at_most; /* the limit of a VALUE_NUMBER: a number, or another field's name */
} FieldSchema;

/* One kind of line. A reply's schema is an array of these: its data lines first, and then `ok`. */
typedef struct {
    const char *kind;          /* the line's first word */
    const FieldSchema *fields; /* in their order, and ended by one with no name */
    bool varies;               /* such lines may come and go, and any of their values may change */
} LineSchema;

#endif

/* How a command's row describes its reply: which lines it has, which fields they have, what kind of
 * value each field holds, and which of all that may change.
 *
 * The tools that read replies, such as `verify` and `--fields`, go by this description alone. Tests
 * hold the real replies, the manual and both packages' types to it. */
#ifndef PROTOCOL_SCHEMA_H
#define PROTOCOL_SCHEMA_H

#include <stdbool.h>

typedef enum {
    VALUE_NUMBER, /* a whole number from 0 up */
    VALUE_SIGNED,
    VALUE_WORD,   /* a name for something, such as `playing` */
    VALUE_STRING, /* any other ASCII without blanks, such as `LRD` or `4x4`; `-` if it is empty */
    VALUE_TEXT,   /* a user's text; in a text reply it takes the rest of its line, so it is last */
    VALUE_BOARD,
    VALUE_GRID, /* a board, which a text reply draws as rows of numbers instead of as a field */
    VALUE_CELL,
    VALUE_SPAWN,
} ValueKind;

/* A field has any number of these traits. */
enum {
    VARIES = 1,      /* another release, or another day, may give another value */
    MAY_BE_NONE = 2, /* its value may be `-`, which is null in JSON */
    WAS_NONE = 4,    /* it is never that now, but may be in an older recording */
    IF_ANY = 8,      /* it is left out when there is nothing to say */
    IF_RANDOM = 16,  /* it is there only to tell which seed `random` gave */
};

typedef struct {
    const char *name;
    unsigned traits;
    ValueKind kind;
    const char *words;   /* all that a VALUE_WORD can be, with spaces between; NULL for any */
    const char *at_most; /* the limit of a VALUE_NUMBER: a number, or another field's name */
} FieldSchema;

/* A reply's schema is an array of these. Its data lines come first, and `ok` ends it. */
typedef struct {
    const char *kind;          /* the line's first word */
    const FieldSchema *fields; /* in their order, and ended by one with no name */
    bool varies;               /* such lines may come and go, and any of their values may change */
} LineSchema;

#endif

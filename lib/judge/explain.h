/* Explains to a person how a reply differs from what was expected. An explanation shows the place,
 * the command, both lines, the boards side by side and the fields that differ.
 *
 * The text comes from files and from other programs, so whatever is quoted is escaped for a
 * terminal and limited in length. */
#ifndef JUDGE_EXPLAIN_H
#define JUDGE_EXPLAIN_H

#include "base/buffer.h"

/* Where a command comes from: a line of a file, or a move in one of the audit's games. */
typedef struct {
    const char *name;
    uint64_t line; /* 0 if there is no line number */
} Place;

/* How a reply differs from what was expected. */
typedef struct {
    Place place;
    Text comment; /* the comment lines that say what the command checks */
    Text command;
    Text before;                /* a line with the board before the command, or empty */
    Text expected_reply, reply; /* both whole replies, the first as the replay file has it */
    Text expected, actual;      /* the two lines that differ; NULL bytes if a side has no more */
    Text field;                 /* if not empty, the only field to report */
} Difference;

/* An expected line that ends in ` ...` is partial: it names only some of the reply's words. Both
 * functions return whether a line is partial. The first also removes that ending. */
bool expected_take_partial(Text *line);
static inline bool expected_is_partial(Text line) { return expected_take_partial(&line); }

/* The names of the fields that differ between two lines. */
typedef struct {
    Text names[12];
    size_t count;
    const char *summary; /* says what differs when `count` is 0 */
} DifferingFields;

/* Finds the fields that differ between `difference->expected` and `difference->actual`. */
DifferingFields explain_fields(const Difference *difference);

/* Whether standard output is a terminal whose user wants colour. */
bool explain_in_colour(void);

/* Where explanations are written, and whether they have colour. */
typedef struct {
    Buffer *out;
    bool colour;
} Explainer;

/* Adds `name:line`, or only the name if there is no line number. */
void explain_add_place(Buffer *out, Place place);

/* Starts a line with the place and a colon. */
void explain_place(const Explainer *explainer, Place place);

/* Writes the whole explanation of a difference. */
void explain_difference(const Explainer *explainer, const Difference *difference);

/* Explains a command whose reply never came to its end. It shows the first lines of
 * `difference->reply`, which is whatever the program did print. */
void explain_no_reply(const Explainer *explainer, const Difference *difference, const char *why);

#endif

/* Explains one difference to a person: the place, the command, both lines, the fields that differ
 * and the boards side by side. All that it quotes is escaped and cut short. */
#ifndef JUDGE_EXPLAIN_H
#define JUDGE_EXPLAIN_H

#include "base/buffer.h"

/* Where a command stands: in a file, or in one of the audit's games. */
typedef struct {
    const char *name;
    uint64_t line; /* 0 for none */
} Place;

/* How a reply differs from what was expected. */
typedef struct {
    Place place;
    Text comment; /* the lines that say what the command checks */
    Text command;
    Text before;                /* a line with the game's board before the command, or empty */
    Text expected_reply, reply; /* the whole of each; the first is as a replay file has it */
    Text expected, actual;      /* the lines that differ; NULL bytes for a side that has run out */
    Text field;                 /* if not empty, no other is to blame */
} Difference;

/* An expected line that ends in ` ...` is partial: it names only some of the words. The first of
 * these two also takes that ending off. */
bool expected_take_partial(Text *line);
static inline bool expected_is_partial(Text line) { return expected_take_partial(&line); }

/* The names of the fields that differ, or if there are none, a few words on what does. */
typedef struct {
    Text names[12];
    size_t count;
    const char *summary;
} Differing;

Differing explain_fields(const Difference *difference);

/* Whether standard output is a terminal whose user wants colour. */
bool explain_in_colour(void);

typedef struct {
    Buffer *out;
    bool colour;
} Explainer;

/* Adds `name:line`, or the name alone. */
void explain_add_place(Buffer *out, Place place);

/* Starts a line with the place and a colon. */
void explain_place(const Explainer *explainer, Place place);

void explain_difference(const Explainer *explainer, const Difference *difference);

/* For a command whose `reply` never came to its end. */
void explain_no_reply(const Explainer *explainer, const Difference *difference, const char *why);

#endif

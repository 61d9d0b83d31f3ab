/* Explains one difference to a person: the place, the command, both lines, the fields that differ
 * and the boards side by side. All that it quotes is escaped and cut short. */
#ifndef REPLAY_EXPLAIN_H
#define REPLAY_EXPLAIN_H

#include "base/buffer.h"
#include "replay/file.h"

typedef struct {
    Buffer *out;
    const char *file;
    bool colour;
} Explainer;

typedef struct {
    const Exchange *exchange;
    Text comment;          /* the lines that say what it checks */
    Text before;           /* a line with the game's board before the command, or empty */
    Text reply;            /* all that came */
    Text expected, actual; /* the lines that differ; NULL bytes for a side that has run out */
    Text field;            /* if not empty, no other is to blame */
} Difference;

/* The names of the fields that differ, or if there are none, a few words on what does. */
typedef struct {
    Text names[12];
    size_t count;
    const char *summary;
} Differing;

Differing explain_fields(const Difference *difference);

/* The number of the expected line. */
uint64_t explain_line(const Difference *difference);

/* Whether standard output is a terminal whose user wants colour. */
bool explain_in_colour(void);

/* Starts a line with `file:line: `, or for line 0 with `file: `. */
void explain_place(const Explainer *explainer, uint64_t line);

void explain_difference(const Explainer *explainer, const Difference *difference);

/* For a command that got no whole reply, but perhaps some lines. */
void explain_no_reply(const Explainer *explainer, const Exchange *exchange, const char *why,
                      Text lines);

/* A line of a summary by rule. The caller goes on with the figures, and ends the line. */
typedef enum { VERDICT_HOLDS, VERDICT_BROKEN, VERDICT_UNTESTED, VERDICT_DIFFERS } Verdict;
void explain_rule(Buffer *out, bool colour, Verdict verdict, const char *rule);

#endif

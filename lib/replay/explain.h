/* Writes the report of what went wrong, for a person: the place, the command, both lines, the
 * fields that differ and the boards side by side. All that it quotes is escaped and cut short.
 *
 * A game's later differences usually follow from its first, so they are only counted. */
#ifndef REPLAY_EXPLAIN_H
#define REPLAY_EXPLAIN_H

#include "replay/compare.h"
#include "replay/script.h"

/* Failing games, counted by rule. A game's rule is the comment above it, up to a colon. */
enum { EXPLAIN_MOST_RULES = 40 };

typedef struct {
    struct RuleCount {
        uint64_t games;
        char rule[160], first[160]; /* the rule, and `file:line` of its first game, escaped */
    } counts[EXPLAIN_MOST_RULES];
    size_t size;
    uint64_t games; /* also those with no comment, or no room above */
} RuleTally;

/* Set the first group of fields, and zero the others. */
typedef struct {
    Buffer *out;
    Comparer *comparer;
    const char *file;
    bool colour;
    bool all;         /* explain every difference */
    RuleTally *rules; /* or NULL */

    Text
        before; /* the game's previous expected reply, if it held; the caller keeps it up to date */

    Text heading, comment; /* the second is emptied once it has been shown */
    bool counted;          /* the present game is in `rules` */

    uint64_t games_explained, unexplained;
    bool explained; /* a difference of the present game has been */
    uint64_t followers, first_follower;
} Explainer;

/* Whether standard output is a terminal whose user wants colour. */
bool explain_in_colour(void);

/* Starts a line with `file:line: `, or for line 0 with `file: `. */
void explain_place(const Explainer *explainer, uint64_t line);

/* Gives the comment lines that say what the coming exchanges check. */
static inline void explain_heading(Explainer *explainer, Text comment) {
    explainer->heading = explainer->comment = comment;
}

/* Returns false if it only counted the difference. */
bool explain_difference(Explainer *explainer, const Exchange *exchange, Text actual,
                        Mismatch mismatch);

/* For a command that got no whole reply, but perhaps some lines. */
void explain_no_reply(Explainer *explainer, const Exchange *exchange, const char *why, Text lines);

/* These say how many differences were only counted. */
void explain_end_game(Explainer *explainer);
void explain_end_file(Explainer *explainer);

/* A line of a summary by rule. The caller goes on with the figures, and ends the line. */
typedef enum { VERDICT_HOLDS, VERDICT_BROKEN, VERDICT_UNTESTED } Verdict;
void explain_rule(const Explainer *explainer, Verdict verdict, const char *rule);

/* The summary of `rules`, most often broken first, if there are too many games to read one by one.
 */
void explain_rules(const Explainer *explainer);

#endif

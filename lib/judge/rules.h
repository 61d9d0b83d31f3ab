/* The rules that another 2048 is held to, and the ways in which it may differ from ours without
 * being wrong. The rules suite and the audit share both lists. */
#ifndef JUDGE_RULES_H
#define JUDGE_RULES_H

#include "base/text.h"

typedef enum {
    RULE_ANSWER,
    RULE_REPLY,
    RULE_OPENING,
    RULE_POSITION,
    RULE_SLIDE,
    RULE_SPAWN,
    RULE_FORCED_SPAWN,
    RULE_NULL_MOVE,
    RULE_MOVED,
    RULE_SCORE,
    RULE_WON,
    RULE_OVER,
    RULE_COUNT
} RuleId;

/* A set of rules: rule r is bit (1 << r). */
typedef unsigned RuleSet;

typedef struct {
    const char *name; /* by which a case of the suite says that it tests this rule */
    RuleId id;        /* for a part of a rule, that of the whole */
    const char *title;
    const char *field; /* of the reply, where the rule speaks of one */
    bool suite_only;   /* the audit's commands never put it to the test */

    /* The rule whose breach can look like a breach of this one, or 0 if there is none. */
    RuleId mistaken_for;
} Rule;

/* The rules in the order of RuleId, and then the parts of rules, which only a case can name. */
extern const Rule rules_list[];

/* NULL if no rule has that name. */
const Rule *rules_find(Text name);

typedef enum {
    HARMLESS_OTHER_LINES,
    HARMLESS_REFUSES_NULL_MOVES,
    HARMLESS_NO_MOVED,
    HARMLESS_NO_SCORE,
    HARMLESS_NO_STATE,
    HARMLESS_OTHER_GOAL,
    HARMLESS_STOPS_AT_WIN,
    HARMLESS_WON_ONCE,
    HARMLESS_STAYS_WON,
    HARMLESS_EXITS,
    HARMLESS_REPEATS,
    HARMLESS_COUNT
} HarmlessId;

typedef struct {
    const char *title;
    RuleSet rules;       /* those that it differs from; a report has its line in place of theirs */
    bool may_be_the_win; /* on a winning board, it may be how a game stops there */
} Harmless;

extern const Harmless harmless_list[HARMLESS_COUNT];

#endif

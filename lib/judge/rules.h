/* The rules that another 2048 must keep, and the ways in which it may differ from ours without
 * being wrong. rules.c gives each of them its title in the report.
 *
 * The audit and the rules suite share both lists. The suite is the set of replay files in
 * replays/rules/. */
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
    const char *name; /* as a case of the suite names it, in `# rule=NAME` */
    RuleId id;        /* for a part of a rule, the id of the whole rule */
    const char *title;
    const char *field; /* the field of the reply that the rule is about, or NULL */
    bool suite_only;   /* the audit's commands never test this rule */

    /* Another rule whose breach can look like a breach of this one, or 0 if there is none. */
    RuleId side_effect_of;
} Rule;

/* The rules, indexed by RuleId. After them come parts of rules, such as "equal neighbours merge".
 * The judge does not check a part by itself, but a case can name one to get a more exact report. */
extern const Rule rules_list[];

/* Returns the rule or the part with that name, or NULL. */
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

/* One kind of harmless difference. */
typedef struct {
    const char *title;
    RuleSet rules; /* the rules that it departs from; its line in a report replaces theirs */
    bool may_mean_stop_at_win; /* on a winning board, it may be how the game stops there */
} Harmless;

extern const Harmless harmless_list[HARMLESS_COUNT];

#endif

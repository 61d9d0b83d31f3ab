/* What the judge has found, and the report of it.
 *
 * One fault shows in hundreds of replies, so only its simplest case is kept. And what looks like a
 * fault may turn out to be harmless, if it only happens after a win that ends the game. So findings
 * are filed under the board's largest tile, and are settled once all the replies are in. */
#ifndef JUDGE_FINDINGS_H
#define JUDGE_FINDINGS_H

#include "judge/explain.h"
#include "judge/rules.h"
#include "judge/winning.h"
#include "protocol/fields.h"

typedef struct {
    uint64_t cases;

    /* Of the simplest case. The three texts are for a person, and are escaped. */
    uint64_t rank;     /* lower is simpler */
    const Rule *tests; /* the rule that the case says it tests, or NULL */
    Buffer place, explanation;
    Buffer detail; /* follows the title of a harmless difference */
} Finding;

enum { FILED_TILES = NOT_A_TILE + 1 };

/* Zero it, and set the goal in `winning`. */
typedef struct {
    Finding breaches[RULE_COUNT][FILED_TILES];
    Finding differences[HARMLESS_COUNT][FILED_TILES];
    uint64_t checks[RULE_COUNT];
    Winning winning;

    uint64_t games;
    CoreTile largest; /* on any board; 0 if none could be read */
    bool any_points, any_end;
} Findings;

/* Counts a case. If it is the simplest so far, this empties the finding's texts for the caller to
 * write, and returns true. */
bool finding_count(Finding *finding, uint64_t rank);

/* Call once, after the last reply and before the functions below. */
void findings_settle(Findings *findings);

static inline uint64_t findings_breaches(const Findings *findings, RuleId rule) {
    return findings->breaches[rule][0].cases;
}

/* Writes the simplest case of each broken rule. */
void findings_write_cases(const Findings *findings, Buffer *out);

/* Writes a line for each rule that was breached, and for each harmless difference. With
 * `every_rule`, the rules that held get one too. Returns how many are broken. */
int findings_write_verdicts(const Findings *findings, bool every_rule, const Explainer *explainer);

/* Starts such a line. The caller goes on with the figures, and ends the line. */
typedef enum { VERDICT_HOLDS, VERDICT_BROKEN, VERDICT_UNTESTED, VERDICT_DIFFERS } Verdict;
void findings_start_verdict(const Explainer *explainer, Verdict verdict, const char *title);

void findings_free(Findings *findings);

#endif

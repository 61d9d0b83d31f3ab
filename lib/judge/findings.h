/* What the judge has found, and the report of it. A finding gathers all the cases of one breach, or
 * of one harmless difference.
 *
 * One fault shows in hundreds of replies, so a finding counts its cases and keeps only the simplest
 * as an example.
 *
 * What looks like a breach may turn out to be harmless. A program that ignores moves once it has a
 * 2048 may simply end its game at the win, but that is only known when all the replies are in. So
 * cases are first filed under the largest tile of their board. At the end they are settled: each is
 * moved to the finding where it belongs. */
#ifndef JUDGE_FINDINGS_H
#define JUDGE_FINDINGS_H

#include "judge/explain.h"
#include "judge/rules.h"
#include "judge/winning.h"
#include "protocol/fields.h"

typedef struct {
    uint64_t cases;

    /* The simplest case. The three texts are already escaped for a terminal. */
    uint64_t rank;     /* lower is simpler */
    const Rule *tests; /* the rule that the case says it tests, or NULL */
    Buffer place, explanation;
    Buffer detail; /* text to follow the title of a harmless difference */
} Finding;

enum { FILED_TILES = NOT_A_TILE + 1 };

/* To start, zero this and set the expected goal in `winning`. The second index of the two tables is
 * the largest tile. After findings_settle, every case is at index 0. */
typedef struct {
    Finding breaches[RULE_COUNT][FILED_TILES];
    Finding differences[HARMLESS_COUNT][FILED_TILES];
    uint64_t checks[RULE_COUNT]; /* how often each rule was checked */
    WinningEvidence winning;

    uint64_t games;
    CoreTile largest; /* the largest tile on any board, or 0 if no board could be read */
    bool any_points;  /* some reply had a score other than 0 */
    bool any_end;     /* some board had no move left */
} Findings;

/* Counts a case. If it is the simplest so far, empties the finding's texts for the caller to write,
 * and returns true. */
bool finding_count(Finding *finding, uint64_t rank);

/* Decides which breaches are harmless after all. Call it once, after the last reply and before the
 * functions below. */
void findings_settle(Findings *findings);

/* Returns how many cases broke the rule. */
static inline uint64_t findings_breaches(const Findings *findings, RuleId rule) {
    return findings->breaches[rule][0].cases;
}

/* Writes the simplest case of each broken rule. */
void findings_write_cases(const Findings *findings, Buffer *out);

/* Writes a line for each rule that has breaches, and for each harmless difference. With
 * `every_rule`, the rules that held or went untested get a line too. Returns how many rules are
 * broken. */
int findings_write_verdicts(const Findings *findings, bool every_rule, const Explainer *explainer);

typedef enum { VERDICT_HOLDS, VERDICT_BROKEN, VERDICT_UNTESTED, VERDICT_DIFFERS } Verdict;

/* Writes the start of one line of the report: the verdict and the title. The caller adds the
 * figures and the line ending. */
void findings_start_verdict(const Explainer *explainer, Verdict verdict, const char *title);

void findings_free(Findings *findings);

#endif

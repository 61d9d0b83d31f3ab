/* Turns a referee's findings into a verdict on each rule. One cause is blamed once: a rule whose
 * breaches may all follow from another rule's is called untested. */
#include "audit/referee.h"

#include "replay/explain.h"

#include <inttypes.h>
#include <stdio.h>

enum { ENOUGH_SPAWNS = 4000 };

/* ---- Rules that each reply keeps or breaks ---- */

/* Now and then a wrong slide looks like a right one with a wrong spawn, score or ending, and what
 * spawns wrongly in play does so in the opening. Returns what may explain the rule's breaches. */
static const char *likely_cause(const Referee *referee, Rule rule) {
    if (rule == RULE_REPLY || rule == RULE_SLIDE || rule == RULE_WON) return NULL;
    const RuleRecord *record = &referee->records[rule];
    const RuleRecord *cause = &referee->records[rule == RULE_OPENING ? RULE_SPAWN : RULE_SLIDE];
    uint64_t occasions = rule == RULE_OVER ? referee->games : record->checks;
    if (record->breaches >= cause->breaches || 2 * record->breaches > occasions) return NULL;
    return rule == RULE_OPENING ? "spawns" : "slides";
}

static bool is_blamed(const Referee *referee, Rule rule) {
    return referee->records[rule].breaches > 0 && !likely_cause(referee, rule);
}

/* What kept the rule from being tested, or NULL. */
static const char *obstacle(const Referee *referee, Rule rule) {
    bool of_state = rule == RULE_WON || rule == RULE_OVER;
    if (referee->boards == 0) return "no board could be read";
    if (rule == RULE_SCORE && !referee->any_score) return "the replies have no score";
    if (of_state && !referee->any_state) return "the replies have no state";
    if (rule == RULE_WON && referee->largest < referee->rules.goal)
        return "no game reached the goal";
    if (rule == RULE_OVER && !referee->any_end) return "no game came to its end";
    return referee->records[rule].checks == 0 ? "it never came up" : NULL;
}

static Verdict judge_rule(const Referee *referee, Rule rule, Buffer *out) {
    const RuleRecord *record = &referee->records[rule];
    const char *lack = obstacle(referee, rule);
    Verdict verdict = is_blamed(referee, rule) ? VERDICT_BROKEN
                      : record->breaches > 0   ? VERDICT_UNTESTED
                      : record->difference[0]  ? VERDICT_DIFFERS
                      : lack                   ? VERDICT_UNTESTED
                                               : VERDICT_HOLDS;
    explain_rule(out, referee->colour, verdict, referee_rule_names[rule]);
    if (verdict == VERDICT_BROKEN && rule == RULE_SCORE && !referee->any_points)
        buffer_printf(out, "it is always 0; if the game keeps none, leave the field out\n");
    else if (verdict == VERDICT_BROKEN)
        buffer_printf(out, "%" PRIu64 " of %" PRIu64 " cases\n", record->breaches, record->checks);
    else if (record->breaches > 0)
        buffer_printf(out,
                      "it failed in %" PRIu64 " of %" PRIu64 ", which the wrong %s may explain\n",
                      record->breaches, record->checks, likely_cause(referee, rule));
    else if (verdict != VERDICT_HOLDS)
        buffer_printf(out, "%s\n", verdict == VERDICT_DIFFERS ? record->difference : lack);
    else
        buffer_printf(out, "%" PRIu64 " %s\n", record->checks,
                      record->checks == 1 ? "case" : "cases");
    return verdict;
}

/* ---- Rules of chance ---- */

/* Wrong boards are left out of the counts, and each may have put a count off by one spawn. */
static bool is_skewed_by_wrong_boards(const Referee *referee, const Suspect *suspect) {
    const RuleRecord *records = referee->records;
    uint64_t left_out = suspect->in_opening
                            ? 2 * records[RULE_OPENING].breaches
                            : records[RULE_SLIDE].breaches + records[RULE_SPAWN].breaches;
    double excess = (double)suspect->frequency.seen - suspect->frequency.expected;
    return (excess < 0 ? -excess : excess) <= (double)left_out;
}

/* `excuse` is what else may have made the suspect's count, or NULL. Returns whether it is broken.
 */
static bool judge_chance(const Referee *referee, const char *rule, const Suspect *suspect,
                         const char *excuse, Buffer *out) {
    if (suspect->evidence == 0) {
        bool enough = suspect->spawns >= ENOUGH_SPAWNS;
        explain_rule(out, referee->colour, enough ? VERDICT_HOLDS : VERDICT_UNTESTED, rule);
        buffer_printf(out, "%" PRIu64 " spawns%s\n", suspect->spawns, enough ? "" : " are too few");
        return false;
    }
    if (is_skewed_by_wrong_boards(referee, suspect)) excuse = "the wrong boards";
    explain_rule(out, referee->colour, excuse ? VERDICT_UNTESTED : VERDICT_BROKEN, rule);
    Frequency found = suspect->frequency;
    if (excuse)
        buffer_printf(out, "the counts are off, which %s may explain\n", excuse);
    else
        buffer_printf(out,
                      "%s came %" PRIu64 " times in %" PRIu64 " (%.1f%%), for an expected %.0f\n",
                      suspect->subject, found.seen, found.trials,
                      100 * (double)found.seen / (double)found.trials, found.expected);
    return !excuse;
}

void verdicts_write_breaches(const Referee *referee, Buffer *out) {
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        if (is_blamed(referee, rule))
            buffer_add(out, buffer_text(&referee->records[rule].first_breach));
}

int verdicts_write(const Referee *referee, Buffer *out) {
    int broken = 0;
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        broken += judge_rule(referee, rule, out) == VERDICT_BROKEN;

    Suspect fours = spawns_judge_fours(referee->spawns),
            cells = spawns_judge_cells(referee->spawns);
    bool one_cause = (cells.blames_draw || (cells.in_opening && fours.in_opening)) &&
                     !is_skewed_by_wrong_boards(referee, &cells);
    char share[32];
    snprintf(share, sizeof share, "%d%% of spawns are 4s", referee->rules.four);
    broken += judge_chance(referee, share, &fours, one_cause ? "the next finding" : NULL, out);
    broken += judge_chance(referee, "Every empty cell is equally likely", &cells, NULL, out);
    return broken;
}

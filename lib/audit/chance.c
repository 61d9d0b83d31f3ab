#include "audit/chance.h"

#include <inttypes.h>
#include <stdio.h>

enum { ENOUGH_SPAWNS = 4000 };

/* Wrong boards are left out of the counts, and each may have put a count off by one spawn. */
static bool is_skewed_by_wrong_boards(const Findings *findings, const Suspect *suspect) {
    uint64_t left_out = suspect->in_opening ? 2 * findings_breaches(findings, RULE_OPENING)
                                            : findings_breaches(findings, RULE_SLIDE) +
                                                  findings_breaches(findings, RULE_SPAWN);
    double excess = (double)suspect->frequency.seen - suspect->frequency.expected;
    return (excess < 0 ? -excess : excess) <= (double)left_out;
}

/* `excuse` is what else may have made the suspect's count, or NULL. Returns whether the rule is
 * broken. */
static bool write_verdict(const char *title, const Suspect *suspect, const char *excuse,
                          const Explainer *explainer) {
    Buffer *out = explainer->out;
    if (suspect->evidence == 0) {
        bool enough = suspect->spawns >= ENOUGH_SPAWNS;
        findings_start_verdict(explainer, enough ? VERDICT_HOLDS : VERDICT_UNTESTED, title);
        buffer_printf(out, ": %" PRIu64 " spawns%s\n", suspect->spawns,
                      enough ? "" : " are too few");
        return false;
    }
    findings_start_verdict(explainer, excuse ? VERDICT_UNTESTED : VERDICT_BROKEN, title);
    Frequency found = suspect->frequency;
    if (excuse)
        buffer_printf(out, ": the counts are off, which %s may explain\n", excuse);
    else
        buffer_printf(out,
                      ": %s came %" PRIu64 " times in %" PRIu64 " (%.1f%%), for an expected %.0f\n",
                      suspect->subject, found.seen, found.trials,
                      100 * (double)found.seen / (double)found.trials, found.expected);
    return !excuse;
}

int chance_write_verdicts(const Spawns *spawns, int four, const Findings *findings,
                          const Explainer *explainer) {
    static const char wrong_boards[] = "the wrong boards";
    Suspect fours = spawns_judge_fours(spawns), cells = spawns_judge_cells(spawns);
    const char *cells_excuse = is_skewed_by_wrong_boards(findings, &cells) ? wrong_boards : NULL;
    bool one_cause = !cells_excuse && (cells.blames_draw || (cells.in_opening && fours.in_opening));
    const char *fours_excuse = is_skewed_by_wrong_boards(findings, &fours) ? wrong_boards
                               : one_cause                                 ? "the next finding"
                                                                           : NULL;
    char share[32];
    snprintf(share, sizeof share, "%d%% of spawns are 4s", four);
    int broken = write_verdict(share, &fours, fours_excuse, explainer);
    return broken +
           write_verdict("Every empty cell is equally likely", &cells, cells_excuse, explainer);
}

#include "judge/findings.h"

#include "judge/picture.h"

#include <inttypes.h>

bool finding_count(Finding *finding, uint64_t rank) {
    if (finding->cases++ > 0 && rank >= finding->rank) return false;
    finding->rank = rank;
    finding->place.size = finding->explanation.size = finding->detail.size = 0;
    return true;
}

static void drop(Finding *finding) {
    buffer_free(&finding->place);
    buffer_free(&finding->explanation);
    buffer_free(&finding->detail);
    *finding = (Finding){0};
}

/* Moves the cases of `from` to `into`, which keeps the simpler of the two examples. */
static void merge(Finding *into, Finding *from) {
    if (from == into || from->cases == 0) return;
    uint64_t cases = into->cases + from->cases;
    if (into->cases == 0 || from->rank < into->rank) {
        Finding simpler = *from;
        *from = *into;
        *into = simpler;
    }
    into->cases = cases;
    drop(from);
}

void findings_free(Findings *findings) {
    for (int tile = 0; tile < FILED_TILES; tile++) {
        for (RuleId rule = 0; rule < RULE_COUNT; rule++)
            drop(&findings->breaches[rule][tile]);
        for (HarmlessId kind = 0; kind < HARMLESS_COUNT; kind++)
            drop(&findings->differences[kind][tile]);
    }
}

/* ---- Settling ---- */

/* Merges all the cases of each finding under tile 0. By this time the program's goal is known, and
 * so is whether its game stops there. Some cases therefore move to another finding:
 *
 * - If the game stops at the win, most of what happened on a winning board is put down to that.
 * - If the goal is not the expected one, each wrong `won` is put down to the other goal.
 * - Saying `won` with no move left is a breach after all, if the board is short of the goal. */
void findings_settle(Findings *findings) {
    CoreTile goal = winning_goal(&findings->winning), expected = findings->winning.expected;
    bool stops = winning_stops_game(&findings->winning);
    Finding *other_goal = findings->differences[HARMLESS_OTHER_GOAL];
    Finding *stops_at_win = findings->differences[HARMLESS_STOPS_AT_WIN];

    for (int tile = 0; tile < FILED_TILES; tile++) {
        bool is_past_the_end = stops && tile >= goal;
        for (HarmlessId kind = 0; kind < HARMLESS_COUNT; kind++) {
            Finding *difference = &findings->differences[kind][tile];
            if (is_past_the_end && harmless_list[kind].may_mean_stop_at_win)
                merge(stops_at_win, difference);
            else if (kind == HARMLESS_STAYS_WON && tile < goal)
                merge(findings->breaches[RULE_OVER], difference);
            else
                merge(findings->differences[kind], difference);
        }
        for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
            Finding *into = findings->breaches[rule];
            if (rule == RULE_WON && goal != expected) into = other_goal;
            if (rule != RULE_WON && is_past_the_end) into = stops_at_win;
            merge(into, &findings->breaches[rule][tile]);
        }
    }
    /* A program with wrong slides that also stops before its goal may only seem to stop at the
     * win. */
    if (findings_breaches(findings, RULE_SLIDE) > 0 && winning_stops_early(&findings->winning))
        drop(stops_at_win);
    /* If stopping was the only sign of another goal, the report should still name that goal. */
    if (goal != expected && stops_at_win->cases > 0 && other_goal->cases == 0)
        other_goal->cases = 1;
    buffer_printf(&other_goal->detail, ", %" PRIu64, core_value(goal));
}

/* ---- Verdicts ---- */

/* Whether the breaches of a rule may only be a side effect of breaking another rule. A wrong slide
 * sometimes looks like a right slide with a wrong spawn, score or ending. Likewise, a program that
 * spawns wrongly in play does so in the opening too. So the breaches prove nothing if the other
 * rule has more of them, and this rule failed on at most half of its occasions. */
static bool may_be_side_effect(const Findings *findings, RuleId rule) {
    RuleId cause = rules_list[rule].side_effect_of;
    uint64_t breaches = findings_breaches(findings, rule);
    uint64_t occasions = rule == RULE_OVER ? findings->games : findings->checks[rule];
    return cause && breaches < findings_breaches(findings, cause) && 2 * breaches <= occasions;
}

static RuleSet broken_rules(const Findings *findings) {
    RuleSet broken = 0;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        if (findings_breaches(findings, rule) > 0 && !may_be_side_effect(findings, rule))
            broken |= 1U << rule;
    return broken;
}

/* Returns the reason why the rule went untested, or NULL if it was tested. */
static const char *why_untested(const Findings *findings, RuleId rule) {
    CoreTile goal = findings->winning.expected;
    if (findings->largest == 0) return "no board could be read";
    if (rule == RULE_WON && goal != NO_GOAL && findings->largest < goal)
        return "no game reached the goal";
    if (rule == RULE_OVER && !findings->any_end) return "no game came to its end";
    return findings->checks[rule] == 0 ? "it never came up" : NULL;
}

/* ---- The report ---- */

void findings_start_verdict(const Explainer *explainer, Verdict verdict, const char *title) {
    static const char *const names[] = {"ok", "broken", "untested", "differs"};
    static const char *const colours[] = {COLOUR_EXPECTED, COLOUR_ACTUAL, "", ""};
    bool colour = explainer->colour;
    buffer_printf(explainer->out, "%s%-8s%s  %s", colour ? colours[verdict] : "", names[verdict],
                  colour ? COLOUR_PLAIN : "", title);
}

static const char *cases_word(uint64_t count) { return count == 1 ? "case" : "cases"; }

static void end_with_place(const Finding *finding, Buffer *out) {
    buffer_add(out, text_of(finding->cases == 1 ? ", at " : ", as at "));
    buffer_add(out, buffer_text(&finding->place));
    buffer_add(out, text_of("\n"));
}

static void write_breach(const Findings *findings, RuleId rule, const Explainer *explainer) {
    const Finding *finding = findings->breaches[rule];
    uint64_t checks = findings->checks[rule];
    Buffer *out = explainer->out;
    if (may_be_side_effect(findings, rule)) {
        findings_start_verdict(explainer, VERDICT_UNTESTED, rules_list[rule].title);
        buffer_printf(
            out, ": it failed in %" PRIu64 " of %" PRIu64 ", which the wrong %ss may explain\n",
            finding->cases, checks, rules_list[rules_list[rule].side_effect_of].name);
        return;
    }
    const Rule *part = finding->tests && finding->tests->id == rule ? finding->tests : NULL;
    findings_start_verdict(explainer, VERDICT_BROKEN, (part ? part : &rules_list[rule])->title);
    if (rule == RULE_SCORE && !findings->any_points) {
        buffer_printf(out, ": it is always 0; if the game keeps none, leave the field out\n");
        return;
    }
    buffer_printf(out, ": %" PRIu64 " of %" PRIu64 " %s", finding->cases, checks,
                  cases_word(checks));
    end_with_place(finding, out);
}

static void write_unbroken(const Findings *findings, RuleId rule, const Explainer *explainer) {
    const char *lack = why_untested(findings, rule);
    uint64_t checks = findings->checks[rule];
    findings_start_verdict(explainer, lack ? VERDICT_UNTESTED : VERDICT_HOLDS,
                           rules_list[rule].title);
    if (lack)
        buffer_printf(explainer->out, ": %s\n", lack);
    else
        buffer_printf(explainer->out, ": %" PRIu64 " %s\n", checks, cases_word(checks));
}

static void write_difference(const Finding *finding, HarmlessId kind, const Explainer *explainer) {
    findings_start_verdict(explainer, VERDICT_DIFFERS, harmless_list[kind].title);
    buffer_add(explainer->out, buffer_text(&finding->detail));
    if (finding->place.size == 0) { /* no single reply shows this difference */
        buffer_add(explainer->out, text_of("\n"));
        return;
    }
    buffer_printf(explainer->out, ": %" PRIu64 " %s", finding->cases, cases_word(finding->cases));
    end_with_place(finding, explainer->out);
}

void findings_write_cases(const Findings *findings, Buffer *out) {
    RuleSet broken = broken_rules(findings);
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        if (broken >> rule & 1)
            buffer_add(out, buffer_text(&findings->breaches[rule]->explanation));
}

int findings_write_verdicts(const Findings *findings, bool every_rule, const Explainer *explainer) {
    /* A harmless difference from a rule that is broken is not shown, since it may be the same
     * fault. */
    RuleSet broken = broken_rules(findings), differing = 0;
    bool is_shown[HARMLESS_COUNT];
    for (HarmlessId kind = 0; kind < HARMLESS_COUNT; kind++) {
        RuleSet rules = harmless_list[kind].rules;
        is_shown[kind] = findings->differences[kind]->cases > 0 && !(rules & broken);
        if (is_shown[kind]) differing |= rules;
    }

    int count = 0;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        bool goes_without_saying = rule == RULE_ANSWER || rules_list[rule].suite_only;
        if (findings_breaches(findings, rule) > 0)
            write_breach(findings, rule, explainer);
        else if (every_rule && !goes_without_saying && !(differing >> rule & 1))
            write_unbroken(findings, rule, explainer);
        count += (int)(broken >> rule & 1);
    }
    for (HarmlessId kind = 0; kind < HARMLESS_COUNT; kind++)
        if (is_shown[kind]) write_difference(findings->differences[kind], kind, explainer);
    return count;
}

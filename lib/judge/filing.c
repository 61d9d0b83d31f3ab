#include "judge/filing.h"

#include "protocol/reply.h"

bool filing_has_file(const Judge *judge) { return judge->current_case->difference.expected.bytes; }

Text filing_closing_line(const Judge *judge) {
    return words_closing_line(judge->current_case->difference.reply);
}

bool filing_may_blame(const Judge *judge, RuleId rule) {
    if (!filing_has_file(judge)) return !rules_list[rule].suite_only;
    Text name = text_of(rules_list[rule].field);
    Text expected = words_find(judge->current_case->difference.expected, name);
    return expected.size > 0 &&
           !text_equals(expected, words_find(filing_closing_line(judge), name));
}

bool filing_passes(Judge *judge, RuleId rule, bool holds) {
    judge->findings.checks[rule]++;
    return holds || !filing_may_blame(judge, rule);
}

/* Counts the current case in a finding. Returns true if it is the simplest case so far, and the
 * caller should write its explanation.
 *
 * Cases are compared by a rank that packs five keys, the most important first. The simplest case
 *
 * 1. says that it tests one of `rules`,
 * 2. comes earliest in its game,
 * 3. has the fewest tiles,
 * 4. has the smallest largest tile,
 * 5. and was seen first. */
static bool file_case(Judge *judge, Finding *finding, RuleSet rules) {
    enum { LATE = 1 << 16 };
    const Case *asked = judge->current_case;
    const CoreBoard *board = &judge->now.board;
    uint64_t tests_other = !asked->tests || !(rules >> asked->tests->id & 1);
    uint64_t replies = judge->replies < LATE ? judge->replies : LATE;
    uint64_t tiles = (uint64_t)(core_cell_count(board) - core_empty_count(board));
    uint64_t largest = core_max_tile(board);
    uint64_t order = judge->findings.checks[RULE_ANSWER] % (1 << 30);
    uint64_t rank = tests_other << 61 | replies << 44 | tiles << 36 | largest << 30 | order;
    if (!finding_count(finding, rank)) return false;
    finding->tests = asked->tests;
    explain_add_place(&finding->place, asked->difference.place);
    return true;
}

/* Writes a comment that states the rule. In the audit, the fault may only be a missing option, so
 * the comment also names that option. */
static void write_comment(const Judge *judge, RuleId rule, Buffer *out) {
    const CoreRules *rules = &judge->options.rules;
    buffer_printf(out, "# %s.\n", rules_list[rule].title);
    if (rule == RULE_REPLY && !filing_has_file(judge))
        buffer_printf(out, "# ROWS is %d rows of %d tiles (see --size), written as in 2,0/0,4.\n",
                      rules->rows, rules->columns);
    if (rule == RULE_WON && !filing_has_file(judge))
        buffer_printf(out, "# If another tile wins in this game, or none does, see --goal.\n");
}

void filing_explain(const Judge *judge, RuleId rule, const char *name, Text value, Buffer *out) {
    const Case *asked = judge->current_case;
    Difference difference = asked->difference;
    Buffer expected = {0}, comment = {0};
    difference.actual = filing_closing_line(judge);
    difference.before = buffer_text(&judge->line);
    if (!words_are_error(difference.actual, &(Text){0})) difference.field = text_of(name);
    if (!filing_has_file(judge)) {
        buffer_printf(&expected, "ok %s=%.*s ...", name, (int)value.size, value.bytes);
        difference.expected = buffer_text(&expected);
    }
    if (difference.comment.size == 0 || (asked->tests && asked->tests->id != rule)) {
        write_comment(judge, rule, &comment);
        difference.comment = buffer_text(&comment);
    }
    explain_difference(&(Explainer){out, judge->options.colour}, &difference);
    buffer_add(out, text_of("\n"));
    buffer_free(&expected);
    buffer_free(&comment);
}

/* Records a breach of `rule` under `tile`. The field of the rule `about` should have held
 * `value`. */
static void add_breach_at(Judge *judge, RuleId rule, CoreTile tile, RuleId about, Text value) {
    Finding *finding = &judge->findings.breaches[rule][tile];
    judge->blamed |= 1U << about;
    if (file_case(judge, finding, 1U << rule))
        filing_explain(judge, rule, rules_list[about].field, value, &finding->explanation);
}

void filing_add_malformed(Judge *judge, RuleId about, const char *form) {
    if (!filing_may_blame(judge, about) || judge->blamed >> RULE_REPLY & 1) return;
    add_breach_at(judge, RULE_REPLY, core_max_tile(&judge->now.board), about, text_of(form));
    judge->blamed |= 1U << RULE_REPLY;
}

void filing_add_board_breach(Judge *judge, RuleId rule, const CoreBoard *expected) {
    /* A spawn comes after the slide, and the slide may have won the game. So a wrong spawn is filed
     * under the largest tile after the slide. */
    bool is_spawn = rule == RULE_SPAWN || rule == RULE_FORCED_SPAWN;
    Buffer rows = {0};
    reply_add_board(&rows, false, expected);
    add_breach_at(judge, rule, core_max_tile(is_spawn ? expected : &judge->now.board), rule,
                  buffer_text(&rows));
    buffer_free(&rows);
}

void filing_add_breach(Judge *judge, RuleId rule, const char *value) {
    add_breach_at(judge, rule, core_max_tile(&judge->now.board), rule, text_of(value));
}

Finding *filing_add_harmless(Judge *judge, HarmlessId kind) {
    Finding *finding = &judge->findings.differences[kind][core_max_tile(&judge->now.board)];
    return file_case(judge, finding, 0) ? finding : NULL;
}

Finding *filing_add_harmless_field(Judge *judge, HarmlessId kind, RuleId rule) {
    if (!filing_may_blame(judge, rule)) return NULL;
    judge->blamed |= 1U << rule;
    return filing_add_harmless(judge, kind);
}

void filing_add_no_reply(Judge *judge, const char *why) {
    Finding *finding = &judge->findings.breaches[RULE_ANSWER][core_max_tile(&judge->now.board)];
    if (file_case(judge, finding, 0))
        explain_no_reply(&(Explainer){&finding->explanation, judge->options.colour},
                         &judge->current_case->difference, why);
}

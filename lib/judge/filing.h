/* Records the judge's current case in its findings, as a breach of a rule or as a harmless
 * difference. The case is filed under the largest tile of the current board, for the reason that
 * findings.h gives. */
#ifndef JUDGE_FILING_H
#define JUDGE_FILING_H

#include "judge/judge.h"

/* Whether the case comes from a replay file. If not, it comes from the audit. */
bool filing_has_file(const Judge *judge);

/* Returns the last line of the program's reply, which starts with `ok` or `err`. */
Text filing_closing_line(const Judge *judge);

/* Whether this reply may be blamed for breaking the rule. With a replay file, the file must expect
 * another value in the rule's field. In the audit, the rule must be one that the audit tests. */
bool filing_may_blame(const Judge *judge, RuleId rule);

/* Counts one check of the rule. Returns false if the rule does not hold and the reply may be
 * blamed. The caller should then record a breach. */
bool filing_passes(Judge *judge, RuleId rule, bool holds);

/* Writes an explanation of the case to `out`, in the style of `verify`. The audit has no file, so
 * it shows `ok NAME=VALUE ...` as the expected line. The file's comment is shown, unless there is
 * none or the case tests another rule. The rule's title is then shown in its place. */
void filing_explain(const Judge *judge, RuleId rule, const char *name, Text value, Buffer *out);

/* Records a breach of a rule. `value` is what the rule's field should have held. */
void filing_add_breach(Judge *judge, RuleId rule, const char *value);

/* Records a breach of a rule about the board. */
void filing_add_board_breach(Judge *judge, RuleId rule, const CoreBoard *expected);

/* Records a malformed reply, which is a breach of RULE_REPLY. The field of the rule `about` should
 * have looked like `form`. Does nothing unless the reply may be blamed for that field. A reply
 * counts once, however many of its fields are malformed. */
void filing_add_malformed(Judge *judge, RuleId about, const char *form);

/* Records a harmless difference. If this is its simplest case so far, returns the finding, so that
 * the caller can add details. Otherwise returns NULL. */
Finding *filing_add_harmless(Judge *judge, HarmlessId kind);

/* Like filing_add_harmless, for a difference that accounts for the field of `rule`. Does nothing
 * and returns NULL unless the reply may be blamed for that field. */
Finding *filing_add_harmless_field(Judge *judge, HarmlessId kind, RuleId rule);

/* Records a command that got no reply, which is a breach of RULE_ANSWER. */
void filing_add_no_reply(Judge *judge, const char *why);

#endif

/* Files the case that the judge has in hand, as a breach of a rule or as a harmless difference. It
 * goes under the largest tile of the judge's present board. */
#ifndef JUDGE_FILING_H
#define JUDGE_FILING_H

#include "judge/judge.h"

/* Whether the case comes from a replay file, and not from the audit. */
bool filing_has_file(const Judge *judge);

/* Of the program's reply. */
Text filing_closing_line(const Judge *judge);

/* Whether the reply can be blamed for this rule: a file must expect something else in its field. */
bool filing_is_in_doubt(const Judge *judge, RuleId rule);

/* Counts a check of the rule. Returns false if the caller should file a breach. */
bool filing_passes(Judge *judge, RuleId rule, bool holds);

/* Explains the case as `verify` does. Without a file, it is as if one expected `ok NAME=VALUE ...`.
 * A case's own comment is shown, unless the case is about another rule. */
void filing_explain(const Judge *judge, RuleId rule, const char *name, Text value, Buffer *out);

/* Files a breach of a rule, whose field should have had this value. */
void filing_blame(Judge *judge, RuleId rule, const char *value);

/* The same, for a rule that speaks of the board. */
void filing_blame_board(Judge *judge, RuleId rule, const CoreBoard *expected);

/* Files a reply that does not write the field of the rule `about` in this form, if that field is in
 * doubt. A reply counts once, however many of its fields are wrongly written. */
void filing_blame_form(Judge *judge, RuleId about, const char *form);

/* Files a harmless difference. Returns its finding if this is the simplest case, or else NULL. */
Finding *filing_excuse(Judge *judge, HarmlessId kind);

/* The same, for one that accounts for the field of this rule. */
Finding *filing_excuse_field(Judge *judge, HarmlessId kind, RuleId rule);

/* Files a command that got no reply. */
void filing_blame_silence(Judge *judge, const char *why);

#endif

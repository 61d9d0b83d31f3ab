/* Decides whether a reply matches what a replay file expects. docs/golden-files.md has the rules,
 * and file.h explains gaps and partial lines. A line that is not partial is called whole.
 *
 * Advice is the reply of a command such as `hint` or `review`, which a later release may answer
 * better. A recording has to outlive that. So when these functions are given `advice`, a whole line
 * may differ in the values that the command's schema marks as varying, as long as the values are
 * plausible. When `advice` is NULL, whole lines must have the same words. */
#ifndef REPLAY_COMPARE_H
#define REPLAY_COMPARE_H

#include "commands/commands.h"
#include "judge/explain.h"

/* Whether one actual line matches one expected line. */
bool compare_line(const Advice *advice, Text expected, Text actual);

/* Whether `difference->reply` matches `difference->expected_reply`. If not, fills in the lines that
 * differ. `command` is NULL for a command that our engine does not have. The data lines of a reply
 * that is meant for people, such as that of `help`, are never compared. */
bool compare_reply(const Command *command, const Advice *advice, Difference *difference);

#endif

/* Decides whether a reply is what a replay file expects. docs/golden-files.md has the rules.
 *
 * With `advice`, a whole line may have other values where its command's row says that they vary, as
 * long as they could be true. With NULL, whole lines are compared exactly. */
#ifndef REPLAY_COMPARE_H
#define REPLAY_COMPARE_H

#include "commands/commands.h"
#include "judge/explain.h"

bool compare_line(const Advice *advice, Text expected, Text actual);

/* Compares the difference's two replies to this command, which may be NULL. If they differ, it
 * fills in the lines that do. The data lines of prose are never compared. */
bool compare_reply(const Command *command, const Advice *advice, Difference *difference);

#endif

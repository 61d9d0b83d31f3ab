/* Decides whether a reply is what a replay file expects. docs/golden-files.md has the rules.
 * `advice` gives whole lines their leeway; with NULL they are compared exactly. */
#ifndef REPLAY_COMPARE_H
#define REPLAY_COMPARE_H

#include "replay/advice.h"
#include "replay/explain.h"

bool compare_line(const Advice *advice, Text expected, Text actual);

/* Compares the difference's exchange and reply, whose lines each end in LF, and fills in the rest.
 * The data lines of prose are never compared. */
bool compare_reply(const Advice *advice, Difference *difference);

#endif

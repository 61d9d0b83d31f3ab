/* What to expect of our engine on any later run, given what it answered on this one.
 * The recorder and the updater both write replay files with this. */
#ifndef REPLAY_EXPECT_H
#define REPLAY_EXPECT_H

#include "commands/interpreter.h"

/* Whether the latest error was the machine's doing, and not the command's. */
bool expect_was_mishap(const Interpreter *engine);

/* If the latest command said `random`, makes `pinned` that command with the seed that it got. */
bool expect_pin_seed(const Interpreter *engine, Text command, Buffer *pinned);

/* Adds the line to expect for an actual one, with no ending. An error is cut to its code, and a
 * date or a version is left out. If it replaces a partial line, it keeps to that line's fields. */
void expect_line(Text actual, Text replaced, Buffer *out);

#endif

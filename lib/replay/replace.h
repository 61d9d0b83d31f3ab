/* Gives a file new contents in one step: whatever happens, it holds the old ones or the new. */
#ifndef REPLAY_REPLACE_H
#define REPLAY_REPLACE_H

#include "base/text.h"

/* Keeps the file's mode, its owner where that is allowed, and a symbolic link to it.
 * Returns NULL, or why it failed. */
const char *replace_file(const char *path, Text bytes);

#endif

/* Stopping a child stops its process group, but a process can leave its group, as `timeout` and
 * `setsid` do. Linux can hand such orphans to us, to be stopped at the end. Elsewhere these do
 * nothing. They are for the main thread, which must start no children itself. */
#ifndef ARENA_ORPHANS_H
#define ARENA_ORPHANS_H

#include <stdbool.h>

/* False if they cannot be adopted, and then the other two must not be called. */
bool orphans_adopt(void);

/* Clears away those that have exited. */
void orphans_reap(void);

void orphans_kill(void);

#endif

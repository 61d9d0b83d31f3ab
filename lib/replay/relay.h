/* Passes a child's standard error on to ours, escaped, so that it cannot act on a terminal. */
#ifndef REPLAY_RELAY_H
#define REPLAY_RELAY_H

#include "base/child.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    int from;
    pthread_t thread;
    atomic_bool ending;
} Relay;

/* child_start, with a relay. For that moment it borrows our own standard error, so no other thread
 * may be writing there. */
bool relay_start_child(Relay *relay, Child *child, const char *command, size_t line_limit);

/* Once the child has been stopped: passes on what is left. */
void relay_stop(Relay *relay);

#endif

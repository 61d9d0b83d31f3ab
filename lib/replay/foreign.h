/* Someone else's engine, on pipes: gets its reply to a command, or finds out why there is none. */
#ifndef REPLAY_FOREIGN_H
#define REPLAY_FOREIGN_H

#include "base/io.h"
#include "replay/relay.h"

typedef struct {
    Child child;
    Relay relay;
    Nanoseconds timeout;
    size_t lines; /* of the reply in hand */
    bool has_replied;
    char why[160];
} Foreign;

/* False, with errno, if not even a shell starts. */
bool foreign_start(Foreign *foreign, const char *command, Nanoseconds timeout);

/* Adds the reply's lines to the empty `reply`. Anything but EXIT_FINE sets `why` and ends the
 * conversation: EXIT_FAILED is the engine's fault, and EXIT_TROUBLE means that it was not tested.
 */
ExitStatus foreign_ask(Foreign *foreign, Text command, Buffer *reply);

/* Leaves nothing of it running. */
void foreign_stop(Foreign *foreign);

#endif

/* How a long computation learns that its client has sent `stop`. */
#ifndef BASE_STOP_H
#define BASE_STOP_H

#include "base/fault.h"

typedef struct {
    bool (*is_requested)(void *context);
    void *context;
} Stop;

/* Any thread may ask, and should every few milliseconds. It costs about as much as reading a clock.
 * Once true, it stays so until the command has replied. NULL never stops. */
static inline bool stop_requested(const Stop *stop) {
    return stop && stop->is_requested(stop->context);
}

/* False, like FAIL. */
#define STOPPED(fault) FAIL(fault, FAULT_STOPPED, "stopped before it was finished")

#endif

/* A Stop is a callback through which a long computation learns that the client has sent `stop`. The
 * computation polls it, and gives up when it returns true. */
#ifndef BASE_STOP_H
#define BASE_STOP_H

#include "base/fault.h"

typedef struct {
    bool (*is_requested)(void *context);
    void *context;
} Stop;

/* Returns whether the running command should stop. A NULL `stop` never asks for that.
 *
 * Any thread may call this, and should do so every few milliseconds. A call costs about as much as
 * reading a clock. Once the result is true, it stays true until the command has replied. */
static inline bool stop_requested(const Stop *stop) {
    return stop && stop->is_requested(stop->context);
}

/* Fills in the fault of a stopped command and evaluates to false, as FAIL does. */
#define STOPPED(fault) FAIL(fault, FAULT_STOPPED, "stopped before it was finished")

#endif

/* A Fault says why something failed. It holds one of the protocol's error codes and a message for
 * the user. By convention, a function that can fail takes a `Fault *`, fills it in on failure, and
 * returns false. */
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

#include "base/unicode.h"

typedef enum {
    FAULT_UNKNOWN_COMMAND,
    FAULT_BAD_ARGUMENT,
    FAULT_NO_GAME,
    FAULT_LIMIT,
    FAULT_REFUSED,
    FAULT_IO,
    FAULT_STOPPED,
} FaultCode;

typedef struct {
    FaultCode code;
    /* True if the cause lay in the circumstances, such as a lack of memory, and not in the command.
     * The same command might succeed on another run. */
    bool transient;
    char message[512];
} Fault;

/* Fills in the fault. It is marked transient if the code is FAULT_IO or FAULT_STOPPED. */
PRINTF_LIKE(3) void fault_set(Fault *fault, FaultCode code, const char *format, ...);

/* Fills in a transient FAULT_LIMIT. */
void fault_set_out_of_memory(Fault *fault);

/* Each of these macros fills in a fault and evaluates to false, so that a function can fail with
 * `return FAIL(...)`. */
#define FAIL(fault, code, ...) (fault_set(fault, code, __VA_ARGS__), false)
#define REJECT(fault, ...) FAIL(fault, FAULT_BAD_ARGUMENT, __VA_ARGS__)
#define OUT_OF_MEMORY(fault) (fault_set_out_of_memory(fault), false)

/* Returns the code as a reply spells it, such as "bad-argument". */
const char *fault_code_name(FaultCode code);

#endif

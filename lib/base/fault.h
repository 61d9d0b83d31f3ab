/* Why something could not be done: one of the protocol's error codes, and the cause in words. */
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
    bool transient; /* the cause lay in the moment, such as a lack of memory, not in the command */
    char message[512];
} Fault;

/* Of the faults that this sets, only those of FAULT_IO and FAULT_STOPPED are transient. */
PRINTF_LIKE(3) void fault_set(Fault *fault, FaultCode code, const char *format, ...);

void fault_set_out_of_memory(Fault *fault);

/* These are false, so that `return FAIL(...)` both records a failure and reports it. */
#define FAIL(fault, code, ...) (fault_set(fault, code, __VA_ARGS__), false)
#define REJECT(fault, ...) FAIL(fault, FAULT_BAD_ARGUMENT, __VA_ARGS__)
#define OUT_OF_MEMORY(fault) (fault_set_out_of_memory(fault), false)

/* The code as it is written in a reply. */
const char *fault_code_name(FaultCode code);

#endif

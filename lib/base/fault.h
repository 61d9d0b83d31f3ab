/* Why something could not be done: one of the protocol's error codes, and the cause in words. */
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

#include "base/quote.h"

typedef enum {
    FAULT_UNKNOWN_COMMAND,
    FAULT_BAD_ARGUMENT,
    FAULT_NO_GAME,
    FAULT_LIMIT,
    FAULT_REFUSED,
    FAULT_IO,
} FaultCode;

typedef struct {
    FaultCode code;
    char message[512];
} Fault;

PRINTF_LIKE(3) void fault_set(Fault *fault, FaultCode code, const char *format, ...);

/* These are false, so that `return FAIL(...)` both records a failure and reports it. */
#define FAIL(fault, code, ...) (fault_set(fault, code, __VA_ARGS__), false)
#define REJECT(fault, ...) FAIL(fault, FAULT_BAD_ARGUMENT, __VA_ARGS__)
#define OUT_OF_MEMORY(fault) FAIL(fault, FAULT_LIMIT, "out of memory")

/* The code as it is written in a reply. */
const char *fault_code_name(FaultCode code);

#endif

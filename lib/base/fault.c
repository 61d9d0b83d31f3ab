#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>

void fault_set(Fault *fault, FaultCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    fault->code = code;
    fault->transient = code == FAULT_IO || code == FAULT_STOPPED;
}

void fault_set_out_of_memory(Fault *fault) {
    *fault = (Fault){FAULT_LIMIT, .transient = true, .message = "out of memory"};
}

const char *fault_code_name(FaultCode code) {
    static const char *const names[] = {
        [FAULT_UNKNOWN_COMMAND] = "unknown-command",
        [FAULT_BAD_ARGUMENT] = "bad-argument",
        [FAULT_NO_GAME] = "no-game",
        [FAULT_LIMIT] = "limit",
        [FAULT_REFUSED] = "refused",
        [FAULT_IO] = "io",
        [FAULT_STOPPED] = "stopped",
    };
    return names[code];
}

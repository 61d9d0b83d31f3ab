/* rules.wasm is the engine without advice or a leaderboard. The linker's --wrap sends those
 * commands here, and then drops all that only they call, such as the search and its weights. */
#include "commands/commands.h"
#include "simd/kernel.h"

#define NO_WEIGHTS "this engine was loaded without weights, and gives no advice"
#define NO_FILES "WebAssembly has no files, so the leaderboard needs the native engine"

#define WITHOUT(name, reason)                                                                      \
    Handler __wrap_command_##name;                                                                 \
    bool __wrap_command_##name(Interpreter *engine, Text arguments) {                              \
        (void)arguments;                                                                           \
        return FAIL(&engine->fault, FAULT_IO, reason);                                             \
    }

/* lib/system/web.mk reads this list. */
WITHOUT(hint, NO_WEIGHTS)
WITHOUT(review, NO_WEIGHTS)
WITHOUT(solve, NO_WEIGHTS)
WITHOUT(odds, NO_WEIGHTS)
WITHOUT(evaluate, NO_WEIGHTS)
WITHOUT(submit, NO_FILES)
WITHOUT(top, NO_FILES)

/* Only `bench` would ever choose this kernel over simd128, and it is a quarter of the file. */
const Kernel kernel_portable = {.name = "portable"};

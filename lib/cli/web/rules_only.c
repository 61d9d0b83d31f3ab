/* Stubs that turn the engine into rules.wasm, a small build for playing only. It has no
 * leaderboard, and no advice commands (those that judge positions, such as `hint`).
 *
 * The linker's --wrap option replaces the handlers of those commands with the stubs below. The
 * linker then drops everything that only the real handlers used, such as the search and its
 * weights. */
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

/* lib/system/web.mk makes the --wrap options from this list, so keep each entry on its own line. */
WITHOUT(hint, NO_WEIGHTS)
WITHOUT(review, NO_WEIGHTS)
WITHOUT(solve, NO_WEIGHTS)
WITHOUT(odds, NO_WEIGHTS)
WITHOUT(evaluate, NO_WEIGHTS)
WITHOUT(submit, NO_FILES)
WITHOUT(top, NO_FILES)

/* An empty stand-in for the portable kernel, which would be a quarter of the file. Only `bench`
 * would ever choose it over simd128, and rules.wasm does not export `bench`. */
const Kernel kernel_portable = {.name = "portable"};

/* rules.wasm is the engine without advice. The linker's --wrap sends the commands that give advice
 * here, and then drops the search and its weights, which nothing else calls. */
#include "commands/commands.h"
#include "simd/kernel.h"

static bool refuse(Interpreter *engine) {
    return FAIL(&engine->fault, FAULT_IO,
                "this engine was loaded without weights, and gives no advice");
}

#define WITHOUT(name)                                                                              \
    Handler __wrap_command_##name;                                                                 \
    bool __wrap_command_##name(Interpreter *engine, Text arguments) {                              \
        return (void)arguments, refuse(engine);                                                    \
    }

/* lib/system/web.mk reads this list. */
WITHOUT(hint)
WITHOUT(review)
WITHOUT(solve)
WITHOUT(odds)
WITHOUT(evaluate)

/* Only `bench` would ever choose this kernel over simd128, and it is a quarter of the file. */
const Kernel kernel_portable = {.name = "portable"};

/* 2048-engine: picks a mode from the arguments, and nothing else. lib/README.md maps the code. */
#include "tools/tools.h"

#include <stdio.h>

static ExitStatus complain_of_kernel(const char *name) {
    char usable[128] = "";
    for (int i = 0; kernel_at(i); i++) {
        size_t size = strlen(usable);
        if (kernel_runs_here(kernel_at(i)))
            snprintf(usable + size, sizeof usable - size, " %s", kernel_at(i)->name);
    }
    return io_complain("ENGINE_KERNEL is '%s', but the kernels that run here are:%s", name, usable);
}

int main(int argc, char **argv) {
    (void)argc;
    char **arguments = system_start(argv);

    Settings settings = {0};
    const char *kernel = system_variable("ENGINE_KERNEL");
    if (kernel) {
        settings.kernel = kernel_named(kernel);
        if (!settings.kernel || !kernel_runs_here(settings.kernel))
            return (int)complain_of_kernel(kernel);
    }

    for (const Tool *tool = tools; *arguments && tool->name; tool++)
        if (strcmp(*arguments, tool->name) == 0) return (int)tool->run(arguments + 1, settings);
    output_watch();
    return (int)session_main(arguments, settings);
}

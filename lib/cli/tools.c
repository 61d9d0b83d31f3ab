#include "cli/tools.h"

#include "base/memory.h"
#include "commands/commands.h"

#include <stdio.h>

static const Tool tools[] = {
    {"verify", verify_main}, {"audit", audit_main},   {"bench", bench_main},
    {"match", match_main},   {"report", report_main},
};

const Tool *tools_find(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(tools); i++)
        if (strcmp(name, tools[i].name) == 0) return &tools[i];
    return NULL;
}

ExitStatus tools_run(const Tool *tool, char **arguments, Settings settings) {
    buffer_on_failure = memory_exit;
    return tool->run(arguments, settings);
}

ExitStatus tools_complain_of_file(const char *path) {
    int cause = errno;
    Suggestion suggestion = {.typed = text_of(path)};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        suggest_consider(&suggestion, tools[i].name);
    if (cause == ENOENT && commands_find(text_take_word(&(Text){path, strlen(path)})))
        return io_complain("'%s' is no file; commands go to standard input, or each in quotes "
                           "after -c, as in: " ENGINE_NAME " -c 'new 42'",
                           path);
    if (cause == ENOENT && suggestion.phrase[0] && suggestion.distance == 0)
        return io_complain("'%s' is no file; a tool's name comes first, in lower case", path);
    if (cause == ENOENT && suggestion.phrase[0])
        return io_complain("'%s' is no file and no tool%s", path, suggestion.phrase);
    return io_complain("cannot read '%s': %s", path, strerror(cause));
}

bool tools_choose_kernel(Settings *settings) {
    const char *name = system_variable("ENGINE_KERNEL");
    if (!name) return true;
    settings->kernel = kernel_named(name);
    if (settings->kernel && kernel_runs_here(settings->kernel)) return true;
    char usable[128] = "";
    for (int i = 0; kernel_at(i); i++) {
        size_t size = strlen(usable);
        if (kernel_runs_here(kernel_at(i)))
            snprintf(usable + size, sizeof usable - size, " %s", kernel_at(i)->name);
    }
    io_complain("ENGINE_KERNEL is '%s', but the kernels that run here are:%s", name, usable);
    return false;
}

/* The tools that a first argument can name. Each takes the NULL-ended arguments after its name. */
#ifndef CLI_TOOLS_H
#define CLI_TOOLS_H

#include "commands/interpreter.h"

typedef ExitStatus ToolMain(char **arguments, Settings settings);

typedef struct {
    const char *name;
    ToolMain *run;
} Tool;

ToolMain verify_main, audit_main, match_main, report_main, bench_main;

/* The tool that a first argument names, or NULL. It takes NULL too. */
const Tool *tools_find(const char *name);

/* Runs the tool, which ends the program if memory runs out. */
ExitStatus tools_run(const Tool *tool, char **arguments, Settings settings);

/* Says why a file of commands cannot be read, which errno has. It may be a mistyped tool. */
ExitStatus tools_complain_of_file(const char *path);

/* Obeys ENGINE_KERNEL, or complains. */
bool tools_choose_kernel(Settings *settings);

#endif

/* The tools are the program's subcommands, such as `2048-engine verify`. This module finds and runs
 * them, and has two more helpers for the main command line. */
#ifndef CLI_TOOLS_H
#define CLI_TOOLS_H

#include "commands/interpreter.h"

/* A tool's entry point. `arguments` are those after the tool's name, and end with NULL. */
typedef ExitStatus ToolMain(char **arguments, Settings settings);

typedef struct {
    const char *name;
    ToolMain *run;
} Tool;

ToolMain verify_main, audit_main, match_main, report_main, bench_main;

/* Returns the tool with this name. Returns NULL if there is none, or if `name` is NULL. */
const Tool *tools_find(const char *name);

/* Runs the tool. If memory runs out in a tool, the program exits (see base/memory.h). */
ExitStatus tools_run(const Tool *tool, char **arguments, Settings settings);

/* Prints why a file of commands cannot be read, from the cause in errno, and returns EXIT_TROUBLE.
 * If the path looks like a command or a mistyped tool, the message says so. */
ExitStatus tools_complain_of_file(const char *path);

/* Applies the environment variable ENGINE_KERNEL, which forces one of the SIMD kernels. Prints an
 * error and returns false if that kernel is unknown or cannot run on this processor. */
bool tools_choose_kernel(Settings *settings);

#endif

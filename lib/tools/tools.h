/* The program's command lines. Each takes the NULL-ended arguments after its name. */
#ifndef TOOLS_TOOLS_H
#define TOOLS_TOOLS_H

#include "commands/interpreter.h"

typedef ExitStatus ToolMain(char **arguments, Settings settings);

typedef struct {
    const char *name;
    ToolMain *run;
} Tool;

/* Ended by a zeroed one. */
extern const Tool tools[];

ToolMain verify_main, audit_main, match_main, report_main, bench_main;

/* The engine itself, which runs when no tool is named. */
ToolMain session_main;

#endif

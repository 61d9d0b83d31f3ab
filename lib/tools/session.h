/* The engine's main loop: commands from files or standard input, replies to standard output. */
#ifndef TOOLS_SESSION_H
#define TOOLS_SESSION_H

#include "commands/interpreter.h"

/* Reads the flags and files in the NULL-ended `arguments`. */
ExitStatus session_main(char **arguments, Settings settings);

#endif

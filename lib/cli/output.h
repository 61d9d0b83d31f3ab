/* The last step of a reply: standard output, and before that the state file of `--state`. A
 * function that fails has said why on standard error, and nothing is printed after that. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "commands/interpreter.h"
#include "game/state.h"

/* Set `engine`, and perhaps the state's path, and zero the rest. */
typedef struct {
    Interpreter *engine;
    StateFile state;
    Buffer held; /* replies to changes that may not be on the disk yet */
    bool due;    /* call output_send once the command has ended */
    bool failed;
} Output;

/* Waits for our turn on the state file, and gives its game to the engine. */
StateEvent output_take_turn(Output *output);

/* For Sinks, whose context is the Output. With --fields, an `err` reply goes to standard error, in
 * its turn. */
void output_take(void *context, Text replies);
void output_take_error(void *context, Text reply);

/* Saves the game, and prints what was held. The turn ends first if the caller is about to wait, or
 * if printing may, so that nobody waits for a run that is waiting. */
bool output_send(Output *output, bool about_to_wait);

void output_free(Output *output);

#endif

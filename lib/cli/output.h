/* The one stage between the interpreter's replies and standard output.
 *
 * Usually replies pass straight through. With `--record`, `--fields` or `--state` they are held
 * here. Each is recorded, and then cut down to its fields. None is printed before the recording
 * and the state file are written, so a kill loses nothing that was answered.
 *
 * A function that returns false has said why on standard error, and nothing is printed after it. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/picker.h"
#include "game/state.h"
#include "replay/record.h"

/* Zero it, and set any of `record`, `picker.names` and `state.path`. */
typedef struct {
    const char *record;
    Picker picker;
    StateFile state;

    bool reads_replies; /* so output_add must follow each line */
    bool due;           /* call output_send once the command has ended */
    bool failed;

    Interpreter *engine;
    Recorder recorder;
    Buffer held;
    size_t latest; /* where the latest reply starts in `held` */
    Buffer picked; /* the fields of that reply, on their way to its place */
    Buffer errors; /* an array of the spans of `held` that go to standard error */
} Output;

/* The interpreter's sink, whose context is the Output. */
void output_take(void *context, Text replies);

/* Call output_end afterwards, even if this fails. */
bool output_start(Output *output, Interpreter *engine);

/* Waits for our turn on the state file. If another run has changed the game since our last turn,
 * this gives it to the engine, and to the recording, which has to pass alone. */
bool output_take_turn(Output *output);

/* Takes the reply to a line, whose bytes are NULL if it was skipped. */
bool output_add(Output *output, Text line, Answer answer);

/* Writes the recording, saves the game, and prints what was held. The turn ends first if the caller
 * is about to wait, or if printing may, so that nobody waits for a run that is waiting. */
bool output_send(Output *output, bool about_to_wait);

/* Frees it. The status is EXIT_FAILED if no command's reply could have had the fields. */
ExitStatus output_end(Output *output);

#endif

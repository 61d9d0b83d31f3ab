/* The stage between the interpreter's replies and standard output.
 *
 * Usually replies pass straight through. With `--record`, `--fields` or `--state` they are held
 * here, and go through these steps in order:
 *
 * 1. `--record` adds each command and its whole reply to the recording.
 * 2. `--fields` cuts each reply down to the chosen values.
 * 3. The recording is written, and `--state` saves the game.
 * 4. The held replies are printed.
 *
 * Printing comes last, so that if the engine is killed, the files still have everything that the
 * client has seen answered.
 *
 * A function that returns false has already printed an error, and no reply is printed after
 * that. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/picker.h"
#include "game/state.h"
#include "replay/record.h"

/* To start, zero an Output and set any of `record`, `picker.names` and `state.path`. */
typedef struct {
    const char *record; /* the path given to `--record`, or NULL */
    Picker picker;
    StateFile state;

    bool reads_replies; /* if set, the caller must call output_add after each line */
    bool due;           /* if set, the caller must call output_send when the command has ended */
    bool failed;

    Interpreter *engine;
    Recorder recorder;
    Buffer held;   /* replies that are not yet printed */
    size_t latest; /* where the latest reply starts in `held` */
    Buffer picked; /* scratch space for the values picked from that reply */
    Buffer errors; /* an array of ErrorSpan: the parts of `held` for standard error */
} Output;

/* The callback that receives the interpreter's replies. Its context must be an Output. */
void output_take(void *context, Text replies);

/* Checks the options, loads the state file and opens the recording. Call output_end afterwards,
 * even if this fails. */
bool output_start(Output *output, Interpreter *engine);

/* Locks the state file, which may mean waiting for another run of the engine.
 *
 * If another run has changed the game since we last held the lock, this loads the new game into the
 * engine. It also adds the game to the recording, which must replay without the state file. */
bool output_lock_state(Output *output);

/* Records the reply to `line`, and picks its fields. `line.bytes` is NULL for a line that was
 * skipped because it was too long or did not fit in memory. */
bool output_add(Output *output, Text line, Answer answer);

/* Writes the recording, saves the game, and prints the held replies.
 *
 * It unlocks the state file before printing if the caller is `about_to_wait` for input, or if
 * printing could block. Otherwise other runs would be stuck behind a run that is itself waiting. */
bool output_send(Output *output, bool about_to_wait);

/* Closes the recording, frees everything, and returns an exit status. The status is EXIT_TROUBLE if
 * any step has failed. It is EXIT_FAILED if `--fields` was given, but none of the commands that ran
 * can reply with those fields. */
ExitStatus output_end(Output *output);

#endif

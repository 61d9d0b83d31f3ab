/* `--record` and `--fields`, which are two more views of each reply. They stand between the
 * interpreter and its sink, and hold a reply back until the recording has it, so a kill loses
 * nothing that was answered. A function that returns false has said why on standard error. */
#ifndef CLI_VIEWS_H
#define CLI_VIEWS_H

#include "replay/record.h"

/* Set the first three, and zero the rest. */
typedef struct {
    const char *record, *fields; /* each may be NULL */
    Sink errors;                 /* for the `err` replies of --fields */
    bool on;                     /* either is set, so views_add must follow each line */
    bool matched, failed;
    Interpreter *engine;
    Outline outline;
    Recorder recorder;
    Buffer held; /* on its way to the sink */
} Views;

/* Call views_end only if this succeeds. */
bool views_start(Views *views, Interpreter *engine);

/* Takes the reply to a line, whose bytes are NULL if it was skipped. */
bool views_add(Views *views, Text line, Answer answer);

/* Tells the recording of a game that came from the state file; see record_resume. */
bool views_resume(Views *views);

/* Sends all replies so far to the sink. It works with no view too. */
bool views_flush(Views *views);

/* EXIT_FAILED if no line had the fields. */
ExitStatus views_end(Views *views);

#endif

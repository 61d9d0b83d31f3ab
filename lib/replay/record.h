/* Writes a live conversation to a replay file. It stands between the interpreter and the output,
 * and holds each reply back until the file has it. Its failures are complained of. */
#ifndef REPLAY_RECORD_H
#define REPLAY_RECORD_H

#include "commands/interpreter.h"

typedef struct {
    const char *path;
    int fd;
    off_t size; /* of the file, which ends with a whole reply */
    Drain output;
    Buffer replies, text; /* not yet passed on, and not yet written */
    size_t recorded;      /* how much of `replies` is in `text` */
    Buffer pinned;
    bool has_command, failed;
} Recorder;

/* Creates the file, which must be new. Close it only if this succeeds. */
bool record_open(Recorder *recorder, const char *path, bool json, Drain output);

/* The drain to give the interpreter. */
Drain record_drain(Recorder *recorder);

/* After each line that the interpreter was given. One that it skipped has NULL bytes. */
bool record_line(Recorder *recorder, Interpreter *engine, Text line, Answer answer);

/* Writes to the file, and then passes the replies on. */
bool record_flush(Recorder *recorder);

bool record_close(Recorder *recorder);

#endif

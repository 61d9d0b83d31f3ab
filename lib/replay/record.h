/* Writes a live conversation to a replay file. The recorder stands between the interpreter and the
 * output, and holds each reply back until the file has it, so a kill loses nothing that was
 * answered. A function that returns false has said why on standard error. */
#ifndef REPLAY_RECORD_H
#define REPLAY_RECORD_H

#include "base/io.h"
#include "commands/interpreter.h"

typedef struct {
    const char *path;
    File file;
    uint64_t size; /* of the file, which ends with a whole reply */
    Drain output;
    Buffer reply;   /* to the latest line */
    Buffer replies; /* recorded, but not yet passed on */
    Buffer text;    /* not yet written to the file */
    Buffer pinned;  /* the latest command, with a number in place of `random` */
    bool has_command, failed;
} Recorder;

/* Creates the file, which must be new. Close it only if this succeeds. */
bool record_open(Recorder *recorder, const char *path, bool json, Drain output);

/* The drain to give the interpreter. */
Drain record_drain(Recorder *recorder);

/* Call after each line that the interpreter was given; with NULL bytes if it skipped the line. */
bool record_line(Recorder *recorder, Interpreter *engine, Text line, Answer answer);

/* Writes down commands that bring a saved game back, with their replies, so that the file passes
 * alone. They are lines that each end in LF. Nothing reaches the output. */
bool record_resume(Recorder *recorder, Text lines, bool json);

/* Writes to the file, and then passes the replies on. */
bool record_flush(Recorder *recorder);

bool record_close(Recorder *recorder);

#endif

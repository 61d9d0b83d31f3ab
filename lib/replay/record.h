/* Writes commands and replies as a replay file should hold them, so that it passes on any later
 * run. Both --record and --update write through here. */
#ifndef REPLAY_RECORD_H
#define REPLAY_RECORD_H

#include "base/io.h"
#include "commands/interpreter.h"

/* Adds the interpreter's latest line, rewritten if its handler asked for that. */
void record_command(const Interpreter *engine, Text line, Buffer *out);

/* Adds the reply to a command, which may be NULL, as lines that each end in LF. `alone` says that
 * the engine had a leaderboard of its own, as it will have when the file is verified. */
void record_reply(const Command *command, const Rewrite *rewrite, Text reply, bool alone,
                  Buffer *out);

/* A live recording. A function that returns false has said why on standard error. */
typedef struct {
    const char *path;
    File file;
    uint64_t size; /* of the file, which ends with a whole reply */
    Buffer text;   /* not yet written to the file */
    bool has_command, failed;
} Recorder;

/* Creates the file, which must be new. Close it only if this succeeds. */
bool record_open(Recorder *recorder, const char *path, bool json);

/* Adds the interpreter's latest line, with NULL bytes if it was skipped, and its reply. */
void record_line(Recorder *recorder, const Interpreter *engine, Text line, Answer answer,
                 Text reply);

/* Adds the commands that bring a saved game back, with their replies, so that the file passes
 * alone. */
void record_resume(Recorder *recorder, const Game *game, bool json);

/* Writes what was added to the file. */
bool record_flush(Recorder *recorder);

bool record_close(Recorder *recorder);

#endif

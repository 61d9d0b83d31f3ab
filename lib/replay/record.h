/* Writes commands and replies in the form that a replay file needs to pass on any later run. For
 * example, `new random` is written with the seed that it got, and an error without its message.
 * Both --record and --update write through this module. */
#ifndef REPLAY_RECORD_H
#define REPLAY_RECORD_H

#include "base/io.h"
#include "commands/interpreter.h"

/* Adds the line that the interpreter has just run. If its handler asked for a rewrite, such as a
 * seed in place of `random`, the rewritten line is added. */
void record_command(const Interpreter *engine, Text line, Buffer *out);

/* Adds a reply, without the parts that would differ on a later run. Each line ends in LF. `command`
 * is NULL for a command that our engine does not have.
 *
 * `alone` says that the engine had a private leaderboard, as it will when the file is verified. The
 * replies that depend on the leaderboard or the release are then written as partial lines.
 * Otherwise the file only checks that they succeed. */
void record_reply(const Command *command, const Rewrite *rewrite, Text reply, bool alone,
                  Buffer *out);

/* A recording in progress, for --record. Each function that returns false has already printed the
 * reason on standard error. */
typedef struct {
    const char *path;
    File file;
    uint64_t size; /* bytes in the file, which always ends with a whole reply */
    Buffer text;   /* added, but not yet written to the file */
    bool has_command, failed;
} Recorder;

/* Creates the file, which must not exist yet. Call record_close only if this succeeds. */
bool record_open(Recorder *recorder, const char *path, bool json);

/* Adds the line that the interpreter has just run, and its reply. `line` has NULL bytes if it was
 * too long to keep. A line whose reply no later run would repeat is added as a comment. */
void record_line(Recorder *recorder, const Interpreter *engine, Text line, Answer answer,
                 Text reply);

/* Adds the commands that restore a saved game, with their replies, so that the recording passes
 * without the state file. */
void record_resume(Recorder *recorder, const Game *game, bool json);

/* Writes to the file what has been added since the last flush. */
bool record_flush(Recorder *recorder);

/* Flushes the recording, waits until it is on the disk, and closes the file. */
bool record_close(Recorder *recorder);

#endif

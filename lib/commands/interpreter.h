/* An Interpreter is one running engine: it holds the game and the batch, takes a line of input, and
 * writes the reply. It reads and writes no stream itself, so the main loop, `verify`, the browser
 * and the fuzzer can all drive it. */
#ifndef COMMANDS_INTERPRETER_H
#define COMMANDS_INTERPRETER_H

#include "analysis/analyst.h"
#include "base/lines.h"
#include "base/stop.h"
#include "game/batch.h"
#include "game/game.h"
#include "protocol/reply.h"
#include "scores/file.h"
#include "version.h"

/* How an interpreter is set up. A zeroed Settings gives the defaults. */
typedef struct {
    bool json;
    int threads;
    const Kernel *kernel; /* NULL for the best one */
    ScoresPlace scores;
    const Stop *stop; /* tells a long command to end early; NULL if nothing will */
    Meter meter;      /* shows the progress of a long `solve` or `review` */
} Settings;

typedef struct Command Command;

/* How to rewrite a command so that it replays, when chance, the clock or `stop` had a say in its
 * reply. `new random` becomes `new 42`, and `hint time=100` becomes `hint depth=3`. */
typedef enum { REWRITE_NOTHING, REWRITE_SEED, REWRITE_OPTIONS, REWRITE_IMPOSSIBLE } RewriteKind;

typedef struct {
    RewriteKind kind;
    Text random;    /* for REWRITE_SEED: the word `random` within the command's line */
    char with[128]; /* the seed that replaces it, or the options that replace all the arguments */
} Rewrite;

typedef struct {
    Settings settings;
    const char *source; /* the file that the lines come from, for messages; NULL for none */
    bool quit;          /* set by `quit`, for the caller to act on */

    const Command *command; /* of the latest line; NULL if it named none */
    Rewrite rewrite;        /* of the latest line; its handler sets this */

    Game *game; /* NULL until the first `new`, and then one of `games` */
    Batch *batch;
    Analyst analyst;
    Fault fault;
    Game games[2]; /* `new` builds in the spare one, so a failure leaves the game as it was */
    Reply reply;
} Interpreter;

/* The kind of reply that a line got. A blank line or a comment gets none. */
typedef enum { ANSWER_NONE, ANSWER_OK, ANSWER_ERR } Answer;

/* Returns NULL when out of memory. Replies are buffered: they reach the sink when the buffer fills,
 * and on reply_flush. */
Interpreter *interpreter_create(Settings settings, Sink sink);

/* Runs one line and writes its reply. `number` is the line's number, for an error message. */
Answer interpreter_run(Interpreter *engine, Text line, uint64_t number);

/* Writes the error for a line that could not be read. `event` is LINES_TOO_LONG or
 * LINES_NO_MEMORY. */
Answer interpreter_run_skipped(Interpreter *engine, LinesEvent event, uint64_t number);

/* A handler calls one of these two to set the rewrite of its line. */
void interpreter_rewrite_seed(Interpreter *engine, Text random, uint64_t seed);
PRINTF_LIKE(2) void interpreter_rewrite_options(Interpreter *engine, const char *format, ...);

/* The vector kernel that plays batches and playouts. Unless the settings name one, the best is
 * chosen on the first call. */
const Kernel *interpreter_kernel(Interpreter *engine);

/* Does nothing if `engine` is NULL. */
void interpreter_destroy(Interpreter *engine);

#endif

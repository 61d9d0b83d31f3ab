/* One running engine: it takes a line of input and writes the reply. It reads and writes no stream
 * itself, so the main loop, `verify`, the browser and the fuzzer can all drive it. */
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

/* Zeroed, these are the defaults. */
typedef struct {
    bool json;
    int threads;
    const Kernel *kernel; /* NULL for the best one */
    ScoresPlace scores;
    const Stop *stop; /* tells a long command to end early; NULL if nothing will */
    Meter meter;      /* hears how far a long `solve` or `review` has come */
} Settings;

typedef struct Command Command;

/* How to rewrite a command so that it replays, when chance, the clock or `stop` had a say in its
 * reply. `new random` becomes `new 42`, and `hint time=100` becomes `hint depth=3`. */
typedef enum { REWRITE_NOTHING, REWRITE_SEED, REWRITE_OPTIONS, REWRITE_IMPOSSIBLE } RewriteKind;

typedef struct {
    RewriteKind kind;
    Text random;    /* for REWRITE_SEED: that word, within the command's line */
    char with[128]; /* the seed that replaces it, or the options that replace all the arguments */
} Rewrite;

typedef struct {
    Settings settings;
    const char *source; /* the file that the lines come from, for messages; NULL for none */
    bool quit;

    const Command *command; /* of the latest line; NULL if it named none */
    Rewrite rewrite;        /* of the latest line; its handler sets this */

    Game *game; /* NULL, or one of `games`; `new` builds in the other, in case it fails */
    Batch *batch;
    Analyst analyst;
    Fault fault;
    Game games[2];
    Reply reply;
} Interpreter;

typedef enum { ANSWER_NONE, ANSWER_OK, ANSWER_ERR } Answer;

/* NULL when out of memory. Replies reach the sink when there are many, and on reply_flush. */
Interpreter *interpreter_create(Settings settings, Sink sink);

/* Answers one line, whose number goes into an error. */
Answer interpreter_run(Interpreter *engine, Text line, uint64_t number);

/* Answers a line that the reader skipped, as LINES_TOO_LONG or LINES_NO_MEMORY. */
Answer interpreter_run_skipped(Interpreter *engine, LinesEvent event, uint64_t number);

/* These two are for a handler, and set the rewrite. */
void interpreter_rewrite_seed(Interpreter *engine, Text random, uint64_t seed);
PRINTF_LIKE(2) void interpreter_rewrite_options(Interpreter *engine, const char *format, ...);

/* The kernel in use, which is chosen when first asked for. */
const Kernel *interpreter_kernel(Interpreter *engine);

/* Takes NULL too. */
void interpreter_destroy(Interpreter *engine);

#endif

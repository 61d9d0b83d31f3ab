/* One running engine: it takes a line of input and writes the reply. It reads and writes no stream
 * itself, so the main loop, `verify`, the browser and the fuzzer can all drive it. */
#ifndef COMMANDS_INTERPRETER_H
#define COMMANDS_INTERPRETER_H

#include "base/lines.h"
#include "game/game.h"
#include "game/lanes.h"
#include "protocol/reply.h"
#include "scores/file.h"
#include "search/hint.h"
#include "version.h"

/* Zeroed, these are the defaults. */
typedef struct {
    bool json;
    int threads;
    const Kernel *kernel; /* NULL for the best one */
    ScoresPlace scores;
} Settings;

typedef struct {
    Settings settings;
    const char *source; /* the file that the lines come from, for messages; NULL for none */
    bool quit;

    Game *game; /* NULL, or one of `games`; `new` builds in the other, in case it fails */
    Lanes *lanes;
    Hinter *hinter;
    Fault fault;
    Game games[2];
    Reply reply;
} Interpreter;

typedef enum { ANSWER_NONE, ANSWER_OK, ANSWER_ERR } Answer;

/* NULL when out of memory. Replies reach the drain when there are many, and on reply_flush. */
Interpreter *interpreter_create(Settings settings, Drain drain);

/* Answers one line, whose number goes into an error. */
Answer interpreter_run(Interpreter *engine, Text line, uint64_t number);

/* Answers a line that the reader skipped, as LINES_TOO_LONG or LINES_NO_MEMORY. */
Answer interpreter_run_skipped(Interpreter *engine, LinesEvent event, uint64_t number);

/* The kernel in use, which is chosen when first asked for. */
const Kernel *interpreter_kernel(Interpreter *engine);

/* Takes NULL too. */
void interpreter_destroy(Interpreter *engine);

#endif

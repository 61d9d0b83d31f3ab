/* The entry points of the WebAssembly build, which take the place of engine.c.
 *
 * Code in a browser cannot block to wait for input, so there is no main loop. Instead the host,
 * clients/js/engine.mjs, copies each piece of input into `input` and calls web_feed. */
#include "base/io.h"
#include "cli/tools.h"
#include "commands/interpreter.h"
#include "system/web.h"

/* lib/system/web.mk exports these. */
char *web_start(void);
bool web_feed(size_t size);
void web_bench(bool quick);

FROM_HOST("progress") void host_progress(double done, double total, bool of_moves);
FROM_HOST("stop_requested") bool host_stop_requested(void);

static char input[64 << 10]; /* the size must match INPUT_SIZE in engine.mjs */
static Lines lines = {.limit = LINES_MAX_SIZE};
static Interpreter *engine;

static void write_replies(void *context, Text bytes) {
    (void)context;
    io_print(bytes);
}

static void report_progress(void *context, uint64_t done, uint64_t total, MeterUnit unit) {
    (void)context;
    host_progress((double)done, (double)total, unit == METER_MOVES);
}

static bool ask_host(void *context) {
    (void)context;
    return host_stop_requested();
}

/* Creates the engine. Returns the address of the input buffer, or NULL if memory ran out. */
char *web_start(void) {
    static const Stop stop = {ask_host, NULL};
    const Settings settings = {.stop = &stop, .meter.show = report_progress};
    engine = interpreter_create(settings, (Sink){write_replies, NULL});
    return engine ? input : NULL;
}

/* Takes `size` bytes from the input buffer, and answers every line that they complete. Returns
 * false after `quit`. */
bool web_feed(size_t size) {
    lines_feed(&lines, (Text){input, size});
    while (!engine->quit) {
        Text line = {0};
        LinesEvent event = lines_next(&lines, &line);
        if (event == LINES_NEED_INPUT || event == LINES_END) break;
        if (event == LINES_LINE)
            interpreter_run(engine, line, lines.number);
        else
            interpreter_run_skipped(engine, event, lines.number);
    }
    reply_flush(&engine->reply);
    return !engine->quit;
}

void web_bench(bool quick) {
    char option[] = "--quick";
    bench_main((char *[]){quick ? option : NULL, NULL}, (Settings){0});
}

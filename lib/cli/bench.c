/* `2048-engine bench`, which measures speed and checks that a build is correct.
 *
 * It sends a fixed workload through the interpreter, and prints a rate for each part. It also
 * prints the signature, which is a hash of all the replies. Every build on every machine must print
 * the same signature. */
#include "base/flags.h"
#include "base/parallel.h"
#include "cli/tools.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>

static const char usage[] =
    "Usage: 2048-engine bench [--quick] [--threads N]\n"
    "\n"
    "Runs a fixed workload for a few seconds. Prints the kernel in use, a rate for each part, and\n"
    "a signature of all the results, which is the same on every machine.\n"
    "\n"
    "  --quick      do a fiftieth of the work, which has a signature of its own\n"
    "  --threads N  spread the playouts over N threads (1)\n"
    "\n"
    "ENGINE_KERNEL=NAME in the environment forces a kernel.\n";

enum { FULL_ROUNDS = 50, LANES = 1024 };

typedef struct {
    Interpreter *engine;
    uint64_t signature;
    Nanoseconds hashing_time; /* time spent on the signature, which the rates leave out */
    uint64_t draws;           /* a counter from which all seeds and random moves are derived */
    bool failed;
} Bench;

/* The interpreter's sink. It hashes the replies with FNV-1a instead of printing them. */
static void add_to_signature(void *context, Text bytes) {
    Bench *bench = context;
    Nanoseconds start = clock_now();
    uint64_t signature = bench->signature;
    for (size_t i = 0; i < bytes.size; i++)
        signature = (signature ^ (uint8_t)bytes.bytes[i]) * UINT64_C(0x100000001B3);
    bench->signature = signature;
    bench->hashing_time += clock_now() - start;
}

static void send_line(Bench *bench, Text line) {
    bench->failed |= interpreter_run(bench->engine, line, 1) != ANSWER_OK;
}

/* Sends a command that ends with a fresh seed. */
static void send_seeded(Bench *bench, const char *command) {
    char line[64];
    snprintf(line, sizeof line, "%s seed=%" PRIu64, command, ++bench->draws);
    send_line(bench, text_of(line));
}

/* Sends `command`, which is "move " or "step ", with `count` random directions. `count` must be at
 * most LANES, the number of games in the largest batch. */
static void send_letters(Bench *bench, const char command[static 5], size_t count) {
    char line[5 + LANES];
    uint64_t bits = 0;
    memcpy(line, command, 5);
    for (size_t i = 0; i < count; i++, bits >>= 2) {
        if (i % 32 == 0) bits = core_draw(0, ++bench->draws);
        line[5 + i] = NOTATION_LETTERS[bits & 3];
    }
    send_line(bench, (Text){line, 5 + count});
}

/* ---- The parts of the workload. Each runs one round, and returns the units of work done. ---- */

static uint64_t single_moves(Bench *bench) {
    enum { COMMANDS = 64000 };
    for (int i = 0; i < COMMANDS; i++)
        if (i % 64 == 0)
            send_seeded(bench, "new");
        else
            send_letters(bench, "move ", 1);
    return COMMANDS;
}

static uint64_t batch_steps(Bench *bench) {
    enum { STEPS = 300 };
    send_seeded(bench, "batch 1024");
    for (int i = 0; i < STEPS; i++)
        send_letters(bench, "step ", LANES);
    return (uint64_t)STEPS * LANES;
}

static uint64_t playouts(Bench *bench) {
    enum { GAMES = 4 * 20000 };
    send_line(bench, text_of("new 42"));
    send_seeded(bench, "playout 20000");
    return GAMES;
}

static uint64_t hints(Bench *bench) {
    enum { POSITIONS = 100 };
    for (int i = 0; i < POSITIONS; i++) {
        send_seeded(bench, "new");
        send_letters(bench, "move ", 1 + (size_t)i);
        send_line(bench, text_of("hint depth=2"));
    }
    return POSITIONS;
}

static uint64_t other_rules(Bench *bench) {
    static const char *const rules[] = {"size=2 four=50", "size=3x5 four=0", "size=8 four=100"};
    static const char *const asked[] = {
        "status", "peek", "events", "undo 7", "export", "hint depth=1", "playout 10 length=50"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        char line[48];
        snprintf(line, sizeof line, "new %s", rules[i]);
        send_seeded(bench, line);
        send_letters(bench, "move ", LANES);
        for (size_t j = 0; j < COUNT_OF(asked); j++)
            send_line(bench, text_of(asked[j]));
        snprintf(line, sizeof line, "batch 100 %s", rules[i]);
        send_seeded(bench, line);
        for (int step = 0; step < 20; step++)
            send_letters(bench, "step ", 100);
        send_line(bench, text_of("expand"));
        send_line(bench, text_of("lanes"));
    }
    return COUNT_OF(rules);
}

static uint64_t analyses(Bench *bench) {
    static const char *const small[] = {"solve", "solve goal=32", "hint", "review all=yes"};
    static const char *const usual[] = {"review depth=1 all=yes", "odds goal=128 games=2"};
    send_seeded(bench, "new size=2x3 four=30");
    send_letters(bench, "move ", 20);
    for (size_t i = 0; i < COUNT_OF(small); i++)
        send_line(bench, text_of(small[i]));
    send_seeded(bench, "new");
    send_letters(bench, "move ", 30);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        send_line(bench, text_of(usual[i]));
    send_seeded(bench, "new cells=dcba678954120011");
    send_line(bench, text_of("solve hold=10"));
    send_seeded(bench, "batch 32");
    for (int step = 0; step < 30; step++)
        send_letters(bench, "step ", 32);
    send_line(bench, text_of("expand"));
    send_line(bench, text_of("evaluate depth=1"));
    return 1;
}

static const struct {
    const char *name, *unit;
    uint64_t (*round)(Bench *bench);
} parts[] = {
    {"move", "commands", single_moves},
    {"step", "steps", batch_steps},
    {"playout", "games", playouts},
    {"hint", "hints at depth 2", hints},
    {"sizes", "mixed workloads", other_rules},
    {"analysis", "mixed workloads", analyses},
};

static void run_parts(Bench *bench, int rounds, Buffer *report) {
    buffer_printf(report, "kernel    %s\n", interpreter_kernel(bench->engine)->name);
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        Nanoseconds start = clock_now() - bench->hashing_time;
        uint64_t units = 0;
        for (int round = 0; round < rounds; round++)
            units += parts[part].round(bench);
        reply_flush(&bench->engine->reply);
        uint64_t spent = (uint64_t)(clock_now() - bench->hashing_time - start) + 1;
        buffer_printf(report, "%-9s %11" PRIu64 " %s a second\n", parts[part].name,
                      units * CLOCK_SECOND / spent, parts[part].unit);
    }
    buffer_printf(report, "signature %016" PRIx64 "\n", bench->signature);
}

ExitStatus bench_main(char **arguments, Settings settings) {
    bool quick = false;
    uint64_t threads = 1;
    const Flag known[] = {
        {"--quick", .present = &quick},
        {"--threads", .number = &threads, .min = 1, .max = PARALLEL_MAX_THREADS},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;
    if (flags.count > 0)
        return io_complain("bench takes options only, not '%s'", flags.operands[0]);

    settings.threads = (int)threads;
    Bench bench = {.signature = UINT64_C(0xCBF29CE484222325)};
    Buffer report = {0};
    bench.engine = interpreter_create(settings, (Sink){add_to_signature, &bench});
    if (bench.engine) run_parts(&bench, quick ? 1 : FULL_ROUNDS, &report);
    ExitStatus status = !bench.engine || bench.failed || report.failed
                            ? io_complain("out of memory")
                        : io_print(buffer_text(&report)) ? EXIT_FINE
                                                         : EXIT_TROUBLE;
    buffer_free(&report);
    interpreter_destroy(bench.engine);
    return status;
}

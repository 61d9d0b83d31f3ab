/* The engine's main loop. It reads commands from files or standard input, runs them, and writes the
 * replies to standard output whenever it is about to wait for more. */
#include "base/flags.h"
#include "commands/commands.h"
#include "replay/record.h"
#include "search/playout.h"
#include "tools/tools.h"
#include "version.h"

static const char usage[] =
    "Usage: 2048-engine [OPTION...] [FILE...|-]\n"
    "       2048-engine verify|match|report|bench [--help]\n"
    "\n"
    "Plays 2048 by commands, read from each FILE in turn or from standard input:\n"
    "\n"
    "  printf 'new 42\\nmove L\\nboard\\nstatus\\n' | 2048-engine\n"
    "\n"
    "The command 'help' lists them all.\n"
    "\n"
    "Options:\n"
    "  --strict       stop at the first err\n"
    "  --json         reply in JSON\n"
    "  --record FILE  also write the conversation to a new replay file\n"
    "  --scores FILE  keep the leaderboard in FILE\n"
    "  --threads N    spread large playouts over N threads (1)\n"
    "  --help         print this\n"
    "  --version      print the version\n"
    "\n"
    "Tools:\n"
    "  verify PATH...  check replay files against this engine or another\n"
    "  match BOT...    play bots on the same seeds and compare them\n"
    "  report FILE...  compare bots from saved results\n"
    "  bench           measure this build, and print its signature\n"
    "\n"
    "Exit status: 0; 1 if any reply was err; 2 for wrong usage or a failed read or write.\n";

typedef struct {
    Interpreter *engine;
    Recorder *recorder; /* NULL without --record */
    bool strict, stopped;
    ExitStatus status;
} Session;

static void stop(Session *session, ExitStatus status) {
    session->stopped = true;
    session->status = status;
}

static void write_replies(void *context, Text bytes) {
    Session *session = context;
    if (session->status == EXIT_TROUBLE) return;
    if (!(session->engine->lanes ? io_print_bulk : io_print)(bytes)) stop(session, EXIT_TROUBLE);
}

static void answer(Session *session, LinesEvent event, Text line, uint64_t number) {
    Interpreter *engine = session->engine;
    Answer given = event == LINES_LINE ? interpreter_run(engine, line, number)
                                       : interpreter_run_skipped(engine, event, number);
    if (given == ANSWER_ERR && session->status == EXIT_FINE) session->status = EXIT_FAILED;
    if (engine->quit || (given == ANSWER_ERR && session->strict)) session->stopped = true;
    if (session->recorder &&
        !record_line(session->recorder, engine, event == LINES_LINE ? line : (Text){0}, given))
        stop(session, EXIT_TROUBLE);
}

static void flush(Session *session) {
    reply_flush(&session->engine->reply);
    if (session->recorder && !record_flush(session->recorder)) stop(session, EXIT_TROUBLE);
}

static void run_stream(Session *session, File file, const char *name) {
    static char piece[IO_CHUNK];
    Lines lines = {.limit = LINES_MAX_SIZE};
    while (!session->stopped) {
        Text line = {0};
        LinesEvent event = lines_next(&lines, &line);
        if (event != LINES_HUNGRY && event != LINES_END) {
            answer(session, event, line, lines.number);
            continue;
        }
        /* Replies go out before each wait, and no sooner. */
        flush(session);
        if (event == LINES_END || session->stopped) break;
        ptrdiff_t size = file_read(file, piece, sizeof piece);
        if (size < 0)
            stop(session, io_complain("cannot read %s: %s", name, strerror(errno)));
        else
            lines_feed(&lines, (Text){piece, (size_t)size});
    }
    flush(session);
    lines_free(&lines);
}

static ExitStatus complain_of_file(const char *path) {
    int cause = errno;
    Suggestion suggestion = {.typed = text_of(path)};
    for (const Tool *tool = tools; tool->name; tool++)
        suggest_consider(&suggestion, tool->name);
    if (cause == ENOENT && commands_find(text_take_word(&(Text){path, strlen(path)})))
        return io_complain("'%s' is no file; commands go to standard input, as in: "
                           "echo 'new 42' | " ENGINE_NAME,
                           path);
    if (cause == ENOENT && suggestion.phrase[0] && suggestion.distance == 0)
        return io_complain("'%s' is no file; a tool's name comes first, in lower case", path);
    if (cause == ENOENT && suggestion.phrase[0])
        return io_complain("'%s' is no file and no tool%s", path, suggestion.phrase);
    return io_complain("cannot read '%s': %s", path, strerror(cause));
}

static void run_file(Session *session, const char *path) {
    if (strcmp(path, "-") == 0) {
        session->engine->source = NULL;
        if (file_is_terminal(STANDARD_INPUT))
            io_write(STANDARD_ERROR,
                     text_of(ENGINE_NAME " " ENGINE_VERSION ": type 'help' for the "
                                         "commands, or 'new 42' to start a game\n"));
        run_stream(session, STANDARD_INPUT, "standard input");
        return;
    }
    File file = file_open(path, OPEN_READ);
    if (file == NO_FILE) stop(session, complain_of_file(path));
    session->engine->source = path;
    run_stream(session, file, path);
    file_close(file);
}

ExitStatus session_main(char **arguments, Settings settings) {
    Session session = {0};
    bool version = false;
    const char *record = NULL;
    uint64_t threads = 1;
    const Flag known[] = {
        {"--strict", .present = &session.strict},
        {"--json", .present = &settings.json},
        {"--record", .string = &record},
        {"--scores", .string = &settings.scores.path},
        {"--threads", .number = &threads, .min = 1, .max = PLAYOUT_MAX_THREADS},
        {"--version", .present = &version},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;
    if (version)
        return io_print(text_of(ENGINE_NAME " " ENGINE_VERSION "\n")) ? EXIT_FINE : EXIT_TROUBLE;
    /* A mistyped name is found before anything runs. */
    for (char **path = flags.operands; *path; path++)
        if (strcmp(*path, "-") != 0 && !path_is_readable(*path)) return complain_of_file(*path);

    settings.threads = (int)threads;
    Drain output = {write_replies, &session};
    Recorder recorder;
    session.recorder = record ? &recorder : NULL;
    session.engine = interpreter_create(settings, record ? record_drain(&recorder) : output);
    if (!session.engine) return io_complain("out of memory");
    if (!record || record_open(&recorder, record, settings.json, output)) {
        if (flags.count == 0) run_file(&session, "-");
        for (char **path = flags.operands; *path && !session.stopped; path++)
            run_file(&session, *path);
        if (record && !record_close(&recorder)) session.status = EXIT_TROUBLE;
    } else {
        session.status = EXIT_TROUBLE;
    }
    interpreter_destroy(session.engine);
    return session.status;
}

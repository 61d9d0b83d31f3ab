/* The engine's main loop. It reads commands from `-c`, files or standard input, runs them, and
 * writes the replies out whenever it is about to wait for more. On its way out a reply passes the
 * recorder, then the saving of the state file, then the filter, if those were asked for:
 *
 *     interpreter -> --record -> --state -> --fields -> standard output
 *
 * So whatever has been answered is in both files. */
#include "base/flags.h"
#include "commands/commands.h"
#include "game/state.h"
#include "replay/record.h"
#include "search/playout.h"
#include "tools/filter.h"
#include "tools/tools.h"
#include "version.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: 2048-engine [OPTION...] [FILE...|-]\n"
    "       2048-engine verify|audit|match|report|bench [--help]\n"
    "\n"
    "Plays 2048 by commands, read from each FILE in turn or from standard input:\n"
    "\n"
    "  printf 'new 42\\nmove L\\nboard\\nstatus\\n' | 2048-engine\n"
    "\n"
    "A script can keep a game in a file, and play each turn with one call:\n"
    "\n"
    "  2048-engine --state game -c 'new 42'\n"
    "  2048-engine --state game -c 'move L' --fields score,state\n"
    "\n"
    "The command 'help' lists all the commands.\n"
    "\n"
    "Options:\n"
    "  -c, --command COMMAND  run this line first; may be repeated\n"
    "  --fields NAME,...      print only these fields' values\n"
    "  --state FILE           keep the game in FILE between runs\n"
    "  --strict               stop at the first err\n"
    "  --json                 reply in JSON\n"
    "  --record FILE          also write the conversation to a new replay file\n"
    "  --scores FILE          keep the leaderboard in FILE\n"
    "  --threads N            spread large playouts over N threads (1)\n"
    "  --help                 print this\n"
    "  --version              print the version\n"
    "\n"
    "Tools:\n"
    "  verify PATH...  check replay files against this engine or another\n"
    "  audit COMMAND   referee another 2048, which spawns its own tiles\n"
    "  match BOT...    play bots on the same seeds and compare them\n"
    "  report FILE...  compare bots from saved results\n"
    "  bench           measure this build, and print its signature\n"
    "\n"
    "Exit status: 0; 1 if any reply was err, or no line had the --fields; 2 for wrong usage or a\n"
    "failed read or write.\n";

typedef struct {
    Interpreter *engine;
    Recorder *recorder; /* NULL without --record */
    Filter filter;      /* it has no names without --fields */
    StateFile state;    /* its path is NULL without --state */
    bool strict, stopped;
    bool bulk; /* the replies are of many boards at once */
    ExitStatus status;
} Session;

static void stop(Session *session, ExitStatus status) {
    session->stopped = true;
    session->status = status;
}

/* ---- The state file ---- */

/* A recording has to pass alone, so it is told of each game that comes from the state file. */
static void record_loaded_game(Session *session) {
    Buffer input = {0};
    state_write_commands(session->engine->game, &input);
    if (input.failed)
        stop(session, io_complain("out of memory"));
    else if (!record_resume(session->recorder, buffer_text(&input), session->engine->reply.json))
        stop(session, EXIT_TROUBLE);
    buffer_free(&input);
}

/* Starts our turn on the state file. Another run may have changed the game since our last one. */
static bool take_turn(Session *session) {
    Interpreter *engine = session->engine;
    const char *path = session->state.path;
    Fault fault;
    StateEvent event = state_lock(&session->state, &engine->games[0], &fault);
    if (event == STATE_FAULT) {
        stop(session, io_complain("cannot use the state file '%s': %s", path, fault.message));
    } else if (event == STATE_LOADED) {
        engine->game = &engine->games[0];
        if (session->recorder) record_loaded_game(session);
    } else if (event == STATE_EMPTIED) {
        engine->game = NULL;
        if (session->recorder) /* no command takes a game away */
            stop(session, io_complain("the game in '%s' was removed during the recording", path));
    }
    return !session->stopped;
}

static void save_game(Session *session) {
    Game *game = session->engine->game;
    Fault fault;
    if (session->state.locked && game && session->status != EXIT_TROUBLE &&
        !state_save(&session->state, game, &fault))
        stop(session,
             io_complain("cannot save the game in '%s': %s", session->state.path, fault.message));
}

/* ---- Replies ---- */

static void write_replies(void *context, Text bytes) {
    Session *session = context;
    save_game(session);
    if (session->status == EXIT_TROUBLE) return;
    if (session->engine->lanes || bytes.size > REPLY_CAPACITY) session->bulk = true;
    bool printed = session->filter.names.bytes ? filter_print(&session->filter, bytes)
                   : session->bulk             ? io_print_bulk(bytes)
                                               : io_print(bytes);
    if (!printed) stop(session, EXIT_TROUBLE);
}

/* Sends the replies so far. A run that may now have to wait ends its turn on the state file first,
 * so that an idle client keeps no other run waiting. */
static void flush(Session *session, bool end_turn) {
    if (end_turn) {
        save_game(session);
        state_unlock(&session->state);
    }
    reply_flush(&session->engine->reply);
    if (session->recorder && !record_flush(session->recorder)) stop(session, EXIT_TROUBLE);
}

/* ---- Commands ---- */

static inline void answer(Session *session, LinesEvent event, Text line, uint64_t number) {
    if (session->state.path && !session->state.locked && !take_turn(session)) return;
    Interpreter *engine = session->engine;
    Answer given = event == LINES_LINE ? interpreter_run(engine, line, number)
                                       : interpreter_run_skipped(engine, event, number);
    if (given == ANSWER_ERR && session->status == EXIT_FINE) session->status = EXIT_FAILED;
    if (engine->quit || (given == ANSWER_ERR && session->strict)) session->stopped = true;
    if (session->recorder &&
        !record_line(session->recorder, engine, event == LINES_LINE ? line : (Text){0}, given))
        stop(session, EXIT_TROUBLE);
}

static void run_stream(Session *session, File file, const char *name, bool may_wait) {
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
        flush(session, may_wait);
        if (event == LINES_END || session->stopped) break;
        ptrdiff_t size = file_read(file, piece, sizeof piece);
        if (size < 0)
            stop(session, io_complain("cannot read %s: %s", name, strerror(errno)));
        else
            lines_feed(&lines, (Text){piece, (size_t)size});
    }
    lines_free(&lines);
}

static ExitStatus complain_of_file(const char *path) {
    int cause = errno;
    Suggestion suggestion = {.typed = text_of(path)};
    for (const Tool *tool = tools; tool->name; tool++)
        suggest_consider(&suggestion, tool->name);
    if (cause == ENOENT && commands_find(text_take_word(&(Text){path, strlen(path)})))
        return io_complain(
            "'%s' is no file; commands go to standard input, or each in quotes after "
            "-c, as in: " ENGINE_NAME " -c 'new 42'",
            path);
    if (cause == ENOENT && suggestion.phrase[0] && suggestion.distance == 0)
        return io_complain("'%s' is no file; a tool's name comes first, in lower case", path);
    if (cause == ENOENT && suggestion.phrase[0])
        return io_complain("'%s' is no file and no tool%s", path, suggestion.phrase);
    return io_complain("cannot read '%s': %s", path, strerror(cause));
}

static void run_file(Session *session, const char *path) {
    bool standard = strcmp(path, "-") == 0;
    FileStatus status;
    bool may_wait =
        !session->state.path ||
        !(standard ? file_status(STANDARD_INPUT, &status) : path_status(path, &status)) ||
        status.kind != KIND_ORDINARY;
    flush(session, may_wait); /* even opening a named pipe waits */
    session->engine->source = standard ? NULL : path;
    if (standard) {
        if (file_is_terminal(STANDARD_INPUT))
            io_write(STANDARD_ERROR,
                     text_of(ENGINE_NAME " " ENGINE_VERSION ": type 'help' for the "
                                         "commands, or 'new 42' to start a game\n"));
        run_stream(session, STANDARD_INPUT, "standard input", may_wait);
        return;
    }
    File file = file_open(path, OPEN_READ);
    if (file == NO_FILE) stop(session, complain_of_file(path));
    run_stream(session, file, path, may_wait);
    file_close(file);
}

/* ---- The command line ---- */

typedef struct {
    FlagList lines; /* of -c */
    char **paths;
    const char *record, *fields;
    Settings settings;
} Request;

static void run_input(Session *session, const Request *request) {
    const FlagList *lines = &request->lines;
    for (size_t i = 0; i < lines->count && !session->stopped; i++)
        answer(session, LINES_LINE, text_of(lines->values[i]), i + 1);
    if (lines->count == 0 && !request->paths[0] && !session->stopped) run_file(session, "-");
    for (char **path = request->paths; *path && !session->stopped; path++)
        run_file(session, *path);
    flush(session, true);
}

static void run_recorded(Session *session, const Request *request, Drain output) {
    Recorder recorder;
    if (!record_open(&recorder, request->record, request->settings.json, output)) {
        stop(session, EXIT_TROUBLE);
        return;
    }
    session->recorder = &recorder;
    session->engine->reply.drain = record_drain(&recorder);
    if (session->engine->game) record_loaded_game(session);
    run_input(session, request);
    if (!record_close(&recorder)) stop(session, EXIT_TROUBLE);
    session->recorder = NULL;
}

/* Finds wrong usage and mistyped names before anything runs. */
static ExitStatus check_request(const Request *request) {
    for (size_t i = 0; i < request->lines.count; i++)
        if (strpbrk(request->lines.values[i], "\r\n"))
            return io_complain(
                "-c takes one line, but %s has a line ending; give -c for each command",
                quote(text_of(request->lines.values[i])).string);
    if (request->fields && request->settings.json)
        return io_complain("--fields picks from text replies, so it does not go with --json");
    for (char **path = request->paths; *path; path++)
        if (strcmp(*path, "-") != 0 && !path_is_readable(*path)) return complain_of_file(*path);
    return EXIT_FINE;
}

static ExitStatus run_session(Session *session, const Request *request) {
    if (check_request(request) != EXIT_FINE) return EXIT_TROUBLE;
    if (request->fields && !filter_start(&session->filter, request->fields))
        return io_complain("--fields takes names with commas between them, as in score,moves");
    Drain output = {write_replies, session};
    session->engine = interpreter_create(request->settings, output);
    if (!session->engine) return io_complain("out of memory");

    if (!session->state.path || take_turn(session)) {
        if (request->record)
            run_recorded(session, request, output);
        else
            run_input(session, request);
    }
    if (request->fields && !session->filter.matched && session->status != EXIT_TROUBLE) {
        io_complain("no line of the replies had %s '%s'",
                    strchr(request->fields, ',') ? "all of the fields" : "the field",
                    request->fields);
        session->status = EXIT_FAILED;
    }
    filter_free(&session->filter);
    state_free(&session->state);
    interpreter_destroy(session->engine);
    return session->status;
}

ExitStatus session_main(char **arguments, Settings settings) {
    Session session = {0};
    Request request = {.settings = settings};
    bool version = false;
    uint64_t threads = 1;
    const Flag known[] = {
        {"--command", .list = &request.lines, .short_name = "-c"},
        {"--fields", .string = &request.fields},
        {"--state", .string = &session.state.path},
        {"--strict", .present = &session.strict},
        {"--json", .present = &request.settings.json},
        {"--record", .string = &request.record},
        {"--scores", .string = &request.settings.scores.path},
        {"--threads", .number = &threads, .min = 1, .max = PLAYOUT_MAX_THREADS},
        {"--version", .present = &version},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    request.paths = flags.operands;
    request.settings.threads = (int)threads;
    ExitStatus status = flags.status;
    if (!flags.done && version)
        status = io_print(text_of(ENGINE_NAME " " ENGINE_VERSION "\n")) ? EXIT_FINE : EXIT_TROUBLE;
    else if (!flags.done)
        status = run_session(&session, &request);
    free(request.lines.values);
    return status;
}

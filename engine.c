/* 2048-engine: reads commands from `-c`, files or standard input, and prints the replies.
 *
 *     input -> interpreter -> output (--record, --fields, --state) -> standard output
 *
 * Replies are buffered, and are sent whenever the engine is about to wait for more input. So a
 * script of many commands costs few writes, and a client that sends one command at a time still
 * gets each reply at once. No reply is printed before the recording and the state file are up to
 * date.
 *
 * Start reading at `main`, at the end of this file. docs/hacking.md maps the rest of the code. */
#include "base/flags.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/tools.h"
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
    "  --threads N            spread playouts and analysis over N threads (1)\n"
    "  --progress             report a long command's progress on standard error\n"
    "  --help                 print this\n"
    "  --version              print the version\n"
    "\n"
    "Tools:\n"
    "  verify PATH...  check replay files against this engine or another\n"
    "  audit COMMAND   check another 2048, which spawns its own tiles\n"
    "  match BOT...    play bots on the same seeds and compare them\n"
    "  report FILE...  compare bots from saved results\n"
    "  bench           measure this build, and print its signature\n"
    "\n"
    "Exit status: 0; 1 if any reply was err, or no command could give the --fields; 2 for wrong\n"
    "usage or a failed read or write.\n";

/* One run of the engine, from its first command to its last. */
typedef struct {
    Input input;
    Interpreter *engine;
    Output output;
    Progress progress;
    bool strict, ended;
    ExitStatus status;
} Session;

/* Ends the run after a failed read or write. The message has been printed already. */
static void end_in_trouble(Session *session) {
    session->ended = true;
    session->status = EXIT_TROUBLE;
}

/* ---- The main loop ---- */

/* Prints the replies so far. `may_wait` says that the caller may block next, in which case the lock
 * on the state file is released for other runs. */
static void send_replies(Session *session, bool may_wait) {
    if (!output_send(&session->output, may_wait)) end_in_trouble(session);
}

/* Runs one line of input. If `event` says that the line had to be skipped, the reply is an
 * error. */
static inline void answer(Session *session, LinesEvent event, Text line) {
    Interpreter *engine = session->engine;
    Output *output = &session->output;
    uint64_t number = session->input.lines.number;

    /* With --state, a command runs only while this process holds the lock on the state file. */
    if (output->state.path && !output->state.locked && !output_lock_state(output)) {
        end_in_trouble(session);
        return;
    }

    Answer given = event == LINES_LINE ? interpreter_run(engine, line, number)
                                       : interpreter_run_skipped(engine, event, number);

    if (session->progress.next) progress_end(&session->progress);
    if (given == ANSWER_ERR) session->status = EXIT_FAILED;
    if (engine->quit || (given == ANSWER_ERR && session->strict)) session->ended = true;
    if (output->reads_replies && !output_add(output, event == LINES_LINE ? line : (Text){0}, given))
        end_in_trouble(session);
    if (output->due) send_replies(session, false);
}

/* Answers every line of the current source of input. `name` is what messages call that source. */
static void answer_all(Session *session, const char *name) {
    Input *input = &session->input;

    /* Normally the replies are sent before every read. With --state, sending also saves the game
     * and releases the lock, so it is done only before a read that can block, as on a pipe. */
    File file = input->source.file;
    bool may_wait = file != NO_FILE && (!session->output.state.path || file_may_wait(file));
    while (!session->ended) {
        Text line = {0};
        LinesEvent event = lines_next(&input->lines, &line);
        if (event == LINES_END) break;
        if (event != LINES_NEED_INPUT) {
            answer(session, event, line);
            continue;
        }
        if (may_wait) send_replies(session, true);
        if (!session->ended && !input_read(input)) {
            io_complain("cannot read %s: %s", name, strerror(errno));
            end_in_trouble(session);
        }
    }
}

/* Opens the next file, or standard input for `-`, and answers its lines. */
static void answer_file(Session *session, const char *path) {
    bool standard = input_is_standard(path);
    FileStatus status;
    if (!standard && path_status(path, &status) && status.kind == KIND_OTHER)
        send_replies(session, true); /* opening a named pipe can block */
    if (standard && file_is_terminal(STANDARD_INPUT))
        io_write(STANDARD_ERROR, text_of(ENGINE_NAME " " ENGINE_VERSION ": type 'help' for the "
                                                     "commands, or 'new 42' to start a game\n"));
    if (!input_open_next(&session->input)) {
        tools_complain_of_file(path);
        end_in_trouble(session);
    }
    session->engine->source = standard ? NULL : path;
    answer_all(session, standard ? "standard input" : path);
}

/* Answers the `-c` commands in `script`, and then each file. With neither, reads standard input. */
static void converse(Session *session, Text script, char **paths) {
    static const char *const standard_input[] = {"-", NULL};
    input_open(&session->input, script,
               script.size == 0 && !*paths ? standard_input : (const char *const *)paths);
    answer_all(session, "-c");
    for (const char *path; !session->ended && (path = input_next_path(&session->input));)
        answer_file(session, path);
    input_close(&session->input);
    send_replies(session, true);
}

/* Sets up the interpreter and the output, answers all the input, and returns the exit status. */
static ExitStatus run(Session *session, Settings settings, Text script, char **paths) {
    /* Report a mistyped file name before any command runs. */
    for (char **path = paths; *path; path++)
        if (!input_is_standard(*path) && !path_is_readable(*path))
            return tools_complain_of_file(*path);
    const Stop stop = {input_stop_follows, &session->input};
    settings.stop = &stop;
    settings.meter = (Meter){progress_show, &session->progress};
    session->engine = interpreter_create(settings, (Sink){output_take, &session->output});
    if (!session->engine) return io_complain("out of memory");
    output_watch();

    if (output_start(&session->output, session->engine)) converse(session, script, paths);
    ExitStatus status = output_end(&session->output);
    interpreter_destroy(session->engine);
    return status > session->status ? status : session->status;
}

/* ---- The command line ---- */

/* Joins the `-c` arguments into a script, one to a line. Returns false after printing why it could
 * not. An argument may not hold a line ending, because text that a script passes on from its user
 * could then smuggle in a second command. */
static bool join_commands(FlagList list, Buffer *script) {
    for (size_t i = 0; i < list.count; i++) {
        Text line = text_of(list.values[i]);
        if (strpbrk(line.bytes, "\r\n"))
            return !io_complain(
                "-c takes one line, but %s has a line ending; give -c for each command",
                quote(line).string);
        buffer_add(script, line);
        buffer_add(script, text_of("\n"));
    }
    return !script->failed || !io_complain("out of memory");
}

int main(int argc, char **argv) {
    (void)argc;
    char **arguments = system_start(argv);
    Settings settings = {0};
    if (!tools_choose_kernel(&settings)) return EXIT_TROUBLE;
    const Tool *tool = tools_find(*arguments);
    if (tool) return (int)tools_run(tool, arguments + 1, settings);

    Session session = {0};
    FlagList list = {0};
    Buffer script = {0};
    bool version = false;
    uint64_t threads = 1;
    const Flag known[] = {
        {"--command", .list = &list, .short_name = "-c"},
        {"--fields", .string = &session.output.picker.names},
        {"--state", .string = &session.output.state.path},
        {"--strict", .present = &session.strict},
        {"--json", .present = &settings.json},
        {"--record", .string = &session.output.record},
        {"--scores", .string = &settings.scores.path},
        {"--threads", .number = &threads, .min = 1, .max = PARALLEL_MAX_THREADS},
        {"--progress", .present = &session.progress.for_program},
        {"--version", .present = &version},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    settings.threads = (int)threads;

    ExitStatus status = EXIT_TROUBLE;
    if (flags.done)
        status = flags.status;
    else if (version)
        status = io_print(text_of(ENGINE_NAME " " ENGINE_VERSION "\n")) ? EXIT_FINE : EXIT_TROUBLE;
    else if (join_commands(list, &script))
        status = run(&session, settings, buffer_text(&script), flags.operands);
    buffer_free(&script);
    free(list.values);
    return (int)status;
}

/* `verify`: finds replay files, checks or updates each one, and reports for a person or as TAP. */
#include "base/child.h"
#include "base/flags.h"
#include "replay/replace.h"
#include "replay/replay.h"
#include "replay/walk.h"
#include "tools/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: 2048-engine verify [OPTION...] PATH...\n"
    "\n"
    "Runs each replay file on a fresh engine, and explains the replies that differ.\n"
    "A folder stands for every *.replay below it, and - for standard input.\n"
    "In a replay file, '> ' marks a command, and the lines under it are its reply.\n"
    "\n"
    "Options:\n"
    "  --update          fill in missing replies and rewrite wrong ones\n"
    "  --engine COMMAND  check another program, which a shell starts for each file\n"
    "  --timeout MS      how long that program may take for each reply (5000)\n"
    "  --all             explain every difference, not only a game's first\n"
    "  --tap             report in the Test Anything Protocol\n"
    "\n"
    "Exit status: 0; 1 if a reply differs; 2 for wrong usage or a file that is no replay.\n";

enum { DEFAULT_TIMEOUT_MS = 5000, MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000 };

typedef struct {
    ReplayOptions options;
    bool tap, output_failed;
    size_t passed, failed, updated;
    ExitStatus status;
} Verify;

/* ---- Reporting ---- */

static void print(Verify *verify, const Buffer *lines) {
    if (verify->output_failed) return;
    if (lines->failed) io_complain("out of memory");
    verify->output_failed = lines->failed || !io_print(buffer_text(lines));
}

static void print_tap(Verify *verify, const char *path, const ReplayResult *result) {
    Buffer name = {0}, lines = {0};
    buffer_add_escaped(&name, text_of(path), QUOTE_TERMINAL);
    buffer_printf(&lines, "%s %zu - ", result->status == EXIT_FINE ? "ok" : "not ok",
                  verify->passed + verify->failed + verify->updated);
    /* Unescaped, a name with `# TODO` in it would turn a failure into a pass. */
    for (size_t i = 0; i < name.size; i++)
        buffer_printf(&lines, "%s%c", strchr("#\\", name.bytes[i]) ? "\\" : "", name.bytes[i]);
    buffer_add(&lines, text_of("\n"));
    for (Text rest = buffer_text(&result->report); rest.size > 0;) {
        Text line = text_take_until(&rest, '\n');
        buffer_printf(&lines, "#%s%.*s\n", line.size > 0 ? " " : "", (int)line.size, line.bytes);
    }
    if (result->status == EXIT_TROUBLE) buffer_printf(&lines, "# %s\n", result->trouble.message);
    lines.failed |= name.failed;
    print(verify, &lines);
    buffer_free(&name);
    buffer_free(&lines);
}

static void report(Verify *verify, const char *path, const ReplayResult *result) {
    if (result->status != EXIT_FINE)
        verify->failed++;
    else if (result->updated.size > 0)
        verify->updated++;
    else
        verify->passed++;
    if (result->status > verify->status) verify->status = result->status;

    if (verify->tap)
        print_tap(verify, path, result);
    else
        print(verify, &result->report);
    if (result->status == EXIT_TROUBLE && result->line > 0)
        io_complain("%s:%" PRIu64 ": %s", path, result->line, result->trouble.message);
    else if (result->status == EXIT_TROUBLE)
        io_complain("%s: %s", path, result->trouble.message);
}

static void print_summary(Verify *verify) {
    Buffer lines = {0};
    if (verify->tap)
        buffer_printf(&lines, "1..%zu\n# ", verify->passed + verify->failed + verify->updated);
    if (verify->options.update) buffer_printf(&lines, "%zu updated, ", verify->updated);
    buffer_printf(&lines, "%zu passed, %zu failed\n", verify->passed, verify->failed);
    print(verify, &lines);
    buffer_free(&lines);
}

/* ---- Files ---- */

static bool is_standard_input(const char *path) { return strcmp(path, "-") == 0; }

static ReplayResult trouble(const char *doing, const char *problem) {
    ReplayResult result = {.status = EXIT_TROUBLE};
    fault_set(&result.trouble, FAULT_IO, "%s%s", doing, problem);
    return result;
}

static ReplayResult run_file(const char *path, const ReplayOptions *options) {
    if (options->update && is_standard_input(path))
        return trouble("cannot update: ", "not an ordinary file");
    Buffer bytes = {0};
    int fd = is_standard_input(path) ? io_private(dup(STDIN_FILENO)) : io_open(path, O_RDONLY);
    bool read = fd >= 0 && io_read_all(fd, &bytes);
    io_close(fd);
    ReplayResult result = read ? replay_run(path, buffer_text(&bytes), options)
                               : trouble("cannot read: ", strerror(errno));
    buffer_free(&bytes);

    const char *problem =
        result.updated.size > 0 ? replace_file(path, buffer_text(&result.updated)) : NULL;
    if (!problem) return result;
    replay_free(&result);
    return trouble("cannot update: ", problem);
}

static void visit(void *context, const char *path, const char *problem) {
    Verify *verify = context;
    if (verify->output_failed) return;
    ReplayResult result = problem ? trouble("", problem) : run_file(path, &verify->options);
    child_pass_interruption_on();
    report(verify, path, &result);
    replay_free(&result);
}

static bool wants_colour(void) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

ExitStatus verify_main(char **arguments, Settings settings) {
    Verify verify = {.options = {.settings = settings}};
    ReplayOptions *options = &verify.options;
    uint64_t timeout = 0;
    const Flag known[] = {
        {"--update", .present = &options->update},
        {"--engine", .string = &options->engine},
        {"--timeout", .number = &timeout, .min = 1, .max = MAX_TIMEOUT_MS},
        {"--all", .present = &options->all},
        {"--tap", .present = &verify.tap},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;
    if (flags.count == 0) return io_complain("verify needs a replay file, or a folder of them");
    if (timeout && !options->engine) return io_complain("--timeout goes only with --engine");
    if (options->update && options->engine)
        return io_complain(
            "--update with --engine would write that engine's mistakes into the files; "
            "update without it, then check with it");
    if (options->engine && !child_catch_signals())
        return io_complain("cannot start an engine: %s", strerror(errno));
    options->timeout = (Nanoseconds)(timeout ? timeout : DEFAULT_TIMEOUT_MS) * CLOCK_MILLISECOND;
    options->colour = !verify.tap && wants_colour();

    for (char **path = flags.operands; *path; path++)
        if (is_standard_input(*path))
            visit(&verify, *path, NULL);
        else
            walk_replays(*path, visit, &verify);
    print_summary(&verify);
    return verify.output_failed ? EXIT_TROUBLE : verify.status;
}

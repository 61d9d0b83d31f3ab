/* `verify`: checks replay files against the engine. */
#include "base/flags.h"
#include "replay/compare.h"
#include "replay/script.h"
#include "replay/walk.h"
#include "tools/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

static const char usage[] = "Usage: 2048-engine verify PATH...\n";

typedef struct {
    Settings settings;
    size_t passed, failed;
    ExitStatus status;
} Verify;

static void collect(void *context, Text bytes) { buffer_add(context, bytes); }

static ExitStatus check(const char *path, Text bytes, Settings settings) {
    Lines encoding;
    Buffer decoded = {0}, reply = {0}, report = {0};
    Comparer comparer = {0};
    Script script = {.rest = script_decode(bytes, &encoding, &decoded)};
    Interpreter *engine = interpreter_create(settings, (Drain){collect, &reply});
    for (Exchange exchange; engine && script_next(&script, &exchange);) {
        reply.size = 0;
        interpreter_run(engine, exchange.command, exchange.number);
        reply_flush(&engine->reply);
        Mismatch mismatch;
        if (compare_reply(&comparer, exchange.reply, buffer_text(&reply), &mismatch)) continue;
        buffer_add_escaped(&report, text_of(path), QUOTE_TERMINAL);
        buffer_printf(&report, ":%" PRIu64 ":\n  expected: ", exchange.number);
        buffer_add_escaped(&report, mismatch.expected, QUOTE_TERMINAL);
        buffer_printf(&report, "\n    actual: ");
        buffer_add_escaped(&report, mismatch.actual, QUOTE_TERMINAL);
        buffer_printf(&report, "\n");
    }
    ExitStatus status = report.size > 0 ? EXIT_FAILED : EXIT_FINE;
    if (!engine || decoded.failed || reply.failed || report.failed || comparer.words.failed)
        status = io_complain("out of memory");
    else if (script.mistake)
        status = io_complain("%s:%" PRIu64 ": %s", path, script.number, script.mistake);
    else if (!io_print(buffer_text(&report)))
        status = EXIT_TROUBLE;
    interpreter_destroy(engine);
    compare_free(&comparer);
    buffer_free(&decoded);
    buffer_free(&reply);
    buffer_free(&report);
    return status;
}

static void visit(void *context, const char *path, const char *problem) {
    Verify *verify = context;
    Buffer bytes = {0};
    int fd = problem ? -1 : io_open(path, O_RDONLY);
    if (!problem && (fd < 0 || !io_read_all(fd, &bytes))) problem = strerror(errno);
    io_close(fd);
    ExitStatus status = problem ? io_complain("%s: %s", path, problem)
                                : check(path, buffer_text(&bytes), verify->settings);
    buffer_free(&bytes);
    verify->passed += status == EXIT_FINE;
    verify->failed += status != EXIT_FINE;
    if (status > verify->status) verify->status = status;
}

ExitStatus verify_main(char **arguments, Settings settings) {
    Flags flags = flags_parse(arguments, (const Flag[]){{0}}, usage);
    if (flags.done) return flags.status;
    if (flags.count == 0) return io_complain("verify needs a replay file, or a folder of them");
    settings.scores.scratch = true;
    Verify verify = {.settings = settings};
    for (char **path = flags.operands; *path; path++)
        walk_replays(*path, visit, &verify);
    char summary[64];
    snprintf(summary, sizeof summary, "%zu passed, %zu failed\n", verify.passed, verify.failed);
    return io_print(text_of(summary)) ? verify.status : EXIT_TROUBLE;
}

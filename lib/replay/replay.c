#include "replay/replay.h"

#include "replay/expect.h"
#include "replay/foreign.h"
#include "replay/tally.h"
#include "replay/update.h"
#include "replay/words.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    const ReplayOptions *options;
    ReplayResult result;
    Interpreter *engine; /* NULL if it is the foreign one that answers */
    Foreign *foreign;
    Buffer reply, pinned;
    Comparer comparer;
    Update update;
    Diff diff;
    Tally tally;
    uint64_t rewritten;
} Run;

static bool give_up(Run *run, uint64_t line, const char *cause) {
    run->result.status = EXIT_TROUBLE;
    run->result.line = line;
    return REJECT(&run->result.trouble, "%s", cause);
}

/* ---- Asking: each leaves the answer in `reply`, or is false and ends the run ---- */

static void collect(void *reply, Text bytes) { buffer_add(reply, bytes); }

static bool ask_ours(Run *run, Text command, uint64_t line) {
    Interpreter *engine = run->engine;
    run->reply.size = 0;
    Answer answer = command.size > LINES_MAX_SIZE
                        ? interpreter_run_skipped(engine, LINES_TOO_LONG, line)
                        : interpreter_run(engine, command, line);
    reply_flush(&engine->reply);
    if (answer == ANSWER_ERR && expect_was_mishap(engine))
        return give_up(run, line, engine->fault.message);
    return !run->reply.failed;
}

/* Replies that depend on a seed can only be written down together with it. */
static bool ask_to_update(Run *run, const Exchange *exchange) {
    if (!ask_ours(run, exchange->command, exchange->number)) return false;
    if (!expect_pin_seed(run->engine, exchange->command, &run->pinned)) return true;
    diff_place(&run->diff, exchange->number);
    buffer_printf(&run->result.report, "'random' is now the seed %" PRIu64 "\n",
                  run->engine->random_seed);
    update_replace(&run->update, exchange->command, buffer_text(&run->pinned));
    return !run->pinned.failed && ask_ours(run, buffer_text(&run->pinned), exchange->number);
}

static bool ask_foreign(Run *run, const Exchange *exchange) {
    run->reply.size = 0;
    ExitStatus status = foreign_ask(run->foreign, exchange->command, &run->reply);
    if (status == EXIT_FINE) return !run->reply.failed;
    if (status == EXIT_TROUBLE) return give_up(run, 0, run->foreign->why);
    tally_end_game(&run->tally);
    diff_no_reply(&run->diff, exchange, run->foreign->why, buffer_text(&run->reply));
    run->result.status = EXIT_FAILED;
    return false;
}

/* ---- Running ---- */

static bool starts_game(const Exchange *exchange) {
    Text name = words_first(exchange->command);
    return text_is(name, "new") || text_is(name, "batch");
}

static void on_difference(Run *run, const Exchange *exchange, Mismatch mismatch) {
    Text reply = buffer_text(&run->reply);
    if (run->options->update) {
        update_reply(&run->update, &run->comparer, exchange, reply);
        run->rewritten++;
        return;
    }
    run->result.status = EXIT_FAILED;
    if (!tally_difference(&run->tally, exchange->number)) return;
    diff_mismatch(&run->diff, &run->comparer, exchange, reply, mismatch);
    run->diff.comment.size = 0; /* once is enough */
    if (run->engine && run->engine->random_word.size > 0)
        buffer_printf(&run->result.report,
                      "  'random' is a new seed each time; --update picks one\n");
}

static bool run_exchange(Run *run, const Exchange *exchange) {
    bool starts = starts_game(exchange), updating = run->options->update;
    if (starts) tally_end_game(&run->tally);
    if (starts || exchange->comment.size > 0) run->diff.comment = exchange->comment;
    bool answered = run->foreign ? ask_foreign(run, exchange)
                    : updating   ? ask_to_update(run, exchange)
                                 : ask_ours(run, exchange->command, exchange->number);
    if (!answered) return false;

    Mismatch mismatch;
    bool holds =
        compare_reply(&run->comparer, exchange->reply, buffer_text(&run->reply), &mismatch);
    if (!holds) on_difference(run, exchange, mismatch);
    run->diff.before = text_head(exchange->reply, holds ? exchange->reply.size : 0);
    return true;
}

static void run_script(Run *run, Script script) {
    const ReplayOptions *options = run->options;
    Settings settings = options->settings;
    settings.scores = (ScoresPlace){.scratch = true};
    Foreign foreign;
    if (!options->foreign)
        run->engine = interpreter_create(settings, (Drain){collect, &run->reply});
    else if (foreign_start(&foreign, options->foreign, options->timeout))
        run->foreign = &foreign;
    if (!run->engine && !run->foreign) {
        give_up(run, 0, options->foreign ? strerror(errno) : "out of memory");
        return;
    }
    for (Exchange exchange; script_next(&script, &exchange) && run_exchange(run, &exchange);)
        continue;
    tally_end_file(&run->tally);
    if (run->foreign) foreign_stop(&foreign);
    run->foreign = NULL;
    interpreter_destroy(run->engine);
}

static void finish_update(Run *run, const Lines *encoding) {
    ReplayResult *result = &run->result;
    if (run->rewritten == 0) {
        result->report.size = 0; /* a file that passes keeps even its `random` */
    } else if (update_finish(&run->update, encoding, &result->updated)) {
        diff_place(&run->diff, 0);
        buffer_printf(&result->report, "updated %" PRIu64 " %s\n", run->rewritten,
                      run->rewritten == 1 ? "reply" : "replies");
    } else {
        give_up(run, 0, "its UTF-16 is broken, and would be changed by an update");
    }
}

static void release(Run *run, Buffer *buffer) {
    if (buffer->failed) give_up(run, 0, "out of memory");
    buffer_free(buffer);
}

ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options) {
    Lines encoding;
    Buffer decoded = {0};
    Text text = script_decode(bytes, &encoding, &decoded);
    Run run = {.options = options, .update = {.rest = text}};
    ReplayResult *result = &run.result;
    run.diff = (Diff){.file = name, .colour = options->colour, .out = &result->report};
    run.tally = (Tally){.diff = &run.diff, .all = options->all};

    /* A mistake anywhere is found before any command runs. */
    const Script script = {.rest = text, .unfinished = options->update};
    Script checked = script;
    for (Exchange exchange; script_next(&checked, &exchange);)
        continue;
    if (checked.mistake) give_up(&run, checked.number, checked.mistake);
    if (result->status != EXIT_TROUBLE) run_script(&run, script);
    if (result->status == EXIT_FINE && options->update) finish_update(&run, &encoding);

    release(&run, &decoded);
    release(&run, &run.reply);
    release(&run, &run.pinned);
    release(&run, &run.comparer.words);
    release(&run, &run.update.text);
    if (result->report.failed || result->updated.failed) give_up(&run, 0, "out of memory");
    if (result->status == EXIT_TROUBLE) replay_free(result);
    return *result;
}

void replay_free(ReplayResult *result) {
    buffer_free(&result->report);
    buffer_free(&result->updated);
}

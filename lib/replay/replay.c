#include "replay/replay.h"

#include "replay/diff.h"
#include "replay/expect.h"
#include "replay/foreign.h"
#include "replay/update.h"
#include "replay/words.h"

#include <errno.h>
#include <inttypes.h>

enum { MOST_EXPLAINED = 10 };

typedef struct {
    const ReplayOptions *options;
    ReplayResult result;
    Interpreter *engine; /* NULL if it is the foreign one that answers */
    Foreign *foreign;
    Buffer reply, pinned;
    Comparer comparer;
    Update update;
    Diff diff;
    uint64_t differences, explained, games_explained;
    bool game_explained;
    uint64_t followers, first_follower; /* later differences in that game, and the first's line */
} Run;

static bool give_up(Run *run, uint64_t line, const char *cause) {
    run->result.status = EXIT_TROUBLE;
    run->result.line = line;
    return REJECT(&run->result.trouble, "%s", cause);
}

static const char *plural(uint64_t count, const char *one, const char *more) {
    return count == 1 ? one : more;
}

/* ---- Games: after one's first difference, the rest usually follow from it ---- */

static void end_game(Run *run) {
    if (run->followers > 0)
        buffer_printf(&run->result.report,
                      "  %" PRIu64 " more %s in this game, from line %" PRIu64 "\n", run->followers,
                      plural(run->followers, "difference", "differences"), run->first_follower);
    if (run->game_explained) buffer_add(&run->result.report, text_of("\n"));
    run->explained += run->followers;
    run->followers = 0;
    run->game_explained = false;
}

static bool starts_game(const Exchange *exchange) {
    Text name = words_first(exchange->command);
    return text_is(name, "new") || text_is(name, "batch");
}

static void report_difference(Run *run, const Exchange *exchange, Mismatch mismatch) {
    if (run->options->all) end_game(run);
    if (run->game_explained) {
        if (run->followers++ == 0) run->first_follower = exchange->number;
    } else if (run->options->all || run->games_explained++ < MOST_EXPLAINED) {
        diff_mismatch(&run->diff, &run->comparer, exchange, buffer_text(&run->reply), mismatch);
        if (run->engine && run->engine->random_word.size > 0)
            buffer_printf(&run->result.report,
                          "  'random' is a new seed on each run; --update picks one\n");
        run->game_explained = true;
        run->explained++;
    }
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
    end_game(run);
    diff_no_reply(&run->diff, exchange, run->foreign->why, buffer_text(&run->reply));
    run->game_explained = true;
    run->result.status = EXIT_FAILED;
    return false;
}

/* ---- Running ---- */

static bool run_exchange(Run *run, const Exchange *exchange) {
    bool starts = starts_game(exchange), updating = run->options->update;
    if (starts) end_game(run);
    if (starts || exchange->comment.size > 0) run->diff.comment = exchange->comment;
    bool answered = run->foreign ? ask_foreign(run, exchange)
                    : updating   ? ask_to_update(run, exchange)
                                 : ask_ours(run, exchange->command, exchange->number);
    if (!answered) return false;

    Mismatch mismatch;
    bool holds =
        compare_reply(&run->comparer, exchange->reply, buffer_text(&run->reply), &mismatch);
    run->differences += !holds;
    if (!holds && updating)
        update_reply(&run->update, &run->comparer, exchange, buffer_text(&run->reply));
    if (!holds && !updating) report_difference(run, exchange, mismatch);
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
    end_game(run);
    if (run->foreign) foreign_stop(&foreign);
    run->foreign = NULL;
    interpreter_destroy(run->engine);
}

/* Whether encoding the text gives the bytes back, as it does unless they are broken UTF-16. */
static bool survives_rewriting(Text text, const Lines *encoding) {
    for (size_t size = 1; encoding->encoding == LINES_UTF16 && text.size > 0;
         text = text_from(text, size))
        if ((size = unicode_decode(text, &(uint32_t){0})) == 0) return false;
    return true;
}

static void conclude(Run *run, Text text, const Lines *encoding) {
    Buffer *report = &run->result.report;
    uint64_t count = run->differences - run->explained;
    if (!run->options->update) {
        if (run->differences > 0) run->result.status = EXIT_FAILED;
        if (count == 0) return;
        diff_place(&run->diff, 0);
        buffer_printf(report, "%" PRIu64 " more %s in later games; --all shows them\n\n", count,
                      plural(count, "difference", "differences"));
    } else if (count == 0) {
        report->size = 0; /* a file that passes keeps even its `random` */
    } else if (!survives_rewriting(text, encoding)) {
        give_up(run, 0, "its UTF-16 is broken, and would be changed by an update");
    } else {
        diff_place(&run->diff, 0);
        buffer_printf(report, "updated %" PRIu64 " %s\n", count, plural(count, "reply", "replies"));
        update_finish(&run->update, encoding, &run->result.updated);
    }
}

ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options) {
    Lines encoding;
    Buffer decoded = {0};
    Text text = script_decode(bytes, &encoding, &decoded);
    Run run = {.options = options, .update = {.rest = text}};
    ReplayResult *result = &run.result;
    run.diff = (Diff){.file = name, .colour = options->colour, .out = &result->report};

    /* A mistake anywhere is found before any command runs. */
    const Script script = {.rest = text, .unfinished = options->update};
    Script checked = script;
    for (Exchange exchange; script_next(&checked, &exchange);)
        continue;
    if (checked.mistake) give_up(&run, checked.number, checked.mistake);
    if (result->status != EXIT_TROUBLE) run_script(&run, script);
    if (result->status != EXIT_TROUBLE) conclude(&run, text, &encoding);

    bool no_memory = result->report.failed || result->updated.failed;
    Buffer *used[] = {&decoded, &run.reply, &run.pinned, &run.comparer.words, &run.update.text};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        no_memory |= used[i]->failed;
        buffer_free(used[i]);
    }
    if (no_memory) give_up(&run, 0, "out of memory");
    if (result->status == EXIT_TROUBLE) replay_free(result);
    return *result;
}

void replay_free(ReplayResult *result) {
    buffer_free(&result->report);
    buffer_free(&result->updated);
}

#include "replay/replay.h"

#include "base/encoding.h"
#include "commands/commands.h"
#include "protocol/options.h"
#include "replay/other_engine.h"
#include "replay/update.h"

#include <inttypes.h>

typedef struct {
    const ReplayOptions *options;
    ReplayResult result;
    Interpreter *engine; /* one of these two is NULL */
    OtherEngine *other;
    Buffer reply, pinned;
    Comparer comparer;
    Update update;
    Explainer explainer;
    uint64_t rewritten;
    uint64_t changed,
        first_changed; /* replies that hold only by leeway, and the first one's line */
} Run;

static bool give_up(Run *run, uint64_t line, const char *cause) {
    run->result.status = EXIT_TROUBLE;
    run->result.line = line;
    return REJECT(&run->result.trouble, "%s", cause);
}

/* ---- Asking. Each function leaves the answer in `reply`, or returns false to end the run. ---- */

static void collect(void *reply, Text bytes) { buffer_add(reply, bytes); }

static bool ask_ours(Run *run, Text command, uint64_t line) {
    Interpreter *engine = run->engine;
    run->reply.size = 0;
    Answer answer = command.size > LINES_MAX_SIZE
                        ? interpreter_run_skipped(engine, LINES_TOO_LONG, line)
                        : interpreter_run(engine, command, line);
    reply_flush(&engine->reply);
    if (answer == ANSWER_ERR && engine->fault.transient)
        return give_up(run, line, engine->fault.message);
    return !run->reply.failed;
}

/* A reply that depends on a seed can be written down only together with that seed. */
static bool ask_to_update(Run *run, const Exchange *exchange) {
    Text command = exchange->command;
    if (expect_find_random(command).size > 0) {
        uint64_t seed = system_entropy();
        if (!expect_pin_seed(command, seed, &run->pinned)) return false;
        explain_place(&run->explainer, exchange->number);
        buffer_printf(&run->result.report, "'random' is now the seed %" PRIu64 "\n", seed);
        command = buffer_text(&run->pinned);
        update_replace(&run->update, exchange->command, command);
    }
    return ask_ours(run, command, exchange->number);
}

static bool ask_other(Run *run, const Exchange *exchange) {
    ExitStatus status = other_ask(run->other, exchange->command, &run->reply);
    if (status == EXIT_FINE) return !run->reply.failed;
    if (status == EXIT_TROUBLE)
        return give_up(run, 0, "the shell cannot run the command given to --engine");
    explain_no_reply(&run->explainer, exchange, run->other->why, buffer_text(&run->reply));
    run->result.status = EXIT_FAILED;
    return false;
}

/* ---- Running ---- */

static bool starts_game(const Exchange *exchange) {
    Text name = words_first(exchange->command);
    return text_is(name, "new") || text_is(name, "batch");
}

static Leeway leeway_of(Text line) {
    const Command *command = commands_find(words_first(line));
    if (!command) return LEEWAY_NONE;
    /* This release records only that `help` succeeded, but files exist that hold its whole text. */
    if (strcmp(command->name, "help") == 0) return LEEWAY_WORDING;
    return command->stability == REPLY_VALUES_VARY  ? LEEWAY_VALUES
           : command->stability == REPLY_LINES_VARY ? LEEWAY_LINES
                                                    : LEEWAY_NONE;
}

/* Compares exactly, and if that fails, with the command's leeway, which stays set for an update. */
static bool compare(Run *run, const Exchange *exchange, Mismatch *mismatch) {
    Comparer *comparer = &run->comparer;
    Text reply = buffer_text(&run->reply);
    comparer->leeway = LEEWAY_NONE;
    if (compare_reply(comparer, exchange->reply, reply, mismatch)) return true;
    if (!run->options->exact) comparer->leeway = leeway_of(exchange->command);
    if (comparer->leeway == LEEWAY_NONE ||
        !compare_reply(comparer, exchange->reply, reply, mismatch))
        return false;
    if (run->changed++ == 0) run->first_changed = exchange->number;
    return true;
}

static void mention_changes(Run *run) {
    if (run->changed == 0) return;
    explain_place(&run->explainer, run->first_changed);
    buffer_printf(&run->result.report,
                  "other values in %" PRIu64
                  " %s that may change between releases; --exact compares them\n",
                  run->changed, run->changed == 1 ? "reply" : "replies");
}

static bool rewrite(Run *run, const Exchange *exchange) {
    const char *unmarked = update_find_unmarked_command(exchange);
    if (unmarked)
        return give_up(run, script_line_number(exchange, unmarked),
                       "a command with no '> ' before it");
    update_reply(&run->update, exchange, buffer_text(&run->reply));
    run->rewritten++;
    return true;
}

static void report_difference(Run *run, const Exchange *exchange, Mismatch mismatch) {
    run->result.status = EXIT_FAILED;
    if (explain_difference(&run->explainer, exchange, buffer_text(&run->reply), mismatch) &&
        run->engine && expect_find_random(exchange->command).size > 0)
        buffer_printf(&run->result.report,
                      "  'random' is a new seed each time; --update picks one\n");
}

static bool run_exchange(Run *run, const Exchange *exchange) {
    bool starts = starts_game(exchange), updating = run->options->update;
    if (starts) explain_end_game(&run->explainer);
    if (starts || exchange->comment.size > 0) explain_heading(&run->explainer, exchange->comment);
    bool answered = run->other ? ask_other(run, exchange)
                    : updating ? ask_to_update(run, exchange)
                               : ask_ours(run, exchange->command, exchange->number);
    if (!answered) return false;

    Mismatch mismatch;
    bool holds = compare(run, exchange, &mismatch);
    if (!holds && updating) return rewrite(run, exchange);
    if (!holds) report_difference(run, exchange, mismatch);
    run->explainer.before = text_head(exchange->reply, holds ? exchange->reply.size : 0);
    return true;
}

static void run_script(Run *run, Script script) {
    const ReplayOptions *options = run->options;
    Settings settings = options->settings;
    settings.scores = (ScoresPlace){.scratch = true};
    OtherEngine other;
    if (!options->engine)
        run->engine = interpreter_create(settings, (Drain){collect, &run->reply});
    else if (other_start(&other, options->engine, options->timeout))
        run->other = &other;
    if (!run->engine && !run->other) {
        give_up(run, 0, options->engine ? strerror(errno) : "out of memory");
        return;
    }
    for (Exchange exchange; script_next(&script, &exchange) && run_exchange(run, &exchange);)
        continue;
    explain_end_file(&run->explainer);
    if (run->other) other_stop(&other);
    run->other = NULL;
    interpreter_destroy(run->engine);
}

static void finish_update(Run *run, const Encoding *encoding) {
    ReplayResult *result = &run->result;
    if (run->rewritten == 0) {
        result->report.size = 0; /* a file that passes keeps even its `random` */
    } else if (encoding_encode(encoding, update_finish(&run->update), &result->updated)) {
        explain_place(&run->explainer, 0);
        buffer_printf(&result->report, "updated %" PRIu64 " %s\n", run->rewritten,
                      run->rewritten == 1 ? "reply" : "replies");
    } else {
        give_up(run, 0, "its UTF-16 is broken, and would be changed by an update");
    }
}

/* Frees a buffer. If it ever ran out of memory, the whole result is in doubt. */
static void release(Run *run, Buffer *buffer) {
    if (buffer->failed) give_up(run, 0, "out of memory");
    buffer_free(buffer);
}

ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options) {
    Encoding encoding = {0};
    Buffer decoded = {0};
    Text text = encoding_decode_all(&encoding, bytes, &decoded);
    Run run = {.options = options, .update = {.rest = text, .comparer = &run.comparer}};
    ReplayResult *result = &run.result;
    run.explainer = (Explainer){.out = &result->report,
                                .comparer = &run.comparer,
                                .file = name,
                                .colour = options->colour,
                                .all = options->all,
                                .rules = options->rules};

    /* A mistake anywhere is found before any command runs. */
    const Script script = {.rest = text, .unfinished = options->update};
    Script checked = script;
    for (Exchange exchange; script_next(&checked, &exchange);)
        continue;
    if (checked.mistake) give_up(&run, checked.number, checked.mistake);
    if (result->status != EXIT_TROUBLE) run_script(&run, script);
    if (result->status == EXIT_FINE && options->update) finish_update(&run, &encoding);
    mention_changes(&run);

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

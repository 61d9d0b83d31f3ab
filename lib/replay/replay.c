#include "replay/replay.h"

#include "base/encoding.h"
#include "replay/other_engine.h"
#include "replay/record.h"
#include "replay/update.h"
#include "system/scratch.h"

#include <inttypes.h>

enum { MOST_GAMES_EXPLAINED = 10 };

/* How often something happened, and on which line it first did. */
typedef struct {
    uint64_t count, first;
} Tally;

typedef struct {
    const ReplayOptions *options;
    ReplayResult result;
    Interpreter *engine; /* beside another program, it only keeps the game for checking advice */
    Outline outline;
    OtherEngine *other; /* or NULL */
    Buffer heard, fresh;
    Update update;
    Explainer explainer;
    Text comment, before; /* for the next Difference */
    bool game_failed;
    uint64_t games_failed;
    Tally rewritten, changed; /* the second are replies that hold only as other advice */
    Tally followers, unexplained;
} Run;

static void tally(Tally *tally, uint64_t line) {
    if (tally->count++ == 0) tally->first = line;
}

static Stability stability_of(const Exchange *exchange) {
    return exchange->known ? exchange->known->stability : REPLY_FROZEN;
}

static bool give_up(Run *run, uint64_t line, const char *cause) {
    run->result.status = EXIT_TROUBLE;
    run->result.line = line;
    return REJECT(&run->result.trouble, "%s", cause);
}

/* ---- Asking. A function that returns false ends the run. ---- */

static bool ask_ours(Run *run, const Exchange *exchange, Answer *answer) {
    Interpreter *engine = run->engine;
    outline_clear(&run->outline);
    *answer = exchange->command.size > LINES_MAX_SIZE
                  ? interpreter_run_skipped(engine, LINES_TOO_LONG, exchange->number)
                  : interpreter_run(engine, exchange->command, exchange->number);
    if (*answer == ANSWER_ERR && engine->fault.transient)
        return give_up(run, exchange->number, engine->fault.message);
    return !run->outline.text.failed;
}

/* A program that exits at the end of a game is started again for the next one. */
static bool ask_other(Run *run, const Exchange *exchange) {
    if (run->other->left && !exchange->starts_game) return true;
    if (run->other->left && !other_restart(run->other)) return give_up(run, 0, strerror(errno));
    ExitStatus status = other_ask(run->other, exchange->command, &run->heard);
    if (run->other->left && findings_excuse_exit(run->options->findings, exchange)) {
        run->result.status = EXIT_FAILED;
        return ask_other(run, exchange);
    }
    if (status == EXIT_FINE) return !run->heard.failed;
    if (status == EXIT_TROUBLE)
        return give_up(run, 0, "the shell cannot run the command given to --engine");
    findings_add_no_reply(run->options->findings, exchange, run->other->why,
                          buffer_text(&run->heard));
    if (run->options->all)
        explain_no_reply(&run->explainer, exchange, run->other->why, buffer_text(&run->heard));
    run->result.status = EXIT_FAILED;
    return false;
}

/* ---- Updating ---- */

static bool update(Run *run, const Exchange *exchange, Answer answer, const Advice *advice,
                   bool holds) {
    if (run->engine->pin.part.bytes && !run->engine->pin.with[0])
        return holds || give_up(run, exchange->number,
                                "the time ran out, and no depth repeats "
                                "the reply; give it more time, or none");
    if (run->engine->pin.part.bytes) {
        run->fresh.size = 0;
        record_command(run->engine, exchange->command, &run->fresh);
        update_replace(&run->update, exchange->command, buffer_text(&run->fresh));
        explain_place(&run->explainer, exchange->number);
        const char *with = run->engine->pin.with;
        buffer_printf(&run->result.report, "%s %s\n",
                      text_is_digit(*with) ? "'random' is now the seed" : "the command now has",
                      with);
    }
    if (holds) return true;
    run->fresh.size = 0;
    record_reply(run->engine, answer, true, &run->fresh);
    if (run->fresh.failed) return false;
    /* The lines of `help` look like commands, so they excuse none. */
    bool is_prose = stability_of(exchange) == REPLY_PROSE;
    Text word = update_find_foreign_word(exchange,
                                         buffer_text(is_prose ? &run->fresh : &run->outline.text));
    if (word.size > 0) {
        give_up(run, replay_line_number(exchange, word.bytes), "a command with no '> ' before it");
        return !commands_find(word) &&
               REJECT(&run->result.trouble,
                      "the reply cannot hold %s; correct the line, or delete it",
                      quote(word).string);
    }
    update_reply(&run->update, exchange, buffer_text(&run->fresh), advice);
    tally(&run->rewritten, exchange->number);
    return true;
}

/* ---- Reporting. A game's later differences usually follow from its first. ---- */

static void end_explanation(Run *run) {
    if (run->followers.count > 0)
        buffer_printf(&run->result.report,
                      "  %" PRIu64 " more difference%s in this game, from line %" PRIu64 "\n",
                      run->followers.count, run->followers.count == 1 ? "" : "s",
                      run->followers.first);
    if (run->game_failed && !run->options->all && !run->other &&
        run->games_failed <= MOST_GAMES_EXPLAINED)
        buffer_add(&run->result.report, text_of("\n"));
    run->followers.count = run->game_failed = 0;
}

static void report_difference(Run *run, const Difference *difference) {
    bool all = run->options->all, follows = run->game_failed;
    run->games_failed += !follows;
    run->game_failed = true;
    if (!all && run->other) return; /* the findings explain it */
    if (!all && (follows || run->games_failed > MOST_GAMES_EXPLAINED)) {
        tally(run->games_failed > MOST_GAMES_EXPLAINED ? &run->unexplained : &run->followers,
              difference->exchange->number);
        return;
    }
    explain_difference(&run->explainer, difference);
    if (!run->other && run->engine->pin.part.bytes)
        buffer_printf(&run->result.report, "  this command gets another reply on each run; "
                                           "--update makes it repeatable\n");
    if (all) buffer_add(&run->result.report, text_of("\n"));
}

static void mention(Run *run, uint64_t count, uint64_t line, const char *before, const char *one,
                    const char *many, const char *after) {
    if (count == 0) return;
    explain_place(&run->explainer, line);
    buffer_printf(&run->result.report, "%s%" PRIu64 " %s%s\n", before, count,
                  count == 1 ? one : many, after);
}

static void end_report(Run *run) {
    end_explanation(run);
    if (run->options->update && run->rewritten.count == 0)
        run->result.report.size = 0; /* a file that passes keeps even its `random` */
    mention(run, run->rewritten.count, 0, "updated ", "reply", "replies", "");
    mention(run, run->unexplained.count, 0, "", "more difference", "more differences",
            " in later games; --all shows them\n");
    mention(run, run->other ? run->games_failed : 0, 0, "", "game differs", "games differ", "");
    mention(run, run->changed.count, run->changed.first, "other values in ", "reply", "replies",
            " that may change between releases; --exact compares them");
}

/* ---- Running ---- */

static bool compare(Run *run, const Advice *advice, Difference *difference) {
    difference->reply = buffer_text(run->other ? &run->heard : &run->outline.text);
    if (compare_reply(NULL, difference)) return true;
    if (!advice || !compare_reply(advice, difference)) return false;
    tally(&run->changed, difference->exchange->number);
    return true;
}

static bool run_exchange(Run *run, const Exchange *exchange) {
    const ReplayOptions *options = run->options;
    Stability stability = stability_of(exchange);
    if (exchange->starts_game) {
        end_explanation(run);
        run->before = (Text){0};
    }
    if (exchange->starts_game || exchange->comment.size > 0) run->comment = exchange->comment;
    Answer answer = ANSWER_NONE;
    if ((!run->other || stability == REPLY_FROZEN) && !ask_ours(run, exchange, &answer))
        return false;
    if (run->other && !ask_other(run, exchange)) return false;
    if (run->other && run->other->left) return true;

    Advice leeway = {exchange->known, exchange->command, run->engine};
    const Advice *advice = stability == REPLY_ADVICE && !options->exact ? &leeway : NULL;
    Difference difference = {exchange, .comment = run->comment, .before = run->before};
    bool holds = compare(run, advice, &difference);
    if (options->update) return update(run, exchange, answer, advice, holds);
    if (!holds) run->result.status = EXIT_FAILED;
    if (!holds && run->other) {
        findings_skip_other_lines(options->findings, exchange, &run->heard);
        holds = compare(run, advice, &difference);
    }
    if (run->other ? findings_add(options->findings, &difference, holds) : !holds)
        report_difference(run, &difference);
    Text expected = text_head(exchange->reply, holds || run->other ? exchange->reply.size : 0);
    run->before = replay_take_expected(&expected);
    return true;
}

static void run_file(Run *run, ReplayFile file) {
    const ReplayOptions *options = run->options;
    Settings settings = options->settings;
    settings.scores = (ScoresPlace){.scratch = true};
    run->engine = interpreter_create(settings, (Sink){0});
    OtherEngine other;
    if (!run->engine) {
        give_up(run, 0, "out of memory");
    } else if (options->engine && !other_start(&other, options->engine, options->timeout)) {
        give_up(run, 0, strerror(errno));
    } else {
        run->engine->reply.outline = &run->outline;
        run->other = options->engine ? &other : NULL;
        for (Exchange exchange; replay_next(&file, &exchange) && run_exchange(run, &exchange);)
            continue;
        end_report(run);
        if (run->other) other_stop(&other);
        run->other = NULL;
    }
    interpreter_destroy(run->engine);
}

ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options) {
    Buffer decoded = {0};
    Text text = encoding_decode_all(&(Encoding){0}, bytes, &decoded);
    Run run = {.options = options, .update = {.rest = text}};
    ReplayResult *result = &run.result;
    run.explainer = (Explainer){&result->report, name, options->colour};
    if (options->engine) options->findings->explainer = run.explainer;

    /* A mistake anywhere is found before any command runs. */
    const ReplayFile file = {.rest = text, .unfinished = options->update};
    ReplayFile checked = file;
    bool is_local = false;
    for (Exchange exchange; replay_next(&checked, &exchange);)
        is_local |= stability_of(&exchange) == REPLY_LOCAL;
    /* Another program may keep a leaderboard in the user's data folder, so it gets an empty one. */
    bool apart = is_local && options->engine;
    if (checked.mistake) {
        give_up(&run, checked.number, checked.mistake);
    } else if (apart && !scratch_begin()) {
        give_up(&run, 0, "no temporary folder can be made for the engine's leaderboard");
    } else {
        run_file(&run, file);
        if (apart) scratch_end();
    }
    if (run.rewritten.count > 0) buffer_add(&run.update.text, run.update.rest);
    result->updated = run.update.text;
    if (run.rewritten.count == 0) result->updated.size = 0;

    if (decoded.failed || run.outline.text.failed || run.heard.failed || run.fresh.failed ||
        result->report.failed || result->updated.failed)
        give_up(&run, 0, "out of memory");
    buffer_free(&decoded);
    outline_free(&run.outline);
    buffer_free(&run.heard);
    buffer_free(&run.fresh);
    if (result->status == EXIT_TROUBLE) replay_free(result);
    return *result;
}

void replay_free(ReplayResult *result) {
    buffer_free(&result->report);
    buffer_free(&result->updated);
}

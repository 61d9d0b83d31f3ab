#include "replay/replay.h"

#include "base/encoding.h"
#include "base/memory.h"
#include "replay/record.h"
#include "replay/update.h"
#include "system/scratch.h"

#include <inttypes.h>

enum { MOST_GAMES_EXPLAINED = 10 };

/* How often something happened, and on which line it first did. */
typedef struct {
    uint64_t count, first;
} Occurrences;

/* The state of one file's run. */
typedef struct {
    const char *name;
    const ReplayOptions *options;
    ReplayResult result;
    Interpreter *engine; /* ours; beside another program, it keeps the game for checking advice */
    OtherEngine *other;  /* the other program, or NULL */
    Buffer reply;        /* to the current command, from the engine that is being checked */
    Buffer fresh;        /* what an update writes: first for the command, and then for its reply */
    Update update;
    Explainer explainer;
    Case current_case; /* its comment and rule carry over to later commands of the same game */
    bool game_failed;  /* a difference was reported in the current game */
    uint64_t games_failed;
    Occurrences rewritten; /* replies that the update rewrote */
    Occurrences changed;   /* replies that match only because advice may change (see compare.h) */
    Occurrences later_differences; /* differences after the first in the current game */
    Occurrences unexplained; /* differences in the failing games beyond MOST_GAMES_EXPLAINED */
} ReplayRun;

static void tally(Occurrences *tally, uint64_t line) {
    if (tally->count++ == 0) tally->first = line;
}

static Stability stability_of(const Exchange *exchange) {
    return exchange->known ? exchange->known->stability : REPLY_FROZEN;
}

/* Ends the run with EXIT_TROUBLE. Returns false, for the caller to pass on. */
static bool give_up(ReplayRun *run, uint64_t line, const char *cause) {
    run->result.status = EXIT_TROUBLE;
    run->result.line = line;
    return REJECT(&run->result.trouble, "%s", cause);
}

static Place place_at(const ReplayRun *run, uint64_t line) { return (Place){run->name, line}; }

/* ---- Getting a reply ---- */

/* Runs the command in our engine. Returns false, which ends the run, after a transient error such
 * as a failed write, since that says nothing about the file. */
static bool ask_ours(ReplayRun *run, const Exchange *exchange) {
    Interpreter *engine = run->engine;
    run->reply.size = 0;
    Answer answer = exchange->command.size > LINES_MAX_SIZE
                        ? interpreter_run_skipped(engine, LINES_TOO_LONG, exchange->number)
                        : interpreter_run(engine, exchange->command, exchange->number);
    reply_flush(&engine->reply);
    if (answer != ANSWER_ERR || !engine->fault.transient) return true;
    return give_up(run, exchange->number, engine->fault.message);
}

/* Sends the command to the other program. Returns false if the run must end.
 *
 * A program may exit at the end of a game. The rest of that game's commands are then skipped, and
 * the program is started again for the next game. */
static bool ask_other(ReplayRun *run, const Exchange *exchange, Text command) {
    const ReplayOptions *options = run->options;
    if (run->other->has_exited && !exchange->starts_game) return true;
    if (run->other->has_exited && !other_restart(run->other))
        return give_up(run, 0, strerror(errno));
    ExitStatus status = other_ask(run->other, command, &run->reply);
    if (status == EXIT_FINE) return true;
    if (status == EXIT_TROUBLE)
        return give_up(run, 0, "the shell cannot run the command given to --engine");

    run->result.status = EXIT_FAILED;
    run->current_case.difference.reply = buffer_text(&run->reply);
    if (!options->update && judge_no_reply(options->judge, &run->current_case, run->other))
        return ask_other(run, exchange, command);
    if (options->update) run->result.report.size = 0; /* the edits that it lists will not be made */
    if (options->all || options->update)
        explain_no_reply(&run->explainer, &run->current_case.difference, run->other->why);
    return false;
}

/* ---- Updating ---- */

/* Rewrites the current command in the file if it would get another reply on the next run. For
 * example, `new random` becomes `new 42`. Returns the command as the file will have it. */
static Text update_command(ReplayRun *run, const Exchange *exchange) {
    const Rewrite *rewrite = &run->engine->rewrite;
    if (rewrite->kind != REWRITE_SEED && rewrite->kind != REWRITE_OPTIONS) return exchange->command;
    run->fresh.size = 0;
    record_command(run->engine, exchange->command, &run->fresh);
    update_replace(&run->update, exchange->command, buffer_text(&run->fresh));
    explain_place(&run->explainer, place_at(run, exchange->number));
    buffer_printf(&run->result.report, "%s %s\n",
                  rewrite->kind == REWRITE_SEED ? "'random' is now the seed"
                                                : "the command now has",
                  rewrite->with);
    return buffer_text(&run->fresh);
}

/* Replaces each line that a replay file would misread, say as a comment or a command, with a gap
 * (`...`). Only another program prints such lines. Returns false if the closing line would be
 * misread, because a gap cannot stand for that line. */
static bool replace_misread_lines(Buffer *reply) {
    Buffer kept = {0};
    bool can_hold = true;
    for (Text rest = buffer_text(reply); rest.size > 0;) {
        Text line = text_take_until(&rest, '\n');
        can_hold = rest.size > 0 ? replay_can_hold(line) && !words_close_reply(line)
                                 : replay_can_hold(line) || words_are_error(line, &(Text){0});
        buffer_add(&kept, can_hold ? line : text_of("..."));
        buffer_add(&kept, text_of("\n"));
    }
    buffer_free(reply);
    *reply = kept;
    return can_hold;
}

/* Writes the actual reply into the file, in place of an expected reply that differs. Gives up and
 * returns false if the result would not pass later, or would lose something that a person typed. */
static bool update(ReplayRun *run, const Exchange *exchange, const Advice *advice) {
    if (run->engine->rewrite.kind == REWRITE_IMPOSSIBLE)
        return give_up(
            run, exchange->number,
            "the time ran out, and no depth repeats the reply; give it more time, or none");
    if (run->other && run->current_case.tests)
        return give_up(run, exchange->number,
                       "this case tests a rule, so it takes no reply from another program");
    if (run->other && !replace_misread_lines(&run->reply))
        return give_up(run, exchange->number,
                       "a replay file cannot hold the reply: its last line has a # or ends in ...");
    run->fresh.size = 0;
    record_reply(exchange->known, &run->engine->rewrite, buffer_text(&run->reply), true,
                 &run->fresh);

    /* An old line counts as output if an actual line starts with the same word. The lines of `help`
     * start with the names of commands, and would hide a command that lacks its `> `. So for `help`
     * the recorded form is used, which has none of those lines. */
    const Buffer *actual = stability_of(exchange) == REPLY_PROSE ? &run->fresh : &run->reply;
    Text word = update_find_foreign_word(exchange, buffer_text(actual), !run->other);
    if (word.size > 0) {
        give_up(run, replay_line_number(exchange, word.bytes), "a command with no '> ' before it");
        return !commands_find(word) &&
               REJECT(&run->result.trouble,
                      "the reply cannot hold %s; correct the line, or delete it",
                      quote(word).string);
    }
    /* With `advice`, old lines that differ only in values that may change are kept. That is safe
     * only for our engine, whose advice is sure to pass the checks in compare.c. */
    update_reply(&run->update, exchange, buffer_text(&run->fresh), run->other ? NULL : advice);
    tally(&run->rewritten, exchange->number);
    return true;
}

/* ---- Reporting ---- */

/* Ends the report on one game, with a count of the differences that were not explained. */
static void end_explanation(ReplayRun *run) {
    if (run->later_differences.count > 0)
        buffer_printf(&run->result.report,
                      "  %" PRIu64 " more difference%s in this game, from line %" PRIu64 "\n",
                      run->later_differences.count, run->later_differences.count == 1 ? "" : "s",
                      run->later_differences.first);
    if (run->game_failed && !run->options->all && run->games_failed <= MOST_GAMES_EXPLAINED)
        buffer_add(&run->result.report, text_of("\n"));
    run->later_differences.count = run->game_failed = 0;
}

/* Explains a difference, or only counts it. A game's later differences usually follow from its
 * first, so only the first is explained unless the user asked for all. */
static void report_difference(ReplayRun *run, const Exchange *exchange,
                              const Difference *difference) {
    bool all = run->options->all, follows = run->game_failed;
    run->games_failed += !follows;
    run->game_failed = true;
    if (!all && (follows || run->games_failed > MOST_GAMES_EXPLAINED)) {
        tally(run->games_failed > MOST_GAMES_EXPLAINED ? &run->unexplained
                                                       : &run->later_differences,
              exchange->number);
        return;
    }
    explain_difference(&run->explainer, difference);
    if (!run->other && run->engine->rewrite.kind != REWRITE_NOTHING)
        buffer_printf(&run->result.report, "  this command gets another reply on each run; "
                                           "--update makes it repeatable\n");
    if (all) buffer_add(&run->result.report, text_of("\n"));
}

/* Adds a line of the report that has a count in it, unless the count is 0. */
static void mention(ReplayRun *run, uint64_t count, uint64_t line, const char *before,
                    const char *one, const char *many, const char *after) {
    if (count == 0) return;
    explain_place(&run->explainer, place_at(run, line));
    buffer_printf(&run->result.report, "%s%" PRIu64 " %s%s\n", before, count,
                  count == 1 ? one : many, after);
}

static void end_report(ReplayRun *run) {
    end_explanation(run);
    if (run->result.status != EXIT_FINE) run->rewritten.count = 0; /* an update is all or nothing */
    if (run->options->update && run->rewritten.count == 0 && run->result.status == EXIT_FINE)
        run->result.report.size = 0; /* a file that passes is not edited, even if it has `random` */
    mention(run, run->rewritten.count, 0, "updated ", "reply", "replies", "");
    mention(run, run->unexplained.count, 0, "", "more difference", "more differences",
            " in later games; --all shows them\n");
    mention(run, run->changed.count, run->changed.first, "other values in ", "reply", "replies",
            " that may change between releases; --exact compares them");
}

/* ---- Running ---- */

/* Returns whether the reply matches the file, either exactly or as advice that may change. If it
 * does not, `difference` says how. */
static bool compare(ReplayRun *run, const Exchange *exchange, const Advice *advice,
                    Difference *difference) {
    *difference = run->current_case.difference;
    difference->reply = buffer_text(&run->reply);
    if (compare_reply(exchange->known, NULL, difference)) return true;
    if (advice && compare_reply(exchange->known, advice, difference)) {
        tally(&run->changed, exchange->number);
        return true;
    }
    difference->place.line = replay_line_number(exchange, difference->expected.bytes);
    return false;
}

/* Hands another program's reply to the judge. Returns whether the judge's findings explain how it
 * differs from the file, in which case the difference needs no report of its own. */
static bool judge_explains(ReplayRun *run, const Exchange *exchange, const Difference *difference) {
    Case asked = run->current_case;
    asked.difference.reply = buffer_text(&run->reply);
    asked.difference.expected = replay_last_expected(exchange->reply);
    asked.difference.place.line = replay_line_number(exchange, NULL);
    return judge_reply(run->options->judge, &asked).explains &&
           words_close_reply(difference->expected);
}

/* Makes this exchange the current case. */
static void begin_exchange(ReplayRun *run, const Exchange *exchange) {
    Difference *difference = &run->current_case.difference;
    if (exchange->starts_game) {
        end_explanation(run);
        run->current_case = (Case){0};
    }
    if (exchange->comment.size > 0) difference->comment = exchange->comment;
    if (exchange->tests) run->current_case.tests = exchange->tests;
    difference->place = place_at(run, exchange->number);
    difference->command = exchange->command;
    difference->expected_reply = exchange->reply;
}

/* Runs one command of the file. Returns false if the run must end. */
static bool run_exchange(ReplayRun *run, const Exchange *exchange) {
    const ReplayOptions *options = run->options;
    Stability stability = stability_of(exchange);

    /* Step 1. Get the reply. Beside another program, our engine still runs the commands with frozen
     * replies, so that it has the game against which advice is checked. */
    begin_exchange(run, exchange);
    run->engine->rewrite.kind = REWRITE_NOTHING;
    if ((!run->other || stability == REPLY_FROZEN) && !ask_ours(run, exchange)) return false;
    Text command = options->update ? update_command(run, exchange) : exchange->command;
    if (run->other && !ask_other(run, exchange, command)) return false;
    if (run->other && run->other->has_exited) return true;

    /* Step 2. Compare the reply with the file. An update then rewrites it if it differs. */
    Advice leeway = {run->engine, exchange->known, .arguments = exchange->command};
    const Advice *advice = stability == REPLY_ADVICE && !options->exact ? &leeway : NULL;
    if (advice) text_take_word(&leeway.arguments);
    Difference difference;
    bool holds = compare(run, exchange, advice, &difference);
    if (options->update) return holds || update(run, exchange, advice);

    /* Step 3. Report a difference, unless the judge accounts for it. The judge sees matching
     * replies too, because it has to follow the game. */
    if (!holds) run->result.status = EXIT_FAILED;
    if (!holds && run->other) {
        judge_skip_other_lines(options->judge, &run->current_case, &run->reply);
        holds = compare(run, exchange, advice, &difference);
    }
    bool is_explained = run->other && judge_explains(run, exchange, &difference) && !options->all;
    if (!holds && !is_explained) report_difference(run, exchange, &difference);

    /* Step 4. Keep the first line of a matching reply, to draw the board before the next
     * command. */
    Text expected = text_head(exchange->reply, holds ? exchange->reply.size : 0);
    run->current_case.difference.before = replay_take_expected(&expected);
    return true;
}

static void run_file(ReplayRun *run, ReplayFile file) {
    const ReplayOptions *options = run->options;
    OtherEngine other;
    if (options->engine && !other_start(&other, options->engine, options->timeout)) {
        give_up(run, 0, strerror(errno));
        return;
    }
    run->other = options->engine ? &other : NULL;
    if (run->other) judge_forget_game(options->judge);
    Settings settings = options->settings;
    settings.scores = (ScoresPlace){.scratch = true};
    run->engine = memory_or_exit(interpreter_create(settings, reply_sink_to(&run->reply)));

    for (Exchange exchange; replay_next(&file, &exchange) && run_exchange(run, &exchange);)
        continue;
    end_report(run);

    interpreter_destroy(run->engine);
    if (run->other) other_stop(&other);
    run->other = NULL;
}

ReplayResult replay_run(const char *name, Text bytes, const ReplayOptions *options) {
    Buffer decoded = {0};
    Text text = encoding_decode_all(&(Encoding){0}, bytes, &decoded);
    ReplayRun run = {name, options, .update = {.rest = text}};
    ReplayResult *result = &run.result;
    run.explainer = (Explainer){&result->report, options->colour};

    /* Parse the whole file first, so that a mistake anywhere is found before any command runs. */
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

    buffer_free(&decoded);
    buffer_free(&run.reply);
    buffer_free(&run.fresh);
    if (result->status == EXIT_TROUBLE) replay_free(result);
    return *result;
}

void replay_free(ReplayResult *result) {
    buffer_free(&result->report);
    buffer_free(&result->updated);
}

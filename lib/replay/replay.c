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
} Tally;

typedef struct {
    const char *name;
    const ReplayOptions *options;
    ReplayResult result;
    Interpreter *engine; /* beside another program, it only keeps the game for checking advice */
    OtherEngine *other;  /* or NULL */
    Buffer reply;        /* to the command in hand, from whichever of the two is checked */
    Buffer fresh;        /* what an update writes for that command, and then for its reply */
    Update update;
    Explainer explainer;
    Case in_hand; /* its comment and its rule stay for the rest of a game */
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

static Place place_at(const Run *run, uint64_t line) { return (Place){run->name, line}; }

/* ---- Asking. A function that returns false ends the run. ---- */

static bool ask_ours(Run *run, const Exchange *exchange) {
    Interpreter *engine = run->engine;
    run->reply.size = 0;
    Answer answer = exchange->command.size > LINES_MAX_SIZE
                        ? interpreter_run_skipped(engine, LINES_TOO_LONG, exchange->number)
                        : interpreter_run(engine, exchange->command, exchange->number);
    reply_flush(&engine->reply);
    if (answer != ANSWER_ERR || !engine->fault.transient) return true;
    return give_up(run, exchange->number, engine->fault.message);
}

/* A program that exits at the end of a game is started again for the next one. Until then it has
 * `left`, and is asked nothing. */
static bool ask_other(Run *run, const Exchange *exchange, Text command) {
    const ReplayOptions *options = run->options;
    if (run->other->left && !exchange->starts_game) return true;
    if (run->other->left && !other_restart(run->other)) return give_up(run, 0, strerror(errno));
    ExitStatus status = other_ask(run->other, command, &run->reply);
    if (status == EXIT_FINE) return true;
    if (status == EXIT_TROUBLE)
        return give_up(run, 0, "the shell cannot run the command given to --engine");

    run->result.status = EXIT_FAILED;
    run->in_hand.difference.reply = buffer_text(&run->reply);
    if (!options->update && judge_no_reply(options->judge, &run->in_hand, run->other))
        return ask_other(run, exchange, command);
    if (options->update) run->result.report.size = 0; /* no edit that it told of will be made */
    if (options->all || options->update)
        explain_no_reply(&run->explainer, &run->in_hand.difference, run->other->why);
    return false;
}

/* ---- Updating ---- */

/* Rewrites the latest command in the file, if it would not get the same reply on the next run.
 * Returns the command as it now stands. */
static Text update_command(Run *run, const Exchange *exchange) {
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

/* Another program may print a line that a file would take for something else, such as a comment or
 * a command. A gap then stands for it. False if that is the closing line, which has no stand-in. */
static bool replace_odd_lines(Buffer *reply) {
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

static bool update(Run *run, const Exchange *exchange, const Advice *advice) {
    if (run->engine->rewrite.kind == REWRITE_IMPOSSIBLE)
        return give_up(
            run, exchange->number,
            "the time ran out, and no depth repeats the reply; give it more time, or none");
    if (run->other && run->in_hand.tests)
        return give_up(run, exchange->number,
                       "this case tests a rule, so it takes no reply from another program");
    if (run->other && !replace_odd_lines(&run->reply))
        return give_up(run, exchange->number,
                       "a replay file cannot hold the reply: its last line has a # or ends in ...");
    run->fresh.size = 0;
    record_reply(exchange->known, &run->engine->rewrite, buffer_text(&run->reply), true,
                 &run->fresh);

    /* The lines of `help` look like commands, so they excuse none. */
    const Buffer *actual = stability_of(exchange) == REPLY_PROSE ? &run->fresh : &run->reply;
    Text word = update_find_foreign_word(exchange, buffer_text(actual), !run->other);
    if (word.size > 0) {
        give_up(run, replay_line_number(exchange, word.bytes), "a command with no '> ' before it");
        return !commands_find(word) &&
               REJECT(&run->result.trouble,
                      "the reply cannot hold %s; correct the line, or delete it",
                      quote(word).string);
    }
    /* Only our own advice is sure to be sound beside the old lines that it leaves standing. */
    update_reply(&run->update, exchange, buffer_text(&run->fresh), run->other ? NULL : advice);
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
    if (run->game_failed && !run->options->all && run->games_failed <= MOST_GAMES_EXPLAINED)
        buffer_add(&run->result.report, text_of("\n"));
    run->followers.count = run->game_failed = 0;
}

static void report_difference(Run *run, const Exchange *exchange, const Difference *difference) {
    bool all = run->options->all, follows = run->game_failed;
    run->games_failed += !follows;
    run->game_failed = true;
    if (!all && (follows || run->games_failed > MOST_GAMES_EXPLAINED)) {
        tally(run->games_failed > MOST_GAMES_EXPLAINED ? &run->unexplained : &run->followers,
              exchange->number);
        return;
    }
    explain_difference(&run->explainer, difference);
    if (!run->other && run->engine->rewrite.kind != REWRITE_NOTHING)
        buffer_printf(&run->result.report, "  this command gets another reply on each run; "
                                           "--update makes it repeatable\n");
    if (all) buffer_add(&run->result.report, text_of("\n"));
}

static void mention(Run *run, uint64_t count, uint64_t line, const char *before, const char *one,
                    const char *many, const char *after) {
    if (count == 0) return;
    explain_place(&run->explainer, place_at(run, line));
    buffer_printf(&run->result.report, "%s%" PRIu64 " %s%s\n", before, count,
                  count == 1 ? one : many, after);
}

static void end_report(Run *run) {
    end_explanation(run);
    if (run->result.status != EXIT_FINE) run->rewritten.count = 0; /* all or nothing */
    if (run->options->update && run->rewritten.count == 0 && run->result.status == EXIT_FINE)
        run->result.report.size = 0; /* a file that passes keeps even its `random` */
    mention(run, run->rewritten.count, 0, "updated ", "reply", "replies", "");
    mention(run, run->unexplained.count, 0, "", "more difference", "more differences",
            " in later games; --all shows them\n");
    mention(run, run->changed.count, run->changed.first, "other values in ", "reply", "replies",
            " that may change between releases; --exact compares them");
}

/* ---- Running ---- */

/* If the reply does not hold, this fills in the difference. */
static bool compare(Run *run, const Exchange *exchange, const Advice *advice,
                    Difference *difference) {
    *difference = run->in_hand.difference;
    difference->reply = buffer_text(&run->reply);
    if (compare_reply(exchange->known, NULL, difference)) return true;
    if (advice && compare_reply(exchange->known, advice, difference)) {
        tally(&run->changed, exchange->number);
        return true;
    }
    difference->place.line = replay_line_number(exchange, difference->expected.bytes);
    return false;
}

/* Hands another program's reply to the judge. Returns whether a finding explains its difference. */
static bool judge_explains(Run *run, const Exchange *exchange, const Difference *difference) {
    Case asked = run->in_hand;
    asked.difference.reply = buffer_text(&run->reply);
    asked.difference.expected = replay_last_expected(exchange->reply);
    asked.difference.place.line = replay_line_number(exchange, NULL);
    return judge_reply(run->options->judge, &asked).explains &&
           words_close_reply(difference->expected);
}

static void take_in_hand(Run *run, const Exchange *exchange) {
    Difference *difference = &run->in_hand.difference;
    if (exchange->starts_game) {
        end_explanation(run);
        run->in_hand = (Case){0};
    }
    if (exchange->comment.size > 0) difference->comment = exchange->comment;
    if (exchange->tests) run->in_hand.tests = exchange->tests;
    difference->place = place_at(run, exchange->number);
    difference->command = exchange->command;
    difference->expected_reply = exchange->reply;
}

static bool run_exchange(Run *run, const Exchange *exchange) {
    const ReplayOptions *options = run->options;
    Stability stability = stability_of(exchange);
    take_in_hand(run, exchange);
    run->engine->rewrite.kind = REWRITE_NOTHING;
    if ((!run->other || stability == REPLY_FROZEN) && !ask_ours(run, exchange)) return false;
    Text command = options->update ? update_command(run, exchange) : exchange->command;
    if (run->other && !ask_other(run, exchange, command)) return false;
    if (run->other && run->other->left) return true;

    Advice leeway = {run->engine, exchange->known, .arguments = exchange->command};
    const Advice *advice = stability == REPLY_ADVICE && !options->exact ? &leeway : NULL;
    if (advice) text_take_word(&leeway.arguments);
    Difference difference;
    bool holds = compare(run, exchange, advice, &difference);
    if (options->update) return holds || update(run, exchange, advice);

    if (!holds) run->result.status = EXIT_FAILED;
    if (!holds && run->other) {
        judge_skip_other_lines(options->judge, &run->in_hand, &run->reply);
        holds = compare(run, exchange, advice, &difference);
    }
    bool is_explained = run->other && judge_explains(run, exchange, &difference) && !options->all;
    if (!holds && !is_explained) report_difference(run, exchange, &difference);
    Text expected = text_head(exchange->reply, holds ? exchange->reply.size : 0);
    run->in_hand.difference.before = replay_take_expected(&expected);
    return true;
}

static void run_file(Run *run, ReplayFile file) {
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
    Run run = {name, options, .update = {.rest = text}};
    ReplayResult *result = &run.result;
    run.explainer = (Explainer){&result->report, options->colour};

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

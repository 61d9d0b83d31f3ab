#include "audit/audit.h"

#include "audit/repeats.h"
#include "audit/spawns.h"
#include "base/memory.h"
#include "protocol/notation.h"
#include "search/hint.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Most games are played at random. Such games are short, so they give many openings and endings. On
 * a large board they are not short, so a game is abandoned after MOST_RANDOM_MOVES.
 *
 * Random play never wins, so two games in every fifty are good games. They follow the engine's
 * hints until they are past both the goal and 2048, and then go on at random. They come last, so
 * that a program that crashes at the win has already had the other checks. */
enum { GOOD_GAMES = 2, OUT_OF_GAMES = 50, MOST_GOOD_MOVES = 20000, MOST_RANDOM_MOVES = 600 };
enum { MOST_WRONG_BOARDS = 25 }; /* a game with this many may be stuck, and is abandoned */
enum { TILE_2048 = 11, NULL_MOVE_ONE_IN = 8 };

typedef struct {
    const AuditOptions *options;
    OtherEngine program;
    ExitStatus program_status; /* EXIT_FINE until the program stops replying */
    Hinter *hinter;
    Judge *judge;
    Spawns *spawns;
    Repeats repeats;
    uint64_t draws; /* how many random numbers the audit has used to choose moves */
    uint64_t games, moves;

    /* The current game. Its spawns are counted only if its board has the expected size. */
    uint64_t seed;
    bool has_right_size, has_right_opening;
    Buffer reply;
} Audit;

/* ---- Choosing moves ---- */

/* Returns a random number below `bound`. The seed is inverted so that this stream differs from the
 * one that gives the games their seeds. */
static uint64_t random_below(Audit *audit, uint64_t bound) {
    return core_draw(~audit->options->seed, ++audit->draws) % bound;
}

/* Chooses the next move. While a game may be a repeat, that is the previous game's move. Otherwise
 * it is sometimes a null move, to test that nothing changes, and usually a legal one. The legal
 * move is the hint if `well` is set, and is random if not. */
static CoreDirection choose_move(Audit *audit, bool well) {
    if (audit->repeats.comparing) return repeats_next_move(&audit->repeats);
    const CoreBoard *board = &audit->judge->now.board;
    CoreDirections legal = core_legal(board), null = ~legal & ((1U << CORE_DIRECTIONS) - 1);
    CoreDirections among = null && random_below(audit, NULL_MOVE_ONE_IN) == 0 ? null : legal;
    if (well && among == legal) {
        Hint hint;
        HintRequest request = {.four = audit->options->judging.rules.four, .depth = 1};
        if (!hint_search(audit->hinter, board, request, &hint)) memory_exit();
        return hint.move;
    }
    for (;;) {
        CoreDirection direction = (CoreDirection)random_below(audit, CORE_DIRECTIONS);
        if (among >> direction & 1) return direction;
    }
}

/* Whether a good game should go on following hints. It does until it is past both the goal and
 * 2048. If the user gave no goal and the program has not said `won`, it goes further still, because
 * the program's goal may be larger. */
static bool is_short_of_aim(const Audit *audit) {
    const JudgeOptions *judging = &audit->options->judging;
    const Judge *judge = audit->judge;
    CoreTile aim = judging->rules.goal > TILE_2048 ? judging->rules.goal : TILE_2048;
    return core_max_tile(&judge->now.board) <= aim ||
           (!judging->goal_is_given && judge->now.has_state && !judge->said_won);
}

/* ---- Playing ---- */

typedef enum { TURN_JUDGED, TURN_RESTARTED, TURN_FAILED } TurnEnd;

/* Sends a command, and has the reply judged. `ruling` is set only with TURN_JUDGED. If the program
 * has exited because its game ended, it is started again, ready for the next game. */
static TurnEnd take_turn(Audit *audit, const char *command, uint64_t move, Ruling *ruling) {
    char place[96];
    snprintf(place, sizeof place, "game %" PRIu64 " (new %" PRIu64 "), move %" PRIu64, audit->games,
             audit->seed, move);
    Case asked = {.difference = {.place.name = place, .command = text_of(command)}};
    audit->program_status = other_ask(&audit->program, text_of(command), &audit->reply);
    if (audit->program_status == EXIT_FINE && audit->program.lines > 0)
        judge_skip_other_lines(audit->judge, &asked, &audit->reply);
    asked.difference.reply = buffer_text(&audit->reply);
    if (audit->program_status == EXIT_FINE) {
        *ruling = judge_reply(audit->judge, &asked);
        return TURN_JUDGED;
    }
    if (!judge_no_reply(audit->judge, &asked, &audit->program) || !other_restart(&audit->program))
        return TURN_FAILED;
    audit->program_status = EXIT_FINE;
    return TURN_RESTARTED;
}

static void count_opening(Audit *audit, NewSamples fresh) {
    if (fresh.opening && audit->has_right_size && audit->has_right_opening)
        spawns_count_opening(audit->spawns, &audit->repeats.boards[0]);
}

/* Starts the next game. Returns whether it can be played. */
static bool open_game(Audit *audit) {
    /* The seeds are scattered, since many generators give similar first numbers for seeds that are
     * close. They have 31 bits, so that any language can read them. */
    audit->seed = core_draw(audit->options->seed, ++audit->games) >> 33;
    char command[32];
    snprintf(command, sizeof command, "new %" PRIu64, audit->seed);
    Ruling ruling = {0};
    if (take_turn(audit, command, 0, &ruling) == TURN_RESTARTED)
        take_turn(audit, command, 0, &ruling);
    if (!ruling.goes_on) return false;

    const CoreBoard *board = &audit->judge->now.board;
    const CoreRules *rules = &audit->options->judging.rules;
    audit->has_right_size = board->rows == rules->rows && board->columns == rules->columns;
    audit->has_right_opening = ruling.is_right;
    if (audit->has_right_size) spawns_start_game(audit->spawns, board);
    count_opening(audit, repeats_open(&audit->repeats, board));
    return true;
}

/* Plays one move, and counts its spawn if the board is right. */
static Ruling play_move(Audit *audit, CoreDirection direction, uint64_t move) {
    const CoreBoard before = audit->judge->now.board;
    char command[] = {'m', 'o', 'v', 'e', ' ', NOTATION_LETTERS[direction], '\0'};
    Ruling ruling = {0};
    audit->moves++;
    if (take_turn(audit, command, move, &ruling) != TURN_JUDGED) return ruling;

    const CoreSlide *slide = &ruling.slide;
    NewSamples fresh =
        repeats_move(&audit->repeats, direction, &audit->judge->now.board, slide->moved);
    count_opening(audit, fresh);
    if (!slide->moved)
        spawns_count_null_move(audit->spawns);
    else if (ruling.is_right && audit->has_right_size)
        spawns_count(audit->spawns, &before, direction, slide, ruling.spawn, fresh.spawn);
    return ruling;
}

static void play_game(Audit *audit, bool good) {
    if (!open_game(audit)) return;
    int random_moves = 0, wrong_boards = 0;
    for (uint64_t move = 1; random_moves < MOST_RANDOM_MOVES && wrong_boards < MOST_WRONG_BOARDS;
         move++) {
        bool well = good && move <= MOST_GOOD_MOVES && is_short_of_aim(audit);
        Ruling ruling = play_move(audit, choose_move(audit, well), move);
        if (!ruling.goes_on) return;
        random_moves += !well;
        wrong_boards += !ruling.is_right;
    }
}

static void play_games(Audit *audit) {
    uint64_t games = audit->options->games;
    uint64_t good = (games + OUT_OF_GAMES - 1) / OUT_OF_GAMES * GOOD_GAMES;
    while (audit->games < games && audit->program_status == EXIT_FINE)
        play_game(audit, audit->games + good >= games);
}

/* ---- The rules of chance ---- */

/* With fewer spawns than this, a rule of chance that shows no bias is reported as untested. */
enum { ENOUGH_SPAWNS = 4000 };

/* Whether wrong boards could account for the bias. They are left out of the counts, so each may
 * have put a count off by one spawn, or by two in an opening. */
static bool is_skewed_by_wrong_boards(const Findings *findings, const SpawnBias *bias) {
    uint64_t left_out = bias->in_opening ? 2 * findings_breaches(findings, RULE_OPENING)
                                         : findings_breaches(findings, RULE_SLIDE) +
                                               findings_breaches(findings, RULE_SPAWN);
    double excess = (double)bias->frequency.seen - bias->frequency.expected;
    return (excess < 0 ? -excess : excess) <= (double)left_out;
}

/* Writes the line for one rule of chance. `excuse` names another finding that may have caused the
 * bias, or is NULL. Returns whether the rule is broken. */
static bool write_chance_verdict(const char *title, const SpawnBias *bias, const char *excuse,
                                 const Explainer *explainer) {
    Buffer *out = explainer->out;
    if (bias->evidence == 0) {
        bool enough = bias->spawns >= ENOUGH_SPAWNS;
        findings_start_verdict(explainer, enough ? VERDICT_HOLDS : VERDICT_UNTESTED, title);
        buffer_printf(out, ": %" PRIu64 " spawns%s\n", bias->spawns, enough ? "" : " are too few");
        return false;
    }
    findings_start_verdict(explainer, excuse ? VERDICT_UNTESTED : VERDICT_BROKEN, title);
    Frequency found = bias->frequency;
    if (excuse)
        buffer_printf(out, ": the counts are off, which %s may explain\n", excuse);
    else
        buffer_printf(out,
                      ": %s came %" PRIu64 " times in %" PRIu64 " (%.1f%%), for an expected %.0f\n",
                      bias->subject, found.seen, found.trials,
                      100 * (double)found.seen / (double)found.trials, found.expected);
    return !excuse;
}

/* Writes the lines for both rules of chance, and returns how many are broken. The findings must be
 * settled. One fault can bias both the cells and the 4s, and is then reported only for the
 * cells. */
static int write_chance_verdicts(const Spawns *spawns, int four, const Findings *findings,
                                 const Explainer *explainer) {
    static const char wrong_boards[] = "the wrong boards";
    SpawnBias fours = spawns_test_fours(spawns), cells = spawns_test_cells(spawns);
    const char *cells_excuse = is_skewed_by_wrong_boards(findings, &cells) ? wrong_boards : NULL;
    bool one_cause =
        !cells_excuse && (cells.suggests_reuse || (cells.in_opening && fours.in_opening));
    const char *fours_excuse = is_skewed_by_wrong_boards(findings, &fours) ? wrong_boards
                               : one_cause                                 ? "the next finding"
                                                                           : NULL;
    char share[32];
    snprintf(share, sizeof share, "%d%% of spawns are 4s", four);
    int broken = write_chance_verdict(share, &fours, fours_excuse, explainer);
    return broken + write_chance_verdict("Every empty cell is equally likely", &cells, cells_excuse,
                                         explainer);
}

/* ---- The report ---- */

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* Reports repeated games as a harmless difference, if at least a tenth of the games are repeats. On
 * a small board, a few games can repeat by chance. */
static void note_repeats(const Audit *audit, Findings *findings) {
    uint64_t repeated = audit->repeats.repeated;
    Finding *finding = findings->differences[HARMLESS_REPEATS];
    if (10 * repeated < audit->games || !finding_count(finding, 0)) return;
    buffer_printf(&finding->detail, ", so only %" PRIu64 " of %" PRIu64 " count as distinct; ",
                  audit->games - repeated, audit->games);
    buffer_printf(&finding->detail, "the program may seed its random numbers at each 'new', from "
                                    "the clock or with a constant");
}

/* Writes the whole report. Returns how many rules are broken. */
static int write_report(const Audit *audit, Buffer *out) {
    const JudgeOptions *judging = &audit->options->judging;
    const Explainer explainer = {out, judging->colour};
    Findings *findings = &audit->judge->findings;
    note_repeats(audit, findings);
    findings_settle(findings);
    if (findings_breaches(findings, RULE_OPENING) == 0) /* repeats are no new evidence */
        findings->checks[RULE_OPENING] -= audit->repeats.repeated;
    findings_write_cases(findings, out);
    int broken = findings_write_verdicts(findings, true, &explainer);
    broken += write_chance_verdicts(audit->spawns, judging->rules.four, findings, &explainer);
    buffer_printf(out, "\n%d rule%s broken in %" PRIu64 " game%s of %" PRIu64 " move%s", broken,
                  plural((uint64_t)broken), audit->games, plural(audit->games), audit->moves,
                  plural(audit->moves));
    buffer_printf(out, ", with tiles up to %" PRIu64 "%s\n", core_value(findings->largest),
                  audit->program_status == EXIT_FINE ? "" : "; then the program failed");
    return broken;
}

static ExitStatus play_and_report(Audit *audit) {
    const AuditOptions *options = audit->options;
    if (!other_start(&audit->program, options->command, options->timeout))
        return io_complain("cannot start the audit: %s", strerror(errno));
    play_games(audit);
    other_stop(&audit->program);
    signals_pass_on();
    if (audit->program_status == EXIT_TROUBLE)
        return io_complain("%s: %s", audit->program.why, quote(text_of(options->command)).string);

    Buffer report = {0};
    ExitStatus status = write_report(audit, &report) > 0 ? EXIT_FAILED : audit->program_status;
    if (!io_print(buffer_text(&report))) status = EXIT_TROUBLE;
    buffer_free(&report);
    return status;
}

ExitStatus audit_run(const AuditOptions *options) {
    Audit audit = {
        .options = options,
        .hinter = memory_or_exit(hint_create()),
        .judge = judge_create(options->judging),
        .spawns = spawns_create(options->judging.rules.four),
    };
    ExitStatus status = play_and_report(&audit);
    hint_destroy(audit.hinter);
    judge_destroy(audit.judge);
    free(audit.spawns);
    buffer_free(&audit.reply);
    return status;
}

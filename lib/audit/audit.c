#include "audit/audit.h"

#include "audit/chance.h"
#include "audit/repeats.h"
#include "base/memory.h"
#include "protocol/notation.h"
#include "search/hint.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Most games are played at random: that is soon over, and gives many openings and endings. On a
 * large board it is not, so a game is left after so many moves. Two in fifty are first played well,
 * until they are past the goal and past 2048. Those come last, so that a program that crashes at
 * the win has had the other checks. */
enum { GOOD_GAMES = 2, OUT_OF_GAMES = 50, MOST_GOOD_MOVES = 20000, MOST_RANDOM_MOVES = 600 };
enum { MOST_WRONG_BOARDS = 25 }; /* in one game, which may be stuck */
enum { TILE_2048 = 11, NULL_MOVE_ONE_IN = 8 };

typedef struct {
    const AuditOptions *options;
    OtherEngine program;
    ExitStatus talk; /* not EXIT_FINE once the program has stopped replying */
    Hinter *hinter;
    Judge *judge;
    Spawns *spawns;
    Repeats repeats;
    uint64_t draws; /* from our own random stream */
    uint64_t games, moves;

    /* The present game. Its spawns are counted only if it has the expected size. */
    uint64_t seed;
    bool has_right_size, has_right_opening;
    Buffer reply;
} Audit;

/* ---- Choosing moves ---- */

/* The seed is inverted so that our stream is not the one that gives the games their seeds. */
static uint64_t random_below(Audit *audit, uint64_t bound) {
    return core_draw(~audit->options->seed, ++audit->draws) % bound;
}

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

/* Whether a good game has further to go. If the user gave no goal, and the program has not said
 * `won` yet, its goal may be a larger one. */
static bool is_short_of_aim(const Audit *audit) {
    const JudgeOptions *judging = &audit->options->judging;
    const Judge *judge = audit->judge;
    CoreTile aim = judging->rules.goal > TILE_2048 ? judging->rules.goal : TILE_2048;
    return core_max_tile(&judge->now.board) <= aim ||
           (!judging->goal_is_told && judge->now.has_state && !judge->said_won);
}

/* ---- Playing ---- */

typedef enum { TURN_JUDGED, TURN_RESTARTED, TURN_FAILED } TurnEnd;

/* Sends a command, and has the reply judged. A program that exits when its game has ended is
 * started again, ready for the next game. */
static TurnEnd take_turn(Audit *audit, const char *command, uint64_t move, Ruling *ruling) {
    char place[96];
    snprintf(place, sizeof place, "game %" PRIu64 " (new %" PRIu64 "), move %" PRIu64, audit->games,
             audit->seed, move);
    Case asked = {.difference = {.place.name = place, .command = text_of(command)}};
    audit->talk = other_ask(&audit->program, text_of(command), &audit->reply);
    if (audit->talk == EXIT_FINE && audit->program.lines > 0)
        judge_skip_other_lines(audit->judge, &asked, &audit->reply);
    asked.difference.reply = buffer_text(&audit->reply);
    if (audit->talk == EXIT_FINE) {
        *ruling = judge_reply(audit->judge, &asked);
        return TURN_JUDGED;
    }
    if (!judge_no_reply(audit->judge, &asked, &audit->program) || !other_restart(&audit->program))
        return TURN_FAILED;
    audit->talk = EXIT_FINE;
    return TURN_RESTARTED;
}

static void count_opening(Audit *audit, Fresh fresh) {
    if (fresh.opening && audit->has_right_size && audit->has_right_opening)
        spawns_count_opening(audit->spawns, &audit->repeats.boards[0]);
}

/* Returns whether the game can go on. */
static bool open_game(Audit *audit) {
    /* Seeds are scattered, since many generators start alike from seeds that are close. They have
     * 31 bits, so that any language can read them. */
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

static Ruling play_move(Audit *audit, CoreDirection direction, uint64_t move) {
    const CoreBoard before = audit->judge->now.board;
    char command[] = {'m', 'o', 'v', 'e', ' ', NOTATION_LETTERS[direction], '\0'};
    Ruling ruling = {0};
    audit->moves++;
    if (take_turn(audit, command, move, &ruling) != TURN_JUDGED) return ruling;

    const CoreSlide *slide = &ruling.slide;
    Fresh fresh = repeats_move(&audit->repeats, direction, &audit->judge->now.board, slide->moved);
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
    while (audit->games < games && audit->talk == EXIT_FINE)
        play_game(audit, audit->games + good >= games);
}

/* ---- The report ---- */

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* A few games of a small board can repeat by chance, so those go unmentioned. */
static void note_repeats(const Audit *audit, Findings *findings) {
    uint64_t repeated = audit->repeats.repeated;
    Finding *finding = findings->differences[HARMLESS_REPEATS];
    if (10 * repeated < audit->games || !finding_count(finding, 0)) return;
    buffer_printf(&finding->detail, ", so only %" PRIu64 " of %" PRIu64 " count as distinct; ",
                  audit->games - repeated, audit->games);
    buffer_printf(&finding->detail, "the program may seed its random numbers at each 'new', from "
                                    "the clock or with a constant");
}

/* Returns how many rules are broken. */
static int write_report(const Audit *audit, Buffer *out) {
    const JudgeOptions *judging = &audit->options->judging;
    const Explainer explainer = {out, judging->colour};
    Findings *findings = &audit->judge->findings;
    note_repeats(audit, findings);
    findings_settle(findings);
    if (findings_breaches(findings, RULE_OPENING) == 0) /* a repeat is no more evidence for it */
        findings->checks[RULE_OPENING] -= audit->repeats.repeated;
    findings_write_cases(findings, out);
    int broken = findings_write_verdicts(findings, true, &explainer);
    broken += chance_write_verdicts(audit->spawns, judging->rules.four, findings, &explainer);
    buffer_printf(out, "\n%d rule%s broken in %" PRIu64 " game%s of %" PRIu64 " move%s", broken,
                  plural((uint64_t)broken), audit->games, plural(audit->games), audit->moves,
                  plural(audit->moves));
    buffer_printf(out, ", with tiles up to %" PRIu64 "%s\n", core_value(findings->largest),
                  audit->talk == EXIT_FINE ? "" : "; then the program failed");
    return broken;
}

static ExitStatus play_and_report(Audit *audit) {
    const AuditOptions *options = audit->options;
    if (!other_start(&audit->program, options->command, options->timeout))
        return io_complain("cannot start the audit: %s", strerror(errno));
    play_games(audit);
    other_stop(&audit->program);
    signals_pass_on();
    if (audit->talk == EXIT_TROUBLE)
        return io_complain("%s: %s", audit->program.why, quote(text_of(options->command)).string);

    Buffer report = {0};
    ExitStatus status = write_report(audit, &report) > 0 ? EXIT_FAILED : audit->talk;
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

#include "audit/audit.h"

#include "audit/referee.h"
#include "protocol/notation.h"
#include "replay/explain.h"
#include "search/hint.h"

#include <inttypes.h>
#include <stdio.h>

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
    bool lacked_memory; /* for a hint, so the games are not those of every other run */
    Referee referee;
    Turn turn;
    uint64_t draws; /* from our own random stream */
    uint64_t games, moves;
} Audit;

/* The seed is inverted so that our stream is not the one that gives the games their seeds. */
static uint64_t random_below(Audit *audit, uint64_t bound) {
    return core_draw(~audit->options->seed, ++audit->draws) % bound;
}

static CoreDirection choose_move(Audit *audit, bool well) {
    const CoreBoard *board = &audit->referee.now.board;
    CoreDirections legal = core_legal(board), null = ~legal & ((1U << CORE_DIRECTIONS) - 1);
    CoreDirections among = null && random_below(audit, NULL_MOVE_ONE_IN) == 0 ? null : legal;
    if (well && among == legal) {
        Hint hint;
        HintRequest request = {.four = audit->options->rules.four, .depth = 1};
        if (hint_search(audit->hinter, board, request, &hint)) return hint.move;
        audit->lacked_memory = true;
    }
    for (;;) {
        CoreDirection direction = (CoreDirection)random_below(audit, CORE_DIRECTIONS);
        if (among >> direction & 1) return direction;
    }
}

/* Sends the turn's command. False if no reply came. */
static bool ask(Audit *audit, uint64_t seed, uint64_t move) {
    Turn *turn = &audit->turn;
    snprintf(turn->place, sizeof turn->place, "game %" PRIu64 " (new %" PRIu64 "), move %" PRIu64,
             audit->games, seed, move);
    audit->talk = other_ask(&audit->program, text_of(turn->command), &turn->reply);
    return audit->talk == EXIT_FINE;
}

/* After no reply came. A program that exits when its game has ended is started again for the next
 * one. `board` is that game's latest. */
static bool restart(Audit *audit, const CoreBoard *board) {
    if (!audit->program.left || !referee_excuse_exit(&audit->referee, board) ||
        !other_restart(&audit->program))
        return false;
    audit->talk = EXIT_FINE;
    return true;
}

static uint64_t wrong_boards(const Referee *referee) {
    const RuleRecord *records = referee->records;
    return records[RULE_SLIDE].breaches + records[RULE_SPAWN].breaches +
           records[RULE_NULL_MOVE].breaches;
}

static void play_game(Audit *audit, bool good) {
    Referee *referee = &audit->referee;
    Turn *turn = &audit->turn;
    /* Seeds are scattered, since many generators start alike from seeds that are close. They have
     * 31 bits, so that any language can read them. */
    uint64_t seed = core_draw(audit->options->seed, ++audit->games) >> 33;
    snprintf(turn->command, sizeof turn->command, "new %" PRIu64, seed);
    if (!ask(audit, seed, 0) && !(restart(audit, &referee->now.board) && ask(audit, seed, 0)))
        return;
    if (!referee_opening(referee, turn)) return;

    CoreTile goal = audit->options->rules.goal, aim = goal > TILE_2048 ? goal : TILE_2048;
    uint64_t too_many_wrong = wrong_boards(referee) + MOST_WRONG_BOARDS, move = 0;
    for (int left = MOST_RANDOM_MOVES; left > 0 && wrong_boards(referee) < too_many_wrong;) {
        bool well = good && move < MOST_GOOD_MOVES && core_max_tile(&referee->now.board) <= aim;
        left -= !well;
        CoreDirection direction = choose_move(audit, well);
        snprintf(turn->command, sizeof turn->command, "move %c", NOTATION_LETTERS[direction]);
        audit->moves++;
        if (!ask(audit, seed, ++move)) {
            CoreSlide slide = core_slide(&referee->now.board, direction);
            restart(audit, &slide.board);
            return;
        }
        if (!referee_move(referee, turn, direction)) return;
    }
}

static void play_games(Audit *audit) {
    uint64_t games = audit->options->games;
    uint64_t good = (games + OUT_OF_GAMES - 1) / OUT_OF_GAMES * GOOD_GAMES;
    while (audit->games < games && audit->talk == EXIT_FINE)
        play_game(audit, audit->games + good >= games);
}

/* Returns how many rules are broken. */
static int write_report(const Audit *audit, Buffer *out) {
    verdicts_write_breaches(&audit->referee, out);
    if (audit->talk != EXIT_FINE) {
        const Turn *turn = &audit->turn;
        Explainer explainer = {.out = out, .file = turn->place, .colour = audit->options->colour};
        explain_no_reply(&explainer, &(Exchange){.command = text_of(turn->command)},
                         audit->program.why, buffer_text(&turn->reply));
    }
    int broken = verdicts_write(&audit->referee, out);
    buffer_printf(
        out,
        "\n%d %s broken in %" PRIu64 " %s of %" PRIu64 " moves, with tiles up to %" PRIu64 "%s\n",
        broken, broken == 1 ? "rule" : "rules", audit->games, audit->games == 1 ? "game" : "games",
        audit->moves, core_value(audit->referee.largest),
        audit->talk == EXIT_FINE ? "" : "; then the program failed");
    return broken;
}

static ExitStatus play_and_report(Audit *audit, Buffer *report) {
    const AuditOptions *options = audit->options;
    if (!audit->hinter || !audit->referee.spawns ||
        !other_start(&audit->program, options->command, options->timeout))
        return io_complain("cannot start the audit: %s", strerror(errno));
    play_games(audit);
    other_stop(&audit->program);
    signals_pass_on();
    ExitStatus status = write_report(audit, report) > 0 ? EXIT_FAILED : audit->talk;
    if (status != EXIT_TROUBLE) return status;
    return io_complain("%s: %s", audit->program.why, quote(text_of(options->command)).string);
}

ExitStatus audit_run(const AuditOptions *options) {
    Audit audit = {.options = options, .hinter = hint_create()};
    audit.referee =
        (Referee){options->rules, spawns_create(options->rules.four), .colour = options->colour};
    Buffer report = {0};
    ExitStatus status = play_and_report(&audit, &report);
    bool whole = referee_free(&audit.referee) && !audit.turn.reply.failed && !report.failed &&
                 !audit.lacked_memory;
    if (status != EXIT_TROUBLE && !whole) status = io_complain("out of memory");
    if (status != EXIT_TROUBLE && !io_print(buffer_text(&report))) status = EXIT_TROUBLE;
    hint_destroy(audit.hinter);
    buffer_free(&audit.turn.reply);
    buffer_free(&report);
    return status;
}

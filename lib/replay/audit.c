#include "replay/audit.h"

#include "protocol/options.h"
#include "replay/explain.h"
#include "replay/odds.h"
#include "search/hint.h"

#include <inttypes.h>
#include <stdio.h>

/* Two games in fifty are played well, until they are past the goal and past 2048. The others, and
 * the ends of those, are played at random: that is soon over, and gives many openings and endings.
 * On a large board it is not, so a game is left after so many moves of each kind. */
enum { GOOD_GAMES = 2, OUT_OF_GAMES = 50, MOST_GOOD_MOVES = 20000, MOST_RANDOM_MOVES = 600 };
enum { MOST_WRONG_BOARDS = 25 }; /* in one game, which may be stuck */
enum { TILE_2048 = 11, NULL_MOVE_ONE_IN = 8, ENOUGH_SPAWNS = 4000 };

typedef enum { REPLY, OPENING, SLIDE, SPAWN, NULL_MOVE, SCORE, WON, OVER, RULE_COUNT } Rule;

static const char *const rule_names[RULE_COUNT] = {
    "A reply is one line, ok board=ROWS score=N state=playing|won|over",
    "A game opens with two tiles, each a 2 or a 4",
    "A move slides and merges the tiles",
    "A move spawns one 2 or 4, in a cell that it left empty",
    "A null move changes nothing, and spawns nothing",
    "The score is the sum of the merged tiles",
    "The state is won from the goal on, and not before",
    "The state is over when no move is left, and only then",
};

/* What the program said of its game. */
typedef struct {
    CoreBoard board;
    uint64_t score;
    CoreState state;
} Position;

typedef struct {
    const AuditOptions *options;
    OtherEngine program;
    Hinter *hinter;
    Comparer comparer;
    Explainer explainer;
    ExitStatus talk; /* not EXIT_FINE once the program has stopped replying */
    uint64_t draws;  /* from our own random stream */

    /* The present game. */
    uint64_t game, game_seed, sent;
    Position now;
    char command[32], place[96];
    Buffer reply, previous, expected;

    /* All games. */
    uint64_t moves, checked[RULE_COUNT], broken[RULE_COUNT];
    CoreTile largest;
    bool has_ended; /* some game has */
    Odds odds;
} Audit;

static const char *const state_names[] = {"playing", "won", "over"};

/* ---- Judging one reply ---- */

static Exchange exchange_in_hand(Audit *audit) {
    snprintf(audit->place, sizeof audit->place, "game %" PRIu64 " (new %" PRIu64 "), move %" PRIu64,
             audit->game + 1, audit->game_seed, audit->sent);
    return (Exchange){.command = text_of(audit->command)};
}

/* Counts a check of the rule. True if this is its first breach, which the caller is to explain. */
static bool first_breach(Audit *audit, Rule rule, bool holds) {
    audit->checked[rule]++;
    audit->expected.size = 0;
    return !holds && audit->broken[rule]++ == 0;
}

/* Explains the reply as `verify` would, had a replay file expected `audit->expected`. */
static void explain(Audit *audit, Rule rule) {
    char comment[192];
    int size = snprintf(comment, sizeof comment, "# %s.\n", rule_names[rule]);
    if (rule == REPLY)
        snprintf(comment + size, sizeof comment - (size_t)size,
                 "# ROWS is %d rows of %d tiles (see --size), written as in 2,0/0,4.",
                 audit->now.board.rows, audit->now.board.columns);
    Exchange exchange = exchange_in_hand(audit);
    Text actual = buffer_text(&audit->reply), rest = actual;
    exchange.reply = buffer_text(&audit->expected);
    explain_heading(&audit->explainer, text_of(comment));
    audit->explainer.before = buffer_text(&audit->previous);
    explain_difference(&audit->explainer, &exchange, actual,
                       (Mismatch){exchange.reply, text_take_until(&rest, '\n')});
    explain_heading(&audit->explainer, text_of(""));
}

static bool same_board(const CoreBoard *a, const CoreBoard *b) {
    return memcmp(a->cells, b->cells, sizeof a->cells) == 0;
}

static void expect_board(Audit *audit, const CoreBoard *board) {
    for (int cell = 0; cell < core_cell_count(board); cell++)
        buffer_printf(&audit->expected, "%s%" PRIu64,
                      cell == 0               ? "ok board="
                      : cell % board->columns ? ","
                                              : "/",
                      core_value(board->cells[cell]));
}

static bool check_board(Audit *audit, Rule rule, const CoreBoard *expected, bool holds) {
    if (!first_breach(audit, rule, holds)) return holds;
    expect_board(audit, expected);
    buffer_printf(&audit->expected, " ...");
    explain(audit, rule);
    return false;
}

static void check_score(Audit *audit, uint64_t expected) {
    if (!first_breach(audit, SCORE, audit->now.score == expected)) return;
    buffer_printf(&audit->expected, "ok score=%" PRIu64 " ...", expected);
    explain(audit, SCORE);
}

static void check_state(Audit *audit) {
    const Position *now = &audit->now;
    CoreTile goal = audit->options->rules.goal, largest = core_max_tile(&now->board);
    CoreState state = !core_legal(&now->board)  ? CORE_OVER
                      : goal && largest >= goal ? CORE_WON
                                                : CORE_PLAYING;
    if (largest > audit->largest) audit->largest = largest;
    audit->has_ended |= state == CORE_OVER;
    Rule rule = state == CORE_OVER || now->state == CORE_OVER ? OVER : WON;
    audit->checked[OVER] += rule != OVER;
    if (!first_breach(audit, rule, now->state == state)) return;
    buffer_printf(&audit->expected, "ok state=%s ...", state_names[state]);
    explain(audit, rule);
}

/* Adds the spawn that the program seems to have made, or else one that it could have made. So a
 * right board comes out equal to the program's, and a wrong one differs from it only where it must.
 */
static CoreSpawn add_likely_spawn(CoreBoard *board, const CoreBoard *actual) {
    CoreSpawn spawn = {0};
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        if (board->cells[cell] != 0 || (spawn.tile && !actual->cells[cell])) continue;
        spawn = (CoreSpawn){(CoreCell)cell, actual->cells[cell] == 2 ? 2 : 1};
        if (actual->cells[cell]) break;
    }
    board->cells[spawn.cell] = spawn.tile;
    return spawn;
}

static void check_opening(Audit *audit) {
    const CoreBoard *actual = &audit->now.board;
    CoreBoard expected = {.rows = actual->rows, .columns = actual->columns};
    add_likely_spawn(&expected, actual);
    add_likely_spawn(&expected, actual);
    if (check_board(audit, OPENING, &expected, same_board(&expected, actual)))
        odds_count_opening(&audit->odds, actual);
    check_score(audit, 0);
}

/* Whether the slid tiles are in their places. If just one has become a 2 or a 4, and there is no
 * other new tile, the slide was right and the spawn landed on it. */
static bool has_slid(const CoreBoard *slid, const CoreBoard *actual) {
    int changed = 0, covered = 0, added = 0;
    for (int cell = 0; cell < core_cell_count(slid); cell++) {
        CoreTile old = slid->cells[cell], tile = actual->cells[cell];
        changed += old && tile != old;
        covered += old && tile != old && (tile == 1 || tile == 2);
        added += !old && tile;
    }
    return changed == 0 || (changed == 1 && covered == 1 && added == 0);
}

static void check_move(Audit *audit, const Position *before, CoreDirection direction) {
    const CoreBoard *actual = &audit->now.board;
    CoreSlide slide = core_slide(&before->board, direction);
    CoreBoard expected = slide.board;
    if (slide.moved) {
        CoreSpawn spawn = add_likely_spawn(&expected, actual);
        /* After a wrong slide, nobody knows what the spawn and the score should be. */
        if (!check_board(audit, SLIDE, &expected, has_slid(&slide.board, actual))) return;
        if (check_board(audit, SPAWN, &expected, same_board(&expected, actual)))
            odds_count_spawn(&audit->odds, &slide.board, spawn);
    } else {
        check_board(audit, NULL_MOVE, &expected, same_board(&expected, actual));
    }
    check_score(audit, before->score + slide.gain);
}

/* ---- Playing ---- */

static bool read_board(Text text, CoreBoard *board) {
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        uint64_t value;
        if (cell > 0 && !text_take(&text, cell % board->columns ? "," : "/")) return false;
        if (!text_take_number(&text, &value)) return false;
        board->cells[cell] = notation_tile(value);
        if (core_value(board->cells[cell]) != value) return false;
    }
    return text.size == 0;
}

/* Returns NULL, or the line that was expected, with a description in place of what is wrong. */
static const char *read_position(Text reply, Position *position) {
    Text line = text_take_until(&reply, '\n'), state = words_field(line, "state");
    if (!text_equals(words_first(line), text_of("ok"))) return "ok ...";
    if (!read_board(words_field(line, "board"), &position->board)) return "ok board=ROWS ...";
    if (!text_to_number(words_field(line, "score"), 10, &position->score)) return "ok score=N ...";
    for (position->state = CORE_PLAYING; position->state <= CORE_OVER; position->state++)
        if (text_equals(state, text_of(state_names[position->state]))) return NULL;
    return "ok state=playing|won|over ...";
}

/* Sends `audit->command`, and reads the reply into `audit->now`. False if the game cannot go on. */
static bool ask(Audit *audit) {
    audit->previous.size = 0;
    buffer_add(&audit->previous, buffer_text(&audit->reply));
    audit->talk = other_ask(&audit->program, text_of(audit->command), &audit->reply);
    if (audit->talk != EXIT_FINE) {
        Exchange exchange = exchange_in_hand(audit);
        explain_no_reply(&audit->explainer, &exchange, audit->program.why,
                         buffer_text(&audit->reply));
        return false;
    }
    const char *wanted = read_position(buffer_text(&audit->reply), &audit->now);
    if (first_breach(audit, REPLY, !wanted)) {
        buffer_add(&audit->expected, text_of(wanted));
        explain(audit, REPLY);
    }
    return !wanted;
}

/* The seed is inverted so that our stream is not the one that gives the games their seeds. */
static uint64_t random_below(Audit *audit, uint64_t bound) {
    return core_draw(~audit->options->seed, ++audit->draws) % bound;
}

static CoreDirection choose_move(Audit *audit, CoreDirections legal, bool well) {
    CoreDirections null = ~legal & ((1U << CORE_DIRECTIONS) - 1);
    CoreDirections among = null && random_below(audit, NULL_MOVE_ONE_IN) == 0 ? null : legal;
    if (well && among == legal)
        return hint_search(audit->hinter, &audit->now.board, audit->options->rules.four, 1).move;
    for (;;) {
        CoreDirection direction = (CoreDirection)random_below(audit, CORE_DIRECTIONS);
        if (among >> direction & 1) return direction;
    }
}

static uint64_t wrong_boards(const Audit *audit) {
    return audit->broken[SLIDE] + audit->broken[SPAWN] + audit->broken[NULL_MOVE];
}

static void play_game(Audit *audit) {
    /* Seeds are scattered, since many generators start alike from seeds that are close. They have
     * 31 bits, so that any language can read them. */
    audit->game_seed = core_draw(audit->options->seed, audit->game + 1) >> 33;
    audit->sent = 0;
    snprintf(audit->command, sizeof audit->command, "new %" PRIu64, audit->game_seed);
    if (!ask(audit)) return;
    check_opening(audit);
    check_state(audit);

    CoreTile goal = audit->options->rules.goal, aim = goal > TILE_2048 ? goal : TILE_2048;
    uint64_t too_many_wrong = wrong_boards(audit) + MOST_WRONG_BOARDS;
    for (int left = MOST_RANDOM_MOVES; left > 0 && wrong_boards(audit) < too_many_wrong;) {
        const Position before = audit->now;
        CoreDirections legal = core_legal(&before.board);
        if (!legal || before.state == CORE_OVER) return;
        bool well = audit->game % OUT_OF_GAMES < GOOD_GAMES && audit->sent < MOST_GOOD_MOVES &&
                    core_max_tile(&before.board) <= aim;
        left -= !well;
        CoreDirection direction = choose_move(audit, legal, well);
        snprintf(audit->command, sizeof audit->command, "move %c", "LRUD"[direction]);
        audit->sent++;
        audit->moves++;
        if (!ask(audit)) return;
        check_move(audit, &before, direction);
        check_state(audit);
    }
}

/* ---- The summary ---- */

/* Returns whether the rule is broken. */
static bool summarise_chance(const Audit *audit, const char *rule, Suspect suspect) {
    Buffer *out = audit->explainer.out;
    bool broken = suspect.evidence > ODDS_PROOF, enough = audit->odds.fours.trials >= ENOUGH_SPAWNS;
    explain_rule(&audit->explainer,
                 broken   ? VERDICT_BROKEN
                 : enough ? VERDICT_HOLDS
                          : VERDICT_UNTESTED,
                 rule);
    Frequency found = suspect.frequency;
    if (broken)
        buffer_printf(out,
                      "%s came %" PRIu64 " times in %" PRIu64 " (%.1f%%), for an expected %.0f\n",
                      suspect.subject, found.seen, found.trials,
                      100 * (double)found.seen / (double)found.trials, found.expected);
    else
        buffer_printf(out, "%" PRIu64 " spawns%s\n", audit->odds.fours.trials,
                      enough ? "" : " are too few");
    return broken;
}

/* Returns how many rules are broken. */
static int summarise(const Audit *audit) {
    Buffer *out = audit->explainer.out;
    CoreTile goal = audit->options->rules.goal;
    int broken = 0;
    for (Rule rule = REPLY; rule < RULE_COUNT; rule++) {
        uint64_t breaches = audit->broken[rule], checks = audit->checked[rule];
        const char *lack = checks == 0                            ? "it never came up"
                           : rule == WON && audit->largest < goal ? "no game reached the goal"
                           : rule == OVER && !audit->has_ended    ? "no game came to its end"
                                                                  : NULL;
        explain_rule(&audit->explainer,
                     breaches ? VERDICT_BROKEN
                     : lack   ? VERDICT_UNTESTED
                              : VERDICT_HOLDS,
                     rule_names[rule]);
        if (breaches)
            buffer_printf(out, "%" PRIu64 " of %" PRIu64 " cases\n", breaches, checks);
        else if (lack)
            buffer_printf(out, "%s\n", lack);
        else
            buffer_printf(out, "%" PRIu64 " %s\n", checks, checks == 1 ? "case" : "cases");
        broken += breaches > 0;
    }
    char fours[32];
    snprintf(fours, sizeof fours, "%d%% of spawns are 4s", audit->odds.rules.four);
    broken += summarise_chance(audit, fours, odds_judge_fours(&audit->odds));
    broken += summarise_chance(audit, "Every empty cell is equally likely",
                               odds_judge_cells(&audit->odds));
    buffer_printf(out,
                  "\n%d %s broken in %" PRIu64 " %s of %" PRIu64 " moves, with tiles up to %" PRIu64
                  "%s\n",
                  broken, broken == 1 ? "rule" : "rules", audit->game,
                  audit->game == 1 ? "game" : "games", audit->moves, core_value(audit->largest),
                  audit->talk == EXIT_FINE ? "" : "; then the program failed");
    return broken;
}

ExitStatus audit_run(const AuditOptions *options, Buffer *report, Fault *fault) {
    Audit audit = {.options = options, .hinter = hint_create(), .odds = {.rules = options->rules}};
    audit.now.board = (CoreBoard){.rows = options->rules.rows, .columns = options->rules.columns};
    audit.explainer = (Explainer){.out = report,
                                  .comparer = &audit.comparer,
                                  .file = audit.place,
                                  .colour = options->colour,
                                  .all = true};
    if (!audit.hinter || !other_start(&audit.program, options->command, options->timeout)) {
        fault_set(fault, FAULT_IO, "cannot start the audit: %s", strerror(errno));
        hint_destroy(audit.hinter);
        return EXIT_TROUBLE;
    }
    for (; audit.game < options->games && audit.talk == EXIT_FINE; audit.game++)
        play_game(&audit);
    other_stop(&audit.program);
    hint_destroy(audit.hinter);
    explain_end_game(&audit.explainer);
    ExitStatus status = summarise(&audit) > 0 ? EXIT_FAILED : audit.talk;
    if (status == EXIT_TROUBLE)
        fault_set(fault, FAULT_IO, "%s %s", audit.program.why,
                  quote(text_of(options->command)).string);

    Buffer buffers[] = {audit.reply, audit.previous, audit.expected, audit.comparer.words};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        report->failed |= buffers[i].failed;
        buffer_free(&buffers[i]);
    }
    if (!report->failed) return status;
    (void)OUT_OF_MEMORY(fault);
    return EXIT_TROUBLE;
}

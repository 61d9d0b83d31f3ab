#include "audit/referee.h"

#include "protocol/notation.h"
#include "replay/explain.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *const referee_rule_names[RULE_COUNT] = {
    "A reply is one line, ok board=ROWS [score=N] [state=playing|won|over]",
    "A game opens with two tiles, each a 2 or a 4",
    "A move slides and merges the tiles",
    "A move spawns one 2 or 4, in a cell that it left empty",
    "A null move changes nothing, and spawns nothing",
    "The score is the sum of the merged tiles",
    "The state is won from the goal on, and not before",
    "The state is over when no move is left, and only then",
};

static const char *const state_names[] = {"playing", "won", "over"};

/* ---- Findings ---- */

/* The line that closes the reply. Any before it are the program's own affair. */
static Text closing_line(const Turn *turn) { return replay_last_line(buffer_text(&turn->reply)); }

/* Counts a check of the rule, and returns `holds`. Its first breach is explained as `verify` would
 * explain it, had a replay file expected `ok FIELD ...`. */
PRINTF_LIKE(5)
static bool check(Referee *referee, const Turn *turn, Rule rule, bool holds, const char *field,
                  ...) {
    RuleRecord *record = &referee->records[rule];
    record->checks++;
    if (holds || record->breaches++ > 0) return holds;

    char value[CORE_MAX_CELLS * 12], expected[sizeof value + 8], comment[256];
    va_list arguments;
    va_start(arguments, field);
    vsnprintf(value, sizeof value, field, arguments);
    va_end(arguments);
    snprintf(expected, sizeof expected, "ok %s ...", value);
    int size = snprintf(comment, sizeof comment, "# %s.\n", referee_rule_names[rule]);
    if (rule == RULE_REPLY)
        snprintf(comment + size, sizeof comment - (size_t)size,
                 "# ROWS is %d rows of %d tiles (see --size), written as in 2,0/0,4.",
                 referee->rules.rows, referee->rules.columns);
    if (rule == RULE_WON)
        snprintf(comment + size, sizeof comment - (size_t)size,
                 "# If another tile wins in this game, or none does, see --goal.");

    Exchange exchange = {.command = text_of(turn->command)};
    Explainer explainer = {&record->first_breach, turn->place, referee->colour};
    bool goes_on = text_is(words_first(exchange.command), "move");
    explain_difference(
        &explainer,
        &(Difference){.exchange = &exchange,
                      .comment = text_of(comment),
                      .before = goes_on ? buffer_text(&referee->previous_line) : (Text){0},
                      .expected = text_of(expected),
                      .actual = closing_line(turn)});
    buffer_add(explainer.out, text_of("\n"));
    return false;
}

static void note_difference(Referee *referee, Rule rule, const char *what, const char *example) {
    RuleRecord *record = &referee->records[rule];
    if (!record->difference[0])
        snprintf(record->difference, sizeof record->difference, "%s%s", what, example);
}

/* ---- Reading a reply ---- */

static bool read_board(Text rows, CoreBoard *board) {
    *board = (CoreBoard){0};
    for (int cell = 0; board->rows++ < CORE_MAX_SIDE;) {
        uint8_t columns = 0;
        do {
            uint64_t value;
            if (columns++ == CORE_MAX_SIDE || !text_take_number(&rows, &value)) return false;
            board->cells[cell] = notation_tile(value);
            if (core_value(board->cells[cell++]) != value) return false;
        } while (text_take(&rows, ","));
        if (columns < CORE_MIN_SIDE || (board->rows > 1 && columns != board->columns)) return false;
        board->columns = columns;
        if (!text_take(&rows, "/")) return rows.size == 0 && board->rows >= CORE_MIN_SIDE;
    }
    return false;
}

static bool read_state(Text word, CoreState *state) {
    for (CoreState known = CORE_PLAYING; known <= CORE_OVER; known++)
        if (text_is(word, state_names[known])) {
            *state = known;
            return true;
        }
    return false;
}

static bool is_refusal(const Turn *turn) { return text_is(words_first(closing_line(turn)), "err"); }

/* Reads the reply into `now`. False if it has no board to go on from. The first board sets the size
 * even if that is not the one expected, so that the other rules can still be checked. */
static bool read_reply(Referee *referee, const Turn *turn) {
    Text line = closing_line(turn), all = buffer_text(&turn->reply);
    if (line.bytes != all.bytes)
        note_difference(referee, RULE_REPLY, "it prints other lines, which were ignored, such as ",
                        quote(text_take_until(&all, '\n')).string);
    Buffer spare = referee->previous_line;
    referee->previous_line = referee->line;
    referee->line = spare;
    referee->line.size = 0;
    buffer_add(&referee->line, line);

    Claim claim = {0};
    if (!text_is(words_first(line), "ok") ||
        !read_board(words_field(line, "board"), &claim.board) ||
        (referee->boards > 0 && (claim.board.rows != referee->now.board.rows ||
                                 claim.board.columns != referee->now.board.columns)))
        return check(referee, turn, RULE_REPLY, false, "board=ROWS");
    Text score = words_field(line, "score"), state = words_field(line, "state");
    claim.has_score = text_to_number(score, 10, &claim.score);
    claim.has_state = read_state(state, &claim.state);
    bool right_size =
        claim.board.rows == referee->rules.rows && claim.board.columns == referee->rules.columns;
    const char *wanted = !right_size                          ? "board=ROWS"
                         : score.size > 0 && !claim.has_score ? "score=N"
                         : state.size > 0 && !claim.has_state ? "state=playing|won|over"
                                                              : "";
    check(referee, turn, RULE_REPLY, !*wanted, "%s", wanted);
    referee->now = claim;
    referee->boards++;
    referee->any_score |= claim.has_score;
    referee->any_points |= claim.score > 0;
    referee->any_state |= claim.has_state;
    return true;
}

/* ---- Boards and scores ---- */

static bool same_board(const CoreBoard *a, const CoreBoard *b) {
    return memcmp(a->cells, b->cells, sizeof a->cells) == 0;
}

static bool check_board(Referee *referee, const Turn *turn, Rule rule, const CoreBoard *expected,
                        bool holds) {
    char rows[CORE_MAX_CELLS * 11 + 1] = "";
    size_t size = 0;
    bool shown = !holds && referee->records[rule].breaches == 0;
    for (int cell = 0; shown && cell < core_cell_count(expected); cell++)
        size += (size_t)snprintf(rows + size, sizeof rows - size, "%c%" PRIu64,
                                 cell == 0                  ? '='
                                 : cell % expected->columns ? ','
                                                            : '/',
                                 core_value(expected->cells[cell]));
    return check(referee, turn, rule, holds, "board%s", rows);
}

static void check_score(Referee *referee, const Turn *turn, uint64_t expected) {
    if (referee->now.has_score)
        check(referee, turn, RULE_SCORE, referee->now.score == expected, "score=%" PRIu64,
              expected);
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

static void check_move(Referee *referee, const Turn *turn, const Claim *before,
                       CoreDirection direction, const CoreSlide *slide) {
    const CoreBoard *actual = &referee->now.board;
    CoreBoard expected = slide->board;
    CoreSpawn spawn = slide->moved ? add_likely_spawn(&expected, actual) : (CoreSpawn){0};
    /* After a wrong slide, nobody knows what the spawn and the score should be. */
    if (!check_board(referee, turn, RULE_SLIDE, &expected, has_slid(&slide->board, actual))) return;
    Rule rule = slide->moved ? RULE_SPAWN : RULE_NULL_MOVE;
    if (check_board(referee, turn, rule, &expected, same_board(&expected, actual)) &&
        slide->moved && !referee->restarted)
        spawns_count(referee->spawns, &before->board, direction, slide, spawn);
    if (before->has_score) check_score(referee, turn, before->score + slide->gain);
}

/* ---- Winning and losing ---- */

static bool has_goal(const Referee *referee, const CoreBoard *board) {
    return referee->rules.goal && core_max_tile(board) >= referee->rules.goal;
}

static void note_stop_at_win(Referee *referee) {
    note_difference(referee, RULE_WON, "the game stops at the win, so no later play was checked",
                    "");
}

/* Games differ harmlessly in what they make of a win. Returns whether the state is such a case. */
static bool excuse_state(Referee *referee, CoreState right) {
    CoreState said = referee->now.state;
    if (said == right || !has_goal(referee, &referee->now.board)) return false;
    if (said == CORE_OVER && referee->moves_since_win == 0 && !referee->played_past_win) {
        note_stop_at_win(referee);
        return true;
    }
    if (said == CORE_WON) {
        note_difference(referee, RULE_OVER, "a game that was won stays won when no move is left",
                        "");
        return true;
    }
    if (said != CORE_PLAYING || right != CORE_WON) return false;
    referee->dropped_won |= referee->said_won && referee->moves_since_win <= 1;
    if (referee->dropped_won)
        note_difference(referee, RULE_WON, "it says won once, and then playing again", "");
    return referee->dropped_won;
}

/* Returns whether the game goes on. */
static bool check_state(Referee *referee, const Turn *turn) {
    const Claim *now = &referee->now;
    CoreState right = !core_legal(&now->board)         ? CORE_OVER
                      : has_goal(referee, &now->board) ? CORE_WON
                                                       : CORE_PLAYING;
    CoreTile largest = core_max_tile(&now->board);
    if (largest > referee->largest) referee->largest = largest;
    referee->any_end |= right == CORE_OVER;
    if (now->has_state) {
        bool holds = excuse_state(referee, right) || now->state == right;
        bool about_end = right == CORE_OVER || now->state == CORE_OVER;
        check(referee, turn, RULE_OVER, holds || !about_end, "state=%s", state_names[right]);
        if (!about_end) check(referee, turn, RULE_WON, holds, "state=%s", state_names[right]);
    }
    referee->said_won |= now->state == CORE_WON;
    return right != CORE_OVER && now->state != CORE_OVER;
}

/* ---- Turns ---- */

bool referee_opening(Referee *referee, const Turn *turn) {
    referee->games++;
    referee->moves_since_win = 0;
    referee->said_won = referee->dropped_won = false;
    if (!read_reply(referee, turn)) return false;
    const CoreBoard *actual = &referee->now.board;
    CoreBoard expected = {.rows = actual->rows, .columns = actual->columns};
    add_likely_spawn(&expected, actual);
    add_likely_spawn(&expected, actual);
    spawns_start_game(referee->spawns, actual);
    if (check_board(referee, turn, RULE_OPENING, &expected, same_board(&expected, actual)) &&
        !referee->restarted)
        spawns_count_opening(referee->spawns, actual);
    check_score(referee, turn, 0);
    return check_state(referee, turn);
}

bool referee_move(Referee *referee, const Turn *turn, CoreDirection direction) {
    const Claim before = referee->now;
    CoreSlide slide = core_slide(&before.board, direction);
    bool won = before.state == CORE_WON || has_goal(referee, &before.board);
    bool may_stop = won && !referee->played_past_win;
    if (!slide.moved) spawns_count_null_move(referee->spawns);
    if (is_refusal(turn) && may_stop && slide.moved) {
        note_stop_at_win(referee);
        return false;
    }
    if (is_refusal(turn) && !slide.moved) { /* the next reply shows whether anything changed */
        if (!may_stop) note_difference(referee, RULE_NULL_MOVE, "it answers them with err", "");
        return true;
    }
    if (!read_reply(referee, turn)) return false;
    if (may_stop && slide.moved && same_board(&before.board, &referee->now.board)) {
        note_stop_at_win(referee);
        return false;
    }
    referee->played_past_win |= won && slide.moved;
    referee->moves_since_win += slide.moved && has_goal(referee, &before.board);
    check_move(referee, turn, &before, direction, &slide);
    return check_state(referee, turn);
}

bool referee_excuse_exit(Referee *referee, const CoreBoard *board) {
    bool won = has_goal(referee, board) && !referee->played_past_win;
    bool lost = referee->boards > 0 && !core_legal(board);
    if (lost)
        note_difference(referee, RULE_OVER, "the program exits when a game is over", "");
    else if (won)
        note_stop_at_win(referee);
    referee->restarted |= won || lost;
    return won || lost;
}

bool referee_free(Referee *referee) {
    bool failed = referee->line.failed || referee->previous_line.failed;
    buffer_free(&referee->line);
    buffer_free(&referee->previous_line);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        failed |= referee->records[rule].first_breach.failed;
        buffer_free(&referee->records[rule].first_breach);
    }
    free(referee->spawns);
    return !failed;
}

#include "judge/judge.h"

#include "base/memory.h"
#include "commands/commands.h"
#include "game/setup.h"
#include "judge/checks.h"
#include "judge/filing.h"

#include <stdlib.h>

/* ---- What was sent ---- */

static const Command *take_command(Text *line) { return commands_find(text_take_word(line)); }

static bool is_one_move(Text list, const CoreBoard *board, Move *move) {
    Fault ignored;
    return notation_take_move(&list, board, move, &ignored) == LIST_MOVE && options_at_end(list);
}

/* Parses the command that was sent. The judge understands a `new` that has the classic goal and
 * plays no moves, and a `move` with a single move. Any other command is SENT_OTHER. */
static SentCommand read_sent_command(const Judge *judge, Text line) {
    const Command *command = take_command(&line);
    SentCommand sent = {SENT_OTHER, .schema = commands_schema(command)};
    Setup setup;
    sent.starts_game = command && command->run == command_new;
    if (sent.starts_game && setup_read(line, &setup, &(Fault){0}) && !setup.play.bytes &&
        setup.start.rules.goal == core_classic_rules().goal) {
        sent.kind = setup.start.draws == 0 ? SENT_POSITION : SENT_OPENING;
        sent.start = setup.start;
    } else if (command && command->run == command_move && judge->now.board.rows > 0 &&
               is_one_move(text_skip_blanks(line), &judge->now.board, &sent.move)) {
        sent.kind = SENT_MOVE;
        sent.slide = core_slide(&judge->now.board, sent.move.direction);
    }
    return sent;
}

/* ---- Following a game ---- */

Judge *judge_create(JudgeOptions options) {
    Judge *judge = memory_or_exit(calloc(1, sizeof *judge));
    judge->options = options;
    judge->findings.winning.expected = options.rules.goal ? options.rules.goal : NO_GOAL;
    judge->findings.winning.is_told = options.goal_is_given;
    return judge;
}

void judge_destroy(Judge *judge) {
    if (!judge) return;
    findings_free(&judge->findings);
    buffer_free(&judge->line);
    free(judge);
}

void judge_forget_game(Judge *judge) {
    judge->game = GAME_UNKNOWN;
    judge->now = (Claim){0};
    judge->line.size = judge->replies = judge->moves_since_won = 0;
    judge->said_won = judge->said_won_once = judge->has_just_grown = false;
    judge->blamed = 0;
}

/* Resets the judge for a `new`. If the command gives a board, that is the current board until the
 * reply is read. */
static void start_game(Judge *judge, const SentCommand *sent) {
    judge_forget_game(judge);
    if (sent->kind == SENT_OTHER) return;
    judge->game = GAME_JUDGED;
    judge->findings.games++;
    judge->first_tile = 1;
    if (sent->kind != SENT_POSITION) return;
    judge->now.board = sent->start.board;
    judge->first_tile = core_max_tile(&judge->now.board);
}

/* Whether some fields differ from the file, and a finding accounts for every one of them. */
static bool explains_all(const Judge *judge) {
    Difference difference = judge->current_case->difference;
    difference.actual = filing_closing_line(judge);
    DifferingFields fields = explain_fields(&difference);
    for (size_t i = 0; i < fields.count; i++) {
        bool is_blamed = false;
        for (RuleId rule = 0; rule < RULE_COUNT; rule++)
            is_blamed |= judge->blamed >> rule & 1 && rules_list[rule].field &&
                         text_is(fields.names[i], rules_list[rule].field);
        if (!is_blamed) return false;
    }
    return fields.count > 0;
}

/* Decides whether the rest of a file's game can still be judged, and sets `ruling->explains`.
 *
 * The file's later commands were written for the file's board, so judging stops when the program's
 * board differs. If a breach explains the wrong board, it also explains all the later differences
 * in that game. */
static void follow_file(Judge *judge, Ruling *ruling) {
    const RuleSet about_board = 1 << RULE_OPENING | 1 << RULE_POSITION | 1 << RULE_SLIDE |
                                1 << RULE_SPAWN | 1 << RULE_FORCED_SPAWN | 1 << RULE_NULL_MOVE;
    if (ruling->explains) return;
    if (judge->blamed & about_board)
        judge->game = GAME_DIVERGED;
    else if (!ruling->goes_on || filing_may_blame(judge, RULE_SLIDE))
        judge->game = GAME_UNKNOWN;
    ruling->explains = judge->game == GAME_DIVERGED || (judge->blamed && explains_all(judge));
}

Ruling judge_reply(Judge *judge, const Case *asked) {
    const Difference *difference = &asked->difference;

    /* Step 1. See whether the command starts a game, or takes it where the judge cannot follow. */
    SentCommand sent = read_sent_command(judge, difference->command);
    judge->current_case = asked;
    judge->findings.checks[RULE_ANSWER]++;
    if (sent.starts_game) start_game(judge, &sent);
    bool expects_ok = !filing_has_file(judge) || text_is(words_kind(difference->expected), "ok");
    if (judge->game == GAME_JUDGED && (sent.kind == SENT_OTHER || !expects_ok))
        judge->game = GAME_UNKNOWN;
    judge->blamed &= 1U << RULE_SCORE;

    /* Step 2. Read the reply, and check its board and its score. */
    Fields reply = fields_of(sent.schema, filing_closing_line(judge));
    Claim claim = {0};
    if (text_is(words_kind(reply.line), "ok"))
        field_to_board(fields_get(reply, "board"), &claim.board);
    Ruling ruling = {.explains = judge->game == GAME_DIVERGED};
    bool is_judged = judge->game == GAME_JUDGED;
    if (is_judged) {
        judge->findings.checks[RULE_REPLY]++;
        ruling = (sent.kind == SENT_MOVE ? check_move : check_new)(judge, &sent, reply, &claim);
    } else {
        claim.state = claim_state(words_unquoted(fields_get(reply, "state").value));
    }

    /* Step 3. Adopt the program's board, right or wrong, and check the state against it. A board
     * that was not judged is adopted too, since it may explain why the program exits later. */
    if (claim_is_playable(&claim.board)) judge->now = claim;
    bool goes_on = ruling.goes_on && check_state(judge);
    if (is_judged && filing_has_file(judge)) follow_file(judge, &ruling);
    ruling.goes_on = goes_on;
    ruling.slide = sent.slide;
    judge->replies++;
    if (!words_are_error(reply.line, &(Text){0})) {
        judge->line.size = 0;
        buffer_add(&judge->line, reply.line);
    }
    return ruling;
}

/* Whether the game is lost, or could be lost after the spawn of the move that was just sent. */
static bool may_be_lost(const Judge *judge, const SentCommand *sent) {
    CoreBoard board = sent->kind == SENT_MOVE ? sent->slide.board : judge->now.board;
    if (judge->now.state == CORE_OVER || !core_legal(&board)) return true;
    if (sent->kind != SENT_MOVE || !sent->slide.moved || core_empty_count(&board) != 1)
        return false;
    CoreTile *last_cell = memchr(board.cells, 0, sizeof board.cells);
    CoreTile forced = sent->move.forced.tile;
    for (*last_cell = 1; *last_cell <= 2; ++*last_cell)
        if ((!forced || *last_cell == forced) && !core_legal(&board)) return true;
    return false;
}

/* Some programs exit when their game ends, either after the last reply or during the last move. An
 * exit at a lost game is harmless. An exit at a new largest tile may be a win, but the program's
 * goal is not known yet. That exit is recorded as a breach, and findings_settle makes it harmless
 * if the tile turns out to be the goal. */
bool judge_no_reply(Judge *judge, const Case *asked, const OtherEngine *program) {
    SentCommand sent = read_sent_command(judge, asked->difference.command);
    WinningEvidence *winning = &judge->findings.winning;
    Claim *now = &judge->now;
    judge->current_case = asked;
    judge->findings.checks[RULE_ANSWER]++;

    bool is_move = sent.kind == SENT_MOVE, has_exited = program->has_exited && now->board.rows > 0;
    bool grows = is_move && core_max_tile(&sent.slide.board) > core_max_tile(&now->board);
    bool had_won = now->state == CORE_WON || judge->has_just_grown ||
                   core_max_tile(&now->board) >= winning->expected;
    if (has_exited && is_move && now->state != CORE_WON) now->board = sent.slide.board;
    if (has_exited && may_be_lost(judge, &sent)) {
        filing_add_harmless(judge, HARMLESS_EXITS);
        judge_forget_game(judge);
        return true;
    }

    bool may_be_won = has_exited && (had_won || grows);
    if (may_be_won)
        winning_note_move(winning, claim_reach(judge, &now->board), false);
    else if (sent.starts_game)
        start_game(judge, &sent);
    else if (grows)
        winning_note_merge(winning, core_max_tile(&sent.slide.board), MERGE_NOT_MADE);
    filing_add_no_reply(judge, program->why);
    judge_forget_game(judge);
    return may_be_won;
}

/* Whether the schema allows this data line in the command's reply. */
static bool is_described(const LineSchema *schema, Text line) {
    const LineSchema *closing = schema_find_line(schema, text_of("ok"));
    for (const FieldSchema *field = closing ? closing->fields : NULL; field && field->name; field++)
        if (field->kind == VALUE_GRID && words_are_row(line)) return true;
    return schema_find_line(schema, words_kind(line)) && !words_of(line).json;
}

void judge_skip_other_lines(Judge *judge, const Case *asked, Buffer *reply) {
    Text command = asked->difference.command;
    const LineSchema *schema = commands_schema(take_command(&command));
    /* If the file itself expects lines that our protocol lacks, there is no telling which lines
     * belong to the reply. All are then kept. */
    for (Text rest = asked->difference.expected_reply; rest.size > 0;) {
        Text line = text_trim(text_take_line(&rest));
        if (line.size > 0 && line.bytes[0] != '#' && !words_close_reply(line) &&
            !is_described(schema, line))
            return;
    }

    judge->current_case = asked;
    size_t kept = 0;
    for (Text rest = buffer_text(reply); rest.size > 0;) {
        Text line = text_take_until(&rest, '\n');
        if (rest.size == 0 || is_described(schema, line)) {
            memmove(reply->bytes + kept, line.bytes, line.size + 1);
            kept += line.size + 1;
            continue;
        }
        Finding *finding = filing_add_harmless(judge, HARMLESS_OTHER_LINES);
        if (finding) buffer_printf(&finding->detail, ", such as %s", quote(line).string);
    }
    reply->size = kept;
}

#include "judge/checks.h"

#include "judge/filing.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Reading a reply ---- */

/* Returns the value of the field that the rule is about, or an empty text if there is no usable
 * value. A missing field is recorded as the harmless difference `if_missing`. A malformed field is
 * recorded as a breach, with `form` to show how it should look. */
static Text read_value(Judge *judge, Fields reply, RuleId rule, HarmlessId if_missing,
                       const char *form) {
    Field field = fields_get(reply, rules_list[rule].field);
    Field unsigned_field = field; /* a score that overflowed is wrong, but not malformed */
    text_take(&unsigned_field.value, "-");
    if (field.word.size > 0 && field_is_valid(unsigned_field, reply)) return field.value;
    if (field.word.size == 0)
        filing_add_harmless_field(judge, if_missing, rule);
    else
        filing_add_malformed(judge, rule, form);
    return text_head(field.value, 0);
}

CoreState claim_state(Text word) {
    return text_is(word, "won") ? CORE_WON : text_is(word, "over") ? CORE_OVER : CORE_PLAYING;
}

static void read_score_and_state(Judge *judge, Fields reply, Claim *claim) {
    Text score = read_value(judge, reply, RULE_SCORE, HARMLESS_NO_SCORE, "N");
    bool negative = text_take(&score, "-");
    claim->has_score = text_to_number(score, 10, &claim->score);
    if (negative) claim->score = 0 - claim->score;
    judge->findings.any_points |= claim->has_score && claim->score != 0;

    Text state = read_value(judge, reply, RULE_OVER, HARMLESS_NO_STATE, "playing|won|over");
    claim->has_state = state.size > 0;
    claim->state = claim_state(state);
}

static bool has_size(const CoreBoard *board, int rows, int columns) {
    return board->rows == rows && board->columns == columns;
}

/* ---- Boards and scores ---- */

static bool same_board(const CoreBoard *a, const CoreBoard *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* Counts a check of a rule about the board, and records a breach unless it holds. Returns
 * `holds`. */
static bool check_board(Judge *judge, RuleId rule, bool holds, const CoreBoard *expected) {
    if (!filing_passes(judge, rule, holds)) filing_add_board_breach(judge, rule, expected);
    return holds;
}

static void check_score(Judge *judge, const Claim *claim, uint64_t expected) {
    if (!claim->has_score || filing_passes(judge, RULE_SCORE, claim->score == expected)) return;
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, expected);
    filing_add_breach(judge, RULE_SCORE, number);
}

/* Adds a spawn to `board`, and returns it. The judge cannot predict the program's spawn, so it
 * takes the first empty cell that is filled in `actual`, or else the first empty cell. A right
 * board then equals `actual`, and a wrong one differs from it only where it must. */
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

/* Whether `actual` has every tile where the slide should have put it. One exception is allowed: a
 * single tile has become a 2 or a 4, and no other tile is new. Then the slide was right, and the
 * fault is that the spawn landed on a tile. */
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

/* Records what a move shows about the program's goal (see winning.h). `after` is the board in the
 * reply, or NULL if the reply has no board of the right size. */
static void note_move(Judge *judge, const CoreSlide *slide, const CoreBoard *after) {
    WinningEvidence *winning = &judge->findings.winning;
    Reach reach = claim_reach(judge, &judge->now.board);
    CoreTile largest = core_max_tile(&slide->board);
    judge->has_just_grown = largest > reach.largest;
    if (judge->has_just_grown)
        winning_note_merge(winning, largest,
                           !after || core_max_tile(after) < largest ? MERGE_NOT_MADE
                           : same_board(after, &slide->board)       ? MERGE_UNSPAWNED
                                                                    : MERGE_MADE);
    if (slide->moved && judge->now.state != CORE_OVER)
        winning_note_move(winning, reach, after && !same_board(after, &judge->now.board));
}

/* ---- Winning and losing, which are judged apart ---- */

static const char *const state_names[] = {"playing", "won", "over"};

/* Checks the choice between `won` and `playing`, on a board that still has a move. Some programs
 * say `won` only at the moment of winning, and then `playing` again. That is harmless. */
static void check_won(Judge *judge, const Claim *now, CoreState right) {
    judge->said_won_once |=
        now->state == CORE_PLAYING && judge->said_won && judge->moves_since_won <= 1;
    judge->said_won |= now->state == CORE_WON;
    if (judge->said_won_once && now->state == CORE_PLAYING) {
        filing_add_harmless_field(judge, HARMLESS_WON_ONCE, RULE_WON);
        return;
    }
    winning_note_state(&judge->findings.winning, claim_reach(judge, &now->board), now->state);
    if (now->state != CORE_OVER && !filing_passes(judge, RULE_WON, now->state == right))
        filing_add_breach(judge, RULE_WON, state_names[right]);
}

static void check_won_and_over(Judge *judge, bool is_over) {
    const Claim *now = &judge->now;
    CoreState if_not_over =
        core_max_tile(&now->board) >= judge->findings.winning.expected ? CORE_WON : CORE_PLAYING;
    if (!is_over) check_won(judge, now, if_not_over);
    if (filing_passes(judge, RULE_OVER, is_over == (now->state == CORE_OVER))) return;
    if (now->state != CORE_WON) {
        filing_add_breach(judge, RULE_OVER, state_names[is_over ? CORE_OVER : if_not_over]);
        return;
    }
    /* The program says `won` on a board with no move left. That is harmless if the game really
     * reached its goal, which only findings_settle can tell. So the explanation of a breach is
     * written in case it is needed. */
    Finding *finding = filing_add_harmless_field(judge, HARMLESS_STAYS_WON, RULE_OVER);
    if (finding) filing_explain(judge, RULE_OVER, "state", text_of("over"), &finding->explanation);
}

bool check_state(Judge *judge) {
    const Claim *now = &judge->now;
    Findings *findings = &judge->findings;
    CoreTile largest = core_max_tile(&now->board);
    bool is_over = !core_legal(&now->board);
    if (largest > findings->largest) findings->largest = largest;
    findings->any_end |= is_over;
    if (now->has_state) check_won_and_over(judge, is_over);
    return !is_over && now->state != CORE_OVER;
}

/* ---- The two commands ---- */

Ruling check_new(Judge *judge, const SentCommand *sent, Fields reply, Claim *claim) {
    const CoreBoard *actual = &claim->board;
    const CoreRules *rules = filing_has_file(judge) ? &sent->start.rules : &judge->options.rules;
    bool is_given = sent->kind == SENT_POSITION;
    bool is_sized = has_size(actual, rules->rows, rules->columns);
    if (!claim_is_playable(actual) || !is_sized) filing_add_malformed(judge, RULE_SLIDE, "ROWS");
    /* The audit goes on with an unexpected size, so that it can check the other rules. */
    if (!claim_is_playable(actual) || (filing_has_file(judge) && !is_sized)) return (Ruling){0};
    read_score_and_state(judge, reply, claim);

    CoreBoard expected = sent->start.board;
    if (!is_given) {
        expected = (CoreBoard){.rows = actual->rows, .columns = actual->columns};
        add_likely_spawn(&expected, actual);
        add_likely_spawn(&expected, actual);
    }
    bool is_right = check_board(judge, is_given ? RULE_POSITION : RULE_OPENING,
                                same_board(&expected, actual), &expected);
    check_score(judge, claim, sent->start.score);
    return (Ruling){.goes_on = true, .is_right = is_right};
}

/* A move is checked in the order in which it happens, so that a fault is blamed on the first stage
 * that went wrong. */
Ruling check_move(Judge *judge, const SentCommand *sent, Fields reply, Claim *claim) {
    const CoreSlide *slide = &sent->slide;
    const CoreBoard *actual = &claim->board;

    /* Step 1. The reply must have a board of the right size. Only a null move may be refused. */
    bool is_refused = words_are_error(reply.line, &(Text){0});
    if (is_refused && !slide->moved) {
        filing_add_harmless(judge, HARMLESS_REFUSES_NULL_MOVES);
        *claim = judge->now; /* the next reply shows whether anything changed */
        claim->has_state = false;
        return (Ruling){.explains = true, .goes_on = true, .is_right = true};
    }
    bool is_sized = has_size(actual, slide->board.rows, slide->board.columns);
    note_move(judge, slide, is_sized ? actual : NULL);
    if (is_refused)
        check_board(judge, RULE_SLIDE, false, &slide->board);
    else if (!is_sized)
        filing_add_malformed(judge, RULE_SLIDE, "ROWS");
    if (!is_sized) return (Ruling){0};
    read_score_and_state(judge, reply, claim);
    judge->moves_since_won += judge->said_won && slide->moved;

    /* Step 2. Work out the expected board: the slide, and then any spawn. */
    CoreBoard expected = slide->board;
    Ruling ruling = {.goes_on = claim_is_playable(actual), .spawn = sent->move.forced};
    RuleId rule = !slide->moved       ? RULE_NULL_MOVE
                  : ruling.spawn.tile ? RULE_FORCED_SPAWN
                                      : RULE_SPAWN;
    if (rule == RULE_FORCED_SPAWN) expected.cells[ruling.spawn.cell] = ruling.spawn.tile;
    if (rule == RULE_SPAWN) ruling.spawn = add_likely_spawn(&expected, actual);

    /* Step 3. Check the slide, the spawn and the score. After a wrong slide there is no telling
     * what the other two should be. */
    if (!check_board(judge, RULE_SLIDE, has_slid(&slide->board, actual), &expected)) return ruling;
    ruling.is_right = check_board(judge, rule, same_board(&expected, actual), &expected);
    if (judge->now.has_score) check_score(judge, claim, judge->now.score + slide->gain);

    /* Step 4. Check `moved=`, which only replay files ask for. */
    const char *right = slide->moved ? "1" : "0";
    Text moved = filing_has_file(judge)
                     ? read_value(judge, reply, RULE_MOVED, HARMLESS_NO_MOVED, "N")
                     : text_of("");
    if (ruling.is_right && moved.size > 0 &&
        !filing_passes(judge, RULE_MOVED, text_is(moved, right)))
        filing_add_breach(judge, RULE_MOVED, right);
    return ruling;
}

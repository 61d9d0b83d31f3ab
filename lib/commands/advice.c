/* The commands that value a position: `hint`, `evaluate`, `solve` and `odds`. They never see the
 * game's seed. */
#include "analysis/evaluate.h"
#include "analysis/odds.h"
#include "commands/commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

Analyst *commands_analyst(Interpreter *engine) {
    const Settings *settings = &engine->settings;
    engine->analyst.effort = (Effort){settings->threads, settings->stop, settings->meter};
    return &engine->analyst;
}

bool commands_read_depth(const Option *option, int *depth, Fault *fault) {
    uint64_t number = (uint64_t)*depth;
    if (!options_number(option, 1, HINT_MAX_DEPTH, &number, fault)) return false;
    *depth = (int)number;
    return true;
}

static void reply_move_value(Reply *reply, CoreDirection move, uint64_t value,
                             CoreDirections legal) {
    reply_number_or_none(reply, notation_direction_name(move), value, legal >> move & 1);
}

/* ---- hint ---- */

enum { MAX_HINT_MILLISECONDS = 3600000 };

bool command_hint(Interpreter *engine, Text arguments) {
    Option depth_option = {.name = "depth"}, time_option = {.name = "time"};
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, (Option *[]){&depth_option, &time_option, NULL}, 0, fault))
        return false;
    int depth = options_given(&time_option) ? HINT_MAX_DEPTH : HINT_DEFAULT_DEPTH;
    uint64_t time = 0;
    if (!commands_read_depth(&depth_option, &depth, fault) ||
        !options_number(&time_option, 1, MAX_HINT_MILLISECONDS, &time, fault))
        return false;

    const CoreGame *game = &engine->game->now.core;
    const Stop *stop = engine->settings.stop;
    HintRequest request = {game->rules.four, depth, (uint32_t)time, .stop = stop};
    Hinter *hinter = analyst_hinter(&engine->analyst, 0);
    Hint hint;
    if (!hinter || !hint_search(hinter, &game->board, request, &hint)) return OUT_OF_MEMORY(fault);
    if (hint.unsolved)
        interpreter_pin(engine, arguments, "%s", "");
    else if ((time > 0 || stop_requested(stop)) && hint.depth > 0)
        interpreter_pin(engine, arguments, "depth=%d", hint.depth);
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_directions(reply, "move", hint.legal & 1U << hint.move);
    reply_number(reply, "depth", (uint64_t)hint.depth);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        reply_move_value(reply, move, hint.values[move], hint.legal);
    reply_word(reply, "unit", text_of(hint_unit_name(hint.unit)));
    return true;
}

/* ---- evaluate ---- */

static bool read_boards(Interpreter *engine, const Option *cells, const Option *size,
                        const Option *four, Text *digits, CoreRules *rules) {
    Fault *fault = &engine->fault;
    size_t count;
    *digits = cells->value;
    *rules = core_classic_rules();
    if (!options_rules(size, four, rules, fault)) return false;
    if (options_given(cells)) return batch_check_digits(*digits, *rules, &count, fault);
    if (options_given(size) || options_given(four))
        return REJECT(fault, "%s goes with cells=; the lanes of a batch have their own",
                      options_given(size) ? "size" : "four");
    if (!engine->batch)
        return FAIL(fault, FAULT_NO_GAME,
                    "evaluate needs cells=DIGITS, or a batch; for the single game, use 'hint'");
    *digits = batch_text(engine->batch).cells;
    *rules = batch_rules(engine->batch);
    return true;
}

bool command_evaluate(Interpreter *engine, Text arguments) {
    Option cells = {.name = "cells"}, size = {.name = "size"}, four = {.name = "four"};
    Option depth_option = {.name = "depth"};
    Fault *fault = &engine->fault;
    int depth = HINT_DEFAULT_DEPTH;
    Text digits;
    CoreRules rules;
    Evaluation evaluation;
    if (!options_parse(arguments, (Option *[]){&cells, &size, &four, &depth_option, NULL}, 0,
                       fault) ||
        !commands_read_depth(&depth_option, &depth, fault) ||
        !read_boards(engine, &cells, &size, &four, &digits, &rules) ||
        !evaluate_boards(commands_analyst(engine), digits, rules, depth, &evaluation, fault))
        return false;
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_word(reply, "move", evaluation.moves);
    reply_word(reply, "value", evaluation.values);
    reply_word(reply, "unit", text_of(hint_unit_name(evaluation.unit)));
    if (evaluation.unitless.size > 0) reply_word(reply, "unitless", evaluation.unitless);
    free(evaluation.memory);
    return true;
}

/* ---- solve ---- */

static bool read_hold(const Option *hold, const CoreBoard *board, Question *question,
                      Fault *fault) {
    uint64_t count = 0, tiles = (uint64_t)(core_cell_count(board) - core_empty_count(board));
    if (!options_number(hold, 1, (uint64_t)core_cell_count(board) - 1, &count, fault)) return false;
    if (count > tiles)
        return REJECT(fault, "hold=%" PRIu64 " needs that many tiles, and the board has %" PRIu64,
                      count, tiles);
    question->held = solver_largest(board, (int)count);
    CoreTile least_held = UINT8_MAX, most_free = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        CoreTile tile = board->cells[cell];
        bool held = question->held >> cell & 1;
        if (held && tile < least_held) least_held = tile;
        if (!held && tile > most_free) most_free = tile;
    }
    if (least_held == most_free)
        return REJECT(fault, "hold=%" PRIu64 " would hold one %" PRIu64 " and leave another free",
                      count, core_value(most_free));
    if (least_held == 1) return REJECT(fault, "a 2 cannot be held, since no goal is that small");
    if (!question->goal) question->goal = least_held;
    if (question->goal > least_held)
        return REJECT(fault, "goal must be no larger than the smallest held tile, %" PRIu64,
                      core_value(least_held));
    return question->goal > most_free ||
           REJECT(fault, "goal must be larger than the largest free tile, %" PRIu64,
                  core_value(most_free));
}

static bool read_target(const Option *at, const CoreBoard *board, Question *question,
                        Fault *fault) {
    Text column_text = at->value, row_text = text_take_until(&column_text, ',');
    uint64_t row, column;
    if (!text_to_number(text_trim(row_text), 10, &row) || row >= board->rows ||
        !text_to_number(text_trim(column_text), 10, &column) || column >= board->columns)
        return REJECT(fault, "at must be a row and a column, from 0,0 to %d,%d, not %s",
                      board->rows - 1, board->columns - 1, quote(at->value).string);
    question->targets = (Cells)1 << (row * board->columns + column);
    if (!question->held) return REJECT(fault, "at goes with hold=N");
    return !(question->targets & question->held) ||
           REJECT(fault, "at must be a free cell, but the tile on %s is held",
                  quote(at->value).string);
}

static bool solve(Interpreter *engine, const CoreBoard *board, Question question,
                  Solution *solution) {
    Fault cause;
    bool solved = analyst_solve(commands_analyst(engine), board, question, solution, &cause);
    if (solved) return true;
    engine->fault = cause;
    if (cause.code != FAULT_LIMIT || cause.transient) return false;
    return FAIL(&engine->fault, FAULT_LIMIT,
                "%s; hold %s tiles with hold=N, or estimate with 'odds'", cause.message,
                question.held ? "more" : "the largest");
}

bool command_solve(Interpreter *engine, Text arguments) {
    Option goal = {.name = "goal"}, hold = {.name = "hold"}, at = {.name = "at"};
    const CoreGame *game = &engine->game->now.core;
    Fault *fault = &engine->fault;
    Question question = {.four = game->rules.four};
    Solution solution;
    if (!options_parse(arguments, (Option *[]){&goal, &hold, &at, NULL}, 0, fault) ||
        !options_goal(&goal, &question.goal, fault) ||
        (options_given(&hold) && !read_hold(&hold, &game->board, &question, fault)) ||
        (options_given(&at) && !read_target(&at, &game->board, &question, fault)) ||
        !solve(engine, &game->board, question, &solution))
        return false;
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_directions(reply, "move", solution.legal & 1U << solution.move);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        reply_move_value(reply, move, solution.values[move], solution.legal);
    reply_word(reply, "unit", text_of(question.goal ? "ppm" : "millipoints"));
    return true;
}

/* ---- odds ---- */

/* The usual goal is left out, since it may be larger than any that the option takes. */
static void pin_odds(Interpreter *engine, Text arguments, const OddsRequest *request,
                     const Odds *odds, const Option *goal) {
    char given[32] = "";
    if (options_given(goal))
        snprintf(given, sizeof given, "goal=%" PRIu64 " ", core_value(request->goal));
    interpreter_pin(engine, arguments, "%sgames=%" PRIu64 " depth=%d seed=%" PRIu64, given,
                    odds->games, request->depth, request->seed);
}

bool command_odds(Interpreter *engine, Text arguments) {
    Option goal = {.name = "goal"}, games = {.name = "games"}, depth = {.name = "depth"};
    Option seed = {.name = "seed"};
    const CoreGame *game = &engine->game->now.core;
    Fault *fault = &engine->fault;
    CoreTile largest = core_max_tile(&game->board);
    OddsRequest request = {.board = game->board,
                           .four = game->rules.four,
                           .goal = largest < game->rules.goal ? game->rules.goal
                                                              : (CoreTile)(largest + 1)};
    Odds odds;
    if (!options_parse(arguments, (Option *[]){&goal, &games, &depth, &seed, NULL}, 0, fault) ||
        !options_goal(&goal, &request.goal, fault) ||
        !options_number(&games, 1, ODDS_MAX_GAMES, &request.games, fault) ||
        !options_seed(&seed, &request.seed, fault))
        return false;
    request.depth = odds_depth(&request);
    if (!commands_read_depth(&depth, &request.depth, fault) ||
        !odds_play(commands_analyst(engine), &request, &odds, fault))
        return false;
    if (stop_requested(engine->settings.stop)) pin_odds(engine, arguments, &request, &odds, &goal);
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_number(reply, "goal", core_value(request.goal));
    reply_number(reply, "games", odds.games);
    reply_number(reply, "reached", odds.reached);
    reply_number(reply, "chance", odds.chance);
    reply_number(reply, "low", odds.low);
    reply_number(reply, "high", odds.high);
    reply_number(reply, "depth", (uint64_t)request.depth);
    reply_word(reply, "unit", text_of("ppm"));
    return true;
}

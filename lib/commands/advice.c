/* The commands that ask the built-in player about a position: `hint`, `evaluate` and `odds`. Each
 * has a handler, and a Check for `verify` (see commands.h). The player is never given the game's
 * seed, so it cannot know the spawns to come. */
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

void commands_reply_values(Reply *reply, const uint64_t values[CORE_DIRECTIONS],
                           CoreDirections legal) {
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        reply_number_or_none(reply, notation_direction_name(move), values[move], legal >> move & 1);
}

/* Whether the letter names one of these moves, or is `-` when there are none. */
static bool is_letter_among(char letter, CoreDirections moves) {
    return moves ? moves >> text_find(text_of(NOTATION_LETTERS), letter) & 1 : letter == '-';
}

bool commands_is_among(Field move, CoreDirections moves) {
    if (move.word.size == 0) return true;
    if (field_is_none(move)) return moves == 0;
    return move.value.size == 1 && is_letter_among(move.value.bytes[0], moves);
}

/* Whether no move has a higher value than the one with this letter. */
static bool is_best(char letter, const uint64_t values[CORE_DIRECTIONS]) {
    size_t chosen = text_find(text_of(NOTATION_LETTERS), letter);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        if (values[move] > (chosen < CORE_DIRECTIONS ? values[chosen] : 0)) return false;
    return true;
}

/* ---- hint ---- */

enum { MAX_HINT_MILLISECONDS = 3600000 };

bool command_hint(Interpreter *engine, Text arguments) {
    int depth = HINT_DEFAULT_DEPTH;
    uint64_t time = 0;
    const Option options[] = {
        commands_depth_option(&depth),
        {"time", .number = &time, .min = 1, .max = MAX_HINT_MILLISECONDS},
        {0},
    };
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, options, fault)) return false;
    if (time > 0 && depth == HINT_DEFAULT_DEPTH) depth = HINT_MAX_DEPTH;

    const CoreGame *game = &engine->game->now.core;
    const Stop *stop = engine->settings.stop;
    HintRequest request = {game->rules.four, depth, (uint32_t)time, .stop = stop};
    Hinter *hinter = analyst_hinter(&engine->analyst, 0);
    Hint hint;
    if (!hinter || !hint_search(hinter, &game->board, request, &hint)) return OUT_OF_MEMORY(fault);

    /* If the clock or a stop chose the depth, a recording must name that depth to get the same
     * reply. No depth repeats the hint for a small board whose solving was cut short. */
    if (hint.unsolved)
        engine->rewrite.kind = REWRITE_IMPOSSIBLE;
    else if ((time > 0 || stop_requested(stop)) && hint.depth > 0)
        interpreter_rewrite_options(engine, "depth=%d", hint.depth);
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_directions(reply, "move", hint.legal & 1U << hint.move);
    reply_number(reply, "depth", (uint64_t)hint.depth);
    const uint32_t *values = hint.values;
    commands_reply_values(reply, (uint64_t[]){values[0], values[1], values[2], values[3]},
                          hint.legal);
    reply_word(reply, "unit", text_of(hint_unit_name(hint.unit)));
    return true;
}

/* The move must be legal, and exactly the legal moves must have values. In a fresh reply, the move
 * must also have the best value. */
const char *check_hint(const Advice *advice, Fields line) {
    CoreDirections legal = core_legal(&advice->engine->game->now.core.board);
    Field move = fields_get(line, "move");
    if (!commands_is_among(move, legal)) return "move";
    uint64_t values[CORE_DIRECTIONS];
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        const char *name = notation_direction_name(direction);
        Field value = fields_get(line, name);
        if (value.word.size > 0 && field_is_none(value) == (legal >> direction & 1)) return name;
        values[direction] = fields_number(line, name);
    }
    bool agrees = move.value.size == 0 || is_best(move.value.bytes[0], values);
    return agrees || !advice->reply.bytes ? NULL : "move";
}

/* ---- evaluate ---- */

typedef struct {
    Text digits;
    CoreRules rules;
    int depth;
} EvaluateRequest;

/* Reads the options. The boards are those of `cells`, or else the games of the batch. */
static bool read_evaluate(Interpreter *engine, Text arguments, EvaluateRequest *request,
                          Fault *fault) {
    *request = (EvaluateRequest){.rules = core_classic_rules(), .depth = HINT_DEFAULT_DEPTH};
    Text size = {0}, four = {0};
    const Option options[] = {
        {"cells", .text = &request->digits},
        {"size", .text = &size, .size = &request->rules},
        {"four", .text = &four, .four = &request->rules},
        commands_depth_option(&request->depth),
        {0},
    };
    if (!options_parse(arguments, options, fault)) return false;
    if (request->digits.bytes)
        return batch_check_digits(request->digits, request->rules, &(size_t){0}, fault);
    if (size.bytes || four.bytes)
        return REJECT(fault, "%s goes with cells=; the lanes of a batch have their own",
                      size.bytes ? "size" : "four");
    if (!engine->batch)
        return FAIL(fault, FAULT_NO_GAME,
                    "evaluate needs cells=DIGITS, or a batch; for the single game, use 'hint'");
    request->digits = batch_text(engine->batch).cells;
    request->rules = batch_rules(engine->batch);
    return true;
}

bool command_evaluate(Interpreter *engine, Text arguments) {
    EvaluateRequest request;
    Evaluation evaluation;
    if (!read_evaluate(engine, arguments, &request, &engine->fault) ||
        !evaluate_boards(commands_analyst(engine), request.digits, request.rules, request.depth,
                         &evaluation, &engine->fault))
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

/* Whether the field has so many digits of this base, or is missing. */
static bool has_digits(Field field, size_t count, CoreTile base) {
    for (size_t i = 0; i < field.value.size; i++)
        if (notation_digit_value(field.value.bytes[i]) >= base) return false;
    return field.word.size == 0 || field.value.size == count;
}

/* Each field must have the right length for the number of boards, and each board's move must be
 * legal. In a fresh reply, each move must also have its board's best value. */
const char *check_evaluate(const Advice *advice, Fields line) {
    EvaluateRequest request;
    if (!read_evaluate(advice->engine, advice->arguments, &request, &(Fault){0})) return NULL;
    size_t count = request.digits.size / (size_t)(request.rules.rows * request.rules.columns);
    Field moves = fields_get(line, "move"), digits = fields_get(line, "value");
    if (moves.word.size > 0 && moves.value.size != count) return "move";
    if (!has_digits(digits, count * CORE_DIRECTIONS * EVALUATE_VALUE_DIGITS, 16)) return "value";
    if (!has_digits(fields_get(line, "unitless"), count, 2)) return "unitless";

    Text rest = digits.value;
    for (size_t i = 0; i < moves.value.size; i++) {
        uint64_t values[CORE_DIRECTIONS] = {0};
        for (int move = 0; move < CORE_DIRECTIONS && rest.size > 0; move++) {
            text_to_number(text_head(rest, EVALUATE_VALUE_DIGITS), 16, &values[move]);
            rest = text_from(rest, EVALUATE_VALUE_DIGITS);
        }
        CoreBoard board = evaluate_board_at(request.digits, request.rules, i);
        if (!is_letter_among(moves.value.bytes[i], core_legal(&board)) ||
            (advice->reply.bytes && !is_best(moves.value.bytes[i], values)))
            return "move";
    }
    return NULL;
}

/* ---- odds ---- */

/* After a stop, rewrites the command to ask for just the games that were finished. The goal is
 * named only if the command named it, since the default may be larger than the option allows. */
static void rewrite_odds(Interpreter *engine, const OddsRequest *request, const Odds *odds,
                         Text goal) {
    char given[32] = "";
    if (goal.bytes) snprintf(given, sizeof given, "goal=%" PRIu64 " ", core_value(request->goal));
    interpreter_rewrite_options(engine, "%sgames=%" PRIu64 " depth=%d seed=%" PRIu64, given,
                                odds->games, request->depth, request->seed);
}

/* Reads the options. If the option `goal` is there, its text is written to `*goal`, unless that
 * pointer is NULL. */
static bool read_odds(Text arguments, const CoreGame *game, OddsRequest *request, Text *goal,
                      Fault *fault) {
    CoreTile largest = core_max_tile(&game->board);
    *request = (OddsRequest){
        .board = game->board,
        .four = game->rules.four,
        .goal = largest < game->rules.goal ? game->rules.goal : (CoreTile)(largest + 1),
    };
    const Option options[] = {
        {"goal", .text = goal, .goal = &request->goal},
        {"games", .number = &request->games, .min = 1, .max = ODDS_MAX_GAMES},
        commands_depth_option(&request->depth),
        {"seed", .seed = &request->seed},
        {0},
    };
    return options_parse(arguments, options, fault);
}

bool command_odds(Interpreter *engine, Text arguments) {
    Fault *fault = &engine->fault;
    OddsRequest request;
    Text goal = {0};
    if (!read_odds(arguments, &engine->game->now.core, &request, &goal, fault)) return false;
    if (request.depth == 0) request.depth = odds_depth(&request);
    Odds odds;
    if (!odds_play(commands_analyst(engine), &request, &odds, fault)) return false;
    if (stop_requested(engine->settings.stop)) rewrite_odds(engine, &request, &odds, goal);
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

/* The number of games must be the one asked for, if any was. The depth is not held to that, since
 * it is only a wish. In a fresh reply, the chance must also be reached / games. */
const char *check_odds(const Advice *advice, Fields line) {
    enum { MILLION = 1000000 };
    OddsRequest request;
    uint64_t games;
    if (!field_to_number(fields_get(line, "games"), &games)) return NULL;
    if (read_odds(advice->arguments, &advice->engine->game->now.core, &request, NULL,
                  &(Fault){0}) &&
        request.games > 0 && games != request.games)
        return "games";
    if (!advice->reply.bytes || games == 0) return NULL;
    uint64_t chance = (fields_number(line, "reached") * MILLION + games / 2) / games;
    return fields_number(line, "chance") == chance ? NULL : "chance";
}

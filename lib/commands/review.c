/* The command `review`. */
#include "analysis/review.h"

#include "commands/commands.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_MOVES = 100000, MAX_SHOWN = 1000 };

typedef struct {
    uint64_t shown;
    int depth, all;
    CoreTile goal; /* 0 unless the moves are judged by the chance of this tile */
} Request;

static bool read_request(Text arguments, const CoreGame *game, Request *request, Fault *fault) {
    *request = (Request){.shown = 10, .depth = HINT_DEFAULT_DEPTH};
    const Option options[] = {
        {"N", .bare = true, .number = &request->shown, .max = MAX_SHOWN},
        commands_depth_option(&request->depth),
        {"all", .choice = &request->all, .words = options_no_yes},
        {"goal", .goal = &request->goal},
        {0},
    };
    if (!options_parse(arguments, options, fault)) return false;
    if (request->goal && core_cell_count(&game->board) > SOLVER_MAX_CELLS)
        return FAIL(fault, FAULT_LIMIT,
                    "a review for a goal needs a board of up to %d cells; leave the goal out",
                    SOLVER_MAX_CELLS);
    if (game->moves > MAX_MOVES)
        return FAIL(fault, FAULT_LIMIT,
                    "review takes a game of up to %d moves, and this one has %" PRIu64
                    "; try 'undo' first, to review its start",
                    MAX_MOVES, game->moves);
    /* Each level beyond the quick ones halves the longest game. */
    int quick = core_cell_count(&game->board) <= 16 ? 2 : 1;
    int most = MAX_MOVES >> (request->depth > quick ? request->depth - quick : 0);
    return game->moves <= (uint64_t)most ||
           FAIL(fault, FAULT_LIMIT,
                "at depth %d, review takes a game of up to %d moves, and this one has %" PRIu64
                "; try a smaller depth, or none",
                request->depth, most, game->moves);
}

static void reply_luck(Reply *reply, int64_t luck, bool known) {
    if (known)
        reply_signed(reply, "luck", luck);
    else
        reply_number_or_none(reply, "luck", 0, false);
}

static void begin_line(Reply *reply, const char *kind, const Turn *turns, size_t move) {
    reply_line(reply, kind);
    reply_number(reply, "move", move);
    reply_directions(reply, "played", 1U << turns[move].played);
    reply_directions(reply, "best", 1U << turns[move].best);
}

static void reply_turns(Reply *reply, const Turn *turns, size_t count) {
    for (size_t move = 0; move < count; move++) {
        const Turn *turn = &turns[move];
        begin_line(reply, "turn", turns, move);
        reply_number_or_none(reply, "value", turn->value, turn->has_value);
        reply_number(reply, "loss", turn->loss);
        reply_luck(reply, turn->luck, turn->has_luck);
        reply_word(reply, "grade", text_of(review_grade_name(turn->grade)));
    }
}

static void reply_mistakes(Reply *reply, const Turn *turns, size_t count, size_t shown) {
    size_t worst[MAX_SHOWN + 1];
    shown = review_rank(turns, count, worst, shown);
    for (size_t i = 0; i < shown; i++) {
        const Turn *turn = &turns[worst[i]];
        begin_line(reply, "mistake", turns, worst[i]);
        reply_number(reply, "loss", turn->loss);
        reply_board(reply, &turn->board);
        reply_word(reply, "grade", text_of(review_grade_name(turn->grade)));
    }
}

static void reply_totals(Reply *reply, const Review *review, size_t count, const char *unit) {
    reply_ok(reply);
    reply_number(reply, "moves", count);
    reply_number(reply, "agreed", review->grades[GRADE_FORCED] + review->grades[GRADE_BEST]);
    reply_number(reply, "loss", review->loss);
    reply_number(reply, "depth", (uint64_t)review->depth);
    reply_word(reply, "unit", text_of(unit));
    reply_number(reply, "accuracy", (uint64_t)review_accuracy(review->choices, review->shares));
    reply_luck(reply, review->luck, review->has_luck);
    reply_number(reply, "inaccuracies", review->grades[GRADE_INACCURACY]);
    reply_number(reply, "mistakes", review->grades[GRADE_MISTAKE]);
    reply_number(reply, "blunders", review->grades[GRADE_BLUNDER]);
    if (review->grades[GRADE_UNJUDGED])
        reply_number(reply, "unjudged", review->grades[GRADE_UNJUDGED]);
}

/* Lowers `count` if the review ends before the game does. */
static bool judge(Interpreter *engine, const Request *request, Turn *turns, size_t *count,
                  Review *review) {
    Analyst *analyst = commands_analyst(engine);
    CoreRules rules = engine->game->now.core.rules;
    if (!request->goal)
        return review_turns(analyst, turns, *count, rules, request->depth, review, &engine->fault);
    rules.goal = request->goal;
    CoreTile at_start = core_max_tile(*count ? &turns[0].board : &engine->game->now.core.board);
    if (at_start >= rules.goal)
        return REJECT(&engine->fault,
                      "goal must be larger than %" PRIu64 ", which the game began with",
                      core_value(at_start));
    return review_for_goal(analyst, turns, count, rules, review, &engine->fault);
}

bool command_review(Interpreter *engine, Text arguments) {
    const CoreGame *game = &engine->game->now.core;
    Request request;
    if (!read_request(arguments, game, &request, &engine->fault)) return false;
    size_t count = (size_t)game->moves;
    Turn *turns = calloc(count + 1, sizeof *turns);
    if (!turns) return OUT_OF_MEMORY(&engine->fault);
    for (size_t move = 0; move < count; move++) {
        GameTurn turn = game_turn(engine->game, move);
        turns[move] = (Turn){.board = turn.before.board, .played = turn.played};
        if (move > 0) turns[move - 1].spawn = turn.before.spawn;
    }
    if (count > 0) turns[count - 1].spawn = game->spawn;

    Review review;
    bool done = judge(engine, &request, turns, &count, &review);
    if (done) {
        reply_lines(&engine->reply);
        if (request.all) reply_turns(&engine->reply, turns, count);
        reply_mistakes(&engine->reply, turns, count, (size_t)request.shown);
        reply_totals(&engine->reply, &review, count,
                     request.goal ? "ppm" : hint_unit_name(review.unit));
    }
    free(turns);
    return done;
}

/* ---- Checking another player's review ---- */

static const char *check_turn(const Advice *advice, Fields line) {
    Game *game = advice->engine->game;
    uint64_t move;
    if (!field_to_number(fields_get(line, "move"), &move) || move >= game->now.core.moves)
        return "move";
    GameTurn turn = game_turn(game, move);
    Field played = fields_get(line, "played"), best = fields_get(line, "best");
    if (!commands_is_among(played, 1U << turn.played)) return "played";
    if (!commands_is_among(best, core_legal(&turn.before.board))) return "best";
    CoreBoard board;
    if (field_to_board(fields_get(line, "board"), &board) &&
        memcmp(&board, &turn.before.board, sizeof board) != 0)
        return "board";
    bool best_loses = text_equals(played.value, best.value) && fields_number(line, "loss") > 0;
    return best_loses && advice->reply.bytes ? "loss" : NULL;
}

/* Whether the reply lists more mistakes than were asked for. */
static bool lists_too_many(const Advice *advice) {
    Request request;
    if (!read_request(advice->arguments, &advice->engine->game->now.core, &request, &(Fault){0}))
        return false;
    uint64_t listed = 0;
    Words lines = words_data_lines(advice->reply);
    for (Text line; (line = words_take_line(&lines)).bytes;)
        listed += text_is(words_kind(line), "mistake");
    return listed > request.shown;
}

const char *check_review(const Advice *advice, Fields line) {
    if (!text_is(words_kind(line.line), "ok")) return check_turn(advice, line);
    return advice->reply.bytes && lists_too_many(advice) ? "mistakes" : NULL;
}

/* The command `review`. This file reads its options, takes the turns out of the game's history, and
 * writes the reply. analysis/review.h judges the turns, and defines the words used here. */
#include "analysis/review.h"

#include "commands/commands.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_MOVES = 100000, MAX_SHOWN = 1000 };

typedef struct {
    uint64_t shown, from; /* how many mistakes to list, and how many moves to skip */
    int depth, all;
    QuestionOptions question; /* with any of these, the moves are judged by the chance of a tile */
} ReviewRequest;

/* Reads the options, and refuses a review that would take too long. */
static bool read_request(Text arguments, const CoreGame *game, ReviewRequest *request,
                         Fault *fault) {
    *request = (ReviewRequest){.shown = 10, .depth = HINT_DEFAULT_DEPTH};
    const Option options[] = {
        {"N", .bare = true, .number = &request->shown, .max = MAX_SHOWN},
        {"from", .number = &request->from, .max = game->moves},
        commands_depth_option(&request->depth),
        {"all", .choice = &request->all, .words = options_no_yes},
        QUESTION_OPTIONS(&request->question, &game->board),
        {0},
    };
    if (!options_parse(arguments, options, fault)) return false;
    uint64_t moves = game->moves - request->from;
    if (moves > MAX_MOVES)
        return FAIL(fault, FAULT_LIMIT,
                    "review takes up to %d moves, and here are %" PRIu64
                    "; try from=K for the end of the game, or 'undo' first for its start",
                    MAX_MOVES, moves);
    /* Each level of depth beyond `quick` halves the number of moves allowed. */
    int quick = core_cell_count(&game->board) <= 16 ? 2 : 1;
    int most = MAX_MOVES >> (request->depth > quick ? request->depth - quick : 0);
    return moves <= (uint64_t)most ||
           FAIL(fault, FAULT_LIMIT,
                "at depth %d, review takes up to %d moves, and here are %" PRIu64
                "; try a smaller depth, or none",
                request->depth, most, moves);
}

/* The part of a game that is reviewed. */
typedef struct {
    Turn *turns;
    size_t count;
    uint64_t first; /* the number of moves before it */
} Stretch;

static void reply_luck(Reply *reply, int64_t luck, bool known) {
    if (known)
        reply_signed(reply, "luck", luck);
    else
        reply_number_or_none(reply, "luck", 0, false);
}

/* Starts a `turn` or `mistake` line with the fields that both have, and returns its turn. */
static const Turn *begin_line(Reply *reply, const char *kind, Stretch stretch, size_t index) {
    const Turn *turn = &stretch.turns[index];
    reply_line(reply, kind);
    reply_number(reply, "move", stretch.first + index);
    reply_directions(reply, "played", 1U << turn->played);
    reply_directions(reply, "best", 1U << turn->best);
    return turn;
}

static void reply_turns(Reply *reply, Stretch stretch) {
    for (size_t i = 0; i < stretch.count; i++) {
        const Turn *turn = begin_line(reply, "turn", stretch, i);
        reply_number_or_none(reply, "value", turn->value, turn->has_value);
        reply_number(reply, "loss", turn->loss);
        reply_luck(reply, turn->luck, turn->has_luck);
        reply_word(reply, "grade", text_of(review_grade_name(turn->grade)));
    }
}

static void reply_mistakes(Reply *reply, Stretch stretch, size_t shown) {
    size_t worst[MAX_SHOWN + 1];
    shown = review_rank(stretch.turns, stretch.count, worst, shown);
    for (size_t i = 0; i < shown; i++) {
        const Turn *turn = begin_line(reply, "mistake", stretch, worst[i]);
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

/* Collects the game's turns after the first `first` moves. A position records the spawn that led to
 * it, so each turn's spawn comes from the next position. `turns` is NULL when out of memory. */
static Stretch stretch_from(Game *game, uint64_t first) {
    size_t count = (size_t)(game->now.core.moves - first);
    Turn *turns = calloc(count + 1, sizeof *turns);
    for (size_t i = 0; turns && i < count; i++) {
        GameTurn turn = game_turn(game, first + i);
        turns[i] = (Turn){.board = turn.before.board, .played = turn.played};
        if (i > 0) turns[i - 1].spawn = turn.before.spawn;
    }
    if (turns && count > 0) turns[count - 1].spawn = game->now.core.spawn;
    return (Stretch){turns, count, first};
}

/* Judges the stretch, by the chance of a goal if the options ask for one. Sets `unit` to the name
 * of the values' unit. Shortens the stretch if the goal is won or lost before the game ends. */
static bool judge(Interpreter *engine, const ReviewRequest *request, Stretch *stretch,
                  Review *review, const char **unit) {
    const CoreGame *game = &engine->game->now.core;
    const CoreBoard *start = stretch->count > 0 ? &stretch->turns[0].board : &game->board;
    Analyst *analyst = commands_analyst(engine);
    Fault *fault = &engine->fault;
    Question question;
    if (!commands_read_question(&request->question, start, game->rules.four, &question, fault))
        return false;

    if (!question.goal) {
        if (!review_turns(analyst, stretch->turns, stretch->count, game->rules, request->depth,
                          review, fault))
            return false;
        *unit = hint_unit_name(review->unit);
        return true;
    }
    if (question_state(question, start) != QUESTION_OPEN)
        return REJECT(fault, "goal must be larger than %" PRIu64 ", which the review begins with",
                      core_value(core_max_tile(start)));
    *unit = "ppm";
    return (solver_takes(start, question, fault) &&
            review_for_goal(analyst, stretch->turns, &stretch->count, question, review, fault)) ||
           commands_suggest_for_question(question, fault);
}

bool command_review(Interpreter *engine, Text arguments) {
    ReviewRequest request;
    if (!read_request(arguments, &engine->game->now.core, &request, &engine->fault)) return false;
    Stretch stretch = stretch_from(engine->game, request.from);
    if (!stretch.turns) return OUT_OF_MEMORY(&engine->fault);

    Review review = {0};
    const char *unit = NULL;
    bool done = judge(engine, &request, &stretch, &review, &unit);
    if (done) {
        reply_lines(&engine->reply);
        if (request.all) reply_turns(&engine->reply, stretch);
        reply_mistakes(&engine->reply, stretch, (size_t)request.shown);
        reply_totals(&engine->reply, &review, stretch.count, unit);
    }
    free(stretch.turns);
    return done;
}

/* ---- Checking a review for `verify` ---- */

/* A `turn` or `mistake` line must fit the game: its board and its played move are the real ones,
 * and its best move is legal. In a fresh reply, a move that is named as best must also lose
 * nothing. */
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
    ReviewRequest request;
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

/* The commands that judge moves: `hint`, `review` and `playout`. They never see the game's seed. */
#include "commands/commands.h"
#include "search/playout.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- hint ---- */

enum { MAX_HINT_MILLISECONDS = 3600000 };

static bool need_hinter(Interpreter *engine) {
    if (!engine->hinter) engine->hinter = hint_create();
    return engine->hinter || OUT_OF_MEMORY(&engine->fault);
}

static void reply_unit(Reply *reply, bool has_unit) {
    reply_word(reply, "unit", text_of(has_unit ? "millimoves" : "none"));
}

bool command_hint(Interpreter *engine, Text arguments) {
    Option depth_option = {.name = "depth"}, time_option = {.name = "time"};
    if (!options_parse(arguments, (Option *[]){&depth_option, &time_option, NULL}, 0,
                       &engine->fault))
        return false;
    uint64_t depth = options_given(&time_option) ? HINT_MAX_DEPTH : HINT_DEFAULT_DEPTH, time = 0;
    if (!options_number(&depth_option, 1, HINT_MAX_DEPTH, &depth, &engine->fault) ||
        !options_number(&time_option, 1, MAX_HINT_MILLISECONDS, &time, &engine->fault) ||
        !need_hinter(engine))
        return false;

    const CoreGame *game = &engine->game->now.core;
    Hint hint =
        hint_search_for(engine->hinter, &game->board, game->rules.four, (int)depth, (uint32_t)time);
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_directions(reply, "move", hint.legal & 1U << hint.move);
    reply_number(reply, "depth", (uint64_t)hint.depth);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        reply_number_or_none(reply, notation_direction_name(direction), hint.values[direction],
                             hint.legal >> direction & 1);
    reply_unit(reply, hint.has_unit);
    return true;
}

/* ---- review ---- */

/* REVIEW_MAX_MOVES holds up to the default depth, and halves with each level beyond it. */
enum { REVIEW_MAX_MOVES = 100000, REVIEW_MAX_SHOWN = 1000 };

typedef struct {
    uint64_t move;
    uint32_t loss;
    CoreDirection played, best;
    CoreBoard board;
} Mistake;

typedef struct {
    uint64_t shown, depth; /* as asked for */
    bool has_unit;
    uint64_t agreed, loss;
    size_t count;
    Mistake *worst; /* in order, with room for one more than is shown */
} Review;

/* Of two equal losses, the earlier stays ahead. */
static void rank_mistake(Review *review, Mistake mistake) {
    size_t place = review->count;
    for (; place > 0 && review->worst[place - 1].loss < mistake.loss; place--)
        review->worst[place] = review->worst[place - 1];
    review->worst[place] = mistake;
    if (review->count < review->shown) review->count++;
}

static void judge(Hinter *hinter, const GameTurn *turn, Review *review) {
    const CoreGame *game = &turn->before;
    Hint hint = hint_search(hinter, &game->board, game->rules.four, (int)review->depth);
    /* A board with too many different tiles for the network has losses that would not compare. */
    if (hint.has_unit != review->has_unit) return;
    uint32_t loss = hint.values[hint.move] - hint.values[turn->played];
    review->loss += loss;
    review->agreed += loss == 0;
    if (loss > 0)
        rank_mistake(review, (Mistake){game->moves, loss, turn->played, hint.move, game->board});
}

static bool read_review(Text arguments, const CoreGame *game, Review *review, Fault *fault) {
    Option shown = {.name = "N"}, depth = {.name = "depth"};
    bool learnt = hint_is_learnt(&game->board);
    uint64_t usual_depth = learnt ? 2 : 1; /* the formula's search is far slower */
    *review = (Review){.shown = 10, .depth = usual_depth, .has_unit = learnt};
    if (!options_parse(arguments, (Option *[]){&shown, &depth, NULL}, 1, fault) ||
        !options_number(&shown, 0, REVIEW_MAX_SHOWN, &review->shown, fault) ||
        !options_number(&depth, 1, HINT_MAX_DEPTH, &review->depth, fault))
        return false;
    int most = REVIEW_MAX_MOVES >> (review->depth > usual_depth ? review->depth - usual_depth : 0);
    if (game->moves <= (uint64_t)most) return true;
    return FAIL(fault, FAULT_LIMIT,
                "at depth %" PRIu64
                ", review takes a game of up to %d moves, and this one has %" PRIu64,
                review->depth, most, game->moves);
}

bool command_review(Interpreter *engine, Text arguments) {
    const CoreGame *game = &engine->game->now.core;
    Review review;
    if (!read_review(arguments, game, &review, &engine->fault) || !need_hinter(engine))
        return false;
    review.worst = calloc((size_t)review.shown + 1, sizeof *review.worst);
    if (!review.worst) return OUT_OF_MEMORY(&engine->fault);
    for (uint64_t move = 0; move < game->moves; move++) {
        GameTurn turn = game_turn(engine->game, move);
        judge(engine->hinter, &turn, &review);
    }

    Reply *reply = &engine->reply;
    reply_lines(reply);
    for (const Mistake *mistake = review.worst; mistake < review.worst + review.count; mistake++) {
        reply_line(reply, "mistake");
        reply_number(reply, "move", mistake->move);
        reply_directions(reply, "played", 1U << mistake->played);
        reply_directions(reply, "best", 1U << mistake->best);
        reply_number(reply, "loss", mistake->loss);
        reply_board(reply, &mistake->board);
    }
    reply_ok(reply);
    reply_number(reply, "moves", game->moves);
    reply_number(reply, "agreed", review.agreed);
    reply_number(reply, "loss", review.loss);
    reply_number(reply, "depth", review.depth);
    reply_unit(reply, review.has_unit);
    free(review.worst);
    return true;
}

/* ---- playout ---- */

enum { DEFAULT_PLAYOUT_LENGTH = 1000 };

static bool read_playout(Text arguments, PlayoutRequest *request, Fault *fault) {
    Option games = {.name = "N"}, seed = {.name = "seed"}, length = {.name = "length"};
    if (!options_parse(arguments, (Option *[]){&games, &seed, &length, NULL}, 1, fault))
        return false;
    if (!options_given(&games))
        return REJECT(fault, "playout needs a number of games, as in 'playout 100'");
    return options_number(&games, 1, PLAYOUT_MAX_GAMES, &request->games, fault) &&
           options_seed(&seed, &request->seed, fault) &&
           options_number(&length, 1, PLAYOUT_MAX_LENGTH, &request->length, fault);
}

bool command_playout(Interpreter *engine, Text arguments) {
    const CoreGame *game = &engine->game->now.core;
    PlayoutRequest request = {
        .board = game->board, .four = game->rules.four, .length = DEFAULT_PLAYOUT_LENGTH};
    if (!read_playout(arguments, &request, &engine->fault)) return false;
    int threads = engine->settings.threads ? engine->settings.threads : 1;
    PlayoutResult result = playout_run(interpreter_kernel(engine), &request, threads);

    Reply *reply = &engine->reply;
    CoreDirections best = 0;
    uint64_t best_gain = 0;
    reply_lines(reply);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        PlayoutTotal total = result.after[direction];
        if (total.moves == 0) continue;
        if (!best || total.gain > best_gain) {
            best = 1U << direction;
            best_gain = total.gain;
        }
        reply_line(reply, "playout");
        reply_directions(reply, "dir", 1U << direction);
        reply_number(reply, "games", request.games);
        reply_number(reply, "gain", total.gain);
        reply_number(reply, "moves", total.moves);
    }
    reply_ok(reply);
    reply_directions(reply, "move", best);
    return true;
}

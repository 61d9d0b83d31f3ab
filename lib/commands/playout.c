/* The command `playout`. It never sees the game's seed. */
#include "search/playout.h"

#include "commands/commands.h"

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
    PlayoutResult result = playout_run(interpreter_kernel(engine), &request,
                                       engine->settings.threads, engine->settings.stop);
    if (result.stopped) return STOPPED(&engine->fault);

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

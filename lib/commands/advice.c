/* The commands that look for a good move: `hint` and `playout`. They never see the game's seed. */
#include "commands/commands.h"
#include "search/playout.h"

enum { DEFAULT_PLAYOUT_LENGTH = 1000 };

bool command_hint(Interpreter *engine, Text arguments) {
    Option option = {.name = "depth"};
    uint64_t depth = HINT_DEFAULT_DEPTH;
    if (!options_parse(arguments, (Option *[]){&option, NULL}, 0, &engine->fault) ||
        !values_number(&option, 1, HINT_MAX_DEPTH, &depth, &engine->fault))
        return false;
    if (!engine->hinter) engine->hinter = hint_create();
    if (!engine->hinter) return OUT_OF_MEMORY(&engine->fault);

    const CoreGame *game = &engine->game->now.core;
    Hint hint = hint_search(engine->hinter, &game->board, game->rules.four, (int)depth);
    Reply *reply = &engine->reply;
    reply_ok(reply);
    fields_directions(reply, "move", hint.legal & 1U << hint.move);
    fields_number(reply, "depth", (uint64_t)hint.depth);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        fields_number_or_none(reply, moves_name(direction), hint.values[direction],
                              hint.legal >> direction & 1);
    return true;
}

static bool read_playout(Text arguments, PlayoutRequest *request, Fault *fault) {
    Option games = {.name = "N"}, seed = {.name = "seed"}, length = {.name = "length"};
    if (!options_parse(arguments, (Option *[]){&games, &seed, &length, NULL}, 1, fault))
        return false;
    if (!options_given(&games))
        return REJECT(fault, "playout needs a number of games, as in 'playout 100'");
    return values_number(&games, 1, PLAYOUT_MAX_GAMES, &request->games, fault) &&
           values_seed(&seed, &request->seed, fault) &&
           values_number(&length, 1, PLAYOUT_MAX_LENGTH, &request->length, fault);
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
        fields_directions(reply, "dir", 1U << direction);
        fields_number(reply, "games", request.games);
        fields_number(reply, "gain", total.gain);
        fields_number(reply, "moves", total.moves);
    }
    reply_ok(reply);
    fields_directions(reply, "move", best);
    return true;
}

/* The command `playout`, which plays random games after each legal move and names the move that
 * scored most. analysis/playout.h does the work. The games have their own seed and never see that
 * of the real game, so they cannot know the spawns to come. */
#include "analysis/playout.h"

#include "commands/commands.h"

enum { DEFAULT_PLAYOUT_LENGTH = 1000 };

static bool read_playout(Text arguments, PlayoutRequest *request, Fault *fault) {
    const Option options[] = {
        {"N", .bare = true, .number = &request->games, .min = 1, .max = PLAYOUT_MAX_GAMES},
        {"seed", .seed = &request->seed},
        {"length", .number = &request->length, .min = 1, .max = PLAYOUT_MAX_LENGTH},
        {0},
    };
    return options_parse(arguments, options, fault) &&
           (request->games > 0 ||
            REJECT(fault, "playout needs a number of games, as in 'playout 100'"));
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

/* The move must be legal. In a fresh reply, it must also have the highest gain of the data
 * lines. */
const char *check_playout(const Advice *advice, Fields line) {
    Field move = fields_get(line, "move");
    if (!commands_is_among(move, core_legal(&advice->engine->game->now.core.board))) return "move";
    if (move.word.size == 0 || !advice->reply.bytes) return NULL;

    uint64_t best_gain = 0, chosen_gain = 0;
    Words lines = words_data_lines(advice->reply);
    for (Text text; (text = words_take_line(&lines)).bytes;) {
        Fields total = fields_of(advice->command->reply, text);
        uint64_t gain = fields_number(total, "gain");
        if (gain > best_gain) best_gain = gain;
        if (text_equals(fields_get(total, "dir").value, move.value)) chosen_gain = gain;
    }
    return chosen_gain == best_gain ? NULL : "move";
}

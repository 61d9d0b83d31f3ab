#include "arena/bot.h"

#include "fast/move4.h"
#include "protocol/values.h"
#include "search/hint.h"

bool bot_parse(const char *command, Bot *bot, Fault *fault) {
    Text name = text_trim(text_of(command));
    *bot = (Bot){BOT_PROGRAM, command, HINT_DEFAULT_DEPTH};
    if (name.size == 0) return REJECT(fault, "a bot's command is empty");
    if (!text_take(&name, "builtin:")) return true;

    bot->kind = text_is(name, "random")   ? BOT_RANDOM
                : text_is(name, "greedy") ? BOT_GREEDY
                                          : BOT_HINT;
    if (bot->kind != BOT_HINT || text_is(name, "hint")) return true;
    if (!text_take(&name, "hint:"))
        return REJECT(fault,
                      "%s is not a built-in bot; they are builtin:random, builtin:greedy, "
                      "builtin:hint and builtin:hint:DEPTH",
                      quote(text_of(command)).string);
    uint64_t depth = 0;
    if (!values_number(&(Option){"the depth of builtin:hint", name}, 1, HINT_MAX_DEPTH, &depth,
                       fault))
        return false;
    bot->depth = (int)depth;
    return true;
}

CoreDirection bot_random(const CoreGame *game, CoreDirections legal) {
    CoreDirection choices[CORE_DIRECTIONS];
    uint64_t count = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        choices[count] = direction;
        count += legal >> direction & 1;
    }
    uint64_t draw = core_draw(core_draw(~game->seed, 1), game->moves + 1);
    return choices[(draw >> 32) * count >> 32];
}

CoreDirection bot_greedy(const CoreGame *game) {
    CoreDirection best = CORE_LEFT;
    uint64_t to_beat = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreGame after = *game;
        if (!move4_play(&after, direction) || after.score < to_beat) continue;
        best = direction;
        to_beat = after.score + 1;
    }
    return best;
}

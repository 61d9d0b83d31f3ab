/* The built-in bots, and their names. */
#include "arena/bots.h"

#include "protocol/notation.h"
#include "protocol/options.h"

/* Takes the prefix off a built-in bot's name, and any comment. */
static BotKind kind_of(Text *name) {
    if (!text_take(name, "builtin:")) return BOT_PROGRAM;
    *name = text_trim(text_head(*name, text_find(*name, '#')));
    return text_is(*name, "random") ? BOT_RANDOM : text_is(*name, "greedy") ? BOT_GREEDY : BOT_HINT;
}

bool bot_parse(const char *command, Bot *bot, Fault *fault) {
    Text name = text_trim(text_of(command));
    if (name.size == 0) return REJECT(fault, "a bot's command is empty");
    *bot = (Bot){kind_of(&name), command, HINT_DEFAULT_DEPTH};
    if (bot->kind != BOT_HINT || text_is(name, "hint")) return true;
    if (!text_take(&name, "hint:"))
        return REJECT(fault,
                      "%s is not a built-in bot; they are builtin:random, builtin:greedy, "
                      "builtin:hint and builtin:hint:DEPTH",
                      quote(text_of(command)).string);
    Option depth = {"the depth of builtin:hint", .integer = &bot->depth, .min = 1,
                    .max = HINT_MAX_DEPTH};
    return options_set(&depth, name, fault);
}

/* Any legal move. The random numbers follow from the seed, but are independent of the spawns. */
static CoreDirection bot_random(const CoreGame *game, CoreDirections legal) {
    CoreDirection choices[CORE_DIRECTIONS];
    uint64_t count = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        choices[count] = direction;
        count += legal >> direction & 1;
    }
    uint64_t draw = core_draw(core_draw(~game->seed, 1), game->moves + 1);
    return choices[(draw >> 32) * count >> 32];
}

/* The first of the legal moves that gain the most. */
static CoreDirection bot_greedy(const CoreGame *game) {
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

CoreDirection bot_fixed_move(BotKind kind, const CoreGame *game, CoreDirections legal) {
    return kind == BOT_RANDOM ? bot_random(game, legal) : bot_greedy(game);
}

bool bot_could_play(Text name, const Result *result, Text play) {
    BotKind kind = kind_of(&name);
    if (kind != BOT_PROGRAM && result->ending >= ENDING_ILLEGAL) return false;
    CoreGame game = core_new(result->rules, result->seed);
    for (size_t i = 0; bot_is_fixed(kind) && i < play.size; i++) {
        CoreDirection move = bot_fixed_move(kind, &game, move4_status(&game).legal);
        if (notation_letter_codes[(uint8_t)play.bytes[i]] != move + 1) return false;
        move4_play(&game, move);
    }
    return true;
}

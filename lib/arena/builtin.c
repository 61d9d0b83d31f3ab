/* Reads the names of bots, and plays the two simple built-in ones: builtin:random and
 * builtin:greedy. Their moves must never change, because saved games are checked against them. */
#include "arena/bots.h"

#include "protocol/notation.h"
#include "protocol/options.h"

/* Returns the kind of bot that a name stands for, and strips the prefix and any comment from a
 * built-in name. Any unknown built-in name gives BOT_HINT, and bot_parse then rejects it. */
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

/* Picks a legal move at random. The random numbers follow from the game's seed, but come from
 * another stream than the spawns. */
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

/* Picks the legal move that scores the most. A tie goes to the first of left, right, up and
 * down. */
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

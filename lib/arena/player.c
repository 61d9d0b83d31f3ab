/* Plays a bot's games, one move at a time. */
#include "arena/bots.h"

#include "base/memory.h"
#include "protocol/notation.h"

/* Creates what the bot needs, on first use. */
static void allocate(BotPlayer *player) {
    const Bot *bot = player->bot;
    if (bot->kind == BOT_HINT && !player->hinter) player->hinter = memory_or_exit(hint_create());
    if (bot->kind == BOT_PROGRAM && !player->program)
        player->program = program_create(bot->command, player->conditions, &player->failure);
}

Outcome player_choose(BotPlayer *player, Move4Status position, CoreDirection *direction,
                      Fault *fault) {
    const CoreGame *game = &player->game;
    const Bot *bot = player->bot;
    if (subprocess_cancelled()) return OUTCOME_INTERRUPTED;
    allocate(player);
    if (player->program) return program_ask(player->program, game, position, direction, fault);
    if (!player->hinter) {
        *direction = bot_fixed_move(bot->kind, game, position.legal);
        return OUTCOME_PLAYED;
    }
    Hint hint;
    HintRequest request = {.four = game->rules.four, .depth = bot->depth};
    if (!hint_search(player->hinter, &game->board, request, &hint)) memory_exit();
    *direction = hint.move;
    return OUTCOME_PLAYED;
}

/* Plays one move, or ends the game if it is over or has reached the limit on moves. */
static Outcome take_turn(BotPlayer *player, Fault *fault) {
    CoreGame *game = &player->game;
    Move4Status position = move4_status(game);
    if (!position.legal || game->moves == player->conditions->max_moves) {
        if (player->program) program_end_game(player->program, game);
        player->ending = position.legal ? ENDING_MAX_MOVES : ENDING_OVER;
        return OUTCOME_ENDED;
    }
    CoreDirection direction = CORE_LEFT;
    Outcome outcome = player_choose(player, position, &direction, fault);
    player->ending = player->failure.ending;
    if (outcome != OUTCOME_PLAYED) return outcome;
    move4_play(game, direction);
    if (player->conditions->keeps_moves)
        buffer_add(&player->play, (Text){&NOTATION_LETTERS[direction], 1});
    return OUTCOME_PLAYED;
}

void player_begin(BotPlayer *player, uint64_t seed, Fault *fault) {
    player->game = core_new(player->conditions->rules, seed);
    player->play.size = 0;
    player->outcome = take_turn(player, fault);
}

/* A program that is killed by a signal may not be at fault, so its game is started again. If that
 * happens a second time, it counts as a crash. */
void player_finish(BotPlayer *player, Fault *fault) {
    for (bool first = true;; first = false) {
        while (player->outcome == OUTCOME_PLAYED)
            player->outcome = take_turn(player, fault);
        if (!first || player->outcome != OUTCOME_ENDED || !player->failure.terminated) return;
        player_begin(player, player->game.seed, fault);
    }
}

Result player_result(const BotPlayer *player) {
    const CoreGame *game = &player->game;
    return (Result){.seed = game->seed,
                    .score = game->score,
                    .moves = (uint32_t)game->moves,
                    .rules = game->rules,
                    .max = core_max_tile(&game->board),
                    .ending = (uint8_t)player->ending};
}

void player_free(BotPlayer *player) {
    program_destroy(player->program);
    hint_destroy(player->hinter);
    buffer_free(&player->play);
    *player = (BotPlayer){.bot = player->bot, .conditions = player->conditions};
}

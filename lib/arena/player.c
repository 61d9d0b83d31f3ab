#include "arena/player.h"

#include "fast/move4.h"
#include "game/moves.h"

static Turn choose(Player *player, Outlook outlook, CoreDirection *direction, Fault *fault) {
    const CoreGame *game = &player->game;
    switch (player->bot->kind) {
    case BOT_RANDOM: *direction = bot_random(game, outlook.legal); break;
    case BOT_GREEDY: *direction = bot_greedy(game); break;
    case BOT_HINT:
        *direction =
            hint_search(player->hinter, &game->board, game->rules.four, player->bot->depth).move;
        break;
    case BOT_PROGRAM: return program_ask(player->program, game, outlook, direction, fault);
    }
    return TURN_PLAYED;
}

static Turn run_out_of_memory(Fault *fault) {
    (void)OUT_OF_MEMORY(fault);
    return TURN_FAULT;
}

static Turn take_turn(Player *player, Fault *fault) {
    CoreGame *game = &player->game;
    Outlook outlook = move4_outlook(game);
    if (!outlook.legal || game->moves == player->terms->max_moves) {
        if (player->program) program_end_game(player->program, game);
        player->ending = outlook.legal ? ENDING_MAX_MOVES : ENDING_OVER;
        return TURN_ENDED;
    }
    if (child_waits_are_cancelled()) return TURN_STOPPED;

    CoreDirection direction = CORE_LEFT;
    Turn turn = choose(player, outlook, &direction, fault);
    if (turn == TURN_ENDED) player->ending = player->program->failure.ending;
    if (turn != TURN_PLAYED) return turn;
    move4_play(game, direction);
    if (player->terms->keeps_moves) buffer_add(&player->play, (Text){&MOVES_LETTERS[direction], 1});
    return player->play.failed ? run_out_of_memory(fault) : TURN_PLAYED;
}

static bool equip(Player *player) {
    const Terms *terms = player->terms;
    if (player->bot->kind == BOT_HINT && !player->hinter)
        return (player->hinter = hint_create()) != NULL;
    if (player->bot->kind == BOT_PROGRAM && !player->program)
        return (player->program =
                    program_create(player->bot->command, terms->timeout, terms->json)) != NULL;
    return true;
}

void player_begin(Player *player, uint64_t seed, Fault *fault) {
    player->game = core_new(player->terms->rules, seed);
    player->play.size = 0;
    player->turn = equip(player) ? take_turn(player, fault) : run_out_of_memory(fault);
}

void player_finish(Player *player, Fault *fault) {
    while (player->turn == TURN_PLAYED)
        player->turn = take_turn(player, fault);
}

Result player_result(const Player *player) {
    const CoreGame *game = &player->game;
    return (Result){.seed = game->seed,
                    .score = game->score,
                    .moves = (uint32_t)game->moves,
                    .rules = game->rules,
                    .max = core_max_tile(&game->board),
                    .ending = (uint8_t)player->ending};
}

void player_free(Player *player) {
    program_destroy(player->program);
    hint_destroy(player->hinter);
    buffer_free(&player->play);
}

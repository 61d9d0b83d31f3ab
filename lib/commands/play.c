/* The commands that go through a game's moves: `move`, `undo`, `redo` and `export`. */
#include "commands/commands.h"

bool command_move(Interpreter *engine, Text arguments) {
    const CoreGame *game = &engine->game->now.core;
    uint64_t moves = game->moves, score = game->score;
    Text list = text_skip_blanks(arguments);
    if (options_at_end(list)) list.size = 0;
    if (!game_play(engine->game, list, &engine->fault)) return false;

    Reply *reply = &engine->reply;
    fields_ok_state(reply, game);
    fields_number(reply, "moved", game->moves - moves);
    fields_number(reply, "gain", game->score - score);
    fields_spawn(reply, &game->board, game->moves > moves ? game->spawn : (CoreSpawn){0});
    return true;
}

/* Goes up to N moves toward the position after `end` moves. */
static bool travel(Interpreter *engine, Text arguments, uint64_t end, const char *key) {
    Option count = {.name = "N"};
    uint64_t steps = 1;
    if (!options_parse(arguments, (Option *[]){&count, NULL}, 1, &engine->fault) ||
        !values_number(&count, 0, UINT64_MAX, &steps, &engine->fault))
        return false;

    uint64_t moves = engine->game->now.core.moves;
    uint64_t distance = end > moves ? end - moves : moves - end;
    if (steps > distance) steps = distance;
    game_seek(engine->game, end > moves ? moves + steps : moves - steps);
    fields_ok_state(&engine->reply, &engine->game->now.core);
    fields_number(&engine->reply, key, steps);
    return true;
}

bool command_undo(Interpreter *engine, Text arguments) {
    return travel(engine, arguments, 0, "undone");
}

bool command_redo(Interpreter *engine, Text arguments) {
    return travel(engine, arguments, engine->game->history.length, "redone");
}

bool command_export(Interpreter *engine, Text arguments) {
    (void)arguments;
    const Game *game = engine->game;
    Reply *reply = &engine->reply;
    reply_ok(reply);
    fields_setup(reply, &game->history.start);
    if (game_is_given(game)) {
        fields_board(reply, &game->history.start.board);
        fields_number(reply, "score", game->history.start.score);
    }
    if (game->now.core.moves == 0) {
        reply_word(reply, "play", text_of(""));
        return true;
    }
    reply_key(reply, "play");
    reply_quote(reply);
    char piece[4096];
    for (uint64_t next = 0; next < game->now.core.moves;)
        reply_piece(reply, (Text){piece, game_write_moves(game, &next, piece, sizeof piece)});
    reply_quote(reply);
    return true;
}

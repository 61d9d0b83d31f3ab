/* The commands on the single game. `new`, `move`, `undo` and `redo` change it, and `board`,
 * `status`, `peek`, `events` and `export` describe it. */
#include "commands/commands.h"
#include "game/setup.h"

static inline ALWAYS_INLINED void reply_ok_state(Reply *reply, const CoreGame *game) {
    Move4Status status = move4_status(game);
    reply_ok(reply);
    reply_state(reply, game, status.legal, status.state);
}

/* ---- Playing ---- */

bool command_new(Interpreter *engine, Text arguments) {
    Setup setup;
    if (!setup_read(arguments, &setup, &engine->fault)) return false;
    if (options_is_random(setup.seed))
        interpreter_rewrite_seed(engine, setup.seed, setup.start.seed);

    /* Build in the spare game, so that a bad move in `play` leaves the current one as it was.
     * Whichever game is then left over gives back its spare memory. */
    Game *game = &engine->games[engine->game == &engine->games[0]];
    game_start(game, &setup.start);
    bool played = !setup.play.bytes || game_play(game, setup.play, &engine->fault);
    Game *dropped = played ? engine->game : game;
    if (dropped) history_shrink(&dropped->history);
    if (!played) return false;

    engine->game = game;
    reply_ok_state(&engine->reply, &game->now.core);
    reply_seed(&engine->reply, setup.start.seed);
    return true;
}

bool command_move(Interpreter *engine, Text arguments) {
    const CoreGame *game = &engine->game->now.core;
    uint64_t moves = game->moves, score = game->score;
    Text list = text_skip_blanks(arguments);
    if (options_at_end(list)) list.size = 0;
    if (!game_play(engine->game, list, &engine->fault)) return false;

    Move4Status status = move4_status(game);
    reply_move(&engine->reply, game, status.legal, status.state, game->moves - moves,
               game->score - score);
    return true;
}

/* Does `undo` and `redo`. It goes up to N moves through the history, toward the position after
 * `end` moves. The reply's field `key` says how many it went. */
static bool seek_toward(Interpreter *engine, Text arguments, uint64_t end, const char *key) {
    uint64_t steps = 1;
    const Option options[] = {{"N", .bare = true, .number = &steps, .max = UINT64_MAX}, {0}};
    if (!options_parse(arguments, options, &engine->fault)) return false;

    uint64_t moves = engine->game->now.core.moves;
    uint64_t distance = end > moves ? end - moves : moves - end;
    if (steps > distance) steps = distance;
    game_seek(engine->game, end > moves ? moves + steps : moves - steps);
    reply_ok_state(&engine->reply, &engine->game->now.core);
    reply_number(&engine->reply, key, steps);
    return true;
}

bool command_undo(Interpreter *engine, Text arguments) {
    return seek_toward(engine, arguments, 0, "undone");
}

bool command_redo(Interpreter *engine, Text arguments) {
    return seek_toward(engine, arguments, engine->game->history.length, "redone");
}

/* ---- Describing ---- */

bool command_board(Interpreter *engine, Text arguments) {
    (void)arguments;
    reply_ok_grid(&engine->reply, &engine->game->now.core.board);
    return true;
}

bool command_status(Interpreter *engine, Text arguments) {
    (void)arguments;
    const CoreGame *game = &engine->game->now.core;
    Reply *reply = &engine->reply;
    reply_ok_state(reply, game);
    reply_number(reply, "max", core_value(core_max_tile(&game->board)));
    reply_number(reply, "empty", (uint64_t)core_empty_count(&game->board));
    reply_setup(reply, game);
    return true;
}

bool command_peek(Interpreter *engine, Text arguments) {
    (void)arguments;
    Reply *reply = &engine->reply;
    reply_lines(reply);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(&engine->game->now.core.board, direction);
        if (!slide.moved) continue;
        reply_line(reply, "after");
        reply_directions(reply, "dir", 1U << direction);
        reply_board(reply, &slide.board);
        reply_number(reply, "gain", slide.gain);
    }
    reply_ok(reply);
    return true;
}

static void tile_event(Reply *reply, const char *kind, const CoreBoard *board, CoreCell cell) {
    reply_line(reply, kind);
    reply_cell(reply, "at", board, cell);
    reply_number(reply, "tile", core_value(board->cells[cell]));
}

/* Writes a `slide` line for each tile that moves, and then a `merge` line for each cell on which
 * two tiles end up. */
static void slide_events(Reply *reply, const CoreBoard *before, CoreDirection direction) {
    CoreSlide slide = core_slide(before, direction);
    int arrivals[CORE_MAX_CELLS] = {0};
    for (int cell = 0; cell < core_cell_count(before); cell++) {
        arrivals[slide.to[cell]] += before->cells[cell] != 0;
        if (slide.to[cell] == cell) continue;
        reply_line(reply, "slide");
        reply_cell(reply, "from", before, (CoreCell)cell);
        reply_cell(reply, "to", before, slide.to[cell]);
        reply_number(reply, "tile", core_value(before->cells[cell]));
    }
    for (int cell = 0; cell < core_cell_count(before); cell++)
        if (arrivals[cell] == 2) tile_event(reply, "merge", &slide.board, (CoreCell)cell);
}

bool command_events(Interpreter *engine, Text arguments) {
    (void)arguments;
    const CoreGame *game = &engine->game->now.core;
    Reply *reply = &engine->reply;
    reply_lines(reply);
    if (game->moves > 0) {
        GameTurn last = game_turn(engine->game, game->moves - 1);
        slide_events(reply, &last.before.board, last.played);
    } else if (!game_is_given(engine->game)) {
        /* The game holds only the second opening spawn, so the first is the other tile. */
        for (int cell = 0; cell < core_cell_count(&game->board); cell++)
            if (game->board.cells[cell] && cell != game->spawn.cell)
                tile_event(reply, "spawn", &game->board, (CoreCell)cell);
    }
    if (game->spawn.tile) tile_event(reply, "spawn", &game->board, game->spawn.cell);
    reply_ok(reply);
    return true;
}

bool command_export(Interpreter *engine, Text arguments) {
    (void)arguments;
    const Game *game = engine->game;
    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_setup(reply, &game->history.start);
    if (game_is_given(game)) {
        reply_board(reply, &game->history.start.board);
        reply_number(reply, "score", game->history.start.score);
    }
    if (game->now.core.moves == 0) {
        reply_word(reply, "play", text_of(""));
        return true;
    }

    /* The move list can be very long, so it is written in pieces. */
    reply_key(reply, "play");
    reply_quote(reply);
    char piece[4096];
    for (uint64_t next = 0, end = game->now.core.moves; next < end;)
        reply_piece(reply, (Text){piece, game_write_moves(game, &next, end, piece, sizeof piece)});
    reply_quote(reply);
    return true;
}

/* The commands that describe the position: `board`, `status`, `peek` and `events`. */
#include "commands/commands.h"

bool command_board(Interpreter *engine, Text arguments) {
    (void)arguments;
    fields_ok_grid(&engine->reply, &engine->game->now.core.board);
    return true;
}

bool command_status(Interpreter *engine, Text arguments) {
    (void)arguments;
    const CoreGame *game = &engine->game->now.core;
    Reply *reply = &engine->reply;
    fields_ok_state(reply, game);
    fields_number(reply, "max", core_value(core_max_tile(&game->board)));
    fields_number(reply, "empty", (uint64_t)core_empty_count(&game->board));
    fields_setup(reply, game);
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
        fields_directions(reply, "dir", 1U << direction);
        fields_board(reply, &slide.board);
        fields_number(reply, "gain", slide.gain);
    }
    reply_ok(reply);
    return true;
}

static void tile_event(Reply *reply, const char *kind, const CoreBoard *board, CoreCell cell) {
    reply_line(reply, kind);
    fields_cell(reply, "at", board, cell);
    fields_number(reply, "tile", core_value(board->cells[cell]));
}

static void slide_events(Reply *reply, const CoreBoard *before, CoreDirection direction) {
    CoreSlide slide = core_slide(before, direction);
    int arrivals[CORE_MAX_CELLS] = {0};
    for (int cell = 0; cell < core_cell_count(before); cell++) {
        arrivals[slide.to[cell]] += before->cells[cell] != 0;
        if (slide.to[cell] == cell) continue;
        reply_line(reply, "slide");
        fields_cell(reply, "from", before, (CoreCell)cell);
        fields_cell(reply, "to", before, slide.to[cell]);
        fields_number(reply, "tile", core_value(before->cells[cell]));
    }
    for (int cell = 0; cell < core_cell_count(before); cell++)
        if (arrivals[cell] == 2) tile_event(reply, "merge", &slide.board, (CoreCell)cell);
}

bool command_events(Interpreter *engine, Text arguments) {
    (void)arguments;
    const CoreGame *game = &engine->game->now.core;
    History *history = &engine->game->history;
    Reply *reply = &engine->reply;
    reply_lines(reply);
    if (game->moves > 0) {
        const Position *before = history_position(history, game->moves - 1);
        slide_events(reply, &before->core.board, history_move(history, game->moves - 1).direction);
    } else if (!game_is_given(engine->game)) {
        /* The first opening spawn is the tile that the second is not. */
        for (int cell = 0; cell < core_cell_count(&game->board); cell++)
            if (game->board.cells[cell] && cell != game->spawn.cell)
                tile_event(reply, "spawn", &game->board, (CoreCell)cell);
    }
    if (game->spawn.tile) tile_event(reply, "spawn", &game->board, game->spawn.cell);
    reply_ok(reply);
    return true;
}

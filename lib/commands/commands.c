#include "commands/commands.h"

#include "base/suggest.h"

const Command commands[] = {
    {"new", "SEED [options]", command_new, NEEDS_NOTHING,
     .summary = "start a game, as in 'new 42' or 'new random'",
     .details = "SEED          0 to 2^64-1, or random; the same seed gives the same game\n"
                "size=RxC      each side from 2 to 8, or N for NxN (4x4)\n"
                "four=N        percent of spawns that are 4s (10)\n"
                "goal=N        the tile that wins (2048)\n"
                "board=ROWS    start from a position: 2,0/0,4 or [[2, 0], [0, 4]]\n"
                "cells=DIGITS  the same as base-36 exponents, top left first: 1002\n"
                "score=N       the score so far, with a given position (0)\n"
                "play=LIST     moves to play at once; 'new' takes what 'export' prints"},
    {"move", "LIST", command_move, NEEDS_GAME,
     .summary = "play moves: L, R, U, D or left, right, up, down",
     .details = "A list such as LLUR or 'left, up' is played whole or not at all.\n"
                "A move that changes nothing is skipped, and is no error.\n"
                "L@1,2:4 forces that move's spawn: a 4 at row 1, column 2, counted from 0."},
    {"board", "", command_board, NEEDS_GAME, .summary = "draw the board",
     .details = "A line for each row, with 0 for an empty cell."},
    {"status", "", command_status, NEEDS_GAME,
     .summary = "show the position, the score and the rules",
     .details = "state is playing, won or over; legal lists the moves that change the board."},
    {"undo", "[N]", command_undo, NEEDS_GAME, .summary = "take back N moves",
     .details = "N is 1 if left out. Playing a move again gives the same spawn again."},
    {"redo", "[N]", command_redo, NEEDS_GAME, .summary = "play N undone moves again",
     .details = "N is 1 if left out. A new move drops what could be redone."},
    {"peek", "", command_peek, NEEDS_GAME,
     .summary = "show each legal move's board before its spawn",
     .details = "The game does not change."},
    {"events", "", command_events, NEEDS_GAME,
     .summary = "list the last move's slides, merges and spawn",
     .details = "Before the first move, the events are the opening spawns."},
    {"export", "", command_export, NEEDS_GAME, .summary = "print the whole game in one line",
     .details = "Give what follows 'ok' to 'new' to get the game back, with its history."},
    {"hint", "[depth=N]", command_hint, NEEDS_GAME, .summary = "suggest a move",
     .details = "depth=N  how many spawns to look ahead (follows the position)\n"
                "The reply has the depth used and each legal move's value; higher is better."},
    {"playout", "N [options]", command_playout, NEEDS_GAME,
     .summary = "play N random games after each legal move",
     .details = "seed=N    the playouts' own seed (0)\n"
                "length=N  the most moves in a playout, the first included (1000)"},
    {"batch", "N SEED [options]", command_batch, NEEDS_NOTHING,
     .summary = "start N games side by side, apart from the single game",
     .details = "N         1 to 65536; game k of lane i has the seed SEED + i + k*N\n"
                "size=RxC  as for 'new'\n"
                "four=N    as for 'new'"},
    {"step", "LETTERS", command_step, NEEDS_BATCH,
     .summary = "play one move in each game of the batch",
     .details = "One word, with L, R, U or D for each lane.\n"
                "A lane whose game is over ignores its letter and starts its next game."},
    {"submit", "NAME", command_submit, NEEDS_GAME, .varies = true,
     .summary = "put the game on the leaderboard",
     .details = "NAME is the rest of the line, up to 64 characters.\n"
                "A game with a given board, a forced spawn or no move is refused."},
    {"top", "[N] [options]", command_top, NEEDS_NOTHING, .varies = true,
     .summary = "show the leaderboard",
     .details = "N          how many entries, up to 1000 (10)\n"
                "period=P   day, week, month or all (all)\n"
                "size=RxC   the table's size (4x4)\n"
                "four=N     the table's odds (10)\n"
                "seed=N     only games of this seed\n"
                "games=yes  add each entry's game, as 'export' prints it"},
    {"format", "text|json", command_format, NEEDS_NOTHING,
     .summary = "choose how replies are written",
     .details = "In JSON, each reply is one object on one line."},
    {"help", "[COMMAND]", command_help, NEEDS_NOTHING, .varies = true,
     .summary = "list the commands, or explain one",
     .details = "Every reply ends with a line that starts with 'ok' or 'err'."},
    {"version", "", command_version, NEEDS_NOTHING, .varies = true,
     .summary = "show the engine's name and version",
     .details = "A program written for protocol 1 works with every release."},
    {"quit", "", command_quit, NEEDS_NOTHING, .summary = "stop the engine",
     .details = "The end of input does the same."},
    {.run = NULL},
};

const Command *commands_find(Text name) {
    /* Names are all letters, so setting one bit is enough to ignore case. */
    uint64_t packed = 0;
    if (name.size >= sizeof commands->name) return NULL;
    for (size_t i = name.size; i > 0; i--)
        packed = packed << 8 | (uint8_t)name.bytes[i - 1] | 0x20;
    for (const Command *command = commands; command->run; command++)
        if (bytes_load(command->name) == packed) return command;
    return NULL;
}

static bool is_move_list(Text word) {
    const CoreBoard widest = {.rows = CORE_MAX_SIDE, .columns = CORE_MAX_SIDE};
    Move move;
    Fault ignored;
    MovesEvent event = moves_take(&word, &widest, &move, &ignored);
    if (event != MOVES_MOVE) return false;
    while (event == MOVES_MOVE)
        event = moves_take(&word, &widest, &move, &ignored);
    return event == MOVES_END;
}

bool commands_reject_name(Text name, FaultCode code, Fault *fault) {
    Quoted quoted = quote(name);
    if (is_move_list(name))
        return FAIL(fault, code, "%s is not a command; to play it, write 'move %s", quoted.string,
                    quoted.string + 1);

    Suggestion suggestion = {.typed = text_is(name, "q") ? text_of("quit") : name};
    for (const Command *command = commands; command->run; command++)
        suggest_consider(&suggestion, command->name);
    const char *advice = suggestion.phrase[0] ? suggestion.phrase : "; 'help' lists them";
    if (text_find(name, '\0') < name.size)
        advice = "; the input is binary, or UTF-16 with no byte-order mark";
    else if (text_take(&name, ">"))
        advice = "; a replay file is run with '" ENGINE_NAME " verify FILE'";
    return FAIL(fault, code, "%s is not a command%s", quoted.string, advice);
}

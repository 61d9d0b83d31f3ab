/* The table of commands, what is said of a word that is not in it, and the commands that are about
 * the conversation itself: `format`, `help`, `version`, `stop` and `quit`. */
#include "commands/commands.h"

#include "version.h"

static Handler command_format, command_help, command_version, command_stop, command_quit;

const Command commands[] = {
    {"new", "SEED [options]", command_new, NEEDS_NOTHING, .example = "new 7 size=3",
     .effect = EFFECT_NEW_GAME, .summary = "start a game, as in 'new 42' or 'new random'",
     .details = "SEED          0 to 2^64-1, or random; the same seed gives the same game\n"
                "size=RxC      each side from 2 to 8, or N for NxN (4x4)\n"
                "four=N        percent of spawns that are 4s (10)\n"
                "goal=N        the tile that wins (2048)\n"
                "board=ROWS    start from a position: 2,0/0,4 or [[2, 0], [0, 4]]\n"
                "cells=DIGITS  the same as exponents, top left first: 1002 or [1, 0, 0, 2]\n"
                "score=N       the score so far, with a given position (0)\n"
                "play=LIST     moves to play at once; 'new' takes what 'export' prints"},
    {"move", "LIST", command_move, NEEDS_GAME, .example = "move LD",
     .summary = "play moves: L, R, U, D or left, right, up, down",
     .details = "A list such as LLUR or 'left, up' is played whole or not at all.\n"
                "A move that changes nothing is skipped, and is no error.\n"
                "L@1,2:4 forces that move's spawn: a 4 at row 1, column 2, counted from 0."},
    {"board", "", command_board, NEEDS_GAME, .example = "board", .summary = "draw the board",
     .details = "A line for each row, with 0 for an empty cell."},
    {"status", "", command_status, NEEDS_GAME, .example = "status",
     .summary = "show the position, the score and the rules",
     .details = "state is playing, won or over; legal lists the moves that change the board."},
    {"undo", "[N]", command_undo, NEEDS_GAME, .example = "undo 2", .summary = "take back N moves",
     .details = "N is 1 if left out. Playing a move again gives the same spawn again."},
    {"redo", "[N]", command_redo, NEEDS_GAME, .example = "redo",
     .summary = "play N undone moves again",
     .details = "N is 1 if left out. A new move drops what could be redone."},
    {"peek", "", command_peek, NEEDS_GAME, .example = "peek",
     .summary = "show each legal move's board before its spawn",
     .details = "The game does not change."},
    {"events", "", command_events, NEEDS_GAME, .example = "events",
     .summary = "list the last move's slides, merges and spawn",
     .details = "Before the first move, the events are the opening spawns."},
    {"export", "", command_export, NEEDS_GAME, .example = "export",
     .summary = "print the whole game in one line",
     .details = "Give what follows 'ok' to 'new' to get the game back, with its history."},
    {"hint", "[options]", command_hint, NEEDS_GAME, .example = "hint depth=1",
     .stability = REPLY_ADVICE, .varies = "move depth left right up down unit",
     .summary = "suggest a move",
     .details = "depth=N  how many spawns to look ahead (follows the position)\n"
                "time=MS  look ever deeper for so many milliseconds, up to depth\n"
                "The reply has the depth used and each legal move's value; higher is better.\n"
                "unit=millimoves: how safe the game is in the engine's hands, from 0 when it is\n"
                "  lost to 1024000 when no end is in sight.\n"
                "unit=millipoints: the score still to come under perfect play, times 1000.\n"
                "unit=none: the values only put this position's moves in order."},
    {"solve", "[options]", command_solve, NEEDS_GAME, .example = "solve",
     .summary = "value each move exactly, on a small board or in an endgame",
     .details = "goal=N  give the chance of that tile, in millionths, and not the score to come\n"
                "hold=N  the N largest tiles must stay put; goal is then the smallest of them\n"
                "at=R,C  with hold: the goal counts only on that cell, counted from 0\n"
                "At most 9 cells may be free. For any other position, use 'odds'."},
    {"odds", "[options]", command_odds, NEEDS_GAME, .example = "odds goal=32 games=3",
     .stability = REPLY_ADVICE, .varies = "games reached chance low high depth",
     .summary = "estimate the chance of a tile, by playing games",
     .details = "goal=N   the tile (the game's goal, or twice the largest tile once that is made)\n"
                "games=N  up to 1000000 (as many as take a second or two)\n"
                "depth=N  the player's, as for 'hint' (1 to 3; deeper when the goal is near)\n"
                "seed=N   the games' own seed (0)\n"
                "chance is in millionths; low and high are its 95% interval."},
    {"review", "[N] [options]", command_review, NEEDS_GAME, .example = "review 3 depth=1",
     .stability = REPLY_ADVICE,
     .varies = "mistake best value loss luck grade agreed depth unit accuracy inaccuracies "
               "mistakes blunders unjudged",
     .summary = "judge the game: its accuracy, its luck and its worst mistakes",
     .details = "N        how many mistakes, up to 1000 (10)\n"
                "depth=N  as for 'hint', which names the moves to suspect\n"
                "all=yes  add a line for every move\n"
                "A loss counts only if the exact solution shows it, on up to 9 cells, or else\n"
                "games that are played after the move and after a better one.\n"
                "accuracy is 0 to 1000; luck is above 0 if the spawns were kinder than usual."},
    {"playout", "N [options]", command_playout, NEEDS_GAME, .example = "playout 5",
     .stability = REPLY_ADVICE, .varies = "gain moves move",
     .summary = "play N random games after each legal move",
     .details = "seed=N    the playouts' own seed (0)\n"
                "length=N  the most moves in a playout, the first included (1000)"},
    {"batch", "N SEED [options]", command_batch, NEEDS_NOTHING, .example = "batch 4 7",
     .effect = EFFECT_NEW_GAME, .summary = "start N games side by side, apart from the single game",
     .details = "N             1 to 65536; game k of lane i has the seed SEED + i + k*N\n"
                "size=RxC      as for 'new'\n"
                "four=N        as for 'new'\n"
                "cells=DIGITS  start each game from a given board: one for all lanes, or N boards"},
    {"step", "LETTERS", command_step, NEEDS_BATCH, .example = "step LRUD",
     .summary = "play one move in each game of the batch",
     .details = "One word, with L, R, U or D for each lane.\n"
                "A lane whose game is over ignores its letter and starts its next game."},
    {"lanes", "", command_lanes, NEEDS_BATCH, .example = "lanes",
     .summary = "print where each game of the batch stands",
     .details = "Give what follows 'ok' to 'place' to get those games back."},
    {"place", "FLAGS [options]", command_place, NEEDS_BATCH,
     .example = "place 0100 seeds=000000000000002a",
     .summary = "give some lanes of the batch other games",
     .details = "FLAGS         a digit for each lane: 1 replaces its game, and 0 keeps it\n"
                "seeds=HEX     16 digits for each new game\n"
                "cells=DIGITS  a board for each, if the games are under way\n"
                "spawns=HEX    with cells: 8 digits for each, the spawns that it has had"},
    {"expand", "[options]", command_expand, NEEDS_NOTHING, .example = "expand cells=1100 size=2",
     .summary = "show the result of each move, before its spawn, for many boards",
     .details = "cells=DIGITS  up to 65536 boards, one after another (the lanes of the batch)\n"
                "size=RxC      the size of those boards (4x4)\n"
                "Each board gives four boards and four gains, for L, R, U and D."},
    {"evaluate", "[options]", command_evaluate, NEEDS_NOTHING, .example = "evaluate depth=1",
     .stability = REPLY_ADVICE, .varies = "move value unit unitless",
     .summary = "give a hint for each of many boards",
     .details = "cells=DIGITS  as for 'expand' (the lanes of the batch)\n"
                "size=RxC      the size of those boards (4x4)\n"
                "four=N        their odds (10)\n"
                "depth=N       as for 'hint'\n"
                "Each board gives a letter, and values of six hex digits for L, R, U and D.\n"
                "If some boards lack the unit of their size, unitless has a 1 for each of them."},
    {"submit", "NAME", command_submit, NEEDS_GAME, .example = "submit Ann",
     .stability = REPLY_LOCAL, .summary = "put the game on the leaderboard",
     .details = "NAME is the rest of the line, up to 64 characters.\n"
                "A game with a given board, a forced spawn or no move is refused."},
    {"top", "[N] [options]", command_top, NEEDS_NOTHING, .example = "top 3",
     .stability = REPLY_LOCAL, .varies = "date", .summary = "show the leaderboard",
     .details = "N           how many entries, up to 1000 (10)\n"
                "period=P    day, week, month or all (all)\n"
                "size=RxC    the table's size (4x4)\n"
                "four=N      the table's odds (10)\n"
                "seed=N      only games of this seed\n"
                "name=NAME   only this player's entries, with their ranks among all\n"
                "unique=yes  only each name's best entry\n"
                "games=yes   add each entry's game, as 'export' prints it"},
    {"format", "text|json", command_format, NEEDS_NOTHING, .example = "format text",
     .summary = "choose how replies are written",
     .details = "In JSON, each reply is one object on one line."},
    {"help", "[COMMAND]", command_help, NEEDS_NOTHING, .example = "help new",
     .stability = REPLY_PROSE, .summary = "list the commands, or explain one",
     .details = "Every reply ends with a line that starts with 'ok' or 'err'."},
    {"version", "", command_version, NEEDS_NOTHING, .example = "version", .stability = REPLY_LOCAL,
     .varies = "version", .summary = "show the engine's name and version",
     .details = "A program written for protocol 1 works with every release."},
    {"stop", "", command_stop, NEEDS_NOTHING, .example = "stop",
     .summary = "cut short the command that is computing",
     .details = "Send it as the very next line. That command replies first, and then this one."},
    {"quit", "", command_quit, NEEDS_NOTHING, .example = "quit", .effect = EFFECT_QUIT,
     .summary = "end the engine", .details = "The end of input does the same."},
    {.run = NULL},
};

const Command *commands_find(Text name) {
    for (const Command *command = commands; command->run; command++) {
        /* Names are all letters, so setting one bit is enough to ignore case. */
        size_t same = 0;
        while (same < name.size && (name.bytes[same] | 0x20) == command->name[same])
            same++;
        if (same == name.size && !command->name[same]) return command;
    }
    return NULL;
}

bool commands_let_vary(const Command *command, Text name) {
    for (Text names = text_of(command->varies ? command->varies : ""); names.size > 0;)
        if (text_equals(text_take_word(&names), name)) return true;
    return false;
}

/* ---- Unknown words ---- */

/* Words that people try first, each with the command that does what they mean. Spelling alone would
 * take `save` for `move`. */
static const char *const synonyms[][2] = {
    {"save", "export"},     {"load", "new"},      {"import", "new"},   {"play", "new"},
    {"start", "new"},       {"restart", "new"},   {"reset", "new"},    {"print", "board"},
    {"show", "board"},      {"display", "board"}, {"score", "status"}, {"state", "status"},
    {"leaderboard", "top"}, {"scores", "top"},    {"back", "undo"},    {"exit", "quit"},
    {"q", "quit"},          {"?", "help"},
};

static bool is_move_list(Text word) {
    const CoreBoard widest = {.rows = CORE_MAX_SIDE, .columns = CORE_MAX_SIDE};
    Move move;
    Fault ignored;
    ListEvent event = notation_take_move(&word, &widest, &move, &ignored);
    if (event != LIST_MOVE) return false;
    while (event == LIST_MOVE)
        event = notation_take_move(&word, &widest, &move, &ignored);
    return event == LIST_END;
}

bool commands_reject_name(Text name, FaultCode code, Fault *fault) {
    Quoted quoted = quote(name);
    if (is_move_list(name))
        return FAIL(fault, code, "%s is not a command; to play it, write 'move %s", quoted.string,
                    quoted.string + 1);

    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (text_is(name, synonyms[i][0])) suggestion.typed = text_of(synonyms[i][1]);
    for (const Command *command = commands; command->run; command++)
        suggest_consider(&suggestion, command->name);
    const char *advice = suggestion.phrase[0] ? suggestion.phrase : "; 'help' lists them";
    if (text_find(name, '\0') < name.size)
        advice = "; the input is binary, or UTF-16 with no byte-order mark";
    else if (text_take(&name, ">"))
        advice = "; a replay file is run with '" ENGINE_NAME " verify FILE'";
    else if (text_take(&name, "[") || text_take(&name, "(") || text_take_digits(&name).size > 0)
        advice = "; a board goes on one line, as in 'new board=[[2, 0], [0, 4]]'";
    return FAIL(fault, code, "%s is not a command%s", quoted.string, advice);
}

/* ---- The conversation ---- */

enum { PROTOCOL_VERSION = 1, SUMMARY_COLUMN = 24 };

static bool command_format(Interpreter *engine, Text arguments) {
    Option format = {.name = "FORMAT"};
    int json = 0;
    if (!options_parse(arguments, (Option *[]){&format, NULL}, 1, &engine->fault)) return false;
    if (!options_given(&format)) return REJECT(&engine->fault, "format needs 'text' or 'json'");
    if (!options_choice(&format, (const char *[]){"text", "json", NULL}, &json, &engine->fault))
        return false;
    engine->reply.json = json;
    reply_ok(&engine->reply);
    return true;
}

static void describe(Reply *reply, const Command *command) {
    Text arguments = text_of(command->arguments);
    size_t column = strlen(command->name) + (arguments.size ? 1 + arguments.size : 0);
    reply_line(reply, command->name);
    reply_prose(reply, "arguments", 1, arguments);
    reply_prose(reply, "summary", column < SUMMARY_COLUMN ? SUMMARY_COLUMN - column : 1,
                text_of(command->summary));
}

static bool command_help(Interpreter *engine, Text arguments) {
    Option name = {.name = "COMMAND"};
    if (!options_parse(arguments, (Option *[]){&name, NULL}, 1, &engine->fault)) return false;
    const Command *asked = options_given(&name) ? commands_find(name.value) : NULL;
    if (options_given(&name) && !asked)
        return commands_reject_name(name.value, FAULT_BAD_ARGUMENT, &engine->fault);

    Reply *reply = &engine->reply;
    reply_lines(reply);
    for (const Command *command = commands; command->run; command++)
        if (!asked || command == asked) describe(reply, command);
    for (Text details = text_of(asked ? asked->details : ""); details.size > 0;)
        reply_note(reply, text_take_until(&details, '\n'));
    reply_ok(reply);
    return true;
}

static bool command_version(Interpreter *engine, Text arguments) {
    (void)arguments;
    reply_ok(&engine->reply);
    reply_word(&engine->reply, "name", text_of(ENGINE_NAME));
    reply_word(&engine->reply, "version", text_of(ENGINE_VERSION));
    reply_number(&engine->reply, "protocol", PROTOCOL_VERSION);
    return true;
}

/* The main loop looks ahead for this line, so by now it has had its effect. */
static bool command_stop(Interpreter *engine, Text arguments) {
    (void)arguments;
    reply_ok(&engine->reply);
    return true;
}

static bool command_quit(Interpreter *engine, Text arguments) {
    (void)arguments;
    engine->quit = true;
    reply_ok(&engine->reply);
    return true;
}

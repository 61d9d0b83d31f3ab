/* The table of commands. A row says how its command is run, how `help` explains it, and what its
 * reply looks like. */
#include "commands/commands.h"

/* ---- A short way to write a reply's schema ----
 *
 * REPLY lists a reply's lines: any data lines, and then OK for the closing line. A line lists its
 * fields. Each field is the macro of its kind, with its name, and then perhaps its traits and other
 * members of a FieldSchema (see protocol/schema.h). So `ok tile=8` would be described as:
 *
 *     REPLY(OK(NUMBER("tile")))
 */

/* clang-format off */
#define NUMBER(...) {.kind = VALUE_NUMBER, .name = __VA_ARGS__}
#define SIGNED(...) {.kind = VALUE_SIGNED, .name = __VA_ARGS__}
#define WORD(...)   {.kind = VALUE_WORD, .name = __VA_ARGS__}
#define STRING(...) {.kind = VALUE_STRING, .name = __VA_ARGS__}
#define TEXT(...)   {.kind = VALUE_TEXT, .name = __VA_ARGS__}
#define BOARD(...)  {.kind = VALUE_BOARD, .name = __VA_ARGS__}
#define GRID(...)   {.kind = VALUE_GRID, .name = __VA_ARGS__}
#define CELL(...)   {.kind = VALUE_CELL, .name = __VA_ARGS__}
#define SPAWN(...)  {.kind = VALUE_SPAWN, .name = __VA_ARGS__}

#define FIELDS(...)             (const FieldSchema[]){__VA_ARGS__, {0}}
#define LINE(word, ...)         {word, .fields = FIELDS(__VA_ARGS__)}
#define VARYING_LINE(word, ...) {word, .fields = FIELDS(__VA_ARGS__), .varies = true}
#define OK(...)                 LINE("ok", __VA_ARGS__)
#define PLAIN_OK                OK({0})
#define REPLY(...)              (const LineSchema[]){__VA_ARGS__, {0}}
/* clang-format on */

/* Groups of fields that several replies have. */
#define STATE                                                                                      \
    BOARD("board"), NUMBER("score"), NUMBER("moves"), WORD("state", .words = "playing won over"),  \
        STRING("legal")
#define SETUP STRING("seed"), STRING("size"), NUMBER("four"), NUMBER("goal")
#define LANES STRING("cells"), STRING("legal"), STRING("gain")
#define MOVE_VALUES(traits)                                                                        \
    NUMBER("left", (traits) | MAY_BE_NONE), NUMBER("right", (traits) | MAY_BE_NONE),               \
        NUMBER("up", (traits) | MAY_BE_NONE), NUMBER("down", (traits) | MAY_BE_NONE)
#define GRADE                                                                                      \
    WORD("grade", VARIES, .words = "best forced slight inaccuracy mistake blunder unjudged")

/* ---- The table ---- */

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
                "play=LIST     moves to play at once; 'new' takes what 'export' prints",
     .reply = REPLY(OK(STATE, STRING("seed")))},
    {"move", "LIST", command_move, NEEDS_GAME, .example = "move LD",
     .summary = "play moves: L, R, U, D or left, right, up, down",
     .details = "A list such as LLUR or 'left, up' is played whole or not at all.\n"
                "A move that changes nothing is skipped, and is no error.\n"
                "L@1,2:4 forces that move's spawn: a 4 at row 1, column 2, counted from 0.",
     .reply = REPLY(OK(STATE, NUMBER("moved"), NUMBER("gain"), SPAWN("spawn", MAY_BE_NONE)))},
    {"board", "", command_board, NEEDS_GAME, .example = "board", .summary = "draw the board",
     .details = "A line for each row, with 0 for an empty cell.",
     .reply = REPLY(OK(GRID("board")))},
    {"status", "", command_status, NEEDS_GAME, .example = "status",
     .summary = "show the position, the score and the rules",
     .details = "state is playing, won or over; legal lists the moves that change the board.",
     .reply = REPLY(OK(STATE, NUMBER("max"), NUMBER("empty"), SETUP))},
    {"undo", "[N]", command_undo, NEEDS_GAME, .example = "undo 2", .summary = "take back N moves",
     .details = "N is 1 if left out. Playing a move again gives the same spawn again.",
     .reply = REPLY(OK(STATE, NUMBER("undone")))},
    {"redo", "[N]", command_redo, NEEDS_GAME, .example = "redo",
     .summary = "play N undone moves again",
     .details = "N is 1 if left out. A new move drops what could be redone.",
     .reply = REPLY(OK(STATE, NUMBER("redone")))},
    {"peek", "", command_peek, NEEDS_GAME, .example = "peek",
     .summary = "show each legal move's board before its spawn",
     .details = "The game does not change.",
     .reply = REPLY(LINE("after", STRING("dir"), BOARD("board"), NUMBER("gain")), PLAIN_OK)},
    {"events", "", command_events, NEEDS_GAME, .example = "events",
     .summary = "list the last move's slides, merges and spawn",
     .details = "Before the first move, the events are the opening spawns.",
     .reply = REPLY(LINE("slide", CELL("from"), CELL("to"), NUMBER("tile")),
                    LINE("merge", CELL("at"), NUMBER("tile")),
                    LINE("spawn", CELL("at"), NUMBER("tile")), PLAIN_OK)},
    {"export", "", command_export, NEEDS_GAME, .example = "export",
     .summary = "print the whole game in one line",
     .details = "Give what follows 'ok' to 'new' to get the game back, with its history.",
     .reply = REPLY(OK(SETUP, BOARD("board", IF_ANY), NUMBER("score", IF_ANY), STRING("play")))},
    {"hint", "[options]", command_hint, NEEDS_GAME, .example = "hint depth=1",
     .stability = REPLY_ADVICE, .check = check_hint, .summary = "suggest a move",
     .details = "depth=N  how many spawns to look ahead (follows the position)\n"
                "time=MS  look ever deeper for so many milliseconds, up to depth\n"
                "The reply has the depth used and each legal move's value; higher is better.\n"
                "unit=millimoves: how safe the game is in the engine's hands, from 0 when it is\n"
                "  lost to 1024000 when no end is in sight.\n"
                "unit=millipoints: the score still to come under perfect play, times 1000.\n"
                "unit=none: the values only put this position's moves in order.",
     .reply = REPLY(OK(STRING("move", VARIES), NUMBER("depth", VARIES), MOVE_VALUES(VARIES),
                       WORD("unit", VARIES)))},
    {"solve", "[options]", command_solve, NEEDS_GAME, .example = "solve",
     .summary = "value each move exactly, on a small board or in an endgame",
     .details =
         "goal=N  give the chance of that tile, in millionths, and not the score to come\n"
         "hold=N  the N largest tiles must stay put; goal is then the smallest of them\n"
         "at=R,C  with hold: the goal counts only on that cell, counted from 0\n"
         "Up to 9 cells may be free, or 10 for a goal of up to 512, which can take a minute.\n"
         "For any other position, use 'odds'.",
     .reply = REPLY(OK(STRING("move"), MOVE_VALUES(0), WORD("unit")))},
    {"odds", "[options]", command_odds, NEEDS_GAME, .example = "odds goal=32 games=3",
     .stability = REPLY_ADVICE, .check = check_odds,
     .summary = "estimate the chance of a tile, by playing games",
     .details = "goal=N   the tile (the game's goal, or twice the largest tile once that is made)\n"
                "games=N  up to 1000000 (as many as take a second or two)\n"
                "depth=N  the player's, as for 'hint' (1 to 3; deeper when the goal is near)\n"
                "seed=N   the games' own seed (0)\n"
                "chance is in millionths; low and high are its 95% interval.",
     .reply = REPLY(
         OK(NUMBER("goal"), NUMBER("games", VARIES), NUMBER("reached", VARIES, .at_most = "games"),
            NUMBER("chance", VARIES, .at_most = "high"), NUMBER("low", VARIES, .at_most = "chance"),
            NUMBER("high", VARIES, .at_most = "1000000"), NUMBER("depth", VARIES), WORD("unit")))},
    {"review", "[N] [options]", command_review, NEEDS_GAME, .example = "review 3 depth=1",
     .stability = REPLY_ADVICE, .check = check_review,
     .summary = "judge the game: its accuracy, its luck and its worst mistakes",
     .details = "N        how many mistakes, up to 1000 (10)\n"
                "from=K   start at the position after K moves\n"
                "depth=N  as for 'hint', which names the moves to suspect\n"
                "all=yes  add a line for every move\n"
                "goal=N   on up to 10 cells: judge by the exact chance of making that tile\n"
                "hold=N   in an endgame: judge by 'solve hold=N', and end when that is settled\n"
                "at=R,C   with hold: as for 'solve'\n"
                "A loss counts only if the exact solution shows it, on up to 9 cells, or else\n"
                "games that are played after the move and after a better one.\n"
                "accuracy is 0 to 1000; luck is above 0 if the spawns were kinder than usual.",
     .reply = REPLY(LINE("turn", NUMBER("move"), STRING("played"), STRING("best", VARIES),
                         NUMBER("value", VARIES | MAY_BE_NONE), NUMBER("loss", VARIES | WAS_NONE),
                         SIGNED("luck", VARIES | MAY_BE_NONE), GRADE),
                    VARYING_LINE("mistake", NUMBER("move"), STRING("played"), STRING("best"),
                                 NUMBER("loss"), BOARD("board"), GRADE),
                    OK(NUMBER("moves"), NUMBER("agreed", VARIES, .at_most = "moves"),
                       NUMBER("loss", VARIES), NUMBER("depth", VARIES), WORD("unit", VARIES),
                       NUMBER("accuracy", VARIES | WAS_NONE, .at_most = "1000"),
                       SIGNED("luck", VARIES | MAY_BE_NONE),
                       NUMBER("inaccuracies", VARIES, .at_most = "moves"),
                       NUMBER("mistakes", VARIES, .at_most = "moves"),
                       NUMBER("blunders", VARIES, .at_most = "moves"),
                       NUMBER("unjudged", VARIES | IF_ANY, .at_most = "moves")))},
    {"playout", "N [options]", command_playout, NEEDS_GAME, .example = "playout 5",
     .stability = REPLY_ADVICE, .check = check_playout,
     .summary = "play N random games after each legal move",
     .details = "seed=N    the playouts' own seed (0)\n"
                "length=N  the most moves in a playout, the first included (1000)",
     .reply = REPLY(LINE("playout", STRING("dir"), NUMBER("games", .at_most = "moves"),
                         NUMBER("gain", VARIES), NUMBER("moves", VARIES)),
                    OK(STRING("move", VARIES)))},
    {"batch", "N SEED [options]", command_batch, NEEDS_NOTHING, .example = "batch 4 7",
     .effect = EFFECT_NEW_GAME, .summary = "start N games side by side, apart from the single game",
     .details = "N             1 to 65536; game k of lane i has the seed SEED + i + k*N\n"
                "size=RxC      as for 'new'\n"
                "four=N        as for 'new'\n"
                "cells=DIGITS  start each game from a given board: one for all lanes, or N boards",
     .reply = REPLY(OK(LANES, STRING("seed", IF_RANDOM)))},
    {"step", "LETTERS", command_step, NEEDS_BATCH, .example = "step LRUD",
     .summary = "play one move in each game of the batch",
     .details = "One word, with L, R, U or D for each lane.\n"
                "A lane whose game is over ignores its letter and starts its next game.",
     .reply = REPLY(OK(LANES))},
    {"lanes", "", command_lanes, NEEDS_BATCH, .example = "lanes",
     .summary = "print where each game of the batch stands",
     .details = "Give what follows 'ok' to 'place' to get those games back.",
     .reply = REPLY(OK(STRING("cells"), STRING("seeds"), STRING("spawns")))},
    {"place", "FLAGS [options]", command_place, NEEDS_BATCH,
     .example = "place 0100 seeds=000000000000002a",
     .summary = "give some lanes of the batch other games",
     .details = "FLAGS         a digit for each lane: 1 replaces its game, and 0 keeps it\n"
                "seeds=HEX     16 digits for each new game\n"
                "cells=DIGITS  a board for each, if the games are under way\n"
                "spawns=HEX    with cells: 8 digits for each, the spawns that it has had",
     .reply = REPLY(OK(LANES))},
    {"expand", "[options]", command_expand, NEEDS_NOTHING, .example = "expand cells=1100 size=2",
     .summary = "show the result of each move, before its spawn, for many boards",
     .details = "cells=DIGITS  up to 65536 boards, one after another (the lanes of the batch)\n"
                "size=RxC      the size of those boards (4x4)\n"
                "Each board gives four boards and four gains, for L, R, U and D.",
     .reply = REPLY(OK(LANES))},
    {"evaluate", "[options]", command_evaluate, NEEDS_NOTHING, .example = "evaluate depth=1",
     .stability = REPLY_ADVICE, .check = check_evaluate,
     .summary = "give a hint for each of many boards",
     .details = "cells=DIGITS  as for 'expand' (the lanes of the batch)\n"
                "size=RxC      the size of those boards (4x4)\n"
                "four=N        their odds (10)\n"
                "depth=N       as for 'hint'\n"
                "Each board gives a letter, and values of six hex digits for L, R, U and D.\n"
                "If some boards lack the unit of their size, unitless has a 1 for each of them.",
     .reply = REPLY(OK(STRING("move", VARIES), STRING("value", VARIES), WORD("unit", VARIES),
                       STRING("unitless", VARIES | IF_ANY)))},
    {"submit", "NAME", command_submit, NEEDS_GAME, .example = "submit Ann",
     .stability = REPLY_LOCAL, .summary = "put the game on the leaderboard",
     .details = "NAME is the rest of the line, up to 64 characters.\n"
                "A game with a given board, a forced spawn or no move is refused.",
     .reply = REPLY(OK(NUMBER("rank"), NUMBER("entries"), NUMBER("added")))},
    {"top", "[N] [options]", command_top, NEEDS_NOTHING, .example = "top 3",
     .stability = REPLY_LOCAL, .summary = "show the leaderboard",
     .details = "N           how many entries, up to 1000 (10)\n"
                "period=P    day, week, month or all (all)\n"
                "size=RxC    the table's size (4x4)\n"
                "four=N      the table's odds (10)\n"
                "seed=N      only games of this seed\n"
                "name=NAME   only this player's entries, with their ranks among all\n"
                "unique=yes  only each name's best entry\n"
                "games=yes   add each entry's game, as 'export' prints it\n"
                "replay=N    save time: give max only for games of up to N moves",
     .reply = REPLY(LINE("entry", NUMBER("rank"), NUMBER("score"), NUMBER("max", MAY_BE_NONE),
                         NUMBER("moves"), STRING("date", VARIES), STRING("seed"),
                         STRING("size", IF_ANY), NUMBER("four", IF_ANY), NUMBER("goal", IF_ANY),
                         STRING("play", IF_ANY), TEXT("name")),
                    OK(NUMBER("entries"), NUMBER("skipped"), STRING("size"), NUMBER("four"),
                       WORD("period", .words = "day week month all")))},
    {"format", "text|json", command_format, NEEDS_NOTHING, .example = "format text",
     .summary = "choose how replies are written",
     .details = "In JSON, each reply is one object on one line.", .reply = REPLY(PLAIN_OK)},
    {"help", "[COMMAND]", command_help, NEEDS_NOTHING, .example = "help new",
     .stability = REPLY_PROSE, .summary = "list the commands, or explain one",
     .details = "Every reply ends with a line that starts with 'ok' or 'err'.",
     .reply = REPLY(PLAIN_OK)},
    {"version", "", command_version, NEEDS_NOTHING, .example = "version", .stability = REPLY_LOCAL,
     .summary = "show the engine's name and version",
     .details = "A program written for protocol 1 works with every release.",
     .reply = REPLY(OK(STRING("name"), STRING("version", VARIES), NUMBER("protocol")))},
    {"stop", "", command_stop, NEEDS_NOTHING, .example = "stop",
     .summary = "cut short the command that is computing",
     .details = "Send it as the very next line. That command replies first, and then this one.",
     .reply = REPLY(PLAIN_OK)},
    {"quit", "", command_quit, NEEDS_NOTHING, .example = "quit", .effect = EFFECT_QUIT,
     .summary = "end the engine", .details = "The end of input does the same.",
     .reply = REPLY(PLAIN_OK)},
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

const LineSchema *commands_find_line(Text kind) {
    const LineSchema *line = NULL;
    for (const Command *command = commands; command->run && !line; command++)
        line = schema_find_line(command->reply, kind);
    return line;
}

bool commands_have_field(Text name) {
    for (const Command *command = commands; command->run; command++)
        for (const LineSchema *line = command->reply; line->kind; line++)
            if (schema_find_field(line, name)) return true;
    return false;
}

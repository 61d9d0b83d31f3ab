/* The bots of a match, and how one plays a game. A bot is built in, or is another program that is
 * sent each state and answers with a direction. */
#ifndef ARENA_BOTS_H
#define ARENA_BOTS_H

#include "arena/results.h"
#include "base/subprocess.h"
#include "search/hint.h"
#include "simd/move4.h"

/* What a BOT on the command line stands for. */
typedef enum { BOT_PROGRAM, BOT_RANDOM, BOT_GREEDY, BOT_HINT } BotKind;

typedef struct {
    BotKind kind;
    const char *command;
    int depth; /* for BOT_HINT */
} Bot;

bool bot_parse(const char *command, Bot *bot, Fault *fault);

/* Whether it plays the same in every release, so that its moves follow from the seed. */
static inline bool bot_is_fixed(BotKind kind) { return kind == BOT_RANDOM || kind == BOT_GREEDY; }

CoreDirection bot_fixed_move(BotKind kind, const CoreGame *game, CoreDirections legal);

/* False if that is the name of a built-in bot, and it would not have played this game. */
bool bot_could_play(Text name, const Result *result, Text play);

/* What is the same for every game of a match. */
typedef struct {
    CoreRules rules;
    uint64_t max_moves;
    Nanoseconds timeout;
    bool json;        /* programs are sent JSON */
    bool keeps_moves; /* for a results file */
} Conditions;

typedef enum {
    OUTCOME_PLAYED,
    OUTCOME_ENDED,       /* the game has ended, perhaps by the bot's failure */
    OUTCOME_INTERRUPTED, /* the match is stopping, and the game will not count */
    OUTCOME_FAULT,       /* the match cannot go on */
} Outcome;

/* Why a program lost its game, for the user. */
typedef struct {
    Ending ending;
    bool terminated; /* by a signal that may have come from outside */
    char cause[256], sent[1024], received[sizeof(Quoted) + 32];
} Failure;

typedef struct Program Program;

/* It explains each game that it loses in `failure`. */
Program *program_create(const char *command, const Conditions *conditions, Failure *failure);
void program_destroy(Program *program); /* takes NULL */

/* Asks for a legal move. OUTCOME_ENDED means that the program failed. */
Outcome program_ask(Program *program, const CoreGame *game, Move4Status position,
                    CoreDirection *direction, Fault *fault);

/* Sends a game's last state, which says `over` even if the game was only cut short. */
void program_end_game(Program *program, const CoreGame *game);

/* One bot in one job, with its game. Set `bot` and `conditions`, and zero the rest. */
typedef struct {
    const Bot *bot;
    const Conditions *conditions;
    Program *program; /* for BOT_PROGRAM */
    Hinter *hinter;   /* for BOT_HINT */

    CoreGame game;
    Buffer play;
    Outcome outcome; /* of the latest turn */
    Ending ending;   /* after OUTCOME_ENDED */
    Failure failure;
} Player;

/* Starts a game and plays its first move, which shows whether the bot can start at all. */
void player_begin(Player *player, uint64_t seed, Fault *fault);

/* Plays the rest of the game. */
void player_finish(Player *player, Fault *fault);

/* Asks for a move in `game`, which is not over, and does not play it. */
Outcome player_choose(Player *player, Move4Status position, CoreDirection *direction, Fault *fault);

/* The result of a game that has ended, with `bot` left as 0. */
Result player_result(const Player *player);

/* Stops its program. The player can be used again. */
void player_free(Player *player);

#endif

/* The bots of a match, and how one plays a game. A bot is either built in, or is another program
 * that is sent each position and answers with a direction.
 *
 * This header serves three files. builtin.c has the names of bots and the simple built-in ones,
 * program.c talks to another program, and player.c plays a game with a bot of either sort. */
#ifndef ARENA_BOTS_H
#define ARENA_BOTS_H

#include "arena/results.h"
#include "base/subprocess.h"
#include "search/hint.h"
#include "simd/move4.h"

typedef enum { BOT_PROGRAM, BOT_RANDOM, BOT_GREEDY, BOT_HINT } BotKind;

/* A bot, as the command line gives it. */
typedef struct {
    BotKind kind;
    const char *command;
    int depth; /* for BOT_HINT */
} Bot;

/* Reads a bot's command. One that does not start with `builtin:` is a program, for the shell. */
bool bot_parse(const char *command, Bot *bot, Fault *fault);

/* Whether this kind of bot plays the same in every release, so that its moves follow from the
 * seed. */
static inline bool bot_is_fixed(BotKind kind) { return kind == BOT_RANDOM || kind == BOT_GREEDY; }

/* Returns the move of a bot for which bot_is_fixed is true. */
CoreDirection bot_fixed_move(BotKind kind, const CoreGame *game, CoreDirections legal);

/* Whether the bot with this name could have played this saved game, whose moves are `play`. A
 * built-in bot never fails, and a fixed one has only one way to play. A program could have played
 * anything. */
bool bot_could_play(Text name, const Result *result, Text play);

/* The settings that are the same for every game of a match. */
typedef struct {
    CoreRules rules;
    uint64_t max_moves;
    Nanoseconds timeout; /* for each of a program's answers */
    bool json;           /* programs are sent JSON */
    bool keeps_moves;    /* each game's moves are kept, for a results file */
} Conditions;

/* What came of asking a bot for a move. */
typedef enum {
    OUTCOME_PLAYED,      /* the bot gave a legal move */
    OUTCOME_ENDED,       /* the game has ended, perhaps by the bot's failure */
    OUTCOME_INTERRUPTED, /* the match is stopping, and the game will not count */
    OUTCOME_FAULT,       /* the match cannot go on */
} Outcome;

/* Why a program failed in a game, in words for the user. */
typedef struct {
    Ending ending;
    bool terminated; /* it was ended by a signal that may have come from outside */
    char cause[256], sent[1024], received[sizeof(Quoted) + 32];
} Failure;

typedef struct Program Program;

/* Prepares to run a program, which is started when it is first asked for a move. Whenever the
 * program fails, the reason is written to `failure`. */
Program *program_create(const char *command, const Conditions *conditions, Failure *failure);
void program_destroy(Program *program); /* accepts NULL */

/* Sends the position, and reads a legal move into `direction`. Returns OUTCOME_ENDED if the program
 * failed. `fault` is set only with OUTCOME_FAULT. */
Outcome program_ask(Program *program, const CoreGame *game, Move4Status position,
                    CoreDirection *direction, Fault *fault);

/* Sends a game's last position. Its state is `over`, even if the game was only cut short. */
void program_end_game(Program *program, const CoreGame *game);

/* One bot in one job, with its current game. To start, set `bot` and `conditions`, and zero the
 * rest. */
typedef struct {
    const Bot *bot;
    const Conditions *conditions;
    Program *program; /* for BOT_PROGRAM */
    Hinter *hinter;   /* for BOT_HINT */

    CoreGame game;
    Buffer play;     /* the game's moves as letters, if `keeps_moves` is set */
    Outcome outcome; /* of the latest turn */
    Ending ending;   /* after OUTCOME_ENDED */
    Failure failure;
} BotPlayer;

/* Starts a game and plays its first move, which shows whether the bot can start at all. */
void player_begin(BotPlayer *player, uint64_t seed, Fault *fault);

/* Plays the rest of the game. */
void player_finish(BotPlayer *player, Fault *fault);

/* Asks the bot for a move in `player->game`, but does not play it. The game must not be over. */
Outcome player_choose(BotPlayer *player, Move4Status position, CoreDirection *direction,
                      Fault *fault);

/* Returns the result of a game that has ended. The caller fills in its `bot`. */
Result player_result(const BotPlayer *player);

/* Stops the player's program, and frees its memory. The player can then be used again. */
void player_free(BotPlayer *player);

#endif

/* The bots of a match, and how one plays a game. A bot is built in, or is another program that is
 * sent each state and answers with a direction. A program is started when it is first needed, and
 * again after each failure. */
#ifndef ARENA_BOTS_H
#define ARENA_BOTS_H

#include "arena/results.h"
#include "base/subprocess.h"
#include "protocol/reply.h"
#include "search/hint.h"

/* What a BOT on the command line stands for. */
typedef enum { BOT_PROGRAM, BOT_RANDOM, BOT_GREEDY, BOT_HINT } BotKind;

typedef struct {
    BotKind kind;
    const char *command;
    int depth; /* for BOT_HINT */
} Bot;

bool bot_parse(const char *command, Bot *bot, Fault *fault);

/* What is the same for every game of a match. */
typedef struct {
    CoreRules rules;
    uint64_t max_moves;
    Nanoseconds timeout;
    bool json;        /* programs are sent JSON */
    bool keeps_moves; /* for a results file */
} Conditions;

typedef enum {
    TURN_PLAYED,
    TURN_ENDED,       /* the game has ended, perhaps by the bot's failure */
    TURN_TERMINATED,  /* a signal from outside ended the program, so the game must start again */
    TURN_INTERRUPTED, /* the match is stopping, and the game will not count */
    TURN_FAULT,       /* the match cannot go on */
} Turn;

/* Why a program lost its game, for the user. */
typedef struct {
    char cause[256], sent[1024], received[sizeof(Quoted) + 32];
} Failure;

/* One bot in one job, with the game that it is playing. Set `bot` and `conditions`; zero the rest.
 */
typedef struct {
    const Bot *bot;
    const Conditions *conditions;
    struct Program *program; /* for BOT_PROGRAM */
    Hinter *hinter;          /* for BOT_HINT */

    CoreGame game;
    Buffer play;
    Turn turn;     /* how the latest turn went */
    Ending ending; /* after TURN_ENDED */
} Player;

/* Starts a game and plays its first move, which shows whether the bot can start at all. */
void player_begin(Player *player, uint64_t seed, Fault *fault);

/* Plays the rest of the game. */
void player_finish(Player *player, Fault *fault);

/* The result of a game that has ended, with `bot` left as 0. */
Result player_result(const Player *player);

/* For a game that the bot failed in. */
const Failure *player_failure(const Player *player);

void player_free(Player *player);

#endif

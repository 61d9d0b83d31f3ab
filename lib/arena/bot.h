/* What a BOT on the command line stands for, and the two simple built-in players. */
#ifndef ARENA_BOT_H
#define ARENA_BOT_H

#include "base/fault.h"
#include "core.h"

typedef enum { BOT_PROGRAM, BOT_RANDOM, BOT_GREEDY, BOT_HINT } BotKind;

typedef struct {
    BotKind kind;
    const char *command;
    int depth; /* for BOT_HINT */
} Bot;

bool bot_parse(const char *command, Bot *bot, Fault *fault);

/* Any of the legal moves, by a stream that follows from the seed but is not the spawns'. */
CoreDirection bot_random(const CoreGame *game, CoreDirections legal);

/* The first of the legal moves that gain the most. */
CoreDirection bot_greedy(const CoreGame *game);

#endif

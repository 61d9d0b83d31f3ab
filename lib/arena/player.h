/* One bot in one job, and the game that it is playing. */
#ifndef ARENA_PLAYER_H
#define ARENA_PLAYER_H

#include "arena/bot.h"
#include "arena/program.h"
#include "search/hint.h"

/* What is the same for every game of a match. */
typedef struct {
    CoreRules rules;
    uint64_t max_moves;
    Nanoseconds timeout;
    bool json;        /* programs are sent JSON */
    bool keeps_moves; /* for a results file */
} Terms;

/* Zeroed but for `bot` and `terms`, it is ready. */
typedef struct {
    const Bot *bot;
    const Terms *terms;
    Program *program;
    Hinter *hinter;

    CoreGame game;
    Buffer play;
    Turn turn;     /* how the latest one went */
    Ending ending; /* after TURN_ENDED */
} Player;

/* Starts a game and plays its first move, which shows whether the bot can start at all. */
void player_begin(Player *player, uint64_t seed, Fault *fault);

/* Plays the rest of it. */
void player_finish(Player *player, Fault *fault);

/* All of an ended game's result but its `bot`. */
Result player_result(const Player *player);

void player_free(Player *player);

#endif

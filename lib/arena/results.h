/* The results of games, held in memory for a report. They were just played, or read from files. */
#ifndef ARENA_RESULTS_H
#define ARENA_RESULTS_H

#include "base/buffer.h"
#include "base/fault.h"
#include "game/game.h"
#include "system/system.h"

/* How a game ended. ENDING_ILLEGAL and those after it are failures of the bot. */
typedef enum { ENDING_OVER, ENDING_MAX_MOVES, ENDING_ILLEGAL, ENDING_TIMEOUT, ENDING_CRASH } Ending;

enum { ENDINGS = ENDING_CRASH + 1, RESULTS_MAX_BOTS = 1000 };

/* The names in files and reports, followed by NULL. */
extern const char *const ending_names[ENDINGS + 1];

typedef struct {
    uint64_t seed, score;
    uint32_t moves;
    uint32_t play; /* 1 + where its moves start among its bot's; 0 if they were not kept */
    uint16_t bot;  /* bots are numbered as they first appear */
    CoreRules rules;
    CoreTile max;
    uint8_t ending;
    bool from_file;
    bool recognized; /* its bot was shown it again, and played the same moves */
    bool unchecked;  /* its row lacks the moves, or some of them */
    bool disputed;   /* the same game was also seen with another result */
} Result;

typedef struct {
    Buffer name, moves;
    uint64_t timed_moves; /* only in games that were just played, since files hold no times */
    Nanoseconds time;
    size_t contradicted, disputed; /* rows and games that were left out */
} Entrant;

/* A zeroed Results is empty. */
typedef struct {
    Entrant bots[RESULTS_MAX_BOTS];
    int bot_count;
    Result *games;
    size_t count, capacity;
    uint32_t moves_wanted; /* for each bot; its later games keep none */
    bool resumed;          /* they are those of a match, which took some from its file */
} Results;

/* The number of the bot with that name, or -1. */
int results_find_bot(const Results *results, Text name);

/* Finds the bot with that name, or adds it. */
bool results_add_bot(Results *results, Text name, uint16_t *bot, Fault *fault);

void results_add(Results *results, Result result, Text play);

/* Empty if the game's moves were not kept. */
static inline Text results_play(const Results *results, const Result *game) {
    if (!game->play) return text_of("");
    return (Text){results->bots[game->bot].moves.bytes + game->play - 1, game->moves};
}

/* Sorts the games by rules, bot and seed, and removes duplicates. The outcome does not depend on
 * the order in which they were added. Fails if games were cut at different numbers of moves. */
bool results_sort(Results *results, Fault *fault);

/* Whether the first `sorted` games include one with these rules, bot and seed. */
bool results_has(const Results *results, size_t sorted, const Result *game);

/* Whether a game could have been played with this limit on its moves. */
static inline bool results_fits_limit(const Result *game, uint64_t max_moves) {
    return game->ending == ENDING_MAX_MOVES ? game->moves == max_moves : game->moves <= max_moves;
}

void results_free(Results *results);

#endif

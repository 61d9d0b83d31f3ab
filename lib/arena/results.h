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
    uint16_t bot; /* bots are numbered as they first appear */
    CoreRules rules;
    CoreTile max;
    uint8_t ending;
    bool disputed; /* the same game was also seen with another result */
} Result;

typedef struct {
    Buffer name;
    uint64_t timed_moves; /* only in games that were just played, since files hold no times */
    Nanoseconds time;
} Entrant;

/* A zeroed Results is empty. */
typedef struct {
    Entrant bots[RESULTS_MAX_BOTS];
    int bot_count;
    Result *games;
    size_t count, capacity;
} Results;

/* The number of the bot with that name, or -1. */
int results_find_bot(const Results *results, Text name);

/* Finds the bot with that name, or adds it. */
bool results_add_bot(Results *results, Text name, uint16_t *bot, Fault *fault);

bool results_add(Results *results, const Result *result, Fault *fault);

/* Sorts the games by rules, bot and seed, and removes duplicates. The outcome does not depend on
 * the order in which they were added. Fails if games were cut at different numbers of moves. */
bool results_sort(Results *results, Fault *fault);

/* Whether the first `sorted` games include one with these rules, bot and seed. */
bool results_has(const Results *results, size_t sorted, const Result *game);

/* Whether a game could have been played with this limit on its moves. */
static inline bool results_fits_limit(const Result *game, uint64_t max_moves) {
    return game->ending == ENDING_MAX_MOVES ? game->moves == max_moves : game->moves <= max_moves;
}

bool results_has_failures(const Results *results);

void results_free(Results *results);

#endif

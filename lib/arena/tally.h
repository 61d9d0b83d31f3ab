/* The games that a report is made of, whether they were just played or read from files. */
#ifndef ARENA_TALLY_H
#define ARENA_TALLY_H

#include "base/buffer.h"
#include "base/clock.h"
#include "base/fault.h"
#include "game/game.h"

/* From ENDING_ILLEGAL on, they are the bot's failures. */
typedef enum { ENDING_OVER, ENDING_MAX_MOVES, ENDING_ILLEGAL, ENDING_TIMEOUT, ENDING_CRASH } Ending;

enum { ENDINGS = ENDING_CRASH + 1, TALLY_MAX_BOTS = 1000 };

/* NULL-ended. */
extern const char *const tally_endings[ENDINGS + 1];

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
    uint64_t timed_moves; /* files hold no times, so these count only what was just played */
    Nanoseconds time;
} TallyBot;

/* Zeroed, it is empty. */
typedef struct {
    TallyBot bots[TALLY_MAX_BOTS];
    int bot_count;
    Result *games;
    size_t count, capacity;
} Tally;

/* The number of the bot with that name, or -1. */
int tally_find_bot(const Tally *tally, Text name);

/* The same, but a new name is added. */
bool tally_bot(Tally *tally, Text name, uint16_t *bot, Fault *fault);

bool tally_add(Tally *tally, const Result *result, Fault *fault);

/* Sorts the games by rules, bot and seed, and keeps a repeated game once. What is left does not
 * depend on the order of adding. Fails if games were cut at different numbers of moves. */
bool tally_settle(Tally *tally, Fault *fault);

/* Whether the first `settled` games include one with these rules, bot and seed. */
bool tally_has(const Tally *tally, size_t settled, const Result *game);

/* Whether a game could have been played with this limit on its moves. */
static inline bool tally_fits_limit(const Result *game, uint64_t max_moves) {
    return game->ending == ENDING_MAX_MOVES ? game->moves == max_moves : game->moves <= max_moves;
}

bool tally_has_failures(const Tally *tally);

void tally_free(Tally *tally);

#endif

/* The results of games, held in memory for a report. They come from a match that was just played,
 * or from results files. Throughout the arena, a game's "play" is its list of moves, with one
 * letter for each. */
#ifndef ARENA_RESULTS_H
#define ARENA_RESULTS_H

#include "base/buffer.h"
#include "base/fault.h"
#include "game/game.h"
#include "system/system.h"

/* How a game ended. ENDING_ILLEGAL and those after it are failures of the bot. */
typedef enum { ENDING_OVER, ENDING_MAX_MOVES, ENDING_ILLEGAL, ENDING_TIMEOUT, ENDING_CRASH } Ending;

enum { ENDINGS = ENDING_CRASH + 1, RESULTS_MAX_BOTS = 1000 };

/* The name of each ending in files and reports. The list ends with NULL. */
extern const char *const ending_names[ENDINGS + 1];

/* The result of one game. */
typedef struct {
    uint64_t seed, score;
    uint32_t moves;
    uint32_t play; /* 1 + the offset of its moves in its bot's `moves`; 0 if not kept */
    uint16_t bot;  /* an index into Results.bots */
    CoreRules rules;
    CoreTile max;   /* the largest tile */
    uint8_t ending; /* an Ending */
    bool from_file;
    bool recognized; /* its bot was shown it again, and played the same moves (see resume.c) */
    bool unchecked;  /* its row lacks some or all of the moves, so they could not confirm it */
    bool disputed;   /* the same bot, rules and seed were also seen with another result */
} Result;

/* What is kept for each bot. */
typedef struct {
    Buffer name;
    Buffer moves;         /* the moves of its games, one game after another */
    uint64_t timed_moves; /* only from games that were just played, since files hold no times */
    Nanoseconds time;     /* taken by those moves */
    size_t contradicted;  /* rows left out because their moves do not lead to their figures */
    size_t disputed;      /* games left out because they have two different results */
} BotResults;

/* A zeroed Results is empty. */
typedef struct {
    BotResults bots[RESULTS_MAX_BOTS]; /* in the order in which they first appeared */
    int bot_count;
    Result *games;
    size_t count, capacity;
    uint32_t moves_wanted; /* once a bot has this many moves kept, its later games keep none */
    bool resumed;          /* these are the results of a match that has read its results file */
} Results;

/* Returns the index of the bot with that name, or -1. */
int results_find_bot(const Results *results, Text name);

/* Sets `bot` to the index of the bot with that name, and adds the bot if it is new. Fails if there
 * are too many bots. */
bool results_add_bot(Results *results, Text name, uint16_t *bot, Fault *fault);

/* Adds a game. Its moves are kept only if it comes from a file, has all of them, and `moves_wanted`
 * allows. */
void results_add(Results *results, Result result, Text play);

/* Returns a game's moves, or an empty text if they were not kept. */
static inline Text results_play(const Results *results, const Result *game) {
    if (!game->play) return text_of("");
    return (Text){results->bots[game->bot].moves.bytes + game->play - 1, game->moves};
}

/* Sorts the games by rules, bot and seed, and keeps one of each set of duplicates. That game is
 * marked as disputed if the duplicates disagree. The outcome does not depend on the order in which
 * the games were added. Fails if games with the same rules had different limits on their moves. */
bool results_sort(Results *results, Fault *fault);

/* Whether the first `sorted` games, which must be sorted, include one with the same rules, bot and
 * seed as `game`. */
bool results_has(const Results *results, size_t sorted, const Result *game);

/* Whether a game could have been played with this limit on its moves. */
static inline bool results_fits_limit(const Result *game, uint64_t max_moves) {
    return game->ending == ENDING_MAX_MOVES ? game->moves == max_moves : game->moves <= max_moves;
}

void results_free(Results *results);

#endif

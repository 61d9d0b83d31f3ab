/* Many boards at once: the games of a batch, and the afterstates of `expand`.
 *
 * The games of a batch are called lanes. They all move in one step, and a lane whose game is over
 * starts its next one. Game k of lane i has the seed `seed + i + k * count`. */
#ifndef GAME_BATCH_H
#define GAME_BATCH_H

#include "base/fault.h"
#include "core.h"
#include "simd/kernel.h"

enum { BATCH_MAX_COUNT = 65536, BATCH_MAX_MOVES = 60000000 };

/* The fields of a reply: a base-36 exponent for each cell, a hex digit for the legal moves of each
 * board, and eight hex digits for each gain. */
typedef struct {
    Text cells, legal, gain;
} BatchText;

/* Checks boards that a user gave as `cells`, and counts them. */
bool batch_check_digits(Text digits, CoreRules rules, size_t *count, Fault *fault);

/* ---- A batch ---- */

typedef struct Batch Batch;

/* `count` is 1 to BATCH_MAX_COUNT. `starts` has NULL bytes for ordinary games, or else the digits
 * of one board or of `count` boards. NULL, with a fault, if they are wrong or memory ran out. */
Batch *batch_create(size_t count, uint64_t seed, CoreRules rules, Text starts, const Kernel *kernel,
                    Fault *fault);

/* Takes NULL too. */
void batch_destroy(Batch *batch);

size_t batch_count(const Batch *batch);
CoreRules batch_rules(const Batch *batch);

/* Plays batch_count() letters, L R U D in either case. If one is anything else, no lane moves:
 * the result is false and *bad is the index of the first such letter. */
bool batch_step(Batch *batch, const char *letters, size_t *bad);

/* It holds until the next step. */
BatchText batch_text(const Batch *batch);

/* Lowers the limit of BATCH_MAX_MOVES, to at least 1, so that tests can reach it. */
void batch_limit_moves(Batch *batch, uint32_t moves);

/* ---- Saving and replacing the games of lanes ---- */

enum { BATCH_SEED_DIGITS = 16, BATCH_SPAWNS_DIGITS = 8 };

/* Some games, at a fixed width each. With NULL bytes in `cells` and `spawns`, they are new ones. */
typedef struct {
    Text cells, seeds, spawns;
} BatchGames;

/* Writes the hex digits of each lane's seed, and of the number of its spawns so far. */
void batch_describe(const Batch *batch, char *seeds, char *spawns);

/* `flags` has a 0 or a 1 for each lane, and `games` a game for each 1. A fault changes no lane. */
bool batch_place(Batch *batch, Text flags, BatchGames games, Fault *fault);

/* ---- Afterstates ---- */

typedef struct {
    BatchText text;
    void *memory; /* for the caller to free, if the expansion succeeded */
} Expansion;

/* The four afterstates of each board in `digits`, or of each lane. */
bool batch_expand_digits(Text digits, CoreRules rules, const Kernel *kernel, Expansion *expansion,
                         Fault *fault);
bool batch_expand(const Batch *batch, Expansion *expansion, Fault *fault);

#endif

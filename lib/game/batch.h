/* Many boards at once, for the commands `batch`, `step`, `lanes`, `place` and `expand`.
 *
 * A batch is a row of games that are played side by side. Each place in the row is called a lane.
 * One step makes a move in every lane, and a lane whose game is over starts its next game instead.
 * Game k of lane i has the seed `seed + i + k * count`, so no two games of a batch share a seed.
 *
 * Boards come and go as digits: one base-36 exponent for each cell, with nothing between the
 * boards. */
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

/* Checks the boards that a user gave as `cells`, and sets *count to their number. */
bool batch_check_digits(Text digits, CoreRules rules, size_t *count, Fault *fault);

/* ---- A batch ---- */

typedef struct Batch Batch;

/* Starts `count` lanes, from 1 to BATCH_MAX_COUNT. For ordinary games, `starts.bytes` is NULL.
 * Otherwise `starts` has the board from which each game begins: one board for all the lanes, or one
 * for each. Returns NULL, and fills in the fault, if the boards are wrong or memory ran out. */
Batch *batch_create(size_t count, uint64_t seed, CoreRules rules, Text starts, const Kernel *kernel,
                    Fault *fault);

/* `batch` may be NULL. */
void batch_destroy(Batch *batch);

size_t batch_count(const Batch *batch);
CoreRules batch_rules(const Batch *batch);

/* Makes one step. `letters` has one of L, R, U and D for each lane, in either case. If any byte is
 * something else, no lane moves: the function sets *bad to the index of the first such byte, and
 * returns false. */
bool batch_step(Batch *batch, const char *letters, size_t *bad);

/* The lanes as they stand. The text belongs to the batch, and the next step overwrites it. */
BatchText batch_text(const Batch *batch);

/* Lowers the limit on a game's moves from BATCH_MAX_MOVES, so that tests can reach it. `moves` must
 * be at least 1. */
void batch_limit_moves(Batch *batch, uint32_t moves);

/* ---- Saving and replacing the games of lanes ---- */

enum { BATCH_SEED_DIGITS = 16, BATCH_SPAWNS_DIGITS = 8 };

/* Some saved games. For each game there is a board in `cells`, a seed in `seeds`, and the number of
 * spawns so far in `spawns`. The numbers are in hex, at the widths above. If `cells.bytes` is NULL,
 * each game is at its start, and only `seeds` is read. */
typedef struct {
    Text cells, seeds, spawns;
} BatchGames;

/* Writes each lane's seed and number of spawns, as BatchGames has them. */
void batch_describe(const Batch *batch, char *seeds, char *spawns);

/* Replaces the games of some lanes. `flags` has a `0` or a `1` for each lane, and `games` has a
 * game for each `1`. After a failure, no lane has changed. */
bool batch_place(Batch *batch, Text flags, BatchGames games, Fault *fault);

/* ---- Afterstates ----
 *
 * An afterstate is the board after a move's slide, before its new tile appears. */

typedef struct {
    BatchText text;
    void *memory; /* for the caller to free, if the expansion succeeded */
} Expansion;

/* These two find the four afterstates of each board in `digits`, or of each lane of a batch. */
bool batch_expand_digits(Text digits, CoreRules rules, const Kernel *kernel, Expansion *expansion,
                         Fault *fault);
bool batch_expand(const Batch *batch, Expansion *expansion, Fault *fault);

#endif

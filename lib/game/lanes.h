/* Many boards at once: the games of a batch, and the afterstates of `expand`.
 *
 * The games of a batch are called lanes. They all move in one step, and a lane whose game is over
 * starts its next one. Game k of lane i has the seed `seed + i + k * count`. */
#ifndef GAME_LANES_H
#define GAME_LANES_H

#include "base/fault.h"
#include "core.h"
#include "fast/kernel.h"

enum { LANES_MAX_COUNT = 65536, LANES_MAX_MOVES = 60000000 };

/* The fields of a reply: a base-36 exponent for each cell, a hex digit for the legal moves of each
 * board, and eight hex digits for each gain. */
typedef struct {
    Text cells, legal, gain;
} LanesText;

/* ---- A batch ---- */

typedef struct Lanes Lanes;

/* `count` is 1 to LANES_MAX_COUNT. `starts` has NULL bytes for ordinary games, or else the digits
 * of one board or of `count` boards. NULL, with a fault, if they are wrong or memory ran out. */
Lanes *lanes_create(size_t count, uint64_t seed, CoreRules rules, Text starts, const Kernel *kernel,
                    Fault *fault);

/* Takes NULL too. */
void lanes_destroy(Lanes *lanes);

size_t lanes_count(const Lanes *lanes);

/* Plays lanes_count() letters, L R U D in either case. If one is anything else, no lane moves:
 * the result is false and *bad is the index of the first such letter. */
bool lanes_step(Lanes *lanes, const char *letters, size_t *bad);

/* It holds until the next step. */
LanesText lanes_text(const Lanes *lanes);

/* Lowers the limit of LANES_MAX_MOVES, to at least 1, so that tests can reach it. */
void lanes_limit_moves(Lanes *lanes, uint32_t moves);

/* ---- Afterstates ---- */

typedef struct {
    LanesText text;
    void *memory; /* for the caller to free, if the expansion succeeded */
} Expansion;

/* The four afterstates of each board in `digits`, or of each lane. */
bool lanes_expand_digits(Text digits, CoreRules rules, const Kernel *kernel, Expansion *expansion,
                         Fault *fault);
bool lanes_expand(const Lanes *lanes, Expansion *expansion, Fault *fault);

#endif

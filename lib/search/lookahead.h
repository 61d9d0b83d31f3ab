/* What the two expectimax searches, in expectimax.c and formula.c, have in common: the odds of the
 * spawns, the limits on work and time, and the transposition table.
 *
 * Different orders of moves and spawns often lead to the same afterstate. The transposition table
 * remembers the value that the search found for it, so that it is seldom searched twice. */
#ifndef SEARCH_LOOKAHEAD_H
#define SEARCH_LOOKAHEAD_H

#include "base/stop.h"
#include "core.h"

enum { TRANSPOSITION_BITS = 16 };

/* The most work that one search may do, over all its levels. Each spawn whose replies are tried
 * adds to the work, roughly in proportion to the time that it takes. */
enum { SEARCH_WORK_LIMIT = 15000000 };

enum { SEARCH_CERTAIN = UINT16_MAX }; /* a risk of 100% */

/* The result of searching an afterstate. */
typedef struct {
    uint32_t value;
    uint32_t risk; /* the chance that the game ends within the search, out of SEARCH_CERTAIN */
} SearchValue;

typedef struct {
    uint64_t key;
    uint32_t value;
    uint16_t risk;
    uint16_t stamp; /* the stamp of the search that stored it, plus the depth searched */
} TranspositionEntry;

/* The state of the search for one hint. Each search has a new stamp, which works like the
 * generation of a chess program's table: older entries stop matching, and need not be cleared. */
typedef struct {
    uint32_t odds[2];    /* the percent of spawns that are 2s, and 4s */
    uint32_t stamp;      /* marks this search's entries in the transposition table */
    uint32_t work;       /* done so far */
    uint32_t next_check; /* the amount of work at which the limits are next checked */
    const Stop *stop;
    bool stopped; /* a limit was reached, so the values of this level must be discarded */
    TranspositionEntry transpositions[1 << TRANSPOSITION_BITS];
} Search;

/* Searches an afterstate of any size to `depth`, with the formula at the leaves. The value is below
 * 2^24 and has no unit. It is 0 if the game is sure to end within the search. */
uint32_t formula_value(Search *search, const CoreBoard *board, int depth);

/* Returns whether the work limit has been passed or a stop was requested. The limits are only
 * checked now and then, since that may mean reading the clock. */
static inline bool search_must_stop(Search *search) {
    enum { WORK_BETWEEN_CHECKS = 2000 };
    if (search->work >= search->next_check) {
        search->next_check = search->work + WORK_BETWEEN_CHECKS;
        search->stopped |= search->work > SEARCH_WORK_LIMIT || stop_requested(search->stop);
    }
    return search->stopped;
}

/* A multiplicative hash of `bits` bits. With all 64 bits, no two keys have the same hash. */
static inline uint64_t search_hash(uint64_t key, int bits) {
    return (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
}

/* Returns the only entry in which this afterstate and depth can be stored. */
static inline TranspositionEntry *transposition_entry(Search *search, uint64_t key, int depth) {
    return &search->transpositions[search_hash(key, TRANSPOSITION_BITS) ^ (unsigned)depth];
}

/* Returns whether this search stored the entry, for this afterstate and exactly this depth. */
static inline bool transposition_hit(const Search *search, const TranspositionEntry *entry,
                                     uint64_t key, int depth) {
    return entry->key == key && entry->stamp == search->stamp + (uint32_t)depth;
}

static inline void transposition_store(const Search *search, TranspositionEntry *entry,
                                       uint64_t key, int depth, SearchValue result) {
    *entry = (TranspositionEntry){key, result.value, (uint16_t)result.risk,
                                  (uint16_t)(search->stamp + (uint32_t)depth)};
}

#endif

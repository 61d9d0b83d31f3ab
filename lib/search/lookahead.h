/* What the two expectimax searches share: the odds, the bounds on work and time, and a cache. */
#ifndef SEARCH_LOOKAHEAD_H
#define SEARCH_LOOKAHEAD_H

#include "base/stop.h"
#include "core.h"

enum { SEARCH_CACHE_BITS = 16 };

/* Each spawn that is answered counts as work, by about the time that it takes. */
enum { SEARCH_WORK_LIMIT = 15000000 };

enum { SEARCH_CERTAIN = UINT16_MAX };

/* What a search makes of an afterstate. */
typedef struct {
    uint32_t value;
    uint32_t risk; /* the chance that the game ends within the search, out of SEARCH_CERTAIN */
} Outlook;

typedef struct {
    uint64_t key;
    uint32_t value;
    uint16_t risk;
    uint16_t stamp; /* the search's own stamp, plus the depth */
} SearchEntry;

typedef struct {
    uint32_t odds[2];    /* the percent of spawns that are 2s, and 4s */
    uint32_t stamp;      /* new for each search, so that it finds nothing of an earlier one */
    uint32_t work;       /* done so far */
    uint32_t next_check; /* the work at which the bounds are looked at again */
    const Stop *stop;
    bool stopped; /* a bound was reached, so the values of this level mean nothing */
    SearchEntry cache[1 << SEARCH_CACHE_BITS];
} Search;

/* The value of an afterstate of any size, by a plain formula. It is below 2^24, but has no unit. */
uint32_t formula_value(Search *search, const CoreBoard *board, int depth);

static inline bool search_must_stop(Search *search) {
    enum { WORK_BETWEEN_CHECKS = 2000 };
    if (search->work >= search->next_check) {
        search->next_check = search->work + WORK_BETWEEN_CHECKS;
        search->stopped |= search->work > SEARCH_WORK_LIMIT || stop_requested(search->stop);
    }
    return search->stopped;
}

static inline uint64_t search_hash(uint64_t key, int bits) {
    return (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
}

static inline SearchEntry *search_entry(Search *search, uint64_t key, int depth) {
    return &search->cache[search_hash(key, SEARCH_CACHE_BITS) ^ (unsigned)depth];
}

static inline bool search_knows(const Search *search, const SearchEntry *entry, uint64_t key,
                                int depth) {
    return entry->key == key && entry->stamp == search->stamp + (uint32_t)depth;
}

static inline void search_keep(const Search *search, SearchEntry *entry, uint64_t key, int depth,
                               Outlook outlook) {
    *entry = (SearchEntry){key, outlook.value, (uint16_t)outlook.risk,
                           (uint16_t)(search->stamp + (uint32_t)depth)};
}

#endif

/* What the two expectimax searches share: the odds, the bounds on work and time, and a cache. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "search/network.h"
#include "system/system.h"

enum { SEARCH_CACHE_BITS = 16, SEARCH_WEIGHED_BITS = 15 };

/* Each spawn that is answered counts as work, by about the time that it takes. */
enum { SEARCH_WORK_LIMIT = 15000000 };

typedef struct {
    uint64_t key;
    uint32_t value;
    uint32_t stamp; /* the search's own stamp, plus the depth */
} SearchEntry;

typedef struct {
    uint32_t odds[2];     /* the percent of spawns that are 2s, and 4s */
    uint32_t stamp;       /* new for each search, so that it finds nothing of an earlier one */
    uint32_t work;        /* done so far */
    uint32_t next_check;  /* the work at which the bounds are looked at again */
    Nanoseconds deadline; /* 0 for none */
    bool stopped;         /* a bound was reached, so the values of this level mean nothing */
    SearchEntry cache[1 << SEARCH_CACHE_BITS];

    /* The network's latest answers. They hold from one search to the next. */
    struct {
        Packed board;
        int log_odds;
    } weighed[1 << SEARCH_WEIGHED_BITS];
    Network network;
} Search;

/* The value of an afterstate: the mean, over its spawns, of the best reply, `depth` times over.
 * `tile_sum` is that of the real board, whose tiles may have been scaled down to be packed. */
uint32_t expectimax_value(Search *search, Packed board, uint64_t tile_sum, int depth);

/* Whether a move's value is so far below the best that a deeper look is not worth its time. */
bool expectimax_is_hopeless(uint32_t value, uint32_t best);

/* The same mean for any size and tiles, by a plain formula. It is below 2^24, but has no unit. */
uint32_t formula_value(Search *search, const CoreBoard *board, int depth);

static inline bool search_must_stop(Search *search) {
    enum { WORK_BETWEEN_CHECKS = 2000 };
    if (search->work >= search->next_check) {
        search->next_check = search->work + WORK_BETWEEN_CHECKS;
        search->stopped |= search->work > SEARCH_WORK_LIMIT ||
                           (search->deadline != 0 && clock_now() >= search->deadline);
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

static inline uint32_t search_keep(const Search *search, SearchEntry *entry, uint64_t key,
                                   int depth, uint64_t value) {
    *entry = (SearchEntry){key, (uint32_t)value, search->stamp + (uint32_t)depth};
    return entry->value;
}

#endif

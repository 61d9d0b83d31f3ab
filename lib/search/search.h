/* What the two expectimax searches share: the odds, a count of work, and a cache of values. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "search/evaluation.h"

/* An evaluation with SEARCH_FRACTION_BITS more, to keep what averaging would round away. */
typedef uint32_t SearchValue;

enum { SEARCH_FRACTION_BITS = 6, SEARCH_CACHE_BITS = 15 };

/* Work is counted in spawns answered on a packed board; other boards count for more. */
enum { SEARCH_WORK_LIMIT = 15000000 };

typedef struct {
    uint64_t key;
    SearchValue value;
    uint32_t stamp; /* the search's own, plus the depth */
} SearchEntry;

typedef struct {
    uint32_t odds[2]; /* the percent of spawns that are 2s, and 4s */
    uint32_t work;    /* past the limit, a search unwinds and its values mean nothing */
    uint32_t stamp;   /* new for each search, which so finds nothing of an earlier one */
    bool selective;   /* whether it may pass over what is unlikely to matter */
    int cache_bits;   /* a shallow search uses little of the cache, and so finds it near */
    SearchEntry cache[1 << SEARCH_CACHE_BITS];
    PackedSlides slides;
    Evaluation evaluation;
} Search;

/* The value of a board after a move: the mean over its spawns of the best reply, `depth` times. */
SearchValue search_packed(Search *search, Packed board, int depth);
SearchValue search_board(Search *search, const CoreBoard *board, int depth);

static inline SearchEntry *search_entry(Search *search, uint64_t key, int depth) {
    uint64_t hash = (key + (uint64_t)depth) * UINT64_C(0x9E3779B97F4A7C15);
    return &search->cache[hash >> (64 - search->cache_bits)];
}

static inline bool search_knows(const Search *search, const SearchEntry *entry, uint64_t key,
                                int depth) {
    return entry->key == key && entry->stamp == search->stamp + (uint32_t)depth;
}

/* Keeps and returns the mean of replies, given their sum weighted by the odds. */
static inline SearchValue search_keep(const Search *search, SearchEntry *entry, uint64_t key,
                                      int depth, uint64_t sum, int empty_cells) {
    *entry = (SearchEntry){key, (SearchValue)(sum / (100 * (uint64_t)empty_cells)),
                           search->stamp + (uint32_t)depth};
    return entry->value;
}

#endif

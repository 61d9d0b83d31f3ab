/* The learnt evaluation: an n-tuple network that estimates how many moves a game will last.
 *
 *     value of an afterstate = ceiling * sigmoid(sum of the weights that it selects)
 *
 * The ceiling is the value of a board that is in no trouble, and depends on how far the game has
 * come. The sum can be read as the log-odds of getting out of the present trouble, if there is any.
 * tuples.h explains which weights a board selects, and what heads, outlines and buckets are.
 *
 * The weights are stored compressed, in the format that train/compress.c describes. Each is
 * unpacked when it is first needed, so that the first hint does not wait for the whole file. */
#ifndef SEARCH_NETWORK_H
#define SEARCH_NETWORK_H

#include "search/tuples.h"
#include "search/weights.h"

#include <stddef.h>

enum {
    /* One unit of weight multiplies the odds by 1025/1024. */
    NETWORK_MAX_WEIGHT = 7 * 1024,
    NETWORK_MAX_LOG_ODDS = 12 * 1024,
    NETWORK_CERTAIN = 1 << 24, /* a chance of 1 */

    /* The sum of the tiles tells how far a game has come: each 32 of it is one stage. */
    NETWORK_STAGE_SUM = 32,
    NETWORK_STAGES = 65536 / NETWORK_STAGE_SUM,

    NETWORK_OWN_BUCKETS = 1 << 16, /* the most heads that can have a bucket of their own */

    /* The file can have a record for each head and each bucket of outlines. Records are stored in
     * groups, so that finding one takes a scan of its group only. */
    NETWORK_RECORDS = HEADS + OUTLINES,
    NETWORK_GROUP_SIZE = 256,
    NETWORK_GROUPS = NETWORK_RECORDS / NETWORK_GROUP_SIZE,
};

/* The sigmoid (the logistic function) as a table, from log-odds to a chance. */
typedef struct {
    uint32_t of_log_odds[2 * NETWORK_MAX_LOG_ODDS + 1];
} Chances;

void chances_build(Chances *chances);

/* Returns the chance, out of NETWORK_CERTAIN, for any log-odds. */
static inline uint32_t chance_of(const Chances *chances, int log_odds) {
    if (log_odds > NETWORK_MAX_LOG_ODDS) log_odds = NETWORK_MAX_LOG_ODDS;
    if (log_odds < -NETWORK_MAX_LOG_ODDS) log_odds = -NETWORK_MAX_LOG_ODDS;
    return chances->of_log_odds[log_odds + NETWORK_MAX_LOG_ODDS];
}

/* Returns the stage of the game. From a tile sum of 65536 on, the stages from 32768 on repeat. */
static inline size_t network_stage(uint64_t tile_sum) {
    return (size_t)(tile_sum < 65536 ? tile_sum : 32768 + tile_sum % 32768) / NETWORK_STAGE_SUM;
}

/* Bucket numbers start at NETWORK_FIRST_BUCKET, so that network.c can tell an unpacked head from a
 * position in the file. There is room after that for every bucket that may be unpacked. */
enum {
    NETWORK_FIRST_BUCKET = 1 << 11,
    NETWORK_BUCKETS = NETWORK_FIRST_BUCKET + NETWORK_OWN_BUCKETS + 4 * OUTLINES,
};

/* An open network. The struct is large, but most of its pages are never touched, and so take no
 * memory. */
typedef struct {
    int16_t buckets[NETWORK_BUCKETS][BUCKET_SIZE]; /* each slot includes its outline's weight */
    uint32_t records[NETWORK_RECORDS];    /* where each is in the file, or the unpacked head */
    uint32_t shared_buckets[OUTLINES][4]; /* for the heads that have no bucket of their own */
    uint32_t next_bucket;

    const Weights *weights;
    uint32_t groups[NETWORK_GROUPS + 1]; /* the bit of the file at which each group starts */
    uint32_t ceilings[NETWORK_STAGES];   /* the value of a board in no trouble, at each stage */
    PackedRules rules;
    Ranks ranks;
    Chances chances;
} Network;

/* Reads the file's header, but unpacks no weights yet. `network` must be zeroed memory, or have
 * been opened before. */
void network_open(Network *network, const Weights *weights);

/* Computes the sum of the weights, which is the log-odds, for each of `count` afterstates. Many
 * boards in one call cost less than one at a time, because their cache misses overlap. */
void network_weigh(Network *network, const Packed *boards, int count, int *log_odds);

#endif

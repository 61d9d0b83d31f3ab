/* The learnt evaluation: an n-tuple network that says how many moves a game will last.
 *
 * The weights of a board's tuples add up to the log-odds of getting out of the present trouble, if
 * there is any. They are stored packed, as train/compress.c describes, and each is unpacked when it
 * is first needed. */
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

    NETWORK_OWN_BLOCKS = 1 << 16, /* the most heads that have a block */
    NETWORK_RECORDS = HEADS + OUTLINES,
    NETWORK_GROUP_SIZE = 256,
    NETWORK_GROUPS = NETWORK_RECORDS / NETWORK_GROUP_SIZE,
};

/* The logistic function. */
typedef struct {
    uint32_t of_log_odds[2 * NETWORK_MAX_LOG_ODDS + 1];
} Chances;

void chances_build(Chances *chances);

static inline uint32_t chance_of(const Chances *chances, int log_odds) {
    if (log_odds > NETWORK_MAX_LOG_ODDS) log_odds = NETWORK_MAX_LOG_ODDS;
    if (log_odds < -NETWORK_MAX_LOG_ODDS) log_odds = -NETWORK_MAX_LOG_ODDS;
    return chances->of_log_odds[log_odds + NETWORK_MAX_LOG_ODDS];
}

/* After 65536, the stages from 32768 on repeat. */
static inline size_t network_stage(uint64_t tile_sum) {
    return (size_t)(tile_sum < 65536 ? tile_sum : 32768 + tile_sum % 32768) / NETWORK_STAGE_SUM;
}

/* Room for every block that may be unpacked, after those whose numbers network.c leaves unused. */
enum {
    NETWORK_FIRST_BLOCK = 1 << 11,
    NETWORK_BLOCKS = NETWORK_FIRST_BLOCK + NETWORK_OWN_BLOCKS + 4 * OUTLINES,
};

/* Most of it is never touched, and so takes no memory. */
typedef struct {
    int16_t blocks[NETWORK_BLOCKS][BLOCK_SIZE]; /* each slot includes the weight of its outline */
    uint32_t records[NETWORK_RECORDS];
    uint32_t plain_blocks[OUTLINES][4]; /* for the heads that have no block of their own */
    uint32_t next_block;

    const Weights *weights;
    uint32_t groups[NETWORK_GROUPS + 1]; /* the bit at which each starts */
    uint32_t ceilings[NETWORK_STAGES];   /* the value of a board in no trouble, at each stage */
    PackedRules rules;
    Ranks ranks;
    Chances chances;
} Network;

/* The memory is zeroed, or holds another network. */
void network_open(Network *network, const Weights *weights);

/* Weighs afterstates. Together they cost less, as their cache misses overlap. */
void network_weigh(Network *network, const Packed *boards, int count, int *log_odds);

#endif

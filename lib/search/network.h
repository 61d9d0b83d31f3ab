/* The learnt evaluation: an n-tuple network that says how many moves a game will last.
 *
 * A tuple is six cells in a fixed shape, and the tiles in them select a weight. There are four
 * shapes, and each is laid on the board in its eight symmetries. The weights add up to the log-odds
 * of getting out of the present trouble, if there is any.
 *
 * Most patterns of six tiles never occur, so they are found in two steps. Four of the cells, and
 * whether the other two hold large tiles, select a head. A head has a weight of its own, and a
 * common one also has a block of weights for the other two cells. README.md has the rest. */
#ifndef SEARCH_NETWORK_H
#define SEARCH_NETWORK_H

#include "search/packed.h"

#include <stddef.h>

enum {
    NETWORK_SHAPES = 4,
    NETWORK_TUPLES = 8 * NETWORK_SHAPES,
    /* A board that is not square has a second set of shapes, for its transposed symmetries. */
    NETWORK_HEADS = 2 * NETWORK_SHAPES << 18,
    NETWORK_BLOCKS = 1 << 16,
    NETWORK_BLOCK_SIZE = 64,
    NETWORK_SLOTS = NETWORK_BLOCKS * NETWORK_BLOCK_SIZE,

    /* One unit of weight multiplies the odds by 1025/1024. Sums are clamped to plus or minus this.
     */
    NETWORK_MAX_LOG_ODDS = 12 * 1024,
    NETWORK_CERTAIN = 1 << 24, /* a chance of 1 */

    /* The sum of the tiles tells how far a game has come: each 32 of it is one stage. */
    NETWORK_STAGE_SUM = 32,
    NETWORK_STAGES = 65536 / NETWORK_STAGE_SUM,

    /* Values are in thousandths of a move. Each further move counts for 1 part in NETWORK_HORIZON
     * less than the one before, so a game that never ends is worth NETWORK_HORIZON moves. */
    NETWORK_MOVE = 1000,
    NETWORK_HORIZON = 1024,
    NETWORK_MAX_VALUE = NETWORK_MOVE * NETWORK_HORIZON,

    NETWORK_FIRST_LARGE = 7, /* 128 and up are large tiles */
    NETWORK_LARGE_SETS = 1 << (PACKED_MAX_TILE + 1 - NETWORK_FIRST_LARGE),
};

typedef struct {
    uint16_t block; /* block 0 is all zero */
    int16_t weight;
} NetworkHead;

typedef struct {
    NetworkHead heads[NETWORK_HEADS];
    int16_t slots[NETWORK_SLOTS];
    uint32_t ceilings[NETWORK_STAGES]; /* the value of a board in no trouble, at each stage */

    PackedRules rules;
    uint32_t chances[2 * NETWORK_MAX_LOG_ODDS + 1];
    uint16_t large_tiles[256];                /* the set of large tiles in two cells */
    uint8_t renamed[NETWORK_LARGE_SETS][256]; /* two cells, on a board with that set */
    struct {
        uint32_t head, slot;
    } last_two[256]; /* what the last two cells of a tuple add to its indexes */
} Network;

/* The weights that a board selects. */
typedef struct {
    uint32_t heads[NETWORK_TUPLES], slots[NETWORK_TUPLES];
} NetworkFeatures;

/* Makes zeroed memory into a network with no weights yet. */
void network_prepare(Network *network, int rows, int columns);

/* Reads into a prepared network the weights that train/compress.c wrote. */
void network_load(Network *network, const uint64_t *words);

void network_features(const Network *network, Packed board, NetworkFeatures *features);

/* Weighs up to four afterstates. Together they cost less, as their cache misses overlap. */
void network_log_odds(const Network *network, const Packed *boards, int count, int *log_odds);

static inline uint32_t network_chance(const Network *network, int log_odds) {
    if (log_odds > NETWORK_MAX_LOG_ODDS) log_odds = NETWORK_MAX_LOG_ODDS;
    if (log_odds < -NETWORK_MAX_LOG_ODDS) log_odds = -NETWORK_MAX_LOG_ODDS;
    return network->chances[log_odds + NETWORK_MAX_LOG_ODDS];
}

/* After 65536, the stages from 32768 on repeat. */
static inline size_t network_stage(uint64_t tile_sum) {
    return (size_t)(tile_sum < 65536 ? tile_sum : 32768 + tile_sum % 32768) / NETWORK_STAGE_SUM;
}

#endif

/* Hash tables for one layer's keys, which take them many at a time. Zeroed, both are empty. */
#ifndef SOLVE_INDEX_H
#define SOLVE_INDEX_H

#include "solve/block.h"

typedef struct {
    Key *slots;
    int bits, allocated_bits;
} Slots;

/* Distinct keys, in the order of their coming. */
typedef struct {
    Key *keys;
    size_t count;
    Slots slots;
} KeySet;

/* Leaves out KEY_WON and KEY_LOST. False when out of memory. */
bool keyset_add(KeySet *set, const Key *keys, size_t count);

void keyset_empty(KeySet *set);
void keyset_free(KeySet *set);

/* A worth for each key. */
typedef struct {
    uint64_t *worths;
    Slots slots;
} Index;

/* Empties it, with room for `count` keys and a few more. False when out of memory. */
bool index_reset(Index *index, size_t count);

void index_put(Index *index, Key key, uint64_t worth);

/* For each lane, the highest worth of its four keys, which must all be there. */
void index_best(const Index *index, Key keys[CORE_DIRECTIONS][BLOCK_LANES], int lanes,
                uint64_t *best);

void index_free(Index *index);

#endif

/* The two hash tables with which a table works on one layer. The forward pass uses a KeySet to drop
 * duplicate afterstates, and the backward pass uses an Index to look up their worths (table.c
 * defines that word). Both are empty when zeroed. */
#ifndef SOLVE_INDEX_H
#define SOLVE_INDEX_H

#include "solve/successors.h"

/* The 2^bits slots of a hash table. An unused slot holds KEY_VACANT. */
typedef struct {
    Key *slots;
    int bits, allocated_bits;
} Slots;

/* A set of keys. `keys` lists them in the order in which they were first added. */
typedef struct {
    Key *keys;
    size_t count;
    Slots slots;
} KeySet;

/* Adds the keys that are not yet in the set, except KEY_WON and KEY_LOST. Returns false when out of
 * memory. */
bool keyset_add(KeySet *set, const Key *keys, size_t count);

/* Removes all keys, but keeps the memory. */
void keyset_empty(KeySet *set);

void keyset_free(KeySet *set);

/* A map from keys to worths. */
typedef struct {
    uint64_t *worths; /* by slot */
    Slots slots;
} Index;

/* Empties the index, and makes room for `count` keys and the two special ones. Returns false when
 * out of memory. */
bool index_reset(Index *index, size_t count);

void index_put(Index *index, Key key, uint64_t worth);

/* Writes to `best`, for each lane, the highest worth among its four keys. All of those keys must be
 * in the index. */
void index_best(const Index *index, Key keys[CORE_DIRECTIONS][SUCCESSOR_LANES], int lanes,
                uint64_t *best);

void index_free(Index *index);

#endif

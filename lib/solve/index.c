/* Both hash tables use open addressing with linear probing.
 *
 * Most keys are in their *home slot*, the first one tried, but a branch predictor cannot tell
 * which. So keys are handled in batches, by two loops. The first has no branch: it deals with the
 * keys that are in their home slots, and lists the others. The second probes for those others. */
#include "solve/index.h"

#include "base/compiler.h"

#include <stdlib.h>

/* At most one slot in SPARSENESS is taken. */
enum { MIN_BITS = 11, SPARSENESS = 2 };

/* Fibonacci hashing: multiply by 2^64 divided by the golden ratio, and keep the top bits. */
static uint32_t home_slot(const Slots *slots, Key key) {
    return (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - slots->bits));
}

/* The key's slot, or the vacant one where it belongs. */
static uint32_t probe(const Slots *slots, Key key) {
    uint32_t slot = home_slot(slots, key);
    while (slots->slots[slot] != key && slots->slots[slot] != KEY_VACANT)
        slot = (slot + 1) & ((1U << slots->bits) - 1);
    return slot;
}

static int bits_for(size_t count) {
    int bits = MIN_BITS;
    while ((size_t)1 << bits < SPARSENESS * count)
        bits++;
    return bits;
}

/* Sets the size, which must already be allocated, and marks every slot as unused. */
static void vacate(Slots *slots, int bits) {
    slots->bits = bits;
    for (Key *slot = slots->slots; slot < slots->slots + ((size_t)1 << bits); slot += 64)
        for (int i = 0; i < 64; i++)
            slot[i] = KEY_VACANT;
}

static bool allocate(Slots *slots, int bits) {
    Key *grown = realloc(slots->slots, sizeof *grown << bits);
    if (!grown) return false;
    slots->slots = grown;
    slots->allocated_bits = bits;
    return true;
}

/* ---- Sets ---- */

/* KEY_LOST and KEY_WON get slots but are not listed in `keys`. Adding them then looks like adding a
 * duplicate, and needs no test of its own. */
static void rehash(KeySet *set, int bits) {
    vacate(&set->slots, bits);
    set->slots.slots[probe(&set->slots, KEY_LOST)] = KEY_LOST;
    set->slots.slots[probe(&set->slots, KEY_WON)] = KEY_WON;
    for (size_t i = 0; i < set->count; i++)
        set->slots.slots[probe(&set->slots, set->keys[i])] = set->keys[i];
}

static bool make_room(KeySet *set, size_t count) {
    if (SPARSENESS * count <= (size_t)1 << set->slots.bits) return true;
    int bits = bits_for(count);
    if (bits > set->slots.allocated_bits) {
        Key *keys = realloc(set->keys, (sizeof *keys << bits) / SPARSENESS);
        if (keys) set->keys = keys;
        if (!keys || !allocate(&set->slots, bits)) return false;
    }
    rehash(set, bits);
    return true;
}

/* Adds up to SUCCESSOR_LANES keys, for which there must be room. Both loops append without a
 * branch: they always write the next element, and advance the count only if it is to be kept. */
static void add_batch(KeySet *set, const Key *keys, size_t count) {
    const Slots slots = set->slots;
    Key others[SUCCESSOR_LANES] = {0};
    size_t other_count = 0, total = set->count;
    for (size_t i = 0; i < count; i++) {
        others[other_count] = keys[i];
        other_count += slots.slots[home_slot(&slots, keys[i])] != keys[i];
    }
    for (size_t i = 0; i < other_count; i++) {
        Key *slot = &slots.slots[probe(&slots, others[i])];
        set->keys[total] = others[i];
        total += *slot == KEY_VACANT;
        *slot = others[i];
    }
    set->count = total;
}

bool keyset_add(KeySet *set, const Key *keys, size_t count) {
    for (size_t first = 0; first < count; first += SUCCESSOR_LANES) {
        if (!make_room(set, set->count + SUCCESSOR_LANES)) return false;
        add_batch(set, keys + first,
                  count - first < SUCCESSOR_LANES ? count - first : SUCCESSOR_LANES);
    }
    return true;
}

/* The slots are sized for as many keys as the set had, since the next layer is likely to be of
 * about the same size. */
void keyset_empty(KeySet *set) {
    int bits = bits_for(set->count);
    set->count = 0;
    if (set->slots.slots) rehash(set, bits);
}

void keyset_free(KeySet *set) {
    free(set->keys);
    free(set->slots.slots);
}

/* ---- Indexes ---- */

bool index_reset(Index *index, size_t count) {
    int bits = bits_for(count);
    if (bits > index->slots.allocated_bits) {
        free(index->worths);
        index->worths = calloc((size_t)1 << bits, sizeof *index->worths);
        if (!index->worths || !allocate(&index->slots, bits)) return false;
    }
    vacate(&index->slots, bits);
    return true;
}

void index_put(Index *index, Key key, uint64_t worth) {
    uint32_t slot = probe(&index->slots, key);
    index->slots.slots[slot] = key;
    index->worths[slot] = worth;
}

void index_best(const Index *index, Key keys[CORE_DIRECTIONS][SUCCESSOR_LANES], int lanes,
                uint64_t *best) {
    const Slots slots = index->slots;
    const uint64_t *worths = index->worths;
    uint32_t others[CORE_DIRECTIONS * SUCCESSOR_LANES];
    size_t other_count = 0;

    /* 1. Try each key's home slot. A miss is masked to a worth of 0, and listed in `others`. */
    for (int lane = 0; lane < lanes; lane++) {
        uint64_t most = 0;
        UNROLLED
        for (int move = 0; move < CORE_DIRECTIONS; move++) {
            uint32_t slot = home_slot(&slots, keys[move][lane]);
            uint64_t missed = slots.slots[slot] != keys[move][lane];
            uint64_t worth = worths[slot] & (missed - 1);
            most = worth > most ? worth : most;
            others[other_count] = (uint32_t)(move * SUCCESSOR_LANES + lane);
            other_count += (size_t)missed;
        }
        best[lane] = most;
    }

    /* 2. Probe for the keys that were missed. */
    for (size_t i = 0; i < other_count; i++) {
        uint32_t lane = others[i] % SUCCESSOR_LANES;
        uint64_t worth = worths[probe(&slots, keys[others[i] / SUCCESSOR_LANES][lane])];
        best[lane] = worth > best[lane] ? worth : best[lane];
    }
}

void index_free(Index *index) {
    free(index->worths);
    free(index->slots.slots);
}

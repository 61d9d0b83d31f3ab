/* A plane holds one bit of each of many games, so one logical instruction acts on all of them.
 *
 * It is PLANE_WORDS words of 64 bits, and no word's games depend on another word: that is why
 * every width gives the same results. A kernel sets the width and the target before including. */
#ifndef FAST_PLANE_H
#define FAST_PLANE_H

#include "fast/unroll.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef PLANE_WORDS
typedef uint64_t Plane __attribute__((vector_size(8 * PLANE_WORDS)));
#else
#define PLANE_WORDS 1
typedef uint64_t Plane;
#endif

#ifndef PLANE_TARGET
#define PLANE_TARGET
#endif

#define PLANE_FUNCTION static inline PLANE_TARGET
#define PLANE_INLINE PLANE_FUNCTION ALWAYS_INLINED

enum { PLANE_BITS = 64 * PLANE_WORDS };

/* A plane whose words can be reached one by one. */
typedef union {
    Plane plane;
    uint64_t words[PLANE_WORDS];
} PlaneWords;

PLANE_INLINE Plane plane_fill(uint64_t word) { return (Plane){0} | word; }

/* The same answer for every game. */
PLANE_INLINE Plane plane_of(bool bit) { return plane_fill(-(uint64_t)bit); }

PLANE_INLINE Plane plane_select(Plane where, Plane then, Plane otherwise) {
    return otherwise ^ (where & (then ^ otherwise));
}

PLANE_INLINE void plane_swap(Plane where, Plane *a, Plane *b) {
    Plane change = where & (*a ^ *b);
    *a ^= change;
    *b ^= change;
}

/* Adds three bits: the sum's low bit replaces *bit, and its high bit is returned. */
PLANE_INLINE Plane plane_add(Plane *bit, Plane a, Plane b) {
    Plane odd = a ^ b, carry = (a & b) | (odd & *bit);
    *bit ^= odd;
    return carry;
}

PLANE_INLINE bool plane_any(Plane plane) {
    PlaneWords all = {plane};
    uint64_t any = 0;
    UNROLLED
    for (int word = 0; word < PLANE_WORDS; word++)
        any |= all.words[word];
    return any != 0;
}

/* Each word becomes the number of its bits that are set. */
PLANE_INLINE Plane plane_population(Plane x) {
    x -= x >> 1 & UINT64_C(0x5555555555555555);
    x = (x & UINT64_C(0x3333333333333333)) + (x >> 2 & UINT64_C(0x3333333333333333));
    x = (x + (x >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    x += x >> 8;
    x += x >> 16;
    return (x + (x >> 32)) & 0x7F;
}

#endif

/* Bit-sliced arithmetic. A plane is a vector that holds one bit for each of many games, and a
 * number is an array of planes. Adding or comparing numbers is then written as a circuit of ands,
 * ors and xors, and each instruction works on all the games at once. There can be no branch for one
 * game, so most operations take a plane called `where`, which marks the games that they change.
 *
 * A plane is PLANE_WORDS words of 64 bits. Nothing carries from one word to another, which is why
 * every width of vector gives the same results. A kernel defines PLANE_WORDS and PLANE_TARGET
 * before it includes this file. */
#ifndef FAST_BITSLICE_H
#define FAST_BITSLICE_H

#include "base/compiler.h"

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

/* The same bit for every game. */
PLANE_INLINE Plane plane_of(bool bit) { return plane_fill(-(uint64_t)bit); }

PLANE_INLINE Plane plane_select(Plane where, Plane then, Plane otherwise) {
    return otherwise ^ (where & (then ^ otherwise));
}

PLANE_INLINE void plane_swap(Plane where, Plane *a, Plane *b) {
    Plane change = where & (*a ^ *b);
    *a ^= change;
    *b ^= change;
}

/* A full adder: the sum's low bit replaces *bit, and its high bit is returned. */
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

#define PLANE_DRAW_STEP UINT64_C(0x9E3779B97F4A7C15)

/* core_draw(seed, index) in each word, where `position` is seed + index * PLANE_DRAW_STEP. */
PLANE_INLINE Plane plane_draw(Plane position) {
    Plane z = (position ^ position >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* ---- Numbers: arrays of `width` planes, lowest bit first ---- */

enum { NUMBER_MAX_COUNT_WIDTH = 7 }; /* enough to count the cells of any board */

PLANE_INLINE Plane number_nonzero(const Plane *number, int width) {
    Plane any = {0};
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        any |= number[bit];
    return any;
}

PLANE_INLINE Plane number_differs(const Plane *a, const Plane *b, int width) {
    Plane any = {0};
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        any |= a[bit] ^ b[bit];
    return any;
}

PLANE_INLINE void number_set(Plane *number, int width, Plane where, uint32_t value) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        number[bit] = plane_select(where, plane_of(value >> bit & 1), number[bit]);
}

PLANE_INLINE void number_assign(Plane *number, int width, const Plane *from) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        number[bit] = from[bit];
}

PLANE_INLINE void number_copy(Plane *number, int width, Plane where, const Plane *from) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        number[bit] = plane_select(where, from[bit], number[bit]);
}

PLANE_INLINE void number_swap(Plane *a, Plane *b, int width, Plane where) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        plane_swap(where, &a[bit], &b[bit]);
}

PLANE_INLINE void number_increment(Plane *number, int width, Plane where) {
    UNROLLED
    for (int bit = 0; bit < width; bit++) {
        number[bit] ^= where;
        where &= ~number[bit];
    }
}

/* Returns the games in which the number was 0, and so wrapped round. */
PLANE_INLINE Plane number_decrement(Plane *number, int width, Plane where) {
    UNROLLED
    for (int bit = 0; bit < width; bit++) {
        number[bit] ^= where;
        where &= number[bit];
    }
    return where;
}

/* Adds the bits `a` and `b`, which costs little more than one increment. */
PLANE_INLINE void number_add_two(Plane *number, int width, Plane a, Plane b) {
    number_increment(number + 1, width - 1, plane_add(number, a, b));
}

/* product = (fraction * number) >> precision, by long multiplication. `product` must start at 0. */
PLANE_INLINE void number_scale(Plane *product, const Plane *number, int width,
                               const Plane *fraction, int precision) {
    for (int place = 0; place < precision; place++) {
        Plane carry = product[0] & number[0] & fraction[place];
        UNROLLED
        for (int bit = 1; bit < width; bit++) {
            product[bit - 1] = product[bit];
            carry = plane_add(&product[bit - 1], number[bit] & fraction[place], carry);
        }
        product[width - 1] = carry;
    }
}

/* The games in which the number is less than `bound`, which is at most 2^width. */
PLANE_INLINE Plane number_below(const Plane *number, int width, uint32_t bound) {
    Plane below = {0};
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        below = bound >> bit & 1 ? below | ~number[bit] : below & ~number[bit];
    return below | plane_of(bound >> width);
}

/* The planes needed to hold `value`. */
static inline int number_width(uint64_t value) {
    int width = 0;
    while (value >> width)
        width++;
    return width;
}

#endif

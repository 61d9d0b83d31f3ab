/* Bit-sliced arithmetic: the same calculation for up to 512 games at once.
 *
 * The usual way to store a number is to keep its bits together. Bit slicing keeps together the same
 * bit of many numbers, one from each game. Such a vector of bits is called a plane, and a number is
 * an array of planes:
 *
 *                  game 0   game 1   game 2   game 3  ...
 *     the number      5        0        3        6
 *     number[0]       1        0        1        0        <- one plane
 *     number[1]       0        0        1        1
 *     number[2]       1        0        0        1
 *
 * Adding or comparing numbers is then written as a circuit of AND, OR and XOR gates. Each gate is
 * one instruction, which serves every game.
 *
 * A plane also serves as a mask: the set of games whose bit is 1. The code cannot branch for a
 * single game, so `if` becomes a mask too. Most operations take one called `where`, and change only
 * the games in it.
 *
 * A plane is PLANE_WORDS words of 64 bits. No operation carries anything from one word to another,
 * which is why every width of vector gives the same results.
 *
 * Before it includes this file, a kernel defines PLANE_WORDS, and PLANE_TARGET if its functions
 * need an attribute to use the instructions. With neither, a plane is a plain uint64_t. A kernel
 * may also supply any of four instructions that compilers do not find by themselves:
 *
 *     PLANE_ANY       tells whether any bit is set
 *     PLANE_MULTIPLY  multiplies the low 32 bits of each word, giving 64
 *     PLANE_LOOK_UP   replaces each byte by an entry of a table of 16
 *     PLANE_TERNARY   computes any function of three bits, given its truth table */
#ifndef SIMD_BITSLICE_H
#define SIMD_BITSLICE_H

#include "base/bytes.h"
#include "base/compiler.h"

#include <stdbool.h>

/* The circuits leave an optimiser little to find. The passes that gcc adds at -O2 nearly double the
 * time to compile a kernel, and only AVX-512 runs faster for them (see tests/bench/kernels). */
#if defined __x86_64__ && !defined __clang__ && __GNUC__ >= 12 && !defined UNROLL_NOTHING &&       \
    !defined PLANE_TERNARY
#pragma GCC optimize("O1", "no-tree-ter")
#endif

#ifdef PLANE_WORDS
typedef uint64_t Plane __attribute__((vector_size(8 * PLANE_WORDS)));
#else
#define PLANE_WORDS 1
typedef uint64_t Plane;
#endif

#ifndef PLANE_TARGET
#define PLANE_TARGET
#endif

#ifndef PLANE_MULTIPLY
#define PLANE_MULTIPLY(a, b) (((a)&UINT32_MAX) * ((b)&UINT32_MAX))
#endif

/* A PLANE_INLINE function is compiled into each caller, so that constant sizes unroll its loops. A
 * PLANE_SHARED function is compiled once in each kernel. That suits large functions which would
 * gain nothing from constants. */
#define PLANE_FUNCTION static inline PLANE_TARGET
#define PLANE_INLINE PLANE_FUNCTION ALWAYS_INLINED
#ifdef __GNUC__
#define PLANE_SHARED static PLANE_TARGET __attribute__((noinline, unused))
#else
#define PLANE_SHARED PLANE_FUNCTION
#endif

/* With gcc, UNROLLED unrolls up to eight iterations. UNROLLED_32 is for longer loops. */
#if defined __clang__ || !defined __GNUC__ || __GNUC__ < 8 || defined UNROLL_NOTHING
#define UNROLLED_32 UNROLLED
#else
#define UNROLLED_32 _Pragma("GCC unroll 32")
#endif

enum { PLANE_BITS = 64 * PLANE_WORDS };

/* A plane whose words can be reached one by one. */
typedef union {
    Plane plane;
    uint64_t words[PLANE_WORDS];
} PlaneWords;

/* A plane with this value in each of its words. */
PLANE_INLINE Plane plane_fill(uint64_t word) { return (Plane){0} | word; }

/* The same bit for every game. */
PLANE_INLINE Plane plane_of(bool bit) { return plane_fill(-(uint64_t)bit); }

/* Defines a gate: a function of three planes, given as a formula in a, b and c.
 *
 * With PLANE_TERNARY any gate is one instruction, which takes the gate's truth table as a byte. The
 * bits of 0xF0, 0xCC and 0xAA run through all eight combinations of inputs, so applying the formula
 * to those constants gives that table. The instruction overwrites its first operand. Callers
 * therefore pass as `a` a plane that they do not need again, which saves a copy. */
#ifdef PLANE_TERNARY
#define PLANE_GATE(name, formula)                                                                  \
    PLANE_INLINE Plane name(Plane x, Plane y, Plane z) {                                           \
        enum { a = 0xF0, b = 0xCC, c = 0xAA };                                                     \
        return (Plane)PLANE_TERNARY(x, y, z, (formula)&0xFF);                                      \
    }
#else
#define PLANE_GATE(name, formula)                                                                  \
    PLANE_INLINE Plane name(Plane a, Plane b, Plane c) { return formula; }
#endif

PLANE_GATE(plane_replace, a ^ (b & (a ^ c)))      /* b ? c : a */
PLANE_GATE(plane_carry, (a & b) | ((a ^ b) & ~c)) /* the carry of a full adder whose sum bit is c */
PLANE_GATE(plane_xor3, a ^ (b ^ c))
PLANE_GATE(plane_or3, a | b | c)
PLANE_GATE(plane_and3, (a & b & c))
PLANE_GATE(plane_or_xor, a | (b ^ c))
PLANE_GATE(plane_or_and, a | (b & c))
PLANE_GATE(plane_or_and_not, a | (b & ~c))
PLANE_GATE(plane_and_or, (a & (b | c)))
PLANE_GATE(plane_xor_and, a ^ (b & c))

/* `where ? then : otherwise`, for each game. */
PLANE_INLINE Plane plane_select(Plane where, Plane then, Plane otherwise) {
    return plane_replace(otherwise, where, then);
}

PLANE_INLINE void plane_swap(Plane *a, Plane *b, Plane where) {
    Plane differ = *a ^ *b;
    *a = plane_xor_and(*a, where, differ);
    *b = plane_xor_and(*b, where, differ);
}

/* A full adder of *bit, a and b. Leaves the sum's low bit in *bit, and returns the carry. */
PLANE_INLINE Plane plane_add(Plane *bit, Plane a, Plane b) {
    *bit = plane_xor3(*bit, a, b);
    return plane_carry(a, b, *bit);
}

/* Whether the mask holds any game at all. */
PLANE_INLINE bool plane_any(Plane plane) {
#ifdef PLANE_ANY
    return PLANE_ANY(plane);
#else
    PlaneWords all = {plane};
    uint64_t any = 0;
    UNROLLED
    for (int word = 0; word < PLANE_WORDS; word++)
        any |= all.words[word];
    return any != 0;
#endif
}

/* The next three functions treat a plane as a vector of ordinary 64-bit integers.
 *
 * This one turns each word that is not 0 into all ones. */
PLANE_INLINE Plane plane_nonzero_words(Plane x) {
#if PLANE_WORDS > 2
    return (Plane)(x != 0);
#else
    return -(-x >> 63); /* for words below 2^63; SSE2 cannot compare whole words */
#endif
}

/* A population count: each word becomes the number of its bits that are set. */
PLANE_INLINE Plane plane_population(Plane x) {
    x -= x >> 1 & UINT64_C(0x5555555555555555);
    x = (x & UINT64_C(0x3333333333333333)) + (x >> 2 & UINT64_C(0x3333333333333333));
    x = (x + (x >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    x += x >> 8;
    x += x >> 16;
    return (x + (x >> 32)) & 0x7F;
}

/* What SplitMix64, the games' random generator, adds to its state for each draw. */
#define PLANE_DRAW_STEP UINT64_C(0x9E3779B97F4A7C15)

/* Computes core_draw(seed, index) in each word, from the generator's state for that draw. The state
 * is seed + index * PLANE_DRAW_STEP. */
PLANE_INLINE Plane plane_draw(Plane rng_state) {
    Plane z = (rng_state ^ rng_state >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* ---- Numbers: arrays of `width` planes, lowest bit first ---- */

/* Returns the games in which the number is not 0. */
PLANE_INLINE Plane number_nonzero(const Plane *number, int width) {
    Plane any = width % 2 ? number[0] : number[0] | number[1];
    UNROLLED
    for (int bit = 2 - width % 2; bit < width; bit += 2)
        any = plane_or3(any, number[bit], number[bit + 1]);
    return any;
}

/* Returns the games in which a and b differ. */
PLANE_INLINE Plane number_differs(const Plane *a, const Plane *b, int width) {
    Plane any = a[0] ^ b[0];
    UNROLLED
    for (int bit = 1; bit < width; bit++)
        any = plane_or_xor(any, a[bit], b[bit]);
    return any;
}

/* Sets the number to a constant, in the games `where`. */
PLANE_INLINE void number_set(Plane *number, int width, Plane where, uint32_t value) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        number[bit] = value >> bit & 1 ? number[bit] | where : number[bit] & ~where;
}

/* Sets the number to 0 in every game. An initialiser would do the same, but gcc compiles that to a
 * string instruction, which is slow to start. */
PLANE_INLINE void number_clear(Plane *number, int width) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        number[bit] = plane_of(false);
}

/* Copies a number in every game. */
PLANE_INLINE void number_assign(Plane *number, int width, const Plane *from) {
    UNROLLED_32
    for (int bit = 0; bit < width; bit++)
        number[bit] = from[bit];
}

/* Copies a number in the games `where` only. */
PLANE_INLINE void number_copy(Plane *number, int width, Plane where, const Plane *from) {
    UNROLLED
    for (int bit = 0; bit < width; bit++)
        number[bit] = plane_select(where, from[bit], number[bit]);
}

PLANE_INLINE void number_swap(Plane *a, Plane *b, int width, Plane where) {
    UNROLLED
    for (int bit = 0; bit < width; bit++) {
        Plane first = a[bit], second = b[bit];
        plane_swap(&first, &second, where);
        a[bit] = first;
        b[bit] = second;
    }
}

/* Adds 1 in the games `where`. The mask is the first carry of a ripple-carry adder. */
PLANE_INLINE void number_increment(Plane *number, int width, Plane where) {
    UNROLLED_32
    for (int bit = 0; bit < width; bit++) {
        Plane carry = where & number[bit];
        number[bit] ^= where;
        where = carry;
    }
}

/* Subtracts 1 in the games `where`. Returns those of them in which the number was 0, and so wrapped
 * round. The borrow ripples two bits at a time, which suits gates of three inputs, so `width` must
 * be even. */
PLANE_INLINE Plane number_decrement(Plane *number, int width, Plane where) {
    UNROLLED
    for (int bit = 0; bit < width; bit += 2) {
        number[bit] ^= where;
        number[bit + 1] = plane_xor_and(number[bit + 1], where, number[bit]);
        where = plane_and3(where, number[bit], number[bit + 1]);
    }
    return where;
}

/* Adds eight one-bit numbers, with a tree of carry-save adders (as in the Harley-Seal population
 * count). Four adders take in the eight bits, and give four carries worth 2 each. Two adders turn
 * those into two carries worth 4, and one more gives a carry worth 8. Only that last carry has to
 * ripple through the number, so the whole costs little more than three increments. */
PLANE_INLINE void number_add_eight(Plane *number, int width, const Plane *bits) {
    Plane fours[2];
    UNROLLED
    for (int i = 0; i < 2; i++, bits += 4) {
        Plane first = plane_add(&number[0], bits[0], bits[1]);
        Plane second = plane_add(&number[0], bits[2], bits[3]);
        fours[i] = plane_add(&number[1], first, second);
    }
    number_increment(number + 3, width - 3, plane_add(&number[2], fours[0], fours[1]));
}

/* Computes product = (fraction * number) >> precision. If `fraction` is `precision` random bits,
 * the product is a random choice from 0 to number - 1.
 *
 * This is shift-and-add multiplication. For each bit of the fraction, from the lowest, it adds the
 * number where that bit is set, and then halves the product. The halving is done by storing each
 * bit of the sum one plane lower. */
PLANE_INLINE void number_scale(Plane *product, const Plane *number, int width,
                               const Plane *fraction, int precision) {
    number_clear(product, width);
    UNROLLED_32
    for (int place = 0; place < precision; place++) {
        Plane carry = plane_and3(product[0], number[0], fraction[place]);
        UNROLLED
        for (int bit = 1; bit < width; bit++) {
            product[bit - 1] = product[bit];
            carry = plane_add(&product[bit - 1], number[bit] & fraction[place], carry);
        }
        product[width - 1] = carry;
    }
}

/* Returns the games in which the number is less than `bound`, which is at most 2^width. The
 * comparison goes up from the lowest bit, and `at_least` is its answer for the bits so far. */
PLANE_INLINE Plane number_below(const Plane *number, int width, uint32_t bound) {
    Plane at_least = plane_of(true);
    UNROLLED_32
    for (int bit = 0; bit < width; bit++)
        at_least = bound >> bit & 1 ? at_least & number[bit] : at_least | number[bit];
    return ~at_least | plane_of(bound >> width);
}

#endif

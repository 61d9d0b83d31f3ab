/* Arithmetic on planes, built as a circuit would be. A number is `width` planes, lowest bit first,
 * and so has a value in each game. `where` picks the games that an operation applies to. */
#ifndef FAST_NUMBER_H
#define FAST_NUMBER_H

#include "fast/plane.h"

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

/* Two increments for the price of one. */
PLANE_INLINE void number_add_two(Plane *number, int width, Plane a, Plane b) {
    number_increment(number + 1, width - 1, plane_add(number, a, b));
}

/* product = (fraction * number) >> precision, by long multiplication. It must start at 0. */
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
